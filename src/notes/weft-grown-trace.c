/* SPDX-License-Identifier: MIT */

#include "notes/weft-grown-trace.h"

#include "notes/weft-notes-file.h"

#include <fcntl.h>
#include <glib/gstdio.h>

#define GROUP "Trace"
#define N_SAMPLES 64
#define SAMPLE_SIZE 4096
/* A JSON writer overwrites the closing brackets to append an event, so this many bytes at the
 * end are ignored. */
#define IGNORED_TAIL 4

/* 0 unless it is a file that can be read twice. */
static guint64
measure (GFile *file)
{
  GStatBuf status;

  return g_file_peek_path (file) != NULL && g_stat (g_file_peek_path (file), &status) == 0
                 && S_ISREG (status.st_mode)
             ? (guint64) status.st_size
             : 0;
}

/* A checksum of samples from the file's first `size` bytes. */
static char *
dup_checksum (GFile *file, guint64 size)
{
  g_autoptr (GChecksum) checksum = g_checksum_new (G_CHECKSUM_SHA256);
  int fd = g_open (g_file_peek_path (file), O_RDONLY | O_CLOEXEC, 0);
  guint64 length = MIN (size, SAMPLE_SIZE);
  guchar sample[SAMPLE_SIZE];

  if (fd < 0)
    return NULL;
  for (guint64 i = 0; i < N_SAMPLES; i++)
    {
      gssize n = pread (fd, sample, length, (off_t) ((size - length) * i / (N_SAMPLES - 1)));

      g_checksum_update (checksum, sample, MAX (n, 0));
    }
  g_close (fd, NULL);
  return g_strdup (g_checksum_get_string (checksum));
}

static char *
dup_record_path (GFile *file)
{
  g_autofree char *uri = g_file_get_uri (file);
  g_autofree char *name = g_compute_checksum_for_string (G_CHECKSUM_SHA256, uri, -1);

  return g_build_filename (g_get_user_data_dir (), "weft", "recordings", name, NULL);
}

static gboolean
has_notes (const char *fingerprint)
{
  g_autoptr (GFile) file = weft_notes_locate (fingerprint);

  return g_file_query_exists (file, NULL);
}

static void
remember (const char *fingerprint, GFile *file)
{
  guint64 size = measure (file);
  g_autofree char *path = dup_record_path (file), *folder = g_path_get_dirname (path);
  g_autofree char *checksum = size > IGNORED_TAIL ? dup_checksum (file, size - IGNORED_TAIL) : NULL;
  g_autoptr (GKeyFile) record = g_key_file_new ();

  if (checksum == NULL || g_mkdir_with_parents (folder, 0700) != 0)
    return;

  g_key_file_set_string (record, GROUP, "Fingerprint", fingerprint);
  g_key_file_set_uint64 (record, GROUP, "Size", size - IGNORED_TAIL);
  g_key_file_set_string (record, GROUP, "Checksum", checksum);
  g_key_file_save_to_file (record, path, NULL);
}

static char *
dup_shorter_fingerprint (GFile *file)
{
  g_autofree char *path = dup_record_path (file), *then = NULL, *now = NULL;
  g_autoptr (GKeyFile) record = g_key_file_new ();
  guint64 size;

  g_key_file_load_from_file (record, path, G_KEY_FILE_NONE, NULL);
  size = g_key_file_get_uint64 (record, GROUP, "Size", NULL);
  then = g_key_file_get_string (record, GROUP, "Checksum", NULL);
  now = size > 0 && size < measure (file) ? dup_checksum (file, size) : NULL;
  return now != NULL && g_strcmp0 (now, then) == 0
             ? g_key_file_get_string (record, GROUP, "Fingerprint", NULL)
             : NULL;
}

char *
weft_dup_fingerprint_with_notes (const char *fingerprint, GFile *file)
{
  g_autofree char *shorter = NULL;

  g_return_val_if_fail (fingerprint != NULL, NULL);

  if (has_notes (fingerprint))
    remember (fingerprint, file);
  else if ((shorter = dup_shorter_fingerprint (file)) != NULL && has_notes (shorter))
    return g_steal_pointer (&shorter);
  return g_strdup (fingerprint);
}

static gboolean
copy_notes (const char *from, const char *to)
{
  g_autoptr (WeftNotes) earlier = weft_notes_update (from, NULL, NULL);
  g_autoptr (WeftNotes) none = weft_notes_new (to), copy = NULL;
  g_autoptr (GArray) edits = weft_edits_new ();

  for (WeftSection section = 0; earlier != NULL && section < WEFT_N_SECTIONS; section++)
    {
      JsonObjectIter iter;
      const char *key;
      JsonNode *entry;

      for (json_object_iter_init (&iter, weft_notes_get_section (earlier, section));
           json_object_iter_next (&iter, &key, &entry);)
        weft_notes_plan (none, section, key, json_node_dup_object (entry), edits);
    }
  copy = earlier != NULL ? weft_notes_update (to, edits, NULL) : NULL;
  return copy != NULL;
}

void
weft_keep_notes_with_file (const char *fingerprint, GFile *file)
{
  g_autofree char *found = NULL;

  g_return_if_fail (fingerprint != NULL);

  found = weft_dup_fingerprint_with_notes (fingerprint, file);
  if (g_str_equal (found, fingerprint) || copy_notes (found, fingerprint))
    remember (fingerprint, file);
}
