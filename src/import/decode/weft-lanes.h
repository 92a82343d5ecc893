/* SPDX-License-Identifier: MIT */

/* Tracks whose slices may overlap, and the flows between slices. A slice takes the first lane of
 * its track that is free.
 *
 * The WeftLanes owns the lane sets. Only the thread that is decoding may call these. */

#pragma once

#include "import/decode/weft-decoder.h"
#include "model/weft-mark.h"

#define WEFT_MAX_OVERLAP 4096

typedef struct _WeftLaneSet WeftLaneSet;

/* What a slice is called, and its category and arguments: see weft_trace_describe_slice(). */
typedef struct
{
  WeftString name;
  guint32 details;
} WeftSliceLabel;

static inline WeftSliceLabel
weft_label_mark (WeftTrace *trace, const WeftMark *mark)
{
  WeftSliceLabel label = { weft_trace_intern (trace, mark->name) };

  if (mark->args.data != NULL || mark->category.data != NULL)
    label.details = weft_trace_describe_slice (trace, weft_trace_intern (trace, mark->category),
                                               weft_trace_intern (trace, mark->args));
  return label;
}

WeftLanes *weft_lanes_new (void);
void weft_lanes_free (WeftLanes *self);

/* The most memory that the flows so far can take until they are finished. */
guint64 weft_lanes_measure_flows (const WeftLanes *self);
/* Stores the flows. */
void weft_lanes_finish (WeftScope *scope);

/* One row of the graph, which is made if it is new. `owner` is a WeftThreadId, a WeftProcessId or a
 * CPU's number, and 0 for a device. `name` is the row's title, and tells an owner's rows apart. */
WeftLaneSet *weft_lane_set_get (WeftScope *scope, WeftLaneKind kind, WeftOwnerType owner_type,
                                guint32 owner, WeftString name);
void weft_lane_set_sample (WeftLaneSet *self, WeftScope *scope, WeftNumber value);

/* These give the start of the slice, or no slice if there is no room for it. Slices that overlap
 * are stacked, and take the fewest lanes if they are added in the order of their starts. */
WeftSlicePoint weft_lane_set_add (WeftLaneSet *self, WeftScope *scope, WeftRange range,
                                  WeftSliceLabel label);
WeftSlicePoint weft_lane_set_open (WeftLaneSet *self, WeftScope *scope, guint64 id,
                                   WeftSliceLabel label);

/* A slice from the last call for this track until now. */
void weft_lane_set_add_since_last (WeftLaneSet *self, WeftScope *scope, WeftSliceLabel label);

/* The track on which a slice with this id is open, or NULL. */
WeftLaneSet *weft_lanes_find_open (WeftScope *scope, guint64 id);

/* Ends the latest slice with this id, and with this name if there is one such. */
WeftSlicePoint weft_lanes_close (WeftScope *scope, guint64 id, WeftString name, WeftText more_args);

/* Nothing happens unless both are slices. */
void weft_lanes_add_flow (WeftScope *scope, WeftSlicePoint from, WeftSlicePoint to);

/* Merges a JSON object into the arguments of a slice that is still open. */
void weft_slice_add_args (WeftItem *slice, WeftTrace *trace, WeftText args);

static inline WeftSlicePoint
weft_lane_writer_get_open (const WeftLaneWriter *self)
{
  return (WeftSlicePoint){ self->open->start, weft_track_length (&self->stored->track) - 1,
                           self->id };
}
