/* SPDX-License-Identifier: MIT */

/* The layout of a trace in its arena. Only the model and those who build a trace see it. */

#pragma once

#include "model/weft-flow.h"
#include "model/weft-lane.h"
#include "model/weft-task.h"

/* An event keeps only the low half of its time. The high half changes every 4.3 s. */
typedef struct
{
  gint64 first_event;
  gint64 time;
} WeftEpoch;

/* A counter's value that a double cannot hold. */
typedef struct
{
  gint64 index;
  gint64 value;
} WeftLargeValue;

typedef struct
{
  WeftTrack track;
  WeftColumn large_values;
  guint8 kind;
  guint8 owner_type : 4;
  guint8 is_given : 1;
  guint8 is_stacked : 1;
  guint16 depth;
  guint32 owner;
  WeftString name;
  WeftString origin;
  _Atomic WeftLaneId deeper;
} WeftStoredLane;

/* Not bit fields, whose stores would wait for the memory that they replace. */
typedef struct
{
  guint64 place_and_thread;
  guint32 low_time;
  guint16 type;
  guint16 cpu_and_context;
} WeftStoredEvent;

typedef struct
{
  WeftString name;
  _Atomic guint64 count;
} WeftEventType;

/* A thread's names, and its moves between run queues, are each a list from the newest back, with
 * jumps that make a search logarithmic. */
typedef struct
{
  gint64 time;
  guint32 value; /* the new name, or the CPU that it left */
  guint32 n_earlier;
  WeftOffset earlier;
  WeftOffset jump;
} WeftChange;

/* A thread, by a time or by an index. */
typedef struct
{
  gint64 key;
  WeftThreadId thread;
} WeftThreadNote;

/* What a task has, or a worker, that other threads do not. */
typedef union
{
  WeftTask task;
  WeftColumn carried; /* of WeftThreadNote: from when on it carries which task */
} WeftTaskPart;

typedef struct
{
  WeftTrack states;
  _Atomic WeftOffset naming;
  _Atomic WeftOffset last_move;
  _Atomic WeftOffset task_part;
  gint64 tid; /* may be WEFT_UNKNOWN */
  guint8 is_task;
  _Atomic guint8 shares_name;
  _Atomic WeftProcessId process;
} WeftThread;

typedef struct
{
  WeftTrack runs;
  _Atomic WeftLaneId handlers[2]; /* interrupts and softirqs */
} WeftCpu;

typedef struct
{
  gint64 pid; /* may be WEFT_UNKNOWN */
  _Atomic WeftThreadId main_thread;
  _Atomic WeftString name;
  _Atomic gboolean has_tasks;
} WeftProcess;

/* Time for which a CPU's events are missing. Gaps are in the order of their ends. */
typedef struct
{
  gint64 end;
  gint64 start;
  /* The earliest start of this gap and all later ones, which makes the column searchable. */
  _Atomic gint64 blind_start;
  guint32 cpu;
  guint32 lost;
} WeftGap;

typedef struct
{
  _Atomic guint64 count; /* stored last: the rest is set once it is not 0 */
  _Atomic guint64 events;
  gint64 position;
  WeftWhere where;
  WeftString detail;
  _Atomic guint n_positions;
  gint64 positions[WEFT_MAX_PROBLEM_PLACES];
} WeftProblemTally;

/* A number that few wake-ups have. */
typedef struct
{
  gint64 index;
  guint64 address;
} WeftWakeupAddress;

/* At offset 0, which is why 0 can mean "none" for every other offset. */
typedef struct
{
  WeftColumn strings;
  WeftString format;
  _Atomic guint traits; /* WeftTraits; the events can show more than the format does */
  _Atomic WeftString fingerprint;
  _Atomic WeftClock clock;
  _Atomic gint64 start;
  _Atomic gint64 end;
  _Atomic guint64 n_events;

  WeftColumn events;
  WeftColumn epochs;
  WeftColumn stacks; /* gint64: the indices of events */
  WeftColumn event_types;

  WeftColumn cpus;
  WeftColumn threads;
  _Atomic guint n_tids;
  WeftColumn processes;
  WeftColumn end_states; /* WeftString */
  WeftColumn wakeups;
  WeftColumn wakeup_details; /* WeftString */

  WeftColumn wakeup_addresses;
  WeftColumn gaps;
  WeftColumn lanes;
  WeftColumn slice_details;
  WeftColumn flow_ends;
  WeftColumn vsyncs; /* gint64 */
  WeftColumn call_means;
  WeftColumn task_wakeups; /* WeftThreadNote: who wrote each wake-up of a task */
  WeftColumn task_marks;
  _Atomic guint n_task_processes;

  WeftProblemTally problems[WEFT_N_PROBLEM_KINDS];
} WeftTraceRoot;

struct _WeftTrace
{
  atomic_int ref_count;
  WeftArena arena;
  WeftTraceRoot *root;
  WeftEventSource *source;
  WeftStringPool *strings;  /* until the trace is sealed */
  gint64 last_time;         /* the writer's; -1 at first */
  gint64 horizon;           /* the latest end of a slice that was given with its start */
  gboolean lanes_are_given; /* for those that are made now */
  guint32 recent_details[256];
  WeftTrace *_Atomic derived; /* holds the lanes that are made after loading */
};

/* A sealed trace, from the bytes of another. Takes both. */
WeftTrace *weft_trace_new_for_arena (const WeftArena *arena, WeftEventSource *source);

/* The rest is for the one thread at a time that builds the trace. */

/* Takes `source`, which may be NULL, also on failure. */
WeftTrace *weft_trace_new (const char *format, WeftEventSource *source, GError **error);
/* Lets readers see the events appended so far, and the tracks up to the last one's time. */
void weft_trace_publish (WeftTrace *self);
/* Nothing more will be added. */
void weft_trace_seal (WeftTrace *self);

void weft_trace_add_problem (WeftTrace *self, const WeftProblem *problem);
void weft_trace_add_gap (WeftTrace *self, guint cpu, WeftRange range, guint32 lost);
void weft_trace_move_thread (WeftTrace *self, WeftThread *thread, guint from_cpu);
void weft_trace_rename_thread (WeftTrace *self, WeftThread *thread, gint64 time, WeftString name);

/* The number for a slice's value. */
guint32 weft_trace_describe_slice (WeftTrace *self, WeftString category, WeftString args);

/* The trace is to last until then at least. */
static inline void
weft_trace_extend (WeftTrace *self, gint64 time)
{
  self->horizon = MAX (self->horizon, time);
}

static inline WeftString
weft_trace_intern (WeftTrace *self, WeftText text)
{
  return weft_string_pool_intern (self->strings, text);
}

#define weft_trace_row(self, column, Type, index)                                                  \
  weft_column_get (&(self)->arena, &(self)->root->column, Type, index)
#define weft_trace_append(self, column, Type, ...)                                                 \
  weft_column_append (&(self)->arena, &(self)->root->column, Type, __VA_ARGS__)

static inline void
weft_trace_add_event (WeftTrace *self, const WeftEvent *event)
{
  if (G_UNLIKELY (event->time >> 32 != self->last_time >> 32))
    weft_trace_append (
        self, epochs, WeftEpoch,
        (WeftEpoch){ (gint64) weft_column_length (&self->root->events), event->time >> 32 << 32 });
  self->last_time = event->time;
  weft_trace_append (self, events, WeftStoredEvent,
                     (WeftStoredEvent){ event->place << WEFT_THREAD_BITS | event->thread,
                                        (guint32) event->time, (guint16) event->type,
                                        (guint16) (event->context << WEFT_CPU_BITS | event->cpu) });
}
