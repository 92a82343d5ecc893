/* SPDX-License-Identifier: MIT */

#include "model/weft-lane-writer.h"

static WeftLaneWriter
add_lane (WeftTrace *trace, WeftLaneKind kind, WeftOwnerType owner_type, guint32 owner,
          WeftString name, guint depth)
{
  WeftLaneId id = weft_trace_count_lanes (trace);

  weft_trace_append (trace, lanes, WeftStoredLane,
                     (WeftStoredLane){ .kind = kind,
                                       .owner_type = owner_type,
                                       .depth = (guint16) depth,
                                       .owner = owner,
                                       .name = name,
                                       .deeper = WEFT_NO_LANE,
                                       .is_given = trace->lanes_are_given });
  return (WeftLaneWriter){ weft_trace_row (trace, lanes, WeftStoredLane, id), NULL, id };
}

WeftLaneWriter
weft_lane_writer (WeftTrace *trace, WeftLaneKind kind, WeftOwnerType owner_type, guint32 owner,
                  WeftString name)
{
  return add_lane (trace, kind, owner_type, owner, name, 0);
}

WeftLaneWriter
weft_lane_writer_below (const WeftLaneWriter *above, WeftTrace *trace, gboolean nests)
{
  WeftStoredLane *like = above->stored;
  WeftLaneWriter self =
      add_lane (trace, like->kind, like->owner_type, like->owner, like->name, like->depth + 1U);

  if (nests)
    like->deeper = self.id;
  return self;
}

void
weft_lane_writer_keep_large (WeftLaneWriter *self, WeftTrace *trace, gint64 value)
{
  weft_column_append (
      &trace->arena, &self->stored->large_values, WeftLargeValue,
      (WeftLargeValue){ (gint64) weft_column_length (&self->stored->track.items), value });
}
