/* SPDX-License-Identifier: MIT */

/* From perf's records to Weft's. */

#include "import/binary/weft-event-flags.h"
#include "import/perf/weft-perf-reader.h"
#include "model/weft-state.h"

#include <glib/gi18n.h>

#define FLAGS_OFFSET 2
/* Of LOST_SAMPLES: a filter of the user's dropped them. */
#define MISC_IS_FILTERED (1 << 15)

static void
report (WeftBatch *batch, WeftProblemKind kind, const WeftPerfRecord *from, guint64 n_lost,
        const char *detail)
{
  weft_batch_add_problem (
      batch, (WeftProblem){ kind, from->time > 0 ? WEFT_WHERE_TIME : WEFT_WHERE_NOWHERE, from->time,
                            .events = MIN (n_lost, G_MAXUINT32), .detail = detail });
}

static inline guint16
get_cpu (WeftPerfReader *self, const WeftPerfRecord *from, WeftBatch *batch)
{
  gint64 cpu = weft_perf_record_get_cpu (from, &self->file->events);

  if (G_UNLIKELY (cpu >= WEFT_MAX_CPUS))
    report (batch, WEFT_PROBLEM_LIMIT, from, 0, "CPU ≥ " G_STRINGIFY (WEFT_MAX_CPUS));
  return (guint64) cpu < WEFT_MAX_CPUS ? (guint16) cpu : WEFT_NO_CPU;
}

/* Appends a record of no kind, and sets `writer`, which may become NULL. */
static inline WeftRecord *
add_record (WeftPerfReader *self, const WeftPerfRecord *from, WeftBatch *batch,
            WeftPerfThread **writer)
{
  WeftPerfThreads *threads = &self->file->threads;
  gint32 tid = weft_perf_record_get_tid (from), pid = weft_perf_record_get_pid (from);
  WeftPerfThread *thread = *writer = weft_perf_threads_ensure (threads, tid);
  WeftRecord *record = weft_batch_prepare (batch);

  batch->n_records++;
  self->has_begun = TRUE;
  record->time = G_UNLIKELY (self->is_untimed) ? ++self->n_untimed : from->time;
  record->place = from->place;
  record->comm = thread != NULL ? thread->name : (WeftText){ 0 };
  record->tid = weft_perf_threads_translate (threads, tid);
  record->pid = weft_perf_threads_translate (threads, pid);
  record->lost = 0;
  record->cpu = get_cpu (self, from, batch);
  record->kind = WEFT_RECORD_OTHER;
  record->has_frames = FALSE;
  record->context = WEFT_CONTEXT_UNKNOWN;
  record->instance = 0;
  if (thread != NULL)
    {
      thread->pid = pid;
      thread->is_used = TRUE;
    }
  return record;
}

/* A loss ends at the next event that the CPU's history is made from. */
static inline void
end_loss (WeftPerfReader *self, WeftRecord *record)
{
  if (G_UNLIKELY (self->lost != NULL) && record->cpu != WEFT_NO_CPU
      && record->kind < WEFT_RECORD_SAMPLE)
    {
      record->lost = self->lost[record->cpu];
      self->lost[record->cpu] = 0;
    }
}

/* Where only some threads were recorded, a switch is seen only as one of them leaves, so the runs
 * must come from switch records. Whether a thread that they wake then runs is not seen at all. */
static void
confine_to_threads (WeftPerfReader *self, const WeftPerfRecord *from, WeftBatch *batch,
                    WeftRecord *record, WeftPerfThread *writer)
{
  WeftPerfThreads *threads = &self->file->threads;

  if (weft_record_kind_is_wakeup (record->kind)
      && !(
          self->file->has_switch_records
          && g_hash_table_contains (threads->writers, GINT_TO_POINTER ((gint32) record->task.pid))))
    record->kind = WEFT_RECORD_OTHER;
  if (record->kind != WEFT_RECORD_SWITCH)
    return;

  record->kind = WEFT_RECORD_OTHER;
  if (!self->file->has_switch_records)
    report (batch, WEFT_PROBLEM_MISSING_FIELD, from, 0,
            _ ("without “-a”, sched_switch does not show when a thread begins to run, so record "
               "with “-a” or “--switch-events”"));
  else if (writer != NULL)
    writer->next_state = weft_perf_threads_keep (threads, record->sched_switch.prev_state);
}

static inline void
fill_tracepoint (WeftPerfReader *self, const WeftBinding *binding, WeftText raw, WeftBatch *batch,
                 WeftRecord *record)
{
  WeftPerfScratch *scratch = batch->scratch;
  WeftKernel *kernel = &self->file->kernel;

  record->type = &binding->type->parent;
  record->kind = binding->kind;
  if (binding->kind == WEFT_RECORD_OTHER && raw.length >= binding->plain_size)
    return;

  /* The record points into its payload, and the window that has it moves on. */
  raw.data = memcpy (scratch->payloads + scratch->n_used, raw.data, raw.length);
  scratch->n_used += raw.length;
  if (G_LIKELY (!kernel->big_endian && raw.length >= binding->plain_size))
    weft_binding_fill_usual (binding, &kernel, raw, &scratch->texts.states, record);
  else
    weft_tracepoints_fill (&self->tracepoints, binding, kernel, raw, &scratch->texts, batch,
                           record);
}

static WeftRecordType *
get_type (WeftPerfReader *self, WeftPerfEvent *event)
{
  g_autofree char *name = NULL;

  if (G_LIKELY (event->record_type != NULL))
    return event->record_type;

  name = weft_perf_event_dup_name (event);
  event->record_type =
      &weft_event_names_look_up (self->tracepoints.types, NULL, NULL, weft_text_of (name))->parent;
  /* A tracepoint that has its format may have the same name. */
  event->record_type->is_mixed = TRUE;
  return event->record_type;
}

static inline void
convert_tracepoint (WeftPerfReader *self, const WeftPerfRecord *from, const WeftPerfSample *sample,
                    WeftBatch *batch, WeftRecord *record)
{
  const WeftBinding *binding = weft_perf_reader_get_binding (self, from->event);
  gint32 writer = weft_perf_sample_get_writer (sample, from);

  if (writer >= 0)
    {
      record->tid = writer;
      record->context = weft_context_of_flags ((guchar) sample->raw.data[FLAGS_OFFSET]);
    }
  if (binding != NULL)
    fill_tracepoint (self, binding, sample->raw, batch, record);
  else
    {
      record->type = get_type (self, from->event);
      if (sample->raw.length > 0)
        report (batch, WEFT_PROBLEM_MISSING_FIELD, from, 0,
                _ ("the file lacks the formats of its tracepoints"));
    }

  if (G_UNLIKELY (record->cpu == WEFT_NO_CPU) && record->kind != WEFT_RECORD_OTHER)
    {
      report (batch, WEFT_PROBLEM_MISSING_FIELD, from, 0,
              _ ("tracepoints have no CPU, so record with “--sample-cpu”"));
      record->kind = WEFT_RECORD_OTHER;
    }
}

static inline void
convert_sample (WeftPerfReader *self, const WeftPerfRecord *from, WeftBatch *batch)
{
  WeftPerfEvent *event = from->event;
  WeftPerfThread *writer;
  WeftPerfSample sample;
  WeftRecord *record;

  if (!weft_perf_sample_parse (&sample, from))
    {
      report (batch, WEFT_PROBLEM_UNREADABLE_EVENT, from, 0, NULL);
      return;
    }

  record = add_record (self, from, batch, &writer);
  if (event->type == PERF_TYPE_TRACEPOINT)
    convert_tracepoint (self, from, &sample, batch, record);
  else
    {
      record->type = get_type (self, event);
      /* A BPF program's output says nothing of where time went. */
      if (event->type != PERF_TYPE_SOFTWARE || event->config != PERF_COUNT_SW_BPF_OUTPUT)
        record->kind = WEFT_RECORD_SAMPLE;
      record->sample.period =
          (gint64) weft_perf_record_get_field (from, from->layout->period, event->period);
    }

  if (self->file->follows_threads)
    confine_to_threads (self, from, batch, record, writer);
  if (weft_perf_event_has_stacks (event) && !record->has_frames)
    weft_perf_stacks_add_frames (self->stacks, from, &sample, batch);
  end_loss (self, record);
}

/* For the records that `perf script` prints by name. */
static WeftRecord *
add_named_record (WeftPerfReader *self, const WeftPerfRecord *from, WeftBatch *batch,
                  WeftPerfThread **writer)
{
  WeftNamedType **type = &self->named_types[from->type];
  WeftRecord *record = add_record (self, from, batch, writer);

  if (*type == NULL)
    *type = weft_event_names_look_up (self->tracepoints.types, NULL, NULL,
                                      weft_text_of (weft_perf_record_get_name (from)));
  record->type = &(*type)->parent;
  record->kind = (*type)->kind;
  return record;
}

static gint64
translate_other (WeftPerfReader *self, gint32 tid)
{
  tid = weft_perf_threads_translate (&self->file->threads, tid);
  return tid >= 0 ? tid : WEFT_UNKNOWN;
}

static void
convert_switch (WeftPerfReader *self, const WeftPerfRecord *from, const WeftPerfTask *other,
                WeftBatch *batch)
{
  WeftPerfThread *writer;
  WeftRecord *record = add_named_record (self, from, batch, &writer);

  record->perf_switch.direction = weft_text_of (weft_perf_record_get_direction (from));
  record->perf_switch.other_pid = translate_other (self, other->pid);
  record->perf_switch.other_tid = translate_other (self, other->tid);
  record->perf_switch.prev_state = writer != NULL ? writer->next_state : (WeftText){ 0 };
  if (writer != NULL)
    writer->next_state = (WeftText){ 0 };

  if (record->cpu == WEFT_NO_CPU)
    {
      report (batch, WEFT_PROBLEM_MISSING_FIELD, from, 0,
              _ ("switch records have no CPU, so record with “--sample-cpu”"));
      record->kind = WEFT_RECORD_OTHER;
    }
  end_loss (self, record);
}

/* Updates the thread. FALSE if the record only tells of what was so before. */
static gboolean
update_thread (WeftPerfReader *self, const WeftPerfRecord *from, const WeftPerfTask *task,
               WeftPerfThread *thread)
{
  WeftPerfThreads *threads = &self->file->threads;
  gboolean had_exited = thread->has_exited, had_name = thread->name.data != NULL;
  const WeftPerfThread *parent;

  thread->pid = task->pid;
  /* Each event that asked for them writes an exit of its own. */
  if ((thread->has_exited = from->type == PERF_RECORD_EXIT))
    return !had_exited;

  if (from->type == PERF_RECORD_COMM)
    {
      thread->name = weft_perf_threads_keep (threads, task->name);
      /* simpleperf lists threads as it meets them, under the time of the last record. */
      return had_name || from->misc & PERF_RECORD_MISC_COMM_EXEC
             || self->file->features[WEFT_FEATURE_SIMPLEPERF_INFO] == NULL;
    }

  if (from->misc & PERF_RECORD_MISC_FORK_EXEC || from->time == 0)
    return FALSE;
  parent = weft_perf_threads_ensure (threads, task->parent_tid);
  thread->name = parent != NULL ? parent->name : (WeftText){ 0 };
  return TRUE;
}

static void
convert_task (WeftPerfReader *self, const WeftPerfRecord *from, const WeftPerfTask *task,
              WeftBatch *batch)
{
  WeftPerfFile *file = self->file;
  WeftPerfThread *thread = weft_perf_threads_ensure (&file->threads, task->tid), *writer;
  WeftRecord *record;

  if (thread == NULL || !update_thread (self, from, task, thread) || from->time == 0
      || translate_other (self, task->tid) == WEFT_UNKNOWN)
    return;
  /* perf follows the machine's tasks from well before it starts its events. */
  if (!self->has_begun && !file->follows_threads)
    return;

  record = add_named_record (self, from, batch, &writer);
  record->task.pid = translate_other (self, task->tid);
  record->task.process = translate_other (self, task->pid);
  record->task.comm = thread->name;

  /* Where whole CPUs were recorded, their runs are to come from the switches alone. */
  if (!file->follows_threads)
    record->cpu = WEFT_NO_CPU;
  /* The kernel stops following a thread as it exits, so its last switch never comes. */
  else if (from->type == PERF_RECORD_EXIT && file->has_thread_switches && record->cpu != WEFT_NO_CPU
           && writer == thread)
    {
      record->kind = WEFT_RECORD_PERF_SWITCH;
      record->perf_switch.direction = weft_text_of ("OUT");
      record->perf_switch.other_pid = record->perf_switch.other_tid = WEFT_UNKNOWN;
      record->perf_switch.prev_state = weft_text_of ("X");
    }
  end_loss (self, record);
}

static void
convert_loss (WeftPerfReader *self, const WeftPerfRecord *from, WeftBatch *batch)
{
  WeftBytes bytes = weft_perf_record_get_bytes (from);
  guint16 cpu = get_cpu (self, from, batch);
  guint64 n_lost;

  weft_bytes_take (&bytes, 8);
  self->n_lost += n_lost = weft_bytes_take_number (&bytes, 8);
  /* With samples alone there is no history that could have a gap. */
  if (!self->file->has_tracepoints && !self->file->has_switch_records)
    {
      report (batch, WEFT_PROBLEM_LOST_SAMPLES, from, n_lost, NULL);
      return;
    }

  report (batch, WEFT_PROBLEM_LOST_EVENTS, from, n_lost, NULL);
  if (self->lost == NULL)
    self->lost = g_new0 (guint32, WEFT_MAX_CPUS);
  if (cpu != WEFT_NO_CPU)
    self->lost[cpu] = weft_add_lost (self->lost[cpu], n_lost);
}

/* perf ends a file with each event's total, which repeats what the losses on the way have said. */
static void
convert_lost_samples (WeftPerfReader *self, const WeftPerfRecord *from, WeftBatch *batch)
{
  WeftBytes bytes = weft_perf_record_get_bytes (from);
  guint64 n_lost = weft_bytes_take_number (&bytes, 8);

  if (from->misc & MISC_IS_FILTERED)
    return;
  if (from->time == 0)
    self->n_lost_in_totals += n_lost;
  else
    report (batch, WEFT_PROBLEM_LOST_SAMPLES, from, n_lost, NULL);
}

void
weft_perf_reader_finish_losses (WeftPerfReader *self, WeftBatch *batch)
{
  if (self->n_lost_in_totals > self->n_lost)
    report (batch, WEFT_PROBLEM_LOST_SAMPLES, &(WeftPerfRecord){ 0 },
            self->n_lost_in_totals - self->n_lost, NULL);
  for (guint cpu = 0; self->lost != NULL && cpu < WEFT_MAX_CPUS; cpu++)
    if (self->lost[cpu] > 0)
      weft_batch_lose_tail (batch, cpu, 0);
}

G_NO_INLINE static void
convert_other (WeftPerfReader *self, const WeftPerfRecord *from, WeftBatch *batch)
{
  gboolean is_named = weft_perf_record_get_name (from) != NULL;
  WeftPerfTask task = { 0 };

  if (self->stacks != NULL)
    weft_perf_stacks_flush (self->stacks, batch);
  if ((self->stacks != NULL && !weft_perf_stacks_follow (self->stacks, from))
      || (is_named && !weft_perf_task_parse (&task, from)))
    report (batch, WEFT_PROBLEM_UNREADABLE_EVENT, from, 0, NULL);
  else if (from->type == PERF_RECORD_SWITCH || from->type == PERF_RECORD_SWITCH_CPU_WIDE)
    convert_switch (self, from, &task, batch);
  else if (is_named)
    convert_task (self, from, &task, batch);
  else if (from->type == PERF_RECORD_LOST)
    convert_loss (self, from, batch);
  else if (from->type == PERF_RECORD_LOST_SAMPLES)
    convert_lost_samples (self, from, batch);
  else if (from->type == PERF_RECORD_THROTTLE)
    report (batch, WEFT_PROBLEM_THROTTLED_SAMPLING, from, 0, NULL);
}

void
weft_perf_reader_convert (WeftPerfReader *self, const WeftPerfRecord *record, WeftBatch *batch)
{
  if (G_LIKELY (record->type == PERF_RECORD_SAMPLE))
    convert_sample (self, record, batch);
  else
    convert_other (self, record, batch);
}
