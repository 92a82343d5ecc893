/* SPDX-License-Identifier: MIT */

/* Explains where a thread's time went. If A slept until B woke it, and B was waiting for a CPU
 * that C held, the chain is A, B and the culprit is C. An explanation is immutable.
 *
 * Any thread. It holds a reference to its trace, and owns its steps. The caller frees what is
 * returned. */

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
  WEFT_CAUSE_WORKER_BUSY, /* the worker that finally ran the task was busy with another */
} WeftCause;

typedef struct
{
  WeftThreadId thread;  /* the thread in the chain that this reason is about */
  WeftThreadId culprit; /* who had the CPU: `thread`, whoever kept it waiting, or WEFT_NO_THREAD */
  WeftThreadId worker;  /* if `thread` or `culprit` is a task: the worker that ran it */
  WeftState state;      /* of `thread` */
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
  GArray *steps;  /* of WeftStep; they cover the range without gaps */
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
