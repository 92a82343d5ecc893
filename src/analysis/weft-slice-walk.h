/* SPDX-License-Identifier: MIT */

/* All the slices that have certain names, lane by lane and in order. */

#pragma once

#include "model/weft-span.h"

#include <gio/gio.h>

/* It is asked once for each name. */
typedef gboolean (*WeftNameFunc) (const char *name, gconstpointer data);

typedef struct
{
  const WeftTrace *trace;
  guint lane_kinds;
  WeftNameFunc wants;
  gconstpointer data;
  GCancellable *cancellable;
  GArray *verdicts; /* by string */
  WeftLaneId next_lane;
  WeftSweep sweep;
} WeftSliceWalk;

/* A bit for each WeftLaneKind. */
#define WEFT_PROGRAM_SLICES (1U << WEFT_LANE_CALL | 1U << WEFT_LANE_ASYNC | 1U << WEFT_LANE_FRAME)
#define WEFT_ALL_SLICES (~(1U << WEFT_LANE_COUNTER))

WeftSliceWalk weft_slice_walk (const WeftTrace *trace, guint lane_kinds, WeftNameFunc wants,
                               gconstpointer data, GCancellable *cancellable);
/* FALSE also once it is cancelled. */
gboolean weft_slice_walk_next (WeftSliceWalk *self, WeftSpan *slice);
static inline void
weft_slice_walk_skip_lane (WeftSliceWalk *self)
{
  self->sweep = (WeftSweep){ 0 };
}

void weft_slice_walk_clear (WeftSliceWalk *self);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (WeftSliceWalk, weft_slice_walk_clear)
