/* SPDX-License-Identifier: MIT */

#include "import/perfetto/weft-perfetto-format.h"

#include "base/weft-error.h"
#include "import/common/weft-printed-frames.h"
#include "import/perfetto/weft-perfetto-profile.h"

#include <glib/gi18n.h>

#define BLOCK_SIZE ((gsize) 256 << 10)
#define LARGEST_PACKET ((gsize) 256 << 20)
#define PACKETS_CHECKED 8

/* There is no signature, and text can start with the same byte, a line end. */
static gboolean
recognize (WeftText head)
{
  WeftProtoField packet, unused;
  gboolean is_binary = !g_utf8_validate_len (head.data, MIN (head.length, 256), NULL);
  guint n = 0;

  for (gsize i = 0; i < MIN (head.length, 256); i++)
    is_binary |= (guchar) head.data[i] < ' ' && !g_ascii_isspace (head.data[i]);

  for (;
       n < PACKETS_CHECKED && weft_text_has_prefix (head, "\n") && weft_proto_take (&head, &packet);
       n++)
    if (!weft_proto_index (packet.bytes, &unused, 1))
      return FALSE;
  /* The last may go on past the head. */
  return is_binary
         && (n == PACKETS_CHECKED || weft_text_has_prefix (head, "\n")
             || (n > 0 && head.length == 0));
}

/* How much must be read to have the packet at the front of `rest`; 0 if that is no packet. */
static gsize
measure_packet (WeftText rest)
{
  gsize length = rest.length;
  guint64 size;

  if (!weft_text_take (&rest, "\n"))
    return 0;
  if (!weft_proto_take_varint (&rest, &size))
    return rest.length < 10 ? BLOCK_SIZE : 0;
  return size <= LARGEST_PACKET ? length - rest.length + (gsize) size : 0;
}

static gboolean
scan (gpointer reader, WeftBatch *batch, GError **error)
{
  WeftPerfettoReader *self = reader;
  gsize size = MAX (self->block->len, BLOCK_SIZE);
  gssize n =
      weft_byte_source_read (self->store, self->packet_offset,
                             g_byte_array_set_size (self->block, (guint) size)->data, size, error);
  WeftText rest = { (const char *) self->block->data, MAX (n, 0) };
  gsize needed;

  self->batch = batch;
  weft_perfetto_take_packets (self, &rest, 0);
  batch->progress = weft_byte_source_get_progress (self->store);
  if (n <= 0 || *error != NULL)
    return FALSE;

  needed = rest.length > 0 ? measure_packet (rest) : BLOCK_SIZE;
  if (rest.length == (gsize) n && (needed <= rest.length || rest.length < size))
    {
      weft_perfetto_report (self, needed > 0 ? WEFT_PROBLEM_TRUNCATED : WEFT_PROBLEM_INCOMPLETE,
                            needed > 0 ? NULL : _ ("what follows is not a packet"));
      return FALSE;
    }

  /* Grow the buffer in steps, since the packet's stated size may be corrupt. */
  g_byte_array_set_size (self->block,
                         rest.length == (gsize) n ? (guint) MIN (needed, size * 4) : 0);
  return TRUE;
}

/* Events whose times cannot be used are dropped. */
static void
convert_times (WeftPerfettoReader *self)
{
  WeftStaging *staging = &self->staging;
  gboolean has_unknown = FALSE, has_several = FALSE;
  guint32 first_clock = 0;
  gsize kept = 0;

  weft_clocks_set_target (self->clocks, weft_clocks_number (self->clocks, self->primary_clock));
  for (gsize i = 0; weft_staging_has_event_at (staging, i); i++)
    {
      WeftStagedEvent event = staging->events[i];
      const WeftBody *body = weft_staging_get_body (staging, &event);

      first_clock = i == 0 ? body->clock : first_clock;
      has_several |= body->clock != first_clock;
      has_unknown |= !weft_clocks_convert (self->clocks, body->clock, &event.time);
      if (event.time >= 0 && event.time < WEFT_TIME_MAX)
        staging->events[kept++] = event;
    }

  if (has_unknown && has_several)
    weft_batch_add_problem (self->batch, (WeftProblem){ WEFT_PROBLEM_UNKNOWN_CLOCK });
  if (kept < staging->n_events)
    weft_batch_add_problem (self->batch, (WeftProblem){ WEFT_PROBLEM_UNREADABLE_EVENT,
                                                        .count = staging->n_events - kept,
                                                        .detail = _ ("they have no time") });
  staging->n_events = kept;
}

static void
report_unread (WeftPerfettoReader *self)
{
  g_autofree char *text = weft_unread_packets_dup_text (self->unread);

  if (text != NULL)
    weft_batch_add_problem (
        self->batch, (WeftProblem){ WEFT_PROBLEM_UNREAD_DATA,
                                    .detail = weft_perfetto_keep (self, weft_text_of (text)) });
}

static void
before_sorting (gpointer reader, WeftBatch *batch)
{
  WeftPerfettoReader *self = reader;

  self->batch = batch;
  report_unread (self);
  weft_pid_namespaces_translate_writers (self->namespaces);
  weft_perfetto_find_renumbered (self);
  weft_perfetto_settle_counters (self);
  weft_perfetto_choose_states (self);
  weft_perfetto_mark_late_starts (self);
  convert_times (self);
  weft_perfetto_trim_early_packets (self);
  weft_perfetto_list_frames (self);
  batch->description = weft_text_of_string (self->description);
}

static void
after_sorting (gpointer reader, WeftBatch *batch)
{
  weft_perfetto_complete_compact_events (reader);
  weft_perfetto_find_periods (reader);
  weft_perfetto_attach_stacks (reader);
}

static gboolean
claim (WeftReader *reader, WeftBatch *batch, GError **error)
{
  return weft_staging_claim (&((WeftPerfettoReader *) reader)->staging,
                             &(WeftStagingFuncs){ scan, before_sorting, after_sorting }, reader,
                             batch, error);
}

static void
parse (WeftReader *reader, WeftBatch *batch)
{
  WeftPerfettoReader *self = (WeftPerfettoReader *) reader;
  const WeftStagedPart *part = weft_staging_begin_parse (&self->staging, batch);
  WeftNameCache cache = { 0 };

  for (gsize i = 0; i < part->n_events; i++)
    {
      const WeftBody *body = weft_staging_get_body (&self->staging, &part->events[i]);
      WeftRecord *record =
          weft_batch_add_record (batch, part->events[i].time, part->events[i].body, NULL);

      if (body->type == WEFT_BODY_TRACK)
        weft_perfetto_fill_track_record (self, (const WeftTrackBody *) body, batch);
      else if (body->type == WEFT_BODY_SAMPLE)
        weft_perfetto_fill_sample_record ((const WeftSampleBody *) body, record);
      else
        weft_perfetto_fill_kernel_record (self, (const WeftKernelBody *) body, &cache, batch);
      if (self->profile->event_stacks != NULL && body->type <= WEFT_BODY_COMPACT)
        weft_perfetto_add_stack_records (self, &cache, batch);
    }
}

static void
explain_empty (WeftReader *reader, GError **error)
{
  g_autofree char *unread = weft_unread_packets_dup_text (((WeftPerfettoReader *) reader)->unread);
  const char *message =
      _ ("This Perfetto trace has no kernel events, track events or samples. Record with the "
         "data source “linux.ftrace”");
  g_autofree char *skipped =
      weft_problem_dup_message (&(WeftProblem){ WEFT_PROBLEM_UNREAD_DATA, .detail = unread });

  weft_fail (error, WEFT_ERROR_UNUSABLE, unread != NULL ? "%s. %s" : "%s", message, skipped);
}

static gboolean
read_again (WeftEventSource *source, const WeftEvent *event, const WeftEventRequest *request,
            GError **error)
{
  WeftPerfettoReader *self = (WeftPerfettoReader *) source;
  WeftStackKind kind =
      event->place & WEFT_PLACE_OF_USER_STACK ? WEFT_STACK_USER : WEFT_STACK_KERNEL;
  const WeftBody *body =
      weft_arena_at (&self->staging.bodies, event->place & ~(guint64) WEFT_PLACE_OF_USER_STACK);
  const WeftSampleBody *sample =
      body->type == WEFT_BODY_SAMPLE ? (const WeftSampleBody *) body : NULL;

  if (body->type == WEFT_BODY_TRACK)
    weft_perfetto_describe_track_event ((const WeftTrackBody *) body, request);
  else if (sample != NULL && sample->is_attached)
    weft_print_stack (request->text, weft_sample_body_get_stack (sample, kind));
  else if (sample != NULL)
    weft_perfetto_describe_sample (sample, request);
  else
    weft_perfetto_describe_kernel_event (self, (const WeftKernelBody *) body, request);
  return TRUE;
}

static void
reader_close (WeftReader *reader)
{
  WeftPerfettoReader *self = (WeftPerfettoReader *) reader;

  weft_staging_clear (&self->staging, TRUE);
  g_clear_pointer (&self->block, g_byte_array_unref);
  g_clear_pointer (&self->sequences, g_hash_table_unref);
  g_clear_pointer (&self->rails, g_hash_table_unref);
  g_clear_pointer (&self->clocks, weft_clocks_free);
}

static void
reader_free (WeftEventSource *source)
{
  WeftPerfettoReader *self = (WeftPerfettoReader *) source;

  reader_close (&self->parent);
  weft_staging_clear (&self->staging, FALSE);
  for (gsize i = 0; i < G_N_ELEMENTS (self->listed); i++)
    g_free (self->listed[i]);
  weft_byte_source_unref (self->store);
  weft_string_set_free (self->strings);
  weft_event_names_free (self->names);
  weft_writers_free (self->writers);
  g_hash_table_unref (self->descriptors);
  g_hash_table_unref (self->tracks);
  g_hash_table_unref (self->idle_tids);
  weft_pid_namespaces_free (self->namespaces);
  weft_unread_packets_free (self->unread);
  weft_perfetto_profile_free (self->profile);
  g_string_free (self->description, TRUE);
  g_string_free (self->buffer, TRUE);
  g_array_unref (self->flows);
  g_array_unref (self->cpu_starts);
  g_free (self);
}

static WeftReader *
reader_open (const WeftInput *input, const WeftReadOptions *options, GError **error)
{
  g_autofree WeftPerfettoReader *self = g_new0 (WeftPerfettoReader, 1);

  if (!weft_staging_init (&self->staging, options, error))
    return NULL;

  self->parent = (WeftReader){ { read_again, reader_free }, &weft_perfetto_format };
  self->store = weft_byte_source_ref (input->store);
  self->staging.cancellable = weft_byte_source_get_cancellable (input->store);
  self->strings = weft_string_set_new ();
  self->names = weft_event_names_new ();
  self->writers = weft_writers_new (sizeof (WeftRecordWriter));
  self->nobody = weft_writers_get_whole (self->writers, NULL);
  self->descriptors = g_hash_table_new_full (NULL, NULL, NULL, (GDestroyNotify) g_bytes_unref);
  self->tracks = g_hash_table_new_full (weft_id_hash, g_int64_equal, g_free, NULL);
  self->idle_tids = g_hash_table_new (NULL, NULL);
  self->namespaces = weft_pid_namespaces_new ();
  self->unread = weft_unread_packets_new ();
  self->description = g_string_new (NULL);
  self->profile = weft_perfetto_profile_new (&options->symbols, self->staging.cancellable);
  self->block = g_byte_array_new ();
  self->buffer = g_string_new (NULL);
  self->flows = g_array_new (FALSE, FALSE, sizeof (WeftPerfettoFlow));
  self->sequences =
      g_hash_table_new_full (g_int_hash, g_int_equal, (GDestroyNotify) weft_sequence_free, NULL);
  self->rails = g_hash_table_new_full (NULL, NULL, NULL, (GDestroyNotify) g_bytes_unref);
  self->clocks = weft_clocks_new ();
  self->primary_clock = WEFT_CLOCK_BOOT;
  self->lost_at_start = -1;
  self->cpu_starts = g_array_new (FALSE, TRUE, sizeof (WeftCpuStart));
  for (WeftPhase phase = 0; phase < WEFT_N_PHASES; phase++)
    self->track_types[phase].name = weft_phase_names[phase];
  weft_perfetto_list_types (self);
  return (WeftReader *) g_steal_pointer (&self);
}

const WeftFormat weft_perfetto_format = {
  .name = "perfetto",
  .recognize = recognize,
  .open = reader_open,
  .claim = claim,
  .parse = parse,
  .close = reader_close,
  .explain_empty = explain_empty,
};
