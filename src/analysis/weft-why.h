/* SPDX-License-Identifier: MIT */

/* Where a thread's time went: each sleep is followed to its waker, and each wait to whoever had
 * the CPU. An explanation never changes, so threads may share it. */

#pragma once

#include "model/weft-span.h"

#include <gio/gio.h>

typedef enum
{
  WEFT_CAUSE_UNKNOWN,
  WEFT_CAUSE_LOST_EVENTS,
  WEFT_CAUSE_RAN,
  WEFT_CAUSE_CPU_HELD,
  WEFT_CAUSE_CPU_IDLE,
  WEFT_CAUSE_THROTTLED, /* a deadline thread waited for its next period */
  WEFT_CAUSE_HANDLER,   /* an interrupt had the CPU */
  WEFT_CAUSE_REMOTE_WAKER,
  WEFT_CAUSE_TIMER,
  WEFT_CAUSE_DISK,
  WEFT_CAUSE_INTERRUPT,
  WEFT_CAUSE_NOT_WOKEN,
  WEFT_CAUSE_WORKER_BUSY, /* the worker that took a task in the end carried another until then */
} WeftCause;

typedef struct
{
  WeftThreadId thread;  /* the link of the chain */
  WeftThreadId culprit; /* who had the CPU: the link, whoever kept it waiting, or WEFT_NO_THREAD */
  WeftThreadId worker;  /* where the link or the culprit is a task that ran */
  WeftState state;      /* the link's */
  WeftCause cause;
  guint cpu;          /* for which it waited, or WEFT_NO_CPU */
  gboolean is_unsure; /* a waker on the way may be a thread that an interrupt landed on */
  const char *detail; /* the device, the interrupt or the blocked reason; may be NULL */
} WeftReason;

typedef struct
{
  WeftRange range;
  guint depth; /* how many wakers lie between it and the thread that was asked about */
  WeftReason reason;
} WeftStep;

/* All the steps that have one reason. */
typedef struct
{
  gint64 time;
  WeftReason reason;
  WeftRange longest;

} WeftShare;

typedef struct
{
  WeftTrace *trace;
  WeftThreadId thread;
  WeftRange range;
  GArray *steps;  /* of WeftStep; they tile the range */
  GArray *shares; /* of WeftShare, largest first */
  GStringChunk *devices;
} WeftWhy;

/* Reads the file, so it may block. NULL if it is cancelled. */
WeftWhy *weft_why_new (WeftTrace *trace, WeftThreadId thread, WeftRange range,
                       GCancellable *cancellable);
WeftWhy *weft_why_ref (WeftWhy *self);
void weft_why_unref (WeftWhy *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (WeftWhy, weft_why_unref)

/* Up to `most` WeftThreadId that bear most on the answer, from the asked thread down the chain. */
GArray *weft_why_list_threads (const WeftWhy *self, guint most);

/* The thread whose time a span is: for an async slice the one that ended it. May be no thread. */
WeftThreadId weft_span_find_actor (const WeftTrace *trace, const WeftSpan *span);
