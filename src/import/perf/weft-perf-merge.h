/* SPDX-License-Identifier: MIT */

/* Gives the kernel's records in order of time, and ties in the file's order. It holds only a window
 * of each run that has begun and not ended, which is about one for each CPU. It is for one thread
 * at a time. */

#pragma once

#include "import/perf/weft-perf-file.h"

typedef struct _WeftPerfMerge WeftPerfMerge;

/* It sorts the runs of `file`, which must outlive it. */
WeftPerfMerge *weft_perf_merge_new (WeftPerfFile *file);
void weft_perf_merge_free (WeftPerfMerge *self);

/* The record is valid until the next call. One that has no time gets that of the record before it.
 * NULL at the end or, with `error` set, on failure. */
const WeftPerfRecord *weft_perf_merge_next (WeftPerfMerge *self, GError **error);
/* From 0 to 1 */
double weft_perf_merge_get_progress (const WeftPerfMerge *self);
