/* SPDX-License-Identifier: MIT */

#include "analysis/flame/weft-function-totals.h"

#include "base/weft-symbol.h"

static gboolean
ends_stack (const WeftFunction *function)
{
  return function->kind == WEFT_FUNCTION_WAKER || function->kind == WEFT_FUNCTION_WAIT;
}

WeftFunctionTotal *
weft_call_tree_sum_functions (const WeftCallTree *tree)
{
  guint n_functions = weft_call_tree_count_functions (tree);
  WeftFunctionTotal *totals = g_new0 (WeftFunctionTotal, n_functions);
  g_autofree guint32 *depths = g_new0 (guint32, n_functions);
  g_autofree double *heaviest = g_new0 (double, n_functions);
  guint32 open = WEFT_ROOT_NODE; /* the end of the path that `depths` counts */

  for (guint32 i = weft_call_tree_step (tree, WEFT_ROOT_NODE, TRUE); i != 0;
       i = weft_call_tree_step (tree, i, open == i))
    {
      const WeftCallNode *node = weft_call_tree_get_node (tree, i);
      guint32 caller = weft_call_tree_get_node (tree, node->parent)->function;
      WeftFunctionTotal *total = &totals[node->function];

      for (; open != node->parent; open = weft_call_tree_get_node (tree, open)->parent)
        depths[weft_call_tree_get_node (tree, open)->function]--;
      if (ends_stack (weft_call_tree_get_function (tree, node->function)))
        {
          totals[caller].weight.self += node->weight.total;
          totals[caller].baseline.self += node->baseline.total;
          continue;
        }

      open = i;
      total->weight.self += node->weight.self;
      total->baseline.self += node->baseline.self;
      if (depths[node->function]++ > 0)
        continue;
      total->weight.total += node->weight.total;
      total->baseline.total += node->baseline.total;
      if (node->weight.total >= heaviest[node->function])
        {
          heaviest[node->function] = node->weight.total;
          total->main_caller = caller;
        }
    }
  return totals;
}

static gboolean
matches (const WeftFunction *function, const char *text)
{
  g_autofree char *readable = weft_dup_readable_symbol (function->name);

  return strcasestr (readable, text) != NULL
         || (function->module != NULL && strcasestr (function->module, text) != NULL);
}

guint8 *
weft_call_tree_search (const WeftCallTree *tree, const char *text, double *share)
{
  guint8 *found = g_new0 (guint8, weft_call_tree_count_functions (tree));
  double all = weft_call_tree_get_node (tree, WEFT_ROOT_NODE)->weight.total, sum = 0;
  gboolean is_found = FALSE;

  for (guint i = 1; i < weft_call_tree_count_functions (tree); i++)
    found[i] = matches (weft_call_tree_get_function (tree, i), text);
  for (guint32 i = weft_call_tree_step (tree, WEFT_ROOT_NODE, TRUE); i != 0;
       i = weft_call_tree_step (tree, i, !is_found))
    if ((is_found = found[weft_call_tree_get_node (tree, i)->function]))
      sum += weft_call_tree_get_node (tree, i)->weight.total;
  *share = all > 0 ? sum / all : 0;
  return found;
}
