/* SPDX-License-Identifier: MIT */

#include "app/weft-export.h"

#include "base/weft-save.h"
#include "tables/weft-table-writer.h"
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

static gboolean
write_csv (FILE *out, gpointer data, GError **error)
{
  const WeftSheet *sheet = data;

  return weft_table_write (&sheet->table, sheet->trace, &WEFT_FILTER_ALL, WEFT_OUTPUT_CSV, out,
                           error);
}

static void
write_thread (GTask *task, gpointer source, gpointer data, GCancellable *cancellable)
{
  Export *self = data;
  GError *error = NULL;

  if (self->file != NULL)
    weft_save (self->file, write_csv, self->sheet, cancellable, &error);
  else
    {
      FILE *out = open_memstream (&self->text, &self->length);

      write_csv (out, self->sheet, &error);
      fclose (out);
    }

  if (error != NULL)
    g_task_return_error (task, error);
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
    weft_graph_report (graph, _ ("The table cannot be written"), error);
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

  if (file == NULL && sheet->n_rows > MAX_COPIED_ROWS)
    {
      weft_graph_notice (graph,
                         _ ("More than a million rows cannot be copied. Save the table instead"));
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
