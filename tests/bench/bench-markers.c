/* SPDX-License-Identifier: MIT */

/* Prints, in milliseconds: loading a trace, all detectors, all incidents, the slowest Why of any
 * finding, and Why of the whole life of the thread that has the most states. */

#include "analysis/incidents/weft-incidents.h"
#include "analysis/markers/weft-findings.h"
#include "analysis/weft-rhythm.h"
#include "analysis/weft-why.h"
#include "import/loader/weft-loader.h"

#include <stdio.h>

static double
lap (void)
{
  static gint64 last;
  gint64 start = last;

  last = g_get_monotonic_time ();
  return (double) (last - start) / G_TIME_SPAN_MILLISECOND;
}

static double
time_why (WeftTrace *trace, WeftThreadId thread, WeftRange range)
{
  lap ();
  weft_why_unref (weft_why_new (trace, thread, range, NULL));
  return lap ();
}

int
main (int argc, char **argv)
{
  g_autoptr (GFile) file = g_file_new_for_path (argv[1]);
  g_autoptr (WeftTrace) trace = NULL;
  g_autoptr (WeftMarkers) markers = NULL;
  g_autoptr (WeftFindings) findings = NULL;
  WeftThreadId busiest = 0;
  double slowest = 0;

  lap ();
  if ((trace = weft_load (file, &(WeftLoadOptions){ 0 }, NULL, NULL)) == NULL)
    return 1;
  printf ("%.1f ", lap ());
  markers = weft_markers_find (trace, weft_marker_options_new (), NULL, NULL);
  findings = weft_findings_new (markers, &WEFT_FILTER_ALL, WEFT_ALL_KINDS, WEFT_MARKERS_USE_BUDGET);
  g_array_unref (weft_find_rhythms (trace, NULL));
  printf ("%.1f ", lap ());
  weft_incidents_unref (weft_incidents_find (markers, NULL));
  printf ("%.1f ", lap ());

  for (guint i = 0; i < findings->members->len; i++)
    {
      const WeftMarker *marker = &g_array_index (findings->members, WeftMarker, i);
      double time =
          marker->victim != WEFT_NO_THREAD ? time_why (trace, marker->victim, marker->range) : 0;

      slowest = MAX (slowest, time);
    }
  for (WeftThreadId thread = 0; thread < weft_trace_count_threads (trace); thread++)
    if (weft_trace_view_thread (trace, thread).length
        > weft_trace_view_thread (trace, busiest).length)
      busiest = thread;
  printf ("%.1f %.1f\n", slowest,
          time_why (trace, busiest, weft_trace_get_thread_life (trace, busiest)));
  return 0;
}
