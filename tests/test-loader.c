/* SPDX-License-Identifier: MIT */

#include "analysis/markers/weft-findings.h"
#include "timeline/weft-marker-lane.h"
#include "timeline/weft-picture.h"
#include "weft-simulator.h"
#include "weft-test.h"

static WeftTrace *
load (GFile *file, gsize batch_size, guint n_threads)
{
  g_autoptr (GError) error = NULL;
  WeftTrace *trace =
      weft_load (file, &(WeftLoadOptions){ .read.batch_size = batch_size, .n_threads = n_threads },
                 NULL, &error);

  g_assert_no_error (error);
  return trace;
}

static GFile *
simulate (GRand *rand, WeftSimulation simulation)
{
  g_autofree char *text = weft_simulate (rand, simulation);

  return weft_test_write ("simulated", weft_text_of (text));
}

static void
test_chunked_equals_serial (void)
{
  g_autoptr (GRand) rand = weft_test_rand_new ();

  for (guint round = 0; round < 12; round++)
    {
      g_autoptr (GFile) file = simulate (rand, (WeftSimulation){ 3, 6, 1500, .untidy = TRUE });
      g_autoptr (WeftTrace) serial = load (file, 1 << 20, 1);
      g_autoptr (WeftTrace) chunked =
          load (file, (gsize) g_rand_int_range (rand, 1, 2 << round), 4);
      g_autofree char *problems = weft_test_dup_problems (serial);

      g_assert_true (weft_trace_has_problem (serial, WEFT_PROBLEM_LOST_EVENTS));
      weft_assert_same_history (serial, chunked);
      weft_assert_problems (chunked, problems);
      for (guint64 i = 0; i < weft_trace_count_events (serial); i++)
        g_assert_cmpuint (weft_trace_get_event (serial, i).place, ==,
                          weft_trace_get_event (chunked, i).place);
    }
}

static void
test_any_number_of_threads_reads_pages_alike (void)
{
  for (const char *const *name = (const char *const[]){ "forms-v6.dat.zst", "forms-v7-zstd.dat",
                                                        "lost-record.dat.zst", NULL };
       *name != NULL; name++)
    {
      g_autoptr (GFile) file = weft_test_find (*name);
      g_autoptr (WeftTrace) serial = load (file, 0, 1);
      g_autofree char *problems = weft_test_dup_problems (serial);

      for (guint n_threads = 2; n_threads <= 32; n_threads *= 4)
        {
          g_autoptr (WeftTrace) parallel = load (file, (gsize) 40000 / n_threads, n_threads);

          weft_assert_same_history (serial, parallel);
          weft_assert_problems (parallel, problems);
        }
    }
}

static void
test_shuffled_equals_sorted (void)
{
  g_autoptr (GRand) rand = weft_test_rand_new ();

  for (gint32 reach = 2; reach < 5000; reach *= 7)
    {
      g_autofree char *text =
          weft_simulate (rand, (WeftSimulation){ 3, 6, 1500, .distinct_times = TRUE });
      g_autoptr (WeftTrace) sorted = weft_test_load_text (text);
      g_auto (GStrv) lines = g_strsplit (text, "\n", -1);
      g_autofree char *shuffled = NULL;
      g_autoptr (WeftTrace) trace = NULL;
      g_autoptr (GFile) file = NULL;

      for (gint32 i = 1; i < 1500; i++)
        {
          gint32 other = g_rand_int_range (rand, MAX (i - reach, 0), i + 1);
          char *line = lines[i];

          lines[i] = lines[other];
          lines[other] = line;
        }
      shuffled = g_strjoinv ("\n", lines);
      file = weft_test_write ("shuffled", weft_text_of (shuffled));
      trace = load (file, 4096, 3);
      weft_assert_same_history (sorted, trace);
    }
}

static void
test_sorting_keeps_ties_in_file_order (void)
{
  g_autoptr (WeftTrace) trace = weft_test_load_text (SWITCH (0, "200", 7, "S", 8) SWITCH (
      0, "200", 8, "S", 9) SWITCH (0, "100", 0, "R", 7) SWITCH (0, "200", 9, "S", 0));

  weft_assert_rows (trace, "runs", WEFT_UNKNOWN, "tid exact", "7 1; 8 1; 9 1");
}

static void
cancel_half_way (WeftTrace *trace, double fraction, gpointer cancellable)
{
  if (fraction > 0.5)
    g_cancellable_cancel (cancellable);
}

static void
test_cancel_keeps_what_was_read (void)
{
  g_autoptr (GRand) rand = weft_test_rand_new ();
  g_autoptr (GFile) file = simulate (rand, (WeftSimulation){ 2, 5, 4000 });
  g_autoptr (GCancellable) cancellable = g_cancellable_new ();
  WeftLoadOptions options = { .read.batch_size = 4096,
                              .progress = cancel_half_way,
                              .progress_data = cancellable };
  g_autoptr (WeftTrace) trace = weft_load (file, &options, cancellable, NULL);

  weft_assert_problems (trace, "cancelled*1");
  g_assert_cmpuint (weft_trace_count_events (trace), >, 1900);
  g_assert_cmpuint (weft_trace_count_events (trace), <, 2500);
}

typedef struct
{
  GAsyncQueue *traces;
  guint n_pictures;
  _Atomic guint n_offered; /* orders the threads where ThreadSanitizer can see it */
} Viewer;

static gpointer
paint_until_told (gpointer data)
{
  Viewer *viewer = data;
  g_autoptr (WeftPainter) painter = weft_painter_new (NULL);
  g_autoptr (WeftRowOptions) options = weft_row_options_new ();
  gpointer trace;

  for (; (trace = g_async_queue_pop (viewer->traces)) != viewer && viewer->n_offered > 0;
       viewer->n_pictures++)
    {
      g_auto (WeftView) view = { .width = 400, .height = 300 };
      WeftMarkerOptions *limits = weft_marker_options_new ();
      g_autoptr (WeftMarkers) markers = NULL;
      FILE *out = fopen ("/dev/null", "we");

      weft_view_reset (&view, trace, weft_rows_new (trace, options, &WEFT_FILTER_ALL));
      limits->default_budget = 20 * WEFT_US;
      markers = weft_markers_find (trace, limits, NULL, NULL);
      weft_findings_unref (
          weft_findings_new (markers, &WEFT_FILTER_ALL, WEFT_ALL_KINDS, WEFT_MARKERS_USE_BUDGET));
      weft_view_set_markers (&view, markers);
      g_assert_true (weft_picture_write (painter, &view, NULL, WEFT_PICTURE_PNG, 1, out, NULL));
      fclose (out);
      weft_trace_unref (trace);
    }
  return NULL;
}

static void
offer_trace (WeftTrace *trace, double fraction, gpointer viewer)
{
  ((Viewer *) viewer)->n_offered++;
  if (trace != NULL && g_async_queue_length (((Viewer *) viewer)->traces) <= 0)
    g_async_queue_push (((Viewer *) viewer)->traces, weft_trace_ref (trace));
}

static void
test_painting_while_loading (void)
{
  g_autoptr (GRand) rand = weft_test_rand_new ();
  g_autoptr (GFile) file = simulate (rand, (WeftSimulation){ 4, 12, 100000, .untidy = TRUE });
  g_autoptr (GAsyncQueue) traces = g_async_queue_new ();
  Viewer viewer = { traces, 0 };
  GThread *thread = g_thread_new ("viewer", paint_until_told, &viewer);
  WeftLoadOptions options = { .read.batch_size = 512,
                              .progress = offer_trace,
                              .progress_data = &viewer };
  g_autoptr (WeftTrace) trace = weft_load (file, &options, NULL, NULL);

  g_async_queue_push (traces, &viewer);
  g_thread_join (thread);
  g_assert_cmpuint (viewer.n_pictures, >, 0);
  g_assert_cmpuint (weft_trace_count_events (trace), >=, 100000);
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/loader/chunked-equals-serial", test_chunked_equals_serial);
  g_test_add_func ("/loader/any-number-of-threads-reads-pages-alike",
                   test_any_number_of_threads_reads_pages_alike);
  g_test_add_func ("/loader/shuffled-equals-sorted", test_shuffled_equals_sorted);
  g_test_add_func ("/loader/sorting-keeps-ties-in-file-order",
                   test_sorting_keeps_ties_in_file_order);
  g_test_add_func ("/loader/cancel-keeps-what-was-read", test_cancel_keeps_what_was_read);
  g_test_add_func ("/loader/painting-while-loading", test_painting_while_loading);
  return g_test_run ();
}
