/* SPDX-License-Identifier: MIT */

#include "timeline/weft-marker-lane.h"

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

  /* A note must not hide the shorter markers inside it. */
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
weft_view_set_markers (WeftView *self, WeftMarkers *markers)
{
  WeftSelection *selection = &self->selection;
  g_autoptr (WeftMarkers) old = self->markers;

  self->markers = markers != NULL ? weft_markers_ref (markers) : NULL;
  selection->has_marker = selection->has_marker && markers != NULL
                          && weft_markers_step (markers, weft_view_get_lane_kinds (self),
                                                &selection->marker, 0, &selection->marker);
}
