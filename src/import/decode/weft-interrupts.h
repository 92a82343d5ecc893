/* SPDX-License-Identifier: MIT */

/* One CPU's interrupts, softirqs and timers, as slices. Those under way give a wake-up its cause,
 * and its context where the trace has no flags.
 *
 * Each CPU's is used by one thread at a time. */

#pragma once

#include "import/decode/weft-cpu-note.h"
#include "model/weft-lane-writer.h"
#include <stdbool.h>

#define WEFT_MAX_OPEN_INTERRUPTS 16
#define WEFT_N_SOFTIRQS 10

typedef struct
{
  guint8 exit;    /* the WeftRecordKind that ends it */
  guint8 context; /* WeftContext */
  bool is_flagged;
  WeftString cause;
  gint64 irq;           /* of a handler; else WEFT_UNKNOWN */
  WeftLaneWriter *lane; /* NULL for a timer, which is no slice */
} WeftOpenInterrupt;

/* On PREEMPT_RT a thread can leave its CPU inside a softirq. It cannot migrate, so the softirq goes
 * on when it returns to this one. */
typedef struct
{
  gint32 tid;
  WeftString cause;
} WeftSuspendedSoftirq;

/* Starts zeroed. */
typedef struct
{
  guint n_open;
  guint n_suspended;
  gint64 handler_balance; /* how many more handlers had their exit than lacked it */
  gboolean has_softirq_exits;

  /* Names that are known already */
  WeftString timer;
  WeftString softirqs[WEFT_N_SOFTIRQS];
  WeftString handlers[16];
  struct
  {
    const WeftRecordType *type;
    WeftString name;
  } vectors[8];

  WeftOpenInterrupt open[WEFT_MAX_OPEN_INTERRUPTS];
  WeftLaneWriter soft_lane;
  WeftLaneWriter hard_lanes[WEFT_MAX_OPEN_INTERRUPTS]; /* by depth */
  WeftSuspendedSoftirq suspended[WEFT_MAX_OPEN_INTERRUPTS];
} WeftInterrupts;

/* Takes an entry or an exit. */
void weft_interrupts_feed (WeftInterrupts *self, WeftTrace *trace, const WeftRecord *record,
                           WeftCpuNote *note);

/* Whether none is open or suspended, so that a switch needs no work here. */
static inline gboolean
weft_interrupts_are_over (const WeftInterrupts *self)
{
  return (self->n_open | self->n_suspended) == 0;
}

/* `follows_last` is set if the outgoing thread is the one that was last switched in. */
void weft_interrupts_switch (WeftInterrupts *self, WeftTrace *trace, const WeftRecord *record,
                             gboolean follows_last, WeftCpuNote *note);

/* Events are missing, and the ends of those under way may be among them. */
void weft_interrupts_lose (WeftInterrupts *self, WeftTrace *trace);

static inline void
weft_interrupts_describe (const WeftInterrupts *self, WeftCpuNote *note)
{
  if (self->n_open == 0)
    return;
  note->cause = self->open[self->n_open - 1].cause;
  note->context = self->open[self->n_open - 1].context;
  note->is_flagged = self->open[self->n_open - 1].is_flagged;
}
