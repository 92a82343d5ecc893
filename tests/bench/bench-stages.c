/* SPDX-License-Identifier: MIT */

/* Loads on one thread, and prints the milliseconds of each stage of the loader. */

#include "import/loader/weft-loader.h"
#include "import/loader/weft-pipeline.h"

#include <stdio.h>

int
main (int argc, char **argv)
{
  g_autoptr (GFile) file = g_file_new_for_path (argv[argc - 1]);
  gint64 times[WEFT_N_STAGES] = { 0 };
  g_autoptr (WeftTrace) trace =
      weft_load (file, &(WeftLoadOptions){ .n_threads = 1, .stage_times = times }, NULL, NULL);

  for (WeftStage stage = 0; stage < WEFT_N_STAGES; stage++)
    printf ("%.1f\n", (double) times[stage] / G_TIME_SPAN_MILLISECOND);
  return trace == NULL;
}
