/* SPDX-License-Identifier: MIT */

/* Which marker the lane above the rows shows where. */

#pragma once

#include "timeline/weft-view.h"

/* Whether `a` is drawn over `b`: the user's own first, then the graver, then the shorter. */
gboolean weft_marker_is_on_top (const WeftMarker *a, const WeftMarker *b);

/* The kinds that the lane shows. */
WeftMarkerKinds weft_view_get_lane_kinds (const WeftView *self);
gboolean weft_view_find_marker (const WeftView *self, double x, WeftMarker *marker);

/* `markers` may be NULL. A selected marker that is no longer among them is let go. */
void weft_view_set_markers (WeftView *self, WeftMarkers *markers);
