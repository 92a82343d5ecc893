/* SPDX-License-Identifier: MIT */

/* A few thousand records, with the problems and metadata found while reading them. Batches are
 * reused. A batch is used by one thread at a time. */

#pragma once

#include "base/weft-time.h"
#include "model/weft-problem.h"
#include "model/weft-record.h"

typedef struct
{
  guint cpu;
  guint instance;
} WeftLostTail;

/* The CPU's next loss may have begun as early as this, and not just after its last event. */
typedef struct
{
  guint cpu;
  gint64 since;
} WeftWideLoss;

/* An entry of the recorder's list of processes and threads. */
typedef struct
{
  gint32 tid;
  gint32 pid;
  WeftText name;
  gboolean is_process;
} WeftListedThread;

/* A row of the recorder's own statistics. */
typedef struct
{
  WeftText module;
  WeftText function;
  gint64 mean;
} WeftListedCall;

typedef struct
{
  WeftRecord *records;
  gsize n_records;
  gsize capacity;
  GArray *problems;    /* of WeftProblem; the reader owns their texts */
  GArray *lost_tails;  /* of WeftLostTail */
  GArray *wide_losses; /* of WeftWideLoss */
  GArray *tasks;       /* of WeftListedThread */

  GArray *call_means;   /* of WeftListedCall */
  WeftText description; /* lines for weft_trace_add_description(); the reader owns them */
  guint n_cpus;         /* that the file declares, or 0 */
  WeftClock clock;      /* of its first record */
  double progress;      /* from 0 to 1, or -1 if unknown */

  /* The reader's own. It holds the bytes that the records' texts point into. */
  gpointer scratch;
  GDestroyNotify scratch_free;
  void (*scratch_reset) (gpointer scratch); /* as the batch is used again; may be NULL */
} WeftBatch;

void weft_batch_init (WeftBatch *self);
void weft_batch_clear (WeftBatch *self);
void weft_batch_reset (WeftBatch *self);
void weft_batch_grow (WeftBatch *self);
void weft_batch_add_problem (WeftBatch *self, WeftProblem problem);
/* Whatever followed this CPU's last event is missing. */
void weft_batch_lose_tail (WeftBatch *self, guint cpu, guint instance);
void weft_batch_widen_loss (WeftBatch *self, guint cpu, gint64 since);

/* The place of the next record, not cleared. It counts once `n_records` is raised. */
static inline WeftRecord *
weft_batch_prepare (WeftBatch *self)
{
  if (G_UNLIKELY (self->n_records == self->capacity))
    weft_batch_grow (self);
  return &self->records[self->n_records];
}
