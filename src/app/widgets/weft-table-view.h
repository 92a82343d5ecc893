/* SPDX-License-Identifier: MIT */

/* Any table, sortable by any column. Rows are collected and sorted off the main thread, and only
 * while the view is visible.
 *
 * Main thread only. Arguments are borrowed. Getters return what the widget owns. */

#pragma once

#include "app/widgets/weft-table-model-view.h"

#define WEFT_TYPE_TABLE_VIEW (weft_table_view_get_type ())

G_DECLARE_FINAL_TYPE (WeftTableView, weft_table_view, WEFT, TABLE_VIEW, AdwBin)

/* It starts with the greatest values of `sort_column` first. */
void weft_table_view_set_table (WeftTableView *self, const WeftTable *table,
                                const char *sort_column);
void weft_table_view_show (WeftTableView *self, WeftTrace *trace, WeftRange range);
/* Keeps the rows of threads that match, as weft_thread_matches() has it. */
void weft_table_view_set_search (WeftTableView *self, const char *search);
WeftTableModelView *weft_table_view_get_rows (WeftTableView *self);
