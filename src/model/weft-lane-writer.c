/* SPDX-License-Identifier: MIT */

#include "model/weft-lane-writer.h"

static WeftLaneWriter
add_lane (WeftTrace *trace, const WeftStoredLane *like, guint depth)
{
  WeftLaneId id = weft_trace_count_lanes (trace);

  weft_trace_append (trace, lanes, WeftStoredLane,
                     (WeftStoredLane){ .kind = like->kind,
                                       .owner_type = like->owner_type,
                                       .is_given = trace->lanes_are_given,
                                       .is_stacked = like->is_stacked,
                                       .depth = (guint16) depth,
                                       .owner = like->owner,
                                       .name = like->name,
                                       .deeper = WEFT_NO_LANE });
  return (WeftLaneWriter){ weft_trace_row (trace, lanes, WeftStoredLane, id), NULL, id };
}

WeftLaneWriter
weft_lane_writer (WeftTrace *trace, WeftLaneKind kind, WeftOwnerType owner_type, guint32 owner,
                  WeftString name)
{
  return add_lane (
      trace,
      &(WeftStoredLane){ .kind = kind, .owner_type = owner_type, .owner = owner, .name = name }, 0);
}

WeftLaneWriter
weft_lane_writer_for_stack (WeftTrace *trace, WeftThreadId thread)
{
  return add_lane (trace,
                   &(WeftStoredLane){ .kind = WEFT_LANE_CALL,
                                      .owner_type = WEFT_OWNER_THREAD,
                                      .is_stacked = TRUE,
                                      .owner = thread },
                   0);
}

WeftLaneWriter
weft_lane_writer_below (const WeftLaneWriter *above, WeftTrace *trace, gboolean nests)
{
  WeftLaneWriter self = add_lane (trace, above->stored, above->stored->depth + 1U);

  if (nests)
    above->stored->deeper = self.id;
  return self;
}

void
weft_lane_writer_keep_large (WeftLaneWriter *self, WeftTrace *trace, gint64 value)
{
  weft_column_append (
      &trace->arena, &self->stored->large_values, WeftLargeValue,
      (WeftLargeValue){ (gint64) weft_column_length (&self->stored->track.items), value });
}
