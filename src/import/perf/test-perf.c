/* SPDX-License-Identifier: MIT */

#include "import/perf/test-perf-writer.h"
#include "weft-test.h"

#include <linux/perf_event.h>

#define CHAIN(...) ((const guint64[]){ __VA_ARGS__, 0 })
#define OUT PERF_RECORD_MISC_SWITCH_OUT
#define PREEMPTED (OUT | PERF_RECORD_MISC_SWITCH_OUT_PREEMPT)
#define PROFILE_ROWS "100 0 7 cpu-clock 250000; 200 1 8 cpu-clock 250000; 300 0 7 cpu-clock 250000"
#define PROFILE_COLUMNS "time_ns cpu tid event weight"

static WeftTrace *
load_bytes (WeftText bytes)
{
  g_autoptr (GFile) file = weft_test_write ("perf.data", bytes);

  return weft_load (file, &(WeftLoadOptions){ 0 }, NULL, NULL);
}

static WeftTrace *
load (const TestPerf *perf)
{
  g_autoptr (GString) bytes = test_perf_finish (perf);
  WeftTrace *trace = load_bytes (weft_text_of_string (bytes));

  g_assert_nonnull (trace);
  return trace;
}

/* One CPU's buffer follows the other's, so the file is not in the order of time. */
static TestPerf
write_profile (TestPerfForm form)
{
  TestPerf perf = test_perf_begin (form);

  test_perf_name (&perf, 7, "game");
  test_perf_name (&perf, 8, "mixer");
  test_perf_map (&perf, 0, 0x1000, "/missing/game");
  test_perf_sample (&perf, 100, 0, 7, CHAIN (0x1010, 0x1200));
  test_perf_sample (&perf, 300, 0, 7, CHAIN (0x1020, 0x1200));
  test_perf_sample (&perf, 200, 1, 8, CHAIN (0x1030));
  return perf;
}

static void
test_every_form_reads_alike (void)
{
  g_auto (TestPerf) plain = write_profile (TEST_PERF_FILE);
  g_autoptr (WeftTrace) expected = load (&plain);

  weft_assert_rows (expected, "samples", WEFT_UNKNOWN, PROFILE_COLUMNS, PROFILE_ROWS);
  weft_assert_rows (expected, "threads", WEFT_UNKNOWN, "tid pid name", "7 7 game; 8 7 mixer");
  for (guint form = 0; form <= (TEST_PERF_PIPE | TEST_PERF_BIG_ENDIAN | TEST_PERF_COMPRESSED);
       form++)
    {
      g_auto (TestPerf) perf = write_profile (form);
      g_autoptr (WeftTrace) trace = load (&perf);

      weft_assert_problems (trace, "");
      weft_assert_same_history (trace, expected);
    }
}

static void
test_a_pipe_and_a_directory (void)
{
  g_auto (TestPerf) piped = write_profile (TEST_PERF_PIPE),
                    header = test_perf_begin (TEST_PERF_FILE);
  g_autoptr (GString) pipe_bytes = test_perf_finish (&piped), header_bytes = NULL;

  test_perf_name (&header, 7, "game");
  header_bytes = test_perf_finish (&header);
  g_object_unref (weft_test_write ("piped", weft_text_of_string (pipe_bytes)));
  g_object_unref (weft_test_write ("data", weft_text_of_string (header_bytes)));
  g_object_unref (weft_test_write ("data.0", weft_text_of_string (piped.records)));

  weft_assert_command ("cat piped | weft samples - | grep -c cpu-clock", 0, "3\n", "");
  weft_assert_command ("mkdir d && mv data data.0 d && weft samples d | grep -c cpu-clock", 0,
                       "3\n", "");
}

static void
test_maps_change_in_time (void)
{
  g_auto (TestPerf) perf = test_perf_begin (TEST_PERF_FILE);
  g_autoptr (GString) bytes = NULL;

  test_perf_name (&perf, 7, "game");
  test_perf_map (&perf, 0, 0x1000, "/missing/old.so");
  test_perf_map (&perf, 150, 0x1000, "/missing/new.so");
  test_perf_sample (&perf, 100, 1, 7, CHAIN (0x1010));
  test_perf_sample (&perf, 200, 1, 7, CHAIN (0x1010));
  bytes = test_perf_finish (&perf);
  g_object_unref (weft_test_write ("perf.data", weft_text_of_string (bytes)));

  weft_assert_command ("weft samples perf.data", 0, "*0x10 (old.so)*0x10 (new.so)*", "*");
}

static void
test_a_fork_passes_on_the_name (void)
{
  g_auto (TestPerf) perf = write_profile (TEST_PERF_FILE);
  g_autoptr (WeftTrace) trace = NULL;

  test_perf_fork (&perf, 400, 8, 9);
  test_perf_sample (&perf, 500, 1, 9, CHAIN (0x1030));
  trace = load (&perf);
  weft_assert_rows (trace, "threads", 9, "pid name", "7 mixer");
}

static void
test_switch_records_make_runs (void)
{
  g_auto (TestPerf) perf = test_perf_begin (TEST_PERF_FILE);
  g_autoptr (WeftTrace) trace = NULL;

  test_perf_switch (&perf, 100, 0, 7, 0);
  test_perf_switch (&perf, 200, 0, 7, PREEMPTED);
  test_perf_switch (&perf, 300, 1, 7, 0);
  test_perf_switch (&perf, 400, 1, 7, OUT);
  test_perf_switch (&perf, 500, 1, 7, 0);
  test_perf_lose (&perf, 550, 1, 3);
  test_perf_switch (&perf, 600, 1, 7, OUT);
  trace = load (&perf);

  weft_assert_rows (trace, "runs", 7, "cpu start_ns exact", "0 100 1; 1 300 1; 1 500 0; 1 600 0");
  g_assert_true (weft_trace_has_problem (trace, WEFT_PROBLEM_LOST_EVENTS));
}

static void
test_lost_samples_are_said (void)
{
  g_auto (TestPerf) perf = write_profile (TEST_PERF_FILE);
  g_autoptr (WeftTrace) trace = NULL;

  test_perf_lose (&perf, 250, 1, 3);
  trace = load (&perf);
  g_assert_true (weft_trace_has_problem (trace, WEFT_PROBLEM_LOST_SAMPLES));
  weft_assert_rows (trace, "samples", WEFT_UNKNOWN, PROFILE_COLUMNS, PROFILE_ROWS);
}

static void
test_a_cut_keeps_what_is_whole (void)
{
  for (guint form = TEST_PERF_FILE; form <= TEST_PERF_PIPE; form++)
    {
      g_auto (TestPerf) perf = test_perf_begin (form);
      g_autoptr (GString) bytes = NULL;
      gsize start, sample_size;

      for (guint i = 1; i <= 3; i++)
        test_perf_sample (&perf, i * 100, 0, 7, CHAIN (0x1010));
      bytes = test_perf_finish (&perf);
      start = bytes->len - perf.records->len;
      sample_size = perf.records->len / 3;

      for (gsize length = 0; length < bytes->len; length += 3)
        {
          g_autoptr (WeftTrace) trace = load_bytes ((WeftText){ bytes->str, length });
          gsize n_whole = length > start ? (length - start) / sample_size : 0;

          g_assert_cmpuint (trace != NULL ? weft_trace_count_events (trace) : 0, ==, n_whole);
          /* A pipe does not say how long it is. */
          if (trace != NULL && (form == TEST_PERF_FILE || (length - start) % sample_size != 0))
            g_assert_true (weft_trace_has_problem (trace, WEFT_PROBLEM_TRUNCATED));
        }
    }
}

static void
test_damage_loses_one_record (void)
{
  g_auto (TestPerf) perf = test_perf_begin (TEST_PERF_FILE);
  g_autoptr (WeftTrace) trace = NULL;

  for (guint i = 1; i <= 3; i++)
    test_perf_sample (&perf, i * 100, 0, 7, CHAIN (0x1010));
  memset (perf.records->str + perf.records->len / 3, 0xff, 8);
  trace = load (&perf);

  weft_assert_rows (trace, "samples", 7, "time_ns", "100; 300");
  g_assert_true (weft_trace_has_problem (trace, WEFT_PROBLEM_BAD_METADATA));
}

static void
test_refusals (void)
{
  g_auto (TestPerf) perf = test_perf_begin (TEST_PERF_PIPE);
  g_autoptr (GString) empty = test_perf_finish (&perf), crowded = test_perf_finish (&perf);

  weft_test_assert_refused (weft_text_of ("PERFFILE and so on"), "first version");
  weft_test_assert_refused (weft_text_of_string (empty), "no samples");
  for (guint i = 0; i < 16384; i++)
    g_string_append_len (crowded, empty->str + 16, (gssize) empty->len - 16);
  weft_test_assert_refused (weft_text_of_string (crowded), "past the limit");
}

static void
test_sched_record_agrees_with_its_text (void)
{
  g_autoptr (WeftTrace) binary = weft_test_load ("perf-sched.data.zst");
  g_autoptr (WeftTrace) text = weft_test_load ("perf-script.txt.zst");
  g_autofree char *runs =
      weft_test_dup_rows (text, "runs", WEFT_UNKNOWN, "cpu tid start_ns end_ns exact");

  g_assert_cmpuint (strlen (runs), >, 1000);
  weft_assert_rows (binary, "runs", WEFT_UNKNOWN, "cpu tid start_ns end_ns exact", runs);
}

static void
test_one_program_has_runs_only_with_switch_records (void)
{
  g_autoptr (WeftTrace) without = weft_test_load ("perf-one-program.data.zst");
  g_autoptr (WeftTrace) with = weft_test_load ("perf-one-program-switches.data.zst");
  g_autofree char *runs = weft_test_dup_rows (with, "runs", WEFT_UNKNOWN, "name");
  g_autofree char *threads = weft_test_dup_rows (with, "threads", WEFT_UNKNOWN, "name woken_ns");

  weft_assert_rows (without, "runs", WEFT_UNKNOWN, "tid", "");
  g_assert_true (weft_trace_has_problem (without, WEFT_PROBLEM_MISSING_FIELD));
  g_assert_nonnull (strstr (runs, "sleep"));
  /* The shell woke it, but whether it ran was not recorded. */
  g_assert_false (g_regex_match_simple ("cat [1-9]", threads, 0, 0));
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, G_TEST_OPTION_ISOLATE_DIRS, NULL);
  g_test_add_func ("/perf/every-form-reads-alike", test_every_form_reads_alike);
  g_test_add_func ("/perf/a-pipe-and-a-directory", test_a_pipe_and_a_directory);
  g_test_add_func ("/perf/maps-change-in-time", test_maps_change_in_time);
  g_test_add_func ("/perf/a-fork-passes-on-the-name", test_a_fork_passes_on_the_name);
  g_test_add_func ("/perf/switch-records-make-runs", test_switch_records_make_runs);
  g_test_add_func ("/perf/lost-samples-are-said", test_lost_samples_are_said);
  g_test_add_func ("/perf/a-cut-keeps-what-is-whole", test_a_cut_keeps_what_is_whole);
  g_test_add_func ("/perf/damage-loses-one-record", test_damage_loses_one_record);
  g_test_add_func ("/perf/one-program-has-runs-only-with-switch-records",
                   test_one_program_has_runs_only_with_switch_records);
  g_test_add_func ("/perf/refusals", test_refusals);
  g_test_add_func ("/perf/sched-record-agrees-with-its-text",
                   test_sched_record_agrees_with_its_text);
  return g_test_run ();
}
