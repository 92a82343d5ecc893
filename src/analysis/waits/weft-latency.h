/* SPDX-License-Identifier: MIT */

/* How long threads waited for a CPU, in figures.
 *
 * Any thread. Arguments are borrowed. */

#pragma once

#include "analysis/waits/weft-cpu-waits.h"

typedef struct
{
  /* Of the exact waits, each with its whole length. With none, the durations are WEFT_UNKNOWN. So
   * are all counts of wake-ups, if the trace records none. */
  gint64 count;
  gint64 shortest, mean, median, p99, longest;
  WeftSubject worst;

  gint64 n_open;
  gint64 n_unsure;
} WeftLatency;

typedef struct
{
  WeftLatency of_kind[WEFT_N_CPU_WAIT_KINDS];
} WeftLatencies;

/* Of the waits that weft_cpu_wait_walk() gives. */
WeftLatencies weft_measure_latencies (const WeftTrace *trace, const WeftFilter *filter,
                                      WeftThreadId thread, GCancellable *cancellable);
