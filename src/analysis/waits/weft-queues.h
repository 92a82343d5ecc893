/* SPDX-License-Identifier: MIT */

/* Some threads' waits, sorted into the CPUs' queues in which they stood. Sweeping along a queue
 * takes linear time, where asking for each wait who held the CPU would take quadratic time.
 *
 * Any thread, but only one at a time for each queue. The caller frees the array. */

#pragma once

#include "analysis/waits/weft-cpu-waits.h"
#include "base/weft-heap.h"

/* The part of a wait that was spent in one queue. */
typedef struct
{
  WeftRange range;
  WeftThreadId thread;
} WeftStay;

typedef struct
{
  GArray *stays; /* of WeftStay, by their starts */
  guint n_begun;
  WeftHeap ends; /* of those that are under way */
  WeftStay last; /* of those that have begun, the one that ends last */
} WeftQueue;

/* Of WeftQueue: one for each CPU, and a last one for the waits whose CPU is not known. They have
 * the exact and the open waits of the filter's threads, within its range and on its CPUs. */
GArray *weft_list_queues (const WeftTrace *trace, const WeftFilter *filter,
                          GCancellable *cancellable);

/* How many wait at the start of `range`, which is shortened to the time for which that holds.
 * The start may not go back from one call to the next. */
guint weft_queue_count_at (WeftQueue *self, WeftRange *range);
/* The wait of that thread, which is under way at `time`. */
WeftSubject weft_find_wait_subject (const WeftTrace *trace, WeftThreadId thread, gint64 time);
