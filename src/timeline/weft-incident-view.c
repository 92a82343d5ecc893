/* SPDX-License-Identifier: MIT */

#include "timeline/weft-incident-view.h"

#include "timeline/weft-navigation.h"

static void
select_range_on (WeftView *self, WeftRange range, WeftTrackId track)
{
  weft_view_select_range (self, range.end, range.start);
  self->selection.has_track = TRUE;
  self->selection.track = track;
}

void
weft_view_select_work (WeftView *self, const WeftWork *work)
{
  WeftTrackId track = { WEFT_TRACK_THREAD, work->thread };
  gboolean has_row = weft_thread_id_is_real (work->thread);
  WeftSpan span;

  if (work->slice.kind == WEFT_SUBJECT_SPAN
          ? weft_span_get (self->trace, work->slice.track, work->slice.index, &span)
          : has_row && weft_span_find (self->trace, track, work->range.start, &span)
                && span.range.start == work->range.start && span.range.end == work->range.end)
    weft_view_select_span (self, &span, span.range.start);
  else if (has_row)
    select_range_on (self, work->range, track);
  else
    weft_view_select_range (self, work->range.end, work->range.start);
}

void
weft_view_select_incident (WeftView *self, const WeftIncident *incident)
{
  const WeftHarm *harm = &incident->harm;

  if (harm->cpu < weft_trace_count_cpus (self->trace)
      && (harm->stopped_trace || harm->kind == WEFT_HARM_SYSTEM
          || harm->work.thread == WEFT_NO_THREAD))
    select_range_on (self, harm->work.range, (WeftTrackId){ WEFT_TRACK_CPU, harm->cpu });
  else
    weft_view_select_work (self, &harm->work);
  self->selection.is_incident = TRUE;
}

void
weft_view_fit_incident (WeftView *self, const WeftIncident *incident)
{
  WeftRange range = incident->harm.work.range;

  if (incident->harm.stopped_trace)
    range.end = MAX (range.end, weft_trace_get_range (self->trace).end);
  weft_view_fit (self, range);
}

static void
add_thread (GArray *threads, WeftThreadId thread)
{
  for (guint i = 0; i < threads->len; i++)
    if (g_array_index (threads, WeftThreadId, i) == thread)
      return;
  if (weft_thread_id_is_real (thread))
    g_array_append_val (threads, thread);
}

GArray *
weft_incident_list_threads (const WeftIncident *self, guint most_of_chain)
{
  GArray *threads = g_array_new (FALSE, FALSE, sizeof (WeftThreadId));
  g_autoptr (GArray) chain =
      self->why != NULL ? weft_why_list_threads (self->why, most_of_chain) : NULL;

  /* Those that the entry names come first, for a small window has no room for the rest. */
  add_thread (threads, self->harm.work.thread);
  add_thread (threads, self->delay.thread);
  add_thread (threads, self->delay.culprit);
  for (guint i = 0; chain != NULL && i < chain->len; i++)
    add_thread (threads, g_array_index (chain, WeftThreadId, i));
  return threads;
}
