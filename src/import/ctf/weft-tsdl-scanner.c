/* SPDX-License-Identifier: MIT */

#include "import/ctf/weft-tsdl-scanner.h"

#include "base/weft-error.h"
#include "base/weft-json.h"

#include <glib/gi18n.h>

#define LONGEST_QUOTE 40

static gboolean
is_word_character (char c)
{
  return g_ascii_isalnum (c) || c == '_';
}

static WeftText
skip_comments (WeftText rest)
{
  for (const char *end;;)
    if (rest.length > 0 && (guchar) rest.data[0] <= ' ')
      rest = weft_text_after (rest, 1);
    else if (weft_text_take (&rest, "//"))
      weft_text_split (&rest, '\n');
    else if (weft_text_has_prefix (rest, "/*")
             && (end = weft_text_find (weft_text_after (rest, 2), "*/")) != NULL)
      rest = weft_text_between (end + 2, weft_text_end (rest));
    else
      return rest;
}

static gsize
measure_token (WeftText rest)
{
  const char *end;
  gsize length = 0;

  while (length < rest.length && is_word_character (rest.data[length]))
    length++;
  if (length > 0 || rest.length == 0)
    return length;
  if (rest.data[0] == '"'
      && (end = weft_json_skip_string (rest.data, weft_text_end (rest))) != NULL)
    return (gsize) (end - rest.data);
  return weft_text_has_prefix (rest, "...") ? 3 : weft_text_has_prefix (rest, ":=") ? 2 : 1;
}

WeftTsdlScanner
weft_tsdl_scanner_of (WeftText text)
{
  WeftTsdlScanner self = { { text.data, 0 }, text };

  weft_tsdl_next (&self);
  return self;
}

WeftText
weft_tsdl_next (WeftTsdlScanner *self)
{
  WeftText token = self->token;
  WeftText rest =
      skip_comments (weft_text_between (weft_text_end (token), weft_text_end (self->text)));

  self->token = (WeftText){ rest.data, measure_token (rest) };
  return token;
}

gboolean
weft_tsdl_is_at_word (const WeftTsdlScanner *self)
{
  return self->token.length > 0 && is_word_character (self->token.data[0]);
}

gboolean
weft_tsdl_take (WeftTsdlScanner *self, const char *token)
{
  if (!weft_text_is (self->token, token))
    return FALSE;
  weft_tsdl_next (self);
  return TRUE;
}

gboolean
weft_tsdl_expect (WeftTsdlScanner *self, const char *token)
{
  return weft_tsdl_take (self, token) || weft_tsdl_reject (self);
}

gboolean
weft_tsdl_has_more (WeftTsdlScanner *self)
{
  return !weft_tsdl_take (self, "}") && (self->token.length > 0 || weft_tsdl_reject (self));
}

gboolean
weft_tsdl_fail (WeftTsdlScanner *self, GError *error)
{
  guint line = 1;

  if (self->error != NULL)
    {
      g_error_free (error);
      return FALSE;
    }
  for (const char *p = self->text.data; p < self->token.data; p++)
    line += *p == '\n';
  g_propagate_prefixed_error (&self->error, error, _ ("at line %u, "), line);
  self->token = (WeftText){ weft_text_end (self->text), 0 };
  return FALSE;
}

gboolean
weft_tsdl_reject (WeftTsdlScanner *self)
{
  g_autofree char *token =
      weft_text_dup_utf8 ((WeftText){ self->token.data, MIN (self->token.length, LONGEST_QUOTE) });
  g_autofree char *printable = weft_dup_printable (token);

  return weft_tsdl_fail (
      self,
      self->token.length == 0
          ? g_error_new (WEFT_ERROR, WEFT_ERROR_DAMAGED, _ ("it is cut short"))
          : g_error_new (WEFT_ERROR, WEFT_ERROR_DAMAGED, _ ("“%s” is not understood"), printable));
}

gboolean
weft_tsdl_take_value (WeftTsdlScanner *self, GString *value)
{
  g_string_truncate (value, 0);
  if (weft_json_is_string (self->token))
    {
      WeftText content = weft_text_after (weft_tsdl_next (self), 1);

      weft_json_unescape (&content, FALSE, value);
      return TRUE;
    }

  if (!weft_tsdl_take (self, "+") && weft_tsdl_take (self, "-"))
    g_string_append_c (value, '-');
  while (weft_tsdl_is_at_word (self))
    {
      WeftText word = weft_tsdl_next (self);

      g_string_append_len (value, word.data, (gssize) word.length);
      if (!weft_tsdl_take (self, "."))
        return TRUE;
      g_string_append_c (value, '.');
    }
  return weft_tsdl_reject (self);
}

guint64
weft_tsdl_parse_number (const char *value)
{
  return g_ascii_strtoull (value, NULL, 0);
}
