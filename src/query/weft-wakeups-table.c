/* SPDX-License-Identifier: MIT */

#include "query/weft-table.h"

#include <glib/gi18n.h>

static const WeftTableColumn columns[] = {
  { "time_ns", NULL, WEFT_CELL_TIME }, { "cpu", NULL, WEFT_CELL_ID },
  { "tid", NULL, WEFT_CELL_ID },       { "waker_tid", NULL, WEFT_CELL_ID },
  { "context", NULL, WEFT_CELL_TEXT }, { "detail", NULL, WEFT_CELL_TEXT },
  { "address", NULL, WEFT_CELL_TEXT },
};

static gboolean
next (WeftCursor *cursor, WeftCell *row)
{
  const WeftTrace *trace = cursor->trace;

  if (!cursor->positioned)
    cursor->position = weft_trace_count_wakeups_before (trace, cursor->filter->range.start);
  cursor->positioned = TRUE;

  while (cursor->position < weft_trace_count_wakeups (trace))
    {
      guint64 index = cursor->position++;
      WeftWakeup wakeup = weft_trace_get_wakeup (trace, index);
      guint64 address = weft_trace_get_wakeup_address (trace, index);
      gint64 tid = weft_trace_get_tid (trace, wakeup.thread);

      if (wakeup.time > cursor->filter->range.end)
        break;
      if (tid == WEFT_UNKNOWN || !weft_filter_matches_thread (cursor->filter, trace, wakeup.thread)
          || !weft_filter_has_cpu (cursor->filter, wakeup.cpu))
        continue;

      (row++)->number = wakeup.time;
      (row++)->number = wakeup.cpu;
      (row++)->number = tid;
      (row++)->number = weft_trace_get_tid (trace, wakeup.waker);
      (row++)->text = weft_context_get_name (wakeup.context);
      (row++)->text = weft_trace_get_wakeup_detail (trace, index);
      row->text =
          address != 0
              ? weft_cursor_keep (cursor, g_strdup_printf ("0x%" G_GINT64_MODIFIER "x", address))
              : NULL;
      return TRUE;
    }
  return FALSE;
}

const WeftTable weft_wakeups_table = {
  "wakeups", N_ ("Who woke whom"),
  columns,   G_N_ELEMENTS (columns),
  next,      .keys = { "time_ns", NULL, "tid", "cpu" },
};
