/* SPDX-License-Identifier: MIT */

#include "timeline/weft-navigation.h"

#include "analysis/weft-statistics.h"
#include "analysis/weft-wake-links.h"
#include "model/weft-sample.h"
#include "timeline/weft-marker-lane.h"

#include <math.h>

#define REACH 3
#define SNAP_REACH 6
#define NEIGHBOURS 4

static gboolean
is_background (const WeftSpan *span)
{
  return span->state == WEFT_STATE_SLEEPING || span->state == WEFT_STATE_UNKNOWN;
}

static void
prefer_longer (WeftSpan *best, gboolean *found, const WeftSpan *candidate, WeftRange near)
{
  if (is_background (candidate) || candidate->range.end < near.start
      || candidate->range.start > near.end)
    return;
  if (!*found || is_background (best)
      || weft_range_length (candidate->range) > weft_range_length (best->range))
    *best = *candidate;
  *found = TRUE;
}

static gboolean
find_span (const WeftView *self, WeftTrackId track, double x, WeftSpan *span)
{
  WeftRange near = { weft_view_x_to_time (self, x - REACH), weft_view_x_to_time (self, x + REACH) };
  WeftTrackView view = weft_trace_view_track (self->trace, track);
  WeftRange shown = weft_view_get_range (self);
  gint64 time = weft_view_x_to_time (self, x);
  WeftStatistics statistics;
  WeftSpan candidate;
  gboolean found;
  guint64 middle;

  /* The time is rounded, which matters where one unit is many pixels. */
  time -= time > shown.start && weft_view_time_to_x (self, time) > x;
  found = weft_span_find (self->trace, track, time, span);
  if (found
      && weft_range_length (span->range) * (is_background (span) ? 1 : 2)
             >= weft_range_length (near)
      && (!is_background (span)
          || (span->range.start <= near.start && span->range.end >= near.end)))
    return TRUE;

  middle = weft_track_view_count_before (&view, time);
  for (guint64 i = middle - MIN (middle, NEIGHBOURS); i < middle + NEIGHBOURS; i++)
    if (weft_span_get (self->trace, track, i, &candidate))
      prefer_longer (span, &found, &candidate, near);
  if (weft_statistics_measure (self->trace, track, near, &statistics) && statistics.has_peak)
    prefer_longer (span, &found, &statistics.peak, near);
  return found;
}

static gboolean
find_slice (const WeftView *self, WeftLaneId lane, double x, WeftSpan *span)
{
  return lane != WEFT_NO_LANE && find_span (self, (WeftTrackId){ WEFT_TRACK_LANE, lane }, x, span)
         && !weft_span_is_space (span);
}

/* In a CPU's band an interrupt is on top, but a brief one is only in the upper half. */
static gboolean
find_in_row (const WeftView *self, const WeftRow *row, double x, double y, WeftSpan *span)
{
  double in_band = y - weft_view_get_row_y (self, row) - weft_rows_get_band_y (self->rows);
  gint64 time = weft_view_x_to_time (self, x);

  if (row->track.type == WEFT_TRACK_LANE)
    return find_slice (self, row->track.index, x, span);
  if (!row->has_band || in_band < 0)
    return find_span (self, row->track, x, span);
  return (find_slice (self, row->interrupts, x, span)
          && (in_band < WEFT_BAND_HEIGHT / 2.0
              || (span->range.start <= time && time < span->range.end)))
         || find_slice (self, row->softirqs, x, span)
         || find_slice (self, row->interrupts, x, span);
}

/* The nearest within reach, if `y` is on the ticks. */
static gboolean
find_sample (const WeftView *self, const WeftRow *row, double x, double y, WeftSubject *subject)
{
  WeftRange near = { weft_view_x_to_time (self, x - REACH),
                     weft_view_x_to_time (self, x + REACH) + 1 };
  gint64 time = weft_view_x_to_time (self, x);
  WeftSampleRange samples;
  const WeftSample *sample;
  guint32 after;

  if (row->track.type != WEFT_TRACK_THREAD
      || (!self->rows->has_only_samples
          && y < weft_view_get_row_y (self, row) + row->height - WEFT_SAMPLE_HEIGHT))
    return FALSE;
  samples = weft_trace_find_thread_samples (self->trace, row->track.index, near);
  if (samples.first == samples.end)
    return FALSE;

  after = MIN (weft_trace_skip_thread_samples (self->trace, samples, time).first, samples.end - 1);
  sample = weft_trace_get_thread_sample (self->trace, after);
  if (after > samples.first
      && time - weft_trace_get_thread_sample (self->trace, after - 1)->time < sample->time - time)
    sample = weft_trace_get_thread_sample (self->trace, after - 1);
  *subject = weft_sample_get_subject (sample, self->trace);
  return TRUE;
}

static WeftHitKind
hit_marker_lane (const WeftView *self, double x, WeftHit *hit)
{
  gboolean has_marker = weft_view_find_marker (self, x, &hit->marker);

  hit->incident = weft_view_find_incident (self, x);
  if (hit->incident != NULL
      && (!has_marker || weft_marker_is_under_incidents (&hit->marker)
          || hit->incident == weft_view_find_open_incident (self)))
    return WEFT_HIT_INCIDENT;
  return has_marker ? WEFT_HIT_MARKER : WEFT_HIT_RULER;
}

WeftHit
weft_view_hit (const WeftView *self, double x, double y)
{
  WeftHit hit = { .row = weft_view_find_row (self, y), .time = weft_view_x_to_time (self, x) };
  gboolean in_plot = x >= weft_view_get_plot_x (self);

  if (y < WEFT_OVERVIEW_HEIGHT)
    hit.kind = WEFT_HIT_OVERVIEW;
  else if (y >= WEFT_MARKERS_TOP && y < weft_view_get_rows_top (self) && in_plot)
    hit.kind = y < WEFT_BOOKMARKS_TOP                           ? hit_marker_lane (self, x, &hit)
               : weft_view_find_bookmark (self, x, &hit.marker) ? WEFT_HIT_MARKER
                                                                : WEFT_HIT_RULER;
  else if (y < weft_view_get_rows_top (self))
    hit.kind = in_plot ? WEFT_HIT_RULER : WEFT_HIT_NOTHING;
  else if (hit.row == NULL)
    hit.kind = in_plot && y < weft_view_get_rows_bottom (self) ? WEFT_HIT_PLOT : WEFT_HIT_NOTHING;
  else if (hit.row->is_heading)
    hit.kind = WEFT_HIT_HEADING;
  else if (!in_plot)
    hit.kind = x < WEFT_PIN_WIDTH ? WEFT_HIT_PIN : WEFT_HIT_NAME;
  else if (find_sample (self, hit.row, x, y, &hit.sample))
    hit.kind = WEFT_HIT_SAMPLE;
  else
    hit.kind = find_in_row (self, hit.row, x, y, &hit.span) ? WEFT_HIT_SPAN : WEFT_HIT_PLOT;
  return hit;
}

gint64
weft_view_snap (const WeftView *self, double x, double y)
{
  const WeftRow *row = weft_view_find_row (self, y);
  gint64 pointed = weft_view_x_to_time (self, x);
  gint64 time = pointed;
  double nearest = SNAP_REACH;
  WeftTrackView view;
  guint64 after;

  if (row == NULL || row->is_heading)
    return time;

  view = weft_trace_view_track (self->trace, row->track);
  after = weft_track_view_count_before (&view, pointed);
  for (guint64 i = after - MIN (after, 1); i <= after && i < view.length; i++)
    {
      gint64 edge = weft_track_view_item (&view, i).range.start;
      double distance = fabs (weft_view_time_to_x (self, edge) - x);

      if (distance < nearest)
        {
          nearest = distance;
          time = edge;
        }
    }
  return time;
}

static gint64
get_moment (const WeftView *self)
{
  WeftRange shown = weft_view_get_range (self);
  gint64 time = self->selection.time;

  return self->selection.kind != WEFT_SELECTION_NONE && time >= shown.start && time <= shown.end
             ? time
             : shown.start + weft_range_length (shown) / 2;
}

void
weft_view_select_row (WeftView *self, const WeftRow *row)
{
  self->selection =
      (WeftSelection){ row->is_heading ? WEFT_SELECTION_HEADING : WEFT_SELECTION_TRACK, row->group,
                       row->track, .time = get_moment (self) };
}

void
weft_view_select_span (WeftView *self, const WeftSpan *span, gint64 time)
{
  self->selection =
      (WeftSelection){ WEFT_SELECTION_SPAN, .track = span->track, .index = span->index,
                       .time = CLAMP (time, span->range.start, span->range.end) };
}

void
weft_view_select_range (WeftView *self, gint64 one_end, gint64 other_end)
{
  self->selection =
      (WeftSelection){ WEFT_SELECTION_RANGE,
                       .range = { MIN (one_end, other_end), MAX (one_end, other_end) },
                       .time = other_end };
}

void
weft_view_extend_selection (WeftView *self, gint64 shift)
{
  WeftThreadId thread = weft_view_get_selected_thread (self);
  WeftRange bounds = weft_view_get_bounds (self), range = { get_moment (self), get_moment (self) };
  gboolean moves_start;

  weft_view_get_selected_range (self, &range);
  moves_start =
      self->selection.kind == WEFT_SELECTION_RANGE ? self->selection.time < range.end : shift < 0;
  weft_view_select_range (
      self, moves_start ? range.end : range.start,
      CLAMP ((moves_start ? range.start : range.end) + shift, bounds.start, bounds.end));
  self->selection.track = (WeftTrackId){ WEFT_TRACK_THREAD, thread };
  self->selection.has_track = thread != WEFT_NO_THREAD;
}

void
weft_view_show_subject (WeftView *self, const WeftSubject *subject)
{
  gint64 time;
  WeftSpan span;

  g_return_if_fail (subject != NULL);

  time = subject->time;
  if (subject->kind == WEFT_SUBJECT_EVENT)
    self->selection = (WeftSelection){ WEFT_SELECTION_EVENT, .index = subject->index,
                                       .range = { time, time }, .time = time };
  else if (subject->kind == WEFT_SUBJECT_SPAN
           && weft_span_get (self->trace, subject->track, subject->index, &span))
    {
      weft_view_select_span (self, &span, span.range.start);
      if (weft_range_length (span.range) > 0)
        weft_view_fit (self, span.range);
    }
  else
    self->selection =
        (WeftSelection){ WEFT_SELECTION_TRACK, .track = subject->track, .time = get_moment (self) };
}

gboolean
weft_view_get_selected_span (const WeftView *self, WeftSpan *span)
{
  return self->selection.kind == WEFT_SELECTION_SPAN
         && weft_span_get (self->trace, self->selection.track, self->selection.index, span);
}

gboolean
weft_view_get_selected_range (const WeftView *self, WeftRange *range)
{
  WeftSpan span = { .range = self->selection.range };

  if (self->selection.kind != WEFT_SELECTION_RANGE && self->selection.kind != WEFT_SELECTION_EVENT
      && !weft_view_get_selected_span (self, &span))
    return FALSE;
  *range = span.range;
  return TRUE;
}

WeftThreadId
weft_view_get_selected_thread (const WeftView *self)
{
  const WeftSelection *selection = &self->selection;
  WeftThreadId thread = WEFT_NO_THREAD;
  WeftSpan span;

  if (weft_view_get_selected_span (self, &span))
    {
      g_autoptr (GArray) parts = weft_span_list_why_parts (self->trace, &span);

      thread = parts->len > 0 ? g_array_index (parts, WeftWhyPart, 0).thread : WEFT_NO_THREAD;
    }
  else if (selection->kind == WEFT_SELECTION_TRACK || selection->has_track)
    {
      WeftTrackId owner = weft_track_get_pinnable (self->trace, selection->track);

      thread = owner.type == WEFT_TRACK_THREAD ? owner.index : WEFT_NO_THREAD;
    }
  return weft_thread_id_is_real (thread) ? thread : WEFT_NO_THREAD;
}

const WeftRow *
weft_view_get_selected_row (const WeftView *self)
{
  switch (self->selection.kind)
    {
    case WEFT_SELECTION_HEADING:
      return weft_rows_find_heading (self->rows, self->selection.group);
    case WEFT_SELECTION_TRACK:
    case WEFT_SELECTION_SPAN:
      return weft_rows_find_track (self->rows, self->selection.track);
    default:
      return self->selection.has_track ? weft_rows_find_track (self->rows, self->selection.track)
                                       : NULL;
    }
}

/* A frame or a start is explained by the threads below it, and named by the heading above. */
static void
reveal_process (WeftView *self, const WeftRow *row)
{
  const WeftRow *heading = weft_rows_find_heading (self->rows, row->group);
  int scroll = self->scroll;

  weft_view_reveal_row (self, row);
  if (heading != NULL && self->scroll != scroll)
    weft_view_set_scroll (self, heading->y - weft_view_get_fixed_height (self));
}

void
weft_view_reveal_selection (WeftView *self)
{
  const WeftRow *row = weft_view_get_selected_row (self);
  const WeftRow *owner =
      row != NULL && !row->is_heading
          ? weft_rows_find_track (self->rows, weft_track_get_pinnable (self->trace, row->track))
          : NULL;

  if (owner != NULL && row->track.type == WEFT_TRACK_LANE
      && weft_lane_kind_has_flag (weft_trace_get_lane (self->trace, row->track.index).kind,
                                  WEFT_ROWS_COME_FIRST))
    reveal_process (self, row);
  /* A slice's row has no name, so also scroll its thread's row into view. */
  if (owner != NULL)
    weft_view_reveal_row (self, owner);
  if (row != NULL)
    weft_view_reveal_row (self, row);
  if (self->selection.kind >= WEFT_SELECTION_SPAN)
    weft_view_reveal_range (self, (WeftRange){ self->selection.time, self->selection.time });
}

/* The middle of the span if that is visible, else the end that is nearer. */
static gint64
choose_moment (const WeftView *self, const WeftSpan *span)
{
  WeftRange shown = weft_view_get_range (self);
  gint64 start = CLAMP (shown.start, span->range.start, span->range.end);
  gint64 end = CLAMP (shown.end, span->range.start, span->range.end);

  return start + (end - start) / 2;
}

gboolean
weft_view_step_along (WeftView *self, int step)
{
  WeftTrackId track = self->selection.track;
  WeftTrackView view;
  guint64 index;
  WeftSpan span;

  g_return_val_if_fail (step == 1 || step == -1, FALSE);

  if (self->selection.kind != WEFT_SELECTION_SPAN && self->selection.kind != WEFT_SELECTION_TRACK)
    return FALSE;

  view = weft_trace_view_track (self->trace, track);
  index = self->selection.index + (guint64) step;
  if (self->selection.kind == WEFT_SELECTION_TRACK)
    {
      index = weft_track_view_count_before (&view, get_moment (self));
      /* A thread that has exited has one more item than it has spans. */
      if (step < 0)
        index -= weft_span_get (self->trace, track, index - 1, &span) ? 1 : 2;
    }

  for (; weft_span_get (self->trace, track, index, &span); index += (guint64) step)
    if (!weft_span_is_space (&span))
      {
        weft_view_select_span (self, &span, choose_moment (self, &span));
        return TRUE;
      }
  return FALSE;
}

gboolean
weft_view_step_across (WeftView *self, int step)
{
  const WeftRow *from = weft_view_get_selected_row (self);
  const WeftRow *row;
  gint64 time = get_moment (self);
  WeftSpan span;

  g_return_val_if_fail (step == 1 || step == -1, FALSE);

  row = from != NULL ? weft_rows_step (self->rows, from, step)
                     : weft_view_find_row (self, weft_view_get_rows_top (self));
  if (row == NULL)
    return FALSE;
  if (!row->is_heading && weft_span_find (self->trace, row->track, time, &span)
      && !(row->track.type == WEFT_TRACK_LANE && weft_span_is_space (&span)))
    weft_view_select_span (self, &span, time);
  else
    weft_view_select_row (self, row);
  return TRUE;
}

gboolean
weft_selection_find_span (const WeftSelection *self, const WeftTrace *trace, WeftSpan *span)
{
  gint64 length = weft_range_length (self->range);

  if (self->kind == WEFT_SELECTION_SPAN)
    return weft_span_get (trace, self->track, self->index, span);
  return self->kind == WEFT_SELECTION_RANGE && self->has_track && self->is_incident
         && weft_span_find (trace, self->track, self->range.start + length / 2, span)
         && weft_range_length (weft_range_intersect (span->range, self->range))
                > length - length / 20;
}

gboolean
weft_view_go_to_waker (WeftView *self)
{
  WeftSpan selected, woken, source;
  WeftWakeup wakeup;

  if (!weft_selection_find_span (&self->selection, self->trace, &selected)
      || !weft_span_find_woken (self->trace, &selected, &woken))
    return FALSE;
  wakeup = weft_span_get_wakeup (self->trace, &woken);
  if (!weft_wakeup_find_handler (self->trace, &wakeup, &source)
      && !weft_wakeup_find_source (self->trace, &wakeup, &source))
    return FALSE;

  weft_view_select_span (self, &source, wakeup.time);
  self->selection.has_wakeup = TRUE;
  self->selection.wakeup = wakeup;
  return TRUE;
}

gboolean
weft_view_go_to_woken (WeftView *self)
{
  WeftWakeup wakeup = self->selection.wakeup;
  WeftSpan span;

  if (!weft_selection_find_span (&self->selection, self->trace, &span))
    return FALSE;

  /* From a wait, continue from the run that follows it, so that repeated key presses walk down a
   * chain of wake-ups. */
  if (!self->selection.has_wakeup && weft_state_is_waiting (span.state)
      && !weft_span_get (self->trace, span.track, span.index + 1, &span))
    return FALSE;
  if ((!self->selection.has_wakeup
       && !weft_span_find_wakeup_made (self->trace, &span, self->selection.time, &wakeup))
      || !weft_wakeup_find_target (self->trace, &wakeup, &span))
    return FALSE;

  weft_view_select_span (self, &span, wakeup.time);
  return TRUE;
}

void
weft_view_select_marker (WeftView *self, const WeftMarker *marker)
{
  WeftTrackId track;
  gboolean has_track;
  WeftSpan span;

  g_return_if_fail (marker != NULL);

  has_track = weft_marker_get_track (marker, &track);
  /* A crowded CPU is explained from the side of a thread that queued there. */
  if (marker->victim == WEFT_NO_THREAD && marker->intermediary != WEFT_NO_THREAD)
    track = (WeftTrackId){ WEFT_TRACK_THREAD, marker->intermediary };
  if (has_track && track.type == WEFT_TRACK_THREAD
      && weft_span_find (self->trace, track, marker->range.start, &span)
      && span.range.start == marker->range.start && span.range.end == marker->range.end)
    weft_view_select_span (self, &span, span.range.start);
  else
    {
      weft_view_select_range (self, marker->range.end, marker->range.start);
      self->selection.has_track = has_track;
      self->selection.track = track;
    }
  self->selection.has_marker = TRUE;
  self->selection.marker = *marker;
}

gboolean
weft_view_step_marker (WeftView *self, int step)
{
  WeftRange shown = weft_view_get_range (self);
  gint64 time;
  WeftMarker from;
  WeftMarker found;

  g_return_val_if_fail (step == 1 || step == -1, FALSE);

  time = self->selection.kind >= WEFT_SELECTION_SPAN ? self->selection.time
         : step > 0                                  ? shown.start - 1
                                                     : shown.end + 1;
  from = self->selection.has_marker ? self->selection.marker : (WeftMarker){ { time, time } };

  if (self->markers == NULL
      || !weft_markers_step (self->markers, weft_view_get_lane_kinds (self), &from, step, &found))
    return FALSE;
  weft_view_select_marker (self, &found);
  return TRUE;
}
