/* SPDX-License-Identifier: MIT */

/* Arrows from one slice to another. They can be read once the trace is loaded. Any thread may call
 * these. The trace owns the flow ends; the caller frees the array. */

#pragma once

#include "model/weft-span.h"

/* A moment within a slice. */
typedef struct
{
  gint64 time;
  guint64 index;
  WeftLaneId lane; /* WEFT_NO_LANE for no slice */
} WeftSlicePoint;

#define WEFT_NO_SLICE ((WeftSlicePoint){ .lane = WEFT_NO_LANE })

/* Each flow is stored once for each of its two ends. The ends are sorted by time. */
typedef struct
{
  WeftSlicePoint here;
  WeftSlicePoint there;
  guint32 number; /* of the flow, from 1 */
  gboolean is_source;
} WeftFlowEnd;

guint64 weft_trace_count_flow_ends (const WeftTrace *self);
guint64 weft_trace_count_flow_ends_before (const WeftTrace *self, gint64 time);
const WeftFlowEnd *weft_trace_get_flow_end (const WeftTrace *self, guint64 index);

/* Returns an array of at most `most` WeftFlowEnd that lie on the slice. */
GArray *weft_slice_list_flow_ends (const WeftTrace *trace, const WeftSpan *slice, guint most);
