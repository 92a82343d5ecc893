/* SPDX-License-Identifier: MIT */

/* sched_switch: who runs on each CPU, and the state in which a thread leaves it. */

#include "decoders/weft-history.h"

#define MAX_END_STATES ((1 << WEFT_END_STATE_BITS) - 1)

typedef struct
{
  guint8 number; /* in the trace's end states, from 1; 0 if there was no room */
  guint8 state;
} EndState;

typedef struct
{
  EndState by_letter[G_MAXUINT8 + 1];
  WeftString strings[MAX_END_STATES];
  EndState by_string[MAX_END_STATES];
  guint n_strings;
} Switches;

/* Kernels agree on these values alone, and text does not say which kernel it is from. */
static WeftState
classify_number (gint64 number)
{
  switch (number)
    {
    case 0:
      return WEFT_STATE_PREEMPTED;
    case 1:
      return WEFT_STATE_SLEEPING;
    case 2:
      return WEFT_STATE_BLOCKED;
    case 4:
    case 8:
      return WEFT_STATE_STOPPED;
    case 16:
    case 32:
      return WEFT_STATE_GONE;
    default:
      return WEFT_STATE_UNKNOWN;
    }
}

static WeftState
classify (WeftText letters)
{
  if (letters.length == 0)
    return WEFT_STATE_UNKNOWN;
  if (weft_is_digit (letters.data[0]))
    return classify_number (weft_text_to_number (letters));
  /* Old kernels print the state that a preempted thread was about to sleep in: "S+". */
  if (weft_text_is (letters, "R") || weft_text_has_suffix (letters, "+"))
    return WEFT_STATE_PREEMPTED;
  if (letters.length > 1 && letters.data[1] != '|')
    return WEFT_STATE_UNKNOWN;

  switch (letters.data[0])
    {
    case 'S':
    case 'I':
    case 'W':
      return WEFT_STATE_SLEEPING;
    case 'D':
      return weft_text_find (letters, "N") != NULL ? WEFT_STATE_SLEEPING : WEFT_STATE_BLOCKED;
    case 'T':
    case 't':
    case 'P':
      return WEFT_STATE_STOPPED;
    case 'X':
    case 'Z':
    case 'x':
      return WEFT_STATE_GONE;
    default:
      return WEFT_STATE_UNKNOWN;
    }
}

static EndState
look_up_letters (Switches *self, WeftTrace *trace, WeftText letters)
{
  WeftString string = weft_trace_intern (trace, letters);
  guint i = 0;

  while (i < self->n_strings && self->strings[i] != string)
    i++;
  if (i == MAX_END_STATES)
    return (EndState){ 0, classify (letters) };
  if (i == self->n_strings)
    {
      weft_trace_append (trace, end_states, WeftString, string);
      self->strings[i] = string;
      self->by_string[i] = (EndState){ (guint8) ++self->n_strings, classify (letters) };
    }
  return self->by_string[i];
}

static inline EndState
find_end_state (Switches *self, WeftTrace *trace, WeftText letters)
{
  EndState *known;

  if (letters.length != 1)
    return look_up_letters (self, trace, letters);
  known = &self->by_letter[(guchar) letters.data[0]];
  if (known->number == 0)
    *known = look_up_letters (self, trace, letters);
  return *known;
}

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
start_running (WeftTrace *trace, WeftLiveThread *thread, const WeftLiveCpu *cpu, gint64 time,
               WeftEdge edge)
{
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
  start_running (scope->trace, thread, cpu, arrival, WEFT_EDGE_INFERRED);
  weft_run_queue_update (scope, thread);
}

static inline void
end_run (WeftScope *scope, EndState end)
{
  WeftLiveCpu *cpu = scope->cpu;
  WeftStateValue run = { weft_item_value (cpu->open) };

  run.exact = cpu->began_exactly;
  run.of_cpu.end_state = end.number;
  weft_item_set_value (cpu->open, run.bits);

  if (cpu->tid == 0 && end.state != WEFT_STATE_PREEMPTED
      && scope->record->sched_switch.prev_state.data != NULL)
    weft_scope_report (scope, WEFT_PROBLEM_SHIFTED_STATES, NULL);

  /* Clocks differ a little between CPUs, so it may have been switched in elsewhere already. */
  if (cpu->thread == NULL || !weft_history_runs_on (cpu->thread, cpu))
    return;
  if (end.state == WEFT_STATE_PREEMPTED)
    cpu->thread->early_wakeup = 0;
  weft_history_enter (
      scope->trace, cpu->thread, scope->record->time,
      weft_thread_state (end.state, end.state == WEFT_STATE_PREEMPTED ? cpu->number : WEFT_NO_CPU),
      WEFT_EDGE_RECORDED);
  weft_run_queue_update (scope, cpu->thread);
  if (end.state == WEFT_STATE_BLOCKED)
    cpu->thread->last_blocked = cpu->thread->open;
  else
    cpu->thread->last_blocked = NULL;
}

static void
on_switch (gpointer state, WeftScope *scope)
{
  const WeftRecord *record = scope->record;
  WeftLiveCpu *cpu = scope->cpu;
  gint64 prev_tid =
      record->sched_switch.prev_pid != WEFT_UNKNOWN ? record->sched_switch.prev_pid : cpu->tid;
  WeftLiveThread *prev = weft_thread_table_meet (&scope->threads, prev_tid, record->time,
                                                 record->sched_switch.prev_comm);
  WeftLiveThread *next;

  if (G_UNLIKELY (prev_tid != cpu->tid || prev != cpu->thread))
    infer_run (scope, prev, prev_tid, record->sched_switch.prev_prio, record->time);
  cpu->leaver = prev_tid;
  end_run (scope, find_end_state (state, scope->trace, record->sched_switch.prev_state));

  next = weft_thread_table_meet (&scope->threads, record->sched_switch.next_pid, record->time,
                                 record->sched_switch.next_comm);
  start_on_cpu (scope->trace, cpu, record->time, record->sched_switch.next_pid, next,
                record->sched_switch.next_prio, TRUE);
  if (next != NULL)
    {
      weft_history_doubt_wait (scope, next);
      start_running (scope->trace, next, cpu, record->time, WEFT_EDGE_RECORDED);
      weft_run_queue_update (scope, next);
    }
  weft_run_queue_show (scope->trace, cpu);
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
  value.of_blocked.io_wait = io_wait == WEFT_UNKNOWN ? 0 : 1 + (io_wait != 0);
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
  cpu->stranger = WEFT_UNKNOWN;
}

static void
finish (gpointer state, WeftScope *scope)
{
  gboolean any_switch = FALSE;

  for (scope->cpu = scope->cpus; scope->cpu < scope->cpus + scope->n_cpus; scope->cpu++)
    {
      any_switch |= scope->cpu->instances[WEFT_RECORD_SWITCH] != 0;
      believe_stranger (scope);
    }

  for (guint i = 0; i < scope->threads.threads->len; i++)
    {
      WeftLiveThread *thread = scope->threads.threads->pdata[i];

      if (thread->stored->is_task)
        continue;
      if (thread->open == NULL)
        weft_history_begin (scope->trace, thread);
      else if (any_switch)
        weft_history_doubt_wait (scope, thread);
      else if (!thread->ended)
        weft_history_disown (thread);
    }
}

const WeftDecoder weft_switch_decoder = {
  .state_size = sizeof (Switches),
  .handlers = { [WEFT_RECORD_SWITCH] = on_switch,
                [WEFT_RECORD_BLOCKED_REASON] = on_blocked_reason },
  .add_cpu = add_cpu,
  .lose = lose,
  .finish = finish,
};
