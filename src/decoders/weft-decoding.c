/* SPDX-License-Identifier: MIT */

#include "decoders/weft-decoding.h"

#include "base/weft-error.h"
#include "base/weft-memory.h"
#include "decoders/weft-history.h"
#include "decoders/weft-lanes.h"

#include <glib/gi18n.h>

static const WeftDecoder *const decoders[] = {
  &weft_irq_decoder,     &weft_task_decoder,   &weft_wakeup_decoder,
  &weft_mark_decoder,    &weft_switch_decoder, &weft_power_decoder,
  &weft_program_decoder, &weft_gpu_decoder,    &weft_state_decoder,
};

#define N_DECODERS G_N_ELEMENTS (decoders)
/* A thread still writes events, such as its stack, just after the switch that takes it off. */
#define SWITCH_AFTERMATH (100 * WEFT_US)
/* What the decoders' tables take outside the arena, while they double. */
#define BYTES_FOR_A_NAME 100
#define BYTES_FOR_A_ROW 400
#define RECORDS_AHEAD 24
#define NAMES_AHEAD 10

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
} ListedTask;

struct _WeftDecoding
{
  WeftScope scope; /* first, so that a scope leads back here */
  GArray *listed_tasks;
  gpointer states[N_DECODERS];
  Listener listeners[WEFT_N_RECORD_KINDS][N_DECODERS + 2];
  GPtrArray *event_types; /* of WeftEventType, by number */
  GArray *lost_tails;     /* of WeftRecord: stand-ins for the events that never came */
  WeftRecord end;         /* stands for the end of the trace */
  guint declared_cpus;
  gsize allowance;
  gint64 time; /* of the last record, or -1 */
};

#define TELL_DECODERS(self, hook)                                                                  \
  for (gsize i_ = 0; i_ < N_DECODERS; i_++)                                                        \
    if (decoders[i_]->hook != NULL)                                                                \
  decoders[i_]->hook ((self)->states[i_], &(self)->scope)

void
weft_scope_listen (WeftScope *self, WeftRecordKind kind, WeftDecodeFunc handle, gpointer state)
{
  Listener *listener = ((WeftDecoding *) self)->listeners[kind];

  while (listener->handle != NULL)
    listener++;
  *listener = (Listener){ handle, state };
}

WeftDecoding *
weft_decoding_new (WeftTrace *trace)
{
  WeftDecoding *self = g_new0 (WeftDecoding, 1);

  self->scope.trace = weft_trace_ref (trace);
  self->scope.cpus = weft_sparse_alloc (WEFT_MAX_CPUS * sizeof (WeftLiveCpu));
  weft_thread_table_init (&self->scope.threads, trace);
  self->scope.lanes = weft_lanes_new ();
  self->event_types = g_ptr_array_new ();
  self->lost_tails = g_array_new (FALSE, FALSE, sizeof (WeftRecord));
  self->listed_tasks = g_array_new (FALSE, FALSE, sizeof (ListedTask));
  self->allowance = weft_get_memory_allowance ();
  self->time = -1;

  for (gsize i = 0; i < N_DECODERS; i++)
    {
      self->states[i] = g_malloc0 (decoders[i]->state_size);
      if (decoders[i]->init != NULL)
        decoders[i]->init (self->states[i]);
    }
  for (WeftRecordKind kind = 0; kind < WEFT_N_RECORD_KINDS; kind++)
    for (gsize i = 0; i < N_DECODERS; i++)
      if (decoders[i]->handlers[kind] != NULL)
        weft_scope_listen (&self->scope, kind, decoders[i]->handlers[kind], self->states[i]);
  return self;
}

void
weft_decoding_free (WeftDecoding *self)
{
  for (gsize i = 0; i < N_DECODERS; i++)
    {
      if (decoders[i]->clear != NULL)
        decoders[i]->clear (self->states[i]);
      g_free (self->states[i]);
    }
  g_ptr_array_unref (self->event_types);
  g_array_unref (self->lost_tails);
  g_array_unref (self->listed_tasks);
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
      TELL_DECODERS (self, add_cpu);
    }
}

void
weft_scope_meet_cpu (WeftScope *self, guint cpu)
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
      g_ptr_array_add (self->event_types,
                       weft_trace_row (trace, event_types, WeftEventType, n_types));
    }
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
find_writer_after_death (WeftScope *scope, const WeftLiveCpu *cpu, WeftLiveThread *dead)
{
  const WeftRecord *record = scope->record;

  /* The kernel traces a switch before it makes it, so a thread writes on after its last. */
  if (record->time <= dead->open->start || (cpu != NULL && cpu->leaver == record->tid))
    return dead;
  if (cpu == NULL || !is_exec_by_thread (cpu, record, dead))
    return weft_thread_table_add (&scope->threads, record->tid, record->time);

  weft_scope_exchange_tids (scope, record->tid);
  return cpu->thread;
}

/* `cpu` may be NULL. */
static inline void
find_writer (WeftScope *scope, const WeftLiveCpu *cpu, const WeftRecord *record)
{
  WeftLiveThread *writer = cpu != NULL ? cpu->thread : NULL;

  if (cpu == NULL || record->tid != cpu->tid || (writer != NULL && G_UNLIKELY (writer->ended)))
    writer = weft_thread_table_find (&scope->threads, record->tid);
  if (G_UNLIKELY (writer == NULL && record->tid > 0))
    writer = weft_thread_table_add (&scope->threads, record->tid, record->time);
  else if (G_UNLIKELY (writer != NULL && writer->ended))
    writer = find_writer_after_death (scope, cpu, writer);
  if (writer != NULL && (!writer->named || (!writer->has_process && record->pid > 0)))
    weft_thread_table_hint (&scope->threads, writer, record->comm, record->pid);
  scope->writer = writer;
}

static inline void
keep_event (WeftDecoding *self, const WeftRecord *record)
{
  const WeftLiveThread *writer = self->scope.writer;
  WeftThreadId nobody = record->tid == 0 ? WEFT_IDLE_THREAD : WEFT_NO_THREAD;
  WeftEventType *type;

  if (G_UNLIKELY (record->type->number == 0))
    number_type (self, record->type);
  if (G_UNLIKELY (record->has_frames || record->kind == WEFT_RECORD_STACK))
    weft_trace_append (self->scope.trace, stacks, gint64,
                       (gint64) weft_column_length (&self->scope.trace->root->events));
  type = self->event_types->pdata[record->type->number - 1];
  /* There is one writer, so this needs no locked instruction. */
  atomic_store_explicit (&type->count,
                         atomic_load_explicit (&type->count, memory_order_relaxed) + 1,
                         memory_order_relaxed);

  weft_trace_add_event (self->scope.trace,
                        &(WeftEvent){ record->time, record->place,
                                      writer != NULL ? writer->id : nobody,
                                      record->type->number - 1, record->cpu, record->context });
}

/* Only the buffer that has the switches says whether a CPU was observed. */
static inline gboolean
observes_cpu (const WeftLiveCpu *cpu, const WeftRecord *record)
{
  return cpu->instances[WEFT_RECORD_SWITCH] == record->instance + 1
         || cpu->instances[WEFT_RECORD_SWITCH] == 0;
}

static void
lose (WeftDecoding *self, const WeftRecord *record)
{
  WeftScope *scope = &self->scope;

  if (!observes_cpu (scope->cpu, record))
    return;
  if (scope->cpu->last_time < record->time)
    weft_trace_add_gap (scope->trace, record->cpu,
                        (WeftRange){ scope->cpu->last_time, record->time }, record->lost);
  scope->gap_end = record->time;
  TELL_DECODERS (self, lose);
}

static inline gboolean
is_aftermath (const WeftLiveCpu *cpu, const WeftRecord *record, const WeftLiveThread *writer)
{
  if (writer != NULL && writer->ended)
    return TRUE;
  return record->tid == cpu->leaver && record->time - cpu->open->start <= SWITCH_AFTERMATH
         && (writer == NULL || weft_history_get (writer).state != WEFT_STATE_WOKEN);
}

/* Where a switch turns out to be missing, who wrote the events tells when it must have been. */
static inline void
note_witness (WeftLiveCpu *cpu, const WeftRecord *record, WeftLiveThread *writer)
{
  if (record->tid == cpu->tid)
    {
      cpu->seen_until = record->time;
      cpu->stranger = WEFT_UNKNOWN;
    }
  else if (record->tid != cpu->stranger && !is_aftermath (cpu, record, writer))
    {
      cpu->stranger = record->tid;
      cpu->stranger_since = record->time;
      if (writer != NULL)
        writer->stranger_on = record->cpu;
    }
}

/* Two buffers can hold the same events. A mark is written to one only, so it is never a copy. */
static inline gboolean
is_original (WeftLiveCpu *cpu, const WeftRecord *record)
{
  guint8 *instance = &cpu->instances[record->kind];

  if (G_LIKELY (*instance == record->instance + 1))
    return TRUE;
  if (*instance == 0)
    *instance = record->instance + 1;
  return *instance == record->instance + 1 || record->kind == WEFT_RECORD_MARK;
}

/* Whether another buffer's switch is the last one on this CPU, or can be the next. */
static gboolean
is_copy_of_switch (const WeftLiveCpu *cpu, const WeftRecord *record)
{
  return cpu->tid == WEFT_UNKNOWN || record->sched_switch.prev_pid == cpu->tid
         || record->sched_switch.prev_pid == cpu->leaver;
}

static inline void
tell_listeners (WeftDecoding *self, const WeftRecord *record)
{
  for (const Listener *listener = self->listeners[record->kind]; listener->handle != NULL;
       listener++)
    listener->handle (listener->state, &self->scope);
}

/* These say nothing of what ran, though they may name a CPU. */
static void
decode_aside (WeftDecoding *self, const WeftRecord *record)
{
  const WeftProgramRecord *program = record->kind == WEFT_RECORD_PROGRAM ? &record->program : NULL;
  WeftScope *scope = &self->scope;

  if (record->cpu != WEFT_NO_CPU)
    add_cpus (self, record->cpu + 1U);
  scope->cpu = NULL;
  if (program != NULL && program->writer != NULL)
    scope->writer = weft_thread_table_meet_given (&scope->threads, program->writer, record->time);
  else
    find_writer (scope, NULL, record);

  if (program == NULL || !program->is_extra)
    keep_event (self, record);
  scope->trace->lanes_are_given = record->kind >= WEFT_RECORD_PROGRAM;
  tell_listeners (self, record);
  scope->trace->lanes_are_given = FALSE;
}

static inline void
decode (WeftDecoding *self, const WeftRecord *record)
{
  WeftScope *scope = &self->scope;

  scope->record = record;
  if (G_UNLIKELY (record->cpu >= scope->n_cpus || record->kind >= WEFT_RECORD_PROGRAM))
    {
      if (record->cpu == WEFT_NO_CPU || record->kind >= WEFT_RECORD_PROGRAM)
        {
          decode_aside (self, record);
          return;
        }
      add_cpus (self, record->cpu + 1U);
    }
  scope->cpu = &scope->cpus[record->cpu];
  if (G_UNLIKELY (record->lost > 0))
    lose (self, record);

  find_writer (scope, scope->cpu, record);
  keep_event (self, record);
  if (!weft_live_cpu_doubts_writer (scope->cpu, record))
    note_witness (scope->cpu, record, scope->writer);

  if (is_original (scope->cpu, record))
    tell_listeners (self, record);
  else if (record->kind == WEFT_RECORD_SWITCH && !is_copy_of_switch (scope->cpu, record))
    weft_scope_report (scope, WEFT_PROBLEM_OTHER_MACHINE, NULL);
  if (observes_cpu (scope->cpu, record))
    scope->cpu->last_time = record->time;
}

gboolean
weft_decoding_make_room (WeftDecoding *self, GError **error)
{
  const WeftTraceRoot *root = self->scope.trace->root;
  guint64 in_tables =
      weft_column_length (&root->strings) * BYTES_FOR_A_NAME
      + (weft_column_length (&root->threads) + weft_column_length (&root->lanes)) * BYTES_FOR_A_ROW
      + weft_lanes_measure_flows (self->scope.lanes);

  if (in_tables > self->allowance)
    return weft_fail (error, WEFT_ERROR_LIMIT,
                      _ ("There are too many different names, rows and flows to keep in memory"));
  return weft_arena_make_room (&self->scope.trace->arena, error);
}

/* The records were written on another core. The names are fetched whatever the kind, since a bad
 * address does no harm and a branch costs more. */
G_ALWAYS_INLINE static inline void
fetch_ahead (const WeftRecord *record)
{
  for (gsize offset = 0; offset < sizeof *record; offset += WEFT_CACHE_LINE)
    __builtin_prefetch ((const char *) &record[RECORDS_AHEAD] + offset);
  __builtin_prefetch (record[NAMES_AHEAD].sched_switch.prev_comm.data);
  __builtin_prefetch (record[NAMES_AHEAD].sched_switch.next_comm.data);
  __builtin_prefetch (record[NAMES_AHEAD].task.comm.data);
}

gsize
weft_decoding_feed (WeftDecoding *self, const WeftRecord *records, gsize n_records)
{
  gsize i = 0;

  if (n_records == 0)
    return 0;
  if (self->time < 0)
    self->scope.trace->root->start = records[0].time;
  add_cpus (self, self->declared_cpus);

  for (; i < n_records && records[i].time >= self->time; i++)
    {
      if (i + RECORDS_AHEAD < n_records)
        fetch_ahead (&records[i]);
      self->time = records[i].time;
      decode (self, &records[i]);
    }
  return i;
}

void
weft_decoding_lose_tail (WeftDecoding *self, guint cpu, guint instance)
{
  g_array_append_vals (
      self->lost_tails,
      &(WeftRecord){ .lost = WEFT_LOST_UNCOUNTED, .cpu = (guint16) cpu, .instance = instance }, 1);
}

void
weft_decoding_list_task (WeftDecoding *self, gint32 tid, gint32 pid, WeftText name,
                         gboolean is_process)
{
  g_array_append_vals (
      self->listed_tasks,
      &(ListedTask){ tid, pid, weft_trace_intern (self->scope.trace, name), is_process }, 1);
}

/* The list has every task of the machine, so it only completes those that the events brought. */
static void
apply_listed_tasks (WeftDecoding *self)
{
  WeftScope *scope = &self->scope;

  for (guint i = 0; i < self->listed_tasks->len; i++)
    {
      const ListedTask *task = &g_array_index (self->listed_tasks, ListedTask, i);
      WeftLiveThread *thread = weft_thread_table_find (&scope->threads, task->tid);

      if (thread != NULL && !task->is_process && task->name != 0)
        weft_thread_table_hint (&scope->threads, thread,
                                weft_text_of (weft_trace_get_string (scope->trace, task->name)), 0);
      if (thread != NULL && !thread->has_process)
        weft_thread_table_join_process (
            &scope->threads, thread, weft_thread_table_meet_process (&scope->threads, task->pid));
      if (task->is_process)
        weft_trace_row (scope->trace, processes, WeftProcess,
                        weft_thread_table_meet_process (&scope->threads, task->pid))
            ->name = task->name;
    }
}

void
weft_decoding_finish (WeftDecoding *self)
{
  apply_listed_tasks (self);
  for (guint i = 0; i < self->lost_tails->len && self->time >= 0; i++)
    {
      WeftRecord *record = &g_array_index (self->lost_tails, WeftRecord, i);

      record->time = self->time;
      add_cpus (self, record->cpu + 1U);
      self->scope.record = record;
      self->scope.cpu = &self->scope.cpus[record->cpu];
      lose (self, record);
    }
  self->end.time = self->time;
  self->scope.record = &self->end;
  TELL_DECODERS (self, finish);
  weft_lanes_finish (&self->scope);
  weft_thread_table_find_shared_names (&self->scope.threads);
  if (self->time >= 0)
    self->scope.trace->last_time = MAX (self->time, self->scope.trace->horizon);
}
