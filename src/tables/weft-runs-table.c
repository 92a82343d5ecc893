/* SPDX-License-Identifier: MIT */

#include "tables/weft-table.h"

#include <glib/gi18n.h>

static const WeftTableColumn columns[] = {
  { "cpu", NULL, WEFT_CELL_ID },        { "start_ns", NULL, WEFT_CELL_TIME },
  { "end_ns", NULL, WEFT_CELL_TIME },   { "tid", NULL, WEFT_CELL_ID },
  { "priority", NULL, WEFT_CELL_ID },   { "end_state", NULL, WEFT_CELL_TEXT },
  { "exact", NULL, WEFT_CELL_BOOLEAN }, { "name", NULL, WEFT_CELL_TEXT },
};

static gboolean
next (WeftCursor *cursor, WeftCell *row)
{
  const WeftSpan *run = &cursor->span;

  while (weft_cursor_next_span (cursor, WEFT_TRACK_CPU))
    {
      gint64 tid = weft_trace_get_tid (cursor->trace, run->thread);

      if (run->state != WEFT_STATE_RUNNING
          || !weft_filter_names_thread (cursor->filter, cursor->trace, run->thread))
        continue;

      (row++)->number = run->cpu;
      (row++)->number = run->range.start;
      (row++)->number = run->range.end;
      (row++)->number = tid;
      (row++)->number = run->value.of_cpu.priority != WEFT_NO_PRIORITY ? run->value.of_cpu.priority
                                                                       : WEFT_UNKNOWN;
      (row++)->text = weft_trace_get_end_state (cursor->trace, run->value);
      (row++)->number = run->exact;
      row->text = weft_trace_get_thread_name (cursor->trace, run->thread, run->range.start);
      return TRUE;
    }
  return FALSE;
}

const WeftTable weft_runs_table = { "runs", N_ ("What ran on each CPU"), columns,
                                    G_N_ELEMENTS (columns), next };
