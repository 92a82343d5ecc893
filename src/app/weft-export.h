/* SPDX-License-Identifier: MIT */

/* Main thread only. An export takes its `data`; other arguments are borrowed. */

#pragma once

#include "base/weft-save.h"
#include "document/weft-document.h"
#include "query/weft-table-model.h"

/* Files and copies that are written off the main thread. The document's notice says how it went. */

typedef struct
{
  WeftWriteFunc write;
  gpointer data;
  GDestroyNotify free_data;
  const char *success; /* these two are translated, and static */
  const char *failure;
  gboolean is_private; /* only the user may read the file */
} WeftExport;

/* To `file`, or to the clipboard if that is NULL. It never replaces the trace. */
void weft_export (WeftDocument *document, GFile *file, WeftExport export);
/* As CSV. */
void weft_export_table (WeftTableModel *model, GFile *file, WeftDocument *document);
/* To the clipboard: `headline` as a row of its own, and then a short table, which may be NULL. */
void weft_copy_headed_table (const char *headline, WeftTableModel *model, WeftDocument *document);
