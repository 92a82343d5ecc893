/* SPDX-License-Identifier: MIT */

/* Reduces a view's markers to the one on top in each column of the plot.
 *
 * Any thread, but only one at a time for each layout. The caller owns the struct. */

#pragma once

#include "timeline/weft-canvas.h"
#include "timeline/weft-view.h"

#define WEFT_LEAST_MARKER_WIDTH 3

/* A stretch of time, and the columns that show it. */
typedef struct
{
  WeftRange range;
  int x;
  int width;
} WeftAxis;

/* All zeros is an empty layout. */
typedef struct
{
  WeftAxis axis;
  guint serial; /* of the markers that it was made from */
  WeftMarkerKinds kinds;
  GArray *markers;
  /* A binary tree with a leaf for each column, so that a long marker costs no more than a short
   * one. Each node is an index into `markers` plus 1, or 0. */
  guint *nodes;
} WeftMarkerLayout;

/* The columns of `range`, clamped to the axis. */
WeftStripe weft_axis_locate (const WeftAxis *self, WeftRange range, int least_width);

/* Does nothing if the layout is up to date, which is usual for the overview and while rows
 * scroll. */
void weft_marker_layout_update (WeftMarkerLayout *self, const WeftView *view, WeftRange range);
void weft_marker_layout_clear (WeftMarkerLayout *self);

/* The next run of columns that show one marker. Start with a `place` of zeros. */
const WeftMarker *weft_marker_layout_take_run (const WeftMarkerLayout *self, WeftStripe *place);
