/* SPDX-License-Identifier: MIT */

/* Prints a line for on CPU and one for off CPU, each with two times in milliseconds: until the pane
 * has a flame graph to draw, at worst among the whole trace and random ranges, and for the whole
 * trace's complete tree. A kind that the trace lacks gives 0. */

#include "import/loader/weft-loader.h"
#include "timeline/weft-flame-layout.h"

#include <stdio.h>

#define N_RANGES 10
#define N_ROUNDS 3
#define WIDTH 1920

static double
time_flame (WeftTrace *trace, WeftFlameStacks stacks, WeftRange range, gboolean may_prune)
{
  gint64 least = G_MAXINT64;

  for (guint i = 0; i < N_ROUNDS; i++)
    {
      gint64 start = g_get_monotonic_time ();
      g_autoptr (WeftFlame) flame = weft_flame_new (
          &(WeftFlameSource){ trace, &(WeftFilter){ range }, .may_prune = may_prune }, NULL, stacks,
          NULL, NULL, NULL);

      if (flame == NULL)
        return 0;
      g_array_unref (weft_flame_lay_out (flame, WEFT_ROOT_NODE, WIDTH));
      least = MIN (least, g_get_monotonic_time () - start);
    }
  return (double) least / G_TIME_SPAN_MILLISECOND;
}

int
main (int argc, char **argv)
{
  g_autoptr (GFile) file = g_file_new_for_path (argv[1]);
  g_autoptr (WeftTrace) trace = weft_load (file, &(WeftLoadOptions){ 0 }, NULL, NULL);
  g_autoptr (GRand) rand = g_rand_new_with_seed (1);

  if (trace == NULL)
    return 1;
  for (WeftFlameStacks stacks = WEFT_FLAME_ON_CPU; stacks <= WEFT_FLAME_OFF_CPU; stacks++)
    {
      WeftRange whole = weft_trace_get_range (trace);
      double slowest = time_flame (trace, stacks, whole, TRUE);

      for (guint i = 0; i < N_RANGES; i++)
        {
          gint64 half = weft_range_length (whole) / 2;
          double time = time_flame (
              trace, stacks,
              (WeftRange){ whole.start + (gint64) (g_rand_double (rand) * (double) half),
                           whole.end - (gint64) (g_rand_double (rand) * (double) half) },
              TRUE);

          slowest = MAX (slowest, time);
        }
      printf ("%.1f %.1f\n", slowest, time_flame (trace, stacks, whole, FALSE));
    }
  return 0;
}
