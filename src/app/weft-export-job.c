/* SPDX-License-Identifier: MIT */

#include "app/weft-export-job.h"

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
  WeftExportJob *self = g_atomic_rc_box_new0 (WeftExportJob);

  self->filter = WEFT_FILTER_ALL;
  self->input = g_object_ref (input);
  self->conversion.trace = weft_trace_ref (trace);
  self->conversion.filter = &self->filter;
  self->conversion.markers = markers != NULL ? weft_markers_ref (markers) : NULL;
  self->conversion.cancellable = g_cancellable_new ();
  return self;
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
  const char *suffix = weft_conversion_format_get_suffix (self->conversion.format);
  g_autofree char *name = dup_display_name (self->input);
  int stem = *name != '\0' ? 1 + (int) strcspn (name + 1, ".") : 0;

  return g_strdup_printf ("%.*s%s%s", stem, name, g_str_has_suffix (name, suffix) ? "-export" : "",
                          suffix);
}

/* A sandbox is given the chosen file alone. Others beside it would never reach the real folder. */
static gboolean
is_in_document_portal (GFile *file)
{
  g_autoptr (GFile) outside = g_file_new_build_filename (g_get_user_runtime_dir (), "doc", NULL);
  g_autoptr (GFile) inside = g_file_new_for_path ("/run/flatpak/doc");

  return g_file_has_prefix (file, outside) || g_file_has_prefix (file, inside);
}

static gboolean
any_is_larger (const GPtrArray *files, guint64 size)
{
  for (guint i = 0; i < files->len; i++)
    {
      g_autoptr (GFileInfo) info = g_file_query_info (
          files->pdata[i], G_FILE_ATTRIBUTE_STANDARD_SIZE, G_FILE_QUERY_INFO_NONE, NULL, NULL);

      if (info != NULL
          && g_file_info_get_attribute_uint64 (info, G_FILE_ATTRIBUTE_STANDARD_SIZE) > size)
        return TRUE;
    }
  return FALSE;
}

static GString *
add_sentence (GString *text)
{
  return g_string_append (text, text->len > 0 ? "\n\n" : "");
}

static char *
describe (Run *self, const GPtrArray *files, guint64 max_size)
{
  const WeftConversion *conversion = &self->job->conversion;
  g_autofree char *size = g_format_size_full (max_size, G_FORMAT_SIZE_IEC_UNITS);
  g_autofree char *first = dup_display_name (files->pdata[0]);
  g_autofree char *last = dup_display_name (files->pdata[files->len - 1]);
  GString *text = g_string_new (NULL);

  if (files->len > 1)
    g_string_printf (text,
                     _ ("It is larger than %s, so it was split by time into %u files: %s to %s"),
                     size, files->len, first, last);
  if (conversion->format == WEFT_AS_CHROME_JSON && max_size > 0 && any_is_larger (files, max_size))
    g_string_append (
        add_sentence (text),
        conversion->max_size == 0
            ? _ ("It is over the size limit. It was not split, since the sandbox lets Weft write "
                 "only the file that you chose")
            : _ ("A file is over the size limit, since what happens at one time cannot be split"));
  if (conversion->format <= WEFT_AS_PERFETTO
      && weft_trace_get_clock (conversion->trace) == WEFT_CLOCK_TICKS)
    g_string_append (add_sentence (text),
                     _ ("This trace counts ticks. Each is written as a nanosecond"));

  self->has_caveat = text->len > 0;
  if (!self->has_caveat)
    g_string_printf (text, _ ("Exported as “%s”"), first);
  return g_string_free (text, FALSE);
}

static void
run_thread (GTask *task, gpointer source, gpointer data, GCancellable *cancellable)
{
  Run *self = data;
  WeftConversion *conversion = &self->job->conversion;
  guint64 max_size = conversion->max_size;
  g_autoptr (GPtrArray) files = NULL;
  GError *error = NULL;

  if (is_in_document_portal (self->file))
    conversion->max_size = 0;
  files = weft_conversion_save (conversion, self->file, self->job->input, &error);
  if (files != NULL)
    g_task_return_pointer (task, describe (self, files, max_size), g_free);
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
  /* The task does not know of a cancel: one that comes too late must not hide a written file. */
  g_autoptr (GTask) task = g_task_new (NULL, NULL, callback, data);
  Run run = { g_atomic_rc_box_acquire (self), g_object_ref (file) };

  g_task_set_source_tag (task, weft_export_job_run_async);
  g_task_set_task_data (task, g_memdup2 (&run, sizeof run), run_free);
  g_task_run_in_thread (task, run_thread);
}

char *
weft_export_job_run_finish (GAsyncResult *result, gboolean *has_caveat, GError **error)
{
  *has_caveat = ((const Run *) g_task_get_task_data (G_TASK (result)))->has_caveat;
  return g_task_propagate_pointer (G_TASK (result), error);
}
