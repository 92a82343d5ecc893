/* SPDX-License-Identifier: MIT */

#include "model/weft-mark.h"

#include "base/weft-number.h"

static const char *
find_last (WeftText text, char c)
{
  return text.length > 0 ? memrchr (text.data, c, text.length) : NULL;
}

/* A level and a tag: one of four letters and digits, as a field of its own. */
static gboolean
is_tag (WeftText field)
{
  gint64 unused;

  return field.length > 1 && field.data[0] != '\0' && strchr ("DICM", field.data[0]) != NULL
         && weft_scan_digits (field.data + 1, weft_text_end (field), &unused)
                == weft_text_end (field);
}

/* Names may hold "|", so only a tag can tell where the newest form's arguments begin. */
static void
cut_at_tag (WeftText *text, WeftText *args)
{
  WeftText rest = *text;

  for (weft_text_split (&rest, '|'); rest.length > 0;)
    {
      WeftText field = weft_text_split (&rest, '|');

      if (is_tag (field))
        {
          *text = weft_text_between (text->data, field.data - 1);
          if (rest.length > 0)
            *args = rest;
          return;
        }
    }
}

/* "[a92ab4b0c01,4bb,0]#" */
static void
drop_chain_id (WeftText *text)
{
  const char *p = text->data, *end = weft_text_end (*text);
  guint n_commas = 0;

  if (!weft_text_has_prefix (*text, "["))
    return;
  for (p++; p < end && (g_ascii_isxdigit (*p) || *p == ','); p++)
    n_commas += *p == ',';
  if (n_commas == 2 && weft_text_has_prefix (weft_text_between (p, end), "]#"))
    *text = weft_text_between (p + strlen ("]#"), end);
}

/* The number is the last field. Older hitrace puts it after a space. */
static gboolean
take_number (WeftText *text, gboolean is_hitrace, WeftText *number)
{
  const char *separator = find_last (*text, '|');
  const char *space = is_hitrace ? find_last (*text, ' ') : NULL;

  if (space != NULL && (separator == NULL || space > separator))
    separator = space;
  if (separator == NULL)
    return FALSE;

  *number = weft_text_trim (weft_text_between (separator + 1, weft_text_end (*text)));
  *text = weft_text_between (text->data, separator);
  return TRUE;
}

/* Chrome puts its category after a counter's value. */
static gboolean
take_value (WeftText *text, gboolean is_hitrace, WeftText *number)
{
  for (guint tries = 0; tries < 2 && take_number (text, is_hitrace, number); tries++)
    if (weft_number_parse (*number).type != WEFT_NUMBER_NONE)
      return TRUE;
  return FALSE;
}

/* After the tag of an async start come "category|args", and either may be empty. */
static void
take_category (WeftMark *self)
{
  WeftText category = weft_text_split (&self->args, '|');

  if (category.length > 0)
    self->category = category;
  if (self->args.length == 0)
    self->args = (WeftText){ 0 };
}

static gboolean
parse_body (WeftMark *self, WeftText body)
{
  gboolean is_hitrace = weft_text_take (&body, "H:");

  if (is_hitrace)
    {
      drop_chain_id (&body);
      cut_at_tag (&body, &self->args);
      if (self->letter == 'S' && self->args.data != NULL)
        take_category (self);
      body = weft_text_trim (body);
    }
  if (weft_letter_is_among (self->letter, "NGH"))
    self->track = weft_text_split (&body, '|');

  if (self->letter == 'C' && !take_value (&body, is_hitrace, &self->number))
    return FALSE;
  if (weft_letter_is_among (self->letter, "SFGH")
      && !take_number (&body, is_hitrace, &self->number))
    {
      if (self->letter != 'H')
        return FALSE;
      self->number = body;
      return TRUE;
    }
  self->name = is_hitrace ? weft_text_trim (body) : weft_text_trim_end (body);
  return TRUE;
}

WeftMark
weft_mark_parse (WeftText text)
{
  WeftMark self = { text.length > 0 ? text.data[0] : '\0' };

  if (weft_text_is (text, "E"))
    return self;
  if (text.length < 2 || text.data[1] != '|' || !weft_letter_is_among (self.letter, "BECSFINGH"))
    return (WeftMark){ 0 };

  text = weft_text_after (text, 2);
  self.pid = weft_text_split (&text, '|');
  /* An end closes the newest slice, whatever follows the letter. */
  if (self.letter == 'E')
    return self;
  return weft_text_to_number (self.pid) != WEFT_UNKNOWN && parse_body (&self, text)
             ? self
             : (WeftMark){ 0 };
}
