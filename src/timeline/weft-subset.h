/* SPDX-License-Identifier: MIT */

/* The part of a trace that the panes sum up: what is selected, within the thread filter.
 *
 * It never changes, so threads may share it. It holds a reference to its trace. */

#pragma once

#include "analysis/weft-filter.h"
#include "timeline/weft-view.h"

typedef struct
{
  WeftTrace *trace;
  WeftRange range;
  /* A thread overrides a process. A CPU comes with neither. */
  WeftThreadId thread;
  WeftProcessId process;
  guint cpu;
  char *search; /* the thread filter, which a thread or a process overrides; may be NULL */
  /* Narrows that to the threads that are merged with this one by name. May be WEFT_NO_THREAD. */
  WeftThreadId namesake;
} WeftSubset;

/* A click on a span chooses its thread, and only `with_span` also its time. A finding or an
 * incident always does. `search` may be NULL. */
WeftSubset *weft_subset_new (const WeftView *view, const char *search, gboolean with_span);
/* For a list of threads, in which the chosen one is only a row. May take WEFT_NO_THREAD. */
WeftSubset *weft_subset_with_thread (const WeftSubset *self, WeftThreadId thread);
WeftSubset *weft_subset_ref (WeftSubset *self);
void weft_subset_unref (WeftSubset *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (WeftSubset, weft_subset_unref)

/* Like g_set_object(). */
void weft_set_subset (WeftSubset **holder, WeftSubset *subset);

gboolean weft_subset_equal (const WeftSubset *a, const WeftSubset *b);
gboolean weft_subset_is_all (const WeftSubset *self);
/* It visits every thread. The caller clears the result. */
WeftFilter weft_subset_dup_filter (const WeftSubset *self);
/* "audio (212), in the 5.3 ms from 3.4 s". The caller frees it. */
char *weft_subset_dup_caption (const WeftSubset *self);
