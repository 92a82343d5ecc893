/* SPDX-License-Identifier: MIT */

/* Beginning and ending runs, on a CPU's track and on its thread's at once. Those that take a scope
 * act on `scope->cpu`, at the time of the record.
 *
 * Only the thread that is decoding may call these. */

#pragma once

#include "import/decode/weft-end-states.h"
#include "import/decode/weft-run-queue.h"

static inline void
weft_run_open (WeftTrace *trace, WeftLiveCpu *cpu, gint64 time, gint64 tid, WeftLiveThread *thread,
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
  cpu->other_writer = WEFT_UNKNOWN;
}

static inline void
weft_run_enter (WeftScope *scope, WeftLiveThread *thread, gint64 time, WeftEdge edge)
{
  WeftTrace *trace = scope->trace;
  WeftLiveCpu *cpu = scope->cpu;
  WeftStateValue before = weft_history_get (thread);
  WeftStateValue value = weft_thread_state (WEFT_STATE_RUNNING, cpu->number);

  /* It was woken just before it was switched out, and not again since, so it never slept. */
  if (thread->early_wakeup != 0 && before.state >= WEFT_STATE_SLEEPING)
    {
      before.state = WEFT_STATE_WOKEN;
      before.of_thread.cause = thread->early_wakeup - 1;
    }
  if (weft_state_is_waiting (before.state))
    weft_history_requeue (scope, thread, before, cpu->number);
  if (edge == WEFT_EDGE_RECORDED)
    weft_run_queue_count_late (scope, cpu, thread);
  if (before.state == WEFT_STATE_RUNNING)
    edge &= ~WEFT_EDGE_ENDS_EXACTLY;

  value.migrated = thread->last_cpu != cpu->number && thread->last_cpu != WEFT_NO_CPU;
  thread->last_cpu = cpu->number;
  /* A run that is inferred afterwards may already have had its early waking. */
  if (thread->early_wakeup != 0
      && (edge != WEFT_EDGE_INFERRED
          || weft_trace_get_wakeup (trace, thread->early_wakeup - 1).time < time))
    thread->early_wakeup = 0;
  weft_history_enter (trace, thread, time, value, edge);
}

/* Ends a run whose switch is missing. It counts only up to the last event that its thread wrote. */
static inline void
weft_run_abandon (WeftTrace *trace, WeftLiveCpu *cpu, gint64 until, gboolean leaves_gap)
{
  if (cpu->thread != NULL && weft_history_runs_on (cpu->thread, cpu))
    weft_history_enter (trace, cpu->thread, until,
                        weft_thread_state (WEFT_STATE_UNKNOWN, WEFT_NO_CPU), WEFT_EDGE_INFERRED);
  if (leaves_gap && cpu->tid != WEFT_UNKNOWN)
    weft_run_open (trace, cpu, until, WEFT_UNKNOWN, NULL, WEFT_UNKNOWN, FALSE);
}

/* Infers when the outgoing thread of a switch started to run: at its first event on this CPU, else
 * at its wake-up if the CPU was idle, else now. */
static inline gint64
weft_run_infer_start (const WeftLiveCpu *cpu, const WeftLiveThread *thread, gint64 tid, gint64 now)
{
  gint64 time = now;

  if (cpu->other_writer == tid)
    time = cpu->other_writer_since;
  else if (cpu->tid == 0 && thread != NULL && thread->has_history
           && weft_history_get (thread).state == WEFT_STATE_WOKEN)
    time = thread->since;

  if (thread != NULL)
    time = MAX (time, thread->has_history ? thread->since : thread->birth);
  return MAX (time, cpu->seen_until);
}

static inline void
weft_report_missing_switch (WeftScope *scope, gint64 time)
{
  if (time == scope->record->time)
    weft_scope_report (scope, WEFT_PROBLEM_MISSING_SWITCH, NULL);
  else
    weft_trace_add_problem (scope->trace,
                            &(WeftProblem){ WEFT_PROBLEM_MISSING_SWITCH, WEFT_WHERE_TIME, time });
}

static inline void
weft_run_infer (WeftScope *scope, WeftLiveThread *thread, gint64 tid, gint64 priority, gint64 now)
{
  WeftLiveCpu *cpu = scope->cpu;
  gint64 arrival = weft_run_infer_start (cpu, thread, tid, now);

  if (cpu->tid != WEFT_UNKNOWN)
    weft_report_missing_switch (scope, now);
  /* Idle writes few events, so its silence says nothing. */
  if (cpu->thread != NULL)
    weft_run_abandon (scope->trace, cpu, cpu->seen_until, cpu->seen_until < arrival);

  weft_run_open (scope->trace, cpu, arrival, tid, thread, priority, FALSE);
  if (thread == NULL)
    return;
  weft_history_doubt_wait (scope, thread);
  weft_run_enter (scope, thread, arrival, WEFT_EDGE_INFERRED);
  weft_run_queue_update (scope, thread);
}

static inline void
weft_run_end (WeftScope *scope, WeftEndState end, gboolean is_throttled)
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
  cpu->thread->last_blocked =
      end.state == WEFT_STATE_BLOCKED ? weft_history_length (cpu->thread) : 0;
  if (G_UNLIKELY (end.is_64))
    cpu->thread->in_state_64 = weft_history_length (cpu->thread);
}

static inline void
weft_run_begin (WeftScope *scope, gint64 tid, WeftLiveThread *thread, gint64 priority)
{
  weft_run_open (scope->trace, scope->cpu, scope->record->time, tid, thread, priority, TRUE);
  if (thread != NULL)
    {
      weft_history_doubt_wait (scope, thread);
      weft_run_enter (scope, thread, scope->record->time, WEFT_EDGE_RECORDED);
      weft_run_queue_update (scope, thread);
    }
  weft_run_queue_show (scope, scope->cpu);
}
