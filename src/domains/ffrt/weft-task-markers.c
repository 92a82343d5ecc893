/* SPDX-License-Identifier: MIT */

/* FFRT tasks that no worker took in time, and those that were left behind. */

#include "analysis/markers/weft-marker-search.h"
#include "domains/ffrt/weft-ffrt-domain.h"
#include "domains/ffrt/weft-task-mark.h"
#include "domains/ffrt/weft-task-statistics.h"

#include <glib/gi18n.h>

static void
add_latency (WeftMarkerSearch *search, const WeftSpan *ready, gpointer unused)
{
  WeftMarker marker = weft_marker_over (ready->range);

  /* That task is reported as stuck, so do not report it here too. */
  if (weft_span_is_open (ready, search->trace))
    return;

  marker.severity = weft_marker_search_get_severity (search, marker.cost);
  marker.victim = ready->thread;
  weft_marker_search_add (search, marker);
}

static void
find_latencies (WeftMarkerSearch *search)
{
  if (weft_trace_has_tasks (search->trace))
    weft_marker_search_long_task_spans (search, 1U << WEFT_STATE_WOKEN, add_latency, NULL);
}

static char *
describe_latency (const WeftMarker *marker, const WeftMarkerStrings *words)
{
  return g_strdup_printf (_ ("The task %s was ready for %s before a worker took it"), words->victim,
                          words->duration);
}

/* A task that runs on, or that waits for time or for input, may well be meant to. */
static WeftSeverity
judge_stuck (const WeftMarkerSearch *search, const WeftSpan *last, const char *reason_name)
{
  const WeftBlockReason *reason = weft_block_reason_find (reason_name);

  if (last->state == WEFT_STATE_WOKEN)
    return weft_marker_search_get_severity (search, weft_range_length (last->range));
  return weft_task_span_is_pending (search->trace, last) || (reason != NULL && !reason->is_external)
             ? WEFT_SEVERITY_WARNING
             : WEFT_SEVERITY_INFO;
}

static void
add_stuck (WeftMarkerSearch *search, const WeftSpan *last, gpointer unused)
{
  WeftMarker marker = weft_marker_over (last->range);

  if (!weft_span_is_open (last, search->trace))
    return;

  marker.detail = last->state == WEFT_STATE_BLOCKED
                      ? weft_trace_get_string (search->trace, last->value.of_blocked.reason)
                      : NULL;
  marker.severity = judge_stuck (search, last, marker.detail);
  marker.victim = last->thread;
  marker.amount = last->state;
  marker.is_open = TRUE;
  weft_marker_search_add (search, marker);
}

static void
find_stuck (WeftMarkerSearch *search)
{
  if (weft_trace_has_tasks (search->trace))
    weft_marker_search_long_task_spans (search, (1U << WEFT_N_STATES) - 1, add_stuck, NULL);
}

static char *
describe_stuck (const WeftMarker *marker, const WeftMarkerStrings *words)
{
  WeftTaskFate fate = weft_task_get_fate (words->trace, marker->victim);
  g_autofree char *reason = weft_ffrt_dup_block_reason (marker->detail);

  if (marker->amount == WEFT_STATE_BLOCKED)
    return g_strdup_printf (fate == WEFT_FATE_NEVER_READY
                                ? _ ("The task %s never became ready: it waited %s for %s")
                                : _ ("The task %s never finished: it waited %s for %s"),
                            words->victim, words->duration, reason);
  if (marker->amount == WEFT_STATE_WOKEN)
    return g_strdup_printf (fate == WEFT_FATE_NEVER_RAN
                                ? _ ("The task %s never ran, though it was ready for %s")
                                : _ ("The task %s never ran again, though it was ready for %s"),
                            words->victim, words->duration);
  if (fate == WEFT_FATE_NEVER_READY)
    return g_strdup_printf (_ ("The task %s never became ready in %s"), words->victim,
                            words->duration);
  return g_strdup_printf (
      marker->amount == WEFT_STATE_UNKNOWN
          ? _ ("The task %s has no finish mark, and nothing is known of it for %s")
          : _ ("The task %s never finished: it stayed on its worker for %s"),
      words->victim, words->duration);
}

const WeftMarkerKind weft_task_latency_markers = {
  "task-latency",
  N_ ("Task kept ready"),
  find_latencies,
  .describe = describe_latency,
  .flags = WEFT_MARKERS_USE_BUDGET,
};
const WeftMarkerKind weft_task_stuck_markers = {
  "task-stuck",
  N_ ("Stuck task"),
  find_stuck,
  .describe = describe_stuck,
  .flags = WEFT_MARKERS_USE_BUDGET,
};
