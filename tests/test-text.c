/* SPDX-License-Identifier: MIT */

#include "base/weft-error.h"
#include "weft-test.h"

#define ALL WEFT_UNKNOWN
#define CLEAN                                                                                      \
  "# tracer: nop\n" SWITCH (0, "100", 0, "R", 7) WAKE ("sched_waking", 0, "d..3", "150", 7, 8, 0)  \
      SWITCH (0, "200", 7, "S", 8) SWITCH (0, "300", 8, "S", 0)

typedef struct
{
  const char *file;
  const char *runs; /* start, tid and whether it is exact */
  const char *names;
  const char *problems;
} Case;

static const Case cases[] = {
  { "adb-banner.txt", "150 410 1", "loom", "" },
  { "buffer-started.txt", "100 410 1; 800000 411 0; 800000 410 1", "loom; spindle",
    "overwritten*1@line 2" },
  { "crlf.txt", "150 410 1", "loom", "" },
  { "flags-five.txt", "150 410 1; 400 411 1", "loom; spindle", "" },
  { "flags-none.txt", "999800 410 1", "loom", "" },
  { "instance-prefix.txt", "100 410 1; 200 411 1; 300 410 1", "loom; spindle", "" },
  { "latency-format.txt", "12 410 1; 95 411 1", "longloomname; spindle", "" },
  { "lost-events.txt", "100 410 0; 500000 411 0; 500000 410 1; 600000 411 0; 900000 410 0",
    "loom; spindle", "lost-events*2@line 2" },
  { "names-field-text.txt", "100 530 1; 200 531 1; 300 532 1", "a ==> b; job pid=9; x next_pid=4",
    "" },
  { "names-spaces-dashes.txt", "100 501 1; 200 502 1; 300 77 1",
    "Dye Vat 2; pool-3-job-12; jbd9/vdq1-8", "" },
  { "no-final-newline.txt", "150 410 1; 400 411 1; 900 410 0", "loom; spindle", "" },
  { "other-lines.txt", "100 410 1", "loom", "" },
  { "out-of-order.txt", "100 410 1; 500 410 1", "loom", "" },
  { "plugin-form.txt", "100 61 1; 200 540 1", "kworker/u4:1; rs:bobbin 2", "" },
  { "states-numeric.txt", "100 410 1; 200 411 1; 300 412 1", "loom; spindle; shuttle", "" },
  { "truncated-last-line.txt", "150 410 1; 400 411 1", "loom; spindle", "truncated*1@line 7" },
  { "unknown-comm-tgid.txt", "100 4100001 1; 200 4100002 1; 300 4100001 1", "carder; fuller", "" },
  { "utf16.txt", "150 410 1", "loom", "" },
  { "wakeup-fields.txt", "", "loom; spindle", "" },
};

static void
check_case (gconstpointer data)
{
  const Case *expected = data;
  g_autoptr (WeftTrace) trace = weft_test_load (expected->file);

  weft_assert_rows (trace, "runs", ALL, "start_ns tid exact", expected->runs);
  weft_assert_rows (trace, "threads", ALL, "name", expected->names);
  weft_assert_problems (trace, expected->problems);
}

static void
test_times_are_exact (void)
{
  g_autoptr (WeftTrace) nanoseconds = weft_test_load ("timestamps-ns.txt");
  g_autoptr (WeftTrace) ticks = weft_test_load ("timestamps-integer.txt");

  g_assert_cmpint (weft_trace_get_range (nanoseconds).start, ==, 1700000000000000001);
  g_assert_cmpint (weft_trace_get_range (nanoseconds).end, ==, 1700000000000000019);
  weft_assert_rows (nanoseconds, "runs", ALL, "tid exact", "410 1; 411 1; 410 1");
  g_assert_cmpint (weft_trace_get_clock (ticks), ==, WEFT_CLOCK_TICKS);
  g_assert_cmpint (weft_range_length (weft_trace_get_range (ticks)), ==, 8500);
}

static void
test_every_event_is_kept (void)
{
  static const char *const expected[][2] = {
    { "workqueue_execute_start", "work struct 00000000aa55aa55: function dye_work" },
    { "loom_stat", "[FAILED TO PARSE] rows=3 picks=ARRAY[01, 02]" },
    { "sys_exit_read", "-> 0x20" },
    { "function", "schedule <-pipe_read" },
    { "kernel_stack", "<stack trace>\n => schedule\n => pipe_read" },
    { "tracing_mark_write", "note about sched_switch: prev_pid=9 next_pid=8" },
  };
  g_autoptr (WeftTrace) trace = weft_test_load ("other-lines.txt");

  g_assert_cmpuint (weft_trace_count_events (trace), ==, G_N_ELEMENTS (expected) + 2);
  for (gsize i = 0; i < G_N_ELEMENTS (expected); i++)
    {
      WeftEvent event = weft_trace_get_event (trace, i + 1);

      g_assert_cmpstr (weft_trace_get_event_type_name (trace, event.type), ==, expected[i][0]);
      weft_assert_text (weft_trace_dup_event_text (trace, &event, NULL), expected[i][1]);
    }
}

static void
test_awkward_names (void)
{
  g_autoptr (WeftTrace) trace = weft_test_load ("awkward-names.txt.zst");

  g_assert_cmpuint (weft_trace_count_events (trace), ==, 1637);
  weft_assert_problems (trace, "");
  weft_assert_rows (trace, "threads", 884, "name", "a:1 [120] S");
  weft_assert_rows (trace, "threads", 885, "name", "two\nlines");
  weft_assert_rows (trace, "threads", 889, "name", "\uFFFD\uFFFD latin\uFFFD");
}

static void
test_as_people_save_it (void)
{
  static const char *const variants[][3] = {
    /* Put in front, and what replaces what */
    { "", "\n", "\r\n" },
    { "", "\n", "\r\r\n" },
    { "", "\n", "\r" },
    { "", "\n", "\n\n" },
    { "", "\n", "  \n" },
    { "", "\n", "\n\t" },
    { "\xef\xbb\xbf", "\n", "\n" },
    { "My trace, from Tuesday\n\n$ cat trace\n", "\n", "\n" },
    { "\xef\xbb\xbf", "# tracer: nop\n", "" },
  };
  g_autoptr (WeftTrace) clean = weft_test_load_text (CLEAN);

  for (gsize i = 0; i < G_N_ELEMENTS (variants); i++)
    {
      g_autoptr (GString) text = g_string_new (CLEAN);
      g_autoptr (WeftTrace) trace = NULL;

      g_string_replace (text, variants[i][1], variants[i][2], 0);
      trace = weft_test_load_text (g_string_prepend (text, variants[i][0])->str);
      weft_assert_same_history (clean, trace);
      weft_assert_problems (trace, "");
    }
}

static void
test_damage_is_reported (void)
{
  g_autoptr (WeftTrace) trace = weft_test_load_text (CLEAN "garbage\n" LINE (
      "t7-7", 0, "d..2", "400",
      "sched_switch: prev_comm=t7 prev_pid=7") "t7-7 [9999] 1.000500: loom: a=1\n"
                                               "t7-7 [000] 99999999999999999999.0: loom: "
                                               "a=1\n" SWITCH (0, "600", 0, "R", 7));

  weft_assert_problems (
      trace,
      "unreadable-line*1@line 6 out-of-range*1@line 9 unreadable-fields*1@line 7 limit*1@line 8");
  g_assert_cmpuint (weft_trace_count_events (trace), ==, 6);
}

static void
test_a_huge_hole_loses_nothing_around_it (void)
{
  g_autoptr (GString) text = g_string_new (SWITCH (0, "100", 0, "R", 7));
  g_autofree char *hole = g_malloc0 (17 << 20);
  g_autoptr (WeftTrace) trace = NULL;
  g_autoptr (GFile) file = NULL;

  g_string_append (g_string_append_len (text, hole, 17 << 20), "\n" SWITCH (0, "200", 7, "S", 0));
  file = weft_test_write ("holed", (WeftText){ text->str, text->len });
  trace = weft_test_load_file (file);
  g_assert_cmpuint (weft_trace_count_events (trace), ==, 2);
  g_assert_true (weft_trace_has_problem (trace, WEFT_PROBLEM_UNREADABLE_LINE));
}

static void
test_fields_of_a_vendor_kernel (void)
{
  g_autoptr (WeftTrace) trace = weft_test_load_text (SWITCH (0, "100", 0, "R", 8) LINE (
      "t8-8", 0, "d..2", "100",
      "sched_wakeup: pid=7 comm=my thread prio=120 util=9 target_cpu=002 state=R"));

  weft_assert_rows (trace, "states", 7, "state cpu", "woken 2");
  weft_assert_rows (trace, "threads", 7, "name", "my thread");
}

static void
test_cut_at_any_byte (void)
{
  gsize first_event_end = strlen ("# tracer: nop\n" SWITCH (0, "100", 0, "R", 7));

  for (gsize length = first_event_end; length < strlen (CLEAN); length++)
    {
      g_autofree char *text = g_strndup (CLEAN, length);
      g_autoptr (WeftTrace) trace = weft_test_load_text (text);

      g_assert_cmpuint (weft_trace_count_threads (trace), <=, 2);
      g_assert_false (weft_trace_has_problem (trace, WEFT_PROBLEM_UNREADABLE_LINE));
      g_assert_false (weft_trace_has_problem (trace, WEFT_PROBLEM_UNREADABLE_FIELDS));
    }
}

static void
test_refusals_name_the_cause (void)
{
  g_autofree char *letter = weft_test_read ("not-a-trace.txt");
  g_autofree char *endless = g_strnfill (17 << 20, 'x');

  weft_test_assert_refused (weft_text_of (letter), "not a trace");
  weft_test_assert_refused (weft_text_of (""), "empty");
  weft_test_assert_refused (weft_text_of ("# tracer: nop\n#\n"), "no events");
  weft_test_assert_refused ((WeftText){ "\177ELF\0\0", 6 }, "binary");
  weft_test_assert_refused (weft_text_of ("sched_switch: prev_comm=a prev_pid=1\n"),
                            "context-info");
  weft_test_assert_refused (weft_text_of (endless), "16 MiB");
}

static void
test_changed_file_is_not_misread (void)
{
  g_autoptr (GFile) file = weft_test_write ("trace", weft_text_of (CLEAN));
  g_autoptr (WeftTrace) trace = weft_test_load_file (file);
  g_autoptr (GError) error = NULL;
  WeftEvent event = weft_trace_get_event (trace, 3);

  g_assert_no_errno (truncate (g_file_peek_path (file), 10));
  g_assert_null (weft_trace_dup_event_text (trace, &event, &error));
  g_assert_error (error, WEFT_ERROR, WEFT_ERROR_CHANGED);
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      g_autofree char *path = g_strconcat ("/text/cases/", cases[i].file, NULL);

      g_test_add_data_func (path, &cases[i], check_case);
    }
  g_test_add_func ("/text/times-are-exact", test_times_are_exact);
  g_test_add_func ("/text/every-event-is-kept", test_every_event_is_kept);
  g_test_add_func ("/text/awkward-names", test_awkward_names);
  g_test_add_func ("/text/as-people-save-it", test_as_people_save_it);
  g_test_add_func ("/text/damage-is-reported", test_damage_is_reported);
  g_test_add_func ("/text/fields-of-a-vendor-kernel", test_fields_of_a_vendor_kernel);
  g_test_add_func ("/text/cut-at-any-byte", test_cut_at_any_byte);
  g_test_add_func ("/text/refusals-name-the-cause", test_refusals_name_the_cause);
  g_test_add_func ("/text/changed-file-is-not-misread", test_changed_file_is_not_misread);
  g_test_add_func ("/text/a-huge-hole-loses-nothing-around-it",
                   test_a_huge_hole_loses_nothing_around_it);
  return g_test_run ();
}
