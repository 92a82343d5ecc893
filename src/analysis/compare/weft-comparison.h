/* SPDX-License-Identifier: MIT */

/* The differences between two traces, such as a good run and a bad one. A comparison is
 * immutable.
 *
 * Any thread. It holds references to both sets of markers, and owns its differences. The caller
 * owns what "new", "ref" and "dup" return. */

#pragma once

#include "analysis/compare/weft-profile.h"

typedef enum
{
  WEFT_BEFORE,
  WEFT_AFTER,
  WEFT_N_SIDES,
} WeftSide;

typedef enum
{
  WEFT_METRIC_WAIT_MAX,
  WEFT_METRIC_WAIT_P99,
  WEFT_METRIC_WAIT_P50,
  WEFT_METRIC_BLOCKED_MAX,
  WEFT_METRIC_CPU_TIME,
  WEFT_METRIC_PREEMPTIONS,
  WEFT_METRIC_MIGRATIONS,
  WEFT_METRIC_SLICE_MAX,
  WEFT_METRIC_SLICE_P99,
  WEFT_METRIC_SLICE_P50,
  WEFT_METRIC_FINDINGS,
  WEFT_METRIC_LATE_FRAMES,
  WEFT_METRIC_MISSED_CYCLES,
  WEFT_METRIC_STARTUP_MAX,
  WEFT_METRIC_INCIDENTS,
  WEFT_N_METRICS,
} WeftMetric;

typedef struct
{
  const WeftEntity *entities[WEFT_N_SIDES]; /* one may be NULL */
  WeftMetric metric;
  double values[WEFT_N_SIDES]; /* NaN where there is none */
  double harm;                 /* roughly the time that the change cost; less than 0 for a gain */
} WeftDifference;

typedef struct
{
  WeftMarkers *markers[WEFT_N_SIDES];
  WeftRange ranges[WEFT_N_SIDES];
  GHashTable *profiles[WEFT_N_SIDES];
  gboolean uses_rates;          /* sums are given for each second, as the two differ in length */
  GArray *differences;          /* what got worse by most comes first */
  guint evidence[WEFT_N_SIDES]; /* which kinds of event each trace has */
  gboolean was_checked[WEFT_N_SIDES]; /* for incidents */
} WeftComparison;

/* Both must have been found with the same budget. `ranges` has the part of each trace to compare,
 * or is NULL for the whole of both. */
WeftComparison *weft_comparison_new (WeftMarkers *before, WeftMarkers *after,
                                     const WeftRange *ranges, GCancellable *cancellable,
                                     GError **error);
WeftComparison *weft_comparison_ref (WeftComparison *self);
void weft_comparison_unref (WeftComparison *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (WeftComparison, weft_comparison_unref)

/* What could not be compared and why, a line each, or NULL. */
char *weft_comparison_dup_caveats (const WeftComparison *self);

/* The first that grew by more than `percent`, and by more than noise. NULL if there is none. */
const WeftDifference *weft_comparison_find_worse (const WeftComparison *self, double percent);

static inline const WeftEntity *
weft_difference_get_entity (const WeftDifference *self)
{
  return self->entities[self->entities[WEFT_AFTER] != NULL ? WEFT_AFTER : WEFT_BEFORE];
}

/* NaN if either is missing, or if it grew from 0. */
double weft_difference_get_percent (const WeftDifference *self);

/* Returns the side that has the worst case. Sets `subject` to that case, unless the metric
 * counts findings. If it is then none, the case is that side's `worst_range`. */
WeftSide weft_difference_find_worst (const WeftDifference *self, WeftSubject *subject);

/* The word in tables, and the translated one for people. */
const char *weft_metric_get_name (WeftMetric metric);
const char *weft_metric_get_title (WeftMetric metric);
gboolean weft_metric_is_time (WeftMetric metric);
gboolean weft_metric_is_sum (WeftMetric metric);
