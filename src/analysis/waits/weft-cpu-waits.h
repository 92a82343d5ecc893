/* SPDX-License-Identifier: MIT */

/* The waits of threads for a CPU, after a wake-up or a preemption.
 *
 * Any thread, but only one at a time for each walk. A walk borrows its arguments. */

#pragma once

#include "analysis/weft-filter.h"

#include <gio/gio.h>

typedef enum
{
  WEFT_CPU_WAIT_WAKEUP,
  WEFT_CPU_WAIT_PREEMPTION,
  WEFT_N_CPU_WAIT_KINDS,
} WeftCpuWaitKind;

/* The words in tables, which scripts rely on. */
#define WEFT_WAKEUP_NAME "wakeup"
#define WEFT_PREEMPTION_NAME "preemption"

const char *weft_cpu_wait_kind_get_name (WeftCpuWaitKind kind);

typedef enum
{
  WEFT_CPU_WAIT_EXACT,
  WEFT_CPU_WAIT_OPEN,   /* the trace ends first, so it lasted at least this long */
  WEFT_CPU_WAIT_UNSURE, /* events are missing, so the thread may have run */
} WeftCpuWaitCertainty;

typedef struct
{
  WeftRange range;
  guint64 index; /* on the thread's track */
  WeftThreadId thread;
  guint cpu; /* where it queued last, or WEFT_NO_CPU */
  WeftCpuWaitKind kind;
  WeftCpuWaitCertainty certainty;
} WeftCpuWait;

static inline WeftSubject
weft_cpu_wait_get_subject (const WeftCpuWait *self)
{
  return (WeftSubject){
    WEFT_SUBJECT_SPAN, { WEFT_TRACK_THREAD, self->thread }, self->index, self->range.start
  };
}

typedef struct
{
  const WeftTrace *trace;
  const WeftFilter *filter;
  GCancellable *cancellable;
  WeftThreadId thread, next_thread, end_thread;
  gboolean trusts_all;
  WeftRangeIter iter;
} WeftCpuWaitWalk;

/* Over the waits that overlap the filter's range and ended on one of its CPUs, thread by thread.
 * A deadline thread that has used up its runtime does not wait for a CPU, and is left out.
 * `thread` may be WEFT_NO_THREAD for all those of the filter. It ends early if it is cancelled. */
WeftCpuWaitWalk weft_cpu_wait_walk (const WeftTrace *trace, const WeftFilter *filter,
                                    WeftThreadId thread, GCancellable *cancellable);
gboolean weft_cpu_wait_walk_next (WeftCpuWaitWalk *self, WeftCpuWait *wait);

/* Why the trace has few exact waits or none, or NULL. */
const char *weft_trace_get_waits_caveat (const WeftTrace *trace);

/* Of WeftCpuWait, longest first: the `n` longest of each kind that are exact or open. The caller
 * frees it. */
GArray *weft_list_worst_cpu_waits (const WeftTrace *trace, const WeftFilter *filter, guint n,
                                   GCancellable *cancellable);
