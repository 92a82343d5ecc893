/* SPDX-License-Identifier: MIT */

#include "analysis/markers/weft-marker-search.h"
#include "analysis/weft-priority.h"
#include "model/weft-task.h"

#include <glib/gi18n.h>

#define CRITICAL_BUDGETS 10

static int
compare_worst_first (gconstpointer a, gconstpointer b)
{
  return weft_marker_is_worse (b, a) - weft_marker_is_worse (a, b);
}

void
weft_marker_search_warn (WeftMarkerSearch *self, char *caveat)
{
  if (self->caveat == NULL)
    self->caveat = caveat;
  else
    g_free (caveat);
}

/* If anybody waits for background work, that wait has a marker of its own. */
static gboolean
befell_background_work (const WeftMarkerSearch *self, const WeftMarker *marker)
{
  WeftThreadId thread = marker->victim != WEFT_NO_THREAD ? marker->victim : marker->intermediary;

  return self->kind->flags & WEFT_MARKERS_USE_BUDGET && weft_thread_id_is_real (thread)
         && weft_trace_is_thread (self->trace, thread)
         && weft_thread_get_urgency (self->trace, thread, marker->range.start)
                == WEFT_URGENCY_BACKGROUND;
}

void
weft_marker_search_add (WeftMarkerSearch *self, WeftMarker marker)
{
  if (self->found->len == WEFT_MAX_MARKERS)
    {
      g_array_sort (self->found, compare_worst_first);
      g_array_set_size (self->found, WEFT_MAX_MARKERS / 2);
      weft_marker_search_warn (self,
                               g_strdup_printf (_ ("There are more than %s markers of the kind "
                                                   "“%s”, so the lesser ones are left out"),
                                                weft_format_count (WEFT_MAX_MARKERS).text,
                                                weft_marker_kind_get_title (self->kind)));
    }

  marker.kind = self->kind;
  if (befell_background_work (self, &marker))
    marker.severity = WEFT_SEVERITY_INFO;
  if (marker.detail != NULL)
    marker.detail = g_string_chunk_insert_const (self->texts, marker.detail);
  if (marker.note_id != NULL)
    marker.note_id = g_string_chunk_insert_const (self->texts, marker.note_id);
  g_array_append_val (self->found, marker);
}

WeftSeverity
weft_marker_search_get_severity (const WeftMarkerSearch *self, gint64 cost)
{
  return cost / CRITICAL_BUDGETS >= self->budget ? WEFT_SEVERITY_CRITICAL : WEFT_SEVERITY_WARNING;
}

static gboolean
may_have_long_span (const WeftMarkerSearch *self, const WeftStateSummary *summary, guint states)
{
  for (WeftState state = 0; state < WEFT_N_STATES; state++)
    if (states >> state & 1 && summary->time[state] > self->budget
        && (!weft_state_is_waiting (state) || summary->peak > self->budget))
      return TRUE;
  return FALSE;
}

/* Skips each group of spans whose summary shows that it has no long one. */
static gboolean
next_long_item (const WeftMarkerSearch *self, WeftRangeIter *iter, guint states, WeftPiece *piece)
{
  while (weft_range_iter_next (iter, piece))
    {
      iter->resolution = WEFT_RESOLUTION_COARSEST;
      if (weft_range_length (piece->range) <= self->budget)
        continue;
      if (piece->summary == NULL && states >> (WeftStateValue){ piece->value }.state & 1)
        return TRUE;
      if (piece->summary != NULL && may_have_long_span (self, piece->summary, states))
        weft_range_iter_retake (iter, piece, weft_range_length (piece->range) - 1);
    }
  return FALSE;
}

static void
search_long_spans (WeftMarkerSearch *self, gboolean of_tasks, guint states, WeftSpanFunc func,
                   gpointer data)
{
  for (WeftTrackId track = { WEFT_TRACK_THREAD, 0 };
       self->budget > 0 && track.index < weft_trace_count_threads (self->trace)
       && weft_marker_search_should_continue (self);
       track.index++)
    {
      WeftTrackView view = weft_trace_view_track (self->trace, track);
      WeftRangeIter iter = weft_range_iter (&view, WEFT_RANGE_ALL, WEFT_RESOLUTION_COARSEST);
      WeftPiece piece;
      WeftSpan span;

      if (of_tasks ? weft_trace_get_task (self->trace, track.index) == NULL
                   : !weft_trace_is_thread (self->trace, track.index))
        continue;

      while (next_long_item (self, &iter, states, &piece))
        if (weft_marker_search_should_continue (self)
            && weft_span_get (self->trace, track, piece.index, &span)
            && weft_span_can_be_trusted (&span, self->trace))
          func (self, &span, data);
    }
}

void
weft_marker_search_long_spans (WeftMarkerSearch *self, guint states, WeftSpanFunc func,
                               gpointer data)
{
  g_return_if_fail (states != 0);
  g_return_if_fail (func != NULL);

  search_long_spans (self, FALSE, states, func, data);
}

void
weft_marker_search_long_task_spans (WeftMarkerSearch *self, guint states, WeftSpanFunc func,
                                    gpointer data)
{
  g_return_if_fail (states != 0);
  g_return_if_fail (func != NULL);

  search_long_spans (self, TRUE, states, func, data);
}
