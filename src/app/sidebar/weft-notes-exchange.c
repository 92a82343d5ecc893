/* SPDX-License-Identifier: MIT */

#include "app/sidebar/weft-notes-exchange.h"

#include "app/weft-compat.h"
#include "app/weft-export.h"
#include "notes/weft-notes-file.h"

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
  g_autoptr (WeftMarkerModel) model = data;
  g_autoptr (GError) error = NULL;
  g_autoptr (WeftNotes) notes = g_task_propagate_pointer (G_TASK (result), &error);
  WeftGraph *graph = weft_marker_model_get_graph (model);
  gboolean can_undo;

  if (weft_marker_model_get_notebook (model) == NULL)
    return;
  if (notes == NULL)
    {
      weft_graph_report (graph, _ ("The notes cannot be imported"), error);
      return;
    }

  can_undo = weft_marker_model_import (model, notes);
  weft_graph_offer (graph,
                    g_str_equal (weft_notes_get_fingerprint (notes),
                                 weft_trace_get_fingerprint (weft_marker_model_get_trace (model)))
                        ? _ ("The notes were imported")
                        : _ ("The notes were imported, but are from another trace"),
                    can_undo ? _ ("_Undo") : NULL, can_undo ? "markers.undo" : NULL);
}

void
weft_import_notes (WeftMarkerModel *model, GFile *file)
{
  g_autoptr (GTask) task = g_task_new (NULL, NULL, loaded_cb, g_object_ref (model));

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
weft_export_notes (WeftMarkerModel *model, GFile *file)
{
  WeftNotebook *notebook = weft_marker_model_get_notebook (model);

  if (notebook != NULL)
    weft_export (weft_marker_model_get_graph (model), file,
                 (WeftExport){ write_text,
                               weft_notes_to_string (weft_notebook_get_notes (notebook)), g_free,
                               _ ("The notes were exported"), _ ("The notes cannot be exported") });
}

/* What the user began, and is held back. */
typedef struct
{
  WeftMarkerModel *model;
  GtkWidget *window;
  char *action;
  const char *anyway;
} Leaving;

static void
leaving_clear (gpointer data)
{
  Leaving *self = data;

  g_object_unref (self->model);
  g_object_unref (self->window);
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

  /* The actions are for the tab on show, which may be another by now. */
  if (gtk_widget_get_mapped (GTK_WIDGET (weft_marker_model_get_graph (self->model)))
      && g_action_parse_detailed_name (self->action, &name, &target, NULL))
    gtk_widget_activate_action_variant (self->window, name, target);
  return G_SOURCE_REMOVE;
}

static void
answered_cb (Leaving *self, const char *response)
{
  if (g_str_equal (response, "export"))
    weft_ask_where_to_export_notes (self->model);
  else if (g_str_equal (response, "discard"))
    {
      weft_notebook_write_off (weft_marker_model_get_notebook (self->model));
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
      || weft_marker_model_get_notebook (self->model) != WEFT_NOTEBOOK (notebook))
    {
      if (weft_marker_model_get_notebook (self->model) == WEFT_NOTEBOOK (notebook))
        leave_cb (self);
      leaving_unref (self);
      return;
    }

  dialog = weft_show_message (self->window, _ ("The Notes Are Not Saved"),
                              weft_notebook_get_error (WEFT_NOTEBOOK (notebook))->message,
                              (const char *[]){ "close", _ ("_Cancel"), "discard", self->anyway,
                                                "export", _ ("_Export…"), NULL });
  g_object_set_data_full (dialog, "weft-leaving", self, leaving_unref);
  g_signal_connect_swapped (dialog, "response", G_CALLBACK (answered_cb), self);
}

gboolean
weft_ask_about_unsaved_notes (WeftMarkerModel *model, GtkWidget *window, const char *action,
                              const char *anyway)
{
  WeftNotebook *notebook = weft_marker_model_get_notebook (model);
  Leaving *leaving;

  if (notebook == NULL || !weft_notebook_has_unsaved_work (notebook))
    return FALSE;

  leaving = g_rc_box_new (Leaving);
  *leaving = (Leaving){ g_object_ref (model), g_object_ref (window), g_strdup (action), anyway };
  if (!weft_notebook_retry (notebook, retried_cb, leaving))
    leaving_unref (leaving);
  return TRUE;
}

void
weft_ask_notes_to_import (WeftMarkerModel *model)
{
  weft_choose_file_to_open (GTK_WIDGET (weft_marker_model_get_graph (model)), _ ("Import Notes"),
                            G_FILE_TYPE_REGULAR, (WeftFileChosenFunc) weft_import_notes, model);
}

void
weft_ask_where_to_export_notes (WeftMarkerModel *model)
{
  weft_choose_file_to_save (GTK_WIDGET (weft_marker_model_get_graph (model)),
                            _ ("Export the Notes"), "notes.json",
                            (WeftFileChosenFunc) weft_export_notes, model);
}
