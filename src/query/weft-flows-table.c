/* SPDX-License-Identifier: MIT */

#include "model/weft-flow.h"
#include "query/weft-table.h"

#include <glib/gi18n.h>

static const WeftTableColumn columns[] = {
  { "start_ns", NULL, WEFT_CELL_TIME }, { "from_kind", NULL, WEFT_CELL_TEXT },
  { "from_tid", NULL, WEFT_CELL_ID },   { "from_name", NULL, WEFT_CELL_TEXT },
  { "end_ns", NULL, WEFT_CELL_TIME },   { "to_kind", NULL, WEFT_CELL_TEXT },
  { "to_tid", NULL, WEFT_CELL_ID },     { "to_name", NULL, WEFT_CELL_TEXT },
};

/* Returns whether the filter has the slice. */
static gboolean
fill_end (const WeftCursor *cursor, WeftSlicePoint point, WeftCell *row)
{
  WeftLane lane = weft_trace_get_lane (cursor->trace, point.lane);
  WeftSpan slice = { 0 };

  weft_span_get (cursor->trace, (WeftTrackId){ WEFT_TRACK_LANE, point.lane }, point.index, &slice);
  (row++)->number = point.time;
  (row++)->text = weft_lane_kind_get_name (lane.kind);
  (row++)->number = weft_trace_get_tid (cursor->trace, weft_lane_get_thread (&lane));
  row->text = weft_trace_get_string (cursor->trace, slice.value.of_slice.name);
  return weft_filter_has_lane (cursor->filter, cursor->trace, &lane);
}

static gboolean
next (WeftCursor *cursor, WeftCell *row)
{
  while (cursor->position < weft_trace_count_flow_ends (cursor->trace))
    {
      const WeftFlowEnd *end = weft_trace_get_flow_end (cursor->trace, cursor->position++);
      WeftRange range = { MIN (end->here.time, end->there.time),
                          MAX (end->here.time, end->there.time) };

      if (end->is_source
          && !weft_lane_kind_has_flag (weft_trace_get_lane (cursor->trace, end->here.lane).kind,
                                       WEFT_SLICES_ARE_DERIVED)
          && weft_range_overlaps (range, cursor->filter->range)
          && (fill_end (cursor, end->here, row)
              | fill_end (cursor, end->there, row + G_N_ELEMENTS (columns) / 2)))
        return TRUE;
    }
  return FALSE;
}

const WeftTable weft_flows_table = { "flows", N_ ("The arrows from one slice to another"), columns,
                                     G_N_ELEMENTS (columns), next };
