/* SPDX-License-Identifier: MIT */

#include "export/weft-folded.h"

#include "base/weft-symbol.h"

#include <math.h>

void
weft_flame_write_folded (const WeftFlame *flame, FILE *out)
{
  const WeftCallTree *tree = flame->tree;
  g_autoptr (GString) path = g_string_new (NULL);
  g_autofree gsize *ends = g_new0 (gsize, weft_call_tree_count_nodes (tree));

  for (guint32 i = weft_call_tree_step (tree, WEFT_ROOT_NODE, TRUE); i != 0 && !ferror (out);
       i = weft_call_tree_step (tree, i, TRUE))
    {
      const WeftCallNode *node = weft_call_tree_get_node (tree, i);
      g_autofree char *name =
          weft_dup_readable_symbol (weft_call_tree_get_function (tree, node->function)->name);

      g_string_truncate (path, ends[node->parent]);
      if (node->parent != WEFT_ROOT_NODE)
        g_string_append_c (path, ';');
      ends[i] = g_string_append (path, g_strdelimit (name, ";", ':'))->len;

      if (round (node->weight.self) == 0 && round (node->baseline.self) == 0)
        continue;
      fputs (path->str, out);
      if (weft_call_tree_has_baseline (tree))
        fprintf (out, " %.0f", node->baseline.self);
      fprintf (out, " %.0f\n", node->weight.self);
    }
}
