/* SPDX-License-Identifier: MIT */

/* Runs a reader on several threads and hands over its batches in the order of the input. */

#pragma once

#include "formats/weft-format.h"

/* Called for one batch at a time, on the calling thread. FALSE, with `error` set, ends the run. */
typedef gboolean (*WeftCommitFunc) (gpointer data, WeftBatch *batch, GError **error);

typedef struct
{
  WeftCommitFunc commit;
  /* Chores that would hold the commits up are done by the other threads, if there are any. */
  gboolean (*has_chore) (gpointer data);
  void (*assist) (gpointer data);
  gpointer data;
} WeftPipelineClient;

/* The calling thread is one of the `n_threads`. After a cancel or a failure to read, the batches
 * that were already claimed are still committed. */
gboolean weft_pipeline_run (WeftReader *reader, guint n_threads, WeftPipelineClient client,
                            GCancellable *cancellable, GError **error);
