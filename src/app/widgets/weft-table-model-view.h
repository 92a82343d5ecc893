/* SPDX-License-Identifier: MIT */

/* Shows a WeftTableModel as a list. Only the rows near the screen are read, and never on the
 * main thread.
 *
 * Signals: "row-selected" and "row-activated" give the WeftSubject of a row that the user chose;
 * "sort-changed". Actions, for a model of several pages: model.first, model.earlier, model.later
 * and model.last.
 *
 * Main thread only. Arguments are borrowed. Getters return what the widget owns. */

#pragma once

#include "query/weft-table-model.h"

#include <adwaita.h>

#define WEFT_TYPE_TABLE_MODEL_VIEW (weft_table_model_view_get_type ())

G_DECLARE_FINAL_TYPE (WeftTableModelView, weft_table_model_view, WEFT, TABLE_MODEL_VIEW, AdwBin)

/* For `sort_column`: the rows keep their own order until the user chooses another. */
#define WEFT_NO_SORT_AT_FIRST ""

/* Empties the view. With a `sort_column`, every heading sorts, and that one starts descending.
 * Columns widen to fit the rows that have been on show. */
void weft_table_model_view_set_columns (WeftTableModelView *self, const WeftTable *table,
                                        const char *sort_column);
/* The table's column, or WEFT_UNSORTED. */
guint weft_table_model_view_get_sort (WeftTableModelView *self, gboolean *descending);
/* It must have the columns that were set. May be NULL. */
void weft_table_model_view_set_model (WeftTableModelView *self, WeftTableModel *model);
WeftTableModel *weft_table_model_view_get_model (WeftTableModelView *self);
/* Scrolls to a row and selects it, without a signal. */
void weft_table_model_view_go_to_row (WeftTableModelView *self, guint64 row);
