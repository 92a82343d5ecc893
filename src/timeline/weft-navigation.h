/* SPDX-License-Identifier: MIT */

/* Hit testing in a view, and moving its selection.
 *
 * Any thread, but only one at a time for each view. Rows that are returned belong to the view. */

#pragma once

#include "timeline/weft-view.h"

typedef enum
{
  WEFT_HIT_NOTHING,
  WEFT_HIT_OVERVIEW,
  WEFT_HIT_RULER,
  WEFT_HIT_MARKER,
  WEFT_HIT_INCIDENT,
  WEFT_HIT_HEADING,
  WEFT_HIT_NAME,
  WEFT_HIT_PIN,
  WEFT_HIT_PLOT, /* where no span is */
  WEFT_HIT_SPAN,
  WEFT_HIT_SAMPLE,
} WeftHitKind;

typedef struct
{
  WeftHitKind kind;
  const WeftRow *row; /* may be NULL */
  WeftSpan span;
  WeftMarker marker;
  gint64 time;
  const WeftIncident *incident;
  WeftSubject sample;
} WeftHit;

/* A span too short to point at is hit from a few pixels away. */
WeftHit weft_view_hit (const WeftView *self, double x, double y);
/* The time at `x`, or the edge of a span close to it in the row at `y`. */
gint64 weft_view_snap (const WeftView *self, double x, double y);

void weft_view_select_row (WeftView *self, const WeftRow *row);
void weft_view_select_span (WeftView *self, const WeftSpan *span, gint64 time);
void weft_view_select_range (WeftView *self, gint64 one_end, gint64 other_end);
/* Moves the selected range's free end. Any other selection becomes a range on its row first. */
void weft_view_extend_selection (WeftView *self, gint64 shift);
/* Also zooms to a span, and pans to an event. */
void weft_view_show_subject (WeftView *self, const WeftSubject *subject);
gboolean weft_view_get_selected_span (const WeftView *self, WeftSpan *span);
/* The time that the selected span, range or event covers. */
gboolean weft_view_get_selected_range (const WeftView *self, WeftRange *range);
/* The thread that Why would explain, or WEFT_NO_THREAD. */
WeftThreadId weft_view_get_selected_thread (const WeftView *self);
/* NULL if there is none, or it is folded away or filtered out. */
const WeftRow *weft_view_get_selected_row (const WeftView *self);
void weft_view_reveal_selection (WeftView *self);

/* The selected span, or the one that is nearly all of the selected incident. */
gboolean weft_selection_find_span (const WeftSelection *self, const WeftTrace *trace,
                                   WeftSpan *span);

/* Each returns FALSE, and changes nothing, if there is nowhere to go. `step` is 1 or -1. */
gboolean weft_view_step_along (WeftView *self, int step);
gboolean weft_view_step_across (WeftView *self, int step);
gboolean weft_view_go_to_waker (WeftView *self);
gboolean weft_view_go_to_woken (WeftView *self);

/* Selects the victim's state where that is the marker, and else the marker's range. */
void weft_view_select_marker (WeftView *self, const WeftMarker *marker);

/* To the marker after the selection, or before it if `step` is -1. FALSE if there is none. */
gboolean weft_view_step_marker (WeftView *self, int step);
