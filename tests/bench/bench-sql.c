/* SPDX-License-Identifier: MIT */

/* Prints the milliseconds of: loading, the slowest of many queries for one thread's states in 10
 * ms, and a GROUP BY over all runs. */

#include "import/loader/weft-loader.h"
#include "query/sql/weft-database.h"

#include <stdio.h>

#define N_QUERIES 200

static double
time_query (WeftDatabase *database, const char *sql)
{
  gint64 start = g_get_monotonic_time ();
  g_autoptr (WeftTableModel) result = weft_database_run (database, &(WeftQuery){ sql }, NULL, NULL);

  g_assert_cmpuint (result->n_rows, >, 0);
  return (double) (g_get_monotonic_time () - start) / G_TIME_SPAN_MILLISECOND;
}

int
main (int argc, char **argv)
{
  g_autoptr (GFile) file = g_file_new_for_path (argv[argc - 1]);
  g_autoptr (GRand) rand = g_rand_new_with_seed (1);
  gint64 start = g_get_monotonic_time ();
  g_autoptr (WeftTrace) trace = weft_load (file, &(WeftLoadOptions){ 0 }, NULL, NULL);
  double load = (double) (g_get_monotonic_time () - start) / G_TIME_SPAN_MILLISECOND, slowest = 0;
  g_autoptr (WeftDatabase) database = weft_database_new (trace, NULL);

  for (int n = 0; n < N_QUERIES;)
    {
      WeftEvent event = weft_trace_get_event (
          trace, (guint64) g_rand_int_range (rand, 0, (gint32) weft_trace_count_events (trace)));
      g_autofree char *sql = g_strdup_printf (
          "SELECT * FROM states WHERE tid = %" G_GINT64_FORMAT " AND end_ns >= %" G_GINT64_FORMAT
          " AND start_ns < %" G_GINT64_FORMAT,
          weft_trace_get_tid (trace, event.thread), event.time, event.time + 10 * WEFT_MS);
      double took;

      if (!weft_trace_is_thread (trace, event.thread))
        continue;
      took = time_query (database, sql);
      slowest = MAX (slowest, took);
      n++;
    }
  printf ("%.2f %.2f %.2f\n", load, slowest, time_query (database, weft_example_queries[0].sql));
  return 0;
}
