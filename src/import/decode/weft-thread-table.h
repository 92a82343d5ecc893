/* SPDX-License-Identifier: MIT */

/* Maps each tid and pid to the thread or process that has it at this point of the load. The table
 * borrows the trace and owns the live threads. Only the thread that is decoding may use it. */

#pragma once

#include "model/weft-flow.h"
#include "model/weft-lane-writer.h"
#include "model/weft-stack.h"
#include "model/weft-task.h"

#include <stdbool.h>

/* One level of a thread's stack of slices. */
typedef struct
{
  WeftLaneWriter lane;
  WeftSlicePoint start;
  gint64 end;   /* G_MAXINT64 while it is open */
  gint64 limit; /* the earliest end of it and of those that it lies in */
} WeftCall;

/* A thread as the decoders know it while loading. */
typedef struct
{
  WeftThread *stored;
  WeftThreadId id;
  gint32 tid; /* by which the kernel's events find it, or 0 */
  bool ended;
  bool has_process;
  bool named;
  guint8 comm_length; /* of the name that an event's fields last gave, or more than fits */
  char comm[WEFT_COMM_SIZE];

  /* The scheduling decoder's */
  /* Its present state. Reading the stored item would often miss the cache. */
  WeftStateValue now;
  gint64 since;
  WeftItem *open; /* NULL before the first, and once it has ended */
  bool has_history;
  bool began_exactly;
  bool born_in_trace;
  bool exiting;
  bool awaits_wakeup; /* a sched_waking was seen, and its sched_wakeup was not yet */
  bool is_irq_thread; /* only interrupts wake it */

  guint16 last_cpu;
  guint16 other_writer_on; /* the CPU where it last began to write events without a switch to it */
  guint16 queue;           /* 1 + the CPU in whose run queue it is counted, or 0 */
  /* Each is 1 + the index of one of its states, or 0 */
  guint64 last_blocked;
  guint64 in_state_64;  /* see WeftEndState */
  guint64 early_wakeup; /* 1 + the index of a wake-up that came while it still ran, or 0 */
  gint64 birth;

  GArray *calls; /* of WeftCall, by depth; may be NULL */
  guint call_depth;
} WeftLiveThread;

/* Linux hands out no tid past this, and these are found without hashing. */
#define WEFT_SMALL_TIDS (1 << 22)
#define WEFT_TIDS_PER_PAGE 4096

typedef struct
{
  WeftTrace *trace;
  WeftLiveThread **by_small_tid[WEFT_SMALL_TIDS / WEFT_TIDS_PER_PAGE];
  GHashTable *by_large_tid;
  GHashTable *processes;
  GPtrArray *threads; /* by id */
} WeftThreadTable;

void weft_thread_table_init (WeftThreadTable *self, WeftTrace *trace);
void weft_thread_table_clear (WeftThreadTable *self);

/* The latest thread with this tid, ended or not. NULL for idle and for a tid never seen. */
static inline WeftLiveThread *
weft_thread_table_find (const WeftThreadTable *self, gint64 tid)
{
  WeftLiveThread *const *page;

  if (tid <= 0 || tid > G_MAXINT32)
    return NULL;
  if (tid >= WEFT_SMALL_TIDS)
    return g_hash_table_lookup (self->by_large_tid, GINT_TO_POINTER (tid));
  page = self->by_small_tid[(gsize) tid / WEFT_TIDS_PER_PAGE];
  return page != NULL ? page[(gsize) tid % WEFT_TIDS_PER_PAGE] : NULL;
}

/* Gives the tid to a new thread. NULL for idle, for what is no tid, and past the limit. */
WeftLiveThread *weft_thread_table_add (WeftThreadTable *self, gint64 tid, gint64 time);
/* NULL past the limit. */
WeftLiveThread *weft_thread_table_add_task (WeftThreadTable *self, WeftProcessId process,
                                            gint64 time);

void weft_thread_table_rename (WeftThreadTable *self, WeftLiveThread *thread, gint64 time,
                               WeftText name);

/* Finds the thread that an event's fields refer to, and updates its name. Creates one if the tid is
 * new or its last thread has exited. */
static inline WeftLiveThread *
weft_thread_table_ensure (WeftThreadTable *self, gint64 tid, gint64 time, WeftText name)
{
  WeftLiveThread *thread = weft_thread_table_find (self, tid);

  if (thread == NULL || thread->ended)
    thread = tid > 0 ? weft_thread_table_add (self, tid, time) : NULL;
  if (thread != NULL && name.data != NULL
      && (name.length > WEFT_COMM_SIZE
          || !weft_text_equal (name, (WeftText){ thread->comm, thread->comm_length })))
    weft_thread_table_rename (self, thread, time, name);
  return thread;
}

/* Marks the threads whose last names are alike. */
void weft_thread_table_find_shared_names (WeftThreadTable *self);

/* Takes what a line's prefix says of a thread, where nothing better is known. */
void weft_thread_table_hint (WeftThreadTable *self, WeftLiveThread *thread, WeftText name,
                             gint64 pid);
/* Makes the thread the first of a new process. */
void weft_thread_table_start_process (WeftThreadTable *self, WeftLiveThread *thread);
void weft_thread_table_join_process (WeftThreadTable *self, WeftLiveThread *thread,
                                     WeftProcessId process);
/* For processes and threads that a format defines itself. Each accepts NULL. */
WeftProcessId weft_thread_table_ensure_given_process (WeftThreadTable *self,
                                                      WeftRecordProcess *process);
WeftLiveThread *weft_thread_table_ensure_given (WeftThreadTable *self, WeftRecordWriter *writer,
                                                gint64 time);

/* The latest process with this pid, which is added if there is none. */
WeftProcessId weft_thread_table_ensure_process (WeftThreadTable *self, gint32 pid);

/* For a thread that has ended: packs its last items, and frees their room for other threads. */
void weft_live_thread_close_tracks (WeftLiveThread *self, WeftTrace *trace);
