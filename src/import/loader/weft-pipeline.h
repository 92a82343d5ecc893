/* SPDX-License-Identifier: MIT */

/* Takes batches through the stages of a load, on any number of threads. A thread claims a batch and
 * takes it through every stage, so that its records stay in one core's cache. They are many times
 * the size of the state that the stages share. */

#pragma once

#include <gio/gio.h>

typedef enum
{
  WEFT_STAGE_CLAIM,   /* in order */
  WEFT_STAGE_READ,    /* threads that wait help with its parts, and the next claim follows them */
  WEFT_STAGE_PARSE,   /* any number at once */
  WEFT_STAGE_COMMIT,  /* in order */
  WEFT_STAGE_PACK,    /* any number at once */
  WEFT_STAGE_PUBLISH, /* in order */
  WEFT_N_STAGES,
} WeftStage;

/* A batch is known by its slot, which is the number of its thread. */
typedef struct
{
  /* FALSE at the end or, with `error` set, on failure. `n_parts` starts as 0. */
  gboolean (*claim) (gpointer data, guint slot, guint *n_parts, GError **error);
  void (*read) (gpointer data, guint slot, guint part);
  void (*parse) (gpointer data, guint slot);
  /* FALSE, with `error` set, makes this batch the last. */
  gboolean (*commit) (gpointer data, guint slot, GError **error);
  void (*pack) (gpointer data, guint slot);
  void (*publish) (gpointer data, guint slot);
} WeftPipelineFuncs;

/* The calling thread is one of the `n_threads`, and another starts with each of the first batches.
 * After a cancel or a failure to claim, the batches that were claimed still pass every stage.
 * The microseconds spent in each stage are added to `stage_times`, if it is not NULL. */
gboolean weft_pipeline_run (const WeftPipelineFuncs *funcs, gpointer data, guint n_threads,
                            gint64 *stage_times, GCancellable *cancellable, GError **error);
