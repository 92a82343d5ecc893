/* SPDX-License-Identifier: MIT */

/* Replays the inputs that once met a fault or reach code that a fuzzer is slow to, and a seed of
 * each target. They are in found/, as TARGET-NAME. */

#include "weft-fuzz-targets.h"

static void
replay (gconstpointer name)
{
  g_auto (GStrv) words = g_strsplit (name, "-", 2);
  g_autofree char *input = NULL;
  gsize length;

  g_assert_true (g_file_get_contents (
      g_test_get_filename (G_TEST_DIST, "fuzz", "found", name, NULL), &input, &length, NULL));
  weft_fuzz (words[0], (WeftText){ input, length });
}

int
main (int argc, char **argv)
{
  g_autoptr (GDir) found = NULL;
  g_autofree char *folder = NULL;

  g_test_init (&argc, &argv, G_TEST_OPTION_ISOLATE_DIRS, NULL);
  folder = g_test_build_filename (G_TEST_DIST, "fuzz", "found", NULL);
  found = g_dir_open (folder, 0, NULL);
  g_assert_nonnull (found);
  for (const char *name; (name = g_dir_read_name (found)) != NULL;)
    {
      g_autofree char *path = g_strconcat ("/found/", name, NULL);

      g_test_add_data_func_full (path, g_strdup (name), replay, g_free);
    }

  return g_test_run ();
}
