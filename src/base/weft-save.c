/* SPDX-License-Identifier: MIT */

#include "base/weft-save.h"

#include "base/weft-error.h"

#include <glib/gi18n.h>

typedef struct
{
  GOutputStream *stream;
  GCancellable *cancellable;
  GError *error;
} Sink;

static ssize_t
write_cb (void *data, const char *bytes, size_t size)
{
  Sink *sink = data;

  return sink->error == NULL
                 && g_output_stream_write_all (sink->stream, bytes, size, NULL, sink->cancellable,
                                               &sink->error)
             ? (ssize_t) size
             : 0;
}

gboolean
weft_save (GFile *file, WeftWriteFunc write, gpointer data, GCancellable *cancellable,
           GError **error)
{
  gboolean existed = g_file_query_exists (file, cancellable);
  g_autoptr (GFileOutputStream) stream =
      g_file_replace (file, NULL, FALSE, G_FILE_CREATE_NONE, cancellable, error);
  g_autoptr (GCancellable) abandon = g_cancellable_new ();
  Sink sink = { G_OUTPUT_STREAM (stream), cancellable };
  GError *failure = NULL;
  FILE *out;

  if (stream == NULL)
    return FALSE;

  out = fopencookie (&sink, "w", (cookie_io_functions_t){ .write = write_cb });
  write (out, data, &failure);
  fclose (out);
  if (sink.error != NULL)
    {
      g_clear_error (&failure);
      failure = sink.error;
    }
  if (failure == NULL && g_output_stream_close (sink.stream, NULL, &failure))
    return TRUE;

  /* A cancelled close drops the new content instead of moving it into place. */
  g_cancellable_cancel (abandon);
  g_output_stream_close (sink.stream, abandon, NULL);
  if (!existed)
    g_file_delete (file, NULL, NULL);
  g_propagate_error (error, failure);
  return FALSE;
}

static char *
dup_identity (GFile *file)
{
  g_autoptr (GFileInfo) info =
      g_file_query_info (file, G_FILE_ATTRIBUTE_ID_FILE, G_FILE_QUERY_INFO_NONE, NULL, NULL);

  return info != NULL ? g_file_info_get_attribute_as_string (info, G_FILE_ATTRIBUTE_ID_FILE) : NULL;
}

gboolean
weft_check_not_input (GFile *file, GFile *input, GError **error)
{
  g_autofree char *target = dup_identity (file);
  g_autofree char *source = dup_identity (input);

  return target == NULL || g_strcmp0 (target, source) != 0
         || weft_fail (error, WEFT_ERROR_USAGE, _ ("That would replace the trace itself"));
}
