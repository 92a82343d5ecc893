/* SPDX-License-Identifier: MIT */

#include "query/weft-table.h"

#include <glib/gi18n.h>

static const WeftTableColumn columns[] = {
  { "pid", NULL, WEFT_CELL_ID },      { "cpu", NULL, WEFT_CELL_ID },
  { "name", NULL, WEFT_CELL_TEXT },   { "time_ns", NULL, WEFT_CELL_TIME },
  { "value", NULL, WEFT_CELL_VALUE },
};

static gboolean
next (WeftCursor *cursor, WeftCell *row)
{
  const WeftSpan *sample = &cursor->span;
  WeftLane lane;

  if (!weft_cursor_next_in_lanes (cursor, TRUE, &lane))
    return FALSE;

  (row++)->number =
      weft_trace_get_pid (cursor->trace, weft_lane_get_process (&lane, cursor->trace));
  (row++)->number = sample->cpu != WEFT_NO_CPU ? sample->cpu : WEFT_UNKNOWN;
  (row++)->text = lane.name;
  (row++)->number = sample->range.start;
  row->value = weft_trace_get_counter_value (cursor->trace, sample->track.index, sample->index);
  return TRUE;
}

const WeftTable weft_counters_table = {
  "counters", N_ ("Programs' counters, and each CPU's frequency, idle state and queue"),
  columns,    G_N_ELEMENTS (columns),
  next,       .keys = { "time_ns", NULL, NULL, "cpu", "pid" },
};
