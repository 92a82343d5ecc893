/* SPDX-License-Identifier: MIT */

/* Which marker the lanes above the rows show where.
 *
 * Any thread, but only one at a time for each view. Rows that are returned belong to the view. */

#pragma once

#include "timeline/weft-view.h"

/* Whether `a` is drawn over `b`. The more severe wins, and then the shorter. If either is a
 * note, only the length counts. */
gboolean weft_marker_is_on_top (const WeftMarker *a, const WeftMarker *b);
/* What harmed nobody is drawn under the incidents, and other markers over them. */
gboolean weft_marker_is_under_incidents (const WeftMarker *self);

static inline gboolean
weft_marker_is_bookmark (const WeftMarker *self)
{
  return (self->kind->flags & WEFT_MARKERS_USE_BOOKMARKS) != 0;
}

/* The kinds that the two lanes show, and those of them that are not bookmarks. */
WeftMarkerKinds weft_view_get_lane_kinds (const WeftView *self);
WeftMarkerKinds weft_view_get_finding_kinds (const WeftView *self);

/* Of WeftMarker, in order of time. The caller frees it. */
GArray *weft_view_list_bookmarks (const WeftView *self, WeftRange range);
/* The one whose range or flag is at `x`. */
gboolean weft_view_find_bookmark (const WeftView *self, double x, WeftMarker *bookmark);
/* Not a bookmark. */
gboolean weft_view_find_marker (const WeftView *self, double x, WeftMarker *marker);

typedef void (*WeftIncidentFunc) (const WeftIncident *incident, gpointer data);
/* Each incident and repeat that overlaps `range`. The more severe come later. */
void weft_view_query_incidents (const WeftView *self, WeftRange range, WeftIncidentFunc func,
                                gpointer data);
/* The incident or repeat whose work is selected, or NULL. It is drawn over all else. */
const WeftIncident *weft_view_find_open_incident (const WeftView *self);
/* The incident or repeat that is on top at `x`, or NULL. */
const WeftIncident *weft_view_find_incident (const WeftView *self, double x);

/* `markers` may be NULL. A selected marker that is not among them is deselected. */
void weft_view_set_markers (WeftView *self, WeftMarkers *markers);
