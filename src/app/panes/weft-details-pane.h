/* SPDX-License-Identifier: MIT */

/* Says what is selected; with nothing selected, what the trace is.
 *
 * Main thread only. Arguments are borrowed. */

#pragma once

#include "timeline/weft-view.h"

#include <adwaita.h>

#define WEFT_TYPE_DETAILS_PANE (weft_details_pane_get_type ())

G_DECLARE_FINAL_TYPE (WeftDetailsPane, weft_details_pane, WEFT, DETAILS_PANE, AdwBin)

void weft_details_pane_show (WeftDetailsPane *self, WeftTrace *trace,
                             const WeftSelection *selection);
