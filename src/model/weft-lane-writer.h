/* SPDX-License-Identifier: MIT */

/* Appending to lanes. The trace owns the lanes. Except for unlisted lanes, only the thread that
 * builds the trace may call these. */

#pragma once

#include "model/weft-lane.h"
#include "model/weft-trace-private.h"

#include <math.h>
#include <pthread.h>

/* All zeros is a lane that has not been made yet. */
typedef struct
{
  WeftStoredLane *stored;
  WeftItem *open; /* the slice under way, or NULL */
  WeftLaneId id;
} WeftLaneWriter;

WeftLaneWriter weft_lane_writer (WeftTrace *trace, WeftLaneKind kind, WeftOwnerType owner_type,
                                 guint32 owner, WeftString name);
/* A CPU's lane that any one thread may make and write. It has no id, and readers do not see it,
 * until the thread that builds the trace lists it. */
WeftLaneWriter weft_lane_writer_unlisted (WeftTrace *trace, WeftLaneKind kind, guint cpu,
                                          guint depth);
WeftLaneId weft_trace_list_lane (WeftTrace *self, const WeftStoredLane *lane);
/* The outermost level of a thread's calls. */
WeftLaneWriter weft_lane_writer_for_stack (WeftTrace *trace, WeftThreadId thread);

/* A lane like `above`, one level down. If `nests`, its slices lie within those of `above`. */
WeftLaneWriter weft_lane_writer_below (const WeftLaneWriter *above, WeftTrace *trace,
                                       gboolean nests);

static inline void
weft_lane_writer_begin (WeftLaneWriter *self, WeftTrace *trace, gint64 time, WeftString name,
                        guint32 details)
{
  WeftStateValue value = { 0 };

  value.state = WEFT_STATE_RUNNING;
  value.of_slice.name = name <= WEFT_MAX_SLICE_STRING ? name : 0;
  value.of_slice.details = details;
  self->open = weft_track_append (&trace->arena, &self->stored->track, &weft_cpu_track_kind.parent,
                                  time, value.bits);
}

static inline void
weft_lane_writer_end (WeftLaneWriter *self, WeftTrace *trace, gint64 time, gboolean exact)
{
  WeftStateValue slice = { weft_item_value (self->open) }, gap = { 0 };

  slice.exact = exact;
  gap.state = WEFT_STATE_SLEEPING;
  gap.exact = TRUE;
  weft_item_set_value (self->open, slice.bits);
  weft_track_append (&trace->arena, &self->stored->track, &weft_cpu_track_kind.parent,
                     MAX (time, self->open->start), gap.bits);
  self->open = NULL;
}

void weft_lane_writer_keep_large (WeftLaneWriter *self, WeftTrace *trace, gint64 value);

static inline void
weft_lane_writer_sample (WeftLaneWriter *self, WeftTrace *trace, gint64 time, WeftNumber value)
{
  if (G_UNLIKELY (value.type == WEFT_NUMBER_WHOLE && ABS (value.whole) >> DBL_MANT_DIG != 0))
    weft_lane_writer_keep_large (self, trace, value.whole);
  weft_track_append (&trace->arena, &self->stored->track, &weft_counter_track_kind, time,
                     weft_counter_bits (value.type != WEFT_NUMBER_NONE ? value.real : NAN));
}
