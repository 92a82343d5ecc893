/* SPDX-License-Identifier: MIT */

/* From a file to a trace. */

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

/* Blocks until the trace is loaded. Once there is an event it cannot fail: a cancel or an error
 * then leaves a shorter trace that has a problem to say so. */
WeftTrace *weft_load (GFile *file, const WeftLoadOptions *options, GCancellable *cancellable,
                      GError **error);

/* The file that a command line means by `argument`, where "-" is standard input. */
GFile *weft_file_for_argument (const char *argument);

/* Standard input and the like mean something else to another process, or later. */
gboolean weft_file_is_private_to_process (GFile *file);
