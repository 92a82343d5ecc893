/* SPDX-License-Identifier: MIT */

#include "base/weft-json.h"

#include <float.h>

/* Deeper than this, a value is written as a string. */
#define MAX_DEPTH 64
#define LONGEST_ESCAPE 12

/* Finding duplicate keys is quadratic, so a longer object is appended without the search. */
#define MAX_MERGED_LENGTH 4096

static const char *
skip_word (const char *p, const char *end)
{
  while (p < end && *p != ',' && *p != '}' && *p != ']' && (guchar) *p > ' ')
    p++;
  return p;
}

const char *
weft_json_skip_value (const char *p, const char *end)
{
  static const gint8 nesting[256] = { ['{'] = 1, ['['] = 1, ['}'] = -1, [']'] = -1, ['"'] = 2 };
  gint64 depth = 0;

  if (p == end)
    return NULL;
  if (nesting[(guchar) *p] <= 0)
    return skip_word (p, end);

  do
    {
      while (p < end && nesting[(guchar) *p] == 0)
        p++;
      if (p == end)
        return NULL;
      if (*p != '"')
        depth += nesting[(guchar) *p++];
      else if ((p = weft_json_skip_string (p, end)) == NULL)
        return NULL;
    }
  while (depth > 0);
  return p;
}

/* Past the bracket or the comma before an item. NULL if there is no item. */
static inline const char *
find_item (WeftText *rest, char opening)
{
  const char *end = weft_text_end (*rest), *p = weft_json_skip_space (rest->data, end);

  if (p < end && (*p == opening || *p == ','))
    p = weft_json_skip_space (p + 1, end);
  *rest = weft_text_between (p, end);
  return p < end && *p != '}' && *p != ']' ? p : NULL;
}

static inline gboolean
take_value (WeftText *rest, const char *start, WeftText *value)
{
  const char *after = weft_json_skip_value (start, weft_text_end (*rest));

  if (after == NULL || after == start)
    return FALSE;
  *value = weft_text_between (start, after);
  *rest = weft_text_between (after, weft_text_end (*rest));
  return TRUE;
}

gboolean
weft_json_take_member (WeftText *rest, WeftText *key, WeftText *value)
{
  const char *end = weft_text_end (*rest), *start = find_item (rest, '{'), *p;

  if (start == NULL || *start != '"' || (p = weft_json_skip_string (start, end)) == NULL)
    return FALSE;
  *key = weft_text_between (start + 1, p - 1);
  p = weft_json_skip_space (p, end);
  return p < end && *p == ':' && take_value (rest, weft_json_skip_space (p + 1, end), value);
}

gboolean
weft_json_take_element (WeftText *rest, WeftText *value)
{
  const char *start = find_item (rest, '[');

  return start != NULL && take_value (rest, start, value);
}

WeftText
weft_json_find_member (WeftText object, const char *wanted)
{
  WeftText key, value;

  if (weft_text_has_prefix (object, "{"))
    while (weft_json_take_member (&object, &key, &value))
      if (weft_text_is (key, wanted))
        return value;
  return (WeftText){ 0 };
}

static gboolean
take_code_unit (WeftText *rest, gunichar *unit)
{
  gint64 number;

  if (rest->length < 6 || !weft_text_has_prefix (*rest, "\\u")
      || weft_scan_hex (rest->data + 2, rest->data + 6, &number) != rest->data + 6)
    return FALSE;
  *unit = (gunichar) number;
  *rest = weft_text_after (*rest, 6);
  return TRUE;
}

static void
take_escape (WeftText *rest, GString *out)
{
  static const char letters[] = "bfnrt", meanings[] = "\b\f\n\r\t";
  const char *known =
      rest->length > 1 && rest->data[1] != '\0' ? strchr (letters, rest->data[1]) : NULL;
  gunichar unit, low;
  WeftText ahead;

  if (!take_code_unit (rest, &unit))
    {
      g_string_append_c (out,
                         known != NULL ? meanings[known - letters] : rest->data[rest->length > 1]);
      *rest = weft_text_after (*rest, MIN (rest->length, 2));
      return;
    }

  ahead = *rest;
  if (unit >> 10 == 0xd800 >> 10 && take_code_unit (&ahead, &low) && low >> 10 == 0xdc00 >> 10)
    {
      unit = 0x10000 + ((unit & 0x3ff) << 10 | (low & 0x3ff));
      *rest = ahead;
    }
  g_string_append_unichar (out, unit != 0 && g_unichar_validate (unit) ? unit : 0xfffd);
}

void
weft_json_unescape (WeftText *rest, gboolean has_more, GString *out)
{
  while (rest->length > 0 && rest->data[0] != '"')
    {
      gsize plain = 0;

      while (plain < rest->length && rest->data[plain] != '\\' && rest->data[plain] != '"')
        plain++;
      g_string_append_len (out, rest->data, (gssize) plain);
      *rest = weft_text_after (*rest, plain);
      if (has_more && rest->length < LONGEST_ESCAPE)
        return;
      if (weft_text_has_prefix (*rest, "\\"))
        take_escape (rest, out);
    }
}

WeftText
weft_json_get_text (WeftText value, GString *buffer)
{
  WeftText content = weft_json_strip_quotes (value);

  if (!weft_json_is_string (value) || memchr (content.data, '\\', content.length) == NULL)
    return content;
  weft_json_unescape (&content, FALSE, g_string_truncate (buffer, 0));
  return weft_text_of_string (buffer);
}

WeftNumber
weft_json_get_number (WeftText value)
{
  WeftText text = weft_json_strip_quotes (value);
  WeftNumber number = weft_number_parse (text);
  WeftLabel copy = { "" };
  double real;
  char *end;

  if (number.type != WEFT_NUMBER_NONE || text.length == 0 || text.length >= sizeof copy.text)
    return number;

  /* Here a real number needs no point: it may have an exponent, or be too long to be whole. */
  memcpy (copy.text, text.data, text.length);
  real = g_ascii_strtod (copy.text, &end);
  return end == copy.text + text.length && strspn (copy.text, "+-.eE" G_CSET_DIGITS) == text.length
             ? weft_number_of_real (real)
             : number;
}

/* How many bytes at the front are ASCII that needs no escape. */
static gsize
count_plain (WeftText text)
{
  gsize n = 0;

  while (n < text.length && (gint8) text.data[n] >= ' ' && text.data[n] != '"'
         && text.data[n] != '\\')
    n++;
  return n;
}

void
weft_json_append_string (GString *out, WeftText text)
{
  gsize n_plain = count_plain (text);
  g_autofree char *repaired = NULL;

  g_string_append_c (out, '"');
  if (n_plain > 0)
    {
      g_string_append_len (out, text.data, (gssize) n_plain);
      text = weft_text_after (text, n_plain);
    }
  if (text.length > 0 && !g_utf8_validate_len (text.data, text.length, NULL))
    {
      repaired = weft_text_dup_utf8 (text);
      text = weft_text_of (repaired);
    }
  for (gsize i = 0; i < text.length; i++)
    if (text.data[i] == '"' || text.data[i] == '\\')
      g_string_append_c (g_string_append_c (out, '\\'), text.data[i]);
    else if (text.data[i] == '\n')
      g_string_append (out, "\\n");
    else if ((guchar) text.data[i] < ' ')
      g_string_append_printf (out, "\\u%04x", text.data[i]);
    else
      g_string_append_c (out, text.data[i]);
  g_string_append_c (out, '"');
}

void
weft_json_append_key (GString *out, WeftText key)
{
  if (out->len == 0 || out->str[out->len - 1] != '{')
    g_string_append_c (out, out->len == 0 ? '{' : ',');
  weft_json_append_string (out, key);
  g_string_append_c (out, ':');
}

void
weft_json_append_compact (GString *out, WeftText value)
{
  const char *p = value.data, *end = weft_text_end (value);
  gsize length = out->len;
  char *to = g_string_set_size (out, length + value.length)->str + length;

  while (p < end)
    if (*p == '"')
      {
        const char *after = weft_json_skip_string (p, end);

        after = after != NULL ? after : end;
        to = mempcpy (to, p, (gsize) (after - p));
        p = after;
      }
    else
      {
        *to = *p;
        to += (guchar) *p++ > ' ';
      }
  g_string_truncate (out, (gsize) (to - out->str));
}

static gboolean
take_digits (WeftText *rest)
{
  gsize n = 0;

  while (n < rest->length && weft_is_digit (rest->data[n]))
    n++;
  *rest = weft_text_after (*rest, n);
  return n > 0;
}

static gboolean
is_safe_word (WeftText word)
{
  gint64 whole;

  if (weft_text_is (word, "true") || weft_text_is (word, "false") || weft_text_is (word, "null"))
    return TRUE;

  weft_text_take (&word, "-");
  whole = weft_text_to_number (word);
  if (!weft_text_take (&word, "0") && !take_digits (&word))
    return FALSE;
  if (word.length == 0)
    return whole >= 0 && whole >> DBL_MANT_DIG == 0;
  if (weft_text_take (&word, ".") && !take_digits (&word))
    return FALSE;
  if (!weft_text_take (&word, "e") && !weft_text_take (&word, "E"))
    return word.length == 0;
  if (!weft_text_take (&word, "-"))
    weft_text_take (&word, "+");
  return word.length <= 2 && take_digits (&word) && word.length == 0;
}

static void
append_valid (GString *out, WeftText value, guint depth, GString *buffer)
{
  gboolean is_object = weft_text_has_prefix (value, "{");
  WeftText key, item;

  if (depth == MAX_DEPTH || !(is_object || weft_text_has_prefix (value, "[")))
    {
      if (is_safe_word (value))
        g_string_append_len (out, value.data, (gssize) value.length);
      else
        weft_json_append_string (out, weft_json_get_text (value, buffer));
      return;
    }

  g_string_append_c (out, value.data[0]);
  for (guint n = 0; is_object ? weft_json_take_member (&value, &key, &item)
                              : weft_json_take_element (&value, &item);
       n++)
    {
      if (is_object)
        weft_json_append_key (
            out, weft_json_get_text ((WeftText){ key.data - 1, key.length + 2 }, buffer));
      else if (n > 0)
        g_string_append_c (out, ',');
      append_valid (out, item, depth + 1, buffer);
    }
  g_string_append_c (out, is_object ? '}' : ']');
}

void
weft_json_append_valid (GString *out, WeftText value)
{
  g_autoptr (GString) buffer = g_string_new (NULL);

  append_valid (out, value, 0, buffer);
}

static gboolean
has_key (WeftText object, WeftText wanted)
{
  WeftText key, value;

  while (weft_json_take_member (&object, &key, &value))
    if (weft_text_equal (key, wanted))
      return TRUE;
  return FALSE;
}

static void
append_members (GString *out, WeftText object, WeftText except)
{
  WeftText key, value;

  while (weft_json_take_member (&object, &key, &value))
    if (!has_key (except, key))
      {
        if (out->str[out->len - 1] != '{')
          g_string_append_c (out, ',');
        g_string_append_len (out, key.data - 1, weft_text_end (value) - key.data + 1);
      }
}

void
weft_json_append_merged (GString *out, WeftText first, WeftText second)
{
  g_string_append_c (out, '{');
  append_members (out, first, second.length <= MAX_MERGED_LENGTH ? second : weft_text_of (""));
  append_members (out, second, weft_text_of (""));
  g_string_append_c (out, '}');
}
