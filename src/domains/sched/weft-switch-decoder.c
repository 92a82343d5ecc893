/* SPDX-License-Identifier: MIT */

/* sched_switch: who runs on each CPU, and the state in which a thread leaves it. */

#include "analysis/weft-priority.h"
#include "domains/sched/weft-sched-domain.h"
#include "import/decode/weft-runs.h"
#include "model/weft-kernel-threads.h"

/* Other kernels write ftrace's text too, and only the name of idle tells them from Linux. */
static void
detect_kernel_from_idle (WeftScope *scope, WeftText name)
{
  WeftTrace *trace = scope->trace;
  if (name.length == 0)
    return;

  scope->has_met_idle = TRUE;
  if (weft_text_has_prefix (name, WEFT_HARMONY_IDLE))
    trace->root->traits |= WEFT_TRAIT_HARMONY_KERNEL | WEFT_TRAIT_HIGH_PRIORITY_IS_URGENT;
  /* NuttX has three names for it. */
  else if (weft_text_has_prefix (name, WEFT_NUTTX_IDLE) || weft_text_has_prefix (name, "Idle Task")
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

  return record->sched_switch.next_prio > WEFT_DEADLINE_PRIORITY && !weft_comm_is_stopper (next)
         && !weft_trace_has_trait (scope->trace, WEFT_TRAIT_HIGH_PRIORITY_IS_URGENT);
}

void
weft_scope_decode_switch (WeftScope *scope)
{
  const WeftRecord *record = scope->record;
  WeftLiveCpu *cpu = scope->cpu;
  gint64 prev_tid =
      record->sched_switch.prev_pid != WEFT_UNKNOWN ? record->sched_switch.prev_pid : cpu->tid;
  gint64 next_tid = record->sched_switch.next_pid;
  WeftLiveThread *prev = weft_thread_table_ensure (&scope->threads, prev_tid, record->time,
                                                   record->sched_switch.prev_comm);
  WeftEndState end =
      weft_end_states_find (&scope->end_states, scope->trace, record->sched_switch.prev_state);

  scope->has_switches = cpu->has_switches = TRUE;
  if (G_UNLIKELY (!scope->has_met_idle) && (prev_tid == 0 || next_tid == 0))
    detect_kernel_from_idle (scope, prev_tid == 0 ? record->sched_switch.prev_comm
                                                  : record->sched_switch.next_comm);
  if (G_UNLIKELY (end.is_64))
    end.state = prev != NULL && prev->exiting ? WEFT_STATE_GONE : scope->end_states.meaning_of_64;

  if (G_UNLIKELY (prev_tid != cpu->tid || prev != cpu->thread))
    weft_run_infer (scope, prev, prev_tid, record->sched_switch.prev_prio, record->time);
  if (G_UNLIKELY (prev_tid == 0 && end.state != WEFT_STATE_PREEMPTED)
      && record->sched_switch.prev_state.data != NULL)
    weft_scope_report (scope, WEFT_PROBLEM_SHIFTED_STATES, NULL);

  cpu->prev_tid = prev_tid;
  weft_run_end (scope, end,
                G_UNLIKELY (record->sched_switch.prev_prio == WEFT_DEADLINE_PRIORITY)
                    && end.state == WEFT_STATE_PREEMPTED && is_throttled_deadline_thread (scope));
  weft_run_begin (scope, next_tid,
                  weft_thread_table_ensure (&scope->threads, next_tid, record->time,
                                            record->sched_switch.next_comm),
                  record->sched_switch.next_prio);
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

  weft_run_end (scope, (WeftEndState){ .state = WEFT_STATE_GONE }, FALSE);
  if (after != NULL)
    {
      after->birth = scope->record->time;
      if (name != NULL)
        weft_thread_table_rename (&scope->threads, after, after->birth, weft_text_of (name));
      if (before->has_process)
        weft_thread_table_join_process (&scope->threads, after, before->stored->process);
    }
  weft_run_begin (scope, tid, after, priority);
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
  WeftLiveThread *thread = weft_thread_table_find (&scope->threads, scope->record->blocked.pid);
  WeftText caller = scope->record->blocked.caller;
  gint64 io_wait = scope->record->blocked.io_wait;
  WeftItem *blocked = thread != NULL && thread->last_blocked != 0 ? weft_track_get_open (
                          &scope->trace->arena, &thread->stored->states, thread->last_blocked - 1)
                                                                  : NULL;
  WeftStateValue value;

  if (blocked == NULL || weft_history_get (thread).state == WEFT_STATE_RUNNING)
    return;

  value.bits = weft_item_value (blocked);
  if (value.state != WEFT_STATE_BLOCKED)
    return;
  value.of_blocked.io_wait = io_wait == WEFT_UNKNOWN ? WEFT_IO_WAIT_UNKNOWN
                             : io_wait != 0          ? WEFT_IO_WAIT_YES
                                                     : WEFT_IO_WAIT_NO;
  value.of_blocked.reason = weft_trace_intern (scope->trace, weft_text_split (&caller, '+'));
  weft_item_set_value (blocked, value.bits);
  if (blocked == thread->open)
    thread->now = value;
}

static void
add_cpu (gpointer state, WeftScope *scope)
{
  weft_run_open (scope->trace, scope->cpu, scope->cpu->last_time, WEFT_UNKNOWN, NULL, WEFT_UNKNOWN,
                 FALSE);
}

/* No switch will come to name a thread that is writing events on a CPU that should be idle. */
static void
infer_missing_switch (WeftScope *scope)
{
  WeftLiveCpu *cpu = scope->cpu;
  WeftLiveThread *thread =
      cpu->tid == 0 ? weft_thread_table_find (&scope->threads, cpu->other_writer) : NULL;

  if (thread != NULL && !thread->ended
      && (!thread->has_history || thread->since <= cpu->other_writer_since))
    weft_run_infer (scope, thread, thread->tid, WEFT_UNKNOWN, cpu->other_writer_since);
}

static void
lose (gpointer state, WeftScope *scope)
{
  WeftLiveCpu *cpu = scope->cpu;

  infer_missing_switch (scope);
  if (cpu->thread != NULL)
    cpu->thread->early_wakeup = 0;
  weft_run_abandon (scope->trace, cpu, MAX (cpu->last_time, cpu->open->start), TRUE);
  cpu->seen_until = cpu->gap_end = scope->record->time;
  cpu->other_writer = cpu->prev_tid = WEFT_UNKNOWN;
}

static void
finish (gpointer state, WeftScope *scope)
{
  for (scope->cpu = scope->cpus; scope->cpu < scope->cpus + scope->n_cpus; scope->cpu++)
    infer_missing_switch (scope);
  weft_run_queues_flush (scope);

  for (guint i = 0; i < scope->threads.threads->len; i++)
    {
      WeftLiveThread *thread = scope->threads.threads->pdata[i];

      if (thread->stored->is_task)
        continue;
      if (!thread->has_history)
        weft_history_begin (scope->trace, thread);
      /* The meaning of prev_state 64 may have become known only after the thread left its CPU. */
      else if (weft_history_length (thread) == thread->in_state_64 && !thread->ended)
        weft_history_set (thread, weft_thread_state (scope->end_states.meaning_of_64, WEFT_NO_CPU));
      else if (scope->has_switches)
        weft_history_doubt_wait (scope, thread);
      else if (!thread->ended)
        weft_history_set_unknown (thread);
    }
}

const WeftDecoder weft_switch_decoder = {
  .handlers = { [WEFT_RECORD_BLOCKED_REASON] = on_blocked_reason },
  .add_cpu = add_cpu,
  .lose = lose,
  .finish = finish,
};
