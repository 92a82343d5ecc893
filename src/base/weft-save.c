/* SPDX-License-Identifier: MIT */

#include "base/weft-save.h"

#include "base/weft-error.h"
#include "base/weft-scratch.h"

#include <fcntl.h>
#include <glib/gi18n.h>
#include <glib/gstdio.h>

#define MAX_LINKS 8
/* As deep as a copy of tracefs keeps the files that are read: instances/NAME/events/SYSTEM/EVENT.
 */
#define MAX_FOLDER_DEPTH 6

struct _WeftDraft
{
  GFile *file; /* NULL once it is published */
  gboolean is_private;
};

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

static gboolean
write_and_close (GFileOutputStream *stream, WeftWriteFunc write, gpointer data,
                 GCancellable *cancellable, GError **error)
{
  Sink sink = { G_OUTPUT_STREAM (stream), cancellable };
  FILE *out = fopencookie (&sink, "w", (cookie_io_functions_t){ .write = write_cb });
  GError *failure = NULL;

  write (out, data, &failure);
  fclose (out);
  /* The stream knows the cause, where the writer saw only that something failed. */
  if (sink.error != NULL)
    {
      g_clear_error (&failure);
      failure = sink.error;
    }
  g_output_stream_close (sink.stream, NULL, failure == NULL ? &failure : NULL);
  return weft_propagate_if_error (failure, error);
}

/* Saving replaces the target of a symbolic link, not the link. */
static GFile *
follow_links (GFile *file)
{
  g_autofree char *path = g_file_is_native (file) ? realpath (g_file_peek_path (file), NULL) : NULL;

  return path != NULL ? g_file_new_for_path (path) : g_object_ref (file);
}

gboolean
weft_check_replaceable (GFile *file, GError **error)
{
  g_autoptr (GFileInfo) info = NULL;

  g_return_val_if_fail (G_IS_FILE (file), FALSE);
  g_return_val_if_fail (error == NULL || *error == NULL, FALSE);

  info =
      g_file_query_info (file, G_FILE_ATTRIBUTE_STANDARD_TYPE "," G_FILE_ATTRIBUTE_ACCESS_CAN_WRITE,
                         G_FILE_QUERY_INFO_NONE, NULL, NULL);
  if (info != NULL && g_file_info_get_file_type (info) == G_FILE_TYPE_DIRECTORY)
    return weft_fail (error, WEFT_ERROR_UNUSABLE, _ ("A folder has that name"));
  return info == NULL || !g_file_info_has_attribute (info, G_FILE_ATTRIBUTE_ACCESS_CAN_WRITE)
         || g_file_info_get_attribute_boolean (info, G_FILE_ATTRIBUTE_ACCESS_CAN_WRITE)
         || weft_fail (error, WEFT_ERROR_UNUSABLE, _ ("The file is read-only"));
}

/* Writes an O_TMPFILE and links it only when complete, so a killed process leaves nothing behind.
 * Closes `fd`. */
static gboolean
write_unnamed (int fd, GFile *place, WeftWriteFunc write, gpointer data, GCancellable *cancellable,
               GError **error)
{
  g_autofree char *path = weft_dup_path_of_descriptor (fd);
  g_autoptr (GFile) file = g_file_new_for_path (path);
  g_autoptr (GFileOutputStream) stream =
      g_file_append_to (file, G_FILE_CREATE_NONE, cancellable, error);
  gboolean is_written = stream != NULL && write_and_close (stream, write, data, cancellable, error)
                        && (weft_name_file (fd, g_file_peek_path (place))
                            || weft_fail_errno (error, _ ("Cannot make a file in that folder")));

  g_close (fd, NULL);
  return is_written;
}

/* g_file_replace() is not atomic for a new file or for one with hard links: it writes those in
 * place. */
static WeftDraft *
write_draft (GFile *file, gboolean is_private, WeftWriteFunc write, gpointer data,
             GCancellable *cancellable, GError **error)
{
  g_autoptr (GFile) target = NULL;
  g_autoptr (GFile) folder = NULL;
  g_autofree char *name = g_strdup_printf (".weft-%08x%08x", g_random_int (), g_random_int ());
  g_autoptr (GFile) place = NULL;
  g_autoptr (GFileOutputStream) stream = NULL;
  g_autoptr (WeftDraft) self = NULL;
  GError *failure = NULL;
  int fd;

  g_return_val_if_fail (G_IS_FILE (file), NULL);
  g_return_val_if_fail (write != NULL, NULL);
  g_return_val_if_fail (cancellable == NULL || G_IS_CANCELLABLE (cancellable), NULL);
  g_return_val_if_fail (error == NULL || *error == NULL, NULL);

  target = follow_links (file);
  folder = g_file_get_parent (target);
  place = g_file_get_child (folder != NULL ? folder : target, name);
  fd = folder != NULL && g_file_is_native (folder)
           ? g_open (g_file_peek_path (folder), O_TMPFILE | O_WRONLY | O_CLOEXEC,
                     is_private ? S_IRUSR | S_IWUSR : DEFFILEMODE)
           : -1;
  /* NFS and the document portal have no unnamed files. */
  if (fd < 0
      && (stream = g_file_create (place, is_private ? G_FILE_CREATE_PRIVATE : G_FILE_CREATE_NONE,
                                  cancellable, &failure))
             == NULL)
    {
      /* Its message would name the draft, which means nothing to the user. */
      const char *cause = strrchr (failure->message, ':');

      g_set_error (error, failure->domain, failure->code, _ ("Cannot make a file in that folder%s"),
                   cause != NULL ? cause : "");
      g_error_free (failure);
      return NULL;
    }

  self = g_memdup2 (&(WeftDraft){ g_object_ref (place), is_private }, sizeof *self);
  return (fd >= 0 ? write_unnamed (fd, place, write, data, cancellable, error)
                  : write_and_close (stream, write, data, cancellable, error))
             ? g_steal_pointer (&self)
             : NULL;
}

WeftDraft *
weft_draft_write (GFile *file, WeftWriteFunc write, gpointer data, GCancellable *cancellable,
                  GError **error)
{
  return write_draft (file, FALSE, write, data, cancellable, error);
}

/* The new content must be on the disk before the old is given up. */
static void
prepare_to_replace (const WeftDraft *draft, GFile *target)
{
  GStatBuf old;
  int fd;

  if (!g_file_is_native (target) || g_stat (g_file_peek_path (target), &old) != 0
      || (fd = g_open (g_file_peek_path (draft->file), O_RDONLY | O_CLOEXEC, 0)) < 0)
    return;
  if (!draft->is_private)
    fchmod (fd, old.st_mode & ACCESSPERMS);
  g_fsync (fd);
  g_close (fd, NULL);
}

gboolean
weft_draft_publish (WeftDraft *self, GFile *file, GError **error)
{
  g_autoptr (GFile) target = NULL;

  g_return_val_if_fail (self != NULL, FALSE);
  g_return_val_if_fail (self->file != NULL, FALSE);
  g_return_val_if_fail (G_IS_FILE (file), FALSE);
  g_return_val_if_fail (error == NULL || *error == NULL, FALSE);

  target = follow_links (file);
  prepare_to_replace (self, target);
  if (!g_file_move (self->file, target, G_FILE_COPY_OVERWRITE, NULL, NULL, NULL, error))
    return FALSE;
  g_clear_object (&self->file);
  return TRUE;
}

void
weft_draft_free (WeftDraft *self)
{
  if (self->file != NULL)
    g_file_delete (self->file, NULL, NULL);
  g_clear_object (&self->file);
  g_free (self);
}

gboolean
weft_file_is_in_document_portal (GFile *file)
{
  g_autoptr (GFile) outside = g_file_new_build_filename (g_get_user_runtime_dir (), "doc", NULL);
  g_autoptr (GFile) inside = g_file_new_for_path ("/run/flatpak/doc");

  return g_file_has_prefix (file, outside) || g_file_has_prefix (file, inside);
}

/* /dev/stdout and /dev/fd/3 lead through /proc to a file that the shell has opened. */
static gboolean
is_descriptor (GFile *file)
{
  g_autofree char *path = g_file_get_path (file);

  for (guint i = 0; path != NULL && i < MAX_LINKS; i++)
    {
      g_autofree char *folder = g_path_get_dirname (path), *real = realpath (folder, NULL);
      g_autofree char *target = g_file_read_link (path, NULL);

      if (real == NULL || target == NULL)
        return FALSE;
      if (g_str_has_prefix (real, "/proc/") && g_str_has_suffix (real, "/fd"))
        return TRUE;
      g_free (path);
      path = g_canonicalize_filename (target, real);
    }
  return FALSE;
}

gboolean
weft_file_is_stream (GFile *file)
{
  g_return_val_if_fail (G_IS_FILE (file), FALSE);

  return g_file_query_file_type (file, G_FILE_QUERY_INFO_NONE, NULL) == G_FILE_TYPE_SPECIAL
         || is_descriptor (file);
}

static gboolean
save (GFile *file, gboolean is_private, WeftWriteFunc write, gpointer data,
      GCancellable *cancellable, GError **error)
{
  g_autoptr (GFileOutputStream) stream = NULL;
  g_autoptr (WeftDraft) draft = NULL;

  g_return_val_if_fail (G_IS_FILE (file), FALSE);
  g_return_val_if_fail (write != NULL, FALSE);
  g_return_val_if_fail (cancellable == NULL || G_IS_CANCELLABLE (cancellable), FALSE);
  g_return_val_if_fail (error == NULL || *error == NULL, FALSE);

  if (weft_file_is_stream (file))
    return (stream = g_file_append_to (file, G_FILE_CREATE_NONE, cancellable, error)) != NULL
           && write_and_close (stream, write, data, cancellable, error);
  return weft_check_replaceable (file, error)
         && (draft = write_draft (file, is_private, write, data, cancellable, error)) != NULL
         && weft_draft_publish (draft, file, error);
}

gboolean
weft_save (GFile *file, WeftWriteFunc write, gpointer data, GCancellable *cancellable,
           GError **error)
{
  return save (file, FALSE, write, data, cancellable, error);
}

gboolean
weft_save_private (GFile *file, WeftWriteFunc write, gpointer data, GError **error)
{
  return save (file, TRUE, write, data, NULL, error);
}

static char *
dup_file_id (GFile *file)
{
  g_autoptr (GFileInfo) info =
      g_file_query_info (file, G_FILE_ATTRIBUTE_ID_FILE, G_FILE_QUERY_INFO_NONE, NULL, NULL);

  return info != NULL ? g_file_info_get_attribute_as_string (info, G_FILE_ATTRIBUTE_ID_FILE) : NULL;
}

static gboolean
contains_file_id (GFile *file, const char *identity, guint depth)
{
  g_autofree char *own = dup_file_id (file);
  g_autoptr (GFileEnumerator) children = NULL;
  GFile *child;

  if (g_strcmp0 (own, identity) == 0)
    return TRUE;
  if (depth > 0
      && g_file_query_file_type (file, G_FILE_QUERY_INFO_NONE, NULL) == G_FILE_TYPE_DIRECTORY)
    children = g_file_enumerate_children (file, G_FILE_ATTRIBUTE_STANDARD_NAME,
                                          G_FILE_QUERY_INFO_NONE, NULL, NULL);
  while (children != NULL && g_file_enumerator_iterate (children, NULL, &child, NULL, NULL)
         && child != NULL)
    if (contains_file_id (child, identity, depth - 1))
      return TRUE;
  return FALSE;
}

gboolean
weft_check_not_input (GFile *file, GFile *input, GError **error)
{
  g_autofree char *target = NULL;

  g_return_val_if_fail (G_IS_FILE (file), FALSE);
  g_return_val_if_fail (G_IS_FILE (input), FALSE);
  g_return_val_if_fail (error == NULL || *error == NULL, FALSE);

  target = dup_file_id (file);
  return target == NULL || !contains_file_id (input, target, MAX_FOLDER_DEPTH)
         || weft_fail (error, WEFT_ERROR_USAGE, _ ("That would replace the trace itself"));
}
