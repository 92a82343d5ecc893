/* SPDX-License-Identifier: MIT */

/* Birth, renaming, exec and exit: which thread a tid is, what it is called, and whose it is. */

#include "domains/sched/weft-sched-domain.h"
#include "import/decode/weft-run-queue.h"

#define KERNEL_CLONE_THREAD 0x10000

void
weft_scope_end_thread (WeftScope *self, WeftLiveThread *thread)
{
  weft_history_enter (self->trace, thread, self->record->time,
                      weft_thread_state (WEFT_STATE_GONE, WEFT_NO_CPU), WEFT_EDGE_INFERRED);
  weft_run_queue_update (self, thread);
}

/* Up to three events report one new thread, and all precede its first state. */
static WeftLiveThread *
ensure_new_thread (WeftScope *scope)
{
  const WeftRecord *record = scope->record;
  WeftLiveThread *thread = weft_thread_table_find (&scope->threads, record->task.pid);

  if (thread != NULL && thread->has_history && !thread->ended)
    weft_scope_end_thread (scope, thread);

  thread =
      weft_thread_table_ensure (&scope->threads, record->task.pid, record->time, record->task.comm);
  if (thread != NULL && !thread->born_in_trace)
    {
      thread->born_in_trace = TRUE;
      thread->birth = record->time;
    }
  return thread;
}

static void
on_birth (gpointer state, WeftScope *scope)
{
  ensure_new_thread (scope);
}

static void
take_process (WeftScope *scope, WeftLiveThread *thread)
{
  if (thread != NULL)
    weft_thread_table_hint (&scope->threads, thread, (WeftText){ 0 }, scope->record->task.process);
}

static void
on_fork (gpointer state, WeftScope *scope)
{
  take_process (scope, ensure_new_thread (scope));
}

static void
on_new_task (gpointer state, WeftScope *scope)
{
  WeftLiveThread *thread = ensure_new_thread (scope);
  gint64 flags = scope->record->task.clone_flags;

  if (thread == NULL || flags == WEFT_UNKNOWN)
    return;

  if ((flags & KERNEL_CLONE_THREAD) == 0)
    weft_thread_table_start_process (&scope->threads, thread);
  else if (scope->writer != NULL && scope->writer->has_process)
    weft_thread_table_join_process (&scope->threads, thread, scope->writer->stored->process);
}

static void
on_rename (gpointer state, WeftScope *scope)
{
  const WeftRecord *record = scope->record;

  /* Some kernels leave the pid out; a thread nearly always renames itself. */
  take_process (scope, weft_thread_table_ensure (&scope->threads,
                                                 record->task.pid != WEFT_UNKNOWN ? record->task.pid
                                                                                  : record->tid,
                                                 record->time, record->task.comm));
}

static void
on_exec (gpointer state, WeftScope *scope)
{
  const WeftRecord *record = scope->record;
  WeftLiveThread *caller = weft_thread_table_find (&scope->threads, record->task.old_pid);

  if (caller == NULL || caller->ended || record->task.old_pid == record->task.pid)
    return;
  if (caller == scope->cpu->thread)
    weft_scope_exchange_tids (scope, record->task.pid);
  else if (weft_history_get (caller).state != WEFT_STATE_RUNNING)
    weft_scope_end_thread (scope, caller);
}

/* The thread runs on after this event, until a switch ends it. */
static void
on_exit_begun (gpointer state, WeftScope *scope)
{
  WeftLiveThread *thread = weft_thread_table_ensure (&scope->threads, scope->record->task.pid,
                                                     scope->record->time, scope->record->task.comm);

  if (thread != NULL)
    thread->exiting = TRUE;
}

/* Comes long after the last switch, when the tid may already be another thread's. It matters only
 * if that switch was lost or its letter was not understood. */
static void
on_free (gpointer state, WeftScope *scope)
{
  WeftLiveThread *thread = weft_thread_table_find (&scope->threads, scope->record->task.pid);

  if (thread != NULL && thread->exiting && !thread->ended
      && weft_history_get (thread).state != WEFT_STATE_RUNNING
      && !weft_state_is_waiting (weft_history_get (thread).state))
    weft_scope_end_thread (scope, thread);
}

const WeftDecoder weft_lifetime_decoder = {
  .handlers = {
    [WEFT_RECORD_NEW_TASK] = on_new_task,
    [WEFT_RECORD_FORK] = on_fork,
    [WEFT_RECORD_EXEC] = on_exec,
    [WEFT_RECORD_WAKEUP_NEW] = on_birth,
    [WEFT_RECORD_RENAME] = on_rename,
    [WEFT_RECORD_EXIT] = on_exit_begun,
    [WEFT_RECORD_FREE] = on_free,
  },
};
