/* SPDX-License-Identifier: MIT */

/* Loads a file that has a stream for each CPU, one time window after another. The CPUs are read in
 * parallel, each through the first phase of decoding. The events are then sorted by time, lower CPU
 * first on ties, and only those that affect threads go on to the second phase.
 *
 * A merge borrows its reader and first phase, and must outlive its batches. Different parts of a
 * batch may be read at once; each other step takes one thread. */

#pragma once

#include "import/decode/weft-decoding.h"
#include "import/weft-format.h"

typedef struct _WeftCpuMerge WeftCpuMerge;

/* The events of one time window. Batches are reused. */
typedef struct _WeftCpuBatch WeftCpuBatch;

/* With no `first_phase` nothing is decoded, and all records are kept. `batch_size` is that of the
 * WeftReadOptions. */
WeftCpuMerge *weft_cpu_merge_new (WeftReader *reader, WeftCpuDecoding *first_phase, guint n_threads,
                                  gsize batch_size);
void weft_cpu_merge_free (WeftCpuMerge *self);

WeftCpuBatch *weft_cpu_batch_new (WeftCpuMerge *merge);
void weft_cpu_batch_free (WeftCpuBatch *self);

/* A batch goes through these steps in order. Planning returns its number of parts, or 0 at the end.
 * It must not start until all parts of the previous batch have been read. */
guint weft_cpu_batch_plan (WeftCpuBatch *self);
void weft_cpu_batch_read (WeftCpuBatch *self, guint part);

/* Gives `batch` what was learned while reading, and if there is no first phase, the records. */
void weft_cpu_batch_sort (WeftCpuBatch *self, WeftBatch *batch);

/* FALSE if it left records out, or did not decode them, because they were not in order. `earliest`
 * counts those too, and is WEFT_TIME_MAX if there was none at all. */
gboolean weft_cpu_batch_commit (WeftCpuBatch *self, WeftDecoding *decoding, gint64 *earliest);

void weft_cpu_batch_list_events (WeftCpuBatch *self, WeftEventBuffer *events);
