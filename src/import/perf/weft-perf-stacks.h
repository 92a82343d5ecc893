/* SPDX-License-Identifier: MIT */

/* From a sample to its frames: it gathers the call chain from wherever the recorder put it, and
 * keeps the symbolizer told of each process's maps. It is for one thread at a time. */

#pragma once

#include "import/perf/weft-perf-file.h"

typedef struct _WeftPerfStacks WeftPerfStacks;

/* Whether the samples of this event get frames. */
static inline gboolean
weft_perf_event_has_stacks (const WeftPerfEvent *self)
{
  return (self->sample_type & PERF_SAMPLE_CALLCHAIN) != 0
         || (self->type != PERF_TYPE_TRACEPOINT && self->sample.ip >= 0
             && !(self->type == PERF_TYPE_SOFTWARE && self->config == PERF_COUNT_SW_DUMMY));
}

/* `file` must outlive it, and gets its problems. */
WeftPerfStacks *weft_perf_stacks_new (WeftPerfFile *file, const WeftSymbolOptions *options);
void weft_perf_stacks_free (WeftPerfStacks *self);

/* Call these two in order of time. The first takes any record that is not a sample, and is FALSE
 * if that is too short. The second sets the frames of the batch's last record, but perhaps only at
 * the next flush. Flush before following a record, and before the batch is handed on. */
gboolean weft_perf_stacks_follow (WeftPerfStacks *self, const WeftPerfRecord *record);
void weft_perf_stacks_add_frames (WeftPerfStacks *self, const WeftPerfRecord *record,
                                  const WeftPerfSample *sample, WeftBatch *batch);
void weft_perf_stacks_flush (WeftPerfStacks *self, WeftBatch *batch);

/* Lines for the trace's description, on the symbols that were missing. */
void weft_perf_stacks_describe (WeftPerfStacks *self, GString *out);
