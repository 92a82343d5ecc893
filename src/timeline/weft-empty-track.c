/* SPDX-License-Identifier: MIT */

#include "timeline/weft-empty-track.h"

#include "model/weft-sample.h"

static gboolean
lane_is_empty (const WeftTrace *trace, WeftLaneId id, WeftRange range)
{
  WeftTrackView view = weft_trace_view_lane (trace, id);
  WeftCounterSummary sum;

  if (!weft_track_view_is_counter (&view))
    return weft_state_track_sum (&view, range).runs == 0;

  /* Idle state 0 is a state like the others. */
  sum = weft_counter_track_sum (&view, range);
  return sum.least > sum.most
         || (sum.least == 0 && sum.most == 0
             && g_strcmp0 (weft_trace_get_lane (trace, id).name, WEFT_COUNTER_IDLE) != 0);
}

static gboolean
thread_is_empty (const WeftTrace *trace, const GArray *lanes, WeftThreadId thread, WeftRange range)
{
  WeftTrackView view = weft_trace_view_thread (trace, thread);
  WeftStateSummary sum = weft_state_track_sum (&view, range);
  WeftSampleRange samples = weft_trace_find_thread_samples (trace, thread, range);

  if (sum.runs > 0 || sum.time[WEFT_STATE_RUNNING] > 0 || sum.time[WEFT_STATE_WOKEN] > 0
      || sum.time[WEFT_STATE_PREEMPTED] > 0 || sum.time[WEFT_STATE_BLOCKED] > 0
      || samples.first < samples.end)
    return FALSE;
  for (guint i = 0; i < lanes->len; i++)
    if (!lane_is_empty (trace, g_array_index (lanes, WeftLaneId, i), range))
      return FALSE;
  return TRUE;
}

gboolean
weft_track_is_empty (const WeftTrace *trace, const WeftLaneIndex *lanes, WeftTrackId track,
                     WeftRange range)
{
  if (track.type == WEFT_TRACK_THREAD)
    return thread_is_empty (trace, weft_lane_index_get (lanes, WEFT_OWNER_THREAD, track.index),
                            track.index, range);
  return track.type == WEFT_TRACK_LANE && lane_is_empty (trace, track.index, range);
}
