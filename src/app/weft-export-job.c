/* SPDX-License-Identifier: MIT */

#include "app/weft-export-job.h"

#include "report/weft-renamed-trace.h"
#include "report/weft-scene.h"

#include <glib/gi18n.h>

typedef struct
{
  WeftExportJob *job;
  GFile *file;
  gboolean has_caveat;
} Run;

WeftExportJob *
weft_export_job_new (WeftTrace *trace, WeftMarkers *markers, GFile *input)
{
  WeftExportJob *self;

  g_return_val_if_fail (trace != NULL, NULL);
  g_return_val_if_fail (G_IS_FILE (input), NULL);

  self = g_atomic_rc_box_new0 (WeftExportJob);
  self->filter = WEFT_FILTER_ALL;
  self->input = g_object_ref (input);
  self->conversion.trace = weft_trace_ref (trace);
  self->conversion.filter = &self->filter;
  self->conversion.markers =
      markers != NULL && !weft_markers_are_early (markers) ? weft_markers_ref (markers) : NULL;
  self->conversion.cancellable = g_cancellable_new ();
  return self;
}

void
weft_export_job_replace_names (WeftExportJob *self, const WeftView *view,
                               const WeftRowOptions *rows, const WeftIncident *incident)
{
  g_return_if_fail (self->rows == NULL);

  self->view = weft_view_copy_without_rows (view);
  self->rows = weft_row_options_copy (rows);
  self->incident = incident;
  g_clear_pointer (&self->conversion.markers, weft_markers_unref);
}

static void
job_clear (gpointer data)
{
  WeftExportJob *self = data;

  g_clear_pointer (&self->conversion.markers, weft_markers_unref);
  g_clear_pointer (&self->conversion.lanes, g_hash_table_unref);
  weft_trace_unref (self->conversion.trace);
  g_object_unref (self->conversion.cancellable);
  weft_filter_clear (&self->filter);
  weft_view_clear (&self->view);
  g_clear_pointer (&self->rows, weft_row_options_free);
  g_object_unref (self->input);
}

void
weft_export_job_unref (WeftExportJob *self)
{
  g_atomic_rc_box_release_full (self, job_clear);
}

static char *
dup_display_name (GFile *file)
{
  g_autofree char *name = g_file_get_basename (file);

  return g_filename_display_name (name != NULL ? name : "trace");
}

char *
weft_export_job_suggest_name (const WeftExportJob *self)
{
  const char *suffix = weft_export_format_get (self->conversion.format)->suffix;
  g_autofree char *name = dup_display_name (self->input);
  int stem = *name != '\0' ? 1 + (int) strcspn (name + 1, ".") : 0;

  return g_strdup_printf ("%.*s%s%s", stem, name, g_str_has_suffix (name, suffix) ? "-export" : "",
                          suffix);
}

static char *
describe (Run *self, const GPtrArray *files)
{
  g_autofree char *notices =
      weft_conversion_dup_notices (&self->job->conversion, self->file, files);
  g_auto (GStrv) lines = notices != NULL ? g_strsplit (notices, "\n", -1) : NULL;
  g_autofree char *name = dup_display_name (self->file);

  self->has_caveat = notices != NULL;
  return notices != NULL ? g_strjoinv ("\n\n", lines)
                         : g_strdup_printf (_ ("Exported as “%s”"), name);
}

static void
rename_trace (WeftExportJob *self)
{
  g_autoptr (WeftScene) scene = weft_scene_new_for_view (&self->view, self->rows, self->incident,
                                                         self->conversion.cancellable);
  g_autoptr (WeftAliases) aliases = weft_scene_dup_aliases (scene);
  g_autoptr (WeftTrace) original = self->conversion.trace;

  self->conversion.trace = weft_trace_new_renamed (original, aliases);
}

static void
run_thread (GTask *task, gpointer source, gpointer data, GCancellable *cancellable)
{
  Run *self = data;
  GError *error = NULL;
  g_autoptr (GPtrArray) files = NULL;

  if (self->job->rows != NULL)
    rename_trace (self->job);
  files = weft_conversion_save (&self->job->conversion, self->file, self->job->input, &error);
  if (files != NULL)
    g_task_return_pointer (task, describe (self, files), g_free);
  else
    g_task_return_error (task, error);
}

static void
run_free (gpointer data)
{
  Run *self = data;

  weft_export_job_unref (self->job);
  g_object_unref (self->file);
  g_free (self);
}

void
weft_export_job_run_async (WeftExportJob *self, GFile *file, GAsyncReadyCallback callback,
                           gpointer data)
{
  g_return_if_fail (self != NULL);
  g_return_if_fail (G_IS_FILE (file));

  /* The task has no cancellable, so that a late cancellation cannot report failure for a file
   * that was written. */
  g_autoptr (GTask) task = g_task_new (NULL, NULL, callback, data);
  Run run = { g_atomic_rc_box_acquire (self), g_object_ref (file) };

  g_task_set_source_tag (task, weft_export_job_run_async);
  g_task_set_task_data (task, g_memdup2 (&run, sizeof run), run_free);
  g_task_run_in_thread (task, run_thread);
}

char *
weft_export_job_run_finish (GAsyncResult *result, gboolean *has_caveat, GError **error)
{
  g_return_val_if_fail (G_IS_TASK (result), NULL);
  g_return_val_if_fail (error == NULL || *error == NULL, NULL);

  *has_caveat = ((const Run *) g_task_get_task_data (G_TASK (result)))->has_caveat;
  return g_task_propagate_pointer (G_TASK (result), error);
}
