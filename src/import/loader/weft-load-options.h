/* SPDX-License-Identifier: MIT */

/* How a trace is to be loaded. The caller owns the options and keeps them until the load ends. */

#pragma once

#include "import/weft-format.h"
#include "model/weft-trace.h"

/* Called often, from the loader's threads, one call at a time. `trace` can be read and kept at
 * once. If the input turns out to be out of order, weft_load() returns another one instead.
 * It is NULL until there is an event. `fraction` is -1 when the size of the input is not known. */
typedef void (*WeftProgressFunc) (WeftTrace *trace, double fraction, gpointer data);

typedef struct
{
  WeftReadOptions read;
  guint n_threads; /* 0 for one on each core */
  WeftProgressFunc progress;
  gpointer progress_data;
  gint64 *stage_times; /* for benchmarks: see weft_pipeline_run() */
} WeftLoadOptions;
