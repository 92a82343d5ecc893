/* SPDX-License-Identifier: MIT */

#include "query/weft-function-model.h"

#include "analysis/flame/weft-function-totals.h"

#include <glib/gi18n.h>
#include <math.h>

enum
{
  FUNCTION,
  SELF,
  SELF_PERCENT,
  TOTAL,
  TOTAL_PERCENT,
  MODULE,
  CALLER,
  SELF_CHANGE,
  TOTAL_CHANGE,
  N_COLUMNS,
};

#define COLUMNS(weight_type)                                                                       \
  {                                                                                                \
    { "function", N_ ("Function"), WEFT_CELL_TEXT }, { "self", N_ ("Self"), weight_type },         \
        { "self_percent", N_ ("Share"), WEFT_CELL_PERCENT, .flags = WEFT_COLUMN_COMES_SECOND },    \
        { "total", N_ ("Total"), weight_type }, { "total_percent", NULL, WEFT_CELL_PERCENT },      \
        { "module", N_ ("Module"), WEFT_CELL_TEXT },                                               \
        { "caller", N_ ("Called Most From"), WEFT_CELL_TEXT },                                     \
        { "self_change", N_ ("Self Change"), weight_type, .leads = TRUE },                         \
        { "total_change", N_ ("Total Change"), weight_type, .leads = TRUE },                       \
  }

static const WeftTableColumn time_columns[N_COLUMNS] = COLUMNS (WEFT_CELL_DURATION);
static const WeftTableColumn count_columns[N_COLUMNS] = COLUMNS (WEFT_CELL_COUNT);

typedef struct
{
  WeftTableModel parent;
  WeftFlame *flame;
  WeftFunctionTotal *totals;
  GArray *order; /* of functions */
} FunctionModel;

static gint64
to_cell (double weight)
{
  return (gint64) CLAMP (round (weight), (double) -WEFT_TIME_MAX / 2, (double) WEFT_TIME_MAX / 2);
}

static gboolean
next (WeftCursor *cursor, WeftCell *row)
{
  const FunctionModel *self = (const FunctionModel *) cursor->table;
  const WeftCallTree *tree = self->flame->tree;
  double all = MAX (weft_call_tree_get_node (tree, WEFT_ROOT_NODE)->weight.total, 1);
  const WeftFunctionTotal *total;
  const WeftFunction *function;

  if (cursor->position >= self->order->len)
    return FALSE;
  cursor->subject.index = g_array_index (self->order, guint32, cursor->position++);
  function = weft_call_tree_get_function (tree, cursor->subject.index);
  total = &self->totals[cursor->subject.index];

  row[FUNCTION].text = weft_cursor_keep (cursor, weft_function_dup_name (function));
  row[SELF].number = to_cell (total->weight.self);
  row[SELF_PERCENT].value = weft_number_of_real (round (1000 * total->weight.self / all) / 10);
  row[TOTAL].number = to_cell (total->weight.total);
  row[TOTAL_PERCENT].value = weft_number_of_real (round (1000 * total->weight.total / all) / 10);
  row[MODULE].text = function->module;
  row[CALLER].text = weft_cursor_keep (
      cursor, weft_function_dup_name (weft_call_tree_get_function (tree, total->main_caller)));
  if (weft_call_tree_has_baseline (tree))
    {
      row[SELF_CHANGE].number = to_cell (total->weight.self - total->baseline.self);
      row[TOTAL_CHANGE].number = to_cell (total->weight.total - total->baseline.total);
    }
  return TRUE;
}

static int
compare_functions (gconstpointer first, gconstpointer second, gpointer data)
{
  const WeftFunctionTotal *a = (const WeftFunctionTotal *) data + *(const guint32 *) first;
  const WeftFunctionTotal *b = (const WeftFunctionTotal *) data + *(const guint32 *) second;
  int order = WEFT_COMPARE (b->weight.self - b->baseline.self, a->weight.self - a->baseline.self);

  return order != 0 ? order : WEFT_COMPARE (b->weight.total, a->weight.total);
}

static void
clear (WeftTableModel *model)
{
  FunctionModel *self = (FunctionModel *) model;

  g_array_unref (self->order);
  g_free (self->totals);
  weft_flame_unref (self->flame);
}

WeftTableModel *
weft_function_model_new (WeftFlame *flame, const guint8 *chosen)
{
  FunctionModel *self;

  g_return_val_if_fail (flame != NULL, NULL);

  self = weft_table_model_new (sizeof *self, flame->trace, clear);
  self->flame = weft_flame_ref (flame);
  self->totals = weft_call_tree_sum_functions (flame->tree);
  self->order = g_array_new (FALSE, FALSE, sizeof (guint32));
  for (guint32 i = 1; i < weft_call_tree_count_functions (flame->tree); i++)
    if (weft_call_tree_get_function (flame->tree, i)->kind != WEFT_FUNCTION_THREAD
        && (chosen == NULL || chosen[i])
        && self->totals[i].weight.total + self->totals[i].baseline.total > 0)
      g_array_append_val (self->order, i);
  g_array_sort_with_data (self->order, compare_functions, self->totals);

  self->parent.table =
      (WeftTable){ "functions", NULL, flame->is_time ? time_columns : count_columns,
                   weft_call_tree_has_baseline (flame->tree) ? N_COLUMNS : SELF_CHANGE, next };
  self->parent.n_rows = self->order->len;
  return &self->parent;
}
