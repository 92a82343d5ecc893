/* SPDX-License-Identifier: MIT */

#include "app/weft-notes-exchange.h"

#include "app/weft-compat.h"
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

  if (weft_marker_model_get_notebook (model) == NULL)
    return;
  if (notes == NULL)
    {
      weft_graph_report (graph, _ ("The notes cannot be imported"), error);
      return;
    }

  weft_marker_model_import (model, notes);
  weft_graph_offer (graph,
                    g_str_equal (weft_notes_get_fingerprint (notes),
                                 weft_trace_get_fingerprint (weft_marker_model_get_trace (model)))
                        ? _ ("The notes were imported")
                        : _ ("The notes were imported, but are from another trace"),
                    _ ("_Undo"), "markers.undo");
}

void
weft_import_notes (WeftMarkerModel *model, GFile *file)
{
  g_autoptr (GTask) task = g_task_new (NULL, NULL, loaded_cb, g_object_ref (model));

  g_task_set_source_tag (task, weft_import_notes);
  g_task_set_task_data (task, g_object_ref (file), g_object_unref);
  g_task_run_in_thread (task, load_thread);
}

static void
saved_cb (GObject *file, GAsyncResult *result, gpointer data)
{
  g_autoptr (WeftGraph) graph = data;
  g_autoptr (GError) error = NULL;

  if (g_file_replace_contents_finish (G_FILE (file), result, NULL, &error))
    weft_graph_notice (graph, _ ("The notes were exported"));
  else
    weft_graph_report (graph, _ ("The notes cannot be exported"), error);
}

void
weft_export_notes (WeftMarkerModel *model, GFile *file)
{
  WeftNotebook *notebook = weft_marker_model_get_notebook (model);
  char *json = notebook != NULL ? weft_notes_to_string (weft_notebook_get_notes (notebook)) : NULL;
  g_autoptr (GBytes) bytes = json != NULL ? g_bytes_new_take (json, strlen (json)) : NULL;

  if (bytes != NULL)
    g_file_replace_contents_bytes_async (file, bytes, NULL, FALSE, G_FILE_CREATE_NONE, NULL,
                                         saved_cb,
                                         g_object_ref (weft_marker_model_get_graph (model)));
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
