/* SPDX-License-Identifier: MIT */

/* The search for markers and incidents, which runs again whenever the notes change what is to be
 * looked for. */

#include "analysis/weft-rhythm.h"
#include "document/weft-document-private.h"
#include "notes/weft-note-entries.h"
#include "timeline/weft-marker-lane.h"

#define UNLISTED_KINDS (WEFT_MARKERS_ARE_LINES | WEFT_MARKERS_USE_GRID | WEFT_MARKERS_USE_BOOKMARKS)
/* Between searches of a trace that is loading: at least this many milliseconds, and this many times
 * as long as the last one took, so that the load hardly slows. */
#define LEAST_PAUSE 300
#define PAUSE_FACTOR 5

typedef struct
{
  WeftTrace *trace;
  WeftMarkerOptions *options;
  const char *hidden_kinds;
  WeftMarkers *markers;     /* the earlier ones, and then the new */
  WeftFindings *findings;   /* the earlier ones if they still hold */
  WeftIncidents *incidents; /* likewise */
  GArray *rhythms;
} Job;

static gpointer
prepare (gpointer owner)
{
  WeftDocument *self = owner;
  Job job = { weft_trace_ref (self->search.growing != NULL ? self->search.growing : self->loaded),
              weft_document_dup_marker_options (self),
              self->search.growing != NULL ? NULL : self->search.asked_hidden_kinds };

  self->search.start_time = g_get_monotonic_time ();
  if (self->search.growing == NULL && weft_document_get_markers (self) != NULL)
    {
      WeftMarkerFlags changed =
          weft_marker_options_diff (weft_markers_get_options (self->search.markers), job.options)
          & ~UNLISTED_KINDS;

      job.markers = weft_markers_ref (self->search.markers);
      job.rhythms = g_array_ref (self->search.rhythms);
      /* Adding a bookmark must not rebuild or scroll the lists. */
      if (job.hidden_kinds == self->search.hidden_kinds
          && (changed & ~WEFT_MARKERS_USE_DEADLINES) == 0)
        job.findings = weft_findings_ref (self->search.findings);
      if (changed == 0 && self->search.incidents != NULL)
        job.incidents = weft_incidents_ref (self->search.incidents);
    }
  return g_memdup2 (&job, sizeof job);
}

static void
work (gpointer data, GCancellable *cancellable)
{
  Job *job = data;
  g_autoptr (WeftMarkers) earlier = job->markers;

  job->markers =
      weft_markers_find (job->trace, g_steal_pointer (&job->options), earlier, cancellable);
  if (job->markers != NULL && job->findings == NULL)
    job->findings = weft_findings_new (
        job->markers, &WEFT_FILTER_ALL,
        (WeftMarkerKinds){ .without = UNLISTED_KINDS, .hidden = job->hidden_kinds },
        WEFT_MARKERS_USE_BUDGET | WEFT_MARKERS_FOLD_IN_SIDEBAR);
  if (job->markers != NULL && job->incidents == NULL)
    job->incidents = weft_incidents_find (job->markers, cancellable);
  if (job->rhythms == NULL && job->markers != NULL && !weft_markers_are_early (job->markers))
    job->rhythms = weft_find_rhythms (job->trace, cancellable);
}

static void
forget_results (WeftDocument *self)
{
  g_clear_pointer (&self->search.markers, weft_markers_unref);
  g_clear_pointer (&self->search.findings, weft_findings_unref);
  g_clear_pointer (&self->search.incidents, weft_incidents_unref);
  g_clear_pointer (&self->search.rhythms, g_array_unref);
}

static void
put_markers_in_view (WeftDocument *self)
{
  gboolean had_marker = self->view.selection.has_marker;

  if (weft_markers_get_trace (self->search.markers) != self->view.trace)
    return;
  self->view.hidden_kinds = self->search.hidden_kinds;
  weft_view_set_markers (&self->view, self->search.markers);
  if (had_marker)
    weft_document_selection_changed (self);
  else
    weft_document_view_changed (self);
}

static void
apply (gpointer owner, gpointer data, gboolean outdated)
{
  WeftDocument *self = owner;
  Job *job = data;
  gint64 now = g_get_monotonic_time ();

  self->search.next_time = now + PAUSE_FACTOR * (now - self->search.start_time);
  forget_results (self);
  self->search.markers = g_steal_pointer (&job->markers);
  self->search.findings = g_steal_pointer (&job->findings);
  self->search.incidents = g_steal_pointer (&job->incidents);
  self->search.rhythms = g_steal_pointer (&job->rhythms);
  self->search.hidden_kinds = job->hidden_kinds;
  put_markers_in_view (self);
  g_object_notify (G_OBJECT (self), "findings");
  weft_document_markers_changed (self);
}

static void
job_free (gpointer data)
{
  Job *job = data;

  g_clear_pointer (&job->options, weft_marker_options_free);
  g_clear_pointer (&job->markers, weft_markers_unref);
  g_clear_pointer (&job->findings, weft_findings_unref);
  g_clear_pointer (&job->incidents, weft_incidents_unref);
  g_clear_pointer (&job->rhythms, g_array_unref);
  weft_trace_unref (job->trace);
  g_free (job);
}

void
weft_document_init_search (WeftDocument *self)
{
  static const WeftRefresherFuncs funcs = { prepare, work, apply, job_free };

  self->search.default_budget = WEFT_DEFAULT_BUDGET;
  weft_refresher_init (&self->search.refresher, &funcs, self);
}

void
weft_document_start_search (WeftDocument *self)
{
  self->search.was_stopped = FALSE;
  g_clear_pointer (&self->search.asked, weft_marker_options_free);
  self->search.asked = weft_document_dup_marker_options (self);
  self->search.asked_hidden_kinds =
      weft_notes_get_hidden_kinds (weft_notebook_get_notes (self->notes.notebook));
  weft_refresher_stop (&self->search.refresher);
  weft_refresher_queue (&self->search.refresher);
  weft_document_markers_changed (self);
}

void
weft_document_update_search (WeftDocument *self)
{
  WeftNotebook *notebook = weft_document_get_notebook (self);
  g_autoptr (WeftMarkerOptions) options = NULL;

  if (notebook == NULL)
    return;

  options = weft_document_dup_marker_options (self);
  if (self->search.asked == NULL || weft_marker_options_diff (self->search.asked, options) != 0
      || self->search.asked_hidden_kinds
             != weft_notes_get_hidden_kinds (weft_notebook_get_notes (notebook)))
    weft_document_start_search (self);
  else
    weft_document_markers_changed (self);
}

void
weft_document_stop_search (WeftDocument *self)
{
  self->search.was_stopped |= weft_document_is_searching (self);
  weft_refresher_stop (&self->search.refresher);
  weft_document_markers_changed (self);
}

void
weft_document_reset_search (WeftDocument *self, gboolean keep_result)
{
  weft_refresher_stop (&self->search.refresher);
  g_clear_pointer (&self->search.asked, weft_marker_options_free);
  g_clear_handle_id (&self->search.growth_timer, g_source_remove);
  weft_set_trace (&self->search.growing, NULL);
  self->search.was_stopped = FALSE;
  if (!keep_result && self->search.markers != NULL)
    {
      forget_results (self);
      g_object_notify (G_OBJECT (self), "findings");
    }
}

static gboolean
search_growth_cb (gpointer data)
{
  WeftDocument *self = data;
  guint64 n_events = weft_trace_count_events (self->search.growing);

  if (self->search.refresher.running == NULL && n_events > self->search.n_events_searched
      && g_get_monotonic_time () >= self->search.next_time)
    {
      self->search.n_events_searched = n_events;
      weft_refresher_queue (&self->search.refresher);
    }
  return G_SOURCE_CONTINUE;
}

void
weft_document_search_growing_trace (WeftDocument *self, WeftTrace *trace)
{
  g_assert (self->search.growth_timer == 0);

  weft_set_trace (&self->search.growing, trace);
  self->search.n_events_searched = 0;
  self->search.next_time = 0;
  self->search.growth_timer = g_timeout_add (LEAST_PAUSE, search_growth_cb, self);
}

WeftMarkers *
weft_document_find_markers_sync (WeftDocument *self, WeftMarkerOptions *options)
{
  g_return_val_if_fail (WEFT_IS_DOCUMENT (self), NULL);
  g_return_val_if_fail (self->loaded != NULL, NULL);

  forget_results (self);
  self->search.markers = weft_markers_find (self->loaded, options, NULL, NULL);
  put_markers_in_view (self);
  return self->search.markers;
}

gboolean
weft_document_is_searching (WeftDocument *self)
{
  g_return_val_if_fail (WEFT_IS_DOCUMENT (self), FALSE);

  return self->search.growing == NULL && self->search.refresher.running != NULL;
}

gboolean
weft_document_search_was_stopped (WeftDocument *self)
{
  g_return_val_if_fail (WEFT_IS_DOCUMENT (self), FALSE);

  return self->search.was_stopped;
}

WeftFindings *
weft_document_get_findings (WeftDocument *self)
{
  g_return_val_if_fail (WEFT_IS_DOCUMENT (self), NULL);

  return self->search.findings;
}

WeftMarkers *
weft_document_get_markers (WeftDocument *self)
{
  g_return_val_if_fail (WEFT_IS_DOCUMENT (self), NULL);

  return self->search.markers != NULL && !weft_markers_are_early (self->search.markers)
             ? self->search.markers
             : NULL;
}

const GArray *
weft_document_get_rhythms (WeftDocument *self)
{
  g_return_val_if_fail (WEFT_IS_DOCUMENT (self), NULL);

  return self->search.rhythms;
}
