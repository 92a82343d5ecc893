/* SPDX-License-Identifier: MIT */

/* For formats whose events are in no order. The file is scanned once, keeping each event's time and
 * a body in the format's own layout. Then they are sorted, and handed out batch by batch.
 *
 * It owns the bodies. One thread at a time scans; once the events are sorted, any thread may read
 * them. */

#pragma once

#include "base/weft-memory.h"
#include "import/weft-format.h"
#include "store/weft-arena.h"

typedef struct
{
  gint64 time;
  WeftOffset body;
} WeftStagedEvent;

/* A batch's scratch. */
typedef struct
{
  const WeftStagedEvent *events;
  gsize n_events;
  gboolean is_last;
  GStringChunk *texts; /* for what its records point to */
  GString *buffer;
} WeftStagedPart;

typedef struct _WeftStaging WeftStaging;

typedef struct
{
  /* Reads on. FALSE at the end of the file or, with `error` set, on failure. */
  gboolean (*scan) (gpointer reader, WeftBatch *batch, GError **error);

  /* Each may be NULL. The first may still change times, and the second only the order of ties. */
  void (*before_sorting) (gpointer reader, WeftBatch *batch);
  void (*after_sorting) (gpointer reader, WeftBatch *batch);
} WeftStagingFuncs;

struct _WeftStaging
{
  WeftArena bodies;
  WeftArena order; /* holds the events, and nothing else until they are sorted */
  WeftStagedEvent *events;
  gsize n_events;
  gsize capacity;
  gsize batch_size;          /* in events */
  GCancellable *cancellable; /* a reader may set it, to have the sorting stopped too */
  WeftStagedEvent *spare;    /* while sorting */
  double progress;           /* of the scan */
  guint n_unchecked;         /* calls of weft_staging_has_room(), to check memory now and then */
  gsize check_at;            /* the size from which it checks sooner */
  gboolean is_sorted;
  gsize n_claimed;
  GError *failure; /* ended the scan; reported after the events read so far */
};

gboolean weft_staging_init (WeftStaging *self, const WeftReadOptions *options, GError **error);

/* Frees the events, and their bodies unless `keeps_bodies` is set. It may be called again. */
void weft_staging_clear (WeftStaging *self, gboolean keeps_bodies);

/* The batch's events. It has none during the scan, and this then prefaults pages for the scan. */
const WeftStagedPart *weft_staging_begin_parse (WeftStaging *self, const WeftBatch *batch);

/* For weft_staging_has_room(). */
gboolean weft_staging_make_room (WeftStaging *self);

/* Reserves memory for the next few events. FALSE, which ends the scan, if that fails or the load is
 * cancelled. */
static inline gboolean
weft_staging_has_room (WeftStaging *self)
{
  /* Each check makes room for far more than is used until the next. */
  return self->failure == NULL
         && ((self->n_unchecked++ % 64 != 0
              && self->bodies.used + self->order.used < self->check_at)
             || weft_staging_make_room (self));
}

/* The loop condition for iterating over all events. Cancellation ends the loop, and then no event
 * is handed out. */
static inline gboolean
weft_staging_has_event_at (const WeftStaging *self, gsize index)
{
  return index < self->n_events
         && (index % 1024 != 0 || !g_cancellable_is_cancelled (self->cancellable));
}

/* For `after_sorting`: sorts some of the events by `time`, keeping the order of equal ones. */
void weft_staging_sort (WeftStaging *self, WeftStagedEvent *events, gsize n);

void weft_staging_grow (WeftStaging *self);

static inline void
weft_staging_add (WeftStaging *self, gint64 time, WeftOffset body)
{
  if (G_UNLIKELY (self->n_events == self->capacity))
    weft_staging_grow (self);
  self->events[self->n_events++] = (WeftStagedEvent){ time, body };
}

/* Adds an event, and gives its zeroed body. */
static inline gpointer
weft_staging_add_body (WeftStaging *self, gint64 time, gsize size)
{
  WeftOffset body = weft_arena_alloc (&self->bodies, size);

  weft_staging_add (self, time, body);
  return weft_arena_at (&self->bodies, body);
}

static inline gpointer
weft_staging_get_body (const WeftStaging *self, const WeftStagedEvent *event)
{
  return weft_arena_at (&self->bodies, event->body);
}

/* A terminated copy that lives as long as the bodies. No text stays no text. */
WeftText weft_staging_keep (WeftStaging *self, WeftText text);

/* A format's `claim`. The batch's scratch becomes a WeftStagedPart, which is empty at first. */
gboolean weft_staging_claim (WeftStaging *self, const WeftStagingFuncs *funcs, gpointer reader,
                             WeftBatch *batch, GError **error);

/* Appends a record with no CPU, no writer and all other fields zero. */
WeftRecord *weft_batch_add_record (WeftBatch *batch, gint64 time, guint64 place,
                                   WeftRecordType *type);

/* Appends another record for the same event as the last, which must be a program record. */
WeftProgramRecord *weft_batch_add_extra (WeftBatch *batch, WeftPhase phase);

/* Appends a record that ties the last record's slice to a flow. */
void weft_batch_add_flow (WeftBatch *batch, WeftPhase phase, guint64 id);

/* Appends a counter sample for each numeric argument of the last record. */
void weft_batch_add_samples (WeftBatch *batch);
