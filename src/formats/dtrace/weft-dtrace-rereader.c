/* SPDX-License-Identifier: MIT */

#include "formats/dtrace/weft-dtrace-rereader.h"

#include "base/weft-error.h"
#include "formats/dtrace/weft-dtrace-line.h"

#include <glib/gi18n.h>

#define FIRST_WINDOW 1024
#define LARGEST_WINDOW (16 << 20)

/* Whether `text` has all of its first record, with any frames. */
static gboolean
is_whole (WeftText text)
{
  while (memchr (text.data, '\n', text.length) != NULL)
    {
      weft_dtrace_take_line (&text);
      if (text.length > 0 && text.data[0] != ' ')
        return TRUE;
    }
  return FALSE;
}

/* A very long frame is broken by a vertical tab, and goes on after it. */
static void
append_frames (GString *text, WeftText rest)
{
  for (WeftText frame; weft_text_has_prefix (rest, " ")
                       && (frame = weft_text_trim (weft_dtrace_take_line (&rest))).length > 0;)
    {
      g_string_append_c (text, '\n');
      for (gsize i = 0; i < frame.length; i++)
        if (frame.data[i] == '\v')
          g_string_append (text, "...");
        else
          g_string_append_c (text, frame.data[i]);
    }
}

static void
tell_field (const WeftDtraceLine *line, guint index, const WeftEventRequest *request)
{
  const char *field = line->layout->fields[index], *name = field + !g_ascii_isalpha (field[0]);
  WeftText value = line->texts[index];
  char number[32];

  if (g_str_equal (name, "primitive"))
    value = weft_text_of (weft_dtrace_get_primitive (line->numbers[index]));
  else if (field[0] == '#')
    value = (WeftText){ number, (gsize) g_snprintf (number, sizeof number,
                                                    g_str_equal (name, "address")
                                                            || g_str_equal (name, "stamp")
                                                        ? "0x%" G_GINT64_MODIFIER "x"
                                                        : "%" G_GUINT64_FORMAT,
                                                    line->numbers[index]) };
  if (value.data == NULL)
    return;

  if (request->field != NULL)
    request->field (weft_text_of (name), value, request->data);
  if (request->text != NULL)
    g_string_append_len (
        g_string_append_c (
            g_string_append (g_string_append (request->text, index > 0 ? " " : ""), name), '='),
        value.data, (gssize) value.length);
}

gboolean
weft_dtrace_read_again (WeftStore *store, guint64 place, const WeftEventRequest *request,
                        GError **error)
{
  g_autofree char *window = NULL;
  WeftDtraceLine line;
  WeftText rest;

  for (gsize size = FIRST_WINDOW;; size *= 8)
    {
      gssize n =
          weft_store_read_again (store, place, window = g_realloc (window, size), size, error);

      if (n < 0)
        return FALSE;
      rest = (WeftText){ window, (gsize) n };
      if (rest.length < size || size > LARGEST_WINDOW || is_whole (rest))
        break;
    }

  if (weft_dtrace_line_parse (weft_dtrace_take_line (&rest), &line) != WEFT_DTRACE_LINE_READ)
    return weft_fail (error, WEFT_ERROR_CHANGED, _ ("The file has changed since it was opened"));

  for (guint i = 0; line.layout->fields[i] != NULL; i++)
    tell_field (&line, i, request);
  if (request->text != NULL && line.layout->role == WEFT_DTRACE_STACK)
    append_frames (request->text, rest);
  return TRUE;
}
