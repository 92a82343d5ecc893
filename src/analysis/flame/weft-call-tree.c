/* SPDX-License-Identifier: MIT */

#include "analysis/flame/weft-call-tree.h"

#include "base/weft-id-map.h"
#include "base/weft-symbol.h"

#include <glib/gi18n.h>

struct _WeftCallTree
{
  WeftTrace *trace;
  GArray *nodes;
  GArray *functions;
  GStringChunk *labels;
  WeftCallTree *baseline; /* kept for its names */
};

WeftCallTree *
weft_call_tree_new (WeftTrace *trace)
{
  WeftCallTree *self;

  g_return_val_if_fail (trace != NULL, NULL);

  self = g_new (WeftCallTree, 1);
  *self =
      (WeftCallTree){ weft_trace_ref (trace), g_array_new (FALSE, FALSE, sizeof (WeftCallNode)),
                      g_array_new (FALSE, FALSE, sizeof (WeftFunction)), g_string_chunk_new (256) };
  weft_call_tree_add_label (self, WEFT_FUNCTION_THREAD, _ ("All"));
  g_array_append_vals (self->nodes, &(WeftCallNode){ 0 }, 1);
  return self;
}

void
weft_call_tree_free (WeftCallTree *self)
{
  g_clear_pointer (&self->baseline, weft_call_tree_free);
  g_string_chunk_free (self->labels);
  g_array_unref (self->functions);
  g_clear_pointer (&self->nodes, g_array_unref);
  weft_trace_unref (self->trace);
  g_free (self);
}

static WeftCallNode *
get_node (const WeftCallTree *self, guint32 node)
{
  return &g_array_index (self->nodes, WeftCallNode, node);
}

guint32
weft_call_tree_add_function (WeftCallTree *self, WeftFunction function)
{
  g_array_append_val (self->functions, function);
  return self->functions->len - 1;
}

guint32
weft_call_tree_add_label (WeftCallTree *self, WeftFunctionKind kind, const char *text)
{
  return weft_call_tree_add_function (
      self, (WeftFunction){ g_string_chunk_insert (self->labels, text), NULL, kind });
}

guint32
weft_call_tree_add_node (WeftCallTree *self, const WeftCallNode *node)
{
  if (node->parent == WEFT_ROOT_NODE)
    {
      get_node (self, WEFT_ROOT_NODE)->count += node->count;
      get_node (self, WEFT_ROOT_NODE)->weight.total += node->weight.total;
    }
  g_array_append_vals (self->nodes, node, 1);
  return self->nodes->len - 1;
}

static guint
hash_function (gconstpointer function)
{
  return g_str_hash (((const WeftFunction *) function)->name);
}

static gboolean
functions_equal (gconstpointer first, gconstpointer second)
{
  const WeftFunction *a = first, *b = second;

  return a->kind == b->kind && g_str_equal (a->name, b->name);
}

static gboolean
functions_and_modules_equal (gconstpointer a, gconstpointer b)
{
  return functions_equal (a, b)
         && g_strcmp0 (((const WeftFunction *) a)->module, ((const WeftFunction *) b)->module) == 0;
}

/* By each of the baseline's functions: this tree's, or 0. A library's file name may change between
 * two traces, so the module only decides between functions of one name. */
static guint32 *
match_functions (const WeftCallTree *self, const WeftCallTree *baseline)
{
  g_autoptr (GHashTable) exact = g_hash_table_new (hash_function, functions_and_modules_equal);
  g_autoptr (GHashTable) loose = g_hash_table_new (hash_function, functions_equal);
  guint32 *matches = g_new0 (guint32, baseline->functions->len);

  for (guint i = 1; i < self->functions->len; i++)
    {
      gpointer function = &g_array_index (self->functions, WeftFunction, i);

      g_hash_table_insert (exact, function, GUINT_TO_POINTER (i));
      g_hash_table_insert (loose, function, GUINT_TO_POINTER (i));
    }
  for (guint i = 1; i < baseline->functions->len; i++)
    {
      const WeftFunction *function = weft_call_tree_get_function (baseline, i);

      matches[i] = GPOINTER_TO_UINT (g_hash_table_lookup (exact, function));
      if (matches[i] == 0 && baseline->trace != self->trace)
        matches[i] = GPOINTER_TO_UINT (g_hash_table_lookup (loose, function));
    }
  return matches;
}

/* `children` has the nodes by their parent and function. */
static guint32
ensure_child (WeftCallTree *self, WeftIdMap *children, guint32 parent, guint32 function)
{
  guint64 id = weft_id_of_pair (parent, function);
  const guint32 *known = weft_id_map_find (children, id);

  if (known == NULL)
    known = weft_id_map_add (
        children, id,
        &(guint32){ weft_call_tree_add_node (self, &(WeftCallNode){ function, parent }) });
  return *known;
}

void
weft_call_tree_set_baseline (WeftCallTree *self, WeftCallTree *baseline)
{
  g_autofree guint32 *functions = NULL, *nodes = NULL;
  WeftIdMap children;

  g_return_if_fail (self->baseline == NULL && baseline != NULL);

  children = weft_id_map_new (sizeof (guint32));
  for (guint32 i = 1; i < self->nodes->len; i++)
    weft_id_map_add (
        &children, weft_id_of_pair (get_node (self, i)->parent, get_node (self, i)->function), &i);

  functions = match_functions (self, baseline);
  nodes = g_new0 (guint32, baseline->nodes->len);
  for (guint i = 1; i < baseline->nodes->len; i++)
    {
      const WeftCallNode *node = get_node (baseline, i);

      if (functions[node->function] == 0)
        functions[node->function] = weft_call_tree_add_function (
            self, *weft_call_tree_get_function (baseline, node->function));
      nodes[i] = ensure_child (self, &children, nodes[node->parent], functions[node->function]);
    }
  for (guint i = 0; i < baseline->nodes->len; i++)
    {
      get_node (self, nodes[i])->baseline.self += get_node (baseline, i)->weight.self;
      get_node (self, nodes[i])->baseline.total += get_node (baseline, i)->weight.total;
    }

  weft_id_map_clear (&children, NULL);
  g_clear_pointer (&baseline->nodes, g_array_unref);
  self->baseline = baseline;
}

void
weft_call_tree_finish (WeftCallTree *self)
{
  for (guint32 i = self->nodes->len - 1; i > WEFT_ROOT_NODE; i--)
    {
      WeftCallNode *node = get_node (self, i), *parent = get_node (self, node->parent);

      node->next_sibling = parent->first_child;
      parent->first_child = i;
    }
}

gboolean
weft_call_tree_has_baseline (const WeftCallTree *self)
{
  return self->baseline != NULL;
}

guint
weft_call_tree_count_nodes (const WeftCallTree *self)
{
  return self->nodes->len;
}

const WeftCallNode *
weft_call_tree_get_node (const WeftCallTree *self, guint32 node)
{
  return get_node (self, node);
}

guint
weft_call_tree_count_functions (const WeftCallTree *self)
{
  return self->functions->len;
}

const WeftFunction *
weft_call_tree_get_function (const WeftCallTree *self, guint32 function)
{
  return &g_array_index (self->functions, WeftFunction, function);
}

guint32
weft_call_tree_step (const WeftCallTree *self, guint32 node, gboolean descend)
{
  if (descend && get_node (self, node)->first_child != 0)
    return get_node (self, node)->first_child;
  while (node != WEFT_ROOT_NODE && get_node (self, node)->next_sibling == 0)
    node = get_node (self, node)->parent;
  return get_node (self, node)->next_sibling;
}

guint32
weft_call_tree_find_same_node (const WeftCallTree *self, const WeftCallTree *other, guint32 node)
{
  g_autoptr (GPtrArray) functions = g_ptr_array_new ();
  guint32 same = WEFT_ROOT_NODE;

  for (; node != WEFT_ROOT_NODE; node = get_node (other, node)->parent)
    g_ptr_array_add (functions, (gpointer) weft_call_tree_get_node_function (other, node));
  for (guint32 i = get_node (self, same)->first_child; i != 0 && functions->len > 0;)
    if (functions_and_modules_equal (weft_call_tree_get_node_function (self, i),
                                     functions->pdata[functions->len - 1]))
      {
        g_ptr_array_remove_index (functions, functions->len - 1);
        same = i;
        i = get_node (self, i)->first_child;
      }
    else
      i = get_node (self, i)->next_sibling;
  return same;
}

char *
weft_function_dup_name (const WeftFunction *function)
{
  return weft_shorten (weft_dup_readable_symbol (function->name), WEFT_LONGEST_LINE);
}
