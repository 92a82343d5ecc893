/* SPDX-License-Identifier: MIT */

/* Which marker the lane above the rows shows where.
 *
 * Any thread, but only one at a time for each view. Rows that are returned belong to the view. */

#pragma once

#include "timeline/weft-view.h"

/* Whether `a` is drawn over `b`. The more severe wins, and then the shorter. If either is a
 * note, only the length counts. */
gboolean weft_marker_is_on_top (const WeftMarker *a, const WeftMarker *b);

/* The kinds that the lane shows. */
WeftMarkerKinds weft_view_get_lane_kinds (const WeftView *self);
gboolean weft_view_find_marker (const WeftView *self, double x, WeftMarker *marker);

/* `markers` may be NULL. A selected marker that is not among them is deselected. */
void weft_view_set_markers (WeftView *self, WeftMarkers *markers);
