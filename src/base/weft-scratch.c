/* SPDX-License-Identifier: MIT */

#include "base/weft-scratch.h"

#include "base/weft-error.h"

#include <errno.h>
#include <fcntl.h>
#include <glib/gi18n.h>
#include <glib/gstdio.h>

#include <unistd.h>

char *
weft_dup_cache_folder (void)
{
  return g_build_filename (g_get_user_cache_dir (), "weft", NULL);
}

static int
open_in (const char *folder)
{
  g_autofree char *path = g_build_filename (folder, "weft-XXXXXX", NULL);
  int fd;

  if (g_mkdir_with_parents (folder, 0700) != 0)
    return -1;
  /* Only an O_TMPFILE can be linked later, but NFS lacks it, so fall back to an unlinked file. */
  if ((fd = open (folder, O_TMPFILE | O_RDWR | O_CLOEXEC, 0600)) < 0
      && (fd = g_mkstemp_full (path, O_RDWR | O_CLOEXEC, 0600)) >= 0)
    g_unlink (path);
  return fd;
}

int
weft_open_in_cache_folder (void)
{
  g_autofree char *cache = weft_dup_cache_folder ();

  return open_in (cache);
}

int
weft_open_unnamed_file (GError **error)
{
  int fd = weft_open_in_cache_folder ();

  g_return_val_if_fail (error == NULL || *error == NULL, -1);

  /* The temporary folder is often a tmpfs, so it is only the fallback. */
  if (fd < 0 && (fd = open_in (g_get_tmp_dir ())) < 0)
    weft_fail_errno (error, _ ("Cannot make a temporary file"));
  return fd;
}

char *
weft_dup_path_of_descriptor (int fd)
{
  g_return_val_if_fail (fd >= 0, NULL);

  return g_strdup_printf ("/proc/self/fd/%d", fd);
}

gboolean
weft_name_file (int fd, const char *path)
{
  g_autofree char *own = weft_dup_path_of_descriptor (fd);

  return linkat (AT_FDCWD, own, AT_FDCWD, path, AT_SYMLINK_FOLLOW) == 0;
}
