/* SPDX-License-Identifier: MIT */

/* Sorts the steps of Why into the causes that incidents name. Any thread may call these. */

#pragma once

#include "analysis/weft-why.h"

typedef enum
{
  WEFT_DELAY_UNKNOWN,
  WEFT_DELAY_OWN_WORK,
  WEFT_DELAY_SLEEP,
  WEFT_DELAY_CPU_CONTENTION,
  WEFT_DELAY_PRIORITY_INVERSION,
  WEFT_DELAY_LOCK,
  WEFT_DELAY_BINDER,
  WEFT_DELAY_IO,
  WEFT_DELAY_GPU,
  WEFT_DELAY_INTERRUPTS,
  WEFT_DELAY_PREEMPTION_OFF,
  WEFT_DELAY_THROTTLED,
  WEFT_DELAY_SLOW_CORE,
  WEFT_DELAY_IDLE_EXIT,
  WEFT_DELAY_MEMORY,
  WEFT_DELAY_PLACEMENT,
  WEFT_N_DELAY_CAUSES,
} WeftDelayCause;

/* Time that was lost to one cause and one culprit, by one thread. */
typedef struct
{
  WeftDelayCause cause;
  WeftThreadId culprit; /* may be WEFT_NO_THREAD */
  const char *name;     /* of the device, interrupt, lock, call or timer; may be NULL */
  gint64 time;

  /* Of its longest step */
  WeftRange longest;
  WeftThreadId thread; /* that was held up: the victim, or one that the victim waited for */
  guint cpu;           /* may be WEFT_NO_CPU */
  gboolean is_unsure;
  gboolean is_blocked;    /* in an uninterruptible sleep */
  gboolean is_stopped;    /* by a signal or a debugger. The culprit let it go on */
  gboolean is_ready;      /* on a CPU that was idle, for longer than it takes to leave idle */
  gboolean is_asleep;     /* the culprit was, and not at work */
  gboolean is_boosted;    /* the culprit's priority was raised while it ran */
  gboolean is_page_fault; /* for a page that had to be read */
  gboolean is_timer_late; /* the time passed before the timer's interrupt */
  gboolean ended_by_network;

  gboolean is_shared; /* the culprit had the largest part of the time, but not most of it */
  gboolean is_spread; /* much of the time was that of other threads in the chain than `thread` */
  gint64 others_time; /* the part of `time` that was not the culprit's */
} WeftDelay;

#define WEFT_DELAY_OF(of_cause, of_thread)                                                         \
  ((WeftDelay){ of_cause, WEFT_NO_THREAD, .thread = (of_thread), .cpu = WEFT_NO_CPU })

/* Adds `range` to the like one of `delays`, which is of WeftDelay. Among very many, like ones may
 * stay apart. */
void weft_delays_add (GArray *delays, WeftDelay delay, WeftRange range);
/* The names are those of `why`, and last as long as it does. */
void weft_delays_add_why (GArray *delays, const WeftWhy *why);
/* `range` is from when `thread`'s timer was due until its interrupt came, on `cpu`. */
void weft_delays_add_late_timer (GArray *delays, const WeftTrace *trace, WeftThreadId thread,
                                 guint cpu, WeftRange range);

/* What an uninterruptible sleep was for, by the kernel's stack as it began. */
WeftDelayCause weft_delay_cause_from_stack (const WeftTrace *trace, const WeftSpan *span);

/* The word in tables, which scripts rely on, and the translated one. */
const char *weft_delay_cause_get_name (WeftDelayCause cause);
const char *weft_delay_cause_get_title (WeftDelayCause cause);
/* WEFT_N_DELAY_CAUSES if there is none of that name. */
WeftDelayCause weft_delay_cause_from_name (const char *name);
