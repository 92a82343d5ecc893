/* SPDX-License-Identifier: MIT */

#include "model/weft-task.h"

#include "model/weft-trace-private.h"

static const WeftTaskPart *
get_part (const WeftTrace *self, WeftThreadId thread)
{
  WeftOffset offset = thread < weft_trace_count_threads (self)
                          ? weft_trace_row (self, threads, WeftThread, thread)->task_part
                          : 0;

  return offset != 0 ? weft_arena_at (&self->arena, offset) : NULL;
}

gboolean
weft_trace_has_tasks (const WeftTrace *self)
{
  return self->root->n_task_processes > 0;
}

gboolean
weft_trace_process_has_tasks (const WeftTrace *self, WeftProcessId process)
{
  return process != WEFT_NO_PROCESS
         && weft_trace_row (self, processes, WeftProcess, process)->has_tasks;
}

const WeftTask *
weft_trace_get_task (const WeftTrace *self, WeftThreadId thread)
{
  const WeftTaskPart *part = get_part (self, thread);

  if (part == NULL || weft_trace_is_thread (self, thread) || part->task.is_job)
    return NULL;
  return weft_trace_process_has_tasks (self, weft_trace_get_thread_process (self, thread))
             ? &part->task
             : NULL;
}

gint64
weft_trace_get_gid (const WeftTrace *self, WeftThreadId thread)
{
  const WeftTask *task = weft_trace_get_task (self, thread);

  return task != NULL ? task->gid : WEFT_UNKNOWN;
}

WeftThreadId
weft_trace_find_task (const WeftTrace *self, gint64 pid, gint64 gid)
{
  g_return_val_if_fail (self != NULL, WEFT_NO_THREAD);

  for (WeftThreadId thread = 0; gid != WEFT_UNKNOWN && thread < weft_trace_count_threads (self);
       thread++)
    if (weft_trace_get_gid (self, thread) == gid && weft_trace_get_thread_pid (self, thread) == pid)
      return thread;
  return WEFT_NO_THREAD;
}

gboolean
weft_trace_is_worker (const WeftTrace *self, WeftThreadId thread)
{
  return get_part (self, thread) != NULL && weft_trace_is_thread (self, thread)
         && weft_trace_has_tasks (self);
}

WeftThreadId
weft_trace_find_worker_task (const WeftTrace *self, WeftThreadId worker, gint64 time, gint64 *until)
{
  const WeftColumn *carried =
      weft_trace_is_worker (self, worker) ? &get_part (self, worker)->carried : NULL;
  guint64 length = carried != NULL ? weft_column_length (carried) : 0;
  guint64 next = length > 0 ? weft_column_count_below (&self->arena, carried, length,
                                                       sizeof (WeftThreadNote), time + 1)
                            : 0;

  *until = next < length ? weft_column_get (&self->arena, carried, WeftThreadNote, next)->key
                         : WEFT_TIME_MAX;
  return next > 0 ? weft_column_get (&self->arena, carried, WeftThreadNote, next - 1)->thread
                  : WEFT_NO_THREAD;
}

WeftThreadId
weft_trace_get_wakeup_writer (const WeftTrace *self, guint64 index)
{
  const WeftColumn *writers = &self->root->task_wakeups;
  guint64 next = weft_column_count_below (&self->arena, writers, weft_column_length (writers),
                                          sizeof (WeftThreadNote), (gint64) index + 1);
  const WeftThreadNote *note =
      next > 0 ? weft_trace_row (self, task_wakeups, WeftThreadNote, next - 1) : NULL;

  return note != NULL && note->key == (gint64) index ? note->thread
                                                     : weft_trace_get_wakeup (self, index).waker;
}

gboolean
weft_task_span_is_pending (const WeftTrace *trace, const WeftSpan *span)
{
  const WeftTask *task = weft_trace_get_task (trace, span->thread);

  return task != NULL && task->submit != WEFT_UNKNOWN && span->state == WEFT_STATE_UNKNOWN
         && span->index == 0;
}

guint64
weft_task_span_widen (const WeftTrace *trace, WeftSpan *span)
{
  guint64 next = span->index + 1;
  WeftSpan part;

  if (!weft_task_state_is_run (span->state))
    return next;

  while (span->value.of_task_run.continues
         && weft_span_get (trace, span->track, span->index - 1, &part))
    *span = part;
  for (next = span->index + 1;
       weft_span_get (trace, span->track, next, &part) && weft_task_state_is_run (part.state)
       && part.value.of_task_run.continues;
       next++)
    {
      span->range.end = part.range.end;
      span->exact = span->exact && part.exact;
    }
  return next;
}

const char *
weft_task_state_get_name (WeftState state)
{
  return state == WEFT_STATE_WOKEN
             ? "ready"
             : weft_state_get_name (weft_task_state_is_run (state) ? WEFT_STATE_RUNNING : state);
}

gboolean
weft_task_span_awaits_inputs (const WeftTrace *trace, const WeftSpan *span)
{
  return span->state == WEFT_STATE_BLOCKED
         && g_strcmp0 (weft_trace_get_string (trace, span->value.of_blocked.reason),
                       WEFT_REASON_DEPENDENCY)
                == 0;
}

guint
weft_trace_count_tasks (const WeftTrace *self)
{
  guint n = 0;

  g_return_val_if_fail (self != NULL, 0);

  for (WeftThreadId thread = 0; thread < weft_trace_count_threads (self); thread++)
    n += weft_trace_get_task (self, thread) != NULL;
  return n;
}

char *
weft_dup_task_block_reason (const char *reason)
{
  char *words = NULL;

  WEFT_FOREACH (domain, weft_domains)
    if (words == NULL && domain->dup_task_block_reason != NULL)
      words = domain->dup_task_block_reason (reason);
  return words;
}
