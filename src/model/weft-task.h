/* SPDX-License-Identifier: MIT */

/* Tasks: coroutines that run on whichever worker thread is free.
 *
 * A task is stored as a thread with no tid, so rows, slices, wake-ups and Why serve both. Its
 * states are "woken" while it is ready, "blocked", and three that make up a run: "running", and
 * "preempted" or "sleeping" while the worker is off the CPU.
 *
 * Any thread may call these. The trace owns what they return, except from a "dup" function. */

#pragma once

#include "model/weft-lane.h"
#include "model/weft-span.h"

/* Two of the reasons for which a task blocks. */
#define WEFT_REASON_DEPENDENCY "dependency"
#define WEFT_REASON_SLEEP "sleep"

gboolean weft_trace_has_tasks (const WeftTrace *self);
gboolean weft_trace_process_has_tasks (const WeftTrace *self, WeftProcessId process);

guint weft_trace_count_tasks (const WeftTrace *self);

/* NULL for a thread, and for an id that looked like a task's and was not. */
const WeftTask *weft_trace_get_task (const WeftTrace *self, WeftThreadId thread);

/* WEFT_UNKNOWN for what is no task. */
gint64 weft_trace_get_gid (const WeftTrace *self, WeftThreadId thread);

static inline gboolean
weft_trace_is_thread_or_task (const WeftTrace *self, WeftThreadId thread)
{
  return weft_trace_is_thread (self, thread) || weft_trace_get_task (self, thread) != NULL;
}

/* The tid or the gid. */
static inline gint64
weft_trace_get_own_id (const WeftTrace *self, WeftThreadId thread)
{
  return MAX (weft_trace_get_tid (self, thread), weft_trace_get_gid (self, thread));
}

/* WEFT_NO_THREAD if there is none. */
WeftThreadId weft_trace_find_task (const WeftTrace *self, gint64 pid, gint64 gid);

gboolean weft_trace_is_worker (const WeftTrace *self, WeftThreadId thread);

/* The task that a worker runs at `time`, or WEFT_NO_THREAD. `until` is set to when that changes. */
WeftThreadId weft_trace_find_worker_task (const WeftTrace *self, WeftThreadId worker, gint64 time,
                                          gint64 *until);

/* The thread that wrote a wake-up: its waker, or the worker if the waker is a task. */
WeftThreadId weft_trace_get_wakeup_writer (const WeftTrace *self, guint64 index);

static inline gboolean
weft_task_state_is_run (WeftState state)
{
  return state == WEFT_STATE_RUNNING || state == WEFT_STATE_PREEMPTED
         || state == WEFT_STATE_SLEEPING;
}

/* Whether a span is the time between a task's submission and anything else that is known of it. */
gboolean weft_task_span_is_pending (const WeftTrace *trace, const WeftSpan *span);

/* Widens one part of a task's run to the whole. Returns the index of the span after it. */
guint64 weft_task_span_widen (const WeftTrace *trace, WeftSpan *span);

/* The word in tables: "running", "ready", "blocked" or "unknown". */
const char *weft_task_state_get_name (WeftState state);

/* Whether the task is blocked on its dependencies, before its first run. */
gboolean weft_task_span_awaits_inputs (const WeftTrace *trace, const WeftSpan *span);

/* For people: what a task with this reason waits for, such as "a mutex". `reason` may be NULL. */
char *weft_dup_task_block_reason (const char *reason);
