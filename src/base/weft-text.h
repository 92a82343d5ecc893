/* SPDX-License-Identifier: MIT */

/* A string view: borrowed bytes of a trace, not NUL-terminated and not always UTF-8. Comments say
 * "no text" for one whose data is NULL.
 *
 * Any thread may call these. The caller frees each `char *` that is returned. */

#pragma once

#include "base/weft-scan.h"

#define WEFT_UTF8_MARK "\xef\xbb\xbf"

/* A number that the trace does not give. */
#define WEFT_UNKNOWN G_MININT64

typedef struct
{
  const char *data; /* NULL when the trace does not give it */
  gsize length;
} WeftText;

/* Initializes one from a string literal. */
#define WEFT_TEXT_INIT(literal)                                                                    \
  {                                                                                                \
    literal, sizeof (literal) - 1                                                                  \
  }

static inline WeftText
weft_text_between (const char *start, const char *end)
{
  return (WeftText){ start, (gsize) (end - start) };
}

static inline WeftText
weft_text_of (const char *string)
{
  return (WeftText){ string, strlen (string) };
}

static inline WeftText
weft_text_of_string (const GString *string)
{
  return (WeftText){ string->str, string->len };
}

static inline const char *
weft_text_end (WeftText text)
{
  return text.data + text.length;
}

static inline WeftText
weft_text_after (WeftText text, gsize skipped)
{
  return (WeftText){ text.data + skipped, text.length - skipped };
}

/* Most texts are short, and then a call to memcmp() would cost more than the comparison. */
static inline gboolean
weft_bytes_equal (const char *a, const char *b, gsize n)
{
  if (n > 16)
    return memcmp (a, b, n) == 0;
  if (n >= 8)
    return memcmp (a, b, 8) == 0 && memcmp (a + n - 8, b + n - 8, 8) == 0;
  if (n >= 4)
    return memcmp (a, b, 4) == 0 && memcmp (a + n - 4, b + n - 4, 4) == 0;
  return n == 0 || (a[0] == b[0] && a[n / 2] == b[n / 2] && a[n - 1] == b[n - 1]);
}

static inline gboolean
weft_text_equal (WeftText a, WeftText b)
{
  return a.length == b.length && weft_bytes_equal (a.data, b.data, a.length);
}

static inline gboolean
weft_text_is (WeftText text, const char *string)
{
  return weft_text_equal (text, weft_text_of (string));
}

static inline gboolean
weft_text_has_prefix (WeftText text, const char *prefix)
{
  return text.length >= strlen (prefix) && memcmp (text.data, prefix, strlen (prefix)) == 0;
}

static inline gboolean
weft_text_has_suffix (WeftText text, const char *suffix)
{
  return text.length >= strlen (suffix)
         && weft_text_is (weft_text_after (text, text.length - strlen (suffix)), suffix);
}

/* Drops `prefix` if the text starts with it. */
static inline gboolean
weft_text_take (WeftText *text, const char *prefix)
{
  if (!weft_text_has_prefix (*text, prefix))
    return FALSE;
  *text = weft_text_after (*text, strlen (prefix));
  return TRUE;
}

static inline const char *
weft_text_find (WeftText text, const char *needle)
{
  return text.length == 0 ? NULL : memmem (text.data, text.length, needle, strlen (needle));
}

static inline gboolean
weft_is_digit (char c)
{
  return (guchar) (c - '0') < 10;
}

/* With a few constant `letters`, this compiles to one test of a bit. */
static inline gboolean
weft_letter_is_among (char c, const char *letters)
{
  gboolean is_found = FALSE;

#pragma GCC unroll 16
  for (gsize i = 0; i < strlen (letters); i++)
    is_found = is_found || c == letters[i];
  return is_found;
}

static inline const char *
weft_skip_spaces (const char *p, const char *end)
{
  while (p < end && *p == ' ')
    p++;
  return p;
}

static inline WeftText
weft_text_trim_end (WeftText text)
{
  while (text.length > 0 && g_ascii_isspace (text.data[text.length - 1]))
    text.length--;
  return text;
}

static inline WeftText
weft_text_trim (WeftText text)
{
  while (text.length > 0 && g_ascii_isspace (text.data[0]))
    text = weft_text_after (text, 1);
  return weft_text_trim_end (text);
}

/* The scanners return where the number ends, or NULL if there is none or it does not fit. */
static inline const char *
weft_scan_digits (const char *start, const char *end, gint64 *number)
{
  const char *p = start;
  guint64 value = 0;

  if (end - p >= 8)
    {
      guint n_digits = weft_scan_eight_digits (p, &value);

      *number = (gint64) value;
      if (G_LIKELY (n_digits - 1 < 7))
        return p + n_digits;
      if (n_digits == 0)
        return NULL;
      p += n_digits;
    }

  for (; p < end && weft_is_digit (*p); p++)
    value = value * 10 + (guint64) (*p - '0');
  *number = (gint64) value;
  return p == start || p - start > 19 || value > G_MAXINT64 ? NULL : p;
}

const char *weft_scan_hex (const char *start, const char *end, gint64 *number);

/* Decimal with an optional sign, or hexadecimal after 0x. Never octal. */
static inline const char *
weft_scan_number (const char *p, const char *end, gint64 *number)
{
  if (end - p > 2 && p[1] == 'x' && p[0] == '0')
    return weft_scan_hex (p + 2, end, number);
  if (p == end || *p != '-')
    return weft_scan_digits (p, end, number);
  p = weft_scan_digits (p + 1, end, number);
  if (p != NULL)
    *number = -*number;
  return p;
}

/* The number that is the whole of `text`, or WEFT_UNKNOWN. */
gint64 weft_text_to_number (WeftText text);
/* The number that follows `label` anywhere in `text`, or WEFT_UNKNOWN. */
gint64 weft_text_number_after (WeftText text, const char *label);
/* Takes what precedes the next `separator`, and the separator, off the front of `rest`. */
WeftText weft_text_split (WeftText *rest, char separator);
/* Moves up to `size` bytes from the front of `rest` into `buffer`, and returns how many. */
gsize weft_text_copy_out (WeftText *rest, char *buffer, gsize size);
/* Bad bytes become U+FFFD. */
char *weft_text_dup_utf8 (WeftText text);
/* Laying text out takes time that grows faster than its length, so a widget is given no more than
 * can be read: lines of up to `max_characters`, with "…" where some were cut. Takes `utf8`. */
char *weft_shorten (char *utf8, guint max_characters);

/* For one line, such as a name or a table's cell, and for a paragraph. */
#define WEFT_LONGEST_LINE 256
#define WEFT_LONGEST_PARAGRAPH 1000

/* Whether it is a control character or a bidirectional override. */
gboolean weft_unichar_is_unsafe (gunichar c);
/* "\x1b" or "\u202e" */
void weft_append_escaped_unichar (GString *out, gunichar c);
/* Escapes the unsafe characters, so that a name stays on one line. */
char *weft_dup_printable (const char *utf8);
/* The same, cut to a line, for a name in a sentence or a label. */
char *weft_dup_printable_name (const char *utf8);

guint32 weft_text_hash (WeftText text);
/* For a GHashTable whose keys start with a WeftText. */
guint weft_text_key_hash (gconstpointer key);
gboolean weft_text_key_equal (gconstpointer a, gconstpointer b);

/* Builds a 64-bit id by hashing its parts. An id is never 0, and collisions are very unlikely. */
guint64 weft_id_add (guint64 id, guint64 number);
guint64 weft_id_add_text (guint64 id, WeftText text);

/* For a GHashTable whose keys start with 64 bits. GLib's own hash may use only half of them. */
guint weft_id_hash (gconstpointer key);
