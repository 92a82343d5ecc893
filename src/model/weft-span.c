/* SPDX-License-Identifier: MIT */

#include "model/weft-span.h"

#include "model/weft-trace-private.h"

#include <math.h>

WeftTrackView
weft_trace_view_track (const WeftTrace *trace, WeftTrackId track)
{
  if (track.type == WEFT_TRACK_LANE)
    return weft_trace_view_lane (trace, track.index);
  return track.type == WEFT_TRACK_CPU ? weft_trace_view_cpu (trace, track.index)
                                      : weft_trace_view_thread (trace, track.index);
}

WeftRange
weft_trace_get_thread_life (const WeftTrace *trace, WeftThreadId thread)
{
  WeftTrackView view = weft_trace_view_thread (trace, thread);
  WeftPiece last;

  if (view.length == 0)
    return (WeftRange){ view.end, view.end };
  last = weft_track_view_item (&view, view.length - 1);
  return (WeftRange){ weft_track_view_item (&view, 0).range.start,
                      (WeftStateValue){ last.value }.state == WEFT_STATE_GONE ? last.range.start
                                                                              : view.end };
}

/* Lost events are reported only at the end of the gap, when other CPUs have already closed states
 * inside it. So gaps are applied when reading, and not stored in the items. */
static gboolean
is_observed (const WeftTrace *trace, WeftRange range)
{
  WeftRange blind;

  return !(weft_trace_find_unobserved_range (trace, range.start, &blind)
           && blind.start < range.end);
}

/* A format may not know when events were lost, and then a gap also covers runs that seem whole. */
gboolean
weft_trace_has_gap (const WeftTrace *trace, guint cpu, WeftRange range)
{
  guint64 n_gaps = weft_column_length (&trace->root->gaps);

  for (guint64 i = weft_column_count_below (&trace->arena, &trace->root->gaps, n_gaps,
                                            sizeof (WeftGap), range.start + 1);
       i < n_gaps && weft_trace_row (trace, gaps, WeftGap, i)->blind_start < range.end; i++)
    {
      WeftLoss loss = weft_trace_get_loss (trace, i);

      if (loss.cpu == cpu && loss.range.start < range.end)
        return TRUE;
    }
  return FALSE;
}

gboolean
weft_run_is_exact (const WeftTrace *trace, const WeftSpan *run)
{
  return run->value.exact && !weft_trace_has_gap (trace, run->cpu, run->range);
}

gboolean
weft_trace_cpu_has_runs (const WeftTrace *trace, guint cpu)
{
  return cpu < weft_trace_count_cpus (trace) && weft_trace_view_cpu (trace, cpu).length > 1;
}

gboolean
weft_trace_has_runs (const WeftTrace *trace)
{
  for (guint cpu = 0; cpu < weft_trace_count_cpus (trace); cpu++)
    if (weft_trace_cpu_has_runs (trace, cpu))
      return TRUE;
  return FALSE;
}

gboolean
weft_trace_trusts_off_cpu (const WeftTrace *trace, WeftRange range)
{
  return !weft_trace_has_problem (trace, WEFT_PROBLEM_SHIFTED_STATES) && is_observed (trace, range);
}

static void
complete_lane_span (const WeftTrace *trace, WeftSpan *span)
{
  WeftLane lane = weft_trace_get_lane (trace, span->track.index);

  span->thread = weft_lane_get_thread (&lane);
  span->cpu = lane.owner_type == WEFT_OWNER_CPU ? lane.owner : WEFT_NO_CPU;
  if (lane.kind == WEFT_LANE_COUNTER)
    {
      span->exact = !isnan (weft_counter_value (span->value.bits));
      span->state = span->exact ? WEFT_STATE_RUNNING : WEFT_STATE_UNKNOWN;
    }
  /* The slice's real end may have been lost on any CPU, and a later end mistaken for it. */
  if (!lane.is_given && weft_lane_kind_get_info (lane.kind)->flags & WEFT_SLICES_NEED_ALL_CPUS)
    span->exact = span->exact && is_observed (trace, span->range);
}

gboolean
weft_span_get (const WeftTrace *trace, WeftTrackId track, guint64 index, WeftSpan *span)
{
  WeftTrackView view = weft_trace_view_track (trace, track);
  WeftStateValue value;
  WeftPiece item;

  if (index >= view.length)
    return FALSE;
  item = weft_track_view_item (&view, index);
  value.bits = item.value;
  if (track.type == WEFT_TRACK_THREAD && value.state == WEFT_STATE_GONE)
    return FALSE;

  *span = (WeftSpan){ .track = track,
                      .index = index,
                      .range = item.range,
                      .value = value,
                      .state = value.state,
                      .exact = value.exact };
  if (track.type == WEFT_TRACK_LANE)
    {
      complete_lane_span (trace, span);
      return TRUE;
    }
  if (track.type == WEFT_TRACK_CPU)
    {
      span->thread = value.of_cpu.thread;
      span->cpu = track.index;
      span->exact = weft_run_is_exact (trace, span);
      return TRUE;
    }

  span->thread = track.index;
  span->cpu = value.of_thread.cpu;
  if (value.state != WEFT_STATE_RUNNING)
    span->exact = span->exact && weft_trace_trusts_off_cpu (trace, span->range);
  else
    span->exact = weft_run_is_exact (trace, span);
  span->has_wakeup =
      value.state == WEFT_STATE_WOKEN && value.of_thread.cause < weft_trace_count_wakeups (trace);
  return TRUE;
}

gboolean
weft_span_find (const WeftTrace *trace, WeftTrackId track, gint64 time, WeftSpan *span)
{
  WeftTrackView view = weft_trace_view_track (trace, track);
  guint64 index = weft_track_view_count_before (&view, time + 1) - 1;

  /* At the moment of its exit, a thread is still in its last state. */
  return (weft_span_get (trace, track, index, span)
          || weft_span_get (trace, track, index - 1, span))
         && time <= span->range.end;
}

gboolean
weft_span_find_on_cpu (const WeftTrace *trace, const WeftSpan *run, WeftSpan *on_cpu)
{
  WeftTrackId track = { WEFT_TRACK_CPU, run->cpu };
  WeftSpan wanted = *run, span;
  gboolean found = FALSE;
  WeftTrackView view;

  /* `run` and `on_cpu` may point to the same span. */
  run = &wanted;

  if (run->state != WEFT_STATE_RUNNING || run->track.type != WEFT_TRACK_THREAD)
    return FALSE;

  /* Several runs can start at one time; all but the last are empty. */
  view = weft_trace_view_track (trace, track);
  for (guint64 i = weft_track_view_count_before (&view, run->range.start);
       weft_span_get (trace, track, i, &span) && span.range.start == run->range.start; i++)
    if (span.thread == run->thread && (!found || span.range.end == run->range.end))
      {
        *on_cpu = span;
        found = TRUE;
      }
  return found;
}
