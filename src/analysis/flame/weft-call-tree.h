/* SPDX-License-Identifier: MIT */

/* Stacks summed into a tree, as a flame graph draws them. Each node is a function under the node of
 * its caller, and comes after that node.
 *
 * One thread builds a tree. Once it is finished, any thread may read it. It refers to its traces.
 */

#pragma once

#include "model/weft-stack.h"

#define WEFT_ROOT_NODE 0

typedef enum
{
  WEFT_FUNCTION_KERNEL = WEFT_STACK_KERNEL,
  WEFT_FUNCTION_USER = WEFT_STACK_USER,
  WEFT_FUNCTION_JAVA = WEFT_STACK_JAVA,
  /* The rest are labels among the functions. */
  WEFT_FUNCTION_THREAD, /* also the root */
  WEFT_FUNCTION_WAKER,  /* the waker's stack is under it */
  WEFT_FUNCTION_WAIT,   /* for a CPU */
  WEFT_FUNCTION_NOTE,
} WeftFunctionKind;

typedef struct
{
  const char *name; /* as the trace has it */
  const char *module;
  WeftFunctionKind kind;
} WeftFunction;

typedef struct
{
  double total; /* with all that it called */
  double self;
} WeftCallWeight;

typedef struct
{
  guint32 function, parent;
  guint32 first_child, next_sibling; /* 0 for none */
  guint64 count;                     /* of samples or waits, with those of all that it called */
  WeftCallWeight weight;
  WeftCallWeight baseline;
} WeftCallNode;

typedef struct
{
  guint32 node;
  const WeftFrameId *frames; /* one of each kind */
  double weight;
} WeftCallSample;

typedef struct _WeftCallTree WeftCallTree;

WeftCallTree *weft_call_tree_new (WeftTrace *trace);
void weft_call_tree_free (WeftCallTree *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (WeftCallTree, weft_call_tree_free)

/* Each gives a node under `parent`, and adds it if need be. */
guint32 weft_call_tree_add_label (WeftCallTree *self, guint32 parent, WeftFunctionKind kind,
                                  const char *text);
/* That of the innermost frame, or `parent` if there are none. `frames` has one of each kind. */
guint32 weft_call_tree_add_stack (WeftCallTree *self, guint32 parent, const WeftFrameId *frames);

/* Likewise for a kernel stack in an interrupt, less the frames of what it interrupted. No other
 * stacks may be added under `parent`. */
guint32 weft_call_tree_add_interrupt (WeftCallTree *self, guint32 parent, WeftFrameId innermost);

void weft_call_tree_add_weight (WeftCallTree *self, guint32 node, double weight, guint64 count);
/* Adds each one's stack under its node, and its weight. Overwrites the nodes. */
void weft_call_tree_add_samples (WeftCallTree *self, WeftCallSample *samples, guint n_samples);
/* Takes `baseline`, which may be of another trace, and is not finished. Functions are matched by
 * name. Call it once, after all else is added. */
void weft_call_tree_set_baseline (WeftCallTree *self, WeftCallTree *baseline);
/* Sums the totals. Nothing is added afterwards. */
void weft_call_tree_finish (WeftCallTree *self);

gboolean weft_call_tree_has_baseline (const WeftCallTree *self);
guint weft_call_tree_count_nodes (const WeftCallTree *self);
/* It stays valid until something is added. */
const WeftCallNode *weft_call_tree_get_node (const WeftCallTree *self, guint32 node);
guint weft_call_tree_count_functions (const WeftCallTree *self);
const WeftFunction *weft_call_tree_get_function (const WeftCallTree *self, guint32 function);

static inline const WeftFunction *
weft_call_tree_get_node_function (const WeftCallTree *self, guint32 node)
{
  return weft_call_tree_get_function (self, weft_call_tree_get_node (self, node)->function);
}

/* The node after `node` in a walk that takes callers first. With `descend` unset, it leaves out
 * all that `node` called. 0 at the end. */
guint32 weft_call_tree_step (const WeftCallTree *self, guint32 node, gboolean descend);

static inline gboolean
weft_function_is_label (const WeftFunction *function)
{
  return function->kind >= WEFT_FUNCTION_THREAD;
}

/* Demangled, and fit for one line. The caller frees it. */
char *weft_function_dup_name (const WeftFunction *function);
