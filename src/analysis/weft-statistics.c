/* SPDX-License-Identifier: MIT */

#include "analysis/weft-statistics.h"

static WeftRange
get_lifetime (const WeftTrackView *view)
{
  WeftPiece last = weft_track_view_item (view, view->length - 1);
  gboolean gone = (WeftStateValue){ last.value }.state == WEFT_STATE_GONE;

  return (WeftRange){ weft_track_view_item (view, 0).range.start,
                      gone ? last.range.start : view->end };
}

gboolean
weft_statistics_measure (const WeftTrace *trace, WeftTrackId track, WeftRange range,
                         WeftStatistics *statistics)
{
  WeftTrackView view = weft_trace_view_track (trace, track);
  guint64 index;

  if (view.length == 0 || weft_track_view_is_counter (&view)
      || !weft_range_overlaps (get_lifetime (&view), range))
    return FALSE;

  statistics->sum = weft_state_track_sum (&view, range);
  statistics->has_peak = statistics->sum.peak_value != 0
                         && weft_state_track_find_peak (&view, range, statistics->sum.peak, &index)
                         && weft_span_get (trace, track, index, &statistics->peak);
  /* Without wake-ups, the longest wait may be hidden in a sleep. */
  statistics->peak_is_exact =
      statistics->has_peak && statistics->peak.exact
      && weft_range_length (statistics->peak.range) == statistics->sum.peak
      && (track.type != WEFT_TRACK_THREAD || !weft_trace_is_thread (trace, track.index)
          || weft_trace_has_wakeups (trace));
  return TRUE;
}

gint64
weft_slice_measure_self (const WeftTrace *trace, const WeftLane *lane, WeftRange range)
{
  WeftTrackView deeper;

  if (lane->deeper == WEFT_NO_LANE)
    return weft_range_length (range);
  deeper = weft_trace_view_lane (trace, lane->deeper);
  return weft_range_length (range) - weft_state_track_sum (&deeper, range).time[WEFT_STATE_RUNNING];
}

static WeftRange
get_part (WeftRange range, guint part, guint n)
{
  double length = (double) weft_range_length (range) / n;

  return (WeftRange){ range.start + (gint64) (length * part),
                      range.start + (gint64) (length * (part + 1)) };
}

static gboolean
measure_load (const WeftTrace *trace, WeftRange range, float *activity, guint n)
{
  guint n_cpus = weft_trace_count_cpus (trace);
  gboolean any_run = FALSE;

  memset (activity, 0, n * sizeof *activity);
  for (guint cpu = 0; cpu < n_cpus; cpu++)
    {
      WeftTrackView view = weft_trace_view_cpu (trace, cpu);

      for (guint i = 0; view.length > 1 && i < n; i++)
        {
          WeftRange part = get_part (range, i, n);
          WeftStateSummary sum = weft_state_track_sum (&view, part);

          activity[i] += (float) sum.time[WEFT_STATE_RUNNING]
                         / (float) MAX (weft_range_length (part), 1) / (float) n_cpus;
          any_run |= sum.runs > 0;
        }
    }
  return any_run;
}

void
weft_statistics_measure_activity (const WeftTrace *trace, WeftRange range, float *activity, guint n)
{
  float fullest = 1;

  g_return_if_fail (trace != NULL);
  g_return_if_fail (activity != NULL);
  g_return_if_fail (n > 0);

  if (measure_load (trace, range, activity, n))
    return;

  for (guint i = 0; i < n; i++)
    {
      WeftRange part = get_part (range, i, n);

      activity[i] = (float) (weft_trace_count_events_before (trace, part.end)
                             - weft_trace_count_events_before (trace, part.start));
      fullest = MAX (fullest, activity[i]);
    }
  for (guint i = 0; i < n; i++)
    activity[i] /= fullest;
}
