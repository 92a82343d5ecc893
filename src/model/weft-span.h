/* SPDX-License-Identifier: MIT */

/* One item of a CPU's or a thread's track, unpacked and with everything that bears on it. */

#pragma once

#include "model/weft-trace.h"

typedef enum
{
  WEFT_TRACK_CPU,
  WEFT_TRACK_THREAD,
} WeftTrackType;

typedef struct
{
  WeftTrackType type;
  guint32 index; /* of the CPU or the thread */
} WeftTrackId;

typedef struct
{
  WeftTrackId track;
  guint64 index;
  WeftRange range;
  WeftStateValue value;
  WeftState state;
  gboolean exact;
  WeftThreadId thread;
  guint cpu;
  const WeftWakeup *wakeup; /* of a woken thread, else NULL */
} WeftSpan;

static inline gboolean
weft_track_id_equal (WeftTrackId a, WeftTrackId b)
{
  return a.type == b.type && a.index == b.index;
}

WeftTrackView weft_trace_view_track (const WeftTrace *trace, WeftTrackId track);

/* FALSE past either end of the track. */
gboolean weft_span_get (const WeftTrace *trace, WeftTrackId track, guint64 index, WeftSpan *span);
/* The last span that starts no later than `time`, if it lasts until then. */
gboolean weft_span_find (const WeftTrace *trace, WeftTrackId track, gint64 time, WeftSpan *span);
/* For a run on a thread's track, the same run on its CPU's track. */
gboolean weft_span_find_on_cpu (const WeftTrace *trace, const WeftSpan *run, WeftSpan *on_cpu);

/* Whether anything but a run can be exact anywhere in `range`. */
gboolean weft_trace_trusts_off_cpu (const WeftTrace *trace, WeftRange range);
