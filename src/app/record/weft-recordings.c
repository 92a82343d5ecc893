/* SPDX-License-Identifier: MIT */

#include "app/record/weft-recordings.h"

#include "app/weft-compat.h"
#include "app/weft-export.h"
#include "base/weft-error.h"

#include <glib/gi18n.h>
#include <glib/gstdio.h>

#define COPY_BUFFER_SIZE (64 * 1024)

static GFile *
locate_folder (void)
{
  return g_file_new_build_filename (g_get_user_data_dir (), "weft", "traces", NULL);
}

static gboolean
make_folder (GFile *folder, GError **error)
{
  const char *path = g_file_peek_path (folder);

  if ((g_mkdir_with_parents (path, S_IRWXU) == 0 && g_chmod (path, S_IRWXU) == 0)
      || weft_fail_errno (error, _ ("Cannot make the folder for recordings")))
    return TRUE;

  g_autofree char *name = g_file_get_parse_name (folder);

  g_prefix_error (error, "%s: ", name);
  return FALSE;
}

GFile *
weft_recordings_choose_file (WeftTargetKind target, GError **error)
{
  /* A recording has no file until it ends, so no second is given out twice. */
  static gint64 second;
  g_autoptr (GFile) folder = locate_folder ();

  if (!make_folder (folder, error))
    return NULL;
  for (second = MAX (second + 1, g_get_real_time () / G_USEC_PER_SEC);; second++)
    {
      g_autoptr (GDateTime) time = g_date_time_new_from_unix_local (second);
      g_autofree char *date = g_date_time_format (time, "%Y-%m-%d-%H%M%S");
      g_autofree char *name = g_strconcat (date, "-", weft_target_kind_get_name (target),
                                           weft_target_kind_get_suffix (target), NULL);
      g_autoptr (GFile) file = g_file_get_child (folder, name);

      if (!g_file_query_exists (file, NULL))
        return g_steal_pointer (&file);
    }
}

gboolean
weft_recordings_contain (GFile *file)
{
  g_autoptr (GFile) folder = locate_folder ();

  g_return_val_if_fail (G_IS_FILE (file), FALSE);

  return g_file_has_parent (file, folder);
}

void
weft_recordings_show (GtkWidget *parent)
{
  g_autoptr (GFile) folder = locate_folder ();

  g_return_if_fail (GTK_IS_WIDGET (parent));

  make_folder (folder, NULL);
  weft_show_folder (parent, folder);
}

static gboolean
write_copy (FILE *out, gpointer original, GError **error)
{
  g_autoptr (GInputStream) in = G_INPUT_STREAM (g_file_read (original, NULL, error));
  g_autofree char *buffer = g_malloc (COPY_BUFFER_SIZE);
  gssize length = -1;

  while (in != NULL && !ferror (out)
         && (length = g_input_stream_read (in, buffer, COPY_BUFFER_SIZE, NULL, error)) > 0)
    fwrite (buffer, 1, (size_t) length, out);
  return length >= 0;
}

static void
place_chosen_cb (gpointer document, GFile *file)
{
  weft_export (document, file,
               (WeftExport){ write_copy, g_object_ref (weft_document_get_file (document)),
                             g_object_unref, _ ("The copy was saved"),
                             _ ("The copy cannot be saved"), .is_private = TRUE });
}

void
weft_recordings_save_copy (GtkWidget *parent, WeftDocument *document)
{
  g_autofree char *name = NULL;

  g_return_if_fail (GTK_IS_WIDGET (parent));
  g_return_if_fail (WEFT_IS_DOCUMENT (document));

  name = g_filename_display_basename (g_file_peek_path (weft_document_get_file (document)));
  weft_choose_file_to_save (parent, _ ("Save a Copy"), name, place_chosen_cb, document);
}
