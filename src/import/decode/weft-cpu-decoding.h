/* SPDX-License-Identifier: MIT */

/* The first phase of decoding: what depends on one CPU alone. It builds the CPU's interrupts, and
 * tells which events the second phase, which has all CPUs in order, must see.
 *
 * Different CPUs may be decoded on different threads at once.
 *
 * It borrows the trace. */

#pragma once

#include "import/decode/weft-cpu-note.h"
#include "model/weft-trace-private.h"

typedef struct _WeftCpuDecoding WeftCpuDecoding;

WeftCpuDecoding *weft_cpu_decoding_new (WeftTrace *trace);
void weft_cpu_decoding_free (WeftCpuDecoding *self);

/* Takes a kernel's records of one CPU, in the order of their times, and fills a note for each. */
void weft_cpu_decoding_feed (WeftCpuDecoding *self, const WeftRecord *records, gsize n_records,
                             WeftCpuNote *notes);

/* The same for a record that stands for the lost end of a CPU's events. */
void weft_cpu_decoding_lose_tail (WeftCpuDecoding *self, const WeftRecord *record,
                                  WeftCpuNote *note);

/* The lane created by a record flagged WEFT_CPU_BEGINS_LANE. The caller must still list it in the
 * trace. `depth` is the number of the CPU's interrupt lanes listed so far. */
WeftStoredLane *weft_cpu_decoding_get_new_lane (const WeftCpuDecoding *self,
                                                const WeftRecord *record, guint depth);
