/* SPDX-License-Identifier: MIT */

/* Threads that were ready, after a wake-up or a preemption, and were kept off a CPU. */

#include "analysis/markers/weft-marker-search.h"
#include "analysis/weft-holders.h"
#include "domains/sched/weft-sched-domain.h"

#include <glib/gi18n.h>

static void
add_wait (WeftMarkerSearch *search, const WeftSpan *wait, gpointer unused)
{
  WeftHolding holding = weft_wait_measure_holding (search->trace, wait, WEFT_HOLDS_SAMPLED);
  WeftMarker marker = weft_marker_over (wait->range);

  if (!weft_state_value_is_queued (wait->value))
    return;

  marker.is_open = weft_span_is_open (wait, search->trace);
  /* A queue that an idle or silent CPU never serves only shows that its recording ended first. */
  if (marker.is_open && wait->cpu != WEFT_NO_CPU && holding.busy_time <= search->budget)
    return;

  marker.severity = weft_marker_search_get_severity (search, marker.cost);
  marker.victim = wait->thread;
  marker.cpu = wait->cpu;
  if (holding.busy_time * 2 >= marker.cost)
    {
      marker.culprit = holding.longest.thread;
      marker.cpu = holding.longest.cpu;
      marker.is_shared = holding.longest.time * 2 < marker.cost;
    }
  else
    marker.is_shared = holding.idle_time * 2 < marker.cost;
  weft_marker_search_add (search, marker);
}

static void
find (WeftMarkerSearch *search)
{
  weft_marker_search_long_spans (
      search,
      1U << (search->kind == &weft_starvation_markers ? WEFT_STATE_PREEMPTED : WEFT_STATE_WOKEN),
      add_wait, NULL);
}

static char *
describe (const WeftMarker *marker, const WeftMarkerStrings *words)
{
  static const char *const sentences[2][4] = {
    { N_ ("%s was ready for %s while %s held CPU %u"),
      N_ ("%s was ready for %s while %s and others held CPU %u"),
      N_ ("%s was ready for %s while CPU %u was idle or in interrupts"),
      N_ ("%s was ready for %s and got no CPU") },
    { N_ ("%s was preempted for %s while %s held CPU %u"),
      N_ ("%s was preempted for %s while %s and others held CPU %u"),
      N_ ("%s was preempted for %s while CPU %u was idle, so it may have been throttled"),
      N_ ("%s was preempted for %s") },
  };
  const char *const *sentence =
      sentences[marker->kind == &weft_starvation_markers] + marker->is_shared;

  if (marker->culprit != WEFT_NO_THREAD)
    return g_strdup_printf (_ (sentence[0]), words->victim, words->duration, words->culprit,
                            marker->cpu);
  return g_strdup_printf (_ (sentence[2]), words->victim, words->duration, marker->cpu);
}

const WeftMarkerKind weft_wakeup_latency_markers = {
  "wakeup-latency",
  N_ ("Slow wake-up"),
  find,
  .describe = describe,
  .flags = WEFT_MARKERS_USE_BUDGET,
  .needs = WEFT_EVIDENCE_OF_WAITS,
};
const WeftMarkerKind weft_starvation_markers = {
  "starvation",
  N_ ("Starvation"),
  find,
  .describe = describe,
  .flags = WEFT_MARKERS_USE_BUDGET,
  .needs = WEFT_EVIDENCE_OF_WAITS,
};
