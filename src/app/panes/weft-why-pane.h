/* SPDX-License-Identifier: MIT */

/* The Why tab: one sentence on the selection, and the shares behind it. While it is visible, the
 * graph draws the chain.
 *
 * Main thread only. Arguments are borrowed. */

#pragma once

#include "app/panes/weft-pane.h"

#define WEFT_TYPE_WHY_PANE (weft_why_pane_get_type ())
G_DECLARE_FINAL_TYPE (WeftWhyPane, weft_why_pane, WEFT, WHY_PANE, AdwBin)

GtkWidget *weft_why_pane_new (WeftDocument *document);
/* Also brings the rows of the next chain together, as it does anyway for a marker. */
void weft_why_pane_gather (WeftWhyPane *self);
