/* SPDX-License-Identifier: MIT */

/* A comparison's rows, which the user can narrow and sort, with the distributions behind them.
 *
 * Signals: "difference-chosen" (const WeftDifference *difference, gboolean is_activated).
 *
 * Main thread only. Arguments are borrowed. */

#pragma once

#include "query/weft-comparison-model.h"

#include <adwaita.h>

#define WEFT_TYPE_COMPARISON_VIEW (weft_comparison_view_get_type ())

G_DECLARE_FINAL_TYPE (WeftComparisonView, weft_comparison_view, WEFT, COMPARISON_VIEW, AdwBin)

/* May be NULL. */
void weft_comparison_view_set_comparison (WeftComparisonView *self, WeftComparison *comparison);
/* The rows on show, with the columns that scripts know. May be NULL. The caller owns it. */
WeftTableModel *weft_comparison_view_dup_table (WeftComparisonView *self);
void weft_comparison_view_focus_search (WeftComparisonView *self);
