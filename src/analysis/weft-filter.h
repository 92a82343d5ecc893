/* SPDX-License-Identifier: MIT */

/* The part of a trace that a question is about. */

#pragma once

#include "model/weft-span.h"

typedef struct
{
  WeftRange range;
  GArray *tids; /* of gint64; NULL for all */
  GArray *cpus; /* likewise */
} WeftFilter;

#define WEFT_FILTER_ALL ((WeftFilter){ .range = WEFT_RANGE_ALL })

/* Of the threads that have had `tid`, the one that lived longest within `range`, or else
 * nearest to it. WEFT_NO_THREAD if there is none. */
WeftThreadId weft_find_thread (const WeftTrace *trace, gint64 tid, WeftRange range);

gboolean weft_filter_has_tid (const WeftFilter *self, gint64 tid);
gboolean weft_filter_has_cpu (const WeftFilter *self, guint cpu);
/* Whether the thread has one of the tids and, where CPUs are named, ran on one within the range. */
gboolean weft_filter_has_thread (const WeftFilter *self, const WeftTrace *trace,
                                 WeftThreadId thread);
