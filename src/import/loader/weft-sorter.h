/* SPDX-License-Identifier: MIT */

/* A stable sort of records by time.
 *
 * It takes two passes. The first notes each batch's earliest time. The second holds a record back
 * only if an earlier one is still to come, so memory use depends on the disorder and not on the
 * size of the trace.
 *
 * It copies the records that it holds back, and is for one thread at a time. */

#pragma once

#include "import/decode/weft-decoding.h"
#include "import/weft-batch.h"

#include <gio/gio.h>

typedef struct _WeftSorter WeftSorter;

/* `cancellable`, which may be NULL, stops the second pass and must outlive it. */
WeftSorter *weft_sorter_new (GCancellable *cancellable);
void weft_sorter_free (WeftSorter *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (WeftSorter, weft_sorter_free)

/* The first pass. `earliest` is WEFT_TIME_MAX for a batch with no records. */
void weft_sorter_note_batch (WeftSorter *self, gint64 earliest);

/* The second pass. Both make room in the trace's arena as they go. */
gboolean weft_sorter_feed (WeftSorter *self, const WeftBatch *batch, WeftDecoding *decoding,
                           WeftEventBuffer *events, GError **error);
gboolean weft_sorter_drain (WeftSorter *self, WeftDecoding *decoding, WeftEventBuffer *events,
                            GError **error);
