/* SPDX-License-Identifier: MIT */

#include "import/loader/weft-pass.h"

#include "base/weft-memory.h"
#include "import/loader/weft-cpu-merge.h"
#include "import/loader/weft-pipeline.h"
#include "model/weft-description.h"

/* A thread's stack and batches, which count against a memory limit. */
#define BYTES_FOR_A_THREAD ((gsize) 24 << 20)

typedef struct
{
  WeftBatch batch;
  WeftCpuBatch *cpus; /* NULL unless the file keeps its CPUs apart */
  gboolean is_merged; /* the events are to be taken from there */
  WeftEventBuffer events;
  gint64 loaded_until;
} Slot;

typedef struct
{
  WeftPass *pass;
  WeftCpuMerge *merge; /* may be NULL */
  Slot *slots;
} Run;

void
weft_pass_clear (WeftPass *self)
{
  g_clear_pointer (&self->decoding, weft_decoding_free);
  g_clear_pointer (&self->trace, weft_trace_unref);
  g_clear_error (&self->stop);
}

static gboolean
claim (gpointer data, guint number, guint *n_parts, GError **error)
{
  Run *self = data;
  WeftReader *reader = self->pass->reader;
  Slot *slot = &self->slots[number];

  weft_batch_reset (&slot->batch);
  if (!reader->format->claim (reader, &slot->batch, error))
    return FALSE;
  if (self->merge == NULL)
    return TRUE;

  if (slot->cpus == NULL)
    slot->cpus = weft_cpu_batch_new (self->merge);
  return (*n_parts = weft_cpu_batch_plan (slot->cpus)) > 0;
}

static void
read_part (gpointer data, guint number, guint part)
{
  weft_cpu_batch_read (((Run *) data)->slots[number].cpus, part);
}

static void
parse (gpointer data, guint number)
{
  Run *self = data;
  Slot *slot = &self->slots[number];

  if (slot->cpus != NULL)
    weft_cpu_batch_sort (slot->cpus, &slot->batch);
  else if (self->pass->reader->format->parse != NULL)
    self->pass->reader->format->parse (self->pass->reader, &slot->batch);
}

static void
apply_batch_metadata (WeftPass *self, const WeftBatch *batch)
{
  weft_decoding_declare_cpus (self->decoding, batch->n_cpus);
  weft_trace_add_problems (self->trace, batch->problems);
  weft_trace_add_description (self->trace, batch->description);

  for (guint i = 0; i < batch->lost_tails->len; i++)
    {
      const WeftLostTail *tail = &g_array_index (batch->lost_tails, WeftLostTail, i);

      weft_decoding_lose_tail (self->decoding, tail->cpu, tail->instance);
    }

  for (guint i = 0; i < batch->wide_losses->len; i++)
    {
      const WeftWideLoss *loss = &g_array_index (batch->wide_losses, WeftWideLoss, i);

      weft_decoding_widen_loss (self->decoding, loss->cpu, loss->since);
    }

  for (guint i = 0; i < batch->tasks->len; i++)
    {
      const WeftListedThread *task = &g_array_index (batch->tasks, WeftListedThread, i);

      weft_decoding_list_thread (self->decoding, task->tid, task->pid, task->name,
                                 task->is_process);
    }

  for (guint i = 0; i < batch->call_means->len; i++)
    {
      const WeftListedCall *call = &g_array_index (batch->call_means, WeftListedCall, i);
      WeftCallMean row = { weft_trace_intern (self->trace, call->module),
                           weft_trace_intern (self->trace, call->function), call->mean };

      weft_trace_append (self->trace, call_means, WeftCallMean, row);
    }
}

/* As weft_cpu_batch_commit(). */
static gboolean
feed_in_order (WeftDecoding *decoding, Slot *slot, gint64 *earliest)
{
  const WeftBatch *batch = &slot->batch;
  gboolean is_ordered = TRUE;

  *earliest = batch->n_records > 0 ? batch->records[0].time : WEFT_TIME_MAX;
  for (gsize i = 0; i < batch->n_records
                    && (i += weft_decoding_feed (decoding, batch->records + i, batch->n_records - i,
                                                 &slot->events))
                           < batch->n_records;
       i++)
    {
      is_ordered = FALSE;
      *earliest = MIN (*earliest, batch->records[i].time);
    }
  return is_ordered;
}

static gboolean
feed (WeftPass *self, Slot *slot, GError **error)
{
  gint64 earliest;

  if (self->mode == WEFT_PASS_SORTING)
    return weft_sorter_feed (self->sorter, &slot->batch, self->decoding, &slot->events, error);

  slot->is_merged = slot->cpus != NULL;
  if (!(slot->is_merged ? weft_cpu_batch_commit (slot->cpus, self->decoding, &earliest)
                        : feed_in_order (self->decoding, slot, &earliest)))
    self->mode = WEFT_PASS_SURVEYING;
  weft_sorter_note_batch (self->sorter, earliest);
  return TRUE;
}

static gboolean
commit (gpointer data, guint number, GError **error)
{
  WeftPass *self = ((Run *) data)->pass;
  Slot *slot = &((Run *) data)->slots[number];
  gboolean has_room =
      weft_decoding_make_room (self->decoding, error) && weft_check_memory_left (0.5, error);

  slot->is_merged = FALSE;
  if (has_room)
    {
      if (self->reader->format->settle != NULL)
        self->reader->format->settle (self->reader, &slot->batch);
      if (self->trace->last_time < 0)
        self->trace->root->clock = slot->batch.clock;
      apply_batch_metadata (self, &slot->batch);
      has_room = feed (self, slot, error);
    }
  slot->loaded_until = self->trace->last_time;
  return has_room;
}

static void
pack (gpointer data, guint number)
{
  WeftTrace *trace = ((Run *) data)->pass->trace;
  Slot *slot = &((Run *) data)->slots[number];

  if (slot->is_merged)
    weft_cpu_batch_list_events (slot->cpus, &slot->events);
  weft_event_buffer_pack (&slot->events, trace);
  weft_arena_prefault (&trace->arena);
}

static void
publish (gpointer data, guint number)
{
  WeftPass *self = ((Run *) data)->pass;
  Slot *slot = &((Run *) data)->slots[number];
  WeftTrace *trace = self->trace;

  weft_trace_add_events (trace, &slot->events);
  weft_trace_publish (trace, slot->loaded_until);
  if (self->options->progress != NULL)
    self->options->progress (self->shown != NULL                   ? self->shown
                             : weft_trace_count_events (trace) > 0 ? trace
                                                                   : NULL,
                             slot->batch.progress, self->options->progress_data);
}

static guint
choose_n_threads (const WeftLoadOptions *options)
{
  return options->n_threads > 0 ? options->n_threads
                                : (guint) CLAMP (weft_get_memory_allowance () / BYTES_FOR_A_THREAD,
                                                 1, g_get_num_processors ());
}

static void
run_pipeline (WeftPass *self, GCancellable *cancellable)
{
  static const WeftPipelineFuncs funcs = { claim, read_part, parse, commit, pack, publish };
  guint n_threads = choose_n_threads (self->options);

  g_autofree Slot *slots = g_new0 (Slot, n_threads);
  Run run = { self, NULL, slots };

  if (self->reader->cpus != NULL)
    run.merge = weft_cpu_merge_new (
        self->reader,
        self->mode != WEFT_PASS_SORTING ? weft_decoding_get_first_phase (self->decoding) : NULL,
        n_threads, self->options->read.batch_size);
  for (guint i = 0; i < n_threads; i++)
    weft_batch_init (&slots[i].batch);

  self->trace->arena.has_many_writers = TRUE;
  if (weft_pipeline_run (&funcs, &run, n_threads, self->options->stage_times, cancellable,
                         &self->stop))
    g_cancellable_set_error_if_cancelled (cancellable, &self->stop);
  self->trace->arena.has_many_writers = FALSE;

  for (guint i = 0; i < n_threads; i++)
    {
      weft_batch_clear (&slots[i].batch);
      g_clear_pointer (&slots[i].cpus, weft_cpu_batch_free);
      weft_event_buffer_clear (&slots[i].events);
    }
  g_clear_pointer (&run.merge, weft_cpu_merge_free);
}

static void
drain_sorter (WeftPass *self)
{
  g_auto (WeftEventBuffer) events = { 0 };

  weft_sorter_drain (self->sorter, self->decoding, &events,
                     self->stop == NULL ? &self->stop : NULL);
  weft_event_buffer_pack (&events, self->trace);
  weft_trace_add_events (self->trace, &events);
}

gboolean
weft_pass_run (WeftPass *self, const WeftInput *input, GCancellable *cancellable, GError **error)
{
  g_return_val_if_fail (self != NULL, FALSE);
  g_return_val_if_fail (self->trace == NULL, FALSE);
  g_return_val_if_fail (input != NULL, FALSE);
  g_return_val_if_fail (input->format != NULL, FALSE);
  g_return_val_if_fail (cancellable == NULL || G_IS_CANCELLABLE (cancellable), FALSE);
  g_return_val_if_fail (error == NULL || *error == NULL, FALSE);

  if ((self->reader = input->format->open (input, &self->options->read, error)) == NULL
      || (self->trace = weft_trace_new (self->reader->format->name, &self->reader->source, error))
             == NULL)
    return FALSE;

  self->trace->root->traits = self->reader->format->traits;
  self->decoding = weft_decoding_new (self->trace);
  run_pipeline (self, cancellable);
  if (self->mode == WEFT_PASS_SORTING)
    drain_sorter (self);
  if (self->reader->format->close != NULL)
    self->reader->format->close (self->reader);

  /* If this fails the rest stays in memory, which is harmless. */
  while (weft_arena_is_moving_out (&self->trace->arena) && !g_cancellable_is_cancelled (cancellable)
         && weft_arena_make_room (&self->trace->arena, NULL))
    ;
  return TRUE;
}
