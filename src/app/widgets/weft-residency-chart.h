/* SPDX-License-Identifier: MIT */

/* A bar for each CPU, cut into its time at each value of a counter. The greater the value, the
 * stronger the colour.
 *
 * Main thread only. Arguments are borrowed. */

#pragma once

#include "app/widgets/weft-chart.h"
#include "query/weft-table-model.h"

/* Which columns of a table to draw, besides "cpu". */
typedef struct
{
  const char *value_column;
  const char *time_column;
  const char *title; /* untranslated */
  char *(*dup_label) (gint64 value);
} WeftResidencyColumns;

#define WEFT_TYPE_RESIDENCY_CHART (weft_residency_chart_get_type ())

G_DECLARE_FINAL_TYPE (WeftResidencyChart, weft_residency_chart, WEFT, RESIDENCY_CHART, WeftChart)

/* `columns` is static. `model` comes from weft_table_model_collect(), or is NULL. */
void weft_residency_chart_show (WeftResidencyChart *self, const WeftResidencyColumns *columns,
                                const WeftTableModel *model);
