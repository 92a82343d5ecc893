/* SPDX-License-Identifier: MIT */

#include "import/decode/weft-decoding.h"

#include "base/weft-error.h"
#include "base/weft-memory.h"
#include "import/decode/weft-history.h"
#include "import/decode/weft-lanes.h"
#include "import/decode/weft-named-events.h"

#include <glib/gi18n.h>

/* A thread still writes events, such as its stack, just after the switch that takes it off. */
#define SWITCH_TRAIL (100 * WEFT_US)
/* What the decoders' tables take outside the arena, while they double. */
#define BYTES_FOR_A_NAME 100
#define BYTES_FOR_A_ROW 400
#define BYTES_FOR_A_FRAME 50

#define RECORDS_AHEAD 8

typedef struct
{
  WeftDecodeFunc handle;
  gpointer state;
} Listener;

typedef struct
{
  gint32 tid;
  gint32 pid;
  WeftString name;
  gboolean is_process;
} ListedThread;

typedef struct
{
  guint cpu;
  gint64 since;
} WideLoss;

struct _WeftDecoding
{
  WeftScope scope; /* first, so that a scope can be cast to this */
  WeftCpuDecoding *first_phase;
  GArray *listed_threads;
  GArray *waits;
  GArray *wide_losses;
  const WeftDecoder *const *decoders;
  gsize n_decoders;
  gpointer *states;
  Listener *listeners[WEFT_N_RECORD_KINDS];
  GPtrArray *event_types; /* of WeftRecordType, by number */
  WeftFrameTable *frames;
  guint64 n_events;
  GArray *lost_tails; /* of WeftRecord: stand-ins for the events that never came */
  WeftRecord end;     /* stands for the end of the trace */
  WeftCpuNote note;   /* of the present record, if both phases run here */
  guint declared_cpus;
  gsize allowance;
  gint64 time; /* of the last record, or -1 */
};

gboolean
weft_scope_offer_mark (WeftScope *scope, WeftMarkOffer *offer)
{
  WeftDecoding *self = (WeftDecoding *) scope;

  for (gsize i = 0; i < self->n_decoders; i++)
    if (self->decoders[i]->take_mark != NULL
        && self->decoders[i]->take_mark (self->states[i], scope, offer))
      return TRUE;
  return FALSE;
}

void
weft_scope_listen (WeftScope *self, WeftRecordKind kind, WeftDecodeFunc handle, gpointer state)
{
  Listener *listener;

  g_return_if_fail (self != NULL);
  g_return_if_fail (kind < WEFT_N_RECORD_KINDS);
  g_return_if_fail (handle != NULL);

  listener = ((WeftDecoding *) self)->listeners[kind];
  while (listener->handle != NULL)
    listener++;
  *listener = (Listener){ handle, state };
}

WeftDecoding *
weft_decoding_new (WeftTrace *trace)
{
  WeftDecoding *self;

  g_return_val_if_fail (trace != NULL, NULL);
  g_return_val_if_fail (trace->strings != NULL, NULL);

  self = g_new0 (WeftDecoding, 1);
  self->scope.trace = weft_trace_ref (trace);
  self->scope.cpus = weft_sparse_alloc (WEFT_MAX_CPUS * sizeof (WeftLiveCpu));
  weft_thread_table_init (&self->scope.threads, trace);
  self->scope.lanes = weft_lanes_new ();
  self->first_phase = weft_cpu_decoding_new (trace);
  self->event_types = g_ptr_array_new ();
  self->frames = weft_frame_table_new ();
  self->lost_tails = g_array_new (FALSE, FALSE, sizeof (WeftRecord));
  self->listed_threads = g_array_new (FALSE, FALSE, sizeof (ListedThread));
  self->allowance = weft_get_memory_allowance ();
  self->waits = g_array_new (FALSE, FALSE, sizeof (WeftWait));
  self->wide_losses = g_array_new (FALSE, FALSE, sizeof (WideLoss));
  self->time = -1;
  self->decoders = weft_registry.decoders;
  self->n_decoders = weft_list_length (self->decoders);
  self->states = g_new (gpointer, self->n_decoders);
  for (WeftRecordKind kind = 0; kind < WEFT_N_RECORD_KINDS; kind++)
    self->listeners[kind] = g_new0 (Listener, 2 * self->n_decoders + 1);

  for (gsize i = 0; i < self->n_decoders; i++)
    {
      self->states[i] = g_malloc0 (self->decoders[i]->state_size);
      if (self->decoders[i]->init != NULL)
        self->decoders[i]->init (self->states[i]);
    }
  for (WeftRecordKind kind = 0; kind < WEFT_N_RECORD_KINDS; kind++)
    for (gsize i = 0; i < self->n_decoders; i++)
      if (self->decoders[i]->handlers[kind] != NULL)
        weft_scope_listen (&self->scope, kind, self->decoders[i]->handlers[kind], self->states[i]);
  return self;
}

void
weft_decoding_free (WeftDecoding *self)
{
  for (gsize i = 0; i < self->n_decoders; i++)
    {
      if (self->decoders[i]->clear != NULL)
        self->decoders[i]->clear (self->states[i]);
      g_free (self->states[i]);
    }
  g_free (self->states);
  for (WeftRecordKind kind = 0; kind < WEFT_N_RECORD_KINDS; kind++)
    g_free (self->listeners[kind]);
  weft_cpu_decoding_free (self->first_phase);
  g_ptr_array_unref (self->event_types);
  weft_frame_table_free (self->frames);
  g_array_unref (self->lost_tails);
  g_array_unref (self->listed_threads);
  g_array_unref (self->waits);
  g_array_unref (self->wide_losses);
  weft_thread_table_clear (&self->scope.threads);
  weft_lanes_free (self->scope.lanes);
  for (guint i = 0; i < self->scope.n_cpus; i++)
    g_clear_pointer (&self->scope.cpus[i].run_queue.held, g_array_unref);
  weft_sparse_free (self->scope.cpus, WEFT_MAX_CPUS * sizeof (WeftLiveCpu));
  weft_trace_unref (self->scope.trace);
  g_free (self);
}

static void
add_cpus (WeftDecoding *self, guint n_cpus)
{
  WeftScope *scope = &self->scope;

  for (; scope->n_cpus < n_cpus; scope->n_cpus++)
    {
      weft_trace_append (scope->trace, cpus, WeftCpu,
                         (WeftCpu){ .handlers = { WEFT_NO_LANE, WEFT_NO_LANE } });
      scope->cpu = &scope->cpus[scope->n_cpus];
      scope->cpu->number = scope->n_cpus;
      scope->cpu->runs = &weft_trace_row (scope->trace, cpus, WeftCpu, scope->n_cpus)->runs;
      scope->cpu->last_time = scope->trace->root->start;
      for (gsize i = 0; i < self->n_decoders; i++)
        if (self->decoders[i]->add_cpu != NULL)
          self->decoders[i]->add_cpu (self->states[i], scope);
    }
}

void
weft_scope_ensure_cpu (WeftScope *self, guint cpu)
{
  WeftLiveCpu *present = self->cpu;

  add_cpus ((WeftDecoding *) self, cpu + 1);
  self->cpu = present;
}

void
weft_scope_report (WeftScope *self, WeftProblemKind kind, const char *detail)
{
  gboolean has_line =
      weft_trace_has_trait (self->trace, WEFT_TRAIT_NUMBERED_LINES) && self->record->line > 0;

  weft_trace_add_problem (self->trace,
                          &(WeftProblem){ kind, has_line ? WEFT_WHERE_LINE : WEFT_WHERE_TIME,
                                          has_line ? self->record->line : self->record->time,
                                          .detail = detail });
}

gboolean
weft_scope_make_room (WeftScope *self)
{
  g_autoptr (GError) error = NULL;

  if (!weft_arena_make_room (&self->trace->arena, &error))
    weft_trace_add_problem (self->trace,
                            &(WeftProblem){ WEFT_PROBLEM_INCOMPLETE, .detail = error->message });
  return error == NULL;
}

void
weft_scope_add_wait (WeftScope *self, WeftWait wait)
{
  g_return_if_fail (weft_lane_kind_get_info (wait.kind)->wait != NULL);

  g_array_append_val (((WeftDecoding *) self)->waits, wait);
}

void
weft_decoding_declare_cpus (WeftDecoding *self, guint n_cpus)
{
  self->declared_cpus = MAX (self->declared_cpus, n_cpus);
}

static void
number_type (WeftDecoding *self, WeftRecordType *type)
{
  WeftTrace *trace = self->scope.trace;
  guint n_types = self->event_types->len;

  if (n_types < WEFT_MAX_EVENT_TYPES)
    {
      const char *name = n_types + 1 < WEFT_MAX_EVENT_TYPES ? type->name : "other";

      weft_trace_append (trace, event_types, WeftEventType,
                         (WeftEventType){ .name = weft_trace_intern (trace, weft_text_of (name)) });
      g_ptr_array_add (self->event_types, type);
    }
  self->scope.has_irq_handlers |= weft_record_kind_for_event (type->name) == WEFT_RECORD_IRQ_ENTRY;
  type->number = self->event_types->len;
  if (type->number == WEFT_MAX_EVENT_TYPES)
    weft_scope_report (&self->scope, WEFT_PROBLEM_LIMIT,
                       _ ("too many names of events, so the rest are called “other”"));
}

/* Whether a record under the tid of a dead thread is from the one that runs here, in exec. */
static gboolean
is_exec_by_thread (const WeftLiveCpu *cpu, const WeftRecord *record, const WeftLiveThread *dead)
{
  const WeftLiveThread *caller = cpu->thread;

  return caller != NULL && !caller->ended && cpu->began_exactly && dead->exiting
         && (record->kind != WEFT_RECORD_SWITCH || record->sched_switch.prev_pid == record->tid)
         && (!caller->has_process || !dead->has_process
             || caller->stored->process == dead->stored->process);
}

G_NO_INLINE static WeftLiveThread *
find_writer_after_exit (WeftScope *scope, const WeftLiveCpu *cpu, WeftLiveThread *dead)
{
  const WeftRecord *record = scope->record;

  /* The kernel traces a switch before it makes it, so a thread writes on after its last. */
  if (record->time <= dead->since || (cpu != NULL && cpu->prev_tid == record->tid))
    return dead;
  if (cpu == NULL || !is_exec_by_thread (cpu, record, dead))
    return weft_thread_table_add (&scope->threads, record->tid, record->time);

  weft_scope_exchange_tids (scope, record->tid);
  return cpu->thread;
}

/* `cpu` may be NULL. */
G_ALWAYS_INLINE static inline void
find_writer (WeftScope *scope, const WeftLiveCpu *cpu, const WeftRecord *record)
{
  WeftLiveThread *writer = cpu != NULL ? cpu->thread : NULL;

  if (cpu == NULL || record->tid != cpu->tid || (writer != NULL && G_UNLIKELY (writer->ended)))
    writer = weft_thread_table_find (&scope->threads, record->tid);
  if (G_UNLIKELY (writer == NULL && record->tid > 0))
    writer = weft_thread_table_add (&scope->threads, record->tid, record->time);
  else if (G_UNLIKELY (writer != NULL && writer->ended))
    writer = find_writer_after_exit (scope, cpu, writer);
  if (writer != NULL && (!writer->named || (!writer->has_process && record->pid > 0)))
    weft_thread_table_hint (&scope->threads, writer, record->comm, record->pid);
  scope->writer = writer;
}

static void
keep_stack (WeftDecoding *self, const WeftRecord *record)
{
  if (record->has_frames || record->kind == WEFT_RECORD_STACK || record->kind == WEFT_RECORD_SAMPLE)
    weft_trace_add_stack (self->scope.trace, self->frames, self->scope.event, record);
}

/* Events that skipped the merge still prove that the CPU and its thread were being traced. */
static inline void
apply_local_events (WeftLiveCpu *cpu, const WeftCpuNote *note)
{
  cpu->last_time = MAX (cpu->last_time, note->local_until);
  cpu->seen_until = MAX (cpu->seen_until, note->local_until);
}

/* A gap is never widened into the CPU's last one. */
static gint64
take_start_of_loss (WeftDecoding *self, guint cpu)
{
  WeftTrace *trace = self->scope.trace;
  gint64 last_time = self->scope.cpus[cpu].last_time, since = last_time;

  for (guint i = 0; i < self->wide_losses->len; i++)
    if (g_array_index (self->wide_losses, WideLoss, i).cpu == cpu)
      {
        since = MAX (g_array_index (self->wide_losses, WideLoss, i).since, trace->root->start);
        g_array_remove_index (self->wide_losses, i);
        break;
      }
  for (guint64 i = weft_column_length (&trace->root->gaps); since < last_time && i > 0; i--)
    {
      const WeftGap *gap = weft_trace_row (trace, gaps, WeftGap, i - 1);

      if (gap->end <= since || gap->cpu == cpu)
        return MIN (MAX (since, gap->end), last_time);
    }
  return MIN (since, last_time);
}

static void
handle_lost_events (WeftDecoding *self, const WeftRecord *record)
{
  WeftScope *scope = &self->scope;
  gint64 start = take_start_of_loss (self, record->cpu);

  if (start < record->time)
    weft_trace_add_gap (scope->trace, record->cpu, (WeftRange){ start, record->time },
                        record->lost);
  scope->gap_end = record->time;
  for (gsize i = self->n_decoders; i-- > 0;)
    if (self->decoders[i]->lose != NULL)
      self->decoders[i]->lose (self->states[i], scope);
}

static inline gboolean
trails_switch (const WeftLiveCpu *cpu, const WeftRecord *record, const WeftLiveThread *writer)
{
  if (writer != NULL && writer->ended)
    return TRUE;
  return record->tid == cpu->prev_tid && record->time - cpu->open->start <= SWITCH_TRAIL
         && (writer == NULL || weft_history_get (writer).state != WEFT_STATE_WOKEN);
}

/* Remembers who wrote each event, to infer the time of a switch that turns out to be missing. */
static inline void
note_writer (WeftLiveCpu *cpu, const WeftRecord *record, WeftLiveThread *writer)
{
  if (record->tid == cpu->tid)
    {
      cpu->seen_until = record->time;
      cpu->other_writer = WEFT_UNKNOWN;
    }
  else if (record->tid != cpu->other_writer && !trails_switch (cpu, record, writer))
    {
      cpu->other_writer = record->tid;
      cpu->other_writer_since = record->time;
      if (writer != NULL)
        writer->other_writer_on = record->cpu;
    }
}

/* Lanes are listed in the order of their first events, so that their ids are the same each time. */
static void
list_lane (WeftDecoding *self)
{
  WeftScope *scope = &self->scope;
  WeftStoredLane *above = scope->cpu->deepest_interrupts;
  WeftStoredLane *lane = weft_cpu_decoding_get_new_lane (self->first_phase, scope->record,
                                                         above != NULL ? above->depth + 1U : 0);
  WeftLaneId id = weft_trace_list_lane (scope->trace, lane);

  if (lane->kind == WEFT_LANE_INTERRUPT && above != NULL)
    above->deeper = id;
  else
    weft_trace_row (scope->trace, cpus, WeftCpu, lane->owner)
        ->handlers[lane->kind == WEFT_LANE_SOFTIRQ] = id;
  if (lane->kind == WEFT_LANE_INTERRUPT)
    scope->cpu->deepest_interrupts = lane;
}

/* Handles the first phase's flags, before the record itself is decoded. */
G_NO_INLINE static void
handle_flags (WeftDecoding *self, const WeftRecord *record, WeftCpuFlags flags)
{
  if (record->type->number == 0)
    number_type (self, record->type);
  keep_stack (self, record);
  if (record->lost > 0 && !(flags & WEFT_CPU_IS_BLIND))
    handle_lost_events (self, record);
  if (flags & WEFT_CPU_BEGINS_LANE)
    list_lane (self);
  if (flags & WEFT_CPU_NESTS_TOO_DEEPLY)
    weft_scope_report (&self->scope, WEFT_PROBLEM_LIMIT, _ ("interrupts nested too deeply"));
  if (flags & WEFT_CPU_HAS_TOO_MANY_NAMES)
    weft_scope_report (&self->scope, WEFT_PROBLEM_LIMIT, _ ("too many names of interrupts"));
}

/* Whether another buffer's switch is the last one on this CPU, or can be the next. */
static gboolean
is_duplicate_switch (const WeftLiveCpu *cpu, const WeftRecord *record)
{
  return cpu->tid == WEFT_UNKNOWN || record->sched_switch.prev_pid == cpu->tid
         || record->sched_switch.prev_pid == cpu->prev_tid;
}

G_ALWAYS_INLINE static inline void
call_listeners (WeftDecoding *self, const WeftRecord *record)
{
  const Listener *listener = self->listeners[record->kind];

  if (record->kind == WEFT_RECORD_SWITCH)
    weft_scope_decode_switch (&self->scope);
  else if (record->kind == WEFT_RECORD_WAKING)
    weft_scope_decode_waking (&self->scope);
  else if (record->kind == WEFT_RECORD_WAKEUP)
    weft_scope_decode_wakeup (&self->scope);

  for (; listener->handle != NULL; listener++)
    listener->handle (listener->state, &self->scope);
}

static inline gboolean
is_event (const WeftRecord *record)
{
  return record->kind != WEFT_RECORD_PROGRAM || !record->program.is_extra;
}

/* Decodes a record that does not affect scheduling state, though it may name a CPU. */
static WeftThreadId
decode_without_scheduling (WeftDecoding *self, const WeftRecord *record)
{
  WeftScope *scope = &self->scope;

  scope->record = record;
  if (record->cpu != WEFT_NO_CPU)
    add_cpus (self, record->cpu + 1U);
  scope->cpu = NULL;

  if (record->kind == WEFT_RECORD_PROGRAM && record->program.writer != NULL)
    scope->writer =
        weft_thread_table_ensure_given (&scope->threads, record->program.writer, record->time);
  else
    find_writer (scope, NULL, record);
  if (is_event (record) && G_UNLIKELY (record->type->number == 0))
    number_type (self, record->type);
  keep_stack (self, record);

  scope->trace->lanes_are_given = record->kind >= WEFT_RECORD_PROGRAM;
  call_listeners (self, record);
  scope->trace->lanes_are_given = FALSE;
  return weft_scope_get_writer (scope);
}

G_ALWAYS_INLINE static inline WeftThreadId
decode_merged (WeftDecoding *self, WeftLiveCpu *cpu, const WeftRecord *record, WeftCpuFlags flags)
{
  WeftScope *scope = &self->scope;

  find_writer (scope, cpu, record);
  cpu->last_writer = weft_scope_get_writer (scope);
  if (!weft_live_cpu_doubts_writer (cpu, record))
    note_writer (cpu, record, scope->writer);

  if (!(flags & WEFT_CPU_IS_COPY))
    call_listeners (self, record);
  else if (record->kind == WEFT_RECORD_SWITCH && !is_duplicate_switch (cpu, record))
    weft_scope_report (scope, WEFT_PROBLEM_OTHER_MACHINE, NULL);
  if (!(flags & WEFT_CPU_IS_BLIND))
    cpu->last_time = record->time;
  return cpu->last_writer;
}

/* Returns the thread that wrote it. */
G_ALWAYS_INLINE static inline WeftThreadId
decode (WeftDecoding *self, const WeftRecord *record, const WeftCpuNote *note)
{
  WeftScope *scope = &self->scope;
  WeftLiveCpu *cpu = &scope->cpus[record->cpu];

  WeftCpuFlags flags = note->flags;

  scope->record = record;
  scope->note = note;
  if (G_UNLIKELY (record->cpu >= scope->n_cpus))
    add_cpus (self, record->cpu + 1U);
  scope->cpu = cpu;
  apply_local_events (cpu, note);
  if (flags == 0)
    return decode_merged (self, cpu, record, 0);

  if (flags != WEFT_CPU_IS_LOCAL)
    handle_flags (self, record, flags);
  if (flags & WEFT_CPU_IS_LOCAL)
    return record->tid == 0 ? WEFT_IDLE_THREAD : cpu->last_writer;
  return decode_merged (self, cpu, record, flags);
}

gboolean
weft_decoding_make_room (WeftDecoding *self, GError **error)
{
  const WeftTraceRoot *root = self->scope.trace->root;
  guint64 in_tables =
      weft_column_length (&root->strings) * BYTES_FOR_A_NAME
      + (weft_column_length (&root->threads) + weft_column_length (&root->lanes)) * BYTES_FOR_A_ROW
      + weft_column_length (&root->frames) * BYTES_FOR_A_FRAME
      + weft_lanes_measure_flows (self->scope.lanes);

  if (in_tables > self->allowance)
    return weft_fail (error, WEFT_ERROR_LIMIT,
                      _ ("There are too many different names, rows and flows to keep in memory"));
  return weft_arena_make_room (&self->scope.trace->arena, error);
}

static void
begin_batch (WeftDecoding *self, gint64 time)
{
  if (self->time < 0)
    self->scope.trace->root->start = time;
  add_cpus (self, self->declared_cpus);
}

gsize
weft_decoding_feed (WeftDecoding *self, const WeftRecord *records, gsize n_records,
                    WeftEventBuffer *events)
{
  gsize i = 0;

  if (n_records > 0)
    begin_batch (self, records[0].time);
  if (events->length == 0)
    events->first = self->n_events;

  for (; i < n_records && records[i].time >= self->time; i++)
    {
      const WeftRecord *record = &records[i];
      WeftThreadId writer;

      if (n_records - i > RECORDS_AHEAD
          && record[RECORDS_AHEAD].has_frames == WEFT_FRAMES_ARE_SHARED)
        weft_frame_table_prefetch (self->frames, record[RECORDS_AHEAD].frames);
      self->time = record->time;
      self->n_events += is_event (record);
      self->scope.event = self->n_events - 1;

      if (G_UNLIKELY (record->cpu == WEFT_NO_CPU || record->kind >= WEFT_RECORD_SAMPLE))
        writer = decode_without_scheduling (self, record);
      else
        {
          weft_cpu_decoding_feed (self->first_phase, record, 1, &self->note);
          writer = decode (self, record, &self->note);
        }

      if (is_event (record))
        weft_event_buffer_add (events, &(WeftEvent){ record->time, record->place, writer,
                                                     record->type->number - 1, record->cpu,
                                                     record->context });
    }
  self->scope.trace->last_time = self->time;
  return i;
}

WeftCpuDecoding *
weft_decoding_get_first_phase (WeftDecoding *self)
{
  return self->first_phase;
}

guint64
weft_decoding_feed_merged (WeftDecoding *self, const WeftMergedBatch *batch)
{
  const WeftMergedRecord *end = batch->records + batch->n_records;
  guint64 first = self->n_events;

  if (batch->n_events == 0)
    return first;

  begin_batch (self, batch->range.start);
  for (const WeftMergedRecord *merged = batch->records; merged < end; merged++)
    {
      /* The hardware prefetcher cannot follow the records of many CPUs. */
      if (end - merged > RECORDS_AHEAD)
        {
          __builtin_prefetch (merged[RECORDS_AHEAD].record);
          __builtin_prefetch (&merged[RECORDS_AHEAD].record->sched_switch.next_comm);
          __builtin_prefetch (merged[RECORDS_AHEAD].note);
        }
      self->scope.event = first + merged->note->position;
      merged->note->writer = decode (self, merged->record, merged->note);
    }

  self->scope.trace->last_time = self->time = batch->range.end;
  self->n_events += batch->n_events;
  return first;
}

void
weft_decoding_lose_tail (WeftDecoding *self, guint cpu, guint instance)
{
  g_array_append_vals (
      self->lost_tails,
      &(WeftRecord){ .lost = WEFT_LOST_UNCOUNTED, .cpu = (guint16) cpu, .instance = instance }, 1);
}

void
weft_decoding_widen_loss (WeftDecoding *self, guint cpu, gint64 since)
{
  g_array_append_vals (self->wide_losses, &(WideLoss){ cpu, since }, 1);
}

void
weft_decoding_list_thread (WeftDecoding *self, gint32 tid, gint32 pid, WeftText name,
                           gboolean is_process)
{
  g_array_append_vals (
      self->listed_threads,
      &(ListedThread){ tid, pid, weft_trace_intern (self->scope.trace, name), is_process }, 1);
}

/* The list has every task on the machine, so it is used only for threads that have events. */
static void
apply_listed_threads (WeftDecoding *self)
{
  WeftScope *scope = &self->scope;

  for (guint i = 0; i < self->listed_threads->len; i++)
    {
      const ListedThread *task = &g_array_index (self->listed_threads, ListedThread, i);
      WeftLiveThread *thread = weft_thread_table_find (&scope->threads, task->tid);

      if (thread != NULL && !task->is_process && task->name != 0)
        weft_thread_table_hint (&scope->threads, thread,
                                weft_text_of (weft_trace_get_string (scope->trace, task->name)), 0);
      if (thread != NULL && !thread->has_process)
        weft_thread_table_join_process (
            &scope->threads, thread, weft_thread_table_ensure_process (&scope->threads, task->pid));
      if (task->is_process)
        weft_trace_row (scope->trace, processes, WeftProcess,
                        weft_thread_table_ensure_process (&scope->threads, task->pid))
            ->name = task->name;
    }
}

static void
include_horizon (WeftDecoding *self)
{
  if (self->time >= 0)
    self->scope.trace->last_time = MAX (self->time, self->scope.trace->horizon);
}

static void
finish_decoders (WeftDecoding *self)
{
  WeftTrace *trace = self->scope.trace;
  g_autoptr (GError) error = NULL;

  self->end.time = self->time;
  for (gsize i = 0; i < self->n_decoders; i++)
    {
      include_horizon (self);
      weft_trace_publish (trace, trace->last_time);
      if (self->decoders[i]->events != NULL)
        weft_scope_read_events (&self->scope, self->decoders[i], self->states[i]);
      self->scope.record = &self->end;
      self->scope.cpu = NULL;
      if (self->decoders[i]->finish != NULL)
        self->decoders[i]->finish (self->states[i], &self->scope);
    }
  if (!weft_trace_store_waits (trace, self->waits, &error))
    weft_trace_add_problem (trace,
                            &(WeftProblem){ WEFT_PROBLEM_INCOMPLETE, .detail = error->message });
}

void
weft_decoding_finish (WeftDecoding *self)
{
  g_return_if_fail (self != NULL);
  g_return_if_fail (self->scope.trace->strings != NULL);

  apply_listed_threads (self);
  for (guint i = 0; i < self->lost_tails->len && self->time >= 0; i++)
    {
      WeftRecord *record = &g_array_index (self->lost_tails, WeftRecord, i);

      record->time = self->time;
      add_cpus (self, record->cpu + 1U);
      self->scope.record = record;
      self->scope.cpu = &self->scope.cpus[record->cpu];
      weft_cpu_decoding_lose_tail (self->first_phase, record, &self->note);
      /* After a failure, the first phase can be ahead. */
      self->note.local_until = MIN (self->note.local_until, self->time);
      apply_local_events (self->scope.cpu, &self->note);
      if (!(self->note.flags & WEFT_CPU_IS_BLIND))
        handle_lost_events (self, record);
    }

  for (guint i = 0; i < MIN (self->event_types->len, WEFT_MAX_EVENT_TYPES - 1); i++)
    weft_trace_row (self->scope.trace, event_types, WeftEventType, i)->is_uniform =
        !((const WeftRecordType *) self->event_types->pdata[i])->is_mixed;
  finish_decoders (self);
  weft_lanes_finish (&self->scope);
  weft_thread_table_find_shared_names (&self->scope.threads);
  include_horizon (self);
}
