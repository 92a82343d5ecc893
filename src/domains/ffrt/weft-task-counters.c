/* SPDX-License-Identifier: MIT */

/* How many of a process's tasks are in each state. An id can turn out to be no task's long after
 * its first marks, so these are summed once the trace has ended. */

#include "domains/ffrt/weft-ffrt-decoder.h"

typedef enum
{
  WEFT_TASKS_TOTAL,
  WEFT_TASKS_PENDING,
  WEFT_TASKS_READY,
  WEFT_TASKS_RUNNING,
  WEFT_TASKS_BLOCKED,
  WEFT_N_TASK_COUNTERS,
} WeftTaskCounter;

static const char *const names[WEFT_N_TASK_COUNTERS] = { "FFRT tasks", "FFRT pending", "FFRT ready",
                                                         "FFRT running", "FFRT blocked" };

typedef struct
{
  gint64 time;
  WeftProcessId process;
  gint16 counter;
  gint16 step;
} Change;

static int
compare_changes (gconstpointer first, gconstpointer second)
{
  const Change *a = first, *b = second;

  if (a->process != b->process)
    return WEFT_COMPARE (a->process, b->process);
  return a->counter != b->counter ? a->counter - b->counter : WEFT_COMPARE (a->time, b->time);
}

/* WEFT_TASKS_TOTAL if it counts only there. */
static WeftTaskCounter
get_counter (const WeftTrace *trace, const WeftSpan *span)
{
  if (span->state == WEFT_STATE_UNKNOWN)
    return weft_task_span_is_pending (trace, span) ? WEFT_TASKS_PENDING : WEFT_TASKS_TOTAL;
  if (span->state != WEFT_STATE_BLOCKED)
    return span->state == WEFT_STATE_WOKEN ? WEFT_TASKS_READY : WEFT_TASKS_RUNNING;
  /* A task that waits for its inputs has never been queued. */
  return weft_task_span_awaits_inputs (trace, span) ? WEFT_TASKS_PENDING : WEFT_TASKS_BLOCKED;
}

static void
list_changes (const WeftTrace *trace, WeftThreadId task, GArray *changes)
{
  WeftProcessId process = weft_trace_get_thread_process (trace, task);
  gint64 finish = weft_trace_get_task (trace, task)->finish;
  WeftTaskCounter present = WEFT_TASKS_TOTAL;
  WeftSpan span;

  for (guint64 i = 0; weft_span_get (trace, (WeftTrackId){ WEFT_TRACK_THREAD, task }, i, &span);
       i++)
    {
      WeftTaskCounter counter = get_counter (trace, &span);

      if (i == 0)
        g_array_append_vals (changes, &(Change){ span.range.start, process, WEFT_TASKS_TOTAL, 1 },
                             1);
      if (counter != present && present != WEFT_TASKS_TOTAL)
        g_array_append_vals (changes, &(Change){ span.range.start, process, present, -1 }, 1);
      if (counter != present && counter != WEFT_TASKS_TOTAL)
        g_array_append_vals (changes, &(Change){ span.range.start, process, counter, 1 }, 1);
      present = counter;
    }

  if (finish != WEFT_UNKNOWN)
    g_array_append_vals (
        changes,
        (Change[]){ { finish, process, WEFT_TASKS_TOTAL, -1 }, { finish, process, present, -1 } },
        present != WEFT_TASKS_TOTAL ? 2 : 1);
}

static gboolean
is_same_counter (const Change *a, const Change *b)
{
  return a->process == b->process && a->counter == b->counter;
}

void
weft_count_tasks (WeftScope *scope)
{
  g_autoptr (GArray) changes = g_array_new (FALSE, FALSE, sizeof (Change));
  WeftTrace *trace = scope->trace;
  WeftLaneWriter lane = { 0 };
  gint64 count = 0;

  weft_trace_publish (trace, trace->last_time);
  for (WeftThreadId thread = 0; thread < weft_trace_count_threads (trace); thread++)
    if (weft_trace_get_task (trace, thread) != NULL)
      list_changes (trace, thread, changes);
  g_array_sort (changes, compare_changes);

  for (guint i = 0; i < changes->len && weft_scope_make_room (scope); i++)
    {
      const Change *change = &g_array_index (changes, Change, i);

      if (i == 0 || !is_same_counter (change - 1, change))
        {
          lane =
              weft_lane_writer (trace, WEFT_LANE_COUNTER, WEFT_OWNER_PROCESS, change->process,
                                weft_trace_intern (trace, weft_text_of (names[change->counter])));
          lane.stored->task_counter = (guint8) (change->counter + 1);
          count = 0;
        }
      count += change->step;
      if (i + 1 == changes->len || !is_same_counter (change, change + 1)
          || change[1].time != change->time)
        weft_lane_writer_sample (&lane, trace, change->time, weft_number_of (count));
    }
}
