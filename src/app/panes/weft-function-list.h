/* SPDX-License-Identifier: MIT */

/* The table beside a flame graph, and the search of both. Choosing a row shows where that function
 * is called, and activating it zooms there. Main thread only. Arguments are borrowed. */

#pragma once

#include "app/widgets/weft-flame-view.h"
#include "app/widgets/weft-table-model-view.h"

#define WEFT_TYPE_FUNCTION_LIST (weft_function_list_get_type ())

G_DECLARE_FINAL_TYPE (WeftFunctionList, weft_function_list, WEFT, FUNCTION_LIST, AdwBin)

/* Once. Both live as long as the list. */
void weft_function_list_connect (WeftFunctionList *self, WeftFlameView *view, GtkEditable *search);
/* That of the view. May be NULL. */
void weft_function_list_set_flame (WeftFunctionList *self, WeftFlame *flame);
WeftTableModelView *weft_function_list_get_rows (WeftFunctionList *self);
