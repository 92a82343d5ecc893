/* SPDX-License-Identifier: MIT */

/* The counters of tasks, summed up over a range. */

#include "domains/ffrt/weft-ffrt-domain.h"
#include "model/weft-lane.h"
#include "model/weft-task.h"
#include "query/weft-table.h"

#include <glib/gi18n.h>
#include <math.h>

static const WeftTableColumn columns[] = {
  { "pid", N_ ("PID"), WEFT_CELL_ID },
  { "name", N_ ("Counter"), WEFT_CELL_TEXT },
  { "most", N_ ("Most at Once"), WEFT_CELL_COUNT },
  { "most_at_ns", N_ ("First Reached"), WEFT_CELL_TIME },
  { "mean", N_ ("Mean"), WEFT_CELL_VALUE },
  { "last", N_ ("At the End"), WEFT_CELL_COUNT },
};

static void
sum_up (WeftCursor *cursor, WeftLaneId id, WeftCell *row)
{
  WeftRange range =
      weft_range_intersect (cursor->filter->range, weft_trace_get_range (cursor->trace));
  WeftTrackView view = weft_trace_view_lane (cursor->trace, id);
  WeftRangeIter iter = weft_range_iter (&view, range, WEFT_RESOLUTION_ITEMS);
  double most = 0, area = 0, count = 0;
  WeftPiece piece;

  cursor->subject =
      (WeftSubject){ WEFT_SUBJECT_TRACK, { WEFT_TRACK_LANE, id }, .time = WEFT_UNKNOWN };
  while (weft_range_iter_next (&iter, &piece))
    {
      count = weft_counter_value (piece.value);
      area += count * (double) weft_range_length (weft_range_intersect (piece.range, range));
      if (count > most)
        cursor->subject = (WeftSubject){ WEFT_SUBJECT_SPAN, cursor->subject.track, piece.index,
                                         MAX (piece.range.start, range.start) };
      most = MAX (most, count);
    }
  (row++)->number = (gint64) most;
  (row++)->number = cursor->subject.time;
  (row++)->value =
      weft_number_of_real (round (100 * area / (double) MAX (weft_range_length (range), 1)) / 100);
  row->number = (gint64) count;
}

static gboolean
next (WeftCursor *cursor, WeftCell *row)
{
  while (cursor->track < weft_trace_count_lanes (cursor->trace))
    {
      WeftLane lane = weft_trace_get_lane (cursor->trace, cursor->track++);

      if (lane.task_counter == 0 || !weft_filter_has_lane (cursor->filter, cursor->trace, &lane))
        continue;
      (row++)->number = weft_trace_get_pid (cursor->trace, lane.owner);
      (row++)->text = lane.name;
      sum_up (cursor, cursor->track - 1, row);
      return TRUE;
    }
  return FALSE;
}

const WeftTable weft_task_counts_table = {
  "task-counts", N_ ("How many FFRT tasks were pending, ready, running and blocked"),
  columns,       G_N_ELEMENTS (columns),
  next,          .get_caveat = weft_ffrt_get_caveat,
};
