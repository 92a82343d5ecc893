/* SPDX-License-Identifier: MIT */

/* FFRT tasks: simulated traces against their answers, and made-up ones for each rule. */

#include "analysis/markers/weft-marker-options.h"
#include "export/weft-conversion.h"
#include "model/weft-task.h"
#include "weft-answers.h"

#define ALL WEFT_UNKNOWN
#define AT(time) (WEFT_SECOND + WEFT_US * (time))

/* Process 7 has its main thread on CPU 0, and the workers 11 and 12 on CPUs 1 and 2. */
#define MAIN(time, text) MARK (time, text)
#define ONE(time, text) LINE ("t11-11", 1, "....", time, "tracing_mark_write: " text)
#define TWO(time, text) LINE ("t12-12", 2, "....", time, "tracing_mark_write: " text)
#define START                                                                                      \
  SWITCH (0, "000", 0, "R", 7) SWITCH (1, "000", 0, "R", 11) SWITCH (2, "000", 0, "R", 12)
#define STOP(time)                                                                                 \
  SWITCH (0, time, 7, "S", 0) SWITCH (1, time, 11, "S", 0) SWITCH (2, time, 12, "S", 0)

/* The marks of the present runtime. */
#define SCOPE(by, time, name) by (time, "B|7|" name) by (time, "E|7")
#define READY(by, time, gid) by (time, "F|7|R|" #gid)
#define SUBMIT(by, time, gid) SCOPE (by, time, "P " #gid) READY (by, time, gid)
#define RUN(by, time, label, gid) by (time, "B|7|FFRT" label "|" #gid)
#define BLOCK(by, time, why, gid)                                                                  \
  SCOPE (by, time, "FFBK" why "|" #gid) by (time, "F|7|B|" #gid) by (time, "E|7")
#define RESUME(by, time, gid) SCOPE (by, time, "FFWK|" #gid) READY (by, time, gid)
#define FINISH(by, time, gid) by (time, "F|7|F|" #gid) by (time, "E|7")

#define assert_states(trace, expected)                                                             \
  weft_assert_rows (trace, "task-states", ALL, "gid state start_ns end_ns", expected)

static WeftThreadId
find_task (const WeftTrace *trace, gint64 gid)
{
  for (WeftThreadId thread = 0; thread < weft_trace_count_threads (trace); thread++)
    if (weft_trace_get_gid (trace, thread) == gid)
      return thread;
  g_error ("There is no task %d", (int) gid);
}

static WeftTrace *
recover (WeftTrace *trace, char **text)
{
  g_autoptr (GError) error = NULL;
  gsize size;
  WeftConversion conversion = { trace, &WEFT_FILTER_ALL };
  FILE *out = open_memstream (text, &size);

  while (!g_str_equal (weft_export_format_get (conversion.format)->name, "ffrt-recovered"))
    conversion.format++;

  weft_conversion_write (&conversion, out, &error);
  fclose (out);
  g_assert_no_error (error);
  g_assert_true (g_utf8_validate (*text, -1, NULL));
  return weft_test_load_text (*text);
}

/* The answers keep a task's rows as arrays, whose members they name once. */
static JsonArray *
gather_rows (JsonObject *answers, const char *topic)
{
  JsonArray *names =
      json_object_get_array_member (json_object_get_object_member (answers, "columns"), topic);
  JsonArray *tasks = json_object_get_array_member (answers, "tasks"), *gathered = json_array_new ();

  for (guint i = 0; i < json_array_get_length (tasks); i++)
    {
      JsonObject *task = json_array_get_object_element (tasks, i);
      JsonArray *rows = json_object_get_array_member (task, topic);

      for (guint j = 0; j < json_array_get_length (rows); j++)
        {
          JsonObject *row = json_object_new ();

          json_object_set_member (row, "pid", json_object_dup_member (task, "pid"));
          json_object_set_member (row, "gid", json_object_dup_member (task, "gid"));
          for (guint k = 0; k < json_array_get_length (names); k++)
            json_object_set_member (
                row, json_array_get_string_element (names, k),
                json_array_dup_element (json_array_get_array_element (rows, j), k));
          json_array_add_object_element (gathered, row);
        }
    }
  return gathered;
}

static void
assert_state (const WeftTrace *trace, const char *state, const char *columns, JsonObject *answers,
              const char *topic)
{
  g_autoptr (JsonArray) expected = gather_rows (answers, topic);

  weft_assert_table (trace, "task-states", "state", state, columns, expected, columns);
}

static void
assert_slices (const WeftTrace *trace, const char *columns, JsonObject *answers)
{
  g_autoptr (JsonArray) expected = gather_rows (answers, "slices");
  g_autoptr (JsonArray) slices = weft_test_query (trace, "slices");

  for (guint i = json_array_get_length (slices); i-- > 0;)
    if (json_object_get_null_member (json_array_get_object_element (slices, i), "gid"))
      json_array_remove_element (slices, i);
  weft_assert_same_rows (slices, columns, expected, columns);
}

static void
assert_recovered_times (WeftTrace *trace, JsonArray *tasks)
{
  g_autofree char *text = NULL;
  g_autoptr (WeftTrace) again = recover (trace, &text);
  g_autoptr (JsonArray) threads = weft_test_query (again, "threads");

  g_assert_false (weft_trace_has_tasks (again));
  for (guint i = 0; i < json_array_get_length (tasks); i++)
    {
      JsonObject *task = json_array_get_object_element (tasks, i);
      g_autofree char *tid =
          g_strdup_printf ("%d0%d", (int) json_object_get_int_member (task, "pid"),
                           (int) json_object_get_int_member (task, "gid"));
      g_autoptr (JsonArray) found = weft_test_select (threads, "tid", tid);

      g_assert_cmpuint (json_array_get_length (found), ==, 1);
      g_assert_cmpint (
          json_object_get_int_member (json_array_get_object_element (found, 0), "running_ns"), ==,
          json_object_get_int_member (task, "on_cpu_ns"));
    }
}

static void
test_simulated (gconstpointer stem)
{
  g_autoptr (GFile) folder = weft_test_unpack ("simulated-ffrt.tar.gz");
  g_autofree char *name = g_strconcat (stem, ".trace", NULL);
  g_autoptr (GFile) file = g_file_get_child (folder, name);
  g_autoptr (WeftTrace) trace = weft_test_load_file (file);
  g_autoptr (JsonObject) answers = weft_test_read_answers (folder, stem);
  JsonArray *tasks = json_object_get_array_member (answers, "tasks");
  /* Damage includes names in another encoding, which leave only the times right. */
  gboolean has_names =
      json_array_get_length (json_object_get_array_member (answers, "damage")) == 0;
  const char *columns = has_names ? "pid gid submit_ns finish_ns on_cpu_ns label"
                                  : "pid gid submit_ns finish_ns on_cpu_ns";

  weft_assert_table (trace, "tasks", NULL, NULL, columns, tasks, columns);
  assert_state (trace, "running", "pid gid start_ns end_ns worker_tid", answers, "runs");
  assert_state (trace, "blocked", "pid gid start_ns end_ns reason", answers, "blocks");
  assert_state (trace, "ready", "pid gid start_ns end_ns waker_tid waker_gid", answers, "readies");
  assert_slices (trace,
                 has_names ? "pid gid start_ns end_ns depth name" : "pid gid start_ns end_ns depth",
                 answers);
  assert_recovered_times (trace, tasks);
  if (has_names)
    weft_assert_problems (trace, "");
}

static void
test_every_spelling_tells_the_same (void)
{
  static const char *const marks[][4] = {
    { "B|7|P[a|b [7]]|2", "F|7|R|2", "B|7|FFRT::[a|b [7]]|2", "F|7|F|2" },
    { "B|7|H:submit|2 ", "F|7|H:R 2", "B|7|H:FFRTa|b [7]|2 ", "F|7|H:F 2" },
    { "B|7|H:P 2|I13", "F|7|H:R|2|I13", "B|7|H:FFRTa|b [7]|2|I13", "F|7|H:F|2|I1362" },
    { "B|7|H:[a1,2,0]#P 2|M13", "F|7|H:[a1,2,0]#R|2|M13", "B|7|H:[a1,2,0]#FFRTa|b [7]|2|M13",
      "F|7|H:[a1,2,0]#F|2|M13" },
  };

  for (gsize i = 0; i < G_N_ELEMENTS (marks); i++)
    {
      g_autofree char *text =
          g_strdup_printf (START MAIN ("010", "%s") MAIN ("011", "E|7") MAIN ("012", "%s")
                               ONE ("020", "%s") ONE ("050", "%s") STOP ("060"),
                           marks[i][0], marks[i][1], marks[i][2], marks[i][3]);
      g_autoptr (WeftTrace) trace = weft_test_load_text (text);

      weft_assert_rows (trace, "tasks", ALL,
                        "label submit_ns first_ready_ns first_run_ns finish_ns",
                        "a|b [7] 10 12 20 50");
    }
}

static void
test_lookalike_marks_make_no_tasks (void)
{
  g_autoptr (WeftTrace) trace =
      weft_test_load_text (START SCOPE (MAIN, "010", "P 12") MAIN ("020", "F|7|R|3") STOP ("030"));

  g_assert_false (weft_trace_has_tasks (trace));
  weft_assert_rows (trace, "tasks", ALL, "gid", "");
  weft_assert_rows (trace, "slices", 7, "name", "P 12");
}

static void
test_executor_jobs_stay_on_the_worker (void)
{
  g_autoptr (WeftTrace) trace = weft_test_load_lines (
      START, SUBMIT (MAIN, "010", 9), RUN (ONE, "020", "ex_task", 9), FINISH (ONE, "030", 9),
      RUN (ONE, "040", "real", 2), FINISH (ONE, "050", 2), STOP ("060"), NULL);

  weft_assert_rows (trace, "tasks", ALL, "gid label", "2 real");
  weft_assert_rows (trace, "slices", 11, "name start_ns end_ns",
                    "FFRTex_task|9 20 30; FFRTreal|2 40 50");
}

static void
test_time_off_the_cpu_is_part_of_the_run (void)
{
  g_autoptr (WeftTrace) trace = weft_test_load_lines (
      START, RUN (ONE, "010", "a", 2), SWITCH (1, "020", 11, "R", 110),
      SWITCH (1, "025", 110, "S", 11), SWITCH (1, "030", 11, "D", 0), SWITCH (1, "045", 0, "R", 11),
      FINISH (ONE, "050", 2), STOP ("060"), NULL);

  weft_assert_rows (trace, "task-states", ALL, "state start_ns end_ns off_cpu_ns",
                    "running 10 50 20");
  weft_assert_rows (trace, "tasks", ALL, "on_cpu_ns execution_ns", "20 40");
  weft_assert_rows (trace, "runs", 11, "start_ns end_ns", "0 20; 25 30; 45 60");
}

static void
test_slices_are_whole_across_workers (void)
{
  g_autoptr (WeftTrace) trace = weft_test_load_lines (
      START, ONE ("010", "B|7|FFRT::[a]|2"), ONE ("011", "F|7|Co|2"), ONE ("012", "B|7|open"),
      SCOPE (ONE, "020", "FFBK[mtx]|2"), ONE ("021", "F|7|Co|2"), ONE ("022", "E|7"),
      ONE ("023", "F|7|B|2"), ONE ("024", "E|7"), RESUME (MAIN, "030", 2),
      TWO ("040", "B|7|FFRT::[a]|2"), TWO ("041", "B|7|open"), TWO ("042", "F|7|Co|2"),
      TWO ("050", "E|7"), FINISH (TWO, "060", 2), STOP ("070"), NULL);
  g_autoptr (JsonArray) slices = weft_test_query (trace, "slices");
  g_autoptr (JsonArray) own = weft_test_select (slices, "gid", "2");

  g_assert_cmpuint (json_array_get_length (own), ==, 1);
  g_assert_cmpint (json_object_get_int_member (json_array_get_object_element (own, 0), "start_ns"),
                   ==, AT (12));
  g_assert_cmpint (json_object_get_int_member (json_array_get_object_element (own, 0), "end_ns"),
                   ==, AT (50));
  weft_assert_rows (trace, "tasks", ALL, "workers blocks wait_ns", "11 12 1 17");
}

static void
test_unknown_reasons_are_kept (void)
{
  g_autoptr (WeftTrace) trace =
      weft_test_load_lines (START, RUN (ONE, "010", "a", 2), BLOCK (ONE, "020", "new", 2),
                            RUN (TWO, "030", "b", 3), TWO ("040", "F|7|B|3"), STOP ("050"), NULL);

  weft_assert_rows (trace, "task-states", ALL, "gid reason", "2 -; 2 new; 3 -; 3 unknown");
}

static void
test_a_lost_end_is_not_invented (void)
{
  g_autoptr (WeftTrace) trace =
      weft_test_load_lines (START, RUN (ONE, "010", "a", 2), RUN (ONE, "030", "b", 3),
                            RESUME (MAIN, "040", 3), STOP ("050"), NULL);

  assert_states (trace, "2 running 10 30; 2 unknown 30 50; 3 running 30 40; 3 ready 40 50");
  weft_assert_rows (trace, "tasks", ALL, "finish_ns blocks", "- 0; - 0");
  weft_assert_problems (trace, "missing-task-mark*2@1.000030 s");
}

static void
test_a_wake_while_ready_discards_the_first (void)
{
  g_autoptr (WeftTrace) trace =
      weft_test_load_lines (START, SUBMIT (MAIN, "010", 2), RESUME (MAIN, "030", 2),
                            RUN (ONE, "040", "a", 2), FINISH (ONE, "050", 2), STOP ("060"), NULL);

  assert_states (trace, "2 unknown 10 30; 2 ready 30 40; 2 running 40 50");
}

static void
test_a_block_while_ready_invents_no_run (void)
{
  g_autoptr (WeftTrace) trace = weft_test_load_lines (
      START, SUBMIT (MAIN, "010", 2), BLOCK (ONE, "030", "slp", 2), STOP ("060"), NULL);

  assert_states (trace, "2 ready 10 30; 2 blocked 30 60");
}

static void
test_glued_and_faulted_marks (void)
{
  g_autoptr (WeftTrace) trace = weft_test_load_lines (
      START, "t11-11 (7) [001] .... 1.000010: tracing_mark_write: B|7|FFRTa|2",
      "             t11-11 (7) [001] .... 1.000020: tracing_mark_write: B|7|open frame-12 (late)\n",
      ONE ("030", "<faulted>"), FINISH (ONE, "040", 2), STOP ("050"), NULL);

  assert_states (trace, "2 running 10 40");
  weft_assert_rows (trace, "slices", ALL, "name start_ns end_ns",
                    "FFRTa|2 10 40; open frame-12 (late) 20 30");
  weft_assert_problems (trace, "faulted-mark*1@1.000030 s");
}

static void
test_labels_in_another_encoding (void)
{
  /* The second byte of this character is "|". */
  g_autoptr (GFile) file =
      weft_test_write ("gb18030", weft_text_of (START RUN (ONE, "010", "\x96|", 2)
                                                    FINISH (ONE, "040", 2) STOP ("050")));
  g_autoptr (WeftTrace) plain = weft_test_load_file (file);
  g_autoptr (WeftTrace) decoded =
      weft_load (file, &(WeftLoadOptions){ .read.encoding = "GB18030" }, NULL, NULL);

  weft_assert_rows (plain, "tasks", ALL, "gid on_cpu_ns", "2 30");
  weft_assert_problems (plain, "invalid-text*1@1.000010 s");
  weft_assert_rows (decoded, "tasks", ALL, "gid on_cpu_ns label", "2 30 東");
}

static void
test_why_follows_a_child (void)
{
  g_autoptr (WeftTrace) trace = weft_test_load_lines (
      START, RUN (ONE, "010", "parent", 2), SUBMIT (ONE, "015", 3), RUN (TWO, "020", "child", 3),
      BLOCK (ONE, "020", "chd", 2), FINISH (TWO, "070", 3), RESUME (TWO, "070", 2),
      RUN (ONE, "080", "parent", 2), FINISH (ONE, "090", 2), STOP ("100"), NULL);

  weft_assert_text (
      weft_test_dup_why (trace, find_task (trace, 2), (WeftRange){ AT (20), AT (70) }),
      "50 child ran on t12 (t7)");
}

static void
test_why_follows_a_dependency_and_a_mutex (void)
{
  g_autoptr (WeftTrace) trace = weft_test_load_lines (
      START, RUN (ONE, "010", "holder", 2), RUN (TWO, "010", "producer", 3),
      SCOPE (MAIN, "010", "P 4"), SCOPE (MAIN, "010", "FFBKdep|4"), BLOCK (TWO, "020", "mtx", 3),
      RESUME (ONE, "050", 3), RUN (TWO, "050", "producer", 3), FINISH (TWO, "090", 3),
      RESUME (TWO, "090", 4), STOP ("100"), NULL);

  weft_assert_text (
      weft_test_dup_why (trace, find_task (trace, 4), (WeftRange){ AT (10), AT (90) }),
      "10 producer ran on t12 (t7); 30 holder ran on t11 (t7); "
      "40 producer ran on t12 (t7)");
}

static void
test_a_task_kept_ready_is_a_finding (void)
{
  g_autoptr (WeftTrace) trace = weft_test_load_lines (
      START, RUN (ONE, "005", "hog", 2), SUBMIT (MAIN, "010", 3), FINISH (ONE, "310", 2),
      RUN (ONE, "310", "late", 3), FINISH (ONE, "320", 3), STOP ("330"), NULL);

  weft_assert_text (
      weft_test_dup_findings (trace, weft_marker_kind_find ("task-latency"), 100 * WEFT_US),
      "warning: The task late was ready for 300 µs before a worker took it");
  weft_assert_text (
      weft_test_dup_findings (trace, weft_marker_kind_find ("task-latency"), 300 * WEFT_US), "");
  weft_assert_text (
      weft_test_dup_why (trace, find_task (trace, 3), (WeftRange){ AT (10), AT (310) }),
      "300 late was ready while its worker ran hog");
}

static void
test_tasks_left_behind_are_findings (void)
{
  g_autoptr (WeftTrace) trace = weft_test_load_lines (
      START, SCOPE (MAIN, "010", "P[input]|2"), SCOPE (MAIN, "010", "FFBK[dep]|2"),
      SCOPE (MAIN, "020", "P[queued]|3"), READY (MAIN, "020", 3), RUN (ONE, "025", "locked", 4),
      BLOCK (ONE, "030", "mtx", 4), RUN (ONE, "035", "timer", 5), BLOCK (ONE, "040", "slp", 5),
      RUN (ONE, "490", "recent", 6), STOP ("500"), NULL);

  weft_assert_text (
      weft_test_dup_findings (trace, weft_marker_kind_find ("task-stuck"), 100 * WEFT_US),
      "warning: The task input never became ready: it waited at least 490 µs for a dependency; "
      "warning: The task queued never ran, though it was ready for at least 480 µs; "
      "warning: The task locked never finished: it waited at least 470 µs for a mutex; "
      "info: The task timer never finished: it waited at least 460 µs for a timer");
  weft_assert_text (
      weft_test_dup_findings (trace, weft_marker_kind_find ("task-latency"), 100 * WEFT_US), "");
  weft_assert_rows (trace, "tasks", ALL, "outcome",
                    "never-ready; never-ran; never-finished; never-finished; never-finished");
}

static void
test_labels_workers_and_counters (void)
{
  g_autoptr (WeftTrace) trace = weft_test_load_lines (
      START, SUBMIT (MAIN, "010", 2), SUBMIT (MAIN, "010", 3), RUN (ONE, "020", "a", 2),
      RUN (TWO, "030", "a", 3), FINISH (ONE, "040", 2), BLOCK (TWO, "070", "fd", 3), STOP ("100"),
      NULL);

  weft_assert_rows (trace, "task-labels", ALL,
                    "label tasks execution_ns mean_execution_ns max_ready_ns blocks never_finished",
                    "a 2 60 30 20 1 1");
  weft_assert_rows (
      trace, "task-counts", ALL, "name most last",
      "FFRT tasks 2 1; FFRT pending 0 0; FFRT ready 2 0; FFRT running 2 0; FFRT blocked 1 1");
  weft_assert_rows (trace, "task-workers", ALL, "tid is_worker threads running_ns",
                    "- 1 2 200; - 0 1 100; 7 0 1 100; 11 1 1 100; 12 1 1 100");
}

static void
test_recovered_tids_never_collide (void)
{
  g_autoptr (WeftTrace) trace = weft_test_load_lines (
      START, SWITCH (3, "001", 0, "R", 702), RUN (ONE, "010", "a", 2),
      RUN (TWO, "010", "b", 123456789), BLOCK (ONE, "030", "mtx", 2),
      FINISH (TWO, "050", 123456789), SWITCH (3, "055", 702, "S", 0), STOP ("060"), NULL);
  g_autofree char *text = NULL;
  g_autoptr (WeftTrace) again = recover (trace, &text);

  weft_assert_rows (again, "threads", ALL, "name running_ns",
                    "t7 60; t11 40; t12 20; t702 54; a 20; b 40");
  g_assert_nonnull (strstr (text, "B|7|FFBK[mutex]\n"));
}

static void
test_a_bookmark_stays_on_its_task (void)
{
  g_autoptr (WeftTrace) trace = weft_test_load_text (
      MARK ("100", "B|7|FFRTsew|5") MARK ("200", "F|7|F|5") MARK ("200", "E|7"));
  WeftThreadId task = weft_trace_find_task (trace, 7, 5);
  WeftBookmark bookmark = { 0 };

  g_assert_cmpuint (task, !=, WEFT_NO_THREAD);
  weft_bookmark_set_row (&bookmark, trace, task);
  g_assert_true (bookmark.is_on_task);
  g_assert_cmpuint (weft_bookmark_find_row (&bookmark, trace), ==, task);
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_data_func ("/tasks/simulated/2023", "ffrt-2023", test_simulated);
  g_test_add_data_func ("/tasks/simulated/2024", "ffrt-2024", test_simulated);
  g_test_add_data_func ("/tasks/simulated/2025", "ffrt-2025", test_simulated);
  g_test_add_data_func ("/tasks/simulated/damaged", "ffrt-damaged", test_simulated);
  g_test_add_func ("/tasks/every-spelling-tells-the-same", test_every_spelling_tells_the_same);
  g_test_add_func ("/tasks/lookalike-marks-make-no-tasks", test_lookalike_marks_make_no_tasks);
  g_test_add_func ("/tasks/executor-jobs-stay-on-the-worker",
                   test_executor_jobs_stay_on_the_worker);
  g_test_add_func ("/tasks/time-off-the-cpu-is-part-of-the-run",
                   test_time_off_the_cpu_is_part_of_the_run);
  g_test_add_func ("/tasks/slices-are-whole-across-workers", test_slices_are_whole_across_workers);
  g_test_add_func ("/tasks/unknown-reasons-are-kept", test_unknown_reasons_are_kept);
  g_test_add_func ("/tasks/a-lost-end-is-not-invented", test_a_lost_end_is_not_invented);
  g_test_add_func ("/tasks/a-wake-while-ready-discards-the-first",
                   test_a_wake_while_ready_discards_the_first);
  g_test_add_func ("/tasks/a-block-while-ready-invents-no-run",
                   test_a_block_while_ready_invents_no_run);
  g_test_add_func ("/tasks/glued-and-faulted-marks", test_glued_and_faulted_marks);
  g_test_add_func ("/tasks/labels-in-another-encoding", test_labels_in_another_encoding);
  g_test_add_func ("/tasks/why-follows-a-child", test_why_follows_a_child);
  g_test_add_func ("/tasks/why-follows-a-dependency-and-a-mutex",
                   test_why_follows_a_dependency_and_a_mutex);
  g_test_add_func ("/tasks/a-task-kept-ready-is-a-finding", test_a_task_kept_ready_is_a_finding);
  g_test_add_func ("/tasks/tasks-left-behind-are-findings", test_tasks_left_behind_are_findings);
  g_test_add_func ("/tasks/labels-workers-and-counters", test_labels_workers_and_counters);
  g_test_add_func ("/tasks/recovered-tids-never-collide", test_recovered_tids_never_collide);
  g_test_add_func ("/tasks/a-bookmark-stays-on-its-task", test_a_bookmark_stays_on_its_task);
  return g_test_run ();
}
