/* SPDX-License-Identifier: MIT */

/* The threads of a perf.data. Records number them as the recorder's pid namespace does, but the
 * payloads of tracepoints as the whole machine does. A trace uses the second wherever the file
 * shows it. This is for one thread at a time. */

#pragma once

#include "import/weft-batch.h"

typedef struct
{
  gint32 tid, pid;     /* the recorder's numbers; `pid` is 0 if it is not known */
  gint32 global_tid;   /* 0 if no tracepoint has shown it */
  WeftText name;       /* may have no data */
  WeftText next_state; /* what its last sched_switch said, until its switch record comes */
  gboolean has_exited;
  gboolean is_used; /* an event is its own, or of its process */
} WeftPerfThread;

typedef struct
{
  GHashTable *all;
  WeftPerfThread *recent[1024];
  GHashTable *writers; /* the global tids of those that wrote a tracepoint */
  GStringChunk *texts;
  gboolean is_in_namespace;
} WeftPerfThreads;

void weft_perf_threads_init (WeftPerfThreads *self);
void weft_perf_threads_clear (WeftPerfThreads *self);

WeftPerfThread *weft_perf_threads_ensure_slowly (WeftPerfThreads *self, gint32 tid);

/* NULL for idle, and for a tid that is not known. */
static inline WeftPerfThread *
weft_perf_threads_ensure (WeftPerfThreads *self, gint32 tid)
{
  WeftPerfThread *thread = self->recent[(guint32) tid % G_N_ELEMENTS (self->recent)];

  if (tid <= 0)
    return NULL;
  return thread != NULL && thread->tid == tid ? thread
                                              : weft_perf_threads_ensure_slowly (self, tid);
}

/* A tracepoint has both numbers of its writer. Either may be -1. */
static inline void
weft_perf_threads_note_writer (WeftPerfThreads *self, gint32 tid, gint32 global_tid)
{
  WeftPerfThread *thread = weft_perf_threads_ensure (self, tid);

  self->is_in_namespace |= tid != global_tid && tid >= 0 && global_tid >= 0;
  if (thread != NULL && thread->global_tid != global_tid && global_tid > 0)
    g_hash_table_add (self->writers, GINT_TO_POINTER (thread->global_tid = global_tid));
}

/* The trace's number for one of the recorder's, or -1. In a namespace, 0 is any thread outside. */
static inline gint32
weft_perf_threads_translate (WeftPerfThreads *self, gint32 tid)
{
  const WeftPerfThread *thread;

  if (G_LIKELY (!self->is_in_namespace))
    return tid;
  thread = weft_perf_threads_ensure (self, tid);
  return thread != NULL && thread->global_tid > 0 ? thread->global_tid : -1;
}

/* A copy that lives as long as `self`. */
WeftText weft_perf_threads_keep (WeftPerfThreads *self, WeftText text);
/* Gives the batch the names and processes of all. */
void weft_perf_threads_list (WeftPerfThreads *self, WeftBatch *batch);
