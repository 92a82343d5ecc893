/* SPDX-License-Identifier: MIT */

/* The flame graph of the selection, beside a table of its functions.
 *
 * Actions: flame.mode, flame.zoom-out, flame.save-svg and flame.save-folded. Main thread only. */

#pragma once

#include "app/panes/weft-pane.h"

#define WEFT_TYPE_FLAME_PANE (weft_flame_pane_get_type ())

G_DECLARE_FINAL_TYPE (WeftFlamePane, weft_flame_pane, WEFT, FLAME_PANE, AdwBin)

GtkWidget *weft_flame_pane_new (WeftDocument *document);
