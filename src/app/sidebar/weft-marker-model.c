/* SPDX-License-Identifier: MIT */

#include "app/sidebar/weft-marker-model.h"

#include "analysis/weft-rhythm.h"
#include "app/graph/weft-view-memory.h"
#include "app/weft-refresher.h"
#include "app/weft-settings.h"
#include "notes/weft-note-entries.h"

#include <glib/gi18n.h>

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
  WeftMarkers *markers;   /* the earlier ones, and then the new */
  WeftFindings *findings; /* the earlier ones if they still hold */
  GArray *rhythms;
} Job;

struct _WeftMarkerModel
{
  GObject parent_instance;

  WeftGraph *graph;
  WeftRefresher refresher;
  WeftTrace *growing;
  guint growth_timer;
  guint64 n_events_searched;
  gint64 search_start;
  gint64 next_search;

  WeftTrace *trace;
  WeftNotebook *notebook;
  WeftViewMemory *view_memory;
  WeftNotes *inheritance; /* from before a reload */
  gint64 inheritance_start;

  WeftMarkerOptions *asked; /* of the last search that was started */
  const char *asked_hidden_kinds;
  gboolean was_stopped;
  gboolean has_warned; /* of unsaved notes */
  WeftMarkers *markers;
  const char *hidden_kinds;
  WeftFindings *findings;
  GArray *rhythms;
};

G_DEFINE_FINAL_TYPE (WeftMarkerModel, weft_marker_model, G_TYPE_OBJECT)

static guint changed_signal;

static gpointer
prepare (gpointer owner)
{
  WeftMarkerModel *self = owner;
  Job job = { weft_trace_ref (self->growing != NULL ? self->growing : self->trace),
              weft_marker_model_dup_options (self),
              self->growing != NULL ? NULL : self->asked_hidden_kinds };

  self->search_start = g_get_monotonic_time ();
  if (self->growing == NULL && weft_marker_model_get_markers (self) != NULL)
    {
      job.markers = weft_markers_ref (self->markers);
      job.rhythms = g_array_ref (self->rhythms);
      /* A new bookmark leaves the list as it is, and where it is. */
      if (job.hidden_kinds == self->hidden_kinds
          && (weft_marker_options_diff (weft_markers_get_options (self->markers), job.options)
              & ~UNLISTED_KINDS)
                 == 0)
        job.findings = weft_findings_ref (self->findings);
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
  if (job->rhythms == NULL && job->markers != NULL && !weft_markers_are_early (job->markers))
    job->rhythms = weft_find_rhythms (job->trace, cancellable);
}

static void
forget_results (WeftMarkerModel *self)
{
  g_clear_pointer (&self->markers, weft_markers_unref);
  g_clear_pointer (&self->findings, weft_findings_unref);
  g_clear_pointer (&self->rhythms, g_array_unref);
}

static void
apply (gpointer owner, gpointer data, gboolean outdated)
{
  WeftMarkerModel *self = owner;
  Job *job = data;
  gint64 now = g_get_monotonic_time ();

  self->next_search = now + PAUSE_FACTOR * (now - self->search_start);
  forget_results (self);
  self->markers = g_steal_pointer (&job->markers);
  self->findings = g_steal_pointer (&job->findings);
  self->rhythms = g_steal_pointer (&job->rhythms);
  self->hidden_kinds = job->hidden_kinds;
  weft_graph_set_markers (self->graph, self->markers, self->hidden_kinds);
  g_signal_emit (self, changed_signal, 0);
}

static void
job_free (gpointer data)
{
  Job *job = data;

  g_clear_pointer (&job->options, weft_marker_options_free);
  g_clear_pointer (&job->markers, weft_markers_unref);
  g_clear_pointer (&job->findings, weft_findings_unref);
  g_clear_pointer (&job->rhythms, g_array_unref);
  weft_trace_unref (job->trace);
  g_free (job);
}

void
weft_marker_model_search (WeftMarkerModel *self)
{
  self->was_stopped = FALSE;
  g_clear_pointer (&self->asked, weft_marker_options_free);
  self->asked = weft_marker_model_dup_options (self);
  self->asked_hidden_kinds = weft_notes_get_hidden_kinds (weft_notebook_get_notes (self->notebook));
  weft_refresher_stop (&self->refresher);
  weft_refresher_queue (&self->refresher);
  g_signal_emit (self, changed_signal, 0);
}

void
weft_marker_model_stop (WeftMarkerModel *self)
{
  self->was_stopped |= weft_marker_model_is_searching (self);
  weft_refresher_stop (&self->refresher);
  g_signal_emit (self, changed_signal, 0);
}

static void
inherit (WeftMarkerModel *self)
{
  g_autoptr (WeftNotes) notes = g_steal_pointer (&self->inheritance);

  if (notes == NULL
      || g_str_equal (weft_notes_get_fingerprint (notes), weft_trace_get_fingerprint (self->trace)))
    return;
  weft_notes_move_to_new_recording (notes, self->inheritance_start,
                                    weft_trace_get_range (self->trace).start);
  weft_marker_model_import (self, notes);
}

static void
notes_changed_cb (WeftMarkerModel *self)
{
  g_autoptr (WeftMarkerOptions) options = NULL;

  if (self->notebook == NULL || weft_notebook_get_notes (self->notebook) == NULL)
    return;
  if (self->view_memory == NULL)
    {
      self->view_memory = weft_view_memory_new (self->graph, self->notebook);
      inherit (self);
    }

  if (weft_notebook_has_unsaved_work (self->notebook) && !self->has_warned)
    weft_graph_report (self->graph, _ ("The notes cannot be saved"),
                       weft_notebook_get_error (self->notebook));
  self->has_warned = weft_notebook_has_unsaved_work (self->notebook);

  options = weft_marker_model_dup_options (self);
  if (self->asked == NULL || weft_marker_options_diff (self->asked, options) != 0
      || self->asked_hidden_kinds
             != weft_notes_get_hidden_kinds (weft_notebook_get_notes (self->notebook)))
    weft_marker_model_search (self);
  else
    g_signal_emit (self, changed_signal, 0);
}

static void
let_go (WeftMarkerModel *self)
{
  weft_refresher_stop (&self->refresher);
  if (self->notebook != NULL)
    g_signal_handlers_disconnect_by_data (self->notebook, self);
  g_clear_pointer (&self->view_memory, weft_view_memory_free);
  g_clear_object (&self->notebook);
  g_clear_pointer (&self->asked, weft_marker_options_free);
  g_clear_handle_id (&self->growth_timer, g_source_remove);
  weft_set_trace (&self->growing, NULL);
  weft_set_trace (&self->trace, NULL);
}

static gboolean
search_growth_cb (gpointer data)
{
  WeftMarkerModel *self = data;
  guint64 n_events = weft_trace_count_events (self->growing);

  if (self->refresher.running == NULL && n_events > self->n_events_searched
      && g_get_monotonic_time () >= self->next_search)
    {
      self->n_events_searched = n_events;
      weft_refresher_queue (&self->refresher);
    }
  return G_SOURCE_CONTINUE;
}

void
weft_marker_model_set_growing_trace (WeftMarkerModel *self, WeftTrace *trace)
{
  if (trace == self->growing)
    return;

  weft_marker_model_set_trace (self, NULL, NULL);
  weft_set_trace (&self->growing, trace);
  self->n_events_searched = 0;
  self->next_search = 0;
  self->growth_timer = g_timeout_add (LEAST_PAUSE, search_growth_cb, self);
}

void
weft_marker_model_expect_reload (WeftMarkerModel *self)
{
  g_autofree char *text = NULL;

  if (self->view_memory == NULL)
    return;
  weft_view_memory_flush (self->view_memory);
  text = weft_notes_to_string (weft_notebook_get_notes (self->notebook));
  g_clear_pointer (&self->inheritance, weft_notes_free);
  self->inheritance = weft_notes_parse (weft_text_of (text), NULL);
  self->inheritance_start = weft_trace_get_range (self->trace).start;
}

void
weft_marker_model_set_trace (WeftMarkerModel *self, WeftTrace *trace, GFile *file)
{
  if (trace == self->trace && self->growing == NULL)
    return;

  self->was_stopped = FALSE;
  /* The early findings stay until those of the whole trace replace them. */
  if (trace == NULL || trace != self->growing)
    forget_results (self);
  let_go (self);
  weft_set_trace (&self->trace, trace);
  if (trace != NULL)
    {
      self->notebook = weft_notebook_new (weft_trace_get_fingerprint (trace), file);
      g_signal_connect_swapped (self->notebook, "changed", G_CALLBACK (notes_changed_cb), self);
    }
  g_signal_emit (self, changed_signal, 0);
}

WeftMarkerModel *
weft_marker_model_new (WeftGraph *graph)
{
  WeftMarkerModel *self = g_object_new (WEFT_TYPE_MARKER_MODEL, NULL);

  self->graph = g_object_ref (graph);
  return self;
}

gboolean
weft_marker_model_is_searching (WeftMarkerModel *self)
{
  return self->growing == NULL && self->refresher.running != NULL;
}

gboolean
weft_marker_model_was_stopped (WeftMarkerModel *self)
{
  return self->was_stopped;
}

gboolean
weft_marker_model_import (WeftMarkerModel *self, const WeftNotes *notes)
{
  weft_view_memory_restore (self->view_memory, notes, TRUE);
  return weft_notebook_import (self->notebook, notes);
}

WeftGraph *
weft_marker_model_get_graph (WeftMarkerModel *self)
{
  return self->graph;
}

WeftTrace *
weft_marker_model_get_trace (WeftMarkerModel *self)
{
  return self->trace;
}

WeftNotebook *
weft_marker_model_get_notebook (WeftMarkerModel *self)
{
  return self->view_memory != NULL ? self->notebook : NULL;
}

WeftFindings *
weft_marker_model_get_findings (WeftMarkerModel *self)
{
  return self->findings;
}

WeftMarkers *
weft_marker_model_get_markers (WeftMarkerModel *self)
{
  return self->markers != NULL && !weft_markers_are_early (self->markers) ? self->markers : NULL;
}

const GArray *
weft_marker_model_get_rhythms (WeftMarkerModel *self)
{
  return self->rhythms;
}

WeftMarkerOptions *
weft_marker_model_dup_options (WeftMarkerModel *self)
{
  WeftMarkerOptions *options =
      self->notebook != NULL
          ? weft_notes_dup_marker_options (weft_notebook_get_notes (self->notebook))
          : weft_marker_options_new ();

  options->default_budget = g_settings_get_int64 (weft_get_settings (), "wait-budget-ns");
  return options;
}

static void
weft_marker_model_dispose (GObject *object)
{
  let_go (WEFT_MARKER_MODEL (object));
  forget_results (WEFT_MARKER_MODEL (object));
  g_clear_pointer (&WEFT_MARKER_MODEL (object)->inheritance, weft_notes_free);
  g_clear_object (&WEFT_MARKER_MODEL (object)->graph);

  G_OBJECT_CLASS (weft_marker_model_parent_class)->dispose (object);
}

static void
weft_marker_model_class_init (WeftMarkerModelClass *klass)
{
  G_OBJECT_CLASS (klass)->dispose = weft_marker_model_dispose;
  changed_signal = g_signal_new ("changed", G_TYPE_FROM_CLASS (klass), G_SIGNAL_RUN_LAST, 0, NULL,
                                 NULL, NULL, G_TYPE_NONE, 0);
}

static void
weft_marker_model_init (WeftMarkerModel *self)
{
  static const WeftRefresherFuncs funcs = { prepare, work, apply, job_free };

  weft_refresher_init (&self->refresher, &funcs, self);
  g_signal_connect_object (weft_get_settings (), "changed::wait-budget-ns",
                           G_CALLBACK (notes_changed_cb), self, G_CONNECT_SWAPPED);
}
