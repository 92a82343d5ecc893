/* SPDX-License-Identifier: MIT */

#include "record/tracefs/weft-binary-table.h"

#include "import/binary/weft-dat-profile.h"
#include "import/symbols/weft-symbol-file.h"
#include "import/symbols/weft-symbolizer.h"
#include "model/weft-stack.h"

#include <elfutils/libdwelf.h>

#define MOST_NAMED_FRAMES (1 << 20)
#define MOST_MAPPED_FILES (1 << 20)

typedef struct
{
  guint64 id;
  char *path;
  GString *build_id;
  guint64 inode;
  guint index;  /* among all that were mapped, from 1 */
  guint number; /* among those that have frames, from 1; else 0 */
} Binary;

struct _WeftBinaryTable
{
  GHashTable *by_id;
  GPtrArray *mapped, *used;
  GHashTable *frames;
};

static void
binary_free (gpointer data)
{
  Binary *binary = data;

  g_free (binary->path);
  g_string_free (binary->build_id, TRUE);
  g_free (binary);
}

WeftBinaryTable *
weft_binary_table_new (void)
{
  return g_memdup2 (
      &(WeftBinaryTable){ g_hash_table_new (weft_id_hash, g_int64_equal),
                          g_ptr_array_new_with_free_func (binary_free), g_ptr_array_new (),
                          g_hash_table_new_full (weft_id_hash, g_int64_equal, g_free, NULL) },
      sizeof (WeftBinaryTable));
}

void
weft_binary_table_free (WeftBinaryTable *self)
{
  g_hash_table_unref (self->by_id);
  g_ptr_array_unref (self->mapped);
  g_ptr_array_unref (self->used);
  g_hash_table_unref (self->frames);
  g_free (self);
}

guint
weft_binary_table_add (WeftBinaryTable *self, WeftText path, WeftText build_id, guint64 inode)
{
  guint64 id = weft_id_add_text (weft_id_add_text (weft_id_add (1, inode), path), build_id);
  Binary *binary = g_hash_table_lookup (self->by_id, &id);

  /* perf calls memory that is no file's "//anon". */
  if (path.length == 0 || weft_text_has_prefix (path, "//")
      || (binary == NULL && self->mapped->len == MOST_MAPPED_FILES))
    return 0;
  if (binary != NULL)
    return binary->index;

  binary = g_new (Binary, 1);
  *binary = (Binary){ id, g_strdelimit (g_strndup (path.data, path.length), "\n", '?'),
                      g_string_new_len (build_id.data, (gssize) build_id.length), inode,
                      self->mapped->len + 1 };
  g_hash_table_add (self->by_id, binary);
  g_ptr_array_add (self->mapped, binary);
  return binary->index;
}

guint64
weft_binary_table_make_frame (WeftBinaryTable *self, guint binary, guint64 offset)
{
  Binary *known = self->mapped->pdata[binary - 1];
  guint64 frame;

  if (known->number == 0 && self->used->len == WEFT_MAX_BINARIES)
    return 0;
  if (known->number == 0)
    {
      g_ptr_array_add (self->used, known);
      known->number = self->used->len;
    }

  frame = (guint64) known->number << WEFT_FRAME_OFFSET_BITS | (offset & WEFT_FRAME_OFFSET_MASK);
  if (g_hash_table_size (self->frames) < MOST_NAMED_FRAMES
      && !g_hash_table_contains (self->frames, &frame))
    g_hash_table_add (self->frames, g_memdup2 (&frame, sizeof frame));
  return frame;
}

/* The kernel gives none for what was mapped before the recording. The inode tells whether the path
 * still leads to that file. */
static void
read_build_id (Binary *binary)
{
  g_autoptr (WeftElfFile) file = *binary->path == '/' ? weft_elf_file_open (binary->path) : NULL;
  const void *id;
  gssize length;

  if (file != NULL && file->status.st_ino == binary->inode
      && (length = dwelf_elf_gnu_build_id (file->elf, &id)) > 0)
    g_string_append_len (binary->build_id, id, length);
}

static void
append_names (const WeftBinaryTable *self, GCancellable *cancellable, GString *out)
{
  g_autoptr (WeftSymbolizer) symbolizer =
      weft_symbolizer_new (&(WeftSymbolOptions){ 0 }, cancellable);
  g_autoptr (GString) list = g_string_new (NULL);
  GHashTableIter iter;
  gpointer key;

  for (g_hash_table_iter_init (&iter, self->frames); g_hash_table_iter_next (&iter, &key, NULL);)
    {
      guint64 frame = *(const guint64 *) key;
      const Binary *binary = self->used->pdata[(frame >> WEFT_FRAME_OFFSET_BITS) - 1];

      if (binary->build_id->len == 0)
        continue;
      weft_symbolizer_add_frame (
          symbolizer, g_string_truncate (list, 0), weft_text_of (binary->path),
          weft_text_of_string (binary->build_id), frame & WEFT_FRAME_OFFSET_MASK);
      for (WeftText rest = weft_text_of_string (list); rest.length > 0;)
        {
          WeftText line = weft_text_after (weft_text_split (&rest, '\n'), 1);
          g_autofree char *name = weft_text_dup_utf8 (weft_text_split (&line, '\t'));

          if (!weft_frame_name_is_address (name))
            g_string_append_printf (out, "name %" G_GINT64_MODIFIER "x %s\n", frame, name);
        }
    }
}

void
weft_binary_table_append (WeftBinaryTable *self, gboolean is_local, GCancellable *cancellable,
                          GString *out)
{
  for (guint i = 0; i < self->used->len; i++)
    {
      Binary *binary = self->used->pdata[i];

      if (is_local && binary->build_id->len == 0)
        read_build_id (binary);
      g_string_append (out, binary->build_id->len > 0 ? "binary " : "binary -");
      for (gsize j = 0; j < binary->build_id->len; j++)
        g_string_append_printf (out, "%02x", (guchar) binary->build_id->str[j]);
      g_string_append_printf (out, " %s\n", binary->path);
    }
  if (is_local)
    append_names (self, cancellable, out);
}
