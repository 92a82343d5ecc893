/* SPDX-License-Identifier: MIT */

/* Any number of waits for a CPU, reduced to as many points and bars as a chart can show. Each
 * stands for its longest wait, so that none can hide.
 *
 * Any thread. It never changes, is reference-counted, and holds a reference to its trace. */

#pragma once

#include "analysis/waits/weft-bins.h"
#include "analysis/waits/weft-cpu-waits.h"

typedef struct
{
  WeftCpuWait longest;
  guint64 count;
} WeftWaitCluster;

typedef struct
{
  WeftTrace *trace;
  WeftRange range; /* the filter's, within the trace */

  /* Exact and open waits that are alike in kind, time and length */
  WeftBins point_scale;
  GArray *points; /* of WeftWaitCluster, by time */

  guint64 n_unsure; /* the waits that are left out */

  /* Exact waits only */
  WeftBins bins;
  WeftWaitCluster bars[WEFT_MAX_BINS][WEFT_N_CPU_WAIT_KINDS];
} WeftWaitClusters;

/* `kinds` has a bit for each WeftCpuWaitKind. */
WeftWaitClusters *weft_wait_clusters_new (WeftTrace *trace, const WeftFilter *filter, guint kinds,
                                          GCancellable *cancellable);
WeftWaitClusters *weft_wait_clusters_ref (WeftWaitClusters *self);
void weft_wait_clusters_unref (WeftWaitClusters *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (WeftWaitClusters, weft_wait_clusters_unref)

/* When the wait began, from 0 to 1 across the range. */
double weft_wait_clusters_locate (const WeftWaitClusters *self, const WeftCpuWait *wait);
/* "audio (212) waited 5.3 ms after a wake-up, from 3.4 s". The caller frees it. */
char *weft_wait_clusters_describe (const WeftWaitClusters *self, const WeftCpuWait *wait);
