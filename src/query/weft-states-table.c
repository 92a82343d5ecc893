/* SPDX-License-Identifier: MIT */

#include "query/weft-table.h"

#include "analysis/weft-facts.h"

#include <glib/gi18n.h>

static const WeftTableColumn columns[] = {
  { "tid", NULL, WEFT_CELL_ID },
  { "start_ns", NULL, WEFT_CELL_TIME },
  { "end_ns", NULL, WEFT_CELL_TIME },
  { "state", NULL, WEFT_CELL_TEXT },
  { "cpu", NULL, WEFT_CELL_ID },
  { "waker_tid", NULL, WEFT_CELL_ID },
  { "waker_context", NULL, WEFT_CELL_TEXT },
  { "exact", NULL, WEFT_CELL_BOOLEAN },
  { "blocked_reason", NULL, WEFT_CELL_TEXT },
  { "io_wait", NULL, WEFT_CELL_BOOLEAN },
};

static gboolean
next (WeftCursor *cursor, WeftCell *row)
{
  const WeftSpan *span = &cursor->span;

  while (weft_cursor_next_span (cursor, WEFT_TRACK_THREAD))
    {
      if (!weft_filter_has_cpu (cursor->filter, span->cpu))
        continue;

      (row++)->number = weft_trace_get_tid (cursor->trace, span->thread);
      (row++)->number = span->range.start;
      (row++)->number = span->range.end;
      (row++)->text = weft_state_get_name (span->state);
      (row++)->number = span->cpu != WEFT_NO_CPU ? span->cpu : WEFT_UNKNOWN;
      (row++)->number =
          span->has_wakeup
              ? weft_trace_get_tid (cursor->trace, weft_span_get_wakeup (cursor->trace, span).waker)
              : WEFT_UNKNOWN;
      (row++)->text =
          span->has_wakeup
              ? weft_context_get_name (weft_span_get_wakeup (cursor->trace, span).context)
              : NULL;
      (row++)->number = span->exact;
      (row++)->text = span->state == WEFT_STATE_BLOCKED
                          ? weft_trace_get_string (cursor->trace, span->value.of_blocked.reason)
                          : NULL;
      row->number = span->state == WEFT_STATE_BLOCKED && span->value.of_blocked.io_wait != 0
                        ? span->value.of_blocked.io_wait - 1
                        : WEFT_UNKNOWN;
      return TRUE;
    }
  return FALSE;
}

const WeftTable weft_states_table = {
  "states",
  N_ ("What each thread was doing, stretch by stretch"),
  columns,
  G_N_ELEMENTS (columns),
  next,
  .keys = { "start_ns", "end_ns", "tid", "cpu" },
  .get_caveat = weft_trace_get_caveat,
};
