/* SPDX-License-Identifier: MIT */

/* Who had the CPUs while the filter's threads waited for them. Threads of one name count as one.
 *
 * Any thread. Arguments are borrowed, and the caller frees the array. */

#pragma once

#include "analysis/cpus/weft-occupant.h"
#include "analysis/cpus/weft-tally.h"
#include "analysis/waits/weft-cpu-waits.h"

/* The kind of a waker in tables, which scripts rely on. */
#define WEFT_WAKER_NAME "waker"

typedef struct
{
  WeftOccupant occupant; /* in its worst run */
  gboolean is_waker;     /* a handler, as far as it delayed the threads that it had just woken */
  guint n_threads;
  WeftTally runs;   /* as far as somebody waited meanwhile */
  gint64 caused;    /* the waiting of all threads together */
  gint64 turn_time; /* of the runs that began during a wait, and ended in a preemption */

  /* Of its worst run */
  guint cpu; /* may be WEFT_NO_CPU */
  WeftThreadId victim;
  gint64 time;
} WeftIntruder;

/* The rest of a waking handler and the way out of idle are part of every wake-up. */
static inline gboolean
weft_intruder_is_real (const WeftIntruder *self)
{
  return !self->is_waker && self->occupant.kind <= WEFT_OCCUPANT_THREAD;
}

/* Of WeftIntruder: the real ones and then the rest, in each whoever caused most first. What they
 * caused adds up to all the waiting. */
GArray *weft_list_intruders (const WeftTrace *trace, const WeftFilter *filter,
                             GCancellable *cancellable);

/* How often a thread woke or a handler was called, around its worst run. WEFT_UNKNOWN unless that
 * is steady. */
gint64 weft_intruder_find_period (const WeftIntruder *self, const WeftTrace *trace);
/* Whether it mostly shared the CPU with those who waited, each preempting the other. */
gboolean weft_intruder_takes_turns (const WeftIntruder *self);
