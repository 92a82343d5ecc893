/* SPDX-License-Identifier: MIT */

/* What part of a trace is visible, and where. Lengths are logical pixels.
 *
 * Any thread, but only one at a time for each view. A view owns its rows, and holds references
 * to its trace, its markers, its incidents and its chain. */

#pragma once

#include "analysis/incidents/weft-incident-scope.h"
#include "analysis/markers/weft-markers.h"
#include "analysis/weft-why.h"
#include "timeline/weft-rows.h"

#define WEFT_OVERVIEW_HEIGHT 44
#define WEFT_RULER_HEIGHT 24
#define WEFT_LEGEND_HEIGHT 28
#define WEFT_MARKERS_HEIGHT 22
#define WEFT_MARKERS_TOP (WEFT_OVERVIEW_HEIGHT + WEFT_RULER_HEIGHT)
/* Bookmarks have a lane of their own, as high as that of the markers, if there are any. */
#define WEFT_BOOKMARKS_TOP (WEFT_MARKERS_TOP + WEFT_MARKERS_HEIGHT)
#define WEFT_MARGIN 10
#define WEFT_PIN_WIDTH 22
#define WEFT_VIEW_HISTORY 64

typedef enum
{
  WEFT_SELECTION_NONE,
  WEFT_SELECTION_HEADING,
  WEFT_SELECTION_TRACK,
  WEFT_SELECTION_SPAN,
  WEFT_SELECTION_RANGE, /* an instant, if it is empty */
  WEFT_SELECTION_EVENT, /* `index`, and `range` is its instant */
} WeftSelectionKind;

typedef struct
{
  WeftSelectionKind kind;
  WeftGroupId group;
  WeftTrackId track;
  guint64 index;
  WeftRange range;
  gint64 time; /* the moment of interest, kept when moving between rows */
  gboolean has_wakeup;
  WeftWakeup wakeup;    /* the one that was followed to get here, so that going back retraces it */
  gboolean has_track;   /* of a range: whether it is `track`'s */
  gboolean has_marker;  /* of a span or a range */
  WeftMarker marker;    /* its texts are those of the view's markers */
  gboolean is_incident; /* it is the work that an incident tells of */
  WeftRange late;       /* unless it is empty, this is normal work that is compared with that */
} WeftSelection;

typedef struct
{
  WeftTrace *trace;
  WeftRows *rows;
  WeftMarkers *markers;           /* may be NULL */
  WeftScopedIncidents *incidents; /* may be NULL */
  const char *hidden_kinds;
  WeftWhy *why; /* the chain to draw; may be NULL */
  int width;
  int height;
  int scroll;
  WeftRange range; /* read it with weft_view_get_range() */
  gboolean zoomed; /* else it shows the whole trace, and grows with it */
  WeftSelection selection;

  WeftRange history[WEFT_VIEW_HISTORY];
  guint n_history;
} WeftView;

/* Shows all of `trace`, with nothing selected. Takes `rows`. */
void weft_view_reset (WeftView *self, WeftTrace *trace, WeftRows *rows);
/* Takes `rows`. Where empty rows come and go, the user's place among them is kept. */
void weft_view_set_rows (WeftView *self, WeftRows *rows);
void weft_view_clear (WeftView *self);
/* For another thread. The view must have a trace, and the caller clears the copy. */
WeftView weft_view_copy_without_rows (const WeftView *self);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (WeftView, weft_view_clear)

/* Time. The range never leaves the bounds, and is never empty. */
WeftRange weft_view_get_bounds (const WeftView *self);
WeftRange weft_view_get_range (const WeftView *self);
void weft_view_set_range (WeftView *self, WeftRange range);
/* A `factor` above 1 zooms in. The time at `x` stays there. */
void weft_view_zoom (WeftView *self, double factor, double x);
void weft_view_pan (WeftView *self, double pixels);
/* Shows `range` with some room on both sides. */
void weft_view_fit (WeftView *self, WeftRange range);
/* Pans only if nothing of `range` is visible. */
void weft_view_reveal_range (WeftView *self, WeftRange range);
void weft_view_push_history (WeftView *self);
gboolean weft_view_go_back (WeftView *self);

/* Horizontal geometry. The names are left of the plot. */
int weft_view_get_plot_x (const WeftView *self);
int weft_view_get_plot_width (const WeftView *self);
double weft_view_time_to_x (const WeftView *self, gint64 time);
gint64 weft_view_x_to_time (const WeftView *self, double x);
double weft_view_time_to_overview_x (const WeftView *self, gint64 time);
gint64 weft_view_overview_x_to_time (const WeftView *self, double x);

/* Vertical geometry. Pinned rows do not scroll, as long as they take at most half the height. */
int weft_view_get_rows_top (const WeftView *self);
int weft_view_get_rows_bottom (const WeftView *self);
int weft_view_get_fixed_height (const WeftView *self);
void weft_view_set_scroll (WeftView *self, int scroll);
int weft_view_get_row_y (const WeftView *self, const WeftRow *row);
const WeftRow *weft_view_find_row (const WeftView *self, double y);
/* With as much of what lies above it as there is room for. */
void weft_view_reveal_chain (WeftView *self);
void weft_view_reveal_row (WeftView *self, const WeftRow *row);
