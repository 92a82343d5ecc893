/* SPDX-License-Identifier: MIT */

/* What the user is told about symbols, as `system symbols` lines of the trace's description. */

#pragma once

#include "import/symbols/weft-modules.h"

typedef struct
{
  GHashTable *n_unnamed; /* from WeftModule to a count of frames, as a pointer */
  gboolean has_too_many_maps;
  gboolean has_cut_stacks;
  gboolean cannot_unwind;
} WeftSymbolReport;

/* NULL if there is nothing to say. */
char *weft_symbol_report_dup_lines (const WeftSymbolReport *self, const WeftModules *modules);
