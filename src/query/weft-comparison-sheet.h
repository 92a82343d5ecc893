/* SPDX-License-Identifier: MIT */

#pragma once

#include "analysis/compare/weft-comparison.h"
#include "query/weft-sheet.h"

/* With `for_people`, values carry their units and metrics are translated. A row's subject has only
 * an index, which is that of its difference. */
WeftSheet *weft_comparison_sheet_new (WeftComparison *comparison, gboolean for_people);
