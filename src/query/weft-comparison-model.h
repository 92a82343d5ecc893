/* SPDX-License-Identifier: MIT */

/* Any thread. The caller owns each model, which holds a reference to its source. */

#pragma once

#include "analysis/compare/weft-comparison.h"
#include "query/weft-table-model.h"

/* With `for_people`, values carry their units and metrics are translated. A row's subject has only
 * an index, which is that of its difference. */
WeftTableModel *weft_comparison_model_new (WeftComparison *comparison, gboolean for_people);
