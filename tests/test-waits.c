/* SPDX-License-Identifier: MIT */

/* The tables and the charts' data of the Latency and CPUs panes. */

#include "analysis/waits/weft-wait-clusters.h"
#include "query/sql/weft-database.h"
#include "weft-script.h"
#include "weft-test.h"

#define ALL WEFT_UNKNOWN
#define WAITS                                                                                      \
  "(SELECT tid, state, end_ns - start_ns AS ns FROM states "                                       \
  "WHERE state IN ('woken', 'preempted') AND exact)"

enum
{
  IDLE,
  HOG,
  AUDIO,
  STARVED,
};

static WeftScript *
start_script (void)
{
  WeftScript *script = weft_script_new ();

  weft_script_name (script, HOG, "hog", 120);
  weft_script_name (script, AUDIO, "audio", 29);
  weft_script_name (script, STARVED, "starved", 120);
  return script;
}

static void
wake_for_cpu_0 (WeftScript *script, int time, int tid)
{
  weft_script_write (script, 0, time, "sched_wakeup: comm=%s pid=%d prio=120 target_cpu=000",
                     script->names[tid], tid);
}

/* "hog" has CPU 0, and CPU 1 is mostly idle. "audio" waits behind it twice, and the second time
 * moves to CPU 1. "starved" never gets to run again. */
static WeftTrace *
load_story (void)
{
  g_autoptr (WeftScript) script = start_script ();

  weft_script_switch (script, 0, 0, "R", HOG);
  weft_script_switch (script, 1, 0, "R", STARVED);
  weft_script_write (script, 0, 0, "cpu_frequency: state=1000 cpu_id=0");
  weft_script_switch (script, 1, 10, "S", IDLE);
  weft_script_write (script, 1, 20, "cpu_idle: state=1 cpu_id=1");
  wake_for_cpu_0 (script, 100, AUDIO);
  weft_script_write (script, 0, 110, "irq_handler_entry: irq=5 name=can0");
  weft_script_write (script, 0, 120, "irq_handler_exit: irq=5 ret=handled");
  weft_script_switch (script, 0, 130, "R", AUDIO);
  weft_script_write (script, 0, 150, "cpu_frequency: state=2400 cpu_id=0");
  weft_script_write (script, 0, 160, "irq_handler_entry: irq=5 name=can0");
  weft_script_write (script, 0, 164, "irq_handler_exit: irq=5 ret=handled");
  weft_script_switch (script, 0, 200, "S", HOG);
  wake_for_cpu_0 (script, 300, AUDIO);
  weft_script_write (script, 0, 340,
                     "sched_migrate_task: comm=audio pid=2 prio=29 orig_cpu=0 dest_cpu=1");
  weft_script_write (script, 1, 345, "cpu_idle: state=4294967295 cpu_id=1");
  weft_script_switch (script, 1, 350, "R", AUDIO);
  weft_script_switch (script, 1, 400, "S", IDLE);
  weft_script_write (script, 1, 410, "cpu_idle: state=0 cpu_id=1");
  wake_for_cpu_0 (script, 500, STARVED);
  weft_script_write (script, 1, 600, "cpu_idle: state=4294967295 cpu_id=1");
  weft_script_write (script, 0, 900, "tracing_mark_write: end");
  return weft_script_load (script);
}

static void
test_wakeups_are_apart_from_preemptions (void)
{
  g_autoptr (WeftTrace) trace = load_story ();

  weft_assert_rows (trace, "latency", ALL, "kind count min_ns mean_ns p99_ns max_ns open inexact",
                    "wakeup 2 30 40 50 50 1 0; preemption 1 70 70 70 70 0 0");
  weft_assert_rows (trace, "threads", AUDIO, "wakeups wakeup_max_ns preemptions preemption_max_ns",
                    "2 50 0 -");
  weft_assert_rows (trace, "threads", STARVED, "max_wait_ns wakeups wakeup_max_ns", "400 0 -");
}

static void
test_unrecorded_wakeups_are_not_none (void)
{
  g_autoptr (WeftTrace) trace =
      weft_test_load_lines (SWITCH (0, "100", 7, "R", 8), SWITCH (0, "200", 8, "S", 7),
                            SWITCH (0, "300", 7, "S", 8), NULL);

  weft_assert_rows (trace, "latency", ALL, "count max_ns inexact", "- - -; 1 100 0");
  weft_assert_rows (trace, "cpu-time", ALL, "irq_ns mean_khz", "- -");
  weft_assert_rows (trace, "frequencies", ALL, "cpu", "");
}

static void
test_the_worst_waits_include_open_ones (void)
{
  g_autoptr (WeftTrace) trace = load_story ();

  weft_assert_rows (trace, "worst-waits", ALL,
                    "tid wait_ns kind previous_cpu target_cpu moves cpu holder_tid idle_ns "
                    "others_idle_ns",
                    "3 400 wakeup 1 0 0 - 1 0 400; 1 70 preemption 0 0 0 0 2 0 70; "
                    "2 50 wakeup 0 0 1 1 1 10 40; 2 30 wakeup - 0 0 0 1 0 30");
}

static void
test_a_bystander_is_not_blamed_for_an_interrupt (void)
{
  g_autoptr (WeftScript) script = start_script ();
  g_autoptr (WeftTrace) trace = NULL;

  weft_script_switch (script, 0, 0, "R", HOG);
  wake_for_cpu_0 (script, 100, AUDIO);
  weft_script_write (script, 0, 105, "irq_handler_entry: irq=5 name=can0");
  weft_script_write (script, 0, 195, "irq_handler_exit: irq=5 ret=handled");
  weft_script_switch (script, 0, 200, "R", AUDIO);
  trace = weft_script_load (script);
  weft_assert_rows (trace, "worst-waits", AUDIO, "holder holder_tid", "can0 -");
}

static void
test_intruders_follow_a_move (void)
{
  g_autoptr (WeftTrace) trace = load_story ();

  weft_assert_rows (trace, "intruders", AUDIO, "name kind total_ns count max_ns cpu",
                    "hog thread 60 2 40 0; can0 interrupt 10 1 10 0; <idle> idle 10 1 10 1");
}

static void
test_intruders_are_merged_and_the_waker_is_apart (void)
{
  g_autoptr (WeftScript) script = start_script ();
  g_autoptr (WeftTrace) trace = NULL;

  weft_script_name (script, 4, "hog", 120);
  weft_script_switch (script, 0, 0, "R", HOG);
  wake_for_cpu_0 (script, 50, STARVED);
  weft_script_write (script, 0, 90, "irq_handler_entry: irq=5 name=can0");
  wake_for_cpu_0 (script, 100, AUDIO);
  weft_script_write (script, 0, 200, "irq_handler_exit: irq=5 ret=handled");
  weft_script_switch (script, 0, 210, "S", 4);
  weft_script_switch (script, 0, 230, "S", AUDIO);
  trace = weft_script_load (script);

  weft_assert_rows (trace, "intruders", AUDIO, "name kind total_ns threads tid",
                    "hog thread 30 2 4; can0 waker 100 - -");
  weft_assert_rows (trace, "intruders", ALL, "kind total_ns",
                    "interrupt 110; thread 100; waker 100");
}

/* An idle task that seems to sleep gives away a kernel that prints the wrong letters. */
static void
test_lost_time_is_counted_or_unknown (void)
{
  g_autoptr (WeftScript) script = start_script ();
  g_autoptr (WeftTrace) without = NULL, with = NULL;
  g_autoptr (WeftWaitClusters) clusters = NULL;

  weft_script_switch (script, 0, 0, "S", HOG);
  weft_script_switch (script, 0, 10, "R", AUDIO);
  weft_script_switch (script, 0, 20, "R", HOG);
  without = weft_script_load (script);
  weft_assert_rows (without, "lost-time", ALL, "queued_ns lost_ns spare_ns", "- - -");
  clusters = weft_wait_clusters_new (without, &WEFT_FILTER_ALL, G_MAXUINT, NULL);
  g_assert_cmpuint (clusters->n_unsure, ==, 2);

  weft_script_write (script, 0, 100, "sched_update_nr_running: cpu=0 change=1 nr_running=3");
  weft_script_write (script, 1, 200, "sched_update_nr_running: cpu=1 change=-1 nr_running=0");
  weft_script_write (script, 0, 300, "sched_update_nr_running: cpu=0 change=-2 nr_running=1");
  with = weft_script_load (script);
  weft_assert_rows (with, "lost-time", ALL, "queued_ns lost_ns spare_ns", "400 100 0; 0 0 100");
  weft_assert_rows (with, "lost-time", HOG, "lost_ns", "-; -");
}

static void
test_frequencies_read_in_megahertz (void)
{
  g_autoptr (WeftTrace) trace = load_story ();
  const WeftCell row[] = { { 0 }, { 2179680 } };

  weft_assert_text (weft_table_format_cell (&weft_frequencies_table, row, 1, trace), "2180 MHz");
}

static void
test_a_period_is_told_from_turns (void)
{
  g_autoptr (WeftScript) periodic = start_script (), turns = start_script ();
  g_autoptr (WeftTrace) first = NULL, second = NULL;

  weft_script_switch (periodic, 0, 0, "R", STARVED);
  for (int time = 1000; time <= 10000; time += 1000)
    {
      wake_for_cpu_0 (periodic, time, AUDIO);
      weft_script_switch (periodic, 0, time + 5, "R", AUDIO);
      weft_script_switch (periodic, 0, time + 105, "S", STARVED);
      weft_script_switch (turns, 0, time, "R", STARVED);
      weft_script_switch (turns, 0, time + 500, "R", HOG);
    }
  first = weft_script_load (periodic);
  second = weft_script_load (turns);

  weft_assert_rows (first, "intruders", STARVED, "name total_ns count period_ns takes_turns",
                    "audio 1000 10 1000 0");
  weft_assert_rows (first, "intruders", AUDIO, "name period_ns takes_turns", "starved - 0");
  weft_assert_rows (second, "intruders", STARVED, "name period_ns takes_turns", "hog - 1");
}

static void
test_lost_time_needs_a_spare_cpu (void)
{
  g_autoptr (WeftTrace) trace = load_story ();
  g_autoptr (WeftScript) script = start_script ();
  g_autoptr (WeftTrace) crowded = NULL;

  weft_assert_rows (trace, "lost-time", ALL, "cpu queued_ns lost_ns max_lost_ns spare_ns tid",
                    "0 540 540 400 0 3; 1 0 0 0 540 -");

  /* Two threads queue, and one CPU is spare for half of the time. */
  weft_script_name (script, 4, "other", 120);
  weft_script_switch (script, 0, 0, "R", HOG);
  weft_script_switch (script, 1, 0, "R", 4);
  wake_for_cpu_0 (script, 100, AUDIO);
  wake_for_cpu_0 (script, 100, STARVED);
  weft_script_switch (script, 1, 200, "S", IDLE);
  weft_script_write (script, 0, 300, "tracing_mark_write: end");
  crowded = weft_script_load (script);
  weft_assert_rows (crowded, "lost-time", ALL, "queued_ns lost_ns spare_ns", "400 100 0; 0 0 100");
}

static void
test_cpus_are_summed_for_all_or_for_a_thread (void)
{
  g_autoptr (WeftTrace) trace = load_story ();

  weft_assert_rows (trace, "cpu-time", ALL, "running_ns idle_ns irq_ns softirq_ns runs",
                    "900 0 14 - 3; 60 840 0 - 2");
  weft_assert_rows (trace, "cpu-time", AUDIO, "running_ns irq_ns mean_khz", "70 4 2000; 50 0 -");
  weft_assert_rows (trace, "frequencies", ALL, "cpu khz running_ns total_ns",
                    "0 1000 150 150; 0 2400 750 750; 1 - 60 900");
  weft_assert_rows (trace, "frequencies", AUDIO, "cpu khz running_ns",
                    "0 1000 20; 0 2400 50; 1 - 50");
  weft_assert_rows (trace, "idle-states", STARVED, "cpu state total_ns count",
                    "1 - 20 -; 1 0 190 1; 1 1 325 1");
  weft_assert_rows (trace, "interrupts", ALL, "name cpu count total_ns mean_ns max_ns",
                    "can0 0 2 14 7 10");
  weft_assert_rows (trace, "interrupts", AUDIO, "name count total_ns", "can0 1 4");
}

static char *
dup_answer (WeftDatabase *database, const char *sql)
{
  g_autoptr (GError) error = NULL;
  g_autoptr (WeftTableModel) result =
      weft_database_run (database, &(WeftQuery){ sql }, NULL, &error);
  char *text = NULL;
  size_t length;
  FILE *out = open_memstream (&text, &length);

  g_assert_no_error (error);
  g_assert_cmpuint (result->n_rows, >, 0);
  weft_table_write (&result->table, result->trace, &WEFT_FILTER_ALL, WEFT_OUTPUT_CSV, out, NULL);
  fclose (out);
  /* Without the heading */
  return memmove (text, strchr (text, '\n'), strlen (strchr (text, '\n')) + 1);
}

static void
test_the_figures_agree_with_sql (void)
{
  static const char *const pairs[][2] = {
    { "SELECT count, min_ns, mean_ns, p99_ns, max_ns FROM latency",
      "SELECT n, min(ns), sum(ns) / n, min(iif(rank * 100 >= n * 99, ns, NULL)), max(ns) FROM ("
      "SELECT *, row_number() OVER (PARTITION BY state ORDER BY ns) AS rank, count(*) OVER "
      "(PARTITION BY state) AS n FROM " WAITS ") GROUP BY state ORDER BY state DESC" },
    { "SELECT tid, wakeups, wakeup_min_ns, wakeup_mean_ns, wakeup_p99_ns, wakeup_max_ns "
      "FROM threads WHERE wakeups > 0 ORDER BY tid",
      "SELECT tid, n, min(ns), sum(ns) / n, min(iif(rank * 100 >= n * 99, ns, NULL)), max(ns) FROM "
      "(SELECT *, row_number() OVER (PARTITION BY tid ORDER BY ns) AS rank, count(*) OVER "
      "(PARTITION BY tid) AS n FROM " WAITS " WHERE state = 'woken') GROUP BY tid" },
    { "SELECT tid, max(preemptions), max(preemption_max_ns) FROM runs LEFT JOIN threads USING "
      "(tid) "
      "WHERE preemptions > 0 GROUP BY tid",
      "SELECT tid, count(*), max(ns) FROM " WAITS " WHERE state = 'preempted' GROUP BY tid" },
    { "SELECT wait_ns FROM worst_waits WHERE kind = 'wakeup' AND exact LIMIT 90",
      "SELECT ns FROM " WAITS " WHERE state = 'woken' ORDER BY ns DESC LIMIT 90" },
    { "SELECT sum(total_ns) FROM intruders",
      "SELECT sum(end_ns - start_ns) FROM states WHERE state IN ('woken', 'preempted') AND (exact "
      "OR end_ns = (SELECT max(end_ns) FROM states))" },
    { "SELECT cpu, running_ns FROM cpu_time",
      "SELECT cpu, sum(end_ns - start_ns) FROM runs GROUP BY cpu" },
    { "SELECT cpu, name, total_ns FROM interrupts WHERE kind = 'interrupt' ORDER BY 1, 2",
      "SELECT cpu, name, sum(end_ns - start_ns) FROM slices WHERE kind = 'interrupt' AND depth = 0 "
      "GROUP BY 1, 2" },
    { "SELECT abs(sum(lost_ns) - sum(spare_ns)) <= count(*), sum(lost_ns) > 0, "
      "sum(lost_ns) <= sum(queued_ns) FROM lost_time",
      "SELECT 1, 1, 1" },
  };
  g_autoptr (WeftTrace) trace = weft_test_load_demo ();
  g_autoptr (WeftDatabase) database = weft_database_new (trace, NULL);

  for (gsize i = 0; i < G_N_ELEMENTS (pairs); i++)
    {
      g_autofree char *expected = dup_answer (database, pairs[i][1]);

      g_test_message ("%s", pairs[i][0]);
      weft_assert_text (dup_answer (database, pairs[i][0]), expected);
    }
}

static void
assert_bins_fit (gint64 shortest, gint64 longest)
{
  WeftBins bins = weft_bins_fit (shortest, MAX (shortest, 1), longest);
  g_autoptr (GArray) ticks = weft_bins_list_ticks (&bins, 4);

  g_assert_cmpuint (bins.n, <=, WEFT_MAX_BINS);
  g_assert_cmpint (bins.edges[0], <=, shortest);
  g_assert_cmpint (bins.edges[1], >, shortest);
  g_assert_cmpint (bins.edges[bins.n - 1], <=, longest);
  g_assert_cmpint (bins.edges[bins.n], >, longest);
  g_assert_cmpuint (ticks->len, >, 0);
  for (guint i = 0; i < bins.n; i++)
    {
      g_assert_cmpuint (weft_bins_find (&bins, bins.edges[i]), ==, i);
      g_assert_cmpuint (weft_bins_find (&bins, bins.edges[i + 1] - 1), ==, i);
    }
}

static void
test_bins_fit_their_data (void)
{
  static const gint64 durations[] = { 0,    1,     2,     9,           10,           11,
                                      7000, 12345, 70001, WEFT_SECOND, WEFT_TIME_MAX };
  WeftBins narrow = weft_bins_fit (10 * WEFT_US, 10 * WEFT_US, 14 * WEFT_US);

  g_assert_cmpint (narrow.edges[1] - narrow.edges[0], ==, 200);
  for (gsize i = 0; i < G_N_ELEMENTS (durations); i++)
    for (gsize j = i; j < G_N_ELEMENTS (durations); j++)
      assert_bins_fit (durations[i], durations[j]);
}

static void
test_the_charts_lose_no_wait (void)
{
  g_autoptr (WeftTrace) trace = load_story ();
  g_autoptr (WeftWaitClusters) wakeups =
      weft_wait_clusters_new (trace, &WEFT_FILTER_ALL, 1U << WEFT_CPU_WAIT_WAKEUP, NULL);
  const WeftWaitCluster *points = (const WeftWaitCluster *) wakeups->points->data;

  g_assert_cmpuint (wakeups->points->len, ==, 3);
  g_assert_cmpint (points[2].longest.certainty, ==, WEFT_CPU_WAIT_OPEN);
  g_assert_cmpint (wakeups->point_scale.edges[wakeups->point_scale.n], >, 400 * WEFT_US);
  g_assert_cmpuint (wakeups->bars[0][WEFT_CPU_WAIT_WAKEUP].count, ==, 1);
  g_assert_cmpint (
      weft_range_length (wakeups->bars[wakeups->bins.n - 1][WEFT_CPU_WAIT_WAKEUP].longest.range),
      ==, 50 * WEFT_US);
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, G_TEST_OPTION_ISOLATE_DIRS, NULL);
  g_test_add_func ("/waits/wakeups-are-apart-from-preemptions",
                   test_wakeups_are_apart_from_preemptions);
  g_test_add_func ("/waits/unrecorded-wakeups-are-not-none", test_unrecorded_wakeups_are_not_none);
  g_test_add_func ("/waits/the-worst-waits-include-open-ones",
                   test_the_worst_waits_include_open_ones);
  g_test_add_func ("/waits/a-bystander-is-not-blamed-for-an-interrupt",
                   test_a_bystander_is_not_blamed_for_an_interrupt);
  g_test_add_func ("/waits/intruders-follow-a-move", test_intruders_follow_a_move);
  g_test_add_func ("/waits/intruders-are-merged-and-the-waker-is-apart",
                   test_intruders_are_merged_and_the_waker_is_apart);
  g_test_add_func ("/waits/lost-time-is-counted-or-unknown", test_lost_time_is_counted_or_unknown);
  g_test_add_func ("/waits/frequencies-read-in-megahertz", test_frequencies_read_in_megahertz);
  g_test_add_func ("/waits/a-period-is-told-from-turns", test_a_period_is_told_from_turns);
  g_test_add_func ("/waits/lost-time-needs-a-spare-cpu", test_lost_time_needs_a_spare_cpu);
  g_test_add_func ("/waits/cpus-are-summed-for-all-or-for-a-thread",
                   test_cpus_are_summed_for_all_or_for_a_thread);
  g_test_add_func ("/waits/the-figures-agree-with-sql", test_the_figures_agree_with_sql);
  g_test_add_func ("/waits/bins-fit-their-data", test_bins_fit_their_data);
  g_test_add_func ("/waits/the-charts-lose-no-wait", test_the_charts_lose_no_wait);
  return g_test_run ();
}
