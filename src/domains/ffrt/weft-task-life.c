/* SPDX-License-Identifier: MIT */

/* A task's states: submitted, perhaps blocked on its inputs, and then ready, running and blocked in
 * turn until it finishes. A mark that does not fit the state shows that others were lost. */

#include "domains/ffrt/weft-ffrt-decoder.h"
#include "import/decode/weft-call-stack.h"
#include "import/decode/weft-history.h"

typedef void (*ApplyFunc) (WeftFfrt *self, WeftScope *scope, WeftLiveTask *task,
                           const WeftFfrtMark *mark);

void
weft_ffrt_note_role (WeftScope *scope, guint64 event, WeftTaskRole role, const WeftLiveTask *task)
{
  weft_column_append (
      &scope->trace->arena, weft_trace_get_domain_data (scope->trace, &weft_ffrt_domain),
      WeftTaskMark,
      (WeftTaskMark){ event, task->thread->id,
                      task->worker != NULL ? task->worker->thread->id : WEFT_NO_THREAD, role });
}

static WeftTaskPart *
add_part (WeftTrace *trace, WeftLiveThread *thread, WeftTaskPart content)
{
  WeftOffset offset = weft_arena_alloc (&trace->arena, sizeof content);
  WeftTaskPart *part = memcpy (weft_arena_at (&trace->arena, offset), &content, sizeof content);

  thread->stored->task_part = offset;
  return part;
}

static WeftLiveWorker *
ensure_worker (WeftFfrt *self, WeftScope *scope)
{
  WeftLiveWorker *worker = weft_ffrt_find_worker (self, scope->writer);

  if (worker != NULL)
    return worker;

  worker = g_new0 (WeftLiveWorker, 1);
  worker->thread = scope->writer;
  worker->carried = &add_part (scope->trace, scope->writer, (WeftTaskPart){ 0 })->carried;
  worker->held = g_array_new (FALSE, FALSE, sizeof (WeftHeldBegin));
  if (scope->writer->id >= self->workers->len)
    g_ptr_array_set_size (self->workers, (int) scope->writer->id + 1);
  return self->workers->pdata[scope->writer->id] = worker;
}

void
weft_ffrt_join_label (WeftFfrt *self, WeftLiveTask *task, WeftString label)
{
  WeftTaskKey key = { label, task->key.process };
  const WeftLiveThread *first = g_hash_table_lookup (self->labels, &key);

  if (first == NULL)
    g_hash_table_insert (self->labels, g_memdup2 (&key, sizeof key), task->thread);
  task->stored->first_of_label = first != NULL ? first->id : task->thread->id;
}

static gboolean
start_task (WeftFfrt *self, WeftScope *scope, WeftLiveTask *task, WeftTaskKey key)
{
  WeftLiveThread *thread = weft_thread_table_add_task (&scope->threads, (WeftProcessId) key.process,
                                                       scope->record->time);

  if (thread == NULL)
    return FALSE;
  *task = (WeftLiveTask){ key, thread,
                          &add_part (scope->trace, thread,
                                     (WeftTaskPart){ .task = { key.gid, WEFT_UNKNOWN, WEFT_UNKNOWN,
                                                               WEFT_UNKNOWN, WEFT_UNKNOWN } })
                               ->task };
  weft_history_begin (scope->trace, thread);
  task->stored->first_of_label = thread->id;
  return TRUE;
}

/* NULL if the mark is to change nothing. */
static WeftLiveTask *
ensure_task (WeftFfrt *self, WeftScope *scope, const WeftFfrtMark *mark, WeftTaskKey key)
{
  WeftLiveTask *task = g_hash_table_lookup (self->tasks, &key);
  WeftLiveTask fresh;

  if (task == NULL)
    {
      if (!start_task (self, scope, &fresh, key))
        return NULL;
      g_hash_table_add (self->tasks, task = g_memdup2 (&fresh, sizeof fresh));
    }
  else if (task->stored->is_job
           || (task->thread->ended
               && !((mark->kind == WEFT_FFRT_SUBMIT || mark->kind == WEFT_FFRT_RUN)
                    && start_task (self, scope, task, key))))
    return NULL;

  if (mark->kind != WEFT_FFRT_REASON && mark->word.data != NULL && !task->thread->named)
    {
      weft_thread_table_hint (&scope->threads, task->thread, mark->word, 0);
      weft_ffrt_join_label (self, task, weft_trace_intern (scope->trace, mark->word));
    }
  return task;
}

static WeftState
get_state (const WeftLiveTask *task)
{
  return weft_history_get (task->thread).state;
}

static void
enter (WeftScope *scope, WeftLiveTask *task, WeftStateValue value, gboolean is_expected)
{
  /* A first mark that gives a state leaves no unknown time before it. */
  if (weft_history_length (task->thread) == 1 && task->submission == 0
      && task->thread->birth == scope->record->time && get_state (task) == WEFT_STATE_UNKNOWN
      && value.state != WEFT_STATE_GONE)
    {
      weft_history_set (task->thread, value);
      task->thread->began_exactly = TRUE;
    }
  else
    weft_history_enter (scope->trace, task->thread, scope->record->time, value,
                        is_expected ? WEFT_EDGE_RECORDED : WEFT_EDGE_BEGINS_EXACTLY);
  task->submission = 0;
}

static void
carry (WeftScope *scope, WeftLiveWorker *worker, WeftLiveTask *task)
{
  weft_column_append (
      &scope->trace->arena, worker->carried, WeftThreadNote,
      (WeftThreadNote){ scope->record->time, task != NULL ? task->thread->id : WEFT_NO_THREAD });
  worker->task = task;
  worker->finished = NULL;
  worker->phase = WEFT_WORKER_ENTERING;
}

/* Takes the task off its worker, if it has one. Returns whether this mark was expected to end
 * the run. */
static gboolean
end_run (WeftScope *scope, WeftLiveTask *task, gboolean is_end_mark)
{
  WeftLiveWorker *worker = task->worker;

  if (worker == NULL)
    return FALSE;

  is_end_mark = is_end_mark && worker->thread == scope->writer;
  weft_worker_release_begins (worker, scope);
  weft_ffrt_note_role (scope, scope->event,
                       is_end_mark ? WEFT_TASK_ROLE_LEAVE : WEFT_TASK_ROLE_AFTER_LOSS, task);
  if (!is_end_mark)
    {
      weft_call_stack_cut (worker->thread, scope->trace, scope->record->time, worker->outer_depth);
      weft_scope_report (scope, weft_problem_kind_of (&weft_missing_task_mark), NULL);
    }
  carry (scope, worker, NULL);
  task->worker = NULL;
  return is_end_mark;
}

static void
lose_state (WeftScope *scope, WeftLiveTask *task)
{
  enter (scope, task, weft_thread_state (WEFT_STATE_UNKNOWN, WEFT_NO_CPU), FALSE);
}

/* A worker wakes the waiters of a finished task after its run is over. */
static WeftThreadId
find_waker (WeftFfrt *self, WeftScope *scope, const WeftLiveTask *task)
{
  const WeftLiveWorker *worker = weft_ffrt_find_worker (self, scope->writer);
  const WeftBlockReason *reason =
      worker != NULL && worker->finished != NULL && get_state (task) == WEFT_STATE_BLOCKED
          ? weft_block_reason_find (weft_trace_get_string (scope->trace, task->reason))
          : NULL;

  return reason != NULL && reason->awaits_finish ? worker->finished->thread->id
                                                 : weft_ffrt_get_actor (self, scope->writer)->id;
}

static guint64
add_wakeup (WeftFfrt *self, WeftScope *scope, const WeftLiveTask *task)
{
  guint64 index = weft_scope_add_wakeup (scope, task->thread->id, find_waker (self, scope, task),
                                         WEFT_CONTEXT_TASK, 0);

  weft_trace_append (scope->trace, task_wakeups, WeftThreadNote,
                     (WeftThreadNote){ (gint64) index, scope->writer->id });
  return index;
}

static WeftStateValue
ready_by (guint64 wakeup)
{
  WeftStateValue value = weft_thread_state (WEFT_STATE_WOKEN, WEFT_NO_CPU);

  value.of_thread.cause = wakeup;
  return value;
}

static void
become_ready (WeftFfrt *self, WeftScope *scope, WeftLiveTask *task)
{
  enter (scope, task, ready_by (add_wakeup (self, scope, task)),
         !weft_task_state_is_run (get_state (task)));
  task->reason = 0;
}

static void
become_blocked (WeftScope *scope, WeftLiveTask *task, gboolean is_expected)
{
  WeftStateValue value = weft_thread_state (WEFT_STATE_BLOCKED, WEFT_NO_CPU);

  value.of_blocked.reason = task->reason;
  enter (scope, task, value, is_expected);
}

static void
on_submit (WeftFfrt *self, WeftScope *scope, WeftLiveTask *task, const WeftFfrtMark *mark)
{
  if (task->stored->submit != WEFT_UNKNOWN)
    return;
  task->stored->submit = scope->record->time;
  if (task->thread->birth == scope->record->time && get_state (task) == WEFT_STATE_UNKNOWN)
    task->submission = add_wakeup (self, scope, task) + 1;
}

static void
on_ready (WeftFfrt *self, WeftScope *scope, WeftLiveTask *task, const WeftFfrtMark *mark)
{
  if (task->stored->first_ready == WEFT_UNKNOWN && task->stored->first_run == WEFT_UNKNOWN)
    task->stored->first_ready = scope->record->time;
  if (task->worker == NULL && get_state (task) != WEFT_STATE_WOKEN)
    become_ready (self, scope, task);
}

static void
on_wake (WeftFfrt *self, WeftScope *scope, WeftLiveTask *task, const WeftFfrtMark *mark)
{
  end_run (scope, task, FALSE);
  if (get_state (task) == WEFT_STATE_WOKEN)
    {
      weft_history_set_unknown (task->thread);
      weft_scope_report (scope, weft_problem_kind_of (&weft_missing_task_mark), NULL);
    }
  weft_ffrt_note_role (scope, scope->event, WEFT_TASK_ROLE_WAKE, task);
  become_ready (self, scope, task);
}

static WeftStateValue
run_part (WeftState state, guint cpu, const WeftLiveWorker *worker, gboolean continues)
{
  WeftStateValue value = weft_thread_state (state, cpu);

  value.of_task_run.worker = worker->thread->id;
  value.of_task_run.continues = continues;
  return value;
}

static void
drop_lost_task (WeftScope *scope, WeftLiveWorker *worker)
{
  WeftLiveTask *lost = worker->task;

  if (lost == NULL)
    return;
  end_run (scope, lost, FALSE);
  lose_state (scope, lost);
}

static void
on_run (WeftFfrt *self, WeftScope *scope, WeftLiveTask *task, const WeftFfrtMark *mark)
{
  WeftLiveWorker *worker = ensure_worker (self, scope);

  end_run (scope, task, FALSE);
  drop_lost_task (scope, worker);

  /* Some builds write no ready mark. */
  if (task->submission != 0)
    {
      weft_history_set (task->thread, ready_by (task->submission - 1));
      task->thread->began_exactly = TRUE;
    }
  if (task->stored->first_run == WEFT_UNKNOWN)
    task->stored->first_run = scope->record->time;

  enter (scope, task, run_part (WEFT_STATE_RUNNING, scope->cpu->number, worker, FALSE),
         get_state (task) == WEFT_STATE_WOKEN);
  carry (scope, worker, task);
  worker->outer_depth = weft_call_stack_get_depth (worker->thread);
  task->worker = worker;
  task->reason = 0;
  weft_ffrt_note_role (scope, scope->event, WEFT_TASK_ROLE_RUN, task);
}

static void
on_job (WeftFfrt *self, WeftScope *scope, WeftLiveTask *task, const WeftFfrtMark *mark)
{
  task->stored->is_job = task->stored->first_run == WEFT_UNKNOWN;
}

static void
on_reason (WeftFfrt *self, WeftScope *scope, WeftLiveTask *task, const WeftFfrtMark *mark)
{
  task->reason = weft_trace_intern (scope->trace, mark->word);
  if (task->worker == NULL && weft_text_is (mark->word, WEFT_REASON_DEPENDENCY))
    become_blocked (scope, task, TRUE);
  else if (task->worker == NULL && get_state (task) != WEFT_STATE_UNKNOWN)
    {
      lose_state (scope, task);
      weft_scope_report (scope, weft_problem_kind_of (&weft_missing_task_mark), NULL);
    }
}

static void
on_block (WeftFfrt *self, WeftScope *scope, WeftLiveTask *task, const WeftFfrtMark *mark)
{
  task->stored->n_block_marks++;
  become_blocked (scope, task, end_run (scope, task, TRUE));
}

static void
on_finish (WeftFfrt *self, WeftScope *scope, WeftLiveTask *task, const WeftFfrtMark *mark)
{
  WeftLiveWorker *worker = task->worker;
  gboolean ended_run = end_run (scope, task, TRUE);

  weft_call_stack_cut (task->thread, scope->trace, scope->record->time, 0);
  g_clear_pointer (&task->begins, g_byte_array_unref);
  enter (scope, task, weft_thread_state (WEFT_STATE_GONE, WEFT_NO_CPU), ended_run);
  task->stored->finish = scope->record->time;
  if (ended_run)
    worker->finished = task;
}

static void
show_tasks (WeftScope *scope, WeftProcessId process, gboolean shown)
{
  WeftProcess *stored = weft_trace_row (scope->trace, processes, WeftProcess, process);

  scope->trace->root->n_task_processes += (guint) shown - (guint) stored->has_tasks;
  stored->has_tasks = shown;
}

/* Any program might write "P 12", or finish an async slice called "R". */
static gboolean
proves_ffrt (const WeftFfrtMark *mark, const WeftLiveTask *task)
{
  return mark->kind == WEFT_FFRT_RUN || mark->kind == WEFT_FFRT_REASON
         || mark->kind == WEFT_FFRT_WAKE || mark->kind == WEFT_FFRT_JOB
         || (mark->kind == WEFT_FFRT_READY && task->stored->submit != WEFT_UNKNOWN);
}

void
weft_ffrt_apply (WeftFfrt *self, WeftScope *scope, const WeftFfrtMark *mark, WeftProcessId process)
{
  static const ApplyFunc funcs[WEFT_N_FFRT_KINDS] = {
    [WEFT_FFRT_SUBMIT] = on_submit, [WEFT_FFRT_READY] = on_ready,   [WEFT_FFRT_RUN] = on_run,
    [WEFT_FFRT_JOB] = on_job,       [WEFT_FFRT_REASON] = on_reason, [WEFT_FFRT_BLOCK] = on_block,
    [WEFT_FFRT_FINISH] = on_finish, [WEFT_FFRT_WAKE] = on_wake,
  };
  WeftLiveTask *task;

  if (funcs[mark->kind] == NULL
      || g_hash_table_contains (self->recovered, GUINT_TO_POINTER (process)))
    return;
  if (mark->kind == WEFT_FFRT_JOB)
    {
      drop_lost_task (scope, ensure_worker (self, scope));
      ensure_worker (self, scope)->finished = NULL;
    }
  if ((task = ensure_task (self, scope, mark, (WeftTaskKey){ mark->gid, process })) == NULL)
    return;

  funcs[mark->kind](self, scope, task, mark);
  if (proves_ffrt (mark, task))
    show_tasks (scope, process, TRUE);
}

/* Text that was rewritten for other viewers hands the CPU to the task at once. */
static gboolean
is_recovered (const WeftScope *scope, const WeftLiveTask *task)
{
  const char *label = weft_trace_get_thread_name (scope->trace, task->thread->id, WEFT_TIME_MAX);

  return task->thread->since == scope->record->time
         && !weft_history_get (task->thread).of_task_run.continues && label != NULL
         && (weft_text_is (scope->record->sched_switch.next_comm, label)
             || scope->cpu->tid
                    == weft_ffrt_make_up_tid (
                        weft_trace_get_pid (scope->trace, (WeftProcessId) task->key.process),
                        task->key.gid))
         && scope->cpu->tid != 0 && weft_text_is (scope->record->sched_switch.prev_state, "S");
}

void
weft_ffrt_follow_switch (gpointer data, WeftScope *scope)
{
  WeftFfrt *self = data;
  WeftLiveWorker *prev =
      weft_ffrt_find_worker (self, weft_thread_table_find (&scope->threads, scope->cpu->prev_tid));
  WeftLiveWorker *next = weft_ffrt_find_worker (self, scope->cpu->thread);

  if (prev != NULL && prev->task != NULL && is_recovered (scope, prev->task))
    {
      g_hash_table_add (self->recovered, GUINT_TO_POINTER (prev->task->key.process));
      show_tasks (scope, (WeftProcessId) prev->task->key.process, FALSE);
      end_run (scope, prev->task, TRUE);
    }
  if (prev != NULL && prev->task != NULL && get_state (prev->task) == WEFT_STATE_RUNNING)
    enter (scope, prev->task,
           run_part (weft_history_get (prev->thread).state == WEFT_STATE_PREEMPTED
                         ? WEFT_STATE_PREEMPTED
                         : WEFT_STATE_SLEEPING,
                     WEFT_NO_CPU, prev, TRUE),
           TRUE);
  if (next != NULL && next->task != NULL)
    enter (scope, next->task, run_part (WEFT_STATE_RUNNING, scope->cpu->number, next, TRUE),
           get_state (next->task) != WEFT_STATE_RUNNING);
}
