/* SPDX-License-Identifier: MIT */

/* Who had the CPU while a thread waited for one. */

#pragma once

#include "model/weft-span.h"

typedef enum
{
  WEFT_HOLDS_EXACT,
  /* For going through all waits: one that holds thousands of runs is cut into a few equal parts,
   * and each is given to a run that lies in it. Otherwise a long queue would take quadratic time.
   */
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
  WeftPiece piece; /* the sweep's last */
  gboolean tells_handlers;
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

/* The holds tile `range`, which lies within the wait. Interrupts are holds of their own where they
 * took more than a small share of it. */
WeftHolderWalk weft_holder_walk (const WeftTrace *trace, const WeftSpan *wait, WeftRange range,
                                 WeftHoldsPrecision precision);
gboolean weft_holder_walk_next (WeftHolderWalk *self, WeftHold *hold);

gboolean weft_handlers_matter (const WeftTrace *trace, guint cpu, WeftRange range);
/* Cuts `range` to the handler that is under way at its start, and names that; or else to the time
 * before the next one, and gives NULL. */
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
gboolean weft_priority_is_weaker (const WeftTrace *trace, int a, int b);
