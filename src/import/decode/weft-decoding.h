/* SPDX-License-Identifier: MIT */

/* Turns records, in the order of their times, into a trace: keeps each as an event and hands it to
 * the decoders that listen to it. This is the second phase; weft-cpu-decoding.h has the first.
 *
 * It holds a reference to the trace, borrows the records for each call, and is for one thread at a
 * time. */

#pragma once

#include "import/decode/weft-cpu-decoding.h"
#include "model/weft-events.h"

typedef struct _WeftDecoding WeftDecoding;

WeftDecoding *weft_decoding_new (WeftTrace *trace);
void weft_decoding_free (WeftDecoding *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (WeftDecoding, weft_decoding_free)

/* The file says that there are this many CPUs, whether or not they have events. */
void weft_decoding_declare_cpus (WeftDecoding *self, guint n_cpus);
/* Reserves the memory for a batch of records. */
gboolean weft_decoding_make_room (WeftDecoding *self, GError **error);
/* Takes records through both phases, and appends their events to `events`. Returns how many were
 * taken: it stops at a record that is earlier than the one before. */
gsize weft_decoding_feed (WeftDecoding *self, const WeftRecord *records, gsize n_records,
                          WeftEventBuffer *events);

/* For a caller that runs the first phase itself. */
WeftCpuDecoding *weft_decoding_get_first_phase (WeftDecoding *self);

typedef struct
{
  const WeftRecord *record;
  WeftCpuNote *note;
} WeftMergedRecord;

/* Consecutive events that have been through the first phase. */
typedef struct
{
  WeftRange range; /* from the first to the last */
  gsize n_events;
  const WeftMergedRecord *records; /* at least those that need merging, and each type's first */
  gsize n_records;
} WeftMergedBatch;

/* Returns the index of the first event. */
guint64 weft_decoding_feed_merged (WeftDecoding *self, const WeftMergedBatch *batch);
/* Adds an entry from the recorder's list of tasks. With `is_process`, the name is the process's. */
void weft_decoding_list_thread (WeftDecoding *self, gint32 tid, gint32 pid, WeftText name,
                                gboolean is_process);
/* Whatever follows this CPU's last event in that buffer is missing. */
void weft_decoding_lose_tail (WeftDecoding *self, guint cpu, guint instance);
/* This CPU's next loss may have begun as early as `since`. Each call is for one loss, in order. */
void weft_decoding_widen_loss (WeftDecoding *self, guint cpu, gint64 since);
void weft_decoding_finish (WeftDecoding *self);
