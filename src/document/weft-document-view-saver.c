/* SPDX-License-Identifier: MIT */

/* Restores a document's view, thread filter, selection and pinned rows from its notes, and from
 * then on saves them there. */

#include "document/weft-document-private.h"
#include "notes/weft-note-entries.h"
#include "notes/weft-view-notes.h"

#define SAVE_DELAY_MS 400

/* Finds the rows that the notes name. */
typedef struct
{
  WeftTrace *trace;
  WeftNotes *notes;
  gboolean is_forced;
  GArray *pins;
  GArray *gathered;
  WeftSavedSelection saved;
} Job;

struct _WeftViewSaver
{
  WeftDocument *document;
  WeftNotebook *notebook;
  WeftTrace *trace;

  WeftRefresher row_finder;
  WeftNotes *sought_notes;
  gboolean is_forced;
  WeftSavedSelection restored; /* until the search has ended, or something else is selected */

  JsonObject *settings; /* that wait to be saved */
  guint save_source;
  int scroll;
  guint n_gathered;
  gboolean had_selection;
};

static gpointer
prepare (gpointer owner)
{
  WeftViewSaver *self = owner;

  return g_memdup2 (&(Job){ weft_trace_ref (self->trace), weft_notes_copy (self->sought_notes),
                            self->is_forced, g_array_new (FALSE, FALSE, sizeof (WeftTrackId)) },
                    sizeof (Job));
}

static void
work (gpointer data, GCancellable *cancellable)
{
  Job *job = data;

  weft_notes_find_pins (job->notes, job->trace, job->pins, cancellable);
  job->gathered = weft_notes_find_gathered (job->notes, job->trace);
  job->saved = weft_notes_find_selection (job->notes, job->trace, cancellable);
}

static void
select_if_same_cb (const WeftMarker *marker, gpointer data)
{
  WeftView *view = data;
  WeftRange range;

  if (!view->selection.has_marker && weft_view_get_selected_range (view, &range)
      && marker->range.start == range.start && marker->range.end == range.end
      && (marker->victim == WEFT_NO_THREAD
          || marker->victim == weft_view_get_selected_thread (view)))
    weft_view_select_marker (view, marker);
}

/* Makes the restored selection the incident or the marker that it was. */
static void
complete_selection_cb (WeftViewSaver *self)
{
  WeftDocument *document = self->document;
  WeftSavedSelection restored = self->restored;
  WeftRange range;

  if (weft_document_get_markers (document) == NULL || weft_document_is_searching (document))
    return;

  self->restored = (WeftSavedSelection){ 0 };
  if (restored.is_incident)
    weft_document_reopen_incident (document);
  else if (restored.marker_kind != NULL && weft_view_get_selected_range (&document->view, &range))
    {
      weft_markers_query (document->view.markers, WEFT_KIND (restored.marker_kind), range,
                          WEFT_EVERY_MARKER, select_if_same_cb, &document->view);
      weft_document_selection_changed (document);
    }
}

static void
restore_selection (WeftViewSaver *self, const Job *job)
{
  WeftDocument *document = self->document;
  WeftDocumentRows *rows = &document->rows;

  if (job->saved.selection.kind == WEFT_SELECTION_NONE || document->view.trace != job->trace
      || rows->trace != job->trace
      || (!job->is_forced && document->view.selection.kind != WEFT_SELECTION_NONE))
    return;

  g_array_set_size (rows->options->chain, 0);
  g_array_append_vals (rows->options->chain, job->gathered->data, job->gathered->len);
  weft_notes_get_view (job->notes, &(WeftRange){ 0 }, &rows->pending.scroll, &(WeftRowOrder){ 0 });
  /* Somebody else's window, and their trace, had other rows at that height. */
  rows->pending.show_chain = job->is_forced && job->gathered->len > 0;
  rows->pending.reveal_selection = job->is_forced;
  weft_document_queue_rows (document);

  document->view.selection = job->saved.selection;
  weft_document_selection_changed (document);
  self->restored = job->saved;
  complete_selection_cb (self);
}

static void
pin_toggled_cb (WeftViewSaver *self, const WeftTrackId *track, gboolean is_pinned)
{
  g_autofree char *key = NULL;
  g_autoptr (JsonObject) entry = weft_pin_to_entry (self->trace, *track, &key);

  weft_notebook_put (self->notebook, WEFT_SECTION_PINNED, key,
                     is_pinned ? g_steal_pointer (&entry) : NULL);
}

/* Pins that came from another recording, or were made during the load, are saved again with this
 * trace's ids. */
static void
apply (gpointer owner, gpointer data, gboolean outdated)
{
  WeftViewSaver *self = owner;
  const Job *job = data;
  const GArray *pins = self->document->rows.options->pinned;

  weft_document_add_pins (self->document, job->trace, job->pins);
  for (guint i = 0; i < pins->len; i++)
    pin_toggled_cb (self, &g_array_index (pins, WeftTrackId, i), TRUE);
  if (!outdated)
    restore_selection (self, job);
}

static void
job_free (gpointer data)
{
  Job *job = data;

  g_array_unref (job->pins);
  g_clear_pointer (&job->gathered, g_array_unref);
  weft_notes_free (job->notes);
  weft_trace_unref (job->trace);
  g_free (job);
}

/* Unless it is forced, what the user has set in the meantime stays. */
static void
restore_row_choices (WeftDocument *document, const WeftNotes *notes, gboolean force)
{
  const char *filter = weft_notes_get_filter (notes), *typed = document->rows.options->search;
  gboolean has_typed = typed != NULL && *typed != '\0';

  if (has_typed ? force : filter != NULL)
    g_object_set (document, "search", filter != NULL ? filter : "", NULL);

  for (const char *const *name = weft_row_switch_names; *name != NULL; name++)
    {
      gboolean is_on, was_on = weft_notes_get_row_switch (notes, *name);

      g_object_get (document, *name, &is_on, NULL);
      if (is_on != was_on && (was_on || force))
        g_object_set (document, *name, was_on, NULL);
    }
}

void
weft_view_saver_restore (WeftViewSaver *self, const WeftNotes *notes, gboolean force)
{
  WeftDocument *document = self->document;
  WeftRowOrder order = document->rows.options->order;
  WeftRange range;
  int scroll;

  g_clear_pointer (&self->sought_notes, weft_notes_free);
  self->sought_notes = weft_notes_copy (notes);
  self->is_forced = force;
  weft_refresher_queue (&self->row_finder);

  restore_row_choices (document, notes, force);
  if (!weft_notes_get_view (notes, &range, &scroll, &order) || (!force && document->view.zoomed))
    return;
  if (order != document->rows.options->order)
    g_object_set (document, "order", order, NULL);
  weft_document_set_place (document, range, scroll);
}

static void
save_cb (gpointer data)
{
  WeftViewSaver *self = data;
  g_autoptr (JsonObject) settings = g_steal_pointer (&self->settings);

  self->save_source = 0;
  for (const char *const *key = weft_view_setting_keys; *key != NULL; key++)
    weft_notebook_put (self->notebook, WEFT_SECTION_SETTINGS, *key,
                       weft_view_settings_ref_entry (settings, *key));
}

static void
view_changed_cb (WeftViewSaver *self)
{
  const WeftView *view = weft_document_get_view (self->document);

  if (view->trace != self->trace || self->document->rows.trace != self->trace)
    return;
  g_clear_pointer (&self->settings, json_object_unref);
  self->settings = weft_view_to_settings (view, self->document->rows.options);
  if (self->save_source == 0)
    self->save_source = g_timeout_add_once (SAVE_DELAY_MS, save_cb, self);
}

static void
selection_changed_cb (WeftViewSaver *self)
{
  gboolean has_selection = self->document->view.selection.kind != WEFT_SELECTION_NONE;

  self->restored = (WeftSavedSelection){ 0 };
  if (has_selection || self->had_selection)
    view_changed_cb (self);
  self->had_selection = has_selection;
}

static void
check_rows_cb (WeftViewSaver *self)
{
  guint n_gathered = self->document->rows.options->chain->len;

  if (self->scroll != self->document->view.scroll || self->n_gathered != n_gathered)
    view_changed_cb (self);
  self->scroll = self->document->view.scroll;
  self->n_gathered = n_gathered;
}

WeftViewSaver *
weft_view_saver_new (WeftDocument *document, WeftNotebook *notebook)
{
  static const WeftRefresherFuncs funcs = { prepare, work, apply, job_free };
  WeftViewSaver *self = g_new0 (WeftViewSaver, 1);

  self->document = document;
  self->notebook = notebook;
  self->trace = weft_trace_ref (weft_document_get_view (document)->trace);
  weft_refresher_init (&self->row_finder, &funcs, self);
  weft_view_saver_restore (self, weft_notebook_get_notes (notebook), FALSE);

  g_signal_connect_swapped (document, "range-changed", G_CALLBACK (view_changed_cb), self);
  g_signal_connect_swapped (document, "notify::order", G_CALLBACK (view_changed_cb), self);
  g_signal_connect_swapped (document, "notify::search", G_CALLBACK (view_changed_cb), self);
  for (const char *const *name = weft_row_switch_names; *name != NULL; name++)
    {
      g_autofree char *signal = g_strconcat ("notify::", *name, NULL);

      g_signal_connect_swapped (document, signal, G_CALLBACK (view_changed_cb), self);
    }
  g_signal_connect_swapped (document, "view-changed", G_CALLBACK (check_rows_cb), self);
  g_signal_connect_swapped (document, "selection-changed", G_CALLBACK (selection_changed_cb), self);
  g_signal_connect_swapped (document, "markers-changed", G_CALLBACK (complete_selection_cb), self);
  g_signal_connect_swapped (document, "pin-toggled", G_CALLBACK (pin_toggled_cb), self);
  return self;
}

void
weft_view_saver_flush (WeftViewSaver *self)
{
  g_clear_handle_id (&self->save_source, g_source_remove);
  if (self->settings != NULL)
    save_cb (self);
}

void
weft_view_saver_free (WeftViewSaver *self)
{
  g_signal_handlers_disconnect_by_data (self->document, self);

  weft_refresher_stop (&self->row_finder);
  weft_view_saver_flush (self);
  weft_trace_unref (self->trace);
  weft_notes_free (self->sought_notes);
  g_free (self);
}
