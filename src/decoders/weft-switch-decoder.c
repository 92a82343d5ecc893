/* SPDX-License-Identifier: MIT */

/* sched_switch: who runs on each CPU, and the state in which a thread leaves it. */

#include "decoders/weft-end-states.h"
#include "decoders/weft-run-queue.h"
#include "model/weft-kernel-threads.h"

#define DEADLINE_PRIORITY (-1)

typedef struct
{
  WeftEndStates end_states;
  gboolean has_met_idle;
  gboolean has_switches;
} Switches;

static inline void
start_on_cpu (WeftTrace *trace, WeftLiveCpu *cpu, gint64 time, gint64 tid, WeftLiveThread *thread,
              gint64 priority, gboolean exact)
{
  WeftStateValue value = { 0 };

  value.state = thread != NULL ? WEFT_STATE_RUNNING
                : tid == 0     ? WEFT_STATE_SLEEPING
                               : WEFT_STATE_UNKNOWN;
  value.of_cpu.thread = thread != NULL ? thread->id : tid == 0 ? WEFT_IDLE_THREAD : WEFT_NO_THREAD;
  value.of_cpu.priority =
      priority > G_MININT16 && priority <= G_MAXINT16 ? priority : WEFT_NO_PRIORITY;

  cpu->open =
      weft_track_append (&trace->arena, cpu->runs, &weft_cpu_track_kind.parent, time, value.bits);
  cpu->thread = thread;
  cpu->tid = value.state != WEFT_STATE_UNKNOWN ? tid : WEFT_UNKNOWN;
  cpu->began_exactly = exact && value.state != WEFT_STATE_UNKNOWN;
  cpu->seen_until = time;
  cpu->stranger = WEFT_UNKNOWN;
}

static inline void
start_running (WeftScope *scope, WeftLiveThread *thread, gint64 time, WeftEdge edge)
{
  WeftTrace *trace = scope->trace;
  WeftLiveCpu *cpu = scope->cpu;
  WeftStateValue before = weft_history_get (thread);
  WeftStateValue value = weft_thread_state (WEFT_STATE_RUNNING, cpu->number);

  /* Woken just before it left the CPU, with no later word: it never slept at all. */
  if (thread->early_wakeup != 0 && before.state >= WEFT_STATE_SLEEPING)
    {
      before.state = WEFT_STATE_WOKEN;
      before.of_thread.cause = thread->early_wakeup - 1;
    }
  if (weft_state_is_waiting (before.state))
    weft_history_requeue (trace, thread, before, cpu->number);
  if (edge == WEFT_EDGE_RECORDED)
    weft_run_queue_count_late (scope, cpu, thread);
  if (before.state == WEFT_STATE_RUNNING)
    edge &= ~WEFT_EDGE_ENDS_EXACTLY;

  value.migrated = thread->last_cpu != cpu->number && thread->last_cpu != WEFT_NO_CPU;
  thread->last_cpu = cpu->number;
  /* A run that is inferred afterwards may already have had its early waking. */
  if (thread->early_wakeup != 0
      && (edge != WEFT_EDGE_INFERRED
          || weft_trace_get_wakeup (trace, thread->early_wakeup - 1)->time < time))
    thread->early_wakeup = 0;
  weft_history_enter (trace, thread, time, value, edge);
}

/* The open run is believed only for as long as its thread was seen to write events. */
static void
lose_track (WeftTrace *trace, WeftLiveCpu *cpu, gint64 until, gboolean leaves_gap)
{
  if (cpu->thread != NULL && weft_history_runs_on (cpu->thread, cpu))
    weft_history_enter (trace, cpu->thread, until,
                        weft_thread_state (WEFT_STATE_UNKNOWN, WEFT_NO_CPU), WEFT_EDGE_INFERRED);
  if (leaves_gap && cpu->tid != WEFT_UNKNOWN)
    start_on_cpu (trace, cpu, until, WEFT_UNKNOWN, NULL, WEFT_UNKNOWN, FALSE);
}

/* When the thread that a switch names as leaving must have come: at the first event that it wrote
 * here, else as it was woken for an idle CPU, else only now. */
static gint64
infer_arrival (const WeftLiveCpu *cpu, const WeftLiveThread *thread, gint64 tid, gint64 now)
{
  gint64 time = now;

  if (cpu->stranger == tid)
    time = cpu->stranger_since;
  else if (cpu->tid == 0 && thread != NULL && thread->open != NULL
           && weft_history_get (thread).state == WEFT_STATE_WOKEN)
    time = thread->open->start;

  if (thread != NULL)
    time = MAX (time, thread->open != NULL ? thread->open->start : thread->birth);
  return MAX (time, cpu->seen_until);
}

static void
report_missing_switch (WeftScope *scope, gint64 time)
{
  if (time == scope->record->time)
    weft_scope_report (scope, WEFT_PROBLEM_MISSING_SWITCH, NULL);
  else
    weft_trace_add_problem (scope->trace,
                            &(WeftProblem){ WEFT_PROBLEM_MISSING_SWITCH, WEFT_WHERE_TIME, time });
}

static void
infer_run (WeftScope *scope, WeftLiveThread *thread, gint64 tid, gint64 priority, gint64 now)
{
  WeftLiveCpu *cpu = scope->cpu;
  gint64 arrival = infer_arrival (cpu, thread, tid, now);

  if (cpu->tid != WEFT_UNKNOWN)
    report_missing_switch (scope, now);
  /* Idle writes few events, so its silence says nothing. */
  if (cpu->thread != NULL)
    lose_track (scope->trace, cpu, cpu->seen_until, cpu->seen_until < arrival);

  start_on_cpu (scope->trace, cpu, arrival, tid, thread, priority, FALSE);
  if (thread == NULL)
    return;
  weft_history_doubt_wait (scope, thread);
  start_running (scope, thread, arrival, WEFT_EDGE_INFERRED);
  weft_run_queue_update (scope, thread);
}

static inline void
end_run (WeftScope *scope, WeftEndState end, gboolean is_throttled)
{
  WeftLiveCpu *cpu = scope->cpu;
  WeftStateValue run = { weft_item_value (cpu->open) };
  WeftStateValue after =
      weft_thread_state (end.state, end.state == WEFT_STATE_PREEMPTED ? cpu->number : WEFT_NO_CPU);

  run.exact = cpu->began_exactly;
  run.of_cpu.end_state = end.number;
  weft_item_set_value (cpu->open, run.bits);

  /* Clocks differ a little between CPUs, so it may have been switched in elsewhere already. */
  if (cpu->thread == NULL || !weft_history_runs_on (cpu->thread, cpu))
    return;
  if (end.state == WEFT_STATE_PREEMPTED)
    cpu->thread->early_wakeup = 0;
  after.of_thread.is_off_queue = is_throttled;
  weft_history_enter (scope->trace, cpu->thread, scope->record->time, after, WEFT_EDGE_RECORDED);
  weft_run_queue_update (scope, cpu->thread);
  cpu->thread->last_blocked = end.state == WEFT_STATE_BLOCKED ? cpu->thread->open : NULL;
  if (G_UNLIKELY (end.is_64))
    cpu->thread->in_state_64 = cpu->thread->open;
}

static inline void
begin_run (WeftScope *scope, gint64 tid, WeftLiveThread *thread, gint64 priority)
{
  start_on_cpu (scope->trace, scope->cpu, scope->record->time, tid, thread, priority, TRUE);
  if (thread != NULL)
    {
      weft_history_doubt_wait (scope, thread);
      start_running (scope, thread, scope->record->time, WEFT_EDGE_RECORDED);
      weft_run_queue_update (scope, thread);
    }
  weft_run_queue_show (scope, scope->cpu);
}

/* Other kernels write ftrace's text too, and only the name of idle tells them from Linux. */
static void
meet_idle (Switches *self, WeftTrace *trace, WeftText name)
{
  if (name.length == 0)
    return;

  self->has_met_idle = TRUE;
  if (weft_text_has_prefix (name, WEFT_HARMONY_IDLE))
    trace->root->traits |= WEFT_TRAIT_HARMONY_KERNEL | WEFT_TRAIT_HIGH_PRIORITY_IS_URGENT;
  /* NuttX */
  else if (weft_text_has_prefix (name, "Idle_Task") || weft_text_has_prefix (name, "Idle Task")
           || (weft_text_has_prefix (name, "CPU") && weft_text_has_suffix (name, "IDLE")))
    trace->root->traits |= WEFT_TRAIT_HIGH_PRIORITY_IS_URGENT;
}

/* Only another deadline thread or a stopper can preempt a deadline thread. One that leaves for any
 * other while it is runnable has yielded or used up its runtime, and waits for its next period. */
static gboolean
is_throttled_deadline_thread (const WeftScope *scope)
{
  const WeftRecord *record = scope->record;
  g_autofree char *next = weft_text_dup_utf8 (record->sched_switch.next_comm.data != NULL
                                                  ? record->sched_switch.next_comm
                                                  : weft_text_of (""));

  return record->sched_switch.next_prio > DEADLINE_PRIORITY && !weft_comm_is_stopper (next)
         && !weft_trace_has_trait (scope->trace, WEFT_TRAIT_HIGH_PRIORITY_IS_URGENT);
}

static void
on_switch (gpointer state, WeftScope *scope)
{
  Switches *self = state;
  const WeftRecord *record = scope->record;
  WeftLiveCpu *cpu = scope->cpu;
  gint64 prev_tid =
      record->sched_switch.prev_pid != WEFT_UNKNOWN ? record->sched_switch.prev_pid : cpu->tid;
  gint64 next_tid = record->sched_switch.next_pid;
  WeftLiveThread *prev = weft_thread_table_meet (&scope->threads, prev_tid, record->time,
                                                 record->sched_switch.prev_comm);
  WeftEndState end =
      weft_end_states_find (&self->end_states, scope->trace, record->sched_switch.prev_state);

  self->has_switches = TRUE;
  if (G_UNLIKELY (!self->has_met_idle) && (prev_tid == 0 || next_tid == 0))
    meet_idle (self, scope->trace,
               prev_tid == 0 ? record->sched_switch.prev_comm : record->sched_switch.next_comm);
  if (G_UNLIKELY (end.is_64))
    end.state = prev != NULL && prev->exiting ? WEFT_STATE_GONE : self->end_states.meaning_of_64;

  if (G_UNLIKELY (prev_tid != cpu->tid || prev != cpu->thread))
    infer_run (scope, prev, prev_tid, record->sched_switch.prev_prio, record->time);
  if (G_UNLIKELY (prev_tid == 0 && end.state != WEFT_STATE_PREEMPTED)
      && record->sched_switch.prev_state.data != NULL)
    weft_scope_report (scope, WEFT_PROBLEM_SHIFTED_STATES, NULL);

  cpu->leaver = prev_tid;
  end_run (scope, end,
           G_UNLIKELY (record->sched_switch.prev_prio == DEADLINE_PRIORITY)
               && end.state == WEFT_STATE_PREEMPTED && is_throttled_deadline_thread (scope));
  begin_run (scope, next_tid,
             weft_thread_table_meet (&scope->threads, next_tid, record->time,
                                     record->sched_switch.next_comm),
             record->sched_switch.next_prio);
}

/* perf writes OUT as one thread leaves and IN as the next arrives. Where it records a whole CPU,
 * each names the other thread. sched_switch says more, so it wins where both were recorded. */
static void
on_perf_switch (gpointer state, WeftScope *scope)
{
  Switches *self = state;
  const WeftRecord *record = scope->record;
  WeftText direction = weft_text_trim (record->perf_switch.direction);
  WeftLiveCpu *cpu = scope->cpu;
  gint64 tid = record->tid >= 0 ? record->tid : cpu->tid;
  WeftLiveThread *thread = record->tid >= 0 ? scope->writer : cpu->thread, *next;

  if (cpu->instances[WEFT_RECORD_SWITCH] != 0)
    return;

  self->has_switches = TRUE;
  if (weft_text_is (direction, "IN"))
    {
      if (tid == cpu->tid)
        return;
      lose_track (scope->trace, cpu, cpu->seen_until, TRUE);
      begin_run (scope, tid, thread, WEFT_UNKNOWN);
      return;
    }

  if (tid != cpu->tid)
    infer_run (scope, thread, tid, WEFT_UNKNOWN, record->time);
  cpu->leaver = tid;
  end_run (scope,
           weft_end_states_find (&self->end_states, scope->trace,
                                 weft_text_is (direction, "OUT preempt") ? weft_text_of ("R")
                                 : thread != NULL && thread->exiting     ? weft_text_of ("X")
                                                                         : (WeftText){ 0 }),
           FALSE);

  next = weft_thread_table_meet (&scope->threads, record->perf_switch.other_tid, record->time,
                                 (WeftText){ 0 });
  if (next != NULL)
    weft_thread_table_hint (&scope->threads, next, (WeftText){ 0 }, record->perf_switch.other_pid);
  begin_run (scope, record->perf_switch.other_tid, next, WEFT_UNKNOWN);
}

/* The run on `scope->cpu` goes on under `tid`, as a new thread of the same process. */
static void
continue_as (WeftScope *scope, gint64 tid)
{
  WeftLiveCpu *cpu = scope->cpu;
  const WeftLiveThread *before = cpu->thread;
  gint64 priority = (WeftStateValue){ weft_item_value (cpu->open) }.of_cpu.priority;
  const char *name = weft_trace_get_thread_name (scope->trace, before->id, WEFT_TIME_MAX);
  WeftLiveThread *after = weft_thread_table_add (&scope->threads, tid, scope->record->time);

  end_run (scope, (WeftEndState){ .state = WEFT_STATE_GONE }, FALSE);
  if (after != NULL)
    {
      after->birth = scope->record->time;
      if (name != NULL)
        weft_thread_table_rename (&scope->threads, after, after->birth, weft_text_of (name));
      if (before->has_process)
        weft_thread_table_join_process (&scope->threads, after, before->stored->process);
    }
  begin_run (scope, tid, after, priority);
}

void
weft_scope_exchange_tids (WeftScope *self, gint64 tid)
{
  WeftLiveThread *leader = weft_thread_table_find (&self->threads, tid);
  WeftLiveCpu *own = self->cpu;
  gint64 old_tid = own->tid;

  continue_as (self, tid);
  if (leader == NULL || leader->ended)
    return;

  /* The old leader has not made its last switch yet, and will make it under the other tid. */
  if (leader->last_cpu != WEFT_NO_CPU && self->cpus[leader->last_cpu].thread == leader)
    {
      self->cpu = &self->cpus[leader->last_cpu];
      continue_as (self, old_tid);
      self->cpu = own;
    }
  else
    weft_scope_end_thread (self, leader);
}

/* Android's kernels write it as the thread is woken, or as it leaves the CPU. */
static void
on_blocked_reason (gpointer state, WeftScope *scope)
{
  const WeftLiveThread *thread =
      weft_thread_table_find (&scope->threads, scope->record->blocked.pid);
  WeftText caller = scope->record->blocked.caller;
  gint64 io_wait = scope->record->blocked.io_wait;
  WeftStateValue value;

  if (thread == NULL || thread->last_blocked == NULL
      || weft_history_get (thread).state == WEFT_STATE_RUNNING)
    return;

  value.bits = weft_item_value (thread->last_blocked);
  if (value.state != WEFT_STATE_BLOCKED)
    return;
  value.of_blocked.io_wait = io_wait == WEFT_UNKNOWN ? WEFT_IO_WAIT_UNKNOWN
                             : io_wait != 0          ? WEFT_IO_WAIT_YES
                                                     : WEFT_IO_WAIT_NO;
  value.of_blocked.reason = weft_trace_intern (scope->trace, weft_text_split (&caller, '+'));
  weft_item_set_value (thread->last_blocked, value.bits);
}

static void
add_cpu (gpointer state, WeftScope *scope)
{
  start_on_cpu (scope->trace, scope->cpu, scope->cpu->last_time, WEFT_UNKNOWN, NULL, WEFT_UNKNOWN,
                FALSE);
}

/* No switch will come to name a thread that is writing events on a CPU that should be idle. */
static void
believe_stranger (WeftScope *scope)
{
  WeftLiveCpu *cpu = scope->cpu;
  WeftLiveThread *thread =
      cpu->tid == 0 ? weft_thread_table_find (&scope->threads, cpu->stranger) : NULL;

  if (thread != NULL && !thread->ended
      && (thread->open == NULL || thread->open->start <= cpu->stranger_since))
    infer_run (scope, thread, thread->tid, WEFT_UNKNOWN, cpu->stranger_since);
}

static void
lose (gpointer state, WeftScope *scope)
{
  WeftLiveCpu *cpu = scope->cpu;

  believe_stranger (scope);
  if (cpu->thread != NULL)
    cpu->thread->early_wakeup = 0;
  lose_track (scope->trace, cpu, MAX (cpu->last_time, cpu->open->start), TRUE);
  cpu->seen_until = cpu->gap_end = scope->record->time;
  cpu->stranger = cpu->leaver = WEFT_UNKNOWN;
}

static void
finish (gpointer state, WeftScope *scope)
{
  const Switches *self = state;

  for (scope->cpu = scope->cpus; scope->cpu < scope->cpus + scope->n_cpus; scope->cpu++)
    believe_stranger (scope);
  weft_run_queues_flush (scope);

  for (guint i = 0; i < scope->threads.threads->len; i++)
    {
      WeftLiveThread *thread = scope->threads.threads->pdata[i];

      if (thread->stored->is_task)
        continue;
      if (thread->open == NULL)
        weft_history_begin (scope->trace, thread);
      /* What that number means may have been learned only after the thread left. */
      else if (thread->open == thread->in_state_64 && !thread->ended)
        weft_item_set_value (thread->open,
                             weft_thread_state (self->end_states.meaning_of_64, WEFT_NO_CPU).bits);
      else if (self->has_switches)
        weft_history_doubt_wait (scope, thread);
      else if (!thread->ended)
        weft_history_disown (thread);
    }
}

const WeftDecoder weft_switch_decoder = {
  .state_size = sizeof (Switches),
  .handlers = { [WEFT_RECORD_SWITCH] = on_switch,
                [WEFT_RECORD_PERF_SWITCH] = on_perf_switch,
                [WEFT_RECORD_BLOCKED_REASON] = on_blocked_reason },
  .add_cpu = add_cpu,
  .lose = lose,
  .finish = finish,
};
