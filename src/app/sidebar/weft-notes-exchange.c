/* SPDX-License-Identifier: MIT */

#include "app/sidebar/weft-notes-exchange.h"

#include "app/weft-compat.h"
#include "app/weft-export.h"
#include "notes/weft-notes-file.h"
#include "notes/weft-sent-notes.h"

#include <glib/gi18n.h>

static void
load_thread (GTask *task, gpointer source, gpointer file, GCancellable *cancellable)
{
  GError *error = NULL;
  WeftNotes *notes = weft_notes_load (file, &error);

  if (notes != NULL)
    g_task_return_pointer (task, notes, (GDestroyNotify) weft_notes_free);
  else
    g_task_return_error (task, error);
}

static void
loaded_cb (GObject *source, GAsyncResult *result, gpointer data)
{
  g_autoptr (WeftDocument) document = data;
  g_autoptr (GError) error = NULL;
  g_autoptr (WeftNotes) notes = g_task_propagate_pointer (G_TASK (result), &error);

  gboolean can_undo;

  if (weft_document_get_notebook (document) == NULL)
    return;
  if (notes == NULL)
    {
      weft_document_report (document, _ ("The notes cannot be imported"), error);
      return;
    }

  can_undo = weft_document_import_notes (document, notes);
  weft_document_send_notice (
      document, &(WeftNotice){ weft_notes_belong_to (notes, weft_document_get_trace (document))
                                   ? _ ("The notes were imported")
                                   : _ ("The notes were imported, but are from another trace"),
                               .offers_undo = can_undo });
}

void
weft_import_notes (WeftDocument *document, GFile *file)
{
  g_autoptr (GTask) task = NULL;

  g_return_if_fail (WEFT_IS_DOCUMENT (document));
  g_return_if_fail (G_IS_FILE (file));

  task = g_task_new (NULL, NULL, loaded_cb, g_object_ref (document));
  g_task_set_source_tag (task, weft_import_notes);
  g_task_set_task_data (task, g_object_ref (file), g_object_unref);
  g_task_run_in_thread (task, load_thread);
}

static gboolean
write_text (FILE *out, gpointer text, GError **error)
{
  fputs (text, out);
  return TRUE;
}

void
weft_export_notes (WeftDocument *document, GFile *file)
{
  g_autoptr (WeftNotes) notes = NULL;

  g_return_if_fail (WEFT_IS_DOCUMENT (document));
  g_return_if_fail (G_IS_FILE (file));

  notes = weft_document_dup_notes (document);
  if (notes != NULL)
    weft_export (document, file,
                 (WeftExport){ write_text, weft_notes_to_string (notes), g_free,
                               _ ("The notes were exported"), _ ("The notes cannot be exported") });
}

/* A close or a reload that waits for the notes to be saved. */
typedef struct
{
  WeftDocument *document;
  GtkWidget *page;
  char *action;
  const char *anyway;
} Leaving;

static void
leaving_clear (gpointer data)
{
  Leaving *self = data;

  g_object_unref (self->document);
  g_object_unref (self->page);
  g_free (self->action);
}

static void
leaving_unref (gpointer self)
{
  g_rc_box_release_full (self, leaving_clear);
}

static gboolean
leave_cb (gpointer data)
{
  const Leaving *self = data;
  g_autoptr (GVariant) target = NULL;
  g_autofree char *name = NULL;

  /* The actions are for the tab visible, which may be another by now. */
  if (gtk_widget_get_mapped (self->page)
      && g_action_parse_detailed_name (self->action, &name, &target, NULL))
    gtk_widget_activate_action_variant (self->page, name, target);
  return G_SOURCE_REMOVE;
}

static void
answered_cb (Leaving *self, const char *response)
{
  if (g_str_equal (response, "export"))
    weft_ask_where_to_export_notes (self->page, self->document);
  else if (g_str_equal (response, "discard"))
    {
      weft_notebook_dismiss_unsaved (weft_document_get_notebook (self->document));
      /* Not while the dialog, which has the window as its parent, is still closing. */
      g_idle_add_full (G_PRIORITY_DEFAULT_IDLE, leave_cb, g_rc_box_acquire (self), leaving_unref);
    }
}

static void
retried_cb (GObject *notebook, GAsyncResult *result, gpointer data)
{
  Leaving *self = data;
  GObject *dialog;

  if (!weft_notebook_has_unsaved_work (WEFT_NOTEBOOK (notebook))
      || weft_document_get_notebook (self->document) != WEFT_NOTEBOOK (notebook))
    {
      if (weft_document_get_notebook (self->document) == WEFT_NOTEBOOK (notebook))
        leave_cb (self);
      leaving_unref (self);
      return;
    }

  dialog = weft_show_message (self->page, _ ("The Notes Are Not Saved"),
                              weft_notebook_get_error (WEFT_NOTEBOOK (notebook))->message,
                              (const char *[]){ "close", _ ("_Cancel"), "discard", self->anyway,
                                                "export", _ ("_Export…"), NULL });
  g_object_set_data_full (dialog, "weft-leaving", self, leaving_unref);
  g_signal_connect_swapped (dialog, "response", G_CALLBACK (answered_cb), self);
}

gboolean
weft_ask_about_unsaved_notes (GtkWidget *page, WeftDocument *document, const char *action,
                              const char *anyway)
{
  WeftNotebook *notebook;
  Leaving *leaving;

  g_return_val_if_fail (WEFT_IS_DOCUMENT (document), FALSE);
  g_return_val_if_fail (GTK_IS_WIDGET (page), FALSE);
  g_return_val_if_fail (action != NULL, FALSE);
  g_return_val_if_fail (anyway != NULL, FALSE);

  notebook = weft_document_get_notebook (document);
  if (notebook == NULL || !weft_notebook_has_unsaved_work (notebook))
    return FALSE;

  leaving = g_rc_box_new (Leaving);
  *leaving = (Leaving){ g_object_ref (document), g_object_ref (page), g_strdup (action), anyway };
  if (!weft_notebook_retry (notebook, retried_cb, leaving))
    leaving_unref (leaving);
  return TRUE;
}

void
weft_ask_notes_to_import (GtkWidget *parent, WeftDocument *document)
{
  g_return_if_fail (WEFT_IS_DOCUMENT (document));
  g_return_if_fail (GTK_IS_WIDGET (parent));

  weft_choose_file_to_open (parent, _ ("Import Notes"), G_FILE_TYPE_REGULAR,
                            (WeftFileChosenFunc) weft_import_notes, document);
}

void
weft_ask_where_to_export_notes (GtkWidget *parent, WeftDocument *document)
{
  g_return_if_fail (WEFT_IS_DOCUMENT (document));
  g_return_if_fail (GTK_IS_WIDGET (parent));

  weft_choose_file_to_save (parent, _ ("Export the Notes"), "notes.json",
                            (WeftFileChosenFunc) weft_export_notes, document);
}
