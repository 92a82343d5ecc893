/* SPDX-License-Identifier: MIT */

/* What happened in the queues in which a thread stood during one wait.
 *
 * Any thread. Arguments are borrowed. */

#pragma once

#include "analysis/cpus/weft-occupant.h"
#include "analysis/waits/weft-cpu-waits.h"

typedef struct
{
  guint first_cpu;             /* may be WEFT_NO_CPU, like the next two */
  guint cpu_before, cpu_after; /* of the runs around the wait */
  guint n_moves;
  gint64 idle;         /* with the interrupts that landed on it */
  WeftOccupant holder; /* whatever had the CPU for longest */
} WeftWaitCourse;

WeftWaitCourse weft_cpu_wait_follow (const WeftCpuWait *self, const WeftTrace *trace);
