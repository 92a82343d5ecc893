/* SPDX-License-Identifier: MIT */

/* How the filter's CPUs spent its range: with whom, at which frequencies, in which idle states and
 * in which interrupts. If the filter names threads, only the time in which they ran counts.
 *
 * Any thread. Arguments are borrowed, and the caller frees the arrays, which are by CPU. */

#pragma once

#include "analysis/cpus/weft-occupant.h"
#include "analysis/cpus/weft-tally.h"
#include "analysis/weft-filter.h"

#include <gio/gio.h>

typedef struct
{
  guint cpu;
  WeftTally runs;       /* with the interrupts that landed on them */
  gint64 idle, unknown; /* the CPU's, whatever the threads */
  gint64 handlers[2];   /* by WeftOccupantKind; WEFT_UNKNOWN if the trace records none */
  gint64 mean_khz;      /* of the runs, as far as it is known; else WEFT_UNKNOWN */
} WeftCpuTime;

/* Of WeftCpuTime. */
GArray *weft_list_cpu_times (const WeftTrace *trace, const WeftFilter *filter,
                             GCancellable *cancellable);

/* The time for which a CPU's counter had one value. */
typedef struct
{
  guint cpu;
  gint64 value; /* may be WEFT_UNKNOWN */
  WeftTally all;
  WeftTally runs;
  gint64 cpu_running; /* at any value */
} WeftResidency;

/* Of WeftResidency, in the order of their values. */
GArray *weft_list_frequencies (const WeftTrace *trace, const WeftFilter *filter,
                               GCancellable *cancellable);
/* Likewise, but without the time outside idle states. A thread does not run in one, so if the
 * filter names threads, this has all of the time of the CPUs on which they ran. */
GArray *weft_list_idle_states (const WeftTrace *trace, const WeftFilter *filter,
                               GCancellable *cancellable);

typedef struct
{
  guint cpu;
  WeftOccupant handler;
  WeftTally calls; /* a softirq's are without the interrupts that landed on it */
} WeftHandlerTime;

/* Of WeftHandlerTime. */
GArray *weft_list_handler_times (const WeftTrace *trace, const WeftFilter *filter,
                                 GCancellable *cancellable);

/* `name` is such as WEFT_COUNTER_IDLE. */
gboolean weft_trace_has_cpu_counter (const WeftTrace *trace, const char *name);
gboolean weft_trace_has_handlers (const WeftTrace *trace, WeftOccupantKind kind);
