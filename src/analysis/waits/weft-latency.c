/* SPDX-License-Identifier: MIT */

#include "analysis/waits/weft-latency.h"

#include "analysis/compare/weft-distribution.h"

typedef struct
{
  WeftDistribution distribution;
  gint64 total, shortest;
  gint64 n_open, n_unsure;
} Sum;

static void
add_wait (Sum *self, const WeftCpuWait *wait)
{
  gint64 duration = weft_range_length (wait->range);
  WeftSpan span = { { WEFT_TRACK_THREAD, wait->thread }, wait->index, wait->range };

  if (wait->certainty == WEFT_CPU_WAIT_EXACT)
    weft_distribution_add (&self->distribution, &span);
  if (self->distribution.round > 0)
    return;

  self->n_open += wait->certainty == WEFT_CPU_WAIT_OPEN;
  self->n_unsure += wait->certainty == WEFT_CPU_WAIT_UNSURE;
  if (wait->certainty != WEFT_CPU_WAIT_EXACT)
    return;
  self->total = weft_add_times (self->total, duration);
  self->shortest = MIN (self->shortest, duration);
}

static WeftLatency
finish (Sum *self)
{
  g_auto (WeftDistribution) distribution = self->distribution;
  gint64 count = (gint64) distribution.histogram.total;

  return (WeftLatency){
    count,
    count > 0 ? self->shortest : WEFT_UNKNOWN,
    count > 0 ? self->total / count : WEFT_UNKNOWN,
    weft_distribution_get_percentile (&distribution, WEFT_PERCENTILE_50),
    weft_distribution_get_percentile (&distribution, WEFT_PERCENTILE_99),
    weft_distribution_get_percentile (&distribution, WEFT_PERCENTILE_100),
    distribution.worst,
    self->n_open,
    self->n_unsure,
  };
}

WeftLatencies
weft_measure_latencies (const WeftTrace *trace, const WeftFilter *filter, WeftThreadId thread,
                        GCancellable *cancellable)
{
  Sum sums[WEFT_N_CPU_WAIT_KINDS] = { { .shortest = G_MAXINT64 }, { .shortest = G_MAXINT64 } };
  WeftLatencies latencies;

  for (gboolean needs_round = TRUE; needs_round && !g_cancellable_is_cancelled (cancellable);)
    {
      WeftCpuWaitWalk walk = weft_cpu_wait_walk (trace, filter, thread, cancellable);

      for (WeftCpuWait wait; weft_cpu_wait_walk_next (&walk, &wait);)
        add_wait (&sums[wait.kind], &wait);
      needs_round = FALSE;
      for (guint kind = 0; kind < WEFT_N_CPU_WAIT_KINDS; kind++)
        needs_round |= weft_distribution_next_round (&sums[kind].distribution);
    }

  for (guint kind = 0; kind < WEFT_N_CPU_WAIT_KINDS; kind++)
    latencies.of_kind[kind] = finish (&sums[kind]);
  if (!weft_trace_has_wakeups (trace))
    {
      WeftLatency *wakeups = &latencies.of_kind[WEFT_CPU_WAIT_WAKEUP];

      wakeups->count = wakeups->n_open = wakeups->n_unsure = WEFT_UNKNOWN;
    }
  return latencies;
}
