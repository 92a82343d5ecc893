/* SPDX-License-Identifier: MIT */

/* The CPU time that was lost because threads queued on busy CPUs while others had nothing to do.
 * At each moment that is one CPU for each such thread, as far as the spare CPUs go. It is shared
 * evenly among the threads, and among the spare CPUs. The queues are the kernel's own counts if the
 * trace has them, and otherwise the threads' waits.
 *
 * Any thread. Arguments are borrowed, and the caller frees the array. */

#pragma once

#include "analysis/waits/weft-cpu-waits.h"

/* A CPU's counter of its runnable threads, the running one included. */
#define WEFT_COUNTER_RUNNABLE "nr_running"

/* The times are WEFT_UNKNOWN if threads waited but none of the waits is exact. */
typedef struct
{
  guint cpu;
  gint64 queued; /* by all threads together, while it was busy */
  gint64 lost;   /* the part of that which spare CPUs could have saved */
  gint64 spare;  /* the part of its idle time which it could have given */
  /* The unbroken queue that lost most, and a wait in it or else its count that lost most */
  gint64 most_lost;
  WeftSubject worst;
} WeftLostTime;

/* Of WeftLostTime, one for each of the filter's CPUs. Only the filter's threads count as queuing,
 * but any CPU as spare. Counts do not say who queued, so a filter on threads does without them. */
GArray *weft_list_lost_times (const WeftTrace *trace, const WeftFilter *filter,
                              GCancellable *cancellable);
