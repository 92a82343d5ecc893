/* SPDX-License-Identifier: MIT */

#pragma once

#include "timeline/weft-bar.h"
#include "timeline/weft-marker-layout.h"
#include "timeline/weft-navigation.h"
#include "timeline/weft-painter.h"

/* What a marker puts behind one row, or behind all. */
typedef struct
{
  WeftStripe stripe;
  gboolean has_track;
  WeftTrackId track;
} WeftTint;

struct _WeftPainter
{
  WeftCanvas *canvas;
  WeftTheme theme;
  const WeftRow *hovered_row;
  WeftMarkerLayout ticks; /* on the overview */
  WeftMarkerLayout lane;

  /* For one frame. The view is a copy with its range fixed, as the trace may still be growing. */
  WeftView view;
  int plot_x;
  int plot_width;
  const WeftRow *selected_row;
  GArray *grid; /* of WeftStripe: the ruler's ticks */
  GArray *tints;
  GArray *stripes;            /* behind one row */
  const WeftRow *last_scaled; /* of the counters that share `shared_scale`, or NULL */
  WeftCounterSummary shared_scale;
  WeftBar bar;
};

void weft_painter_paint_overview (WeftPainter *self);
void weft_painter_paint_ruler (WeftPainter *self);
void weft_painter_paint_legend (WeftPainter *self);
void weft_painter_paint_marker_ticks (WeftPainter *self, int y);
/* Also computes the rows' background tints, so call it before painting the rows. */
void weft_painter_paint_markers (WeftPainter *self);
void weft_painter_paint_rows (WeftPainter *self);
void weft_painter_paint_selection (WeftPainter *self);
/* `selected` may be NULL. */
void weft_painter_paint_flows (WeftPainter *self, const WeftSpan *selected);
void weft_painter_paint_counter (WeftPainter *self, const WeftRow *row, int y);

/* Clips to the row's part of the plot, or to all of its width. Returns FALSE if it is not visible.
 */
gboolean weft_painter_clip_to_row (WeftPainter *self, const WeftRow *row, int x);
/* Sets `y` to the middle of the row of `track`, or else of `fallback`. A row that is scrolled
 * away is clamped to just past the edge. */
gboolean weft_painter_find_anchor (const WeftPainter *self, WeftTrackId track, WeftTrackId fallback,
                                   double *y);

/* The x of a time, clamped to just outside the plot. */
double weft_painter_locate (const WeftPainter *self, gint64 time);
