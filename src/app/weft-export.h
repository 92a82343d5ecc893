/* SPDX-License-Identifier: MIT */

/* A sheet as CSV, written off the main thread. The graph's notice says how it went. */

#pragma once

#include "app/weft-graph.h"
#include "tables/weft-sheet.h"

/* To `file`, or to the clipboard if that is NULL. */
void weft_export_sheet (WeftSheet *sheet, GFile *file, WeftGraph *graph);
