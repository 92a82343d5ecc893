/* SPDX-License-Identifier: MIT */

/* Selects part of a trace: a range of time, and some threads, processes, tasks or CPUs.
 *
 * Any thread. A filter owns its lists, which weft_filter_clear() frees. */

#pragma once

#include "model/weft-span.h"

typedef struct
{
  WeftRange range;
  GArray *tids; /* of gint64; NULL for all */
  GArray *cpus; /* likewise, as are the rest */
  GArray *pids;
  GArray *gids;
  GHashTable *threads; /* a set of WeftThreadId */
} WeftFilter;

#define WEFT_FILTER_ALL ((WeftFilter){ .range = WEFT_RANGE_ALL })

void weft_filter_clear (WeftFilter *self);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (WeftFilter, weft_filter_clear)

/* Of the threads that have had `tid`, the one that lived longest within `range`, or else
 * nearest to it. WEFT_NO_THREAD if there is none. */
WeftThreadId weft_find_thread (const WeftTrace *trace, gint64 tid, WeftRange range);

static inline gboolean
weft_filter_restricts_threads (const WeftFilter *self)
{
  return self->tids != NULL || self->pids != NULL || self->gids != NULL || self->threads != NULL;
}

/* For another recording of the same programs: all of its time, and the threads that are named as
 * those that `self` chooses in `trace`. */
WeftFilter weft_filter_match_names (const WeftFilter *self, const WeftTrace *trace,
                                    const WeftTrace *other);

/* Fails, naming the id, if the trace lacks a requested thread, process, task or CPU. Otherwise a
 * mistyped id would look like one with no activity. */
gboolean weft_filter_check_ids (const WeftFilter *self, const WeftTrace *trace, GError **error);
/* Fails only if the trace has none of the CPUs, or none of the other rows. */
gboolean weft_filter_check_rows (const WeftFilter *self, const WeftTrace *trace, GError **error);

/* Whether the thread passes the lists of tids, pids and gids. `thread` may be idle or
 * WEFT_NO_THREAD. */
gboolean weft_filter_matches_thread (const WeftFilter *self, const WeftTrace *trace,
                                     WeftThreadId thread);
gboolean weft_filter_has_lane (const WeftFilter *self, const WeftTrace *trace,
                               const WeftLane *lane);
gboolean weft_filter_has_cpu (const WeftFilter *self, guint cpu);
/* Whether the thread is named and, where CPUs are named, ran on one within the range. */
gboolean weft_filter_has_thread (const WeftFilter *self, const WeftTrace *trace,
                                 WeftThreadId thread);
