/* SPDX-License-Identifier: MIT */

/* Every track besides the states of CPUs and threads: one level of slices, or one counter.
 *
 * A lane of slices is a state track: "running" inside a slice and "sleeping" between two, so it is
 * summed, painted and walked as a CPU is. An instant is a slice that lasts no time. A counter's
 * items hold doubles, of which NaN is unknown.
 *
 * Any thread may call these. The trace owns the strings that they return. */

#pragma once

#include "base/weft-number.h"
#include "model/weft-trace.h"

/* Lanes from here on were made after loading, from the fields of events. */
#define WEFT_FIRST_DERIVED_LANE (1U << 30)
#define WEFT_MAX_DEPTH 256

/* The kinds that any format can give. Those of the domains follow. */
typedef enum
{
  WEFT_LANE_CALL,
  WEFT_LANE_ASYNC,
  WEFT_LANE_INSTANT,
  WEFT_LANE_INTERRUPT,
  WEFT_LANE_SOFTIRQ,
  WEFT_LANE_FILE,
  WEFT_LANE_FRAME,
  WEFT_LANE_COUNTER,
  WEFT_N_COMMON_LANE_KINDS,
} WeftLaneKind;

typedef enum
{
  WEFT_SLICES_ARE_ASYNC = 1 << 0,     /* they may overlap, and do not nest */
  WEFT_SLICES_ARE_MARKED = 1 << 1,    /* by a program, so they may be its frames */
  WEFT_SLICES_NEED_ALL_CPUS = 1 << 2, /* their ends may have been lost on any CPU */
  WEFT_ROWS_START_FOLDED = 1 << 3,    /* under their heading */
  WEFT_ROWS_COME_FIRST = 1 << 4,      /* above the threads of their process */
  /* They show the rows of a domain's table, and are left out of `slices` and of exports. */
  WEFT_SLICES_ARE_DERIVED = 1 << 5,
  WEFT_SLICES_ARE_INSTANTS = 1 << 6,
  WEFT_SLICES_HAVE_DEADLINES = 1 << 7, /* only a late one has details, and it is drawn red */
} WeftLaneFlags;

struct _WeftLaneKindInfo
{
  const char *name; /* the word in tables and notes, which scripts rely on */
  WeftLaneFlags flags;
  /* Untranslated. The lanes that a device owns have their rows under this heading. */
  const char *heading;
  const WeftWaitKind *wait; /* if its slices are waits: see weft-wait.h */
};

guint weft_count_lane_kinds (void);
const WeftLaneKindInfo *weft_lane_kind_get_info (WeftLaneKind kind);
/* The number of a kind that a domain lists. */
WeftLaneKind weft_lane_kind_of (const WeftLaneKindInfo *info);

static inline gboolean
weft_lane_kind_has_flag (WeftLaneKind kind, WeftLaneFlags flag)
{
  return (weft_lane_kind_get_info (kind)->flags & flag) != 0;
}

typedef enum
{
  WEFT_OWNER_THREAD,
  WEFT_OWNER_PROCESS,
  WEFT_OWNER_CPU,
  WEFT_OWNER_DEVICE,
  WEFT_OWNER_NONE,
} WeftOwnerType;

typedef struct
{
  WeftLaneKind kind;
  WeftOwnerType owner_type;
  guint32 owner;
  guint depth;
  const char *name;    /* of a counter or a named track; else NULL */
  WeftLaneId deeper;   /* the lane of the slices that nest in this one's */
  const char *origin;  /* of a derived lane: how to recompute it */
  gboolean is_given;   /* recorded as such, not built from kernel events */
  gboolean is_stacked; /* one level of a thread's stack of calls */
  guint task_counter;  /* for a counter of a process's tasks: its order among them, from 1 */
} WeftLane;

/* The kind whose heading a device's lane is under. All counters are of one kind, so a device's
 * counter has that of its heading as its owner. */
static inline WeftLaneKind
weft_lane_get_heading_kind (const WeftLane *self)
{
  return self->kind == WEFT_LANE_COUNTER && self->owner_type == WEFT_OWNER_DEVICE ? self->owner
                                                                                  : self->kind;
}

typedef struct
{
  WeftString category;
  WeftString args; /* a JSON object, or for a mark what followed its name */
} WeftSliceDetails;

/* The names of the counters that each CPU may have. */
#define WEFT_COUNTER_RUN_QUEUE "run_queue"
#define WEFT_COUNTER_FREQUENCY "cpu_frequency"
#define WEFT_COUNTER_IDLE "cpu_idle"

/* The kernel prints its -1, for leaving idle, unsigned. */
static inline gint64
weft_idle_state_of (gint64 printed)
{
  return printed != G_MAXUINT32 ? printed : -1;
}

typedef struct
{
  gint64 end;
  double least; /* more than `most` if nothing is known */
  double most;
} WeftCounterSummary;

extern const WeftTrackKind weft_counter_track_kind;

static inline double
weft_counter_value (guint64 bits)
{
  double value;

  memcpy (&value, &bits, sizeof value);
  return value;
}

static inline guint64
weft_counter_bits (double value)
{
  guint64 bits;

  memcpy (&bits, &value, sizeof bits);
  return bits;
}

/* Does not count derived lanes. */
guint weft_trace_count_lanes (const WeftTrace *self);
WeftLane weft_trace_get_lane (const WeftTrace *self, WeftLaneId lane);
WeftTrackView weft_trace_view_lane (const WeftTrace *self, WeftLaneId lane);
/* The outermost lane of the slices that a thread marks, or WEFT_NO_LANE. */
WeftLaneId weft_trace_get_thread_calls (const WeftTrace *self, WeftThreadId thread);
/* The thread and the process of a lane's owner, where it has them. */
WeftThreadId weft_lane_get_thread (const WeftLane *self);
WeftProcessId weft_lane_get_process (const WeftLane *self, const WeftTrace *trace);
const char *weft_lane_kind_get_name (WeftLaneKind kind);
WeftSliceDetails weft_trace_get_slice_details (const WeftTrace *self, WeftStateValue slice);

/* Each may be NULL. */
const char *weft_slice_get_args (const WeftTrace *trace, WeftStateValue slice);
const char *weft_slice_get_category (const WeftTrace *trace, WeftStateValue slice);

/* "Frame 1" and "Frame 2" are both "Frame". */
WeftText weft_slice_name_get_stem (WeftText name);

/* Exact, also where a double is not. */
WeftNumber weft_trace_get_counter_value (const WeftTrace *self, WeftLaneId lane, guint64 index);
WeftCounterSummary weft_counter_track_sum (const WeftTrackView *view, WeftRange range);
