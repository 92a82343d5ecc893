/* SPDX-License-Identifier: MIT */

/* A CPU that takes interrupts far faster than timers and devices ordinarily send them. */

#include "analysis/markers/weft-burst.h"

#include "analysis/markers/weft-marker-search.h"
#include "domains/irq/weft-irq-domain.h"

#include <glib/gi18n.h>

#define STORM_COUNT 160
#define STORM_WINDOW (20 * WEFT_MS)

/* The name that most of the interrupts in `range` have, if more than half do; else any of them. */
static const char *
find_usual_name (const WeftTrace *trace, const WeftTrackView *view, WeftRange range)
{
  WeftRangeIter iter = weft_range_iter (view, range, WEFT_RESOLUTION_ITEMS);
  WeftString usual = 0;
  guint64 lead = 0;
  WeftPiece piece;

  while (weft_range_iter_next (&iter, &piece))
    {
      WeftStateValue value = { piece.value };

      if (value.state != WEFT_STATE_RUNNING)
        continue;
      usual = lead == 0 ? value.of_slice.name : usual;
      lead += usual == value.of_slice.name ? 1 : G_MAXUINT64;
    }
  return weft_trace_get_string (trace, usual);
}

static void
find_in_range (WeftMarkerSearch *search, guint cpu, const WeftTrackView *view, WeftRange range)
{
  g_autoptr (GArray) starts = weft_list_starts (view, range, FALSE);

  for (WeftBurst burst = { 0 }; weft_burst_find_next (&burst, starts, STORM_COUNT, STORM_WINDOW);)
    {
      WeftMarker marker = weft_marker_over (burst.range);

      marker.cost = weft_state_track_sum (view, marker.range).time[WEFT_STATE_RUNNING];
      marker.severity = marker.cost * 2 > weft_range_length (marker.range) ? WEFT_SEVERITY_CRITICAL
                                                                           : WEFT_SEVERITY_WARNING;
      marker.cpu = (guint16) cpu;
      marker.amount = burst.count;
      marker.detail = find_usual_name (search->trace, view, marker.range);
      weft_marker_search_add (search, marker);
    }
}

static void
find_on_cpu (WeftMarkerSearch *search, guint cpu, const WeftTrackView *view)
{
  gint64 start = 0;

  for (guint64 i = 0; i < weft_trace_count_losses (search->trace); i++)
    {
      WeftLoss loss = weft_trace_get_loss (search->trace, i);

      if (loss.cpu != cpu)
        continue;
      find_in_range (search, cpu, view, (WeftRange){ start, loss.range.start });
      start = loss.range.end;
    }
  find_in_range (search, cpu, view, (WeftRange){ start, WEFT_TIME_MAX });
}

static void
find (WeftMarkerSearch *search)
{
  if (weft_trace_get_clock (search->trace) == WEFT_CLOCK_TICKS)
    return;

  for (WeftLaneId id = 0;
       id < weft_trace_count_lanes (search->trace) && weft_marker_search_should_continue (search);
       id++)
    {
      WeftLane lane = weft_trace_get_lane (search->trace, id);
      WeftTrackView view = weft_trace_view_lane (search->trace, id);

      if (lane.kind == WEFT_LANE_INTERRUPT && lane.depth == 0 && lane.owner_type == WEFT_OWNER_CPU)
        find_on_cpu (search, lane.owner, &view);
    }
}

static char *
describe (const WeftMarker *marker, const WeftMarkerStrings *words)
{
  return g_strdup_printf (words->detail != NULL ? _ ("CPU %u took %s interrupts in %s, such as %s")
                                                : _ ("CPU %u took %s interrupts in %s"),
                          marker->cpu, weft_format_count (marker->amount).text, words->duration,
                          words->detail);
}

const WeftMarkerKind weft_storm_markers = {
  "interrupt-storm",    N_ ("Interrupt storm"),           find,
  .describe = describe, .flags = WEFT_MARKERS_USE_BUDGET, .needs = WEFT_EVIDENCE_INTERRUPTS,
};
