/* SPDX-License-Identifier: MIT */

/* Draws a flame graph. A click or Enter zooms to a function, and the arrow keys move between them.
 *
 * Main thread only. Arguments are borrowed. */

#pragma once

#include "analysis/flame/weft-flame.h"

#include <adwaita.h>

#define WEFT_TYPE_FLAME_VIEW (weft_flame_view_get_type ())

G_DECLARE_FINAL_TYPE (WeftFlameView, weft_flame_view, WEFT, FLAME_VIEW, AdwBin)

/* May be NULL. */
void weft_flame_view_set_flame (WeftFlameView *self, WeftFlame *flame);
/* Puts the whole of the pruned flame graph that it shows in its place, and keeps the zoom. */
void weft_flame_view_complete (WeftFlameView *self, WeftFlame *whole);
/* Dims all but some functions. Takes `found`, which has a flag for each function, or is NULL. */
void weft_flame_view_highlight (WeftFlameView *self, guint8 *found);
void weft_flame_view_zoom (WeftFlameView *self, guint32 node);
guint32 weft_flame_view_get_zoomed (WeftFlameView *self);
