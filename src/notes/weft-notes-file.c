/* SPDX-License-Identifier: MIT */

#include "notes/weft-notes-file.h"

#include "base/weft-error.h"

#include <fcntl.h>
#include <glib/gi18n.h>
#include <sys/file.h>
#include <unistd.h>

#define MAX_MEGABYTES 16

static char *
dup_folder (void)
{
  return g_build_filename (g_get_user_data_dir (), "weft", "notes", NULL);
}

GFile *
weft_notes_locate (const char *fingerprint)
{
  g_autofree char *folder = dup_folder ();
  g_autofree char *name = NULL;

  g_return_val_if_fail (fingerprint != NULL, NULL);

  name = g_strconcat (fingerprint, ".json", NULL);
  return g_file_new_build_filename (folder, name, NULL);
}

static gboolean
check_size (gsize size, GError **error)
{
  return size <= MAX_MEGABYTES << 20
         || weft_fail (error, WEFT_ERROR_LIMIT, _ ("Notes may be no larger than %d MB"),
                       MAX_MEGABYTES);
}

WeftNotes *
weft_notes_load (GFile *file, GError **error)
{
  g_autoptr (GFileInputStream) stream = NULL;
  g_autofree char *name = NULL;
  g_autofree char *json = g_malloc ((MAX_MEGABYTES << 20) + 1);
  WeftNotes *self = NULL;
  gsize size;

  g_return_val_if_fail (G_IS_FILE (file), NULL);
  g_return_val_if_fail (error == NULL || *error == NULL, NULL);

  stream = g_file_read (file, NULL, error);
  name = g_file_get_parse_name (file);

  if (stream == NULL)
    return NULL;
  if (g_input_stream_read_all (G_INPUT_STREAM (stream), json, (MAX_MEGABYTES << 20) + 1, &size,
                               NULL, error)
      && check_size (size, error))
    self = weft_notes_parse ((WeftText){ json, size }, error);
  if (self == NULL)
    g_prefix_error (error, "%s: ", name);
  return self;
}

static WeftNotes *
load_own (GFile *file, const char *fingerprint, GError **error)
{
  return g_file_query_exists (file, NULL) ? weft_notes_load (file, error)
                                          : weft_notes_new (fingerprint);
}

static WeftNotes *
update_own (GFile *file, const char *fingerprint, const GArray *edits, GError **error)
{
  g_autoptr (WeftNotes) self = load_own (file, fingerprint, error);
  g_autofree char *json = NULL;

  if (self == NULL)
    return NULL;
  weft_notes_apply (self, edits);
  json = weft_notes_to_string (self);
  return check_size (strlen (json), error)
                 && g_file_set_contents_full (g_file_peek_path (file), json, -1,
                                              G_FILE_SET_CONTENTS_CONSISTENT, 0600, error)
             ? g_steal_pointer (&self)
             : NULL;
}

WeftNotes *
weft_notes_update (const char *fingerprint, const GArray *edits, GError **error)
{
  g_autoptr (GFile) file = NULL;
  g_autofree char *folder = dup_folder ();
  WeftNotes *self;
  int lock;

  g_return_val_if_fail (fingerprint != NULL, NULL);
  g_return_val_if_fail (error == NULL || *error == NULL, NULL);

  file = weft_notes_locate (fingerprint);
  if (edits == NULL || edits->len == 0)
    return load_own (file, fingerprint, error);

  /* The file is replaced as it is written, so it is the folder that is locked. */
  if (g_mkdir_with_parents (folder, 0700) != 0
      || (lock = open (folder, O_RDONLY | O_DIRECTORY | O_CLOEXEC)) < 0)
    {
      weft_fail_errno (error, folder);
      return NULL;
    }
  TEMP_FAILURE_RETRY (flock (lock, LOCK_EX));
  self = update_own (file, fingerprint, edits, error);
  close (lock);
  return self;
}
