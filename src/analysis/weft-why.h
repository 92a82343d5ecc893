/* SPDX-License-Identifier: MIT */

/* Explains where a thread's time went. If A slept until B woke it, and B was waiting for a CPU
 * that C held, the chain is A, B and the culprit is C. An explanation is immutable.
 *
 * Any thread. It holds a reference to its trace, and owns its steps. The caller frees what is
 * returned. */

#pragma once

#include "model/weft-cpu-info.h"
#include "model/weft-span.h"
#include "model/weft-wait.h"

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
  WEFT_CAUSE_QUEUED,      /* no thread was free to take a call */
  WEFT_CAUSE_GPU,         /* a frame was drawn, and was not on the display yet */
  WEFT_CAUSE_LATE_TIMER,  /* its timer was due, and the interrupt had not come */
} WeftCause;

/* A lock or a call that the chain passes through. */
typedef struct _WeftWaitLink WeftWaitLink;
struct _WeftWaitLink
{
  const WeftWaitKind *kind;
  const char *name;
  const WeftWaitLink *outer; /* nearer to the thread that was asked about; may be NULL */
  WeftThreadId waiter;
  WeftThreadId holder; /* may be WEFT_NO_THREAD */
};

typedef struct
{
  WeftThreadId thread;  /* the thread in the chain that this reason is about */
  WeftThreadId culprit; /* who had the CPU: `thread`, whoever kept it waiting, or WEFT_NO_THREAD */
  WeftThreadId worker;  /* if `thread` or `culprit` is a task: the worker that ran it */
  WeftState state;      /* of `thread` */
  WeftCause cause;
  guint cpu;                /* for which it waited, or WEFT_NO_CPU */
  gboolean is_unsure;       /* a waker on the way may be a thread that an interrupt landed on */
  const char *detail;       /* the device, the interrupt or the blocked reason; may be NULL */
  const WeftWaitLink *wait; /* the last on the way to `thread`, or its own; may be NULL */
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

  /* Only the largest shares have these. Each holds for most of the time, and may be unknown. */
  const char *slice;    /* that the thread was in */
  const char *function; /* that it ran or slept in, from stacks */
  WeftCpuClass cpu_class;
  double khz;
} WeftShare;

/* Work that passes from thread to thread is explained part by part. A part with no thread is the
 * GPU's, and is never the first. */
typedef struct
{
  WeftThreadId thread;
  WeftRange range;
  gboolean is_late_timer; /* the thread's timer on `cpu` was due throughout */
  guint cpu;
} WeftWhyPart;

typedef struct
{
  WeftTrace *trace;
  WeftThreadId thread;
  WeftRange range;
  GArray *steps;  /* of WeftStep; they cover the range without gaps */
  GArray *shares; /* of WeftShare, largest first */
  GStringChunk *texts;
  GHashTable *waits;      /* a set of WeftWaitLink */
  const char *blocked_in; /* where `thread` slept while it waited for others; may be NULL */
} WeftWhy;

/* Reads the file, so it may block. NULL if it is cancelled. */
WeftWhy *weft_why_new (WeftTrace *trace, WeftThreadId thread, WeftRange range,
                       GCancellable *cancellable);
/* `parts` is of WeftWhyPart: at least one, each starting where the last ended. */
WeftWhy *weft_why_new_for_parts (WeftTrace *trace, const GArray *parts, GCancellable *cancellable);
WeftWhy *weft_why_ref (WeftWhy *self);
void weft_why_unref (WeftWhy *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (WeftWhy, weft_why_unref)

/* The first wait on the way to `last`, with the holder of that moment. In a queue for one lock,
 * those that later passed it on were still waiting too. */
WeftWaitLink weft_wait_link_resolve (const WeftWaitLink *last);
/* Whether both are known to be for one lock or one call. */
gboolean weft_wait_links_match (const WeftWaitLink *a, const WeftWaitLink *b);

/* What had `cpu` as `part` began, while a timer was due there: the handler as the detail, or else
 * the culprit, which may be the idle thread or none. Cuts `part` to how long that lasted. */
WeftReason weft_cut_late_timer (const WeftTrace *trace, guint cpu, WeftRange *part);

/* Up to `most` WeftThreadId that bear most on the answer, from the asked thread down the chain. */
GArray *weft_why_list_threads (const WeftWhy *self, guint most);

/* Of WeftWhyPart: whose time a span is. An async slice is that of the thread that ended it. It is
 * empty if no thread is known. */
GArray *weft_span_list_why_parts (const WeftTrace *trace, const WeftSpan *span);
