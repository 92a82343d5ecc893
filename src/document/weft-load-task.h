/* SPDX-License-Identifier: MIT */

/* One load of one file, and the writing of its cache entry. Main thread only. Dropping the last
 * reference cancels the load.
 *
 * "changed" is emitted several times a second during a background load, and once at its end.
 * "cache-failed" may follow, with a GError. */

#pragma once

#include "import/loader/weft-loader.h"

#define WEFT_TYPE_LOAD_TASK (weft_load_task_get_type ())

G_DECLARE_FINAL_TYPE (WeftLoadTask, weft_load_task, WEFT, LOAD_TASK, GObject)

/* Starts loading in the background. It copies `options`, which may be NULL. */
WeftLoadTask *weft_load_task_new (GFile *file, const WeftReadOptions *options);
/* Returns when the load has ended. The cache entry is still written in the background. */
WeftLoadTask *weft_load_task_new_sync (GFile *file, const WeftLoadOptions *options,
                                       gboolean use_cache);
/* Stops loading, and keeps what has been read. */
void weft_load_task_cancel (WeftLoadTask *self);

/* The task owns what these return. */
GFile *weft_load_task_get_file (WeftLoadTask *self);
/* NULL before the first event. It is replaced if the file turns out to be out of order. */
WeftTrace *weft_load_task_get_trace (WeftLoadTask *self);
/* Why there is no trace, once loading is over. */
const GError *weft_load_task_get_error (WeftLoadTask *self);

gboolean weft_load_task_is_loading (WeftLoadTask *self);
gboolean weft_load_task_is_caching (WeftLoadTask *self);
/* From 0 to 1, or -1 if it is not known. */
double weft_load_task_get_progress (WeftLoadTask *self);
