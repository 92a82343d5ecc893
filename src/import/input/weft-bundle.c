/* SPDX-License-Identifier: MIT */

#include "import/input/weft-bundle.h"

#include "base/weft-error.h"
#include "import/input/weft-archive.h"

#include <glib/gi18n.h>
#include <linux/magic.h>
#include <sys/vfs.h>

/* tracefs has about ten thousand entries, so these are met only in a folder opened by mistake. */
#define MAX_DEPTH 6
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
  guint n_entries;
  gboolean has_format_marker;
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

/* A folder that cannot be listed is passed over. */
static void
list_folder (Gatherer *self, GFile *folder, const char *path, guint depth)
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
      WeftMemberUse use = g_file_info_get_file_type (info) == G_FILE_TYPE_REGULAR
                              ? self->judge (child_path)
                              : WEFT_MEMBER_IGNORED;

      if (g_file_info_get_file_type (info) == G_FILE_TYPE_DIRECTORY && depth < MAX_DEPTH)
        list_folder (self, child, child_path, depth + 1);
      self->has_format_marker |= use == WEFT_MEMBER_TELLING;
      if (use != WEFT_MEMBER_IGNORED)
        g_queue_push_tail (&self->paths, g_steal_pointer (&child_path));
    }
}

static int
compare_paths (gconstpointer a, gconstpointer b, gpointer unused)
{
  return strcmp (a, b);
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
weft_bundle_gather_folder (GFile *folder, WeftJudgeFunc judge, GArray **members,
                           GCancellable *cancellable, GError **error)
{
  g_autoptr (Gatherer) self = NULL;
  const char *refusal;

  g_return_val_if_fail (G_IS_FILE (folder), NULL);
  g_return_val_if_fail (judge != NULL, NULL);
  g_return_val_if_fail (members != NULL, NULL);
  g_return_val_if_fail (cancellable == NULL || G_IS_CANCELLABLE (cancellable), NULL);
  g_return_val_if_fail (error == NULL || *error == NULL, NULL);

  self = gatherer_new (judge);
  self->folder = folder;
  self->cancellable = cancellable;
  list_folder (self, folder, "", 0);
  if (g_cancellable_set_error_if_cancelled (cancellable, error))
    return NULL;

  refusal =
      self->n_entries > MAX_ENTRIES ? _ ("This folder is too large to be a copy of tracefs")
      : !self->has_format_marker
          ? _ ("This folder is not a trace: it has no raw pages with their format files")
      : reaches_live_tracefs (self) ? _ (
            "This is the running kernel's tracefs. Open its file “trace”, or a copy of its pages")
                                    : NULL;
  if (refusal != NULL)
    {
      weft_fail (error, WEFT_ERROR_UNUSABLE, "%s", refusal);
      return NULL;
    }

  g_queue_sort (&self->paths, compare_paths, NULL);
  *members = g_array_ref (self->members);
  return gather (
      weft_byte_source_spool (cancellable, fill, g_steal_pointer (&self), gatherer_free, error),
      error);
}
