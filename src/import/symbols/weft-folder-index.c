/* SPDX-License-Identifier: MIT */

#include "import/symbols/weft-folder-index.h"

#include "import/symbols/weft-symbol-file.h"

#include <fts.h>

struct _WeftFolderIndex
{
  GStringChunk *strings;
  GHashTable *by_build_id, *by_name; /* of GSList */
  GSList *kallsyms;
  const char *unfinished;
};

/* FALSE ends the walk. */
typedef gboolean (*VisitFunc) (const FTSENT *entry, gpointer data);

static int
compare_names (const FTSENT **a, const FTSENT **b)
{
  return strcmp ((*a)->fts_name, (*b)->fts_name);
}

/* Follows links, but never round in a circle. FALSE if it has left something out. */
static gboolean
walk (const char *folder, VisitFunc visit, gpointer data, GCancellable *cancellable)
{
  FTS *tree = fts_open ((char *[]){ (char *) folder, NULL }, FTS_LOGICAL, compare_names);
  gboolean is_whole = TRUE;
  guint n_files = 0;

  if (tree == NULL)
    return TRUE;
  for (FTSENT *entry; (entry = fts_read (tree)) != NULL;)
    {
      if (entry->fts_info == FTS_D && entry->fts_level > WEFT_DEEPEST_SYMBOL_FOLDER)
        {
          fts_set (tree, entry, FTS_SKIP);
          is_whole = FALSE;
        }
      if ((entry->fts_info != FTS_DP && ++n_files > WEFT_MOST_FILES_IN_SYMBOL_FOLDER)
          || g_cancellable_is_cancelled (cancellable)
          || ((entry->fts_info == FTS_D || entry->fts_info == FTS_F) && !visit (entry, data)))
        {
          is_whole = FALSE;
          break;
        }
    }
  fts_close (tree);
  return is_whole;
}

static void
add_path (WeftFolderIndex *self, GHashTable *table, const char *key, char *path)
{
  GSList *paths = g_hash_table_lookup (table, key);

  g_hash_table_steal (table, key);
  g_hash_table_insert (table, g_string_chunk_insert (self->strings, key),
                       g_slist_prepend (paths, path));
}

static gboolean
add_file (const FTSENT *entry, gpointer data)
{
  WeftFolderIndex *self = data;
  gsize suffix = weft_measure_packed_suffix (entry->fts_name);
  g_autofree char *name = g_strndup (entry->fts_name, entry->fts_namelen - suffix);
  g_autoptr (WeftElfFile) file = NULL;
  char *path;

  if (entry->fts_info != FTS_F)
    return TRUE;

  path = g_string_chunk_insert (self->strings, entry->fts_path);
  if (suffix == 0 && (file = weft_elf_file_open (path)) != NULL)
    {
      if (file->build_id != NULL)
        add_path (self, self->by_build_id, file->build_id, path);
    }
  else if (strstr (name, "kallsyms") != NULL || g_str_has_prefix (name, "System.map"))
    self->kallsyms = g_slist_prepend (self->kallsyms, path);
  else
    add_path (self, self->by_name, name, path);
  return TRUE;
}

WeftFolderIndex *
weft_folder_index_new (const char *const *folders, GCancellable *cancellable)
{
  WeftFolderIndex *self = g_new0 (WeftFolderIndex, 1);
  GDestroyNotify free_list = (GDestroyNotify) g_slist_free;

  self->strings = g_string_chunk_new (4096);
  self->by_build_id = g_hash_table_new_full (g_str_hash, g_str_equal, NULL, free_list);
  self->by_name = g_hash_table_new_full (g_str_hash, g_str_equal, NULL, free_list);
  /* From the last, so that the first folder's files head each list. */
  for (guint i = folders != NULL ? g_strv_length ((char **) folders) : 0; i-- > 0;)
    if (!walk (folders[i], add_file, self, cancellable))
      self->unfinished = g_string_chunk_insert (self->strings, folders[i]);
  return self;
}

void
weft_folder_index_free (WeftFolderIndex *self)
{
  g_hash_table_unref (self->by_build_id);
  g_hash_table_unref (self->by_name);
  g_slist_free (self->kallsyms);
  g_string_chunk_free (self->strings);
  g_free (self);
}

const GSList *
weft_folder_index_find_build_id (const WeftFolderIndex *self, const char *build_id)
{
  return g_hash_table_lookup (self->by_build_id, build_id);
}

const GSList *
weft_folder_index_find_name (const WeftFolderIndex *self, const char *name)
{
  return g_hash_table_lookup (self->by_name, name);
}

const GSList *
weft_folder_index_list_kallsyms (const WeftFolderIndex *self)
{
  return self->kallsyms;
}

const char *
weft_folder_index_get_unfinished (const WeftFolderIndex *self)
{
  return self->unfinished;
}

typedef struct
{
  const struct timespec *time;
  gboolean has_changed;
} Watch;

static gboolean
check_age (const FTSENT *entry, gpointer data)
{
  Watch *watch = data;
  struct timespec changed = entry->fts_statp->st_ctim;

  watch->has_changed = changed.tv_sec != watch->time->tv_sec
                           ? changed.tv_sec > watch->time->tv_sec
                           : changed.tv_nsec >= watch->time->tv_nsec;
  return !watch->has_changed;
}

gboolean
weft_folder_has_changed (const char *folder, const struct timespec *time)
{
  Watch watch = { time };

  walk (folder, check_age, &watch, NULL);
  return watch.has_changed;
}
