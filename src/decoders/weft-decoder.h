/* SPDX-License-Identifier: MIT */

/* What a decoder is. To add one, define a WeftDecoder and list it in weft-decoding.c. */

#pragma once

#include "decoders/weft-thread-table.h"
#include "model/weft-lane-writer.h"

#define WEFT_MAX_OPEN_INTERRUPTS 6

typedef struct
{
  WeftRecordKind exit; /* the event that ends it */
  WeftContext context;
  WeftString cause;
  WeftLaneWriter *lane; /* NULL for a timer, which is no slice */
} WeftOpenInterrupt;

/* A CPU as the decoders know it while loading. */
typedef struct
{
  guint number;
  WeftTrack *runs;
  gint64 last_time; /* of its last event, or the start of the trace */

  /* Two buffers can hold the same events, so each kind is believed only from the first that has
   * it here. This is its number plus 1, or 0. */
  guint8 instances[WEFT_N_RECORD_KINDS];

  /* The scheduling decoder's */
  gint64 gap_end; /* of the last loss, or 0 */
  WeftItem *open;
  WeftLiveThread *thread; /* of the open run; NULL for idle and unknown */
  gint64 tid;             /* likewise; WEFT_UNKNOWN for unknown */
  gboolean began_exactly;
  gint64 seen_until; /* the last event that this thread wrote */
  gint64 stranger;   /* another tid that has been writing events here, or WEFT_UNKNOWN */
  gint64 stranger_since;
  gint64 leaver; /* the tid that the last switch took off */
  guint n_waiting;
  guint n_shown_waiting;
  WeftLaneWriter run_queue;

  /* The interrupt decoder's */
  guint n_interrupts;
  WeftOpenInterrupt interrupts[WEFT_MAX_OPEN_INTERRUPTS];
  WeftLaneWriter hard_lanes[2]; /* a vector's events may lie within a handler's */
  WeftLaneWriter soft_lane;
} WeftLiveCpu;

/* What the decoders share, and where in the trace they are. */
typedef struct
{
  WeftTrace *trace;
  WeftThreadTable threads;
  WeftLiveCpu *cpus;
  guint n_cpus;
  gint64 gap_end; /* of the last loss on any of them, or 0 */

  const WeftRecord *record;
  WeftLiveCpu *cpu;       /* the record's */
  WeftLiveThread *writer; /* the record's; NULL for idle and unknown */
} WeftScope;

typedef void (*WeftDecodeFunc) (gpointer state, WeftScope *scope);

/* Any member may be NULL. */
typedef struct
{
  gsize state_size; /* zeroed at the start */
  void (*init) (gpointer state);
  void (*clear) (gpointer state);
  WeftDecodeFunc handlers[WEFT_N_RECORD_KINDS];
  /* A CPU exists from now on: `scope->cpu`. */
  WeftDecodeFunc add_cpu;
  /* Events are missing on `scope->cpu`, from its `last_time` until the record. */
  WeftDecodeFunc lose;
  WeftDecodeFunc finish;
} WeftDecoder;

extern const WeftDecoder weft_irq_decoder;
extern const WeftDecoder weft_mark_decoder;
extern const WeftDecoder weft_power_decoder;
extern const WeftDecoder weft_switch_decoder;
extern const WeftDecoder weft_task_decoder;
extern const WeftDecoder weft_wakeup_decoder;

static inline void
weft_scope_report (WeftScope *self, WeftProblemKind kind, const char *detail)
{
  weft_trace_add_problem (self->trace, &(WeftProblem){ .kind = kind,
                                                       .where = WEFT_WHERE_TIME,
                                                       .position = self->record->time,
                                                       .detail = detail });
}
