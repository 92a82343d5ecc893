/* SPDX-License-Identifier: MIT */

/* The controls that narrow a pane's table: a list of levels, and an entry for each column that can
 * be searched.
 *
 * Signals: "changed".
 *
 * Main thread only. Arguments are borrowed. */

#pragma once

#include "query/weft-table-model.h"

#include <adwaita.h>

#define WEFT_TYPE_FILTER_BAR (weft_filter_bar_get_type ())

G_DECLARE_FINAL_TYPE (WeftFilterBar, weft_filter_bar, WEFT, FILTER_BAR, AdwBin)

WeftFilterBar *weft_filter_bar_new (const WeftPanePage *page);
/* Of WeftCellFilter. */
GArray *weft_filter_bar_dup_filters (WeftFilterBar *self);
