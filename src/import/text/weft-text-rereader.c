/* SPDX-License-Identifier: MIT */

#include "import/text/weft-text-rereader.h"

#include "base/weft-error.h"
#include "import/common/weft-printed-fields.h"
#include "import/text/weft-chunk.h"
#include "import/text/weft-funcgraph-call.h"

#include <glib/gi18n.h>
#include <pthread.h>

#define WINDOW_SIZE ((gsize) 16 << 10)

struct _WeftTextRereader
{
  WeftByteSource *store;
  WeftEventNames *names;
  char newline;

  pthread_mutex_t lock;
  WeftNameCache cache;
  GByteArray *window;
  guint64 start;
  guint64 end; /* events that start before this are whole in the window */
};

WeftTextRereader *
weft_text_rereader_new (WeftByteSource *store, WeftEventNames *names, char newline)
{
  WeftTextRereader *self;

  g_return_val_if_fail (store != NULL, NULL);
  g_return_val_if_fail (names != NULL, NULL);

  self = g_new (WeftTextRereader, 1);
  *self = (WeftTextRereader){ store, names, newline, PTHREAD_MUTEX_INITIALIZER,
                              .window = g_byte_array_new () };
  return self;
}

void
weft_text_rereader_free (WeftTextRereader *self)
{
  g_byte_array_unref (self->window);
  g_free (self);
}

static WeftText
get_window (const WeftTextRereader *self)
{
  return (WeftText){ (const char *) self->window->data, self->window->len };
}

static gboolean
move_window (WeftTextRereader *self, guint64 place, GError **error)
{
  self->start = self->end = place;

  for (gsize size = WINDOW_SIZE; self->end == place; size *= 4)
    {
      gssize n = weft_byte_source_read_again (
          self->store, place, g_byte_array_set_size (self->window, (guint) size)->data, size,
          error);
      WeftText last;

      if (n < 0)
        return FALSE;
      g_byte_array_set_size (self->window, (guint) n);
      last = weft_chunk_find_last_event (get_window (self), self->newline);
      if (last.data != NULL)
        self->end = place + (guint64) (last.data - get_window (self).data);
      else if ((gsize) n < size || size >= WEFT_MAX_STRETCH)
        self->end = place + 1;
    }
  return TRUE;
}

/* The further lines of an event in the kernel's log each have the log's prefix. */
static void
append_text (GString *text, WeftText payload, gboolean is_logged)
{
  for (gboolean is_first = TRUE; is_logged && payload.length > 0; is_first = FALSE)
    {
      WeftText line = weft_text_split (&payload, '\n');

      line = is_first ? line : weft_line_skip_log_prefix (line);
      g_string_append_len (g_string_append (text, is_first ? "" : "\n"), line.data,
                           (gssize) line.length);
    }
  g_string_append_len (text, payload.data, (gssize) payload.length);
}

static void
visit_fields (const WeftNamedType *type, const WeftEventLine *line, const WeftFieldVisitor *visitor)
{
  WeftText rest = line->payload;
  WeftFuncgraphCall call;

  if (line->is_sample && line->period != WEFT_UNKNOWN)
    {
      WeftField period = weft_field_of_integer (weft_text_of ("period"), (guint64) line->period,
                                                WEFT_NOTATION_SIGNED);

      visitor->field (&period, visitor->data);
    }
  if (weft_record_kind_is_function (type->kind)
      && weft_funcgraph_call_parse (weft_text_split (&rest, '\n'), type->kind, &call)
      && !call.is_raw)
    weft_funcgraph_call_visit (&call, visitor);
  else
    weft_visit_printed_fields (type, line->payload, visitor);
}

static gboolean
read_locked (WeftTextRereader *self, guint64 place, const WeftEventRequest *request, GError **error)
{
  WeftEventLine line;
  WeftNamedType *type;
  WeftText rest;
  gboolean is_logged;

  if ((place < self->start || place >= self->end) && !move_window (self, place, error))
    return FALSE;

  rest = weft_text_after (get_window (self), place - self->start);
  is_logged =
      rest.length > 0 && rest.data[0] != ' ' && weft_line_skip_log_prefix (rest).data != rest.data;
  if (rest.length == 0 || !weft_event_line_parse (weft_line_take (&rest, self->newline), &line))
    return weft_fail (error, WEFT_ERROR_CHANGED, _ ("The file has changed since it was opened"));

  type = weft_event_names_look_up (self->names, &self->cache, line.name_prefix, line.name);
  if (type->wrapper != WEFT_WRAPPER_NONE && weft_mark_cut_glued_event (&line.payload) != NULL)
    rest.length = 0;
  if (type->wrapper != WEFT_WRAPPER_NONE)
    type = weft_event_names_unwrap (self->names, &self->cache, type, &line.payload);
  weft_chunk_extend_payload (type, &line.payload, rest, self->newline);

  if (request->flags != NULL && line.flags != NULL && line.context != WEFT_CONTEXT_UNKNOWN)
    *request->flags = weft_event_flags_of_text (
        weft_text_between (line.flags, weft_text_end (get_window (self))));
  if (request->text != NULL)
    append_text (request->text, line.payload, is_logged);
  if (request->fields != NULL)
    visit_fields (type, &line, request->fields);
  return TRUE;
}

gboolean
weft_text_rereader_read (WeftTextRereader *self, guint64 place, const WeftEventRequest *request,
                         GError **error)
{
  gboolean read;

  pthread_mutex_lock (&self->lock);
  read = read_locked (self, place, request, error);
  pthread_mutex_unlock (&self->lock);
  return read;
}
