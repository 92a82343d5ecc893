/* SPDX-License-Identifier: MIT */

/* A trace's lanes, indexed by owner, in the order in which they are shown.
 *
 * Any thread. The index owns the arrays that it returns. */

#pragma once

#include "model/weft-span.h"

typedef struct _WeftLaneIndex WeftLaneIndex;

/* Of the trace's own lanes, and the WeftLaneId in `derived`, which may be NULL. */
WeftLaneIndex *weft_lane_index_new (const WeftTrace *trace, const GArray *derived);
void weft_lane_index_free (WeftLaneIndex *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (WeftLaneIndex, weft_lane_index_free)

/* Of WeftLaneId. Never NULL. */
const GArray *weft_lane_index_get (const WeftLaneIndex *self, WeftOwnerType type, guint32 owner);
