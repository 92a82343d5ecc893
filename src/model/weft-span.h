/* SPDX-License-Identifier: MIT */

/* One item of any track, unpacked and with everything that bears on it. Spans are plain values. Any
 * thread may call these. */

#pragma once

#include "model/weft-lane.h"

typedef enum
{
  WEFT_TRACK_CPU,
  WEFT_TRACK_THREAD,
  WEFT_TRACK_LANE,
  WEFT_N_TRACK_TYPES,
} WeftTrackType;

struct _WeftTrackId
{
  WeftTrackType type;
  guint32 index; /* of the CPU, the thread or the lane */
};

struct _WeftSpan
{
  WeftTrackId track;
  guint64 index;
  WeftRange range;
  WeftStateValue value;
  WeftState state; /* a slice, and a counter's known value, count as running */
  gboolean exact;
  WeftThreadId thread;
  guint cpu;
  gboolean has_wakeup; /* it is a woken thread's wait */
};

/* `span->has_wakeup` must be set. */
static inline WeftWakeup
weft_span_get_wakeup (const WeftTrace *trace, const WeftSpan *span)
{
  return weft_trace_get_wakeup (trace, span->value.of_thread.cause);
}

static inline gboolean
weft_span_began_with (const WeftSpan *span, const WeftWakeup *wakeup)
{
  return span->has_wakeup && span->value.of_thread.cause == wakeup->index;
}

typedef enum
{
  WEFT_SUBJECT_NONE,
  WEFT_SUBJECT_TRACK,
  WEFT_SUBJECT_SPAN,
  WEFT_SUBJECT_EVENT,
} WeftSubjectKind;

/* Something that a table's row or a search has found, and that the graph can show. */
typedef struct
{
  WeftSubjectKind kind;
  WeftTrackId track;
  guint64 index; /* of the span or the event */
  gint64 time;
} WeftSubject;

static inline WeftSubject
weft_subject_of_span (const WeftSpan *span)
{
  return (WeftSubject){ WEFT_SUBJECT_SPAN, span->track, span->index, span->range.start };
}

static inline gboolean
weft_track_id_equal (WeftTrackId a, WeftTrackId b)
{
  return a.type == b.type && a.index == b.index;
}

static inline gboolean
weft_subject_equal (const WeftSubject *a, const WeftSubject *b)
{
  return a->kind == b->kind && weft_track_id_equal (a->track, b->track) && a->index == b->index;
}

WeftTrackView weft_trace_view_track (const WeftTrace *trace, WeftTrackId track);

static inline gboolean
weft_track_view_is_counter (const WeftTrackView *view)
{
  return view->kind == &weft_counter_track_kind;
}

/* Idle on a CPU, and the time between two slices, are only the space between spans. */
static inline gboolean
weft_span_is_space (const WeftSpan *span)
{
  return span->track.type != WEFT_TRACK_THREAD && span->state == WEFT_STATE_SLEEPING;
}

/* FALSE past either end of the track. */
gboolean weft_span_get (const WeftTrace *trace, WeftTrackId track, guint64 index, WeftSpan *span);
/* The last span that starts no later than `time`, if it lasts until then. */
gboolean weft_span_find (const WeftTrace *trace, WeftTrackId track, gint64 time, WeftSpan *span);
/* For a run on a thread's track, the same run on its CPU's track. */
gboolean weft_span_find_on_cpu (const WeftTrace *trace, const WeftSpan *run, WeftSpan *on_cpu);

/* From a thread's birth, or the start of the trace, to its exit or the end. */
WeftRange weft_trace_get_thread_life (const WeftTrace *trace, WeftThreadId thread);

/* Whether any switch was recorded. */
gboolean weft_trace_has_runs (const WeftTrace *trace);
gboolean weft_trace_cpu_has_runs (const WeftTrace *trace, guint cpu);
/* Whether that CPU lost events in `range`. No run there is exact. */
gboolean weft_trace_has_gap (const WeftTrace *trace, guint cpu, WeftRange range);
/* Of a span in which something ran on a CPU, whose `value`, `cpu` and `range` are set. */
gboolean weft_run_is_exact (const WeftTrace *trace, const WeftSpan *run);
/* Whether the off-CPU states of threads can be exact in `range`. */
gboolean weft_trace_trusts_off_cpu (const WeftTrace *trace, WeftRange range);
