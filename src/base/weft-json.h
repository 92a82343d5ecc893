/* SPDX-License-Identifier: MIT */

/* JSON as borrowed text. Traces are too large for a tree of nodes, their numbers have more digits
 * than a double, and they are often not quite valid, so nothing here builds or rejects anything.
 *
 * Returned texts point into the input. Any thread may call these. */

#pragma once

#include "base/weft-number.h"

static inline const char *
weft_json_skip_space (const char *p, const char *end)
{
  while (p < end && (guchar) *p <= ' ')
    p++;
  return p;
}

/* From an opening quote to just past the closing one. NULL if the text ends first. */
static inline const char *
weft_json_skip_string (const char *p, const char *end)
{
  for (const char *start = ++p; (p = memchr (p, '"', (gsize) (end - p))) != NULL; p++)
    {
      const char *before = p;

      while (before > start && before[-1] == '\\')
        before--;
      if ((p - before) % 2 == 0)
        return p + 1;
    }
  return NULL;
}

/* Past a value of any kind. NULL if the text ends within it; a bare word may end with the text. */
const char *weft_json_skip_value (const char *p, const char *end);

/* Each takes the next item off `rest`, which starts as a whole object or array. The key is without
 * its quotes, and still escaped. At the end `rest` starts with the closing bracket, if it has one.
 */
gboolean weft_json_take_member (WeftText *rest, WeftText *key, WeftText *value);
gboolean weft_json_take_element (WeftText *rest, WeftText *value);

/* The result's data is NULL if `object` is not an object, or lacks the member. */
WeftText weft_json_find_member (WeftText object, const char *key);

static inline gboolean
weft_json_is_string (WeftText value)
{
  return value.length >= 2 && value.data[0] == '"';
}

/* A string's content, still escaped. Any other value is left as it is. */
static inline WeftText
weft_json_strip_quotes (WeftText value)
{
  return weft_json_is_string (value) ? (WeftText){ value.data + 1, value.length - 2 } : value;
}

/* Undoes the escapes at the front of `rest`, up to a closing quote or the end. With `has_more` it
 * stops before an escape that may go on past the end. */
void weft_json_unescape (WeftText *rest, gboolean has_more, GString *out);

/* The text of a string, or any other value as it is written. It may borrow `buffer`. */
WeftText weft_json_get_text (WeftText value, GString *buffer);

/* Parses a JSON number, or a string that holds one. */
WeftNumber weft_json_get_number (WeftText value);

/* Appends a quoted, escaped string. Invalid UTF-8 becomes U+FFFD. */
void weft_json_append_string (GString *out, WeftText text);

/* Adds a key to the object that `out` ends in, with the brace or the comma before it. */
void weft_json_append_key (GString *out, WeftText key);

/* Appends the value without whitespace outside strings. */
void weft_json_append_compact (GString *out, WeftText value);

/* Appends valid JSON. Invalid values, and integers too large for a double, become strings. */
void weft_json_append_valid (GString *out, WeftText value);

/* The members of both objects. Those of the second replace any of the first with their keys. */
void weft_json_append_merged (GString *out, WeftText first, WeftText second);
