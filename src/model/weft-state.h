/* SPDX-License-Identifier: MIT */

/* The values and summaries of the tracks that say what a CPU or a thread was doing. Any thread may
 * call these. The names are static. */

#pragma once

#include "store/weft-track.h"

typedef enum
{
  WEFT_STATE_UNKNOWN,
  WEFT_STATE_RUNNING,
  WEFT_STATE_WOKEN,
  WEFT_STATE_PREEMPTED,
  WEFT_STATE_SLEEPING, /* of a CPU: idle */
  WEFT_STATE_BLOCKED,
  WEFT_STATE_STOPPED,
  WEFT_STATE_GONE, /* ends a thread's track, and lasts no time */
} WeftState;

#define WEFT_N_STATES WEFT_STATE_GONE

#define WEFT_CPU_BITS 14
#define WEFT_NO_CPU ((1U << WEFT_CPU_BITS) - 1)
#define WEFT_MAX_CPUS 8192

/* An index into the trace's threads. A tid that is used again gets a new one. */
typedef guint32 WeftThreadId;

#define WEFT_THREAD_BITS 24
#define WEFT_NO_THREAD ((1U << WEFT_THREAD_BITS) - 1)
#define WEFT_IDLE_THREAD (WEFT_NO_THREAD - 1)
#define WEFT_MAX_THREADS WEFT_IDLE_THREAD
/* Adding this wraps WEFT_IDLE_THREAD and WEFT_NO_THREAD around to 0 and 1, which pack well. */
#define WEFT_THREAD_BIAS 2

#define WEFT_NO_PRIORITY G_MININT16
#define WEFT_STATE_FLAG_BITS 5
#define WEFT_END_STATE_BITS 8
#define WEFT_MAX_SLICE_STRING ((1U << 29) - 1)

/* What sched_blocked_reason said of a blocked thread. */
typedef enum
{
  WEFT_IO_WAIT_UNKNOWN,
  WEFT_IO_WAIT_NO,
  WEFT_IO_WAIT_YES,
} WeftIoWait;

typedef union
{
  guint64 bits;
  struct
  {
    guint64 state : 3;
    guint64 exact : 1;    /* both ends were recorded; see also weft_span_get() */
    guint64 migrated : 1; /* a thread's run, on another CPU than its last */
  };
  struct
  {
    guint64 : WEFT_STATE_FLAG_BITS;
    guint64 cpu : WEFT_CPU_BITS; /* where it ran or queued, or WEFT_NO_CPU */
    guint64 cause : 44;          /* woken: the index of the wake-up; blocked: see below */
    /* The thread was not on a run queue for all of the wait: it was throttled (if preempted), or
     * ran without a recorded switch (if woken). */
    guint64 is_off_queue : 1;
  } of_thread;
  struct
  {
    guint64 : WEFT_STATE_FLAG_BITS;
    guint64 thread : WEFT_THREAD_BITS;
    guint64 end_state : WEFT_END_STATE_BITS; /* see weft_trace_get_end_state() */
    gint64 priority : 16;
  } of_cpu;
  struct
  {
    guint64 : WEFT_STATE_FLAG_BITS + WEFT_CPU_BITS;
    guint64 io_wait : 2; /* WeftIoWait */
    guint64 reason : 32; /* a WeftString */
  } of_blocked;
  struct
  {
    guint64 : WEFT_STATE_FLAG_BITS + WEFT_CPU_BITS;
    guint64 worker : WEFT_THREAD_BITS;
    guint64 continues : 1; /* it is not the first part of its run */
  } of_task_run;
  struct
  {
    guint64 : 6;
    guint64 name : 29;    /* a WeftString */
    guint64 details : 29; /* see weft_trace_get_slice_details() */
  } of_slice;
} WeftStateValue;

G_STATIC_ASSERT (sizeof (WeftStateValue) == sizeof (guint64));

typedef struct
{
  gint64 end;
  gint64 time[WEFT_N_STATES];
  gint64 inexact_time;
  gint64 peak;        /* a thread's longest wait, or a CPU's longest run */
  guint64 peak_value; /* that item's value, or 0 if there is none */
  guint32 runs;
  guint32 migrations;
} WeftStateSummary;

typedef struct
{
  WeftTrackKind parent;
  guint peak_states; /* a bit for each state that counts towards the peak */
} WeftStateTrackKind;

extern const WeftStateTrackKind weft_thread_track_kind;
extern const WeftStateTrackKind weft_cpu_track_kind;

static inline gboolean
weft_thread_id_is_real (WeftThreadId thread)
{
  return thread < WEFT_MAX_THREADS;
}

static inline gboolean
weft_state_is_waiting (WeftState state)
{
  return state == WEFT_STATE_WOKEN || state == WEFT_STATE_PREEMPTED;
}

/* Whether the thread was runnable and on a run queue for the whole of this state. */
static inline gboolean
weft_state_value_is_queued (WeftStateValue value)
{
  return weft_state_is_waiting (value.state) && !value.of_thread.is_off_queue;
}

/* Whether a deadline thread waited for its next period. */
static inline gboolean
weft_state_value_is_throttled (WeftStateValue value)
{
  return value.state == WEFT_STATE_PREEMPTED && value.of_thread.is_off_queue;
}

static inline guint
weft_state_track_peak_states (const WeftTrackView *view)
{
  return ((const WeftStateTrackKind *) view->kind)->peak_states;
}

/* The word in tables, which scripts rely on, and the translated one for people. */
const char *weft_state_get_name (WeftState state);
const char *weft_state_get_title (WeftState state);

/* Sums exactly the part of the track that lies in `range`. A run counts if any of it does. */
WeftStateSummary weft_state_track_sum (const WeftTrackView *view, WeftRange range);
/* Finds the first item whose time within `range` is `peak`, as weft_state_track_sum() gave it. */
gboolean weft_state_track_find_peak (const WeftTrackView *view, WeftRange range, gint64 peak,
                                     guint64 *index);
