/* SPDX-License-Identifier: MIT */

/* Records that describe one thread instead of a switch: perf's context switches, and the task
 * states that other kernels give Perfetto. */

#include "domains/sched/weft-sched-domain.h"
#include "import/decode/weft-runs.h"

static WeftText
get_leaving_state (const WeftRecord *record, WeftText direction, const WeftLiveThread *thread)
{
  if (record->perf_switch.prev_state.data != NULL)
    return record->perf_switch.prev_state;
  if (weft_text_is (direction, "OUT preempt"))
    return weft_text_of ("R");
  return thread != NULL && thread->exiting ? weft_text_of ("X") : (WeftText){ 0 };
}

/* perf writes OUT as one thread leaves and IN as the next arrives. Where it records a whole CPU,
 * each names the other thread. sched_switch says more, so it wins where both were recorded. */
static void
on_perf_switch (gpointer state, WeftScope *scope)
{
  const WeftRecord *record = scope->record;
  WeftText direction = weft_text_trim (record->perf_switch.direction);
  WeftLiveCpu *cpu = scope->cpu;
  gint64 tid = record->tid >= 0 ? record->tid : cpu->tid;
  WeftLiveThread *thread = record->tid >= 0 ? scope->writer : cpu->thread, *next;

  if (cpu->has_switches)
    return;

  scope->has_switches = TRUE;
  if (weft_text_is (direction, "IN"))
    {
      if (tid == cpu->tid)
        return;
      weft_run_abandon (scope->trace, cpu, cpu->seen_until, TRUE);
      weft_run_begin (scope, tid, thread, WEFT_UNKNOWN);
      return;
    }

  if (tid != cpu->tid)
    weft_run_infer (scope, thread, tid, WEFT_UNKNOWN, record->time);
  cpu->prev_tid = tid;
  weft_run_end (scope,
                weft_end_states_find (&scope->end_states, scope->trace,
                                      get_leaving_state (record, direction, thread)),
                FALSE);

  next = weft_thread_table_ensure (&scope->threads, record->perf_switch.other_tid, record->time,
                                   (WeftText){ 0 });
  if (next != NULL)
    weft_thread_table_hint (&scope->threads, next, (WeftText){ 0 }, record->perf_switch.other_pid);
  weft_run_begin (scope, record->perf_switch.other_tid, next, WEFT_UNKNOWN);
}

/* The letter of each state, by its number in Perfetto's generic_task.proto. */
static const char *const letters[] = { NULL, NULL, "R", NULL, "S", "D", "T", "X", "X" };

enum
{
  STATE_CREATED = 1,
  STATE_RUNNING = 3,
};

static WeftLiveCpu *
find_cpu_of (WeftScope *scope, const WeftLiveThread *thread)
{
  return thread != NULL && thread->last_cpu != WEFT_NO_CPU
                 && scope->cpus[thread->last_cpu].thread == thread
             ? &scope->cpus[thread->last_cpu]
             : NULL;
}

static void
leave_cpu (WeftScope *scope, WeftLiveCpu *cpu, WeftEndState end)
{
  scope->cpu = cpu;
  weft_run_end (scope, end, FALSE);
  weft_run_begin (scope, 0, NULL, WEFT_UNKNOWN);
}

/* The next thread may start before the previous one's end is recorded. Until then, the previous
 * one's state is unknown. */
static void
start_running (WeftScope *scope, WeftLiveThread *thread)
{
  const WeftRecord *record = scope->record;
  WeftLiveCpu *elsewhere = find_cpu_of (scope, thread);

  if ((guint64) record->task.cpu >= WEFT_MAX_CPUS)
    {
      weft_scope_report (scope, WEFT_PROBLEM_UNREADABLE_FIELDS, record->type->name);
      return;
    }
  if (elsewhere != NULL)
    {
      weft_scope_report (scope, WEFT_PROBLEM_MISSING_SWITCH, NULL);
      weft_run_abandon (scope->trace, elsewhere, record->time, TRUE);
    }

  weft_scope_ensure_cpu (scope, (guint) record->task.cpu);
  scope->cpu = &scope->cpus[record->task.cpu];
  weft_run_end (scope, (WeftEndState){ 0 }, FALSE);
  weft_run_begin (scope, record->task.pid, thread, record->task.priority);
}

static void
enter_state (WeftScope *scope, WeftLiveThread *thread, WeftState state)
{
  WeftStateValue value = weft_thread_state (state, WEFT_NO_CPU);
  WeftState before = weft_history_get (thread).state;
  gboolean has_just_left = before == WEFT_STATE_UNKNOWN && thread->last_cpu != WEFT_NO_CPU;

  if (state == WEFT_STATE_PREEMPTED && weft_state_is_waiting (before))
    return;
  if (state == WEFT_STATE_PREEMPTED && has_just_left)
    value.of_thread.cpu = thread->last_cpu;
  else if (state == WEFT_STATE_PREEMPTED)
    {
      value.state = WEFT_STATE_WOKEN;
      value.of_thread.cause =
          weft_scope_add_wakeup (scope, thread->id, WEFT_NO_THREAD, WEFT_CONTEXT_UNKNOWN, 0);
    }

  if (has_just_left && thread->since == scope->record->time)
    {
      weft_history_set (thread, value);
      thread->began_exactly = TRUE;
      thread->ended = state == WEFT_STATE_GONE;
    }
  else
    weft_history_enter (scope->trace, thread, scope->record->time, value, WEFT_EDGE_RECORDED);
  weft_run_queue_update (scope, thread);
}

static void
on_task_state (gpointer state, WeftScope *scope)
{
  const WeftRecord *record = scope->record;
  guint64 number = (guint64) record->task.state;
  const char *letter = number < G_N_ELEMENTS (letters) ? letters[number] : NULL;
  WeftEndState end = weft_end_states_find (
      &scope->end_states, scope->trace, letter != NULL ? weft_text_of (letter) : (WeftText){ 0 });
  WeftLiveThread *thread = weft_thread_table_find (&scope->threads, record->task.pid);

  /* A thread is dead first, and destroyed later. */
  if (thread != NULL && thread->ended && end.state == WEFT_STATE_GONE)
    return;

  scope->has_switches = TRUE;
  scope->trace->root->traits |= WEFT_TRAIT_FOREIGN_KERNEL;
  thread =
      weft_thread_table_ensure (&scope->threads, record->task.pid, record->time, record->task.comm);
  if (number == STATE_RUNNING)
    start_running (scope, thread);
  else if (find_cpu_of (scope, thread) != NULL)
    leave_cpu (scope, find_cpu_of (scope, thread), end);
  else if (thread != NULL && number != STATE_CREATED)
    enter_state (scope, thread, end.state);
  else if (thread != NULL && !thread->has_history)
    thread->birth = record->time;
}

const WeftDecoder weft_state_decoder = {
  .handlers = {
    [WEFT_RECORD_PERF_SWITCH] = on_perf_switch,
    [WEFT_RECORD_TASK_STATE] = on_task_state,
  },
};
