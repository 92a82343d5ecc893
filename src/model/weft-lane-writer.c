/* SPDX-License-Identifier: MIT */

#include "model/weft-lane-writer.h"

WeftLaneWriter
weft_lane_writer_unlisted (WeftTrace *trace, WeftLaneKind kind, guint cpu, guint depth)
{
  /* Padded on both sides against false sharing with other writers. */
  WeftOffset offset =
      weft_arena_alloc (&trace->arena, WEFT_CACHE_LINE + sizeof (WeftStoredLane) + WEFT_CACHE_LINE);
  WeftStoredLane *stored = weft_arena_at (&trace->arena, offset + WEFT_CACHE_LINE);

  *stored = (WeftStoredLane){ .kind = kind,
                              .owner_type = WEFT_OWNER_CPU,
                              .depth = (guint16) depth,
                              .owner = cpu,
                              .deeper = WEFT_NO_LANE };
  return (WeftLaneWriter){ stored, NULL, WEFT_NO_LANE };
}

WeftLaneId
weft_trace_list_lane (WeftTrace *self, const WeftStoredLane *lane)
{
  weft_trace_append (self, lanes, WeftOffset,
                     (WeftOffset) ((const char *) lane - self->arena.base));
  return weft_trace_count_lanes (self) - 1;
}

static WeftLaneWriter
add_lane (WeftTrace *trace, const WeftStoredLane *like, guint depth)
{
  WeftStoredLane *stored =
      weft_arena_at (&trace->arena, weft_arena_alloc (&trace->arena, sizeof *stored));

  *stored = (WeftStoredLane){ .kind = like->kind,
                              .owner_type = like->owner_type,
                              .is_given = trace->lanes_are_given,
                              .is_stacked = like->is_stacked,
                              .depth = (guint16) depth,
                              .owner = like->owner,
                              .name = like->name,
                              .deeper = WEFT_NO_LANE };
  return (WeftLaneWriter){ stored, NULL, weft_trace_list_lane (trace, stored) };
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
  WeftLaneWriter writer = add_lane (trace,
                                    &(WeftStoredLane){ .kind = WEFT_LANE_CALL,
                                                       .owner_type = WEFT_OWNER_THREAD,
                                                       .is_stacked = TRUE,
                                                       .owner = thread },
                                    0);

  weft_trace_row (trace, threads, WeftThread, thread)->calls = writer.id;
  return writer;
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
  weft_column_append (&trace->arena, &self->stored->large_values, WeftLargeValue,
                      (WeftLargeValue){ (gint64) weft_track_length (&self->stored->track), value });
}
