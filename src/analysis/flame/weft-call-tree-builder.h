/* SPDX-License-Identifier: MIT */

/* Sums stacks into a call tree, a thread at a time.
 *
 * The trace's frames are a tree already, so a thread's weights are summed in an array by frame, and
 * only then become nodes. That needs no hashing, and tells which nodes are too light to be seen.
 *
 * For one thread at a time. */

#pragma once

#include "analysis/flame/weft-call-tree.h"

/* A label, or all the frames of one kind that a stack has. 0 is none. */
typedef guint32 WeftCallStep;

/* The way from a thread's node to a leaf. The longest is a sleeper's two stacks, a label, and its
 * waker's two stacks. */
#define WEFT_MAX_CALL_STEPS 5

typedef struct
{
  WeftCallStep steps[WEFT_MAX_CALL_STEPS]; /* up to the first that is 0 */
  guint32 count;
  double weight;
} WeftCallPath;

typedef struct _WeftCallTreeBuilder WeftCallTreeBuilder;

/* With `may_prune`, a tree that grows large leaves out the nodes that are too narrow to see until
 * one zooms in. The weights of the others are exact. */
WeftCallTreeBuilder *weft_call_tree_builder_new (WeftTrace *trace, gboolean may_prune);
/* Frees the builder. The tree is not finished. */
WeftCallTree *weft_call_tree_builder_free_to_tree (WeftCallTreeBuilder *self, gboolean *is_pruned);

/* Equal labels give the same step. */
WeftCallStep weft_call_tree_builder_get_label (WeftCallTreeBuilder *self, WeftFunctionKind kind,
                                               const char *text);
/* A kernel stack in an interrupt, less the frames of what it interrupted. No other stacks may
 * follow the label that it follows. */
WeftCallStep weft_call_tree_builder_get_interrupt (WeftCallTreeBuilder *self,
                                                   WeftFrameId innermost);

void weft_call_tree_builder_add (WeftCallTreeBuilder *self, const WeftCallPath *path);
/* Puts what was added since the last call under the root. Each label may be used once. */
void weft_call_tree_builder_end_thread (WeftCallTreeBuilder *self, WeftCallStep label);

#define WEFT_CALL_STEP_KIND_BITS 2

/* Writes up to two steps, and gives the place after them. `frames` has one of each kind. */
static inline WeftCallStep *
weft_call_steps_add_stack (WeftCallStep *steps, const WeftFrameId *frames)
{
  /* A Java stack has the native frames too. */
  WeftStackKind kind = frames[WEFT_STACK_JAVA] != 0 ? WEFT_STACK_JAVA : WEFT_STACK_USER;

  if (frames[kind] != 0)
    *steps++ = frames[kind] << WEFT_CALL_STEP_KIND_BITS | kind;
  if (frames[WEFT_STACK_KERNEL] != 0)
    *steps++ = frames[WEFT_STACK_KERNEL] << WEFT_CALL_STEP_KIND_BITS | WEFT_STACK_KERNEL;
  return steps;
}
