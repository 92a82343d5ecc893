/* SPDX-License-Identifier: MIT */

#include "query/weft-runs-table.h"

#include "analysis/weft-facts.h"

#include <glib/gi18n.h>

enum
{
  CPU,
  START,
  END,
  TID,
  PRIORITY,
  END_STATE,
  EXACT,
};

static const WeftTableColumn columns[] = {
  { "cpu", NULL, WEFT_CELL_ID },        { "start_ns", NULL, WEFT_CELL_TIME },
  { "end_ns", NULL, WEFT_CELL_TIME },   { "tid", NULL, WEFT_CELL_ID },
  { "priority", NULL, WEFT_CELL_ID },   { "end_state", NULL, WEFT_CELL_TEXT },
  { "exact", NULL, WEFT_CELL_BOOLEAN }, { "name", NULL, WEFT_CELL_TEXT },
};

WeftCell
weft_run_get_cell (const WeftTrace *trace, const WeftSpan *run, guint column)
{
  switch (column)
    {
    case CPU:
      return (WeftCell){ run->cpu };
    case START:
      return (WeftCell){ run->range.start };
    case END:
      return (WeftCell){ run->range.end };
    case TID:
      return (WeftCell){ weft_trace_get_tid (trace, run->thread) };
    case PRIORITY:
      return (WeftCell){ run->value.of_cpu.priority != WEFT_NO_PRIORITY ? run->value.of_cpu.priority
                                                                        : WEFT_UNKNOWN };
    case END_STATE:
      return (WeftCell){ .text = weft_trace_get_end_state (trace, run->value) };
    case EXACT:
      return (WeftCell){ run->exact };
    default:
      return (WeftCell){ .text = weft_trace_get_thread_name (trace, run->thread, WEFT_TIME_MAX) };
    }
}

static gboolean
next (WeftCursor *cursor, WeftCell *row)
{
  const WeftSpan *run = &cursor->span;

  while (weft_cursor_next_span (cursor, WEFT_TRACK_CPU))
    if (run->state == WEFT_STATE_RUNNING
        && weft_filter_matches_thread (cursor->filter, cursor->trace, run->thread))
      {
        for (guint i = 0; i < G_N_ELEMENTS (columns); i++)
          row[i] = weft_run_get_cell (cursor->trace, run, i);
        return TRUE;
      }
  return FALSE;
}

const WeftTable weft_runs_table = {
  "runs",
  N_ ("What ran on each CPU"),
  columns,
  G_N_ELEMENTS (columns),
  next,
  .keys = { "start_ns", "end_ns", "tid", "cpu" },
  .get_caveat = weft_trace_get_caveat,
};
