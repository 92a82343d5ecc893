/* SPDX-License-Identifier: MIT */

/* A good run beside a bad one. */

#include "analysis/compare/weft-comparison.h"
#include "base/weft-error.h"
#include "query/weft-comparison-model.h"
#include "weft-script.h"
#include "weft-test.h"

/* Thread 8 is woken at 100 µs, and gets the CPU at `time`. */
#define RUN(time, last)                                                                            \
  SWITCH (0, "000", 0, "R", 7)                                                                     \
  WAKE ("sched_waking", 0, "d..3", "100", 7, 8, 0)                                                 \
  SWITCH (0, time, 7, "S", 8) SWITCH (0, "800", 8, "S", last) SWITCH (0, "900", last, "S", 0)

static WeftComparison *
compare (WeftTrace *before, WeftTrace *after, GError **error)
{
  g_autoptr (WeftMarkers) of_before =
      weft_markers_find (before, weft_marker_options_new (), NULL, NULL);
  g_autoptr (WeftMarkers) of_after =
      weft_markers_find (after, weft_marker_options_new (), NULL, NULL);

  return weft_comparison_new (of_before, of_after, NULL, NULL, error);
}

static WeftComparison *
compare_texts (const char *before_text, const char *after_text)
{
  g_autoptr (WeftTrace) before = weft_test_load_text (before_text),
                        after = weft_test_load_text (after_text);

  return compare (before, after, NULL);
}

static const WeftDifference *
find (const WeftComparison *comparison, const char *name, WeftMetric metric)
{
  for (guint i = 0; i < comparison->differences->len; i++)
    {
      const WeftDifference *difference =
          &g_array_index (comparison->differences, WeftDifference, i);

      if (difference->metric == metric
          && g_str_equal (weft_difference_get_entity (difference)->name, name))
        return difference;
    }
  g_assert_not_reached ();
}

static void
test_a_longer_wait_comes_first (void)
{
  g_autoptr (WeftComparison) comparison = compare_texts (RUN ("200", 9), RUN ("700", 10));
  const WeftDifference *wait = find (comparison, "t8", WEFT_METRIC_WAIT_MAX);
  WeftSubject worst;

  g_assert_true (wait == (gpointer) comparison->differences->data);
  g_assert_cmpfloat (wait->values[WEFT_BEFORE], ==, 100000);
  g_assert_cmpfloat (weft_difference_get_percent (wait), ==, 500);
  g_assert_cmpint (weft_difference_find_worst (wait, &worst), ==, WEFT_AFTER);
  g_assert_cmpint (worst.time, ==, 1000100000);
  g_assert_true (weft_comparison_find_worse (comparison, 499, NULL) == wait);
  g_assert_null (weft_comparison_find_worse (comparison, 500, NULL));

  g_assert_null (find (comparison, "t9", WEFT_METRIC_CPU_TIME)->entities[WEFT_AFTER]);
  g_assert_null (find (comparison, "t10", WEFT_METRIC_CPU_TIME)->entities[WEFT_BEFORE]);
}

static WeftTrace *
load_beside_a_build (int wait, int build_time)
{
  g_autoptr (WeftScript) script = weft_script_new ();

  weft_script_name (script, 1, "motor", 29);
  weft_script_name (script, 2, "cc1", 139);
  weft_script_switch (script, 1, 0, "R", 2);
  weft_script_wake_by_interrupt (script, 0, 100, 1);
  weft_script_switch (script, 0, 100 + wait, "R", 1);
  weft_script_switch (script, 1, build_time, "S", 0);
  weft_script_switch (script, 0, 900000, "S", 0);
  return weft_script_load (script);
}

static void
test_background_work_comes_later (void)
{
  g_autoptr (WeftTrace) before = load_beside_a_build (50, 100000);
  g_autoptr (WeftTrace) after = load_beside_a_build (900, 800000);
  g_autoptr (WeftComparison) comparison = compare (before, after, NULL);
  const WeftDifference *wait = find (comparison, "motor", WEFT_METRIC_WAIT_MAX);
  const WeftDifference *build = find (comparison, "cc1", WEFT_METRIC_CPU_TIME);

  g_assert_cmpfloat (build->harm, >, wait->harm);
  g_assert_true (wait < build);
}

static void
test_sums_are_rates_where_lengths_differ (void)
{
  g_autoptr (WeftComparison) comparison = compare_texts (
      SWITCH (0, "000", 0, "R", 7) SWITCH (0, "100", 7, "S", 0) MARK ("200", "I|7|end"),
      SWITCH (0, "000", 0, "R", 7) SWITCH (0, "200", 7, "S", 0) MARK ("400", "I|7|end"));

  g_assert_true (comparison->uses_rates);
  g_assert_cmpfloat_with_epsilon (
      weft_difference_get_percent (find (comparison, "t7", WEFT_METRIC_CPU_TIME)), 0, 1e-6);
}

static void
test_numbered_slices_are_matched (void)
{
  g_autoptr (WeftComparison) comparison =
      compare_texts (MARK ("000", "B|7|frame 1") MARK ("100", "E|7"),
                     MARK ("000", "B|7|frame 2") MARK ("300", "E|7"));

  g_assert_cmpfloat (
      weft_difference_get_percent (find (comparison, "frame", WEFT_METRIC_SLICE_MAX)), ==, 200);
}

static void
test_a_trace_equals_itself_in_another_format (void)
{
  g_autoptr (WeftTrace) before = weft_test_load ("forms-v6.dat.zst"),
                        after = weft_test_load ("forms-v7.dat.zst");
  g_autoptr (WeftComparison) comparison = compare (before, after, NULL);

  g_assert_cmpuint (comparison->differences->len, >, 20);
  for (guint i = 0; i < comparison->differences->len; i++)
    g_assert_cmpfloat (
        weft_difference_get_percent (&g_array_index (comparison->differences, WeftDifference, i)),
        ==, 0);
  g_assert_null (weft_comparison_find_worse (comparison, 0, NULL));
}

static void
test_ticks_are_not_compared_with_nanoseconds (void)
{
  g_autoptr (WeftTrace) before = weft_test_load_text (RUN ("200", 9)),
                        after = weft_test_load ("clock-x86-tsc.dat.zst");
  g_autoptr (GError) error = NULL;

  g_assert_null (compare (before, after, &error));
  g_assert_error (error, WEFT_ERROR, WEFT_ERROR_UNUSABLE);
}

static void
test_waits_are_counted_in_buckets (void)
{
  g_auto (WeftDistribution) waits = { 0 };

  weft_distribution_add (&waits, &(WeftSpan){ .range = { 0, 128 * WEFT_US } });
  g_assert_cmpuint (waits.histogram.total, ==, 1);
  g_assert_cmpint (weft_bucket_get_limit (7), ==, 128 * WEFT_US);
  g_assert_cmpuint (waits.histogram.counts[8], ==, 1);
}

static int
compare_times (gconstpointer a, gconstpointer b)
{
  return WEFT_COMPARE (*(const gint64 *) a, *(const gint64 *) b);
}

static void
test_percentiles_equal_those_of_a_sorted_list (void)
{
  g_autoptr (GRand) rand = weft_test_rand_new ();

  for (guint bits = 0; bits <= 60; bits += 4)
    for (gsize n = 1; n < 30000; n *= 29)
      {
        g_autofree gint64 *durations = g_new (gint64, n);
        g_auto (WeftDistribution) distribution = { 0 };

        for (gsize i = 0; i < n; i++)
          durations[i] = (gint64) g_rand_double_range (rand, 0, (double) ((gint64) 1 << bits))
                         + (bits % 8 == 0 ? 0 : 5 * WEFT_SECOND);
        do
          for (gsize i = 0; i < n; i++)
            weft_distribution_add (&distribution, &(WeftSpan){ .range = { 0, durations[i] } });
        while (weft_distribution_next_round (&distribution));

        qsort (durations, n, sizeof *durations, compare_times);
        g_assert_cmpint (weft_distribution_get_percentile (&distribution, WEFT_PERCENTILE_50), ==,
                         durations[(n + 1) / 2 - 1]);
        g_assert_cmpint (weft_distribution_get_percentile (&distribution, WEFT_PERCENTILE_99), ==,
                         durations[(n * 99 + 99) / 100 - 1]);
        g_assert_cmpuint (distribution.histogram.total, ==, n);
      }
}

static void
test_each_side_takes_a_range (void)
{
  g_autoptr (GFile) file = weft_test_write (
      "run",
      weft_text_of (SWITCH (0, "000", 0, "R", 7) WAKE ("sched_waking", 0, "d..3", "100", 7, 8, 0)
                        SWITCH (0, "110", 7, "R", 8) SWITCH (0, "200", 8, "S", 7)
                            WAKE ("sched_waking", 0, "d..3", "500", 7, 8, 0)
                                SWITCH (0, "700", 7, "R", 8) SWITCH (0, "900", 8, "S", 7)));

  weft_assert_command (
      "weft compare run run --format csv --to +400us --after-from +400us --after-to +800us", 0,
      "*\nt8,wait_max,10000,200000,*\nt8,cpu_time,90000,100000,*", "");
  weft_assert_command ("weft compare run run --format csv --from +400us", 0,
                       "*\nt8,wait_max,200000,200000,*", "");
  weft_assert_command ("weft compare run run --after-from +2s", 2, "",
                       "*In the trace after: * is not in the trace*");
  weft_assert_command ("weft compare run run --from +2s --after-from +0s", 2, "",
                       "*In the trace before: * is not in the trace*");
  weft_assert_command ("weft compare run run --from +5us --to +5us", 2, "", "*The range is empty*");
}

static void
test_the_system_and_its_cpus_are_compared (void)
{
  g_autoptr (WeftComparison) comparison =
      compare_texts (SWITCH (1, "000", 0, "R", 5) RUN ("200", 9) SWITCH (1, "900", 5, "S", 0),
                     SWITCH (1, "000", 5, "S", 0) RUN ("700", 9) SWITCH (1, "900", 0, "R", 5));
  const WeftDifference *latency = find (comparison, "system", WEFT_METRIC_WAKEUP_P99);
  WeftSubject worst;

  g_assert_cmpfloat (latency->values[WEFT_AFTER], ==, 600000);
  g_assert_cmpint (weft_difference_find_worst (latency, &worst), ==, WEFT_AFTER);
  g_assert_cmpint (worst.time, ==, 1000100000);
  g_assert_cmpfloat (find (comparison, "cpu1", WEFT_METRIC_BUSY)->values[WEFT_BEFORE], ==, 100);
  g_assert_cmpfloat (find (comparison, "cpu1", WEFT_METRIC_BUSY)->values[WEFT_AFTER], ==, 0);
  g_assert_cmpfloat (find (comparison, "system", WEFT_METRIC_IMBALANCE)->values[WEFT_AFTER], ==,
                     100);

  /* Such rows fail a test only if they are asked for. */
  g_assert_null (weft_comparison_find_worse (comparison, 500, NULL));
  g_assert_nonnull (weft_comparison_find_worse (comparison, 500, "system imbalance"));
  g_assert_null (weft_comparison_find_worse (comparison, 0, "busy cpu1"));
}

static void
test_rows_are_narrowed_and_sorted (void)
{
  g_autoptr (WeftComparison) comparison = compare_texts (RUN ("200", 9), RUN ("700", 9));
  g_autoptr (WeftTableModel) model = weft_comparison_model_new (
      comparison, WEFT_COMPARISON_FOR_WINDOW,
      &(WeftComparisonQuery){ WEFT_SHOW_WORSE, "T8 wait_", TRUE, 1, FALSE });
  g_auto (WeftCursor) cursor = { &model->table, model->trace };
  g_autofree WeftCell *row = g_new0 (WeftCell, model->table.n_columns);

  g_assert_cmpuint (model->n_rows, ==, 3);
  g_assert_true (weft_cursor_next (&cursor, row));
  g_assert_cmpstr (row[1].text, ==, "Median wait");
  g_assert_cmpint (cursor.tone, ==, WEFT_TONE_BAD);
}

static void
test_only_chooses_what_is_judged (void)
{
  g_autoptr (GFile) good = weft_test_write ("good", weft_text_of (RUN ("200", 9)));
  g_autoptr (GFile) bad = weft_test_write ("bad", weft_text_of (RUN ("700", 9)));

  weft_assert_command (
      "weft compare good bad --only 'system wakeup_max' --fail-if-worse 50 --format csv", 3,
      "name,*\nsystem,wakeup_max,100000,600000,500,ns,worse,system,\n", "*got worse*");
  weft_assert_command ("weft compare good bad --only t9 --fail-if-worse 50", 0, "*", "");
  weft_assert_command ("weft compare good bad --only typo --fail-if-worse 50", 1, "*", "*--only*");
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/compare/a-longer-wait-comes-first", test_a_longer_wait_comes_first);
  g_test_add_func ("/compare/sums-are-rates-where-lengths-differ",
                   test_sums_are_rates_where_lengths_differ);
  g_test_add_func ("/compare/numbered-slices-are-matched", test_numbered_slices_are_matched);
  g_test_add_func ("/compare/a-trace-equals-itself-in-another-format",
                   test_a_trace_equals_itself_in_another_format);
  g_test_add_func ("/compare/ticks-are-not-compared-with-nanoseconds",
                   test_ticks_are_not_compared_with_nanoseconds);
  g_test_add_func ("/compare/waits-are-counted-in-buckets", test_waits_are_counted_in_buckets);

  g_test_add_func ("/compare/percentiles-equal-those-of-a-sorted-list",
                   test_percentiles_equal_those_of_a_sorted_list);
  g_test_add_func ("/compare/each-side-takes-a-range", test_each_side_takes_a_range);

  g_test_add_func ("/compare/the-system-and-its-cpus-are-compared",
                   test_the_system_and_its_cpus_are_compared);
  g_test_add_func ("/compare/background-work-comes-later", test_background_work_comes_later);
  g_test_add_func ("/compare/rows-are-narrowed-and-sorted", test_rows_are_narrowed_and_sorted);
  g_test_add_func ("/compare/only-chooses-what-is-judged", test_only_chooses_what_is_judged);

  return g_test_run ();
}
