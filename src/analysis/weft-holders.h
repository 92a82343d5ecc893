/* SPDX-License-Identifier: MIT */

/* Who had the CPU while a thread waited for one.
 *
 * Any thread, but only one at a time for each walk. A walk borrows its trace. */

#pragma once

#include "model/weft-span.h"

typedef enum
{
  WEFT_HOLDS_EXACT,
  /* For scanning all waits. A wait that spans thousands of runs is cut into a few equal parts,
   * and each part is attributed to one run in it. Otherwise a long run queue would take
   * quadratic time. */
  WEFT_HOLDS_SAMPLED,
} WeftHoldsPrecision;

/* Walks the runs, the idle time and the unknown time on the CPUs for which a thread queued. */
typedef struct
{
  const WeftTrace *trace;
  WeftThreadId waiter;
  guint last_cpu;
  WeftRange rest; /* of the wait, after the present queue */

  gint64 wait_end;
  WeftHoldsPrecision precision;
  gint64 sample_length; /* 0 unless the present queue is sampled */
  guint cpu;
  WeftRangeIter iter;
  WeftPiece piece; /* the last that `iter` returned */
  gboolean reports_handlers;
} WeftHolderWalk;

typedef struct
{
  WeftRange range;
  guint cpu;           /* may be WEFT_NO_CPU */
  WeftThreadId thread; /* WEFT_IDLE_THREAD, or WEFT_NO_THREAD if it is not known */
  int priority;
  const char
      *handler; /* the interrupt or softirq that had the CPU instead of any thread, or NULL */
} WeftHold;

/* The holds cover `range`, which lies within the wait, without gaps or overlaps. Interrupts are
 * reported separately if they took more than a small share of it. */
WeftHolderWalk weft_holder_walk (const WeftTrace *trace, const WeftSpan *wait, WeftRange range,
                                 WeftHoldsPrecision precision);
gboolean weft_holder_walk_next (WeftHolderWalk *self, WeftHold *hold);

gboolean weft_handlers_matter (const WeftTrace *trace, guint cpu, WeftRange range);
/* If an interrupt handler is running at the start of `range`, shortens the range to it and
 * returns its name. Otherwise ends the range at the next handler and returns NULL. */
const char *weft_cut_at_handler (const WeftTrace *trace, guint cpu, WeftRange *range);

typedef struct
{
  WeftThreadId thread;
  guint cpu;
  int priority;
  gint64 time;
} WeftHolder;

typedef struct
{
  WeftHolder longest; /* its time is 0 if no thread held the CPU */
  gint64 busy_time;
  gint64 idle_time; /* or in interrupts */
} WeftHolding;

/* Sums WeftHold by thread. */
WeftHolding weft_holding_sum (const GArray *holds);
WeftHolding weft_wait_measure_holding (const WeftTrace *trace, const WeftSpan *wait,
                                       WeftHoldsPrecision precision);

/* The priority of a thread's run; for a wait that of the run after it, and for a sleep that of the
 * run before. WEFT_NO_PRIORITY if there is none. */
int weft_span_find_priority (const WeftTrace *trace, const WeftSpan *span);

/* Whether both are known and `a` is the less urgent. */
gboolean weft_priority_is_lower (const WeftTrace *trace, int a, int b);
