/* SPDX-License-Identifier: MIT */

/* How many durations there were of each length, and their exact percentiles.
 *
 * The durations are not kept. They are added once for the histogram, and then again in rounds. Each
 * round narrows the window in which a percentile lies, until it is known:
 *
 *   weft_distribution_add (&d, span)...
 *   while (weft_distribution_next_round (&d))
 *     weft_distribution_add (&d, span)...
 *
 * Any thread, but only one at a time for each distribution. The caller owns the structs, and
 * clears a distribution after use. */

#pragma once

#include "model/weft-span.h"

/* Each bucket is twice as wide as the one before. The first ends at 1 µs, and the last has no
 * end. */
#define WEFT_N_BUCKETS 22

typedef struct
{
  guint64 counts[WEFT_N_BUCKETS];
  guint64 total;
} WeftHistogram;

/* Where a bucket ends. */
gint64 weft_bucket_get_limit (guint bucket);

typedef enum
{
  WEFT_PERCENTILE_50,
  WEFT_PERCENTILE_99,
  WEFT_PERCENTILE_100,
} WeftPercentile;

/* Private. */
typedef struct
{
  gint64 low, high; /* both included; they are equal once the percentile is known */
  guint64 n_inside;
  guint64 rank; /* among those inside, from 1 */
  guint shift;  /* of a duration, for its cell */
  guint n_kept;
  gint64 *cells; /* the durations inside if they are few, else counts of them */
} WeftPercentileWindow;

/* Starts zeroed. */
typedef struct
{
  WeftHistogram histogram;
  gint64 longest;
  WeftSubject worst;
  guint round;
  WeftPercentileWindow windows[WEFT_PERCENTILE_100];
} WeftDistribution;

void weft_distribution_add (WeftDistribution *self, const WeftSpan *span);

/* Ends a round. TRUE if the same durations must be added again. */
gboolean weft_distribution_next_round (WeftDistribution *self);
/* By the nearest rank, after the last round. WEFT_UNKNOWN if it is empty. */
gint64 weft_distribution_get_percentile (const WeftDistribution *self, WeftPercentile percentile);

void weft_distribution_clear (WeftDistribution *self);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (WeftDistribution, weft_distribution_clear)
