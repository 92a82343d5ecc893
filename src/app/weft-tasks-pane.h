/* SPDX-License-Identifier: MIT */

/* The tables of FFRT tasks, one at a time. */

#pragma once

#include "app/weft-graph.h"
#include "app/weft-table-view.h"

#define WEFT_TYPE_TASKS_PANE (weft_tasks_pane_get_type ())
G_DECLARE_FINAL_TYPE (WeftTasksPane, weft_tasks_pane, WEFT, TASKS_PANE, AdwBin)

WeftTasksPane *weft_tasks_pane_new (WeftGraph *graph);
void weft_tasks_pane_show (WeftTasksPane *self, WeftTrace *trace, WeftRange range);
WeftTableView *weft_tasks_pane_get_table (WeftTasksPane *self);
