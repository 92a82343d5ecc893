/* SPDX-License-Identifier: MIT */

#include "app/weft-export.h"

#include "query/weft-table-writer.h"

#include <glib/gi18n.h>
#include <gtk/gtk.h>

#define MAX_COPIED_ROWS 1000000

typedef struct
{
  WeftExport export;
  GFile *file;
  GFile *input;
  GWeakRef document;
  char *text;
  size_t length;
} Job;

static void
job_free (gpointer data)
{
  Job *self = data;

  self->export.free_data (self->export.data);
  g_clear_object (&self->file);
  g_object_unref (self->input);
  g_weak_ref_clear (&self->document);
  free (self->text);
  g_free (self);
}

static void
write_thread (GTask *task, gpointer source, gpointer data, GCancellable *cancellable)
{
  Job *self = data;
  GError *error = NULL;

  if (self->file == NULL)
    {
      FILE *out = open_memstream (&self->text, &self->length);

      self->export.write (out, self->export.data, &error);
      fclose (out);
    }
  else if (weft_check_not_input (self->file, self->input, &error))
    {
      if (self->export.is_private)
        weft_save_private (self->file, self->export.write, self->export.data, &error);
      else
        weft_save (self->file, self->export.write, self->export.data, cancellable, &error);
    }

  if (error != NULL)
    g_task_return_error (task, error);
  else
    g_task_return_boolean (task, TRUE);
}

static void
written_cb (GObject *source, GAsyncResult *result, gpointer data)
{
  Job *self = data;
  g_autoptr (WeftDocument) document = g_weak_ref_get (&self->document);
  g_autoptr (GError) error = NULL;

  g_application_release (g_application_get_default ());
  if (document == NULL)
    return;
  if (!g_task_propagate_boolean (G_TASK (result), &error))
    {
      weft_document_report (document, self->export.failure, error);
      return;
    }
  if (self->file == NULL)
    gdk_clipboard_set_text (gdk_display_get_clipboard (gdk_display_get_default ()), self->text);
  weft_document_notice (document, self->export.success);
}

void
weft_export (WeftDocument *document, GFile *file, WeftExport export)
{
  GFile *input;
  Job *self;
  g_autoptr (GTask) task = NULL;

  g_return_if_fail (WEFT_IS_DOCUMENT (document));
  g_return_if_fail (file == NULL || G_IS_FILE (file));
  g_return_if_fail (export.write != NULL);

  input = weft_document_get_file (document);
  self = g_memdup2 (&(Job){ export, .input = g_object_ref (input) }, sizeof (Job));
  task = g_task_new (NULL, NULL, written_cb, self);

  g_set_object (&self->file, file);
  g_weak_ref_init (&self->document, document);

  /* Closing the last window must not leave half a file. */
  g_application_hold (g_application_get_default ());
  g_task_set_source_tag (task, weft_export);
  g_task_set_task_data (task, self, job_free);
  g_task_run_in_thread (task, write_thread);
}

static gboolean
write_csv (FILE *out, gpointer data, GError **error)
{
  const WeftTableModel *model = data;

  return weft_table_write (&model->table, model->trace, &WEFT_FILTER_ALL, WEFT_OUTPUT_CSV, out,
                           error);
}

void
weft_export_table (WeftTableModel *model, GFile *file, WeftDocument *document)
{
  g_return_if_fail (WEFT_IS_DOCUMENT (document));
  g_return_if_fail (model != NULL);

  if (file == NULL && model->n_rows > MAX_COPIED_ROWS)
    weft_document_notice (document,
                          _ ("More than a million rows cannot be copied. Save the table instead"));
  else
    weft_export (
        document, file,
        (WeftExport){ write_csv, weft_table_model_ref (model),
                      (GDestroyNotify) weft_table_model_unref,
                      file != NULL ? _ ("The table was saved") : _ ("The table was copied"),
                      _ ("The table cannot be written") });
}

typedef struct
{
  char *headline;
  WeftTableModel *model;
} HeadedTable;

static gboolean
write_headed_table (FILE *out, gpointer data, GError **error)
{
  const HeadedTable *self = data;

  weft_write_csv_text (out, self->headline);
  fputs (self->model != NULL ? "\n\n" : "\n", out);
  return self->model == NULL || write_csv (out, self->model, error);
}

static void
headed_table_free (gpointer data)
{
  HeadedTable *self = data;

  g_clear_pointer (&self->model, weft_table_model_unref);
  g_free (self->headline);
  g_free (self);
}

void
weft_copy_headed_table (const char *headline, WeftTableModel *model, WeftDocument *document)
{
  HeadedTable table = { g_strdup (headline), model != NULL ? weft_table_model_ref (model) : NULL };

  weft_export (document, NULL,
               (WeftExport){ write_headed_table, g_memdup2 (&table, sizeof table),
                             headed_table_free, _ ("The table was copied"),
                             _ ("The table cannot be written") });
}
