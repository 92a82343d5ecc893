/* SPDX-License-Identifier: MIT */

#include "export/weft-json-stacks.h"

#include "analysis/weft-stacks.h"
#include "formats/common/weft-chrome-phases.h"

typedef struct
{
  WeftJsonOutput *json;
  GHashTable *ids; /* of frames, by their parent's and their name */
  GString *frames;
  GString *samples;
} Stacks;

static guint
add_frame (Stacks *self, guint parent, const char *name, const char *category)
{
  char *key = g_strdup_printf ("%u %s %s", parent, category, name);
  guint id = GPOINTER_TO_UINT (g_hash_table_lookup (self->ids, key));

  g_hash_table_insert (self->ids, key,
                       GUINT_TO_POINTER (id != 0 ? id : g_hash_table_size (self->ids) + 1));
  if (id != 0)
    return id;

  id = g_hash_table_size (self->ids);
  g_string_append_printf (
      self->frames, "%s\n\"%u\":{\"category\":\"%s\",\"name\":", id > 1 ? "," : "", id, category);
  weft_json_append_string (self->frames, weft_text_of (name));
  if (parent != 0)
    g_string_append_printf (self->frames, ",\"parent\":\"%u\"", parent);
  g_string_append_c (self->frames, '}');
  return id;
}

static void
write_stack (Stacks *self, const WeftEvent *event, const char *kind, const char *lines)
{
  WeftJsonPlace place = weft_json_output_place_thread (self->json, event->thread);
  GString *instant = weft_json_output_begin (self->json, 'i', kind, place);
  g_auto (GStrv) frames = g_strsplit (lines, "\n", -1);
  gint64 time = event->time - self->json->origin;
  guint id = 0;

  weft_json_output_add_time (self->json, event->time);
  g_string_append (instant,
                   ",\"s\":\"t\",\"cat\":\"" WEFT_DERIVED_CATEGORY "\",\"args\":{\"frames\":");
  for (guint i = 0; frames[i] != NULL; i++)
    weft_json_append_string (g_string_append_c (instant, i == 0 ? '[' : ','),
                             weft_text_of (frames[i]));
  g_string_append (instant, "]}");
  weft_json_output_end (self->json);

  for (guint i = g_strv_length (frames); i-- > 0;)
    id = add_frame (self, id, frames[i], kind);
  g_string_append_printf (self->samples,
                          "%s\n{\"ts\":%" G_GINT64_FORMAT
                          ".%03d,\"tid\":%d,\"name\":\"%s\",\"sf\":\"%u\",\"weight\":1}",
                          self->samples->len > 0 ? "," : "", time / WEFT_US, (int) (time % WEFT_US),
                          place.tid, kind, id);
}

char *
weft_json_output_write_stacks (WeftJsonOutput *json, GError **error)
{
  g_autoptr (GHashTable) ids = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  g_autoptr (GString) frames = g_string_new (NULL), samples = g_string_new (NULL),
                      lines = g_string_new (NULL);
  const WeftTrace *trace = json->trace;
  WeftOutput *out = json->out;
  guint64 end = weft_trace_count_stacks_before (
      trace, weft_trace_count_events_before (trace, out->range.end + 1));

  for (guint64 i = weft_trace_count_stacks_before (
           trace, weft_trace_count_events_before (trace, out->range.start));
       i < end; i++)
    {
      WeftEvent event = weft_trace_get_event (trace, weft_trace_get_stack_event (trace, i));

      for (WeftStackKind kind = 0;
           kind < WEFT_N_STACK_KINDS && weft_thread_id_is_real (event.thread)
           && weft_filter_names_thread (out->filter, trace, event.thread);
           kind++)
        {
          if (!weft_event_append_frames (trace, &event, kind, g_string_truncate (lines, 0), error)
              || !weft_output_advance (out, out->range.end, error))
            return NULL;
          if (lines->len > 0)
            write_stack (&(Stacks){ json, ids, frames, samples }, &event,
                         weft_stack_kind_get_name (kind), lines->str);
        }
    }
  return samples->len > 0 ? g_strconcat ("\"stackFrames\":{", frames->str, "},\n\"samples\":[",
                                         samples->str, "],\n", NULL)
                          : g_strdup ("");
}
