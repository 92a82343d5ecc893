/* SPDX-License-Identifier: MIT */

/* What a decoder is. A domain lists its own. The loader calls them from one thread at a time. */

#pragma once

#include "import/decode/weft-cpu-decoding.h"
#include "import/decode/weft-end-states.h"
#include "import/decode/weft-thread-table.h"
#include "model/weft-field-list.h"
#include "model/weft-lane-writer.h"
#include "model/weft-mark.h"
#include "model/weft-wait.h"

/* The counter of the threads that wait for one CPU: see weft-run-queue.h. */
typedef struct
{
  guint n_waiting;
  guint n_shown;
  WeftLaneWriter lane;
  GArray *held; /* changes that are not written yet; may be NULL */
  gint64 written_until;
  gint64 written_depth;
} WeftRunQueue;

/* A CPU as the decoders know it while loading. */
typedef struct
{
  guint number;
  WeftTrack *runs;
  gint64 last_time; /* of its last event, or the start of the trace */

  WeftThreadId last_writer;
  gboolean has_switches;
  WeftStoredLane *deepest_interrupts; /* the lane that was listed last */

  /* The scheduling decoder's */
  gint64 gap_end; /* of the last loss, or 0 */
  WeftItem *open;
  WeftLiveThread *thread; /* of the open run; NULL for idle and unknown */
  gint64 tid;             /* likewise; WEFT_UNKNOWN for unknown */
  gboolean began_exactly;
  gint64 seen_until;   /* the last event that this thread wrote */
  gint64 other_writer; /* another tid that has been writing events here, or WEFT_UNKNOWN */
  gint64 other_writer_since;
  gint64 prev_tid; /* of the thread that was last switched out */
  WeftRunQueue run_queue;

} WeftLiveCpu;

/* Whether the thread in a record's prefix may not be the one that ran. Some kernels name the
 * incoming thread in front of a switch, and NuttX names the woken one in front of a wake-up. */
static inline gboolean
weft_live_cpu_doubts_writer (const WeftLiveCpu *self, const WeftRecord *record)
{
  return record->kind == WEFT_RECORD_SWITCH || record->kind == WEFT_RECORD_PERF_SWITCH
         || (record->tid != self->tid && weft_record_kind_is_wakeup (record->kind)
             && record->task.pid == record->tid && record->context == WEFT_CONTEXT_UNKNOWN);
}

typedef struct _WeftLanes WeftLanes;
typedef struct _WeftScope WeftScope;
typedef void (*WeftDecodeFunc) (gpointer state, WeftScope *scope);

/* What the decoders share, and where in the trace they are. */
struct _WeftScope
{
  WeftTrace *trace;
  WeftThreadTable threads;
  WeftLanes *lanes;
  WeftLiveCpu *cpus;
  guint n_cpus;
  gint64 gap_end;              /* of the last loss on any of them, or 0 */
  gboolean has_placed_wakeups; /* a wake-up has said in which CPU's queue it put its thread */
  gboolean has_irq_handlers;
  gboolean has_switches;
  gboolean has_met_idle;

  const WeftRecord *record;
  guint64 event;           /* its index */
  const WeftCpuNote *note; /* of a kernel's record that has a CPU */
  WeftLiveCpu *cpu;        /* the record's, if it has one */
  WeftLiveThread *writer;  /* the record's; NULL for idle and unknown */

  WeftEndStates end_states;
};

/* A mark on its way to becoming a slice, an instant or a counter's value. */
typedef struct
{
  WeftMark mark;
  gboolean is_exact;
  WeftLiveThread *actor; /* whose row it goes on: its writer, or the task that the writer carries */
} WeftMarkOffer;

/* Any member may be NULL. */
struct _WeftDecoder
{
  gsize state_size; /* zeroed at the start */
  void (*init) (gpointer state);
  void (*clear) (gpointer state);
  WeftDecodeFunc handlers[WEFT_N_RECORD_KINDS];
  /* Any other events, by name, ending with NULL. Once the rest is loaded, `read_event` gets each in
   * order, with its time and CPU in `scope->record`, and `scope->writer` set. */
  const char *const *events;
  void (*read_event) (gpointer state, WeftScope *scope, const char *name,
                      const WeftFieldList *fields);
  /* Sees each mark that a thread writes, and may change the offer. TRUE keeps it from the others.
   */
  gboolean (*take_mark) (gpointer state, WeftScope *scope, WeftMarkOffer *offer);

  /* A CPU exists from now on: `scope->cpu`. */
  WeftDecodeFunc add_cpu;
  /* Events were lost on `scope->cpu`, from its `last_time` until the record. Domains are called in
   * reverse order, so that they still see the scheduling state from before the loss. */
  WeftDecodeFunc lose;
  /* After the last record. It may read what the domains before its own have built. */
  WeftDecodeFunc finish;
};

static inline WeftThreadId
weft_scope_get_writer (const WeftScope *self)
{
  return self->writer != NULL     ? self->writer->id
         : self->record->tid == 0 ? WEFT_IDLE_THREAD
                                  : WEFT_NO_THREAD;
}

/* TRUE if a decoder took it. */
gboolean weft_scope_offer_mark (WeftScope *self, WeftMarkOffer *offer);

/* The handlers of the most frequent events are called directly, because indirect calls are often
 * mispredicted. They run before the listeners. */
void weft_scope_decode_switch (WeftScope *self);
void weft_scope_decode_waking (WeftScope *self);
void weft_scope_decode_wakeup (WeftScope *self);

/* Hands the records of one kind to `handle` from now on, after all the others. A trace that never
 * needs the handler does not pay for it. One may be added for each kind. */
void weft_scope_listen (WeftScope *self, WeftRecordKind kind, WeftDecodeFunc handle,
                        gpointer state);

/* Returns its index. */
static inline guint64
weft_scope_add_wakeup (WeftScope *self, WeftThreadId thread, WeftThreadId waker,
                       WeftContext context, WeftString detail)
{
  guint cpu = self->cpu != NULL ? self->cpu->number : WEFT_NO_CPU;

  return weft_trace_add_wakeup (
      self->trace, (WeftWakeup){ self->record->time, thread, waker, cpu, context }, detail);
}

/* A thread is gone, though no switch said so. */
void weft_scope_end_thread (WeftScope *self, WeftLiveThread *thread);
/* A thread that calls exec takes the tid of its process's leader while it runs, and the dying
 * leader gets its old one. This does so for the thread that runs on the record's CPU. */
void weft_scope_exchange_tids (WeftScope *self, gint64 tid);

/* At the record's line, or else at its time. */
void weft_scope_report (WeftScope *self, WeftProblemKind kind, const char *detail);
/* Reserves arena memory for appends after the last record. A failure is reported as a problem. */
gboolean weft_scope_make_room (WeftScope *self);
/* For `finish`, in any order. */
void weft_scope_add_wait (WeftScope *self, WeftWait wait);

/* Adds a CPU that the record refers to, even if it has had no event. */
void weft_scope_ensure_cpu (WeftScope *self, guint cpu);
