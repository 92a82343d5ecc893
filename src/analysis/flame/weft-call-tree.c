/* SPDX-License-Identifier: MIT */

#include "analysis/flame/weft-call-tree.h"

#include "base/weft-symbol.h"

#include <glib/gi18n.h>

#define FIRST_MAP_BITS 6

/* From a pair of ids to a number that is not 0. It is asked once or more for each sample, where
 * GHashTable would take three times as long. */
typedef struct
{
  struct
  {
    guint32 first, second, value;
  } * slots;
  guint bits;
  guint length;
} PairMap;

struct _WeftCallTree
{
  WeftTrace *trace;
  GArray *nodes;
  GArray *functions;
  WeftCallTree *baseline; /* kept for its names */

  /* Until it is finished */
  PairMap children;   /* from a parent and a function to the node */
  PairMap stacks;     /* from the node above a stack and one of its frames to that frame's node */
  PairMap by_string;  /* from the ids of a name and a module to the function */
  GHashTable *labels; /* from a text, after a letter for its kind, to the function */
  GArray *path;
};

static inline gsize
get_home (const PairMap *self, guint32 first, guint32 second)
{
  return ((guint64) first << 32 | second) * G_GUINT64_CONSTANT (0x9e3779b97f4a7c15)
         >> (64 - self->bits);
}

static inline guint32 *
find_slot (const PairMap *self, guint32 first, guint32 second)
{
  gsize i = get_home (self, first, second), mask = ((gsize) 1 << self->bits) - 1;

  for (; self->slots[i].value != 0; i = (i + 1) & mask)
    if (self->slots[i].first == first && self->slots[i].second == second)
      return &self->slots[i].value;
  /* An empty slot stays empty until its value is set. */
  self->slots[i].first = first;
  self->slots[i].second = second;
  return &self->slots[i].value;
}

static PairMap
pair_map_new (guint bits)
{
  PairMap self = { .bits = bits };

  self.slots = g_malloc0_n ((gsize) 1 << bits, sizeof *self.slots);
  return self;
}

static guint32
insert (PairMap *self, guint32 first, guint32 second, guint32 value)
{
  *find_slot (self, first, second) = value;
  if (++self->length > (gsize) 1 << (self->bits - 1))
    {
      PairMap larger = pair_map_new (self->bits + 2);

      for (gsize i = 0; i < (gsize) 1 << self->bits; i++)
        if (self->slots[i].value != 0)
          *find_slot (&larger, self->slots[i].first, self->slots[i].second) = self->slots[i].value;
      larger.length = self->length;
      g_free (self->slots);
      *self = larger;
    }
  return value;
}

static guint32
add_function (WeftCallTree *self, WeftFunction function)
{
  g_array_append_val (self->functions, function);
  return self->functions->len - 1;
}

WeftCallTree *
weft_call_tree_new (WeftTrace *trace)
{
  WeftCallTree *self;

  g_return_val_if_fail (trace != NULL, NULL);

  self = g_new (WeftCallTree, 1);
  *self = (WeftCallTree){ weft_trace_ref (trace),
                          g_array_new (FALSE, TRUE, sizeof (WeftCallNode)),
                          g_array_new (FALSE, FALSE, sizeof (WeftFunction)),
                          NULL,
                          pair_map_new (FIRST_MAP_BITS),
                          pair_map_new (FIRST_MAP_BITS),
                          pair_map_new (FIRST_MAP_BITS),
                          g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL),
                          g_array_new (FALSE, FALSE, sizeof (WeftFrameId)) };
  add_function (self, (WeftFunction){ _ ("All"), NULL, WEFT_FUNCTION_THREAD });
  g_array_set_size (self->nodes, 1);
  return self;
}

static void
drop_maps (WeftCallTree *self)
{
  g_clear_pointer (&self->children.slots, g_free);
  g_clear_pointer (&self->stacks.slots, g_free);
  g_clear_pointer (&self->by_string.slots, g_free);
}

void
weft_call_tree_free (WeftCallTree *self)
{
  drop_maps (self);
  g_clear_pointer (&self->baseline, weft_call_tree_free);
  g_hash_table_unref (self->labels);
  g_array_unref (self->path);
  g_array_unref (self->functions);
  g_array_unref (self->nodes);
  weft_trace_unref (self->trace);
  g_free (self);
}

static WeftCallNode *
get_node (const WeftCallTree *self, guint32 node)
{
  return &g_array_index (self->nodes, WeftCallNode, node);
}

static guint32
add_child (WeftCallTree *self, guint32 parent, guint32 function)
{
  guint32 node = *find_slot (&self->children, parent, function);

  if (node != 0)
    return node;
  g_array_append_vals (self->nodes, &(WeftCallNode){ function, parent }, 1);
  return insert (&self->children, parent, function, self->nodes->len - 1);
}

guint32
weft_call_tree_add_label (WeftCallTree *self, guint32 parent, WeftFunctionKind kind,
                          const char *text)
{
  g_autofree char *key = g_strdup_printf ("%c%s", 'a' + kind, text);
  guint32 function = GPOINTER_TO_UINT (g_hash_table_lookup (self->labels, key));

  if (function == 0)
    {
      function = add_function (self, (WeftFunction){ key + 1, NULL, kind });
      g_hash_table_insert (self->labels, g_steal_pointer (&key), GUINT_TO_POINTER (function));
    }
  return add_child (self, parent, function);
}

static guint32
find_function (WeftCallTree *self, WeftFrameId id, WeftStackKind kind)
{
  WeftFrameKey key = weft_trace_get_frame_key (self->trace, id);
  guint32 second = key.module * WEFT_N_STACK_KINDS + kind;
  guint32 function = *find_slot (&self->by_string, key.name, second);
  WeftFrame frame;

  if (function != 0)
    return function;
  frame = weft_trace_get_frame (self->trace, id);
  return insert (&self->by_string, key.name, second,
                 add_function (self, (WeftFunction){ frame.name != NULL ? frame.name : "",
                                                     frame.module, (WeftFunctionKind) kind }));
}

/* Of x86, arm64 and RISC-V */
static gboolean
enters_interrupt (const char *name)
{
  return name != NULL
         && (g_str_has_prefix (name, "asm_sysvec_") || g_str_equal (name, "asm_common_interrupt")
             || g_str_equal (name, "el1h_64_irq") || g_str_equal (name, "el1_irq")
             || g_str_equal (name, "handle_riscv_irq"));
}

static guint32
add_frames (WeftCallTree *self, guint32 base, WeftFrameId innermost, WeftStackKind kind,
            gboolean stops_at_interrupt)
{
  guint32 node = 0;

  for (WeftFrameId id = innermost; id != 0 && (node = *find_slot (&self->stacks, base, id)) == 0;
       id = weft_trace_get_frame_key (self->trace, id).caller)
    {
      g_array_append_val (self->path, id);
      if (stops_at_interrupt && enters_interrupt (weft_trace_get_frame (self->trace, id).name))
        break;
    }

  if (node == 0)
    node = base;
  for (; self->path->len > 0; self->path->len--)
    {
      WeftFrameId id = g_array_index (self->path, WeftFrameId, self->path->len - 1);

      node =
          insert (&self->stacks, base, id, add_child (self, node, find_function (self, id, kind)));
    }
  return node;
}

/* A Java stack has the native frames too. */
static WeftStackKind
get_program_kind (const WeftFrameId *frames)
{
  return frames[WEFT_STACK_JAVA] != 0 ? WEFT_STACK_JAVA : WEFT_STACK_USER;
}

guint32
weft_call_tree_add_stack (WeftCallTree *self, guint32 parent, const WeftFrameId *frames)
{
  WeftStackKind kind = get_program_kind (frames);

  return add_frames (self, add_frames (self, parent, frames[kind], kind, FALSE),
                     frames[WEFT_STACK_KERNEL], WEFT_STACK_KERNEL, FALSE);
}

guint32
weft_call_tree_add_interrupt (WeftCallTree *self, guint32 parent, WeftFrameId innermost)
{
  return add_frames (self, parent, innermost, WEFT_STACK_KERNEL, TRUE);
}

void
weft_call_tree_add_weight (WeftCallTree *self, guint32 node, double weight, guint64 count)
{
  get_node (self, node)->weight.self += weight;
  get_node (self, node)->count += count;
}

static inline void
prefetch_stack (const WeftCallTree *self, guint32 node, WeftFrameId frame)
{
  __builtin_prefetch (&self->stacks.slots[get_home (&self->stacks, node, frame)]);
}

/* Nearly every look-up misses the processor's cache, so each pass asks for the next one's memory.
 */
void
weft_call_tree_add_samples (WeftCallTree *self, WeftCallSample *samples, guint n_samples)
{
  const WeftCallSample *end = samples + n_samples;

  for (WeftCallSample *sample = samples; sample < end; sample++)
    prefetch_stack (self, sample->node, sample->frames[get_program_kind (sample->frames)]);
  for (WeftCallSample *sample = samples; sample < end; sample++)
    {
      WeftStackKind kind = get_program_kind (sample->frames);

      sample->node = add_frames (self, sample->node, sample->frames[kind], kind, FALSE);
      if (sample->frames[WEFT_STACK_KERNEL] != 0)
        prefetch_stack (self, sample->node, sample->frames[WEFT_STACK_KERNEL]);
    }
  for (WeftCallSample *sample = samples; sample < end; sample++)
    {
      sample->node = add_frames (self, sample->node, sample->frames[WEFT_STACK_KERNEL],
                                 WEFT_STACK_KERNEL, FALSE);
      __builtin_prefetch (&get_node (self, sample->node)->count);
    }
  for (const WeftCallSample *sample = samples; sample < end; sample++)
    weft_call_tree_add_weight (self, sample->node, sample->weight, 1);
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

void
weft_call_tree_set_baseline (WeftCallTree *self, WeftCallTree *baseline)
{
  g_autofree guint32 *functions = NULL, *nodes = NULL;

  g_return_if_fail (self->baseline == NULL && baseline != NULL);

  functions = match_functions (self, baseline);
  nodes = g_new0 (guint32, baseline->nodes->len);
  for (guint i = 1; i < baseline->nodes->len; i++)
    {
      const WeftCallNode *node = get_node (baseline, i);

      if (functions[node->function] == 0)
        functions[node->function] =
            add_function (self, *weft_call_tree_get_function (baseline, node->function));
      nodes[i] = add_child (self, nodes[node->parent], functions[node->function]);
    }
  for (guint i = 0; i < baseline->nodes->len; i++)
    get_node (self, nodes[i])->baseline.self += get_node (baseline, i)->weight.self;

  drop_maps (baseline);
  g_array_set_size (baseline->nodes, 0);
  self->baseline = baseline;
}

void
weft_call_tree_finish (WeftCallTree *self)
{
  drop_maps (self);
  for (guint i = self->nodes->len; i-- > 0;)
    {
      WeftCallNode *node = get_node (self, i), *parent = get_node (self, node->parent);

      node->weight.total += node->weight.self;
      node->baseline.total += node->baseline.self;
      if (i == WEFT_ROOT_NODE)
        break;
      parent->weight.total += node->weight.total;
      parent->baseline.total += node->baseline.total;
      parent->count += node->count;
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

char *
weft_function_dup_name (const WeftFunction *function)
{
  return weft_shorten (weft_dup_readable_symbol (function->name), WEFT_LONGEST_LINE);
}
