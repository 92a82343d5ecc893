/* SPDX-License-Identifier: MIT */

#include "timeline/weft-marker-lane.h"

#include "timeline/weft-navigation.h"

#define REACH 3

typedef struct
{
  WeftMarker *best;
  gboolean found;
} Pointing;

gboolean
weft_marker_is_on_top (const WeftMarker *a, const WeftMarker *b)
{
  gint64 longer = weft_range_length (a->range) - weft_range_length (b->range);

  /* A note is about what lies within it, so it must not hide that. */
  if (a->note_id != NULL || b->note_id != NULL)
    return longer != 0 ? longer < 0 : a->kind > b->kind;
  return a->severity != b->severity ? a->severity > b->severity : longer < 0;
}

WeftMarkerKinds
weft_view_get_lane_kinds (const WeftView *self)
{
  return (WeftMarkerKinds){ .without = WEFT_MARKERS_USE_GRID, .hidden = self->hidden_kinds };
}

static void
point_cb (const WeftMarker *marker, gpointer data)
{
  Pointing *self = data;

  if (!self->found || weft_marker_is_on_top (marker, self->best))
    *self->best = *marker;
  self->found = TRUE;
}

gboolean
weft_view_find_marker (const WeftView *self, double x, WeftMarker *marker)
{
  WeftRange near = { weft_view_x_to_time (self, x - REACH), weft_view_x_to_time (self, x + REACH) };
  Pointing pointing = { .best = marker };

  weft_markers_query (self->markers, weft_view_get_lane_kinds (self), near,
                      weft_range_length (near) / (2 * REACH), point_cb, &pointing);
  return pointing.found;
}

void
weft_view_select_marker (WeftView *self, const WeftMarker *marker)
{
  WeftTrackId track;
  gboolean has_track = weft_marker_get_track (marker, &track);
  WeftSpan span;

  /* A crowded CPU is explained from the side of a thread that queued there. */
  if (marker->victim == WEFT_NO_THREAD && marker->go_between != WEFT_NO_THREAD)
    track = (WeftTrackId){ WEFT_TRACK_THREAD, marker->go_between };
  if (has_track && track.type == WEFT_TRACK_THREAD
      && weft_span_find (self->trace, track, marker->range.start, &span)
      && span.range.start == marker->range.start && span.range.end == marker->range.end)
    weft_view_select_span (self, &span, span.range.start);
  else
    {
      weft_view_select_range (self, marker->range.end, marker->range.start);
      self->selection.has_track = has_track;
      self->selection.track = track;
    }
  self->selection.has_marker = TRUE;
  self->selection.marker = *marker;
}

gboolean
weft_view_step_marker (WeftView *self, int step)
{
  WeftRange shown = weft_view_get_range (self);
  gint64 time = self->selection.kind >= WEFT_SELECTION_SPAN ? self->selection.time
                : step > 0                                  ? shown.start - 1
                                                            : shown.end + 1;
  WeftMarker from =
      self->selection.has_marker ? self->selection.marker : (WeftMarker){ { time, time } };
  WeftMarker found;

  if (self->markers == NULL
      || !weft_markers_step (self->markers, weft_view_get_lane_kinds (self), &from, step, &found))
    return FALSE;
  weft_view_select_marker (self, &found);
  return TRUE;
}

void
weft_view_set_markers (WeftView *self, WeftMarkers *markers)
{
  WeftSelection *selection = &self->selection;
  g_autoptr (WeftMarkers) old = self->markers;

  self->markers = markers != NULL ? weft_markers_ref (markers) : NULL;
  selection->has_marker = selection->has_marker && markers != NULL
                          && weft_markers_step (markers, weft_view_get_lane_kinds (self),
                                                &selection->marker, 0, &selection->marker);
}
