/* SPDX-License-Identifier: MIT */

#include "import/perf/weft-perf-format.h"

#include "base/weft-error.h"
#include "import/perf/weft-perf-features.h"
#include "import/perf/weft-perf-reader.h"

#include <glib/gi18n.h>

#define BATCH_RECORDS 2048
#define BYTES_FOR_A_RECORD 64

static void
scratch_reset (gpointer data)
{
  WeftPerfScratch *scratch = data;

  weft_payload_texts_reset (&scratch->texts);
  scratch->n_used = 0;
}

static void
scratch_free (gpointer data)
{
  weft_payload_texts_clear (&((WeftPerfScratch *) data)->texts);
  g_free (data);
}

static WeftPerfScratch *
get_scratch (WeftBatch *batch)
{
  if (batch->scratch == NULL)
    {
      batch->scratch = g_new0 (WeftPerfScratch, 1);
      batch->scratch_reset = scratch_reset;
      batch->scratch_free = scratch_free;
    }
  return batch->scratch;
}

static void
start (WeftPerfReader *self, WeftBatch *batch)
{
  WeftPerfFile *file = self->file;
  gboolean has_stacks = FALSE, has_branches = FALSE, has_times = FALSE;

  for (guint i = 0; i < file->events.all->len; i++)
    {
      const WeftPerfEvent *event = weft_perf_events_get (&file->events, i);

      has_stacks |= weft_perf_event_has_stacks (event);
      has_times |= event->sample.time >= 0;
      has_branches |= event->sample_type & PERF_SAMPLE_BRANCH_STACK
                      && !(event->branch_type & PERF_SAMPLE_BRANCH_CALL_STACK);
    }

  self->merge = weft_perf_merge_new (file);
  if (has_stacks)
    self->stacks = weft_perf_stacks_new (file, &self->symbols);
  if (has_branches)
    weft_perf_file_report (file, WEFT_PROBLEM_UNREAD_DATA, G_MAXUINT64,
                           _ ("the branches of each sample"));
  if ((self->is_untimed = !has_times && file->runs->len > 0))
    weft_perf_file_report (
        file, WEFT_PROBLEM_MISSING_FIELD, G_MAXUINT64,
        _ ("samples have no time and are numbered instead, so record with “-T”"));

  g_array_append_vals (batch->problems, file->problems->data, file->problems->len);
  weft_perf_file_describe (file, self->description);
  batch->description = weft_text_of_string (self->description);
}

static void
finish (WeftPerfReader *self, WeftBatch *batch)
{
  weft_perf_reader_finish_losses (self, batch);
  weft_perf_threads_list (&self->file->threads, batch);
  if (self->stacks != NULL)
    weft_perf_stacks_describe (self->stacks, self->last_description);
  batch->description = weft_text_of_string (self->last_description);
}

static void
read_records (WeftPerfReader *self, WeftBatch *batch)
{
  const WeftPerfScratch *scratch = get_scratch (batch);

  for (gsize i = 0; i < self->batch_size && scratch->n_used <= WEFT_PERF_PAYLOAD_ROOM; i++)
    {
      const WeftPerfRecord *record = weft_perf_merge_next (self->merge, &self->failure);

      if ((self->has_ended = record == NULL))
        break;
      weft_perf_reader_convert (self, record, batch);
    }
  if (self->stacks != NULL)
    weft_perf_stacks_flush (self->stacks, batch);
  if (self->has_ended)
    finish (self, batch);
}

/* Names, maps and losses depend on all earlier records, so nothing is left to parse in parallel. */
static gboolean
claim (WeftReader *reader, WeftBatch *batch, GError **error)
{
  WeftPerfReader *self = (WeftPerfReader *) reader;
  const WeftPerfFile *file = self->file;

  if (self->has_ended)
    {
      weft_propagate_if_error (g_steal_pointer (&self->failure), error);
      return FALSE;
    }

  if (self->merge == NULL)
    start (self, batch);
  else
    read_records (self, batch);

  if (!file->follows_threads && (file->has_tracepoints || file->has_switch_records))
    batch->n_cpus = weft_perf_file_count_cpus (file);
  batch->clock = self->is_untimed ? WEFT_CLOCK_TICKS : WEFT_CLOCK_NANOSECONDS;
  batch->progress = weft_perf_merge_get_progress (self->merge);
  return TRUE;
}

static void
reader_close (WeftReader *reader)
{
  WeftPerfReader *self = (WeftPerfReader *) reader;

  g_clear_pointer (&self->merge, weft_perf_merge_free);
  g_clear_pointer (&self->stacks, weft_perf_stacks_free);
  g_clear_pointer (&self->lost, g_free);
  g_clear_error (&self->failure);
}

static void
reader_free (WeftEventSource *source)
{
  WeftPerfReader *self = (WeftPerfReader *) source;

  reader_close (&self->parent);
  for (guint i = 0; i < WEFT_PERF_N_KEPT_WINDOWS; i++)
    weft_perf_window_clear (&self->kept[i]);
  weft_state_cache_clear (&self->states);
  pthread_mutex_destroy (&self->kept_lock);
  g_string_free (self->description, TRUE);
  g_string_free (self->last_description, TRUE);
  weft_tracepoints_clear (&self->tracepoints);
  weft_perf_file_free (self->file);
  g_free (self);
}

static WeftReader *
reader_open (const WeftInput *input, const WeftReadOptions *options, GError **error)
{
  WeftPerfFile *file = weft_perf_file_open (input, error);
  WeftPerfReader *self;

  if (file == NULL)
    return NULL;

  self = g_new0 (WeftPerfReader, 1);
  self->parent = (WeftReader){ { weft_perf_reader_describe, reader_free }, &weft_perf_format };
  self->file = file;
  self->symbols = options->symbols;
  self->batch_size =
      options->batch_size > 0 ? MAX (options->batch_size / BYTES_FOR_A_RECORD, 1) : BATCH_RECORDS;
  self->description = g_string_new (NULL);
  self->last_description = g_string_new (NULL);
  weft_tracepoints_init (&self->tracepoints, &file->kernel);
  pthread_mutex_init (&self->kept_lock, NULL);
  return &self->parent;
}

static void
explain_empty (WeftReader *reader, GError **error)
{
  const GArray *problems = ((WeftPerfReader *) reader)->file->problems;
  g_autofree char *problem =
      problems->len > 0 ? weft_problem_dup_message (&g_array_index (problems, WeftProblem, 0))
                        : NULL;

  if (problem != NULL)
    weft_fail (error, WEFT_ERROR_UNUSABLE, _ ("No event was found. %s"), problem);
  else
    weft_fail (error, WEFT_ERROR_UNUSABLE,
               _ ("This perf.data has no samples. Record for longer, or at a higher rate"));
}

const WeftFormat weft_perf_format = {
  .name = "perf-data",
  .traits = WEFT_TRAIT_OUTSIDE_SYMBOLS,
  .rereads_at_once = TRUE,
  .recognize = weft_perf_file_recognize,
  .judge_member = weft_perf_file_judge_member,
  .open = reader_open,
  .claim = claim,
  .close = reader_close,
  .explain_empty = explain_empty,
};
