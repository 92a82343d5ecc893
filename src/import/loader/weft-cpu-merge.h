/* SPDX-License-Identifier: MIT */

/* Loads a file that keeps each CPU's events apart, one stretch of time after another. The CPUs are
 * read side by side, each through the first phase of decoding. Then the events are sorted by time,
 * ties to the lower CPU, and only those that tie threads together go on to the second phase. */

#pragma once

#include "import/decode/weft-decoding.h"
#include "import/weft-format.h"

typedef struct _WeftCpuMerge WeftCpuMerge;

/* The events of one stretch of time. It is used again and again. */
typedef struct _WeftCpuBatch WeftCpuBatch;

/* With no `first_phase` nothing is decoded, and all records are kept. `batch_size` is that of the
 * WeftReadOptions. */
WeftCpuMerge *weft_cpu_merge_new (WeftReader *reader, WeftCpuDecoding *first_phase, guint n_threads,
                                  gsize batch_size);
void weft_cpu_merge_free (WeftCpuMerge *self);

WeftCpuBatch *weft_cpu_batch_new (WeftCpuMerge *merge);
void weft_cpu_batch_free (WeftCpuBatch *self);

/* A batch passes these in turn. Planning gives the number of its parts, or 0 at the end, and must
 * wait until those of the batch before have been read. */
guint weft_cpu_batch_plan (WeftCpuBatch *self);
void weft_cpu_batch_read (WeftCpuBatch *self, guint part);

/* Gives `batch` what was learned while reading, and if there is no first phase, the records. */
void weft_cpu_batch_sort (WeftCpuBatch *self, WeftBatch *batch);

/* FALSE if it left records out, or did not decode them, because they were not in order. `earliest`
 * counts those too, and is WEFT_TIME_MAX if there was none at all. */
gboolean weft_cpu_batch_commit (WeftCpuBatch *self, WeftDecoding *decoding, gint64 *earliest);

void weft_cpu_batch_list_events (WeftCpuBatch *self, WeftEventBuffer *events);
