/* SPDX-License-Identifier: MIT */

/* A loaded trace, or the part of one that is loaded so far. Any thread may read it at any time. A
 * `const` result belongs to the trace and lives as long as it does. The caller frees the result of
 * a "dup" or "list" function. */

#pragma once

#include "model/weft-event-source.h"
#include "model/weft-problem.h"
#include "store/weft-string-pool.h"

/* An index into the trace's processes. A pid that is used again gets a new one. */
typedef guint32 WeftProcessId;

#define WEFT_NO_PROCESS G_MAXUINT32

/* An index into the trace's lanes: see weft-lane.h. */
typedef guint32 WeftLaneId;

#define WEFT_NO_LANE G_MAXUINT32

/* A frame of a call stack: see weft-stack.h. Counts from 1; 0 is no frame. */
typedef guint32 WeftFrameId;

typedef struct
{
  gint64 time;
  WeftThreadId thread;
  WeftThreadId waker; /* WEFT_NO_THREAD for interrupts and idle */
  guint cpu;          /* where the event was written */
  WeftContext context;
  guint64 index;
} WeftWakeup;

/* A waiting thread left one CPU's queue for another's. Its state names only the last. */
typedef struct
{
  gint64 time;
  guint from_cpu;
} WeftMove;

/* A coroutine: see weft-task.h. A time is WEFT_UNKNOWN if the trace lacks its mark. */
typedef struct
{
  gint64 gid;
  _Atomic gint64 submit;
  _Atomic gint64 first_ready;
  _Atomic gint64 first_run;
  _Atomic gint64 finish;
  _Atomic guint32 n_block_marks;
  _Atomic WeftThreadId first_of_label; /* within its process */
  _Atomic gboolean is_job;             /* the id belongs to a plain callback, not a task */
} WeftTask;

/* How the source of a trace differs from ftrace. */
typedef enum
{
  WEFT_TRAIT_HIGH_PRIORITY_IS_URGENT = 1 << 0,
  WEFT_TRAIT_NO_END_STATES = 1 << 1,  /* why a thread left its CPU is not recorded */
  WEFT_TRAIT_NUMBERED_LINES = 1 << 2, /* its records say which line they are from */
  WEFT_TRAIT_FOREIGN_KERNEL = 1 << 3, /* its events do not read as Linux's do */
  WEFT_TRAIT_HARMONY_KERNEL = 1 << 4,
  WEFT_TRAIT_OUTSIDE_SYMBOLS = 1 << 5, /* its frames are named from binaries outside the file */
} WeftTraits;

typedef struct
{
  WeftString module;
  WeftString function;
  gint64 mean;
} WeftCallMean;

/* Time for which a CPU's events are missing. */
typedef struct
{
  WeftRange range;
  guint cpu;
  guint32 n_events; /* may be WEFT_LOST_UNCOUNTED */
} WeftLoss;

WeftTrace *weft_trace_ref (WeftTrace *self);
void weft_trace_unref (WeftTrace *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (WeftTrace, weft_trace_unref)

/* Like g_set_object(): refs `trace` and unrefs the old `*holder`. Either may be NULL. */
void weft_set_trace (WeftTrace **holder, WeftTrace *trace);

const char *weft_trace_get_format (const WeftTrace *self);
/* The same for every copy of the trace, however it is packed. NULL while it is loading. */
const char *weft_trace_get_fingerprint (const WeftTrace *self);
WeftClock weft_trace_get_clock (const WeftTrace *self);
gboolean weft_trace_has_trait (const WeftTrace *self, WeftTraits trait);
/* From the first event to the last that has been loaded. */
WeftRange weft_trace_get_range (const WeftTrace *self);
const char *weft_trace_get_string (const WeftTrace *self, WeftString string);
/* Whether `matches` holds for any string, such as the name of a slice. */
gboolean weft_trace_has_string (const WeftTrace *self,
                                gboolean (*matches) (const char *string, gconstpointer data),
                                gconstpointer data);
/* The domain's own `data_size` bytes in the trace, zeroed at first. They are cached with it, so
 * they hold columns and numbers, and no pointers. Only the domain's decoders write them. */
gpointer weft_trace_get_domain_data (const WeftTrace *self, const WeftDomain *domain);

/* Of WeftProblem, worst first. */
GArray *weft_trace_list_problems (const WeftTrace *self);
gboolean weft_trace_has_problem (const WeftTrace *self, WeftProblemKind kind);
/* Whether some of the file could not be read, so that finding nothing in it proves nothing. */
gboolean weft_trace_is_partial (const WeftTrace *self);
/* "line 12", or NULL if the problem has no place. */
char *weft_trace_dup_problem_place (const WeftTrace *self, const WeftProblem *problem);
/* Of gint64: the first few lines that have a problem of this kind, in order. */
GArray *weft_trace_list_problem_lines (const WeftTrace *self, WeftProblemKind kind);

/* "3 times, at lines 12, 14, 80", or NULL if there is nothing to say. */
char *weft_trace_dup_problem_extent (const WeftTrace *self, const WeftProblem *problem);

guint64 weft_trace_count_events (const WeftTrace *self);
guint64 weft_trace_count_events_before (const WeftTrace *self, gint64 time);
WeftEvent weft_trace_get_event (const WeftTrace *self, guint64 index);
/* Both read the file, so they may block. The second gives UTF-8. */
gboolean weft_trace_read_event (const WeftTrace *self, const WeftEvent *event,
                                const WeftEventRequest *request, GError **error);
/* Empty also if the file cannot be read. */
WeftEventFlags weft_trace_read_event_flags (const WeftTrace *self, const WeftEvent *event);
char *weft_trace_dup_event_text (const WeftTrace *self, const WeftEvent *event, GError **error);

guint weft_trace_count_event_types (const WeftTrace *self);
const char *weft_trace_get_event_type_name (const WeftTrace *self, guint type);
guint64 weft_trace_count_events_of_type (const WeftTrace *self, guint type);

gboolean weft_trace_has_event (const WeftTrace *self, const char *name);
/* WEFT_MAX_EVENT_TYPES, which no event has, if there is none of this name. */
guint weft_trace_find_event_type (const WeftTrace *self, const char *name);

guint weft_trace_count_cpus (const WeftTrace *self);
WeftTrackView weft_trace_view_cpu (const WeftTrace *self, guint cpu);
/* The lane of its outermost interrupts, or of its softirqs; WEFT_NO_LANE if it has none. */
WeftLaneId weft_trace_get_cpu_handlers (const WeftTrace *self, guint cpu, gboolean is_softirq);
/* The letters that the kernel printed as a run ended, or NULL. */
const char *weft_trace_get_end_state (const WeftTrace *self, WeftStateValue run);

/* Tasks are among them: see weft-task.h. */
guint weft_trace_count_threads (const WeftTrace *self);
gboolean weft_trace_is_thread (const WeftTrace *self, WeftThreadId thread);
guint weft_trace_count_tids (const WeftTrace *self);
WeftTrackView weft_trace_view_thread (const WeftTrace *self, WeftThreadId thread);
/* 0 for the idle thread, WEFT_UNKNOWN for a task and for no thread. */
gint64 weft_trace_get_tid (const WeftTrace *self, WeftThreadId thread);
/* Its name at `time`; WEFT_TIME_MAX gives the last. NULL if the trace never names it. */
const char *weft_trace_get_thread_name (const WeftTrace *self, WeftThreadId thread, gint64 time);
/* Whether another thread has the same last name. FALSE while the trace is loading. */
gboolean weft_trace_thread_shares_name (const WeftTrace *self, WeftThreadId thread);
WeftProcessId weft_trace_get_thread_process (const WeftTrace *self, WeftThreadId thread);

gint64 weft_trace_get_thread_pid (const WeftTrace *self, WeftThreadId thread);

guint weft_trace_count_processes (const WeftTrace *self);
/* WEFT_UNKNOWN for no process. */
gint64 weft_trace_get_pid (const WeftTrace *self, WeftProcessId process);
/* What the recorder called it, else the last name of its main thread, else NULL. */
const char *weft_trace_get_process_name (const WeftTrace *self, WeftProcessId process);
/* WEFT_NO_THREAD if the trace does not have it. */
WeftThreadId weft_trace_get_main_thread (const WeftTrace *self, WeftProcessId process);
gboolean weft_trace_process_has_own_name (const WeftTrace *self, WeftProcessId process);

/* Whether any thread's wake-up was recorded. The functions below include tasks' wake-ups. */
gboolean weft_trace_has_wakeups (const WeftTrace *self);
guint64 weft_trace_count_wakeups (const WeftTrace *self);
guint64 weft_trace_count_wakeups_before (const WeftTrace *self, gint64 time);
WeftWakeup weft_trace_get_wakeup (const WeftTrace *self, guint64 index);
/* The device, timer or softirq behind a wake-up, or NULL. */
const char *weft_trace_get_wakeup_detail (const WeftTrace *self, guint64 index);

/* The address of the lock or other primitive that caused the wake-up, or 0. */
guint64 weft_trace_get_wakeup_address (const WeftTrace *self, guint64 index);

guint64 weft_trace_count_vsyncs (const WeftTrace *self);
gint64 weft_trace_get_vsync (const WeftTrace *self, guint64 index);

/* Of WeftCallMean. */
GArray *weft_trace_list_call_means (const WeftTrace *self);
gboolean weft_trace_has_call_means (const WeftTrace *self);

/* The thread's first move after `time`. */
gboolean weft_trace_find_move (const WeftTrace *self, WeftThreadId thread, gint64 time,
                               WeftMove *move);

guint64 weft_trace_count_losses (const WeftTrace *self);
WeftLoss weft_trace_get_loss (const WeftTrace *self, guint64 index);
/* Finds the first range that ends after `time` in which some CPU's events were lost. */
gboolean weft_trace_find_unobserved_range (const WeftTrace *self, gint64 time, WeftRange *blind);
