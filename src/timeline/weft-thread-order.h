/* SPDX-License-Identifier: MIT */

/* The threads that get rows, process by process, in the chosen order.
 *
 * Any thread. Arguments are borrowed, and the caller frees what is returned. */

#pragma once

#include "timeline/weft-row-options.h"

typedef struct
{
  WeftThreadId thread;
  WeftGroupId group; /* its process, a task's label, or its name if names are merged */
} WeftOrderedThread;

/* Of WeftOrderedThread, for the first `n_threads`. Those of one group are together. */
GArray *weft_order_threads (const WeftTrace *trace, guint n_threads, const WeftRowOptions *options,
                            const WeftFilter *filter);
