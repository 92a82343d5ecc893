/* SPDX-License-Identifier: MIT */

/* A call tree from the bottom up: each function once, wherever it was called from. Any thread may
 * call these. */

#pragma once

#include "analysis/flame/weft-call-tree.h"

typedef struct
{
  WeftCallWeight weight; /* a function that calls itself counts once in its total */
  WeftCallWeight baseline;
  guint32 main_caller; /* the function that called its heaviest node */
} WeftFunctionTotal;

/* One for each of the tree's functions. The time under a label, such as that until a waker came,
 * is the sleeping function's own, and wakers' functions have none. The caller frees the array. */
WeftFunctionTotal *weft_call_tree_sum_functions (const WeftCallTree *tree);

/* For each function, whether its name or its module has `text`, in any case. Sets `share` to the
 * part of all the weight that is in one of them. The caller frees the array. */
guint8 *weft_call_tree_search (const WeftCallTree *tree, const char *text, double *share);
