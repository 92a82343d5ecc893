/* SPDX-License-Identifier: MIT */

/* A thread that is moved from CPU to CPU faster than a cache can warm. */

#include "analysis/markers/weft-burst.h"
#include "analysis/markers/weft-marker-search.h"
#include "domains/sched/weft-sched-domain.h"

#include <glib/gi18n.h>

#define CHURN_COUNT 30
#define CHURN_WINDOW (100 * WEFT_MS)

static void
find_in_thread (WeftMarkerSearch *search, WeftThreadId thread, const WeftTrackView *view)
{
  g_autoptr (GArray) migrations = weft_list_starts (view, WEFT_RANGE_ALL, TRUE);

  for (WeftBurst burst = { 0 };
       weft_burst_find_next (&burst, migrations, CHURN_COUNT, CHURN_WINDOW);)
    {
      WeftMarker marker = weft_marker_over (burst.range);
      WeftStateSummary sum = weft_state_track_sum (view, marker.range);

      marker.cost = sum.time[WEFT_STATE_WOKEN] + sum.time[WEFT_STATE_PREEMPTED];
      marker.severity = WEFT_SEVERITY_WARNING;
      marker.victim = thread;
      marker.amount = burst.count;
      if (weft_trace_trusts_off_cpu (search->trace, marker.range))
        weft_marker_search_add (search, marker);
    }
}

static void
find (WeftMarkerSearch *search)
{
  if (weft_trace_get_clock (search->trace) == WEFT_CLOCK_TICKS)
    return;

  for (WeftThreadId thread = 0; thread < weft_trace_count_threads (search->trace)
                                && weft_marker_search_should_continue (search);
       thread++)
    {
      WeftTrackView view = weft_trace_view_thread (search->trace, thread);

      if (view.length >= CHURN_COUNT)
        find_in_thread (search, thread, &view);
    }
}

static char *
describe (const WeftMarker *marker, const WeftMarkerStrings *words)
{
  return g_strdup_printf (_ ("%s changed CPU %s times in %s"), words->victim,
                          weft_format_count (marker->amount).text, words->duration);
}

const WeftMarkerKind weft_churn_markers = {
  "migration-churn",    N_ ("Migration churn"),           find,
  .describe = describe, .flags = WEFT_MARKERS_USE_BUDGET,
};
