/* SPDX-License-Identifier: MIT */

/* Threads that keep a rhythm, such as audio and control loops, found with no marks. A cycle lasts
 * from one of their periodic wake-ups until they sleep for the next. */

#pragma once

#include "analysis/incidents/weft-harm.h"
#include "analysis/weft-rhythm.h"
#include "import/decode/weft-decoder.h"
#include "model/weft-slice-table.h"

/* A loop that stands still for longer has more likely been paused. */
#define WEFT_LONGEST_SLEEP_IN_CYCLE WEFT_SECOND
#define WEFT_LEAST_CYCLES 20
/* Enough to tell whether a thread keeps a rhythm: each cycle has a sleep, a wait and a run. */
#define WEFT_LEAST_SPANS_FOR_RHYTHM 60

typedef struct
{
  WeftSliceRow row;
  gint64 period;
  gint64 interval;   /* since the cycle before began, or 0 for the first */
  gint64 latency;    /* from the wake-up until it ran; WEFT_UNKNOWN if the trace has no wake-ups */
  guint cpu;         /* of the interrupt that woke it, or WEFT_NO_CPU */
  guint is_last : 1; /* the thread never came back to its beat */
  guint is_at_slower_rate : 1; /* of a stretch with a longer period of its own */
  guint is_inferred : 1;       /* several runs of a deadline thread, which seem to be one job */
  guint may_hide_overrun : 1; /* a run that may have ended with a yield, or at an unrecorded tick */
} WeftCycle;

typedef enum
{
  WEFT_LOOP_POLL,
  WEFT_LOOP_PRODUCER, /* its beat is regular, and it works in most cycles */
  WEFT_LOOP_URGENT_PRODUCER,
} WeftLoopKind;

static inline gint64
weft_cycle_get_lateness (const WeftCycle *self)
{
  return self->is_at_slower_rate ? 0 : MAX (weft_range_length (self->row.range) - self->period, 0);
}

extern const WeftDomain weft_cycles_domain;
extern const WeftTable weft_cycles_table;
extern const WeftTable weft_cycle_totals_table;

/* Fills the empty `cycles` with a WeftCycle for each, if the thread keeps a rhythm. With a `period`
 * that is not 0, each wake-up begins a cycle, steady or not. */
void weft_thread_find_cycles (const WeftTrace *trace, WeftThreadId thread, gint64 period,
                              GArray *cycles);
/* Likewise for a deadline thread that yields and does not sleep. `cycle` has the thread and that
 * period. */
void weft_find_yielding_cycles (const WeftTrace *trace, WeftCycle cycle, GArray *cycles);
/* Of a GArray of WeftCycle for each thread that has any. The caller frees it. */
GPtrArray *weft_cycles_split_by_thread (const WeftTrace *trace);

/* Whether a sleep within the late `cycle` was a wait for another thread, and not a pause of the
 * loop. `normal` was on time, and `next` follows it; either may be NULL. */
gboolean weft_cycle_waited_for_thread (const WeftTrace *trace, const WeftCycle *cycle,
                                       const WeftCycle *normal, const WeftCycle *next,
                                       WeftLoopKind kind);

void weft_find_cycle_harms (WeftHarmSearch *search);
