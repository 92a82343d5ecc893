/* SPDX-License-Identifier: MIT */

/* Says what is selected; with nothing selected, what the trace is.
 *
 * Main thread only. Arguments are borrowed. */

#pragma once

#include "app/panes/weft-pane.h"

#define WEFT_TYPE_DETAILS_PANE (weft_details_pane_get_type ())

G_DECLARE_FINAL_TYPE (WeftDetailsPane, weft_details_pane, WEFT, DETAILS_PANE, AdwBin)

GtkWidget *weft_details_pane_new (WeftDocument *document);
