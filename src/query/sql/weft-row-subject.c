/* SPDX-License-Identifier: MIT */

#include "query/sql/weft-row-subject.h"

#include "analysis/weft-filter.h"

static gboolean
agrees (gint64 clue, gint64 value)
{
  return clue == WEFT_UNKNOWN || clue == value;
}

static gboolean
may_hold_slice (const WeftTrace *trace, const WeftLane *lane, const WeftRowClues *clues)
{
  WeftThreadId thread = weft_lane_get_thread (lane);

  return lane->kind != WEFT_LANE_COUNTER && agrees (clues->depth, lane->depth)
         && (lane->owner_type != WEFT_OWNER_CPU || agrees (clues->cpu, lane->owner))
         && (thread == WEFT_NO_THREAD || agrees (clues->tid, weft_trace_get_tid (trace, thread)));
}

/* 0 if the row is not about it. A row's `name` may be that of a thread, so an end that fits
 * outweighs a name that does not. */
static guint
rate_slice (const WeftTrace *trace, const WeftLane *lane, const WeftSpan *slice,
            const WeftRowClues *clues)
{
  gboolean has_end = clues->end_ns == slice->range.end;
  gboolean has_name =
      clues->name != NULL
      && g_strcmp0 (clues->name, weft_trace_get_string (trace, slice->value.of_slice.name)) == 0;

  if (slice->state != WEFT_STATE_RUNNING || !agrees (clues->end_ns, slice->range.end))
    return 0;
  /* These start and end with a thread's states. */
  if (weft_lane_kind_has_flag (lane->kind, WEFT_SLICES_ARE_DERIVED))
    return has_name ? 2 : has_end && clues->name == NULL;
  return has_end || has_name || clues->name == NULL ? 2 + has_end + has_name : 0;
}

static gboolean
find_slice (const WeftTrace *trace, const WeftRowClues *clues, WeftSubject *subject)
{
  guint best = 0;

  for (WeftTrackId track = { WEFT_TRACK_LANE, 0 }; track.index < weft_trace_count_lanes (trace);
       track.index++)
    {
      WeftLane lane = weft_trace_get_lane (trace, track.index);
      WeftTrackView view;
      WeftSpan slice;

      if (!may_hold_slice (trace, &lane, clues))
        continue;
      view = weft_trace_view_track (trace, track);
      for (guint64 i = weft_track_view_count_before (&view, clues->start_ns);
           weft_span_get (trace, track, i, &slice) && slice.range.start == clues->start_ns; i++)
        if (rate_slice (trace, &lane, &slice, clues) > best)
          {
            best = rate_slice (trace, &lane, &slice, clues);
            *subject = weft_subject_of_span (&slice);
          }
    }
  return best > 0;
}

WeftSubject
weft_find_row_subject (const WeftTrace *trace, const WeftRowClues *clues)
{
  gint64 time = MIN (MAX (clues->start_ns, clues->time_ns), WEFT_TIME_MAX);
  WeftTrackId track = {
    WEFT_TRACK_THREAD,
    weft_find_thread (trace, clues->tid, time >= 0 ? (WeftRange){ time, time + 1 } : WEFT_RANGE_ALL)
  };
  guint64 event = time >= 0 ? weft_trace_count_events_before (trace, time) : G_MAXUINT64;
  WeftSubject subject = { 0 };
  WeftSpan span;

  if (time >= 0 && clues->start_ns == time && clues->state == NULL
      && find_slice (trace, clues, &subject))
    return subject;
  if (track.index != WEFT_NO_THREAD)
    return time >= 0 && weft_span_find (trace, track, time, &span)
               ? weft_subject_of_span (&span)
               : (WeftSubject){ WEFT_SUBJECT_TRACK, track };
  if (event < weft_trace_count_events (trace))
    subject = (WeftSubject){ WEFT_SUBJECT_EVENT, .index = event,
                             .time = weft_trace_get_event (trace, event).time };
  return subject;
}
