/* SPDX-License-Identifier: MIT */

/* Time for which a CPU's events are missing. */

#include "analysis/markers/weft-marker-search.h"
#include "domains/sched/weft-sched-domain.h"

#include <glib/gi18n.h>

static void
find (WeftMarkerSearch *search)
{
  for (guint64 i = 0; i < weft_trace_count_losses (search->trace); i++)
    {
      WeftLoss loss = weft_trace_get_loss (search->trace, i);
      WeftMarker marker = weft_marker_over (loss.range);

      /* The CPUs of a wrapped buffer always start at different times. */
      marker.severity = loss.range.start == weft_trace_get_range (search->trace).start
                            ? WEFT_SEVERITY_INFO
                            : WEFT_SEVERITY_WARNING;
      marker.cpu = (guint16) loss.cpu;
      marker.amount = loss.n_events != WEFT_LOST_UNCOUNTED ? loss.n_events : 0;
      weft_marker_search_add (search, marker);
    }
}

static char *
describe (const WeftMarker *marker, const WeftMarkerStrings *words)
{
  if (marker->severity == WEFT_SEVERITY_INFO)
    return g_strdup_printf (_ ("The events of CPU %u begin %s after the first"), marker->cpu,
                            words->duration);
  if (marker->amount == 0)
    return g_strdup_printf (_ ("CPU %u lost its events for %s"), marker->cpu, words->duration);
  return g_strdup_printf (
      ngettext ("CPU %u lost %s event in %s", "CPU %u lost %s events in %s", marker->amount),
      marker->cpu, weft_format_count (marker->amount).text, words->duration);
}

const WeftMarkerKind weft_lost_events_markers = {
  "lost-events",
  N_ ("Lost events"),
  find,
  .describe = describe,
  .flags = WEFT_MARKERS_FOLD_IN_SIDEBAR,
};
