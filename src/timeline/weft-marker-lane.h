/* SPDX-License-Identifier: MIT */

/* Which marker the lane above the rows shows where.
 *
 * Any thread, but only one at a time for each view. Rows that are returned belong to the view. */

#pragma once

#include "timeline/weft-view.h"

/* Whether `a` is drawn over `b`. The more severe wins, and then the shorter. If either is a
 * note, only the length counts. */
gboolean weft_marker_is_on_top (const WeftMarker *a, const WeftMarker *b);
/* What harmed nobody is drawn under the incidents, and other markers over them. */
gboolean weft_marker_is_under_incidents (const WeftMarker *self);

/* The kinds that the lane shows. */
WeftMarkerKinds weft_view_get_lane_kinds (const WeftView *self);
gboolean weft_view_find_marker (const WeftView *self, double x, WeftMarker *marker);

typedef void (*WeftIncidentFunc) (const WeftIncident *incident, gpointer data);
/* Each incident and repeat that overlaps `range`. The more severe come later. */
void weft_view_query_incidents (const WeftView *self, WeftRange range, WeftIncidentFunc func,
                                gpointer data);
/* The incident or repeat that is on top at `x`, or NULL. */
const WeftIncident *weft_view_find_incident (const WeftView *self, double x);

/* `markers` may be NULL. A selected marker that is not among them is deselected. */
void weft_view_set_markers (WeftView *self, WeftMarkers *markers);
