/* SPDX-License-Identifier: MIT */

/* The figures by which two traces are compared. Any thread may call these. */

#pragma once

#include "analysis/compare/weft-profile.h"

typedef enum
{
  WEFT_METRIC_WAIT_MAX,
  WEFT_METRIC_WAIT_P99,
  WEFT_METRIC_WAIT_P50,
  WEFT_METRIC_BLOCKED_MAX,
  WEFT_METRIC_WAKEUP_P50,
  WEFT_METRIC_WAKEUP_P99,
  WEFT_METRIC_WAKEUP_MAX,
  WEFT_METRIC_PREEMPTED_MAX,
  WEFT_METRIC_PREEMPTED_TIME,
  WEFT_METRIC_CPU_TIME,
  WEFT_METRIC_PREEMPTIONS,
  WEFT_METRIC_MIGRATIONS,
  WEFT_METRIC_SWITCHES,
  WEFT_METRIC_IMBALANCE,
  WEFT_METRIC_BUSY,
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

typedef enum
{
  WEFT_QUANTITY_DURATION,
  WEFT_QUANTITY_TIME_SUM,
  WEFT_QUANTITY_COUNT,
  WEFT_QUANTITY_PERCENT,
} WeftQuantity;

/* The word in tables, and the translated one for people. */
const char *weft_metric_get_name (WeftMetric metric);
const char *weft_metric_get_title (WeftMetric metric);
WeftQuantity weft_metric_get_quantity (WeftMetric metric);
gboolean weft_metric_is_sum (WeftMetric metric);
gboolean weft_metric_applies_to (WeftMetric metric, WeftTopic topic);
/* It breaks down what other metrics cover, and so fails a test only if it is asked for. */
gboolean weft_metric_is_breakdown (WeftMetric metric);

/* NaN if there is none. */
double weft_metric_measure (WeftMetric metric, const WeftEntity *entity);
/* Whether the figure is made of durations that are kept, as CPU time and switches are not. */
gboolean weft_metric_has_distribution (WeftMetric metric);
/* The durations behind the figure. */
const WeftDistribution *weft_metric_get_distribution (WeftMetric metric, const WeftEntity *entity);
/* Where the graph can show the figure at its worst. May be of no kind. */
WeftSubject weft_metric_get_worst (WeftMetric metric, const WeftEntity *entity);
