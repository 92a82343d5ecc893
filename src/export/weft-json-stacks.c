/* SPDX-License-Identifier: MIT */

#include "export/weft-json-stacks.h"

#include "import/common/weft-chrome-phases.h"
#include "model/weft-stack.h"

typedef struct
{
  WeftJsonOutput *json;
  GHashTable *ids; /* in the file, by a frame's id in the trace and its kind */
  GString *frames;
  GString *samples;
} Stacks;

static guint
add_frame (Stacks *self, guint parent, WeftFrameId frame, WeftStackKind kind)
{
  gpointer key = GSIZE_TO_POINTER ((gsize) frame * WEFT_N_STACK_KINDS + kind);
  guint id = GPOINTER_TO_UINT (g_hash_table_lookup (self->ids, key));

  if (id != 0)
    return id;

  g_hash_table_insert (self->ids, key, GUINT_TO_POINTER (id = g_hash_table_size (self->ids) + 1));
  g_string_append_printf (self->frames,
                          "%s\n\"%u\":{\"category\":\"%s\",\"name\":", id > 1 ? "," : "", id,
                          weft_stack_kind_get_name (kind));
  weft_json_append_string (self->frames,
                           weft_text_of (weft_trace_get_frame (self->json->trace, frame).name));
  if (parent != 0)
    g_string_append_printf (self->frames, ",\"parent\":\"%u\"", parent);
  g_string_append_c (self->frames, '}');
  return id;
}

static void
write_stack (Stacks *self, const WeftEvent *event, WeftStackKind kind, WeftFrameId innermost)
{
  const WeftTrace *trace = self->json->trace;
  const char *name = weft_stack_kind_get_name (kind);
  WeftJsonPlace place = weft_json_output_place_thread (self->json, event->thread);
  GString *instant = weft_json_output_begin (self->json, 'i', name, place);
  g_autoptr (GArray) frames = g_array_new (FALSE, FALSE, sizeof innermost);
  gint64 time = event->time - self->json->origin;
  guint id = 0;

  weft_json_output_add_time (self->json, event->time);
  g_string_append (instant,
                   ",\"s\":\"t\",\"cat\":\"" WEFT_DERIVED_CATEGORY "\",\"args\":{\"frames\":");
  for (WeftFrameId frame = innermost; frame != 0;
       frame = weft_trace_get_frame (trace, frame).caller)
    {
      weft_json_append_string (g_string_append_c (instant, frame == innermost ? '[' : ','),
                               weft_text_of (weft_trace_get_frame (trace, frame).name));
      g_array_append_val (frames, frame);
    }
  g_string_append (instant, "]}");
  weft_json_output_end (self->json);

  for (guint i = frames->len; i-- > 0;)
    id = add_frame (self, id, g_array_index (frames, WeftFrameId, i), kind);
  g_string_append_printf (self->samples,
                          "%s\n{\"ts\":%" G_GINT64_FORMAT
                          ".%03d,\"tid\":%d,\"name\":\"%s\",\"sf\":\"%u\",\"weight\":1}",
                          self->samples->len > 0 ? "," : "", time / WEFT_US, (int) (time % WEFT_US),
                          place.tid, name, id);
}

char *
weft_json_output_write_stacks (WeftJsonOutput *json, GError **error)
{
  g_autoptr (GHashTable) ids = g_hash_table_new (NULL, NULL);
  g_autoptr (GString) frames = g_string_new (NULL), samples = g_string_new (NULL);
  const WeftTrace *trace = json->trace;
  WeftOutput *out = json->out;
  guint64 end = weft_trace_count_stacks_before (
      trace, weft_trace_count_events_before (trace, out->range.end + 1));

  for (guint64 i = weft_trace_count_stacks_before (
           trace, weft_trace_count_events_before (trace, out->range.start));
       i < end; i++)
    {
      const WeftStack *stack = weft_trace_get_stack (trace, i);
      WeftEvent event = weft_trace_get_event (trace, (guint64) stack->event);

      for (WeftStackKind kind = 0;
           kind < WEFT_N_STACK_KINDS && weft_thread_id_is_real (event.thread)
           && weft_filter_matches_thread (out->filter, trace, event.thread);
           kind++)
        {
          if (!weft_output_advance (out, out->range.end, error))
            return NULL;
          if (stack->innermost[kind] != 0)
            write_stack (&(Stacks){ json, ids, frames, samples }, &event, kind,
                         stack->innermost[kind]);
        }
    }
  return samples->len > 0 ? g_strconcat ("\"stackFrames\":{", frames->str, "},\n\"samples\":[",
                                         samples->str, "],\n", NULL)
                          : g_strdup ("");
}
