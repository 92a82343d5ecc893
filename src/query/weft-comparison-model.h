/* SPDX-License-Identifier: MIT */

/* Any thread. The caller owns each model, which holds a reference to its source. A row's subject
 * has only an index, which is that of its difference. */

#pragma once

#include "analysis/compare/weft-comparison.h"
#include "query/weft-table-model.h"

typedef enum
{
  WEFT_COMPARISON_FOR_SCRIPTS,
  WEFT_COMPARISON_FOR_TERMINAL, /* values carry their units, and metrics are translated */
  WEFT_COMPARISON_FOR_WINDOW,   /* so are names, and minor changes are called that */
} WeftComparisonStyle;

typedef enum
{
  WEFT_SHOW_ALL,
  WEFT_SHOW_WORSE, /* by more than a little; these two leave out the system */
  WEFT_SHOW_BETTER,
  WEFT_SHOW_SYSTEM,
  WEFT_N_SHOWN,
} WeftShownDifferences;

/* Zeroed, it is all of them in their own order. */
typedef struct
{
  WeftShownDifferences shown;
  const char *search; /* as weft_difference_matches() takes it */
  gboolean is_sorted;
  guint sort_column; /* of the window's */
  gboolean descending;
} WeftComparisonQuery;

/* `query` may be NULL. */
WeftTableModel *weft_comparison_model_new (WeftComparison *comparison, WeftComparisonStyle style,
                                           const WeftComparisonQuery *query);
