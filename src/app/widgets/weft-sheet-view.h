/* SPDX-License-Identifier: MIT */

/* Any sheet as a list. Only the rows near the screen are read, and never on the main thread.
 *
 * Signals: "row-selected" and "row-activated" give the WeftSubject of a row that the user chose;
 * "sort-changed". Actions, for a sheet of several pages: sheet.first, sheet.earlier, sheet.later
 * and sheet.last. */

#pragma once

#include "query/weft-sheet.h"

#include <adwaita.h>

#define WEFT_TYPE_SHEET_VIEW (weft_sheet_view_get_type ())

G_DECLARE_FINAL_TYPE (WeftSheetView, weft_sheet_view, WEFT, SHEET_VIEW, AdwBin)

/* Empties the view. With a `sort_column`, every heading sorts, and that one starts descending. */
void weft_sheet_view_set_columns (WeftSheetView *self, const WeftTable *table,
                                  const char *sort_column);
guint weft_sheet_view_get_sort (WeftSheetView *self, gboolean *descending);
/* It must have the columns that were set. May be NULL. */
void weft_sheet_view_set_sheet (WeftSheetView *self, WeftSheet *sheet);
WeftSheet *weft_sheet_view_get_sheet (WeftSheetView *self);
/* Scrolls to a row and selects it, without a signal. */
void weft_sheet_view_go_to_row (WeftSheetView *self, guint64 row);
