/* SPDX-License-Identifier: MIT */

#include "base/weft-text.h"

#define MAX_SHOWN_LINES 200

const char *
weft_scan_hex (const char *start, const char *end, gint64 *number)
{
  const char *p = start;
  guint64 value = 0;

  for (; p < end && g_ascii_isxdigit (*p); p++)
    value = value << 4 | (guint64) ((*p & 0xf) + (*p >> 6) * 9);
  *number = (gint64) value;
  return p == start || p - start > 16 ? NULL : p;
}

gint64
weft_text_to_number (WeftText text)
{
  gint64 number;

  if (text.length == 0
      || weft_scan_number (text.data, weft_text_end (text), &number) != weft_text_end (text))
    return WEFT_UNKNOWN;
  return number;
}

gint64
weft_text_number_after (WeftText text, const char *label)
{
  const char *found = weft_text_find (text, label);
  const char *end = weft_text_end (text);
  gint64 number;

  if (found == NULL
      || weft_scan_number (weft_skip_spaces (found + strlen (label), end), end, &number) == NULL)
    return WEFT_UNKNOWN;
  return number;
}

WeftText
weft_text_split (WeftText *rest, char separator)
{
  const char *found = rest->length > 0 ? memchr (rest->data, separator, rest->length) : NULL;
  WeftText first = found != NULL ? weft_text_between (rest->data, found) : *rest;

  *rest = weft_text_after (*rest, first.length + (found != NULL));
  return first;
}

gsize
weft_text_copy_out (WeftText *rest, char *buffer, gsize size)
{
  size = MIN (size, rest->length);
  if (size > 0)
    {
      memcpy (buffer, rest->data, size);
      *rest = weft_text_after (*rest, size);
    }
  return size;
}

char *
weft_text_dup_utf8 (WeftText text)
{
  return text.length > 0 ? g_utf8_make_valid (text.data, (gssize) text.length) : g_strdup ("");
}

char *
weft_shorten (char *utf8, guint max_characters)
{
  g_autofree char *whole = NULL;
  GString *shortened;
  WeftText rest;

  if (utf8 == NULL || strnlen (utf8, max_characters + 1) <= max_characters)
    return utf8;

  whole = utf8;
  rest = weft_text_of (whole);
  shortened = g_string_new (NULL);
  for (guint n_lines = 0; rest.length > 0 && n_lines < MAX_SHOWN_LINES; n_lines++)
    {
      WeftText line = weft_text_split (&rest, '\n');
      const char *end = line.data;

      for (guint n = 0; n < max_characters && end < weft_text_end (line); n++)
        end = g_utf8_next_char (end);
      g_string_append_len (shortened, line.data, MIN (end, weft_text_end (line)) - line.data);
      g_string_append (shortened, end < weft_text_end (line) ? "…" : "");
      g_string_append (shortened, rest.length > 0 ? "\n" : "");
    }
  return g_string_free (g_string_append (shortened, rest.length > 0 ? "…" : ""), FALSE);
}

gboolean
weft_unichar_is_unsafe (gunichar c)
{
  return g_unichar_iscntrl (c) || (c >= 0x202a && c <= 0x202e) || (c >= 0x2066 && c <= 0x2069);
}

void
weft_append_escaped_unichar (GString *out, gunichar c)
{
  g_string_append_printf (out, c <= G_MAXUINT8 ? "\\x%02x" : "\\u%04x", c);
}

char *
weft_dup_printable (const char *utf8)
{
  GString *printable = g_string_new (NULL);

  for (const char *p = utf8; *p != '\0'; p = g_utf8_next_char (p))
    {
      gunichar c = g_utf8_get_char (p);

      if (c == '\n')
        g_string_append (printable, "\\n");
      else if (c == '\t')
        g_string_append (printable, "\\t");
      else if (weft_unichar_is_unsafe (c))
        weft_append_escaped_unichar (printable, c);
      else
        g_string_append_unichar (printable, c);
    }
  return g_string_free (printable, FALSE);
}

char *
weft_dup_printable_name (const char *utf8)
{
  /* It may be megabytes long, and a character has at most four bytes. */
  g_autofree char *start =
      g_utf8_make_valid (utf8, (gssize) strnlen (utf8, 4 * (WEFT_LONGEST_LINE + 1)));

  return weft_shorten (weft_dup_printable (start), WEFT_LONGEST_LINE);
}

guint32
weft_text_hash (WeftText text)
{
  const guint64 multiplier = G_GUINT64_CONSTANT (0x9e3779b97f4a7c15);
  guint64 hash = text.length;
  guint64 word = 0;

  for (gsize i = 0; i + sizeof word < text.length; i += sizeof word)
    {
      memcpy (&word, text.data + i, sizeof word);
      hash = (hash ^ word) * multiplier;
      hash ^= hash >> 32;
    }
  if (text.length >= sizeof word)
    memcpy (&word, weft_text_end (text) - sizeof word, sizeof word);
  else
    for (gsize i = 0; i < text.length; i++)
      word = word << 8 | (guchar) text.data[i];
  hash = (hash ^ word) * multiplier;
  return (guint32) (((hash ^ hash >> 32) * multiplier) >> 32);
}

guint64
weft_id_add (guint64 id, guint64 number)
{
  const guint64 multiplier = G_GUINT64_CONSTANT (0xd6e8feb86659fd93);

  id = (id + 1) * multiplier;
  id = (id ^ id >> 32 ^ number) * multiplier;
  return (id ^ id >> 29) | 1;
}

guint64
weft_id_add_text (guint64 id, WeftText text)
{
  id = weft_id_add (id, text.length);
  for (guint64 word = 0; weft_text_copy_out (&text, (char *) &word, sizeof word) > 0; word = 0)
    id = weft_id_add (id, word);
  return id;
}

guint
weft_id_hash (gconstpointer key)
{
  return (guint) (weft_id_add (0, *(const guint64 *) key) >> 32);
}

guint
weft_text_key_hash (gconstpointer key)
{
  return weft_text_hash (*(const WeftText *) key);
}

gboolean
weft_text_key_equal (gconstpointer a, gconstpointer b)
{
  return weft_text_equal (*(const WeftText *) a, *(const WeftText *) b);
}
