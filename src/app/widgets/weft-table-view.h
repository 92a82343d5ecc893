/* SPDX-License-Identifier: MIT */

/* Any table, sortable by any column. Rows are collected and sorted off the main thread, and only
 * while the view is visible.
 *
 * Signals: "model-changed", once its rows have a new model or none.
 *
 * Main thread only. Arguments are borrowed. Getters return what the widget owns. */

#pragma once

#include "app/widgets/weft-table-model-view.h"
#include "timeline/weft-subset.h"

#define WEFT_TYPE_TABLE_VIEW (weft_table_view_get_type ())

G_DECLARE_FINAL_TYPE (WeftTableView, weft_table_view, WEFT, TABLE_VIEW, AdwBin)

/* It starts with the greatest values of `sort_column` first. With NULL it cannot be sorted. */
void weft_table_view_set_table (WeftTableView *self, const WeftTable *table,
                                const char *sort_column);
void weft_table_view_show (WeftTableView *self, WeftSubset *subset);
/* `filters` is of WeftCellFilter, and must not change afterwards. */
void weft_table_view_set_cell_filters (WeftTableView *self, GArray *filters);
WeftTableModelView *weft_table_view_get_rows (WeftTableView *self);
