/* SPDX-License-Identifier: MIT */

/* A bar for each row of a table, in the order of time, under a line with their percentiles.
 *
 * Signals: "row-activated" gives the number of the row whose bar was clicked.
 *
 * Main thread only. Arguments are borrowed. */

#pragma once

#include "query/weft-table-model.h"

#include <adwaita.h>

#define WEFT_TYPE_BAR_CHART (weft_bar_chart_get_type ())

G_DECLARE_FINAL_TYPE (WeftBarChart, weft_bar_chart, WEFT, BAR_CHART, AdwBin)

/* The page must have a `bar_column`. */
WeftBarChart *weft_bar_chart_new (const WeftPanePage *page);
/* A model of the page's table from weft_table_model_collect(), or NULL. */
void weft_bar_chart_set_model (WeftBarChart *self, WeftTableModel *model);
