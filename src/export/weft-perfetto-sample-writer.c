/* SPDX-License-Identifier: MIT */

/* Samples, as traced_perf writes them: a sequence for each thing that was counted. */

#include "export/weft-ids.h"
#include "export/weft-perfetto-output.h"
#include "model/weft-sample.h"

typedef struct
{
  guint64 key; /* of its innermost frames */
  guint64 id;
} Callstack;

typedef struct
{
  WeftOutput *out;
  WeftIds *ids;
  guint32 sequence;
  GHashTable *frames;   /* the set of those that are interned */
  GHashTable *mappings; /* ids, by the module */
  GHashTable *callstacks;
  guint64 *counts; /* by CPU, and last for none */
} Writer;

static gsize
begin_packet (const Writer *self, guint flags)
{
  gsize packet = weft_proto_begin (self->out->text, PB_TRACE_PACKET);

  weft_proto_put_number (self->out->text, PB_PACKET_SEQUENCE_ID, self->sequence);
  weft_proto_put_number (self->out->text, PB_PACKET_SEQUENCE_FLAGS, flags);
  return packet;
}

static void
intern_string (GString *text, guint table, guint64 id, const char *string)
{
  gsize entry = weft_proto_begin (text, table);

  weft_proto_put_number (text, PB_INTERNED_ID, id);
  weft_proto_put_bytes (text, PB_INTERNED_TEXT, weft_text_of (string));
  weft_proto_end (text, entry);
}

/* Perfetto needs one for every frame, so that of no module has an empty path. */
static guint
intern_mapping (Writer *self, const char *module)
{
  GString *text = self->out->text;
  guint id = GPOINTER_TO_UINT (g_hash_table_lookup (self->mappings, module));
  gsize entry;

  if (id != 0)
    return id;
  id = g_hash_table_size (self->mappings) + 1;
  g_hash_table_insert (self->mappings, (gpointer) module, GUINT_TO_POINTER (id));
  intern_string (text, PB_INTERNED_PATHS, id, module);
  intern_string (text, PB_INTERNED_BUILD_IDS, id, "");
  entry = weft_proto_begin (text, PB_INTERNED_MAPPINGS);
  weft_proto_put_number (text, PB_INTERNED_ID, id);
  weft_proto_put_number (text, PB_MAPPING_BUILD_ID, id);
  weft_proto_put_number (text, PB_MAPPING_PATH, id);
  weft_proto_end (text, entry);
  return id;
}

static guint64
intern_frame (Writer *self, WeftFrameId frame_id, gboolean is_kernel)
{
  GString *text = self->out->text;
  WeftFrame frame = weft_trace_get_frame (self->out->trace, frame_id);
  guint64 id = (guint64) frame_id << 1 | (is_kernel != FALSE);
  guint mapping;
  gsize entry;

  if (!g_hash_table_add (self->frames, GSIZE_TO_POINTER (id)))
    return id;
  mapping = intern_mapping (self, is_kernel              ? PB_KERNEL_MAPPING
                                  : frame.module != NULL ? frame.module
                                                         : "");
  intern_string (text, PB_INTERNED_FUNCTIONS, id, frame.name);
  entry = weft_proto_begin (text, PB_INTERNED_FRAMES);
  weft_proto_put_number (text, PB_INTERNED_ID, id);
  weft_proto_put_number (text, PB_FRAME_FUNCTION, id);
  weft_proto_put_number (text, PB_FRAME_MAPPING, mapping);
  weft_proto_put_number (text, PB_FRAME_ADDRESS, 0);
  weft_proto_end (text, entry);
  return id;
}

/* 0 if the stack has no frames. */
static guint64
intern_callstack (Writer *self, const WeftStack *stack)
{
  GString *text = self->out->text;
  g_autoptr (GArray) frames = NULL;
  Callstack callstack = { 1, g_hash_table_size (self->callstacks) + 1 };
  const Callstack *known;
  gboolean has_frames = FALSE;
  gsize interned, entry;

  for (WeftStackKind kind = 0; kind < WEFT_N_STACK_KINDS; kind++)
    {
      callstack.key = weft_id_add (callstack.key, stack->innermost[kind]);
      has_frames |= stack->innermost[kind] != 0;
    }
  known = g_hash_table_lookup (self->callstacks, &callstack);
  if (known != NULL || !has_frames)
    return known != NULL ? known->id : 0;
  g_hash_table_add (self->callstacks, g_memdup2 (&callstack, sizeof callstack));

  frames = g_array_new (FALSE, FALSE, sizeof (guint64));
  interned = weft_proto_begin (text, PB_PACKET_INTERNED_DATA);
  for (WeftStackKind kind = 0; kind < WEFT_N_STACK_KINDS; kind++)
    for (WeftFrameId id = stack->innermost[kind]; id != 0;
         id = weft_trace_get_frame (self->out->trace, id).caller)
      g_array_append_vals (frames, &(guint64){ intern_frame (self, id, kind == WEFT_STACK_KERNEL) },
                           1);

  entry = weft_proto_begin (text, PB_INTERNED_CALLSTACKS);
  weft_proto_put_number (text, PB_INTERNED_ID, callstack.id);
  for (guint i = frames->len; i-- > 0;)
    weft_proto_put_number (text, PB_CALLSTACK_FRAMES, g_array_index (frames, guint64, i));
  weft_proto_end (text, entry);
  weft_proto_end (text, interned);
  return callstack.id;
}

static void
write_timebase (const Writer *self, guint type)
{
  GString *text = self->out->text;
  gsize packet = begin_packet (self, PB_SEQUENCE_CLEARED);
  gsize defaults = weft_proto_begin (text, PB_PACKET_DEFAULTS);
  gsize sample = weft_proto_begin (text, PB_DEFAULTS_PERF_SAMPLE);
  gsize timebase = weft_proto_begin (text, PB_SAMPLE_DEFAULTS_TIMEBASE);

  weft_proto_put_bytes (text, PB_TIMEBASE_NAME,
                        weft_text_of (weft_trace_get_event_type_name (self->out->trace, type)));
  weft_proto_end (text, timebase);
  weft_proto_end (text, sample);
  weft_proto_end (text, defaults);
  weft_proto_end (text, packet);
}

static void
write_sample (Writer *self, const WeftSample *sample)
{
  const WeftTrace *trace = self->out->trace;
  GString *text = self->out->text;
  gsize packet = begin_packet (self, PB_SEQUENCE_NEEDS_STATE), message;
  guint64 callstack = intern_callstack (self, weft_trace_get_stack (trace, sample->stack));
  guint64 *count = &self->counts[MIN (sample->cpu, weft_trace_count_cpus (trace))];
  gint32 tid = weft_ids_get_tid (self->ids, sample->thread);

  weft_proto_put_number (text, PB_PACKET_TIMESTAMP, (guint64) sample->time);
  message = weft_proto_begin (text, PB_PACKET_PERF_SAMPLE);
  if (sample->cpu != WEFT_NO_CPU)
    weft_proto_put_number (text, PB_SAMPLE_CPU, sample->cpu);
  weft_proto_put_number (text, PB_SAMPLE_PID,
                         tid != 0 ? (guint64) weft_ids_get_thread_pid (self->ids, sample->thread)
                                  : 0);
  weft_proto_put_number (text, PB_SAMPLE_TID, (guint64) tid);
  if (callstack != 0)
    weft_proto_put_number (text, PB_SAMPLE_CALLSTACK, callstack);
  weft_proto_put_number (text, PB_SAMPLE_COUNT, *count += (guint64) MAX (sample->period, 0));
  weft_proto_end (text, message);
  weft_proto_end (text, packet);
}

static gboolean
is_wanted (const WeftOutput *self, const WeftSample *sample)
{
  return (sample->cpu == WEFT_NO_CPU || weft_filter_has_cpu (self->filter, sample->cpu))
         && weft_filter_matches_thread (self->filter, self->trace, sample->thread);
}

static gboolean
write_type (WeftOutput *out, WeftIds *ids, guint index, GError **error)
{
  const WeftTrace *trace = out->trace;
  guint type = weft_trace_get_sample_type (trace, index);
  g_autoptr (GHashTable) frames = g_hash_table_new (NULL, NULL);
  g_autoptr (GHashTable) mappings = g_hash_table_new (g_str_hash, g_str_equal);
  g_autoptr (GHashTable) callstacks =
      g_hash_table_new_full (weft_id_hash, g_int64_equal, g_free, NULL);
  g_autofree guint64 *counts = g_new0 (guint64, weft_trace_count_cpus (trace) + 1);
  Writer self = {
    out, ids, WEFT_PERFETTO_SEQUENCE + 1 + index, frames, mappings, callstacks, counts
  };
  guint64 end = weft_trace_count_samples_before (trace, out->range.end + 1);

  write_timebase (&self, type);
  for (guint64 i = weft_trace_count_samples_before (trace, out->range.start); i < end; i++)
    {
      const WeftSample *sample = weft_trace_get_sample (trace, i);

      if (sample->type == type && is_wanted (out, sample))
        write_sample (&self, sample);
      if (!weft_output_advance (out, sample->time, error))
        return FALSE;
    }
  return TRUE;
}

gboolean
weft_perfetto_write_samples (WeftOutput *out, GError **error)
{
  g_autoptr (WeftIds) ids = NULL;

  if (weft_trace_count_samples (out->trace) == 0)
    return TRUE;

  ids = weft_ids_new (out->trace);
  for (guint i = 0; i < weft_trace_count_sample_types (out->trace); i++)
    if (!write_type (out, ids, i, error))
      return FALSE;
  return TRUE;
}
