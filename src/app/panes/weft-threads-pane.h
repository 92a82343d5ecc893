/* SPDX-License-Identifier: MIT */

/* The table of threads, and beside it the waits of the one that is selected, or else of all.
 *
 * Main thread only. Arguments are borrowed. Getters return what the widget owns. */

#pragma once

#include "app/widgets/weft-table-view.h"

#define WEFT_TYPE_THREADS_PANE (weft_threads_pane_get_type ())

G_DECLARE_FINAL_TYPE (WeftThreadsPane, weft_threads_pane, WEFT, THREADS_PANE, AdwBin)

void weft_threads_pane_show (WeftThreadsPane *self, WeftTrace *trace, WeftRange range);
WeftTableView *weft_threads_pane_get_table (WeftThreadsPane *self);
