/* SPDX-License-Identifier: MIT */

#include "base/weft-memory.h"

#include "base/weft-error.h"

#include <glib/gi18n.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <unistd.h>

/* In a container only the top of `group` may be mounted, which the walk reaches last. */
static guint64
read_lowest_limit (const char *mount, const char *group, const char *file)
{
  g_autofree char *folder = g_strdup (group);
  guint64 lowest = G_MAXUINT64;

  for (char *slash = folder + strlen (folder); slash != NULL; slash = strrchr (folder, '/'))
    {
      g_autofree char *path = NULL, *text = NULL;

      *slash = '\0';
      path = g_build_filename (mount, folder, file, NULL);
      if (g_file_get_contents (path, &text, NULL, NULL) && g_ascii_isdigit (*text))
        lowest = MIN (lowest, g_ascii_strtoull (text, NULL, 10));
    }
  return lowest;
}

guint64
weft_read_cgroup_limit (const char *root)
{
  g_autofree char *path = g_build_filename (root, "proc/self/cgroup", NULL), *text = NULL;
  g_autofree char *unified = g_build_filename (root, "sys/fs/cgroup", NULL);
  g_autofree char *legacy = g_build_filename (unified, "memory", NULL);
  g_auto (GStrv) lines =
      g_strsplit (g_file_get_contents (path, &text, NULL, NULL) ? text : "", "\n", -1);
  guint64 lowest = G_MAXUINT64;

  /* "0::/user.slice" in version 2, and "4:memory:/docker/1f3a" in version 1 */
  for (char **line = lines; *line != NULL; line++)
    {
      g_auto (GStrv) parts = g_strsplit (*line, ":", 3);
      guint64 limit = g_strv_length (parts) < 3 ? G_MAXUINT64
                      : *parts[1] == '\0' ? read_lowest_limit (unified, parts[2], "memory.max")
                      : strstr (parts[1], "memory") != NULL
                          ? read_lowest_limit (legacy, parts[2], "memory.limit_in_bytes")
                          : G_MAXUINT64;

      lowest = MIN (lowest, limit);
    }
  return lowest;
}

static guint64
get_installed (void)
{
  return (guint64) sysconf (_SC_PHYS_PAGES) * (guint64) sysconf (_SC_PAGESIZE);
}

static guint64
get_cgroup_limit (void)
{
  static gsize is_read;
  static guint64 limit;

  if (g_once_init_enter (&is_read))
    {
      limit = weft_read_cgroup_limit ("/");
      g_once_init_leave (&is_read, TRUE);
    }
  return limit;
}

static guint64
get_data_limit (void)
{
  struct rlimit limit = { RLIM_INFINITY };

  getrlimit (RLIMIT_DATA, &limit);
  return limit.rlim_cur != RLIM_INFINITY ? limit.rlim_cur : G_MAXUINT64;
}

gsize
weft_get_memory_allowance (void)
{
  guint64 installed = get_installed (), of_data = get_data_limit (),
          of_cgroup = get_cgroup_limit ();

  return (gsize) (MIN (MIN (installed, G_MAXSIZE), MIN (of_data, of_cgroup)) / 3);
}

/* A size in /proc/self/status, or 0 if it is not known. A trial allocation would work too, but
 * could make other threads' allocations fail. */
static guint64
read_status_size (const char *label)
{
  g_autofree char *status = NULL;
  const char *line = g_file_get_contents ("/proc/self/status", &status, NULL, NULL)
                         ? strstr (status, label)
                         : NULL;

  return line != NULL ? g_ascii_strtoull (line + strlen (label), NULL, 10) * 1024 : 0;
}

gboolean
weft_check_memory_left (double allowances, GError **error)
{
  guint64 wanted = (guint64) ((double) weft_get_memory_allowance () * allowances);
  guint64 of_data = get_data_limit (), of_cgroup = get_cgroup_limit ();

  /* A cgroup is charged for mapped files too, but the kernel takes those back before it kills. */
  return ((of_data == G_MAXUINT64 || read_status_size ("\nVmData:") + wanted <= of_data)
          && (of_cgroup >= get_installed ()
              || read_status_size ("\nRssAnon:") + wanted <= of_cgroup))
         || weft_fail (error, WEFT_ERROR_LIMIT, _ ("There is not enough memory"));
}

gpointer
weft_sparse_alloc (gsize size)
{
  gpointer memory = mmap (NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);

  if (memory == MAP_FAILED)
    g_error ("Cannot allocate %" G_GSIZE_FORMAT " bytes", size);
  return memory;
}

void
weft_sparse_free (gpointer memory, gsize size)
{
  g_return_if_fail (memory != NULL);

  munmap (memory, size);
}
