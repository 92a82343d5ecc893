/* SPDX-License-Identifier: MIT */

#include "import/ctf/weft-ctf-folder.h"

#include "import/ctf/weft-ctf-format.h"

#define HEAD_SIZE 1024

/* Reading a pipe would use it up, and so would reading a file of tracefs, which seems empty. */
static gboolean
is_of_trace (GFile *file, GCancellable *cancellable)
{
  g_autoptr (GFileInfo) info = g_file_query_info (file, "standard::type,standard::size",
                                                  G_FILE_QUERY_INFO_NONE, cancellable, NULL);
  g_autoptr (GFileInputStream) stream = NULL;
  char head[HEAD_SIZE];
  gsize length;

  return info != NULL && g_file_info_get_file_type (info) == G_FILE_TYPE_REGULAR
         && g_file_info_get_size (info) > 0
         && (stream = g_file_read (file, cancellable, NULL)) != NULL
         && g_input_stream_read_all (G_INPUT_STREAM (stream), head, sizeof head, &length,
                                     cancellable, NULL)
         && weft_ctf_format.recognize ((WeftText){ head, length });
}

static gboolean
has_file_of_trace (GFile *folder, const char *path, GCancellable *cancellable)
{
  g_autoptr (GFile) file = g_file_resolve_relative_path (folder, path + 1);

  return is_of_trace (file, cancellable);
}

gboolean
weft_ctf_is_metadata (GFile *folder, const char *path, GCancellable *cancellable)
{
  return weft_ctf_format.judge_member (path) == WEFT_MEMBER_TELLING
         && has_file_of_trace (folder, path, cancellable);
}

GFile *
weft_ctf_find_folder (GFile *file, GCancellable *cancellable)
{
  g_autoptr (GFile) folder = g_file_get_parent (file);

  return folder != NULL && weft_ctf_is_metadata (folder, "/metadata", cancellable)
                 && is_of_trace (file, cancellable)
             ? g_steal_pointer (&folder)
             : NULL;
}

/* A stream in LTTng's own folders is kept even with no metadata, so that its loss is reported. */
static gboolean
belongs (GFile *folder, const char *path, GHashTable *traces, GCancellable *cancellable)
{
  g_autofree char *parent = g_path_get_dirname (path);

  return g_hash_table_contains (traces, parent)
         || ((strstr (path, "/ust/") != NULL || g_str_has_suffix (parent, "/kernel"))
             && has_file_of_trace (folder, path, cancellable));
}

void
weft_ctf_keep_files_of_traces (GFile *folder, GPtrArray *paths, GCancellable *cancellable)
{
  g_autoptr (GHashTable) traces = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);

  for (guint i = 0; i < paths->len; i++)
    if (weft_ctf_is_metadata (folder, paths->pdata[i], cancellable))
      g_hash_table_add (traces, g_path_get_dirname (paths->pdata[i]));
  for (guint i = paths->len; i-- > 0;)
    if (!belongs (folder, paths->pdata[i], traces, cancellable))
      g_ptr_array_remove_index (paths, i);
}
