/* SPDX-License-Identifier: MIT */

#include "model/weft-task.h"
#include "query/weft-table.h"

#include <glib/gi18n.h>

static const WeftTableColumn columns[] = {
  { "kind", NULL, WEFT_CELL_TEXT },     { "pid", NULL, WEFT_CELL_ID },
  { "tid", NULL, WEFT_CELL_ID },        { "gid", NULL, WEFT_CELL_ID },
  { "cpu", NULL, WEFT_CELL_ID },        { "start_ns", NULL, WEFT_CELL_TIME },
  { "end_ns", NULL, WEFT_CELL_TIME },   { "depth", NULL, WEFT_CELL_ID },
  { "name", NULL, WEFT_CELL_TEXT },     { "args", NULL, WEFT_CELL_TEXT },
  { "exact", NULL, WEFT_CELL_BOOLEAN }, { "track", NULL, WEFT_CELL_TEXT },
  { "category", NULL, WEFT_CELL_TEXT },
};

static gboolean
next (WeftCursor *cursor, WeftCell *row)
{
  const WeftTrace *trace = cursor->trace;
  const WeftSpan *slice = &cursor->span;
  WeftLane lane;

  if (!weft_cursor_next_in_lanes (cursor, FALSE, &lane))
    return FALSE;

  (row++)->text = weft_lane_kind_get_name (lane.kind);
  (row++)->number = weft_trace_get_pid (trace, weft_lane_get_process (&lane, trace));
  (row++)->number = weft_trace_get_tid (trace, slice->thread);
  (row++)->number = weft_trace_get_gid (trace, slice->thread);
  (row++)->number = slice->cpu != WEFT_NO_CPU ? slice->cpu : WEFT_UNKNOWN;
  (row++)->number = slice->range.start;
  (row++)->number = slice->range.end;
  (row++)->number = lane.depth;
  (row++)->text = weft_trace_get_string (trace, slice->value.of_slice.name);
  (row++)->text = weft_slice_get_args (trace, slice->value);
  (row++)->number = slice->exact;
  (row++)->text = lane.name;
  row->text = weft_slice_get_category (trace, slice->value);
  return TRUE;
}

const WeftTable weft_slices_table = {
  "slices", N_ ("What programs marked, and interrupts and work items"),
  columns,  G_N_ELEMENTS (columns),
  next,     .keys = { "start_ns", "end_ns", "tid", "cpu", "pid", "gid" },
};
