/* SPDX-License-Identifier: MIT */

#include "domains/ffrt/weft-ffrt-domain.h"
#include "model/weft-task.h"
#include "query/weft-table.h"

#include <glib/gi18n.h>

static const WeftTableColumn columns[] = {
  { "pid", NULL, WEFT_CELL_ID },        { "gid", NULL, WEFT_CELL_ID },
  { "state", NULL, WEFT_CELL_TEXT },    { "start_ns", NULL, WEFT_CELL_TIME },
  { "end_ns", NULL, WEFT_CELL_TIME },   { "worker_tid", NULL, WEFT_CELL_ID },
  { "reason", NULL, WEFT_CELL_TEXT },   { "waker_tid", NULL, WEFT_CELL_ID },
  { "waker_gid", NULL, WEFT_CELL_ID },  { "off_cpu_ns", NULL, WEFT_CELL_DURATION },
  { "exact", NULL, WEFT_CELL_BOOLEAN },
};

static const char *
get_reason (const WeftTrace *trace, const WeftSpan *span)
{
  if (span->state != WEFT_STATE_BLOCKED)
    return weft_task_span_is_pending (trace, span) ? "submitted" : NULL;
  return span->value.of_blocked.reason != 0
             ? weft_trace_get_string (trace, span->value.of_blocked.reason)
             : "unknown";
}

static gboolean
next (WeftCursor *cursor, WeftCell *row)
{
  const WeftTrace *trace = cursor->trace;
  WeftSpan *span = &cursor->span;
  WeftTrackView states;
  gboolean is_run;

  do
    if (!weft_cursor_next_task_span (cursor))
      return FALSE;
  while (span->state == WEFT_STATE_UNKNOWN && weft_range_length (span->range) == 0);

  cursor->position = weft_task_span_widen (trace, span);
  states = weft_trace_view_track (trace, span->track);
  is_run = weft_task_state_is_run (span->state);

  (row++)->number = weft_trace_get_thread_pid (trace, span->thread);
  (row++)->number = weft_trace_get_gid (trace, span->thread);
  (row++)->text = weft_task_state_get_name (span->state);
  (row++)->number = span->range.start;
  (row++)->number = span->range.end;
  (row++)->number =
      is_run ? weft_trace_get_tid (trace, span->value.of_task_run.worker) : WEFT_UNKNOWN;
  (row++)->text = get_reason (trace, span);
  (row++)->number = span->has_wakeup ? weft_trace_get_tid (
                        trace, weft_trace_get_wakeup_writer (trace, span->value.of_thread.cause))
                                     : WEFT_UNKNOWN;
  (row++)->number = span->has_wakeup
                        ? weft_trace_get_gid (trace, weft_span_get_wakeup (trace, span).waker)
                        : WEFT_UNKNOWN;
  (row++)->number = is_run
                        ? weft_range_length (span->range)
                              - weft_state_track_sum (&states, span->range).time[WEFT_STATE_RUNNING]
                        : WEFT_UNKNOWN;
  row->number = span->exact;
  return TRUE;
}

const WeftTable weft_task_states_table = {
  "task-states",
  N_ ("What each FFRT task was doing, stretch by stretch"),
  columns,
  G_N_ELEMENTS (columns),
  next,
  .keys = { "start_ns", "end_ns", .pid = "pid", "gid" },
  .get_caveat = weft_ffrt_get_caveat,
};
