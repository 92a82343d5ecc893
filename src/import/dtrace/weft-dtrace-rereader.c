/* SPDX-License-Identifier: MIT */

#include "import/dtrace/weft-dtrace-rereader.h"

#include "base/weft-error.h"
#include "import/dtrace/weft-dtrace-line.h"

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

static void
append_frames (GString *text, WeftText rest)
{
  for (WeftText frame; weft_text_has_prefix (rest, " ")
                       && (frame = weft_text_trim (weft_dtrace_take_line (&rest))).length > 0;)
    weft_dtrace_append_frame (g_string_append_c (text, '\n'), frame);
}

static void
visit_field (const WeftDtraceLine *line, guint index, const WeftEventRequest *request)
{
  const char *declared = line->layout->fields[index];
  WeftField field = { weft_text_of (declared + !g_ascii_isalpha (declared[0])),
                      line->texts[index] };
  WeftText value;
  WeftLabel buffer;

  if (weft_text_is (field.name, "primitive"))
    field.text = weft_text_of (weft_dtrace_get_primitive (line->numbers[index]));
  else if (declared[0] == '#')
    field = weft_field_of_integer (field.name, line->numbers[index],
                                   weft_text_is (field.name, "address")
                                           || weft_text_is (field.name, "stamp")
                                       ? WEFT_NOTATION_HEXADECIMAL
                                       : WEFT_NOTATION_UNSIGNED);
  else if (field.text.data == NULL)
    return;

  if (request->fields != NULL && field.text.data != NULL)
    weft_field_visitor_give_printed (field.name, field.text, (gpointer) request->fields);
  else if (request->fields != NULL)
    request->fields->field (&field, request->fields->data);

  if (request->text == NULL)
    return;
  value = weft_field_get_text (&field, &buffer);
  g_string_append_printf (request->text, "%s%s=", index > 0 ? " " : "", field.name.data);
  g_string_append_len (request->text, value.data, (gssize) value.length);
}

gboolean
weft_dtrace_read_again (WeftByteSource *store, guint64 place, const WeftEventRequest *request,
                        GError **error)
{
  g_autofree char *window = NULL;
  WeftDtraceLine line;
  WeftText rest;

  for (gsize size = FIRST_WINDOW;; size *= 8)
    {
      gssize n = weft_byte_source_read_again (store, place, window = g_realloc (window, size), size,
                                              error);

      if (n < 0)
        return FALSE;
      rest = (WeftText){ window, (gsize) n };
      if (rest.length < size || size > LARGEST_WINDOW || is_whole (rest))
        break;
    }

  if (weft_dtrace_line_parse (weft_dtrace_take_line (&rest), &line) != WEFT_DTRACE_LINE_READ)
    return weft_fail (error, WEFT_ERROR_CHANGED, _ ("The file has changed since it was opened"));

  for (guint i = 0; line.layout->fields[i] != NULL; i++)
    visit_field (&line, i, request);
  if (request->text != NULL && weft_dtrace_role_has_frames (line.layout->role))
    append_frames (request->text, rest);
  return TRUE;
}
