/* SPDX-License-Identifier: MIT */

#include "import/input/weft-bundle.h"

#include "base/weft-error.h"
#include "import/input/weft-archive.h"

#include <glib/gi18n.h>
#include <linux/magic.h>
#include <sys/vfs.h>

/* tracefs has about ten thousand entries, so these are met only in a folder opened by mistake. */
#define MAX_DEPTH 8
#define MAX_ENTRIES 200000

typedef struct
{
  GArray *members;
  WeftJudgeFunc judge;
  guint64 size;
  gboolean in_member;

  WeftArchive *archive;

  GFile *folder;
  GCancellable *cancellable;
  GQueue paths;
  GInputStream *stream;
} Gatherer;

static void
clear_member (gpointer member)
{
  g_free (((WeftMember *) member)->path);
}

static Gatherer *
gatherer_new (WeftJudgeFunc judge)
{
  Gatherer *self = g_new0 (Gatherer, 1);

  self->judge = judge;
  self->members = g_array_new (FALSE, FALSE, sizeof (WeftMember));
  g_array_set_clear_func (self->members, clear_member);
  return self;
}

static void
gatherer_free (gpointer data)
{
  Gatherer *self = data;

  g_array_unref (self->members);
  g_clear_pointer (&self->archive, weft_archive_free);
  g_queue_clear_full (&self->paths, g_free);
  g_clear_object (&self->stream);
  g_free (self);
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC (Gatherer, gatherer_free)

/* NULL at the end or, with `error` set, on failure. */
static char *
open_next_member (Gatherer *self, GError **error)
{
  g_autofree char *path = NULL;
  g_autoptr (GFile) file = NULL;

  for (const char *name;
       self->archive != NULL && (name = weft_archive_next (self->archive, error)) != NULL;)
    if (self->judge (name) != WEFT_MEMBER_IGNORED)
      return g_strdup (name);
  if ((path = g_queue_pop_head (&self->paths)) == NULL)
    return NULL;

  file = g_file_resolve_relative_path (self->folder, path + 1);
  g_clear_object (&self->stream);
  self->stream = G_INPUT_STREAM (g_file_read (file, self->cancellable, error));
  return self->stream != NULL ? g_steal_pointer (&path) : NULL;
}

static gssize
fill (gpointer data, char *buffer, gsize size, GError **error)
{
  Gatherer *self = data;
  gssize n = 0;

  while (n == 0)
    {
      if (!self->in_member)
        {
          WeftMember member = { open_next_member (self, error), self->size, 0 };

          if (member.path == NULL)
            return *error != NULL ? -1 : 0;
          g_array_append_val (self->members, member);
        }
      n = self->archive != NULL
              ? weft_archive_read (self->archive, buffer, size, error)
              : g_input_stream_read (self->stream, buffer, size, self->cancellable, error);
      self->in_member = n > 0;
    }

  self->size += (guint64) MAX (n, 0);
  g_array_index (self->members, WeftMember, self->members->len - 1).size += (guint64) MAX (n, 0);
  return n;
}

/* Takes `store`, which may be NULL. */
static WeftByteSource *
gather (WeftByteSource *store, GError **error)
{
  if (store != NULL && weft_byte_source_measure (store, error) < 0)
    g_clear_pointer (&store, weft_byte_source_unref);
  return store;
}

WeftByteSource *
weft_bundle_gather_archive (WeftByteSource *archive, WeftJudgeFunc judge, GArray **members,
                            GError **error)
{
  g_autoptr (Gatherer) self = NULL;

  g_return_val_if_fail (archive != NULL, NULL);
  g_return_val_if_fail (judge != NULL, NULL);
  g_return_val_if_fail (members != NULL, NULL);
  g_return_val_if_fail (error == NULL || *error == NULL, NULL);

  self = gatherer_new (judge);
  if ((self->archive = weft_archive_open (archive, error)) == NULL)
    return NULL;
  *members = g_array_ref (self->members);
  return gather (
      weft_byte_source_derive (archive, fill, g_steal_pointer (&self), gatherer_free, error),
      error);
}

typedef struct
{
  GPtrArray *paths;
  guint n_entries;
  GCancellable *cancellable;
} Listing;

/* A folder that cannot be listed is passed over. */
static void
list_folder (Listing *self, GFile *folder, const char *path, guint depth)
{
  g_autoptr (GFileEnumerator) children = g_file_enumerate_children (
      folder, "standard::name,standard::type", G_FILE_QUERY_INFO_NONE, self->cancellable, NULL);
  GFileInfo *info;
  GFile *child;

  while (children != NULL && self->n_entries++ < MAX_ENTRIES
         && g_file_enumerator_iterate (children, &info, &child, self->cancellable, NULL)
         && info != NULL)
    {
      g_autofree char *child_path = g_strconcat (path, "/", g_file_info_get_name (info), NULL);

      if (g_file_info_get_file_type (info) == G_FILE_TYPE_DIRECTORY && depth < MAX_DEPTH)
        list_folder (self, child, child_path, depth + 1);
      else if (g_file_info_get_file_type (info) == G_FILE_TYPE_REGULAR)
        g_ptr_array_add (self->paths, g_steal_pointer (&child_path));
    }
}

static int
compare_paths (gconstpointer a, gconstpointer b)
{
  return strcmp (*(char *const *) a, *(char *const *) b);
}

GPtrArray *
weft_bundle_list_folder (GFile *folder, GCancellable *cancellable, GError **error)
{
  g_autoptr (GPtrArray) paths = g_ptr_array_new_with_free_func (g_free);
  Listing listing = { paths, 0, cancellable };

  g_return_val_if_fail (G_IS_FILE (folder), NULL);
  g_return_val_if_fail (cancellable == NULL || G_IS_CANCELLABLE (cancellable), NULL);
  g_return_val_if_fail (error == NULL || *error == NULL, NULL);

  list_folder (&listing, folder, "", 0);
  if (g_cancellable_set_error_if_cancelled (cancellable, error))
    return NULL;
  if (listing.n_entries > MAX_ENTRIES)
    {
      weft_fail (error, WEFT_ERROR_UNUSABLE, _ ("This folder is too large to be a trace"));
      return NULL;
    }
  g_ptr_array_sort (paths, compare_paths);
  return g_steal_pointer (&paths);
}

/* Reading a live tracefs' pages would consume them, and then block. */
static gboolean
reaches_live_tracefs (const Gatherer *self)
{
  for (const GList *link = self->paths.head; link != NULL; link = link->next)
    {
      g_autofree char *path = g_file_is_native (self->folder)
                                  ? g_strconcat (g_file_peek_path (self->folder), link->data, NULL)
                                  : NULL;
      struct statfs status;

      if (path != NULL && statfs (path, &status) == 0
          && (status.f_type == TRACEFS_MAGIC || status.f_type == DEBUGFS_MAGIC))
        return TRUE;
    }
  return FALSE;
}

WeftByteSource *
weft_bundle_gather_folder (GFile *folder, const GPtrArray *paths, WeftJudgeFunc judge,
                           GArray **members, GCancellable *cancellable, GError **error)
{
  g_autoptr (Gatherer) self = NULL;

  g_return_val_if_fail (G_IS_FILE (folder), NULL);
  g_return_val_if_fail (paths != NULL, NULL);
  g_return_val_if_fail (judge != NULL, NULL);
  g_return_val_if_fail (members != NULL, NULL);
  g_return_val_if_fail (cancellable == NULL || G_IS_CANCELLABLE (cancellable), NULL);
  g_return_val_if_fail (error == NULL || *error == NULL, NULL);

  self = gatherer_new (judge);
  self->folder = folder;
  self->cancellable = cancellable;
  for (guint i = 0; i < paths->len; i++)
    if (judge (paths->pdata[i]) != WEFT_MEMBER_IGNORED)
      g_queue_push_tail (&self->paths, g_strdup (paths->pdata[i]));

  if (reaches_live_tracefs (self))
    {
      weft_fail (error, WEFT_ERROR_UNUSABLE,
                 _ ("This is the running kernel's tracefs. Open its file “trace”, or a copy of its "
                    "pages"));
      return NULL;
    }

  *members = g_array_ref (self->members);
  return gather (
      weft_byte_source_spool (cancellable, fill, g_steal_pointer (&self), gatherer_free, error),
      error);
}
