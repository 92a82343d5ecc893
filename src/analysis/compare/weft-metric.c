/* SPDX-License-Identifier: MIT */

#include "analysis/compare/weft-metric.h"

#include <glib/gi18n.h>
#include <math.h>

#define OF(topic) (1U << WEFT_TOPIC_##topic)
#define SUM WEFT_QUANTITY_TIME_SUM
#define COUNT WEFT_QUANTITY_COUNT
#define PERCENT WEFT_QUANTITY_PERCENT
#define PERCENTILE(n) WEFT_QUANTITY_DURATION, WEFT_PERCENTILE_##n

static const struct
{
  const char *name;
  const char *title;
  guint topics;
  WeftQuantity quantity;
  WeftPercentile percentile; /* of a duration */
  gboolean is_breakdown;
} metrics[WEFT_N_METRICS] = {
  [WEFT_METRIC_WAIT_MAX] = { "wait_max", N_ ("Worst wait"), OF (THREAD), PERCENTILE (100) },
  [WEFT_METRIC_WAIT_P99] = { "wait_p99", N_ ("Wait, 99th percentile"), OF (THREAD),
                             PERCENTILE (99) },
  [WEFT_METRIC_WAIT_P50] = { "wait_p50", N_ ("Median wait"), OF (THREAD), PERCENTILE (50) },
  [WEFT_METRIC_BLOCKED_MAX] = { "blocked_max", N_ ("Longest blocked"), OF (THREAD),
                                PERCENTILE (100) },
  [WEFT_METRIC_WAKEUP_P50] = { "wakeup_p50", N_ ("Median wake-up latency"), OF (SYSTEM),
                               PERCENTILE (50), TRUE },
  [WEFT_METRIC_WAKEUP_P99] = { "wakeup_p99", N_ ("Wake-up latency, 99th percentile"),
                               OF (THREAD) | OF (SYSTEM), PERCENTILE (99), TRUE },
  [WEFT_METRIC_WAKEUP_MAX] = { "wakeup_max", N_ ("Worst wake-up latency"), OF (SYSTEM),
                               PERCENTILE (100), TRUE },
  [WEFT_METRIC_PREEMPTED_MAX] = { "preempted_max", N_ ("Longest preemption"), OF (SYSTEM),
                                  PERCENTILE (100), TRUE },
  [WEFT_METRIC_PREEMPTED_TIME] = { "preempted_time", N_ ("Time spent preempted"),
                                   OF (THREAD) | OF (SYSTEM), SUM, .is_breakdown = TRUE },
  [WEFT_METRIC_CPU_TIME] = { "cpu_time", N_ ("CPU time"), OF (THREAD), SUM },
  [WEFT_METRIC_PREEMPTIONS] = { "preemptions", N_ ("Preemptions"), OF (THREAD) | OF (SYSTEM),
                                COUNT },
  [WEFT_METRIC_MIGRATIONS] = { "migrations", N_ ("Migrations"), OF (THREAD) | OF (SYSTEM), COUNT },
  [WEFT_METRIC_SWITCHES] = { "switches", N_ ("Switches"), OF (THREAD) | OF (SYSTEM) | OF (CPU),
                             COUNT, .is_breakdown = TRUE },
  [WEFT_METRIC_IMBALANCE] = { "imbalance", N_ ("Busiest CPU minus least busy"), OF (SYSTEM),
                              PERCENT, .is_breakdown = TRUE },
  [WEFT_METRIC_BUSY] = { "busy", N_ ("Busy"), OF (SYSTEM) | OF (CPU), PERCENT,
                         .is_breakdown = TRUE },
  [WEFT_METRIC_SLICE_MAX] = { "slice_max", N_ ("Longest slice"), OF (SLICE), PERCENTILE (100) },
  [WEFT_METRIC_SLICE_P99] = { "slice_p99", N_ ("Slice, 99th percentile"), OF (SLICE),
                              PERCENTILE (99) },
  [WEFT_METRIC_SLICE_P50] = { "slice_p50", N_ ("Median slice"), OF (SLICE), PERCENTILE (50) },
  [WEFT_METRIC_FINDINGS] = { "findings", N_ ("Findings"), OF (FINDING), COUNT },
  [WEFT_METRIC_LATE_FRAMES] = { "late_frames", N_ ("Late frames"), OF (FRAMES), COUNT },
  [WEFT_METRIC_MISSED_CYCLES] = { "missed_cycles", N_ ("Missed cycles"), OF (CYCLES), COUNT },
  [WEFT_METRIC_STARTUP_MAX] = { "startup_max", N_ ("Slowest start"), OF (STARTUP),
                                PERCENTILE (100) },
  [WEFT_METRIC_INCIDENTS] = { "incidents", N_ ("Incidents"), OF (INCIDENT), COUNT },
};

const char *
weft_metric_get_name (WeftMetric metric)
{
  return metrics[metric].name;
}

const char *
weft_metric_get_title (WeftMetric metric)
{
  return _ (metrics[metric].title);
}

WeftQuantity
weft_metric_get_quantity (WeftMetric metric)
{
  return metrics[metric].quantity;
}

gboolean
weft_metric_is_sum (WeftMetric metric)
{
  return metrics[metric].quantity == SUM || metrics[metric].quantity == COUNT;
}

gboolean
weft_metric_applies_to (WeftMetric metric, WeftTopic topic)
{
  return (metrics[metric].topics & 1U << topic) != 0;
}

gboolean
weft_metric_is_breakdown (WeftMetric metric)
{
  return metrics[metric].is_breakdown;
}

gboolean
weft_metric_has_distribution (WeftMetric metric)
{
  switch (metric)
    {
    case WEFT_METRIC_CPU_TIME:
    case WEFT_METRIC_MIGRATIONS:
    case WEFT_METRIC_SWITCHES:
    case WEFT_METRIC_IMBALANCE:
    case WEFT_METRIC_BUSY:
    case WEFT_METRIC_FINDINGS:
      return FALSE;
    default:
      return TRUE;
    }
}

const WeftDistribution *
weft_metric_get_distribution (WeftMetric metric, const WeftEntity *entity)
{
  switch (metric)
    {
    case WEFT_METRIC_BLOCKED_MAX:
      return &entity->blocks;
    case WEFT_METRIC_WAKEUP_P50:
    case WEFT_METRIC_WAKEUP_P99:
    case WEFT_METRIC_WAKEUP_MAX:
      return &entity->wakeups;
    case WEFT_METRIC_PREEMPTED_MAX:
    case WEFT_METRIC_PREEMPTED_TIME:
    case WEFT_METRIC_PREEMPTIONS:
      return &entity->preemptions;
    default:
      return &entity->times;
    }
}

double
weft_metric_measure (WeftMetric metric, const WeftEntity *entity)
{
  const WeftDistribution *durations = weft_metric_get_distribution (metric, entity);

  switch (metric)
    {
    case WEFT_METRIC_BLOCKED_MAX:
    case WEFT_METRIC_PREEMPTED_MAX:
      return (double) durations->longest;
    case WEFT_METRIC_STARTUP_MAX:
      return (double) entity->worst;
    case WEFT_METRIC_PREEMPTED_TIME:
      return (double) entity->preempted_time;
    case WEFT_METRIC_CPU_TIME:
      return (double) entity->total;
    case WEFT_METRIC_MIGRATIONS:
      return (double) entity->migrations;
    case WEFT_METRIC_SWITCHES:
      return (double) entity->switches;
    case WEFT_METRIC_IMBALANCE:
      return entity->imbalance;
    case WEFT_METRIC_BUSY:
      return entity->busy;
    default:
      if (metrics[metric].quantity == COUNT)
        return (double) entity->count;
      return durations->histogram.total > 0
                 ? (double) weft_distribution_get_percentile (durations, metrics[metric].percentile)
                 : NAN;
    }
}

WeftSubject
weft_metric_get_worst (WeftMetric metric, const WeftEntity *entity)
{
  const WeftDistribution *durations = weft_metric_get_distribution (metric, entity);
  gboolean is_of_spans =
      durations == &entity->preemptions
      || (metrics[metric].quantity == WEFT_QUANTITY_DURATION && metric != WEFT_METRIC_STARTUP_MAX);

  return is_of_spans && durations->histogram.total > 0 ? durations->worst : entity->subject;
}
