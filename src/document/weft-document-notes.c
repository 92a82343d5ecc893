/* SPDX-License-Identifier: MIT */

/* The user's notes on the loaded trace. */

#include "document/weft-document-private.h"
#include "notes/weft-note-entries.h"
#include "notes/weft-sent-notes.h"

#include <glib/gi18n.h>

void
weft_document_keep_notes_for_reload (WeftDocument *self)
{
  if (self->notes.view_saver == NULL)
    return;
  weft_view_saver_flush (self->notes.view_saver);
  g_clear_pointer (&self->notes.before_reload, weft_notes_free);
  self->notes.before_reload = weft_notes_copy (weft_notebook_get_notes (self->notes.notebook));
  self->notes.start_before_reload = weft_trace_get_range (self->loaded).start;
}

static void
carry_over_reload (WeftDocument *self)
{
  g_autoptr (WeftNotes) notes = g_steal_pointer (&self->notes.before_reload);

  if (notes == NULL
      || g_str_equal (weft_notes_get_fingerprint (notes),
                      weft_trace_get_fingerprint (self->loaded)))
    return;
  weft_notes_move_to_new_recording (notes, self->notes.start_before_reload,
                                    weft_trace_get_range (self->loaded).start);
  weft_document_import_notes (self, notes);
}

/* From then on the notes are the user's own. */
static void
start_from_included_notes (WeftDocument *self)
{
  g_autoptr (GError) error = NULL;
  g_autoptr (WeftNotes) included =
      weft_notes_are_empty (weft_notebook_get_notes (self->notes.notebook))
          ? weft_trace_dup_included_notes (self->loaded, &error)
          : NULL;

  if (error != NULL)
    weft_document_report (self, _ ("The notes in the excerpt cannot be read"), error);
  if (included == NULL)
    return;
  weft_view_saver_restore (self->notes.view_saver, included, TRUE);
  weft_notebook_start_from (self->notes.notebook, included);
  weft_document_markers_changed (self);
}

static void
notebook_changed_cb (WeftDocument *self)
{
  WeftNotebook *notebook = self->notes.notebook;

  if (weft_notebook_get_notes (notebook) == NULL)
    return;
  if (self->notes.view_saver == NULL)
    {
      self->notes.view_saver = weft_view_saver_new (self, notebook);
      start_from_included_notes (self);
      carry_over_reload (self);
    }

  if (weft_notebook_has_unsaved_work (notebook) && !self->notes.has_warned)
    weft_document_report (self, _ ("The notes cannot be saved"),
                          weft_notebook_get_error (notebook));
  self->notes.has_warned = weft_notebook_has_unsaved_work (notebook);
  weft_document_update_search (self);
}

void
weft_document_open_notes (WeftDocument *self)
{
  g_assert (self->notes.notebook == NULL);

  self->notes.notebook =
      weft_notebook_new (weft_trace_get_fingerprint (self->loaded), weft_document_get_file (self));
  g_signal_connect_swapped (self->notes.notebook, "changed", G_CALLBACK (notebook_changed_cb),
                            self);
}

void
weft_document_close_notes (WeftDocument *self)
{
  if (self->notes.notebook != NULL)
    g_signal_handlers_disconnect_by_data (self->notes.notebook, self);
  g_clear_pointer (&self->notes.view_saver, weft_view_saver_free);
  g_clear_object (&self->notes.notebook);
}

gboolean
weft_document_import_notes (WeftDocument *self, const WeftNotes *notes)
{
  g_return_val_if_fail (WEFT_IS_DOCUMENT (self), FALSE);
  g_return_val_if_fail (notes != NULL, FALSE);
  g_return_val_if_fail (self->notes.view_saver != NULL, FALSE);

  weft_view_saver_restore (self->notes.view_saver, notes, TRUE);
  return weft_notebook_import (self->notes.notebook, notes);
}

WeftNotebook *
weft_document_get_notebook (WeftDocument *self)
{
  g_return_val_if_fail (WEFT_IS_DOCUMENT (self), NULL);

  return self->notes.view_saver != NULL ? self->notes.notebook : NULL;
}

WeftNotes *
weft_document_dup_notes (WeftDocument *self)
{
  WeftNotes *notes;

  g_return_val_if_fail (WEFT_IS_DOCUMENT (self), NULL);

  if (self->notes.view_saver == NULL)
    return NULL;
  weft_view_saver_flush (self->notes.view_saver);
  notes = weft_notes_copy (weft_notebook_get_notes (self->notes.notebook));
  weft_notes_add_landmarks (notes, self->loaded);
  return notes;
}

WeftMarkerOptions *
weft_document_dup_marker_options (WeftDocument *self)
{
  WeftMarkerOptions *options;

  g_return_val_if_fail (WEFT_IS_DOCUMENT (self), NULL);

  options = weft_document_get_notebook (self) != NULL
                ? weft_notes_dup_marker_options (weft_notebook_get_notes (self->notes.notebook))
                : weft_marker_options_new ();
  options->default_budget = self->search.default_budget;
  return options;
}

const char *
weft_document_get_selected_bookmark (WeftDocument *self)
{
  const WeftSelection *selection;

  g_return_val_if_fail (WEFT_IS_DOCUMENT (self), NULL);

  selection = &weft_document_get_view (self)->selection;
  return selection->has_marker && selection->marker.kind->flags & WEFT_MARKERS_USE_BOOKMARKS
             ? selection->marker.note_id
             : NULL;
}
