/* SPDX-License-Identifier: MIT */

/* Prints, for each stage of work on a trace, the longest that it went on after a cancel. */

#include "analysis/compare/weft-comparison.h"
#include "analysis/weft-why.h"
#include "export/weft-conversion.h"
#include "import/loader/weft-loader.h"
#include "query/sql/weft-database.h"

#include <stdio.h>

#define N_TRIES 6

typedef struct
{
  GFile *file;
  WeftTrace *trace;
  WeftMarkers *markers;
  GCancellable *cancellable;
  gint64 delay;
  gint64 cancelled_at;
} Trial;

/* What is left to free is not waited for in the window, so it is returned. */
static WeftTrace *
run_stage (const Trial *self, const char *stage)
{
  GCancellable *cancellable = self->cancellable;
  g_autoptr (WeftDatabase) database = weft_database_new (self->trace, NULL);
  g_autoptr (WeftComparison) comparison = NULL;
  g_autoptr (WeftMarkers) markers = NULL;
  g_autoptr (WeftTableModel) model = NULL;

  if (g_str_equal (stage, "load"))
    return weft_load (self->file, &(WeftLoadOptions){ 0 }, cancellable, NULL);
  if (g_str_equal (stage, "markers"))
    markers = weft_markers_find (self->trace, weft_marker_options_new (), NULL, cancellable);
  else if (g_str_equal (stage, "table"))
    model = weft_table_model_collect (&weft_threads_table, self->trace, &WEFT_FILTER_ALL, 3, TRUE,
                                      cancellable);
  else if (g_str_equal (stage, "events"))
    model = weft_event_model_new (self->trace, &WEFT_FILTER_ALL, &(WeftEventQuery){ .text = "x" },
                                  cancellable, NULL);
  else if (g_str_equal (stage, "query"))
    model = weft_database_run (database,
                               &(WeftQuery){ "SELECT state, count(*) FROM states GROUP BY 1" },
                               cancellable, NULL);
  else if (g_str_equal (stage, "compare"))
    comparison = weft_comparison_new (self->markers, self->markers, NULL, cancellable, NULL);
  else
    {
      FILE *out = fopen ("/dev/null", "we");

      g_assert_nonnull (out);
      weft_conversion_write (&(WeftConversion){ self->trace, &WEFT_FILTER_ALL,
                                                .format = g_str_equal (stage, "json")
                                                              ? WEFT_AS_CHROME_JSON
                                                              : WEFT_AS_PERFETTO,
                                                .cancellable = cancellable },
                             out, NULL);
      fclose (out);
    }

  g_debug ("%s gave %s", stage,
           markers != NULL || model != NULL || comparison != NULL ? "an answer" : "nothing");
  return NULL;
}

static gpointer
cancel_later (gpointer data)
{
  Trial *self = data;

  g_usleep ((gulong) self->delay);
  self->cancelled_at = g_get_monotonic_time ();
  g_cancellable_cancel (self->cancellable);
  return NULL;
}

int
main (int argc, char **argv)
{
  static const char *const stages[] = { "load",  "markers", "table", "events",
                                        "query", "compare", "json",  "perfetto" };
  g_autoptr (GFile) file = g_file_new_for_path (argv[argc - 1]);
  gint64 start = g_get_monotonic_time ();
  g_autoptr (WeftTrace) trace = weft_load (file, &(WeftLoadOptions){ 0 }, NULL, NULL);
  gint64 load_time = g_get_monotonic_time () - start;
  g_autoptr (WeftMarkers) markers =
      weft_markers_find (trace, weft_marker_options_new (), NULL, NULL);

  for (gsize stage = 0; stage < G_N_ELEMENTS (stages); stage++)
    {
      gint64 longest = 0;

      /* After a load's time, two thirds of it, and so on down. */
      for (gint64 n = 0, delay = load_time; n < N_TRIES; n++, delay = delay * 2 / 3)
        {
          g_autoptr (GCancellable) cancellable = g_cancellable_new ();
          Trial trial = { file, trace, markers, cancellable, delay };
          GThread *canceller = g_thread_new (NULL, cancel_later, &trial);
          g_autoptr (WeftTrace) partial = run_stage (&trial, stages[stage]);
          gint64 end = g_get_monotonic_time ();

          g_thread_join (canceller);
          longest = MAX (longest, end - trial.cancelled_at);
        }
      printf ("%s %.1f\n", stages[stage], (double) longest / G_TIME_SPAN_MILLISECOND);
    }
  return 0;
}
