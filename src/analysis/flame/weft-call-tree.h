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

typedef struct _WeftCallTree WeftCallTree;

WeftCallTree *weft_call_tree_new (WeftTrace *trace);
void weft_call_tree_free (WeftCallTree *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (WeftCallTree, weft_call_tree_free)

/* These three are for WeftCallTreeBuilder, and give the index of what they add. */
guint32 weft_call_tree_add_function (WeftCallTree *self, WeftFunction function);
/* Adds a function, with a copy of `text` as its name. */
guint32 weft_call_tree_add_label (WeftCallTree *self, WeftFunctionKind kind, const char *text);
/* The node has its totals, and its parent's include them, unless that is the root. */
guint32 weft_call_tree_add_node (WeftCallTree *self, const WeftCallNode *node);

/* Takes `baseline`, which may be of another trace, and is not finished. Functions are matched by
 * name. Call it once, after all else is added. */
void weft_call_tree_set_baseline (WeftCallTree *self, WeftCallTree *baseline);
/* Links each node to its children. Nothing is added afterwards. */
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

/* The node that has the same stack as `other`'s `node`, or else its nearest caller that is here. */
guint32 weft_call_tree_find_same_node (const WeftCallTree *self, const WeftCallTree *other,
                                       guint32 node);

static inline gboolean
weft_function_is_label (const WeftFunction *function)
{
  return function->kind >= WEFT_FUNCTION_THREAD;
}

/* Demangled, and fit for one line. The caller frees it. */
char *weft_function_dup_name (const WeftFunction *function);
