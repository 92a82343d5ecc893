/* SPDX-License-Identifier: MIT */

#include "analysis/flame/weft-call-tree-builder.h"

#include "base/weft-id-map.h"

/* A tree of up to so many nodes is quick to make whole. */
#define SMALL_TREE 20000
/* Less than this share of all is under half a pixel, on any screen. */
#define LEAST_SHARE (1.0 / 16384)

/* A step is a frame and its kind, or with this kind an index into `own_steps`. */
#define OWN_KIND WEFT_N_STACK_KINDS
#define KIND_MASK ((1 << WEFT_CALL_STEP_KIND_BITS) - 1)

G_STATIC_ASSERT (OWN_KIND <= KIND_MASK);

/* What is known of a step. A frame's function and caller are 0 until they are needed. */
typedef struct
{
  guint32 function;
  WeftCallStep caller;
  guint32 sum; /* in the level that is being summed, or 0 */
} StepInfo;

/* What becomes one node. */
typedef struct
{
  WeftCallStep step;
  guint32 caller;   /* its sum, which comes earlier */
  guint32 n_longer; /* of the paths that go on from here */
  guint32 node;     /* 0 if it is pruned */
  guint64 count;
  WeftCallWeight weight;
} Sum;

/* The paths under one node, summed by their next step. The first sum is that node's own. */
typedef struct
{
  Sum *sums;
  WeftCallPath *longer; /* in place of the step that it took, each has that step's sum */
  gsize n_sums, n_longer;
  gsize room_for_sums, room_for_longer;
} Level;

struct _WeftCallTreeBuilder
{
  WeftCallTree *tree;
  const WeftTrace *trace;
  gboolean may_prune, is_pruned;

  Level levels[WEFT_MAX_CALL_STEPS];
  StepInfo *infos[OWN_KIND + 1]; /* by a step's kind and index */
  GArray *own_steps;             /* labels, and the frames of interrupts */

  GHashTable *labels;         /* from a text, after a letter for its kind, to its step */
  WeftIdMap functions;        /* by a kind and the ids of a name and a module */
  WeftIdMap interrupt_frames; /* of steps, by their caller and function */
  WeftIdMap interrupts;       /* of steps, by the innermost frame */
};

static inline Sum *
add_sum (Level *level, WeftCallStep step)
{
  if (G_UNLIKELY (level->n_sums == level->room_for_sums))
    level->sums = g_renew (Sum, level->sums, level->room_for_sums = 2 * level->n_sums + 16);
  level->sums[level->n_sums] = (Sum){ step };
  return &level->sums[level->n_sums++];
}

static void
reset_level (Level *level)
{
  level->n_sums = level->n_longer = 0;
  add_sum (level, 0);
}

WeftCallTreeBuilder *
weft_call_tree_builder_new (WeftTrace *trace, gboolean may_prune)
{
  WeftCallTreeBuilder *self;

  g_return_val_if_fail (trace != NULL, NULL);

  self = g_new (WeftCallTreeBuilder, 1);
  *self = (WeftCallTreeBuilder){
    weft_call_tree_new (trace),
    trace,
    may_prune,
    .own_steps = g_array_new (FALSE, FALSE, sizeof (StepInfo)),
    .labels = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL),
    .functions = weft_id_map_new (sizeof (guint32)),
    .interrupt_frames = weft_id_map_new (sizeof (WeftCallStep)),
    .interrupts = weft_id_map_new (sizeof (WeftCallStep)),
  };
  for (guint i = 0; i < WEFT_N_STACK_KINDS; i++)
    self->infos[i] = g_new0 (StepInfo, weft_trace_count_frames (trace) + 1);
  for (guint i = 0; i < WEFT_MAX_CALL_STEPS; i++)
    reset_level (&self->levels[i]);
  return self;
}

WeftCallTree *
weft_call_tree_builder_free_to_tree (WeftCallTreeBuilder *self, gboolean *is_pruned)
{
  WeftCallTree *tree = self->tree;

  *is_pruned = self->is_pruned;
  for (guint i = 0; i < WEFT_MAX_CALL_STEPS; i++)
    {
      g_free (self->levels[i].sums);
      g_free (self->levels[i].longer);
    }
  for (guint i = 0; i < WEFT_N_STACK_KINDS; i++)
    g_free (self->infos[i]);
  g_array_unref (self->own_steps);
  g_hash_table_unref (self->labels);
  weft_id_map_clear (&self->functions, NULL);
  weft_id_map_clear (&self->interrupt_frames, NULL);
  weft_id_map_clear (&self->interrupts, NULL);
  g_free (self);
  return tree;
}

static WeftCallStep
add_own_step (WeftCallTreeBuilder *self, guint32 function, WeftCallStep caller)
{
  g_array_append_vals (self->own_steps, &(StepInfo){ function, caller }, 1);
  self->infos[OWN_KIND] = (StepInfo *) self->own_steps->data;
  return (self->own_steps->len - 1) << WEFT_CALL_STEP_KIND_BITS | OWN_KIND;
}

WeftCallStep
weft_call_tree_builder_get_label (WeftCallTreeBuilder *self, WeftFunctionKind kind,
                                  const char *text)
{
  g_autofree char *key = g_strdup_printf ("%c%s", 'a' + kind, text);
  WeftCallStep step = GPOINTER_TO_UINT (g_hash_table_lookup (self->labels, key));

  if (step == 0)
    {
      step = add_own_step (self, weft_call_tree_add_label (self->tree, kind, text), 0);
      g_hash_table_insert (self->labels, g_steal_pointer (&key), GUINT_TO_POINTER (step));
    }
  return step;
}

static guint32
find_function (WeftCallTreeBuilder *self, WeftFrameId frame_id, WeftStackKind kind)
{
  WeftFrameKey key = weft_trace_get_frame_key (self->trace, frame_id);
  guint64 id = weft_id_finish (weft_id_mix (weft_id_of_pair (key.name, key.module), kind));
  const guint32 *known = weft_id_map_find (&self->functions, id);
  WeftFrame frame;
  guint32 function;

  if (known != NULL)
    return *known;
  frame = weft_trace_get_frame (self->trace, frame_id);
  function = weft_call_tree_add_function (self->tree,
                                          (WeftFunction){ frame.name != NULL ? frame.name : "",
                                                          frame.module, (WeftFunctionKind) kind });
  weft_id_map_add (&self->functions, id, &function);
  return function;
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

/* The same handler is another frame of the trace for each thing that it interrupted. */
static WeftCallStep
add_interrupt (WeftCallTreeBuilder *self, WeftFrameId frame)
{
  g_autoptr (GArray) functions = g_array_new (FALSE, FALSE, sizeof (guint32));
  WeftCallStep step = 0;

  while (frame != 0)
    {
      guint32 function = find_function (self, frame, WEFT_STACK_KERNEL);
      WeftFrame whole = weft_trace_get_frame (self->trace, frame);

      g_array_append_val (functions, function);
      frame = enters_interrupt (whole.name) ? 0 : whole.caller;
    }
  for (guint i = functions->len; i-- > 0;)
    {
      guint32 function = g_array_index (functions, guint32, i);
      guint64 id = weft_id_of_pair (step, function);
      const WeftCallStep *known = weft_id_map_find (&self->interrupt_frames, id);

      step = known != NULL ? *known : add_own_step (self, function, step);
      if (known == NULL)
        weft_id_map_add (&self->interrupt_frames, id, &step);
    }
  return step;
}

WeftCallStep
weft_call_tree_builder_get_interrupt (WeftCallTreeBuilder *self, WeftFrameId innermost)
{
  guint64 id = weft_id_of_pair (0, innermost);
  const WeftCallStep *known = weft_id_map_find (&self->interrupts, id);

  if (known == NULL)
    known =
        weft_id_map_add (&self->interrupts, id, &(WeftCallStep){ add_interrupt (self, innermost) });
  return *known;
}

static inline StepInfo *
get_info (const WeftCallTreeBuilder *self, WeftCallStep step)
{
  return &self->infos[step & KIND_MASK][step >> WEFT_CALL_STEP_KIND_BITS];
}

static inline WeftCallStep
get_caller (const WeftCallTreeBuilder *self, WeftCallStep step)
{
  StepInfo *info = get_info (self, step);

  if (G_UNLIKELY (info->caller == 0) && (step & KIND_MASK) != OWN_KIND)
    {
      WeftFrameId caller =
          weft_trace_get_frame_key (self->trace, step >> WEFT_CALL_STEP_KIND_BITS).caller;

      info->caller = caller != 0 ? caller << WEFT_CALL_STEP_KIND_BITS | (step & KIND_MASK) : 0;
    }
  return info->caller;
}

static guint32
get_function (WeftCallTreeBuilder *self, WeftCallStep step)
{
  StepInfo *info = get_info (self, step);

  if (info->function == 0)
    info->function = find_function (self, step >> WEFT_CALL_STEP_KIND_BITS, step & KIND_MASK);
  return info->function;
}

/* Adds a sum for the step and for each of its callers that has none, and gives the step's. */
static guint32
add_sums (WeftCallTreeBuilder *self, Level *level, WeftCallStep step)
{
  guint32 first = (guint32) level->n_sums, caller;

  for (; (caller = get_info (self, step)->sum) == 0 && step != 0; step = get_caller (self, step))
    add_sum (level, step);

  for (Sum *a = level->sums + first, *b = level->sums + level->n_sums - 1; a < b; a++, b--)
    {
      step = a->step;
      a->step = b->step;
      b->step = step;
    }
  for (guint32 i = first; i < level->n_sums; caller = i++)
    {
      level->sums[i].caller = caller;
      get_info (self, level->sums[i].step)->sum = i;
    }
  return caller;
}

static inline void
add_path (WeftCallTreeBuilder *self, guint depth, const WeftCallPath *path)
{
  Level *level = &self->levels[depth];
  guint32 index = get_info (self, path->steps[depth])->sum;
  Sum *sum;

  if (index == 0)
    index = add_sums (self, level, path->steps[depth]);
  sum = &level->sums[index];
  sum->count += path->count;
  sum->weight.total += path->weight;
  if (depth + 1 == WEFT_MAX_CALL_STEPS || path->steps[depth + 1] == 0)
    {
      sum->weight.self += path->weight;
      return;
    }

  if (G_UNLIKELY (level->n_longer == level->room_for_longer))
    level->longer =
        g_renew (WeftCallPath, level->longer, level->room_for_longer = 2 * level->n_longer + 16);
  level->longer[level->n_longer] = *path;
  level->longer[level->n_longer++].steps[depth] = index;
  sum->n_longer++;
}

void
weft_call_tree_builder_add (WeftCallTreeBuilder *self, const WeftCallPath *path)
{
  add_path (self, 0, path);
}

/* Adds each sum to its caller's. The next level can then be summed. */
static void
close_level (WeftCallTreeBuilder *self, Level *level)
{
  for (const Sum *sum = level->sums + level->n_sums - 1; sum > level->sums; sum--)
    {
      level->sums[sum->caller].count += sum->count;
      level->sums[sum->caller].weight.total += sum->weight.total;
      get_info (self, sum->step)->sum = 0;
    }
}

static guint32
add_node (WeftCallTreeBuilder *self, guint32 parent, const Sum *sum)
{
  return weft_call_tree_add_node (self->tree,
                                  &(WeftCallNode){ get_function (self, sum->step), parent,
                                                   .count = sum->count, .weight = sum->weight });
}

static void
add_nodes (WeftCallTreeBuilder *self, Level *level)
{
  gboolean prunes =
      self->may_prune && weft_call_tree_count_nodes (self->tree) + level->n_sums > SMALL_TREE;
  /* The threads that are still to come only make a node's share less. */
  double least = weft_call_tree_get_node (self->tree, WEFT_ROOT_NODE)->weight.total * LEAST_SHARE;

  for (Sum *sum = level->sums + 1; sum < level->sums + level->n_sums; sum++)
    if (prunes && (sum->weight.total < least || level->sums[sum->caller].node == 0))
      self->is_pruned = TRUE;
    else
      sum->node = add_node (self, level->sums[sum->caller].node, sum);
}

/* The indexes of the paths that go on from nodes, in the order of their sums. Each sum's `n_longer`
 * becomes the end of its own. */
static guint32 *
sort_longer_paths (Level *level, guint depth)
{
  guint32 *order = g_new0 (guint32, level->n_longer), end = 0;

  for (Sum *sum = level->sums; sum < level->sums + level->n_sums; sum++)
    {
      guint32 n = sum->node != 0 ? sum->n_longer : 0;

      sum->n_longer = end;
      end += n;
    }
  for (guint32 i = 0; end > 0 && i < level->n_longer; i++)
    {
      Sum *sum = &level->sums[level->longer[i].steps[depth]];

      if (sum->node != 0)
        order[sum->n_longer++] = i;
    }
  return order;
}

/* Puts a closed level, and all that goes on from it, under `parent`. */
static void
add_level (WeftCallTreeBuilder *self, guint depth, guint32 parent)
{
  Level *level = &self->levels[depth];
  g_autofree guint32 *order = NULL;

  level->sums[0].node = parent;
  add_nodes (self, level);
  if (depth + 1 < WEFT_MAX_CALL_STEPS && level->n_longer > 0)
    order = sort_longer_paths (level, depth);
  for (guint32 i = 1, next = 0; order != NULL && i < level->n_sums; i++)
    if (next < level->sums[i].n_longer)
      {
        for (; next < level->sums[i].n_longer; next++)
          add_path (self, depth + 1, &level->longer[order[next]]);
        close_level (self, level + 1);
        add_level (self, depth + 1, level->sums[i].node);
      }
  reset_level (level);
}

void
weft_call_tree_builder_end_thread (WeftCallTreeBuilder *self, WeftCallStep label)
{
  Sum *thread = &self->levels[0].sums[0];

  close_level (self, &self->levels[0]);
  thread->step = label;
  if (thread->count > 0 || thread->weight.total > 0)
    add_level (self, 0, add_node (self, WEFT_ROOT_NODE, thread));
  else
    reset_level (&self->levels[0]);
}
