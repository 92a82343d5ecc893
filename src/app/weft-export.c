/* SPDX-License-Identifier: MIT */

#include "app/weft-export.h"

#include "tables/weft-table-writer.h"

#include <errno.h>
#include <glib/gi18n.h>

#define MAX_COPIED_ROWS 1000000

typedef struct
{
  WeftSheet *sheet;
  GFile *file;
  GWeakRef graph;
  char *text;
  size_t length;
} Export;

static void
export_free (gpointer data)
{
  Export *self = data;

  weft_sheet_unref (self->sheet);
  g_clear_object (&self->file);
  g_weak_ref_clear (&self->graph);
  free (self->text);
  g_free (self);
}

static void
write_thread (GTask *task, gpointer source, gpointer data, GCancellable *cancellable)
{
  Export *self = data;
  FILE *out = self->file != NULL ? fopen (g_file_peek_path (self->file), "we")
                                 : open_memstream (&self->text, &self->length);
  GError *error = NULL;
  gboolean failed = out == NULL;

  if (!failed)
    {
      weft_table_write (&self->sheet->table, self->sheet->trace, &WEFT_FILTER_ALL, WEFT_OUTPUT_CSV,
                        out, &error);
      failed = ferror (out);
      failed = fclose (out) != 0 || failed;
    }
  if (error != NULL)
    g_task_return_error (task, error);
  else if (failed)
    g_task_return_new_error (task, G_IO_ERROR, (int) g_io_error_from_errno (errno),
                             _ ("Cannot write the table: %s"), g_strerror (errno));
  else
    g_task_return_boolean (task, TRUE);
}

static void
written_cb (GObject *source, GAsyncResult *result, gpointer data)
{
  Export *self = data;
  g_autoptr (WeftGraph) graph = g_weak_ref_get (&self->graph);
  g_autoptr (GError) error = NULL;

  if (graph == NULL)
    return;
  if (!g_task_propagate_boolean (G_TASK (result), &error))
    weft_graph_notice (graph, error->message);
  else if (self->file != NULL)
    weft_graph_notice (graph, _ ("The table was saved"));
  else
    {
      gdk_clipboard_set_text (gtk_widget_get_clipboard (GTK_WIDGET (graph)), self->text);
      weft_graph_notice (graph, _ ("The table was copied"));
    }
}

void
weft_export_sheet (WeftSheet *sheet, GFile *file, WeftGraph *graph)
{
  g_autoptr (GTask) task = NULL;
  Export *self;

  if (file == NULL ? sheet->n_rows > MAX_COPIED_ROWS : !g_file_is_native (file))
    {
      weft_graph_notice (
          graph, file == NULL
                     ? _ ("More than a million rows cannot be copied. Save the table instead")
                     : _ ("A table can be saved only to a local folder"));
      return;
    }

  self = g_new0 (Export, 1);
  self->sheet = weft_sheet_ref (sheet);
  g_set_object (&self->file, file);
  g_weak_ref_init (&self->graph, graph);
  task = g_task_new (NULL, NULL, written_cb, self);
  g_task_set_source_tag (task, weft_export_sheet);
  g_task_set_task_data (task, self, export_free);
  g_task_run_in_thread (task, write_thread);
}
