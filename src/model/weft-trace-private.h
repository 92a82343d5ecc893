/* SPDX-License-Identifier: MIT */

/* The layout of a trace in its arena. Only the model and those who build a trace see it. */

#pragma once

#include "model/weft-trace.h"

/* Interrupt names are interned by many threads, in no fixed order. The lowest string ids are
 * reserved for them, so that all other strings get the same ids in every load. */
#define WEFT_MAX_INTERRUPT_NAMES 4096

/* A wake-up's time, a word with its threads, CPU and context, and the WeftString of its detail. */
#define WEFT_WAKEUP_WORDS 3
#define WEFT_WAKEUP_CPU_SHIFT (2 * WEFT_THREAD_BITS)
#define WEFT_WAKEUP_CONTEXT_SHIFT (WEFT_WAKEUP_CPU_SHIFT + WEFT_CPU_BITS)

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
  guint16 kind;
  guint8 task_counter;
  guint8 owner_type : 4;
  guint8 is_given : 1;
  guint8 is_stacked : 1;
  guint16 depth;
  guint32 owner;
  WeftString name;
  WeftString origin;
  _Atomic WeftLaneId deeper;
} WeftStoredLane;

typedef struct
{
  WeftString name;
  _Atomic gboolean is_uniform; /* see WeftRecordType; known only once the trace is loaded */
  _Atomic guint64 count;
  WeftPackedColumn blocks; /* the index: the number of each block of events that has this type */
  guint64 blocks_end;      /* the last of those numbers, plus 1 */
} WeftEventType;

/* A thread's names are a list from the newest back, with jumps that make a search logarithmic. */
typedef struct
{
  gint64 time;
  WeftString value;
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

/* Extra data that only tasks and their worker threads have. */
typedef union
{
  WeftTask task;
  WeftColumn carried; /* of WeftThreadNote: the task that it runs from each time on */
} WeftTaskPart;

typedef struct
{
  WeftTrack states;
  _Atomic WeftOffset naming;
  WeftColumn moves; /* of WeftMove */
  _Atomic WeftOffset task_part;
  gint64 tid; /* may be WEFT_UNKNOWN */
  guint8 is_task;
  _Atomic guint8 shares_name;
  _Atomic WeftProcessId process;
  _Atomic guint32 calls; /* a WeftLaneId */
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

/* The address of a wake-up's primitive. Stored apart, because few wake-ups have one. */
typedef struct
{
  gint64 index;
  guint64 address;
} WeftWakeupAddress;

/* At offset 0, which is why 0 can mean "none" for every other offset. */
typedef struct
{
  WeftColumn strings;
  WeftColumn interrupt_names;
  WeftString format;
  _Atomic guint traits; /* WeftTraits; the events can show more than the format does */
  _Atomic WeftString fingerprint;
  _Atomic WeftClock clock;
  _Atomic gint64 start;
  _Atomic gint64 end;
  _Atomic guint64 n_events;

  WeftPackedColumn events;
  WeftColumn stacks;            /* WeftStack */
  WeftColumn frames;            /* WeftFrameKey */
  WeftColumn samples;           /* WeftSample */
  WeftColumn sample_types;      /* guint32: the types of their events */
  WeftColumn samples_by_thread; /* guint32: indices of samples, by thread and then by time */
  WeftColumn sample_starts;     /* guint32: where each thread's begin among those, and the end */
  WeftColumn off_cpu;           /* WeftOffCpu */
  WeftColumn event_types;

  WeftColumn cpus;
  WeftColumn threads;
  _Atomic guint n_tids;
  WeftColumn processes;
  WeftColumn end_states; /* WeftString */
  WeftPackedColumn wakeups;

  WeftColumn wakeup_addresses;
  WeftColumn gaps;
  WeftColumn lanes; /* the WeftOffset of each WeftStoredLane */
  WeftColumn slice_details;
  WeftColumn flow_ends;
  WeftColumn vsyncs; /* gint64 */
  WeftColumn call_means;
  WeftColumn cpu_infos;
  WeftColumn description;  /* WeftString: a line each */
  WeftColumn waits;        /* by thread, and then by start */
  WeftColumn task_wakeups; /* WeftThreadNote: who wrote each wake-up of a task */
  WeftColumn domain_data;  /* the WeftOffset of each domain's */
  _Atomic guint n_task_processes;

  WeftProblemTally problems[]; /* by kind */
} WeftTraceRoot;

struct _WeftTrace
{
  atomic_int ref_count;
  WeftArena arena;
  WeftTraceRoot *root;
  WeftEventSource *source;
  GHashTable *schemas; /* those that were asked for, by type; may be NULL */
  /* Until the trace is sealed */
  WeftStringPool *strings;
  WeftStringPool *interrupt_names;

  gint64 last_time;         /* the writer's; -1 at first */
  gint64 horizon;           /* the latest end of a slice recorded with a duration */
  gboolean lanes_are_given; /* the `is_given` of new lanes */
  guint32 recent_details[256];
  WeftTrace *_Atomic derived; /* holds the lanes that are made after loading */

  /* Only of a trace that shows another under other names */
  WeftTrace *original;      /* which owns the arena */
  GHashTable *replacements; /* the texts that differ, by WeftString */
};

/* A sealed trace, from the bytes of another. Takes both. */
WeftTrace *weft_trace_new_for_arena (const WeftArena *arena, WeftEventSource *source);

/* The rest is for the one thread at a time that builds the trace. */

/* Takes `source`, which may be NULL, also on failure. */
WeftTrace *weft_trace_new (const char *format, WeftEventSource *source, GError **error);
/* Lets readers see the events appended so far, and the tracks up to `time`. */
void weft_trace_publish (WeftTrace *self, gint64 time);
/* Nothing more will be added. */
void weft_trace_seal (WeftTrace *self);

void weft_trace_add_problem (WeftTrace *self, const WeftProblem *problem);
/* Of WeftProblem. */
void weft_trace_add_problems (WeftTrace *self, const GArray *problems);
void weft_trace_add_gap (WeftTrace *self, guint cpu, WeftRange range, guint32 lost);
void weft_trace_move_thread (WeftTrace *self, WeftThread *thread, gint64 time, guint from_cpu);
void weft_trace_rename_thread (WeftTrace *self, WeftThread *thread, gint64 time, WeftString name);

/* Stores a category and arguments, and returns the id for a slice's `details`. */
guint32 weft_trace_describe_slice (WeftTrace *self, WeftString category, WeftString args);

/* Makes the trace last at least until `time`. */
static inline void
weft_trace_extend (WeftTrace *self, gint64 time)
{
  self->horizon = MAX (self->horizon, time);
}

static inline WeftString
weft_trace_intern (WeftTrace *self, WeftText text)
{
  WeftString string = weft_string_pool_intern (self->strings, text);

  return string != 0 ? string + WEFT_MAX_INTERRUPT_NAMES : 0;
}

/* Any thread may call this one. 0 past the limit. */
WeftString weft_trace_intern_interrupt (WeftTrace *self, WeftText name);

#define weft_trace_row(self, column, Type, index)                                                  \
  weft_column_get (&(self)->arena, &(self)->root->column, Type, index)
#define weft_trace_append(self, column, Type, ...)                                                 \
  weft_column_append (&(self)->arena, &(self)->root->column, Type, __VA_ARGS__)

/* Returns its index.  */
static inline guint64
weft_trace_add_wakeup (WeftTrace *self, WeftWakeup wakeup, WeftString detail)
{
  /* The bias is for the waker, who is often no thread. */
  static const WeftRowLayout layout = { WEFT_WAKEUP_WORDS,
                                        { 0, (guint64) WEFT_THREAD_BIAS << WEFT_THREAD_BITS } };

  guint64 word = wakeup.thread | (guint64) wakeup.waker << WEFT_THREAD_BITS
                 | (guint64) wakeup.cpu << WEFT_WAKEUP_CPU_SHIFT
                 | (guint64) wakeup.context << WEFT_WAKEUP_CONTEXT_SHIFT;

  weft_packed_column_append (&self->arena, &self->root->wakeups, &layout,
                             (guint64[]){ (guint64) wakeup.time, word, detail });
  return weft_packed_column_length (&self->root->wakeups) - 1;
}
