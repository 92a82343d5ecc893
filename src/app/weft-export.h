/* SPDX-License-Identifier: MIT */

#pragma once

#include "app/graph/weft-graph.h"
#include "base/weft-save.h"
#include "query/weft-sheet.h"

/* Files and copies that are written off the main thread. The graph's notice says how it went. */

typedef struct
{
  WeftWriteFunc write;
  gpointer data;
  GDestroyNotify free_data;
  const char *success; /* these two are translated, and static */
  const char *failure;
} WeftExport;

/* To `file`, or to the clipboard if that is NULL. It never replaces the trace. */
void weft_export (WeftGraph *graph, GFile *file, WeftExport export);
/* As CSV. */
void weft_export_sheet (WeftSheet *sheet, GFile *file, WeftGraph *graph);
