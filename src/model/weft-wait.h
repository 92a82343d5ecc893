/* SPDX-License-Identifier: MIT */

/* What a sleeping thread waits for, where a domain knows it: a lock, or the answer to a call. Why
 * names it, and goes on in the holder. There are none until the trace is loaded; then any thread
 * may read them. The trace owns them. */

#pragma once

#include "model/weft-lane.h"

/* The formats are untranslated. Their arguments are the waiter, the wait's name and the holder. */
struct _WeftWaitKind
{
  const char *name; /* the word in tables, which scripts rely on */
  const char *with_holder;
  const char *without_holder;
  const char *queued; /* NULL if waits of this kind are never queued */
};

typedef struct
{
  WeftRange range;
  gint64 queued_until; /* until then the holder was busy with an earlier request; or 0 */
  WeftThreadId thread;
  WeftThreadId holder; /* the lock's owner or the call's server; may be WEFT_NO_THREAD */
  WeftString name;
  WeftLaneKind kind; /* whose info has the WeftWaitKind */
  guint32 outer;     /* 1 + the index of the thread's wait that this one lies in, or 0 */
} WeftWait;

/* By thread, and then by start. */
guint64 weft_trace_count_waits (const WeftTrace *self);
const WeftWait *weft_trace_get_wait (const WeftTrace *self, guint64 index);
/* The index of the first that is of a later thread, or of this one and begins after `time`. */
guint64 weft_trace_count_waits_until (const WeftTrace *self, WeftThreadId thread, gint64 time);
/* The innermost that is under way at `time`, or NULL. */
const WeftWait *weft_trace_find_wait (const WeftTrace *self, WeftThreadId thread, gint64 time);

/* For the thread that builds the trace, once. `waits` is of WeftWait, and is sorted in place. */
gboolean weft_trace_store_waits (WeftTrace *self, GArray *waits, GError **error);
