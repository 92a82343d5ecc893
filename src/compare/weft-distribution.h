/* SPDX-License-Identifier: MIT */

/* How many durations there were of each length. */

#pragma once

#include "model/weft-span.h"

/* Each is twice as wide as the one before. The first ends at 1 µs, and the last has no end. */
#define WEFT_N_BUCKETS 22

typedef struct
{
  guint64 counts[WEFT_N_BUCKETS];
  guint64 total;
} WeftHistogram;

/* Where a bucket ends. */
gint64 weft_bucket_get_limit (guint bucket);

/* Counts the waits that weft_distribution_add_waits() would add, without keeping them. */
void weft_histogram_add_waits (WeftHistogram *self, const WeftTrace *trace, WeftThreadId thread,
                               WeftRange range);

typedef struct
{
  GArray *durations; /* of gint64; may be NULL */
  gint64 longest;
  WeftSubject worst;
} WeftDistribution;

void weft_distribution_add (WeftDistribution *self, const WeftSpan *span);
void weft_distribution_clear (WeftDistribution *self);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (WeftDistribution, weft_distribution_clear)

/* After the last has been added. */
void weft_distribution_sort (WeftDistribution *self);

/* By the nearest rank. WEFT_UNKNOWN if it is empty. */
gint64 weft_distribution_get_percentile (const WeftDistribution *self, guint percent);
WeftHistogram weft_distribution_get_histogram (const WeftDistribution *self);

/* Adds the thread's waits for a CPU that touch `range`. Those that are not exact are left out. */
void weft_distribution_add_waits (WeftDistribution *self, const WeftTrace *trace,
                                  WeftThreadId thread, WeftRange range);
