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
  GArray *grid;   /* of WeftStripe: the ruler's ticks */
  GArray *badges; /* of WeftStripe: where the selection has written on the ruler */
  GArray *tints;
  GArray *stripes;         /* behind one row */
  const char *shared_name; /* of the CPUs' counters that have `shared_scale`, or NULL */
  WeftCounterSummary shared_scale;
  WeftBar bar;
  GArray *labels; /* of cairo_rectangle_int_t: where the rows have text */
};

void weft_painter_paint_overview (WeftPainter *self);
void weft_painter_paint_ruler (WeftPainter *self);
/* After the selection, whose badges they make room for. */
void weft_painter_paint_ruler_labels (WeftPainter *self);
void weft_painter_paint_legend (WeftPainter *self);
void weft_painter_paint_marker_ticks (WeftPainter *self, int y);
/* Also computes the rows' background tints, so call it before painting the rows. */
void weft_painter_paint_markers (WeftPainter *self);
/* After the markers, to whose tints it adds. */
void weft_painter_paint_bookmarks (WeftPainter *self);
void weft_painter_paint_bookmark_ticks (WeftPainter *self, int y, int height);
void weft_painter_add_tint (WeftPainter *self, const WeftMarker *marker, gboolean is_selected);
void weft_painter_paint_rows (WeftPainter *self);
void weft_painter_paint_heading (WeftPainter *self, const WeftRow *row, int y);
/* `y` is that of the band, in a CPU's row. */
void weft_painter_paint_handlers (WeftPainter *self, const WeftRow *row, int y);
/* Marks on which CPUs a selected wait was queued. */
void weft_painter_paint_queues (WeftPainter *self, const WeftSpan *wait);
void weft_painter_paint_selection (WeftPainter *self);
/* `selected` may be NULL. */
void weft_painter_paint_flows (WeftPainter *self, const WeftSpan *selected);
void weft_painter_paint_samples (WeftPainter *self, WeftThreadId thread, int y, int height);
/* These two paint beside the names, and return where those must end. */
int weft_painter_paint_counter (WeftPainter *self, const WeftRow *row, int y);
int weft_painter_paint_scale_label (WeftPainter *self, const char *text, int middle);

/* Text on a row, which lines then pass behind. */
void weft_painter_draw_label (WeftPainter *self, const char *text, WeftColor color, int x,
                              int middle, int max_width);
/* The same between two columns of the bar. FALSE if there is too little room. */
gboolean weft_painter_label_bar (WeftPainter *self, const char *text, WeftColor color, int start,
                                 int end, int middle);
/* Takes the labels out of the clip, for what is drawn with cairo. */
void weft_painter_clip_out_labels (WeftPainter *self);

/* Clips to the row's part of the plot, or to all of its width. Returns FALSE if it is not visible.
 */
gboolean weft_painter_clip_to_row (WeftPainter *self, const WeftRow *row, int x);
/* Sets `y` to the middle of the row of `track`, or else of `fallback`. A row that is scrolled
 * away is clamped to just past the edge. */
gboolean weft_painter_find_anchor (const WeftPainter *self, WeftTrackId track, WeftTrackId fallback,
                                   double *y);

/* The x of a time, clamped to just outside the plot. */
double weft_painter_locate (const WeftPainter *self, gint64 time);
