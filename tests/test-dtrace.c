/* SPDX-License-Identifier: MIT */

/* DTrace logs: simulated ones against their answers, and made-up ones for each rule. */

#include "analysis/weft-facts.h"
#include "model/weft-stack.h"
#include "weft-dtrace-log.h"

#define ALL WEFT_UNKNOWN
#define BUDGET (100 * WEFT_US)
#define UNSURE " (unsure: the waker may have been an interrupt)"

/* The log has a line for each argument. Each starts with its time in decimal microseconds, and has
 * ";" for a tab. Thread N is "tN", and the priority 31 is "1f". */
#define OFF(time, cpu, old, old_priority, new, new_priority)                                       \
#time ";off;" #cpu ";" #old ";" #old_priority ";t" #old ";" #new ";" #new_priority ";t" #new
#define ENTER(time, cpu, new, priority)                                                            \
#time ";off;" #cpu ";6" #cpu ";0;kernel_task;" #new ";" #priority ";t" #new
#define LEAVE(time, cpu, old, priority)                                                            \
#time ";off;" #cpu ";" #old ";" #priority ";t" #old ";6" #cpu ";0;kernel_task"
#define WKP(time, cpu, waker, tid)                                                                 \
#time ";wkp;" #waker ";" #waker ";t" #waker ";" #cpu ";t" #tid ";" #tid ";" #tid ";1;ff00"

static void
test_simulated (gconstpointer stem)
{
  static const struct
  {
    const char *table, *key, *value, *columns, *topic, *members;
  } checks[] = {
    { "runs", "exact", "true", "cpu tid priority start_ns end_ns", "runs",
      "cpu tid priority start end" },
    { "threads", NULL, NULL, "tid pid", "threads", "tid pid" },
    { "wakeups", NULL, NULL, "time_ns cpu tid detail", "wakeups", "time cpu target_tid primitive" },
    { "slices", "kind", "call", "tid category name start_ns end_ns depth args", "slices",
      "tid domain name start end depth args" },
    { "slices", "kind", "instant", "tid name start_ns", "markers", "tid name time" },
    { "slices", "kind", "frame", "tid start_ns end_ns", "frames", "tid start end" },
    { "slices", "kind", "interrupt", "cpu category name start_ns end_ns", "interrupts",
      "cpu module function start end" },
    { "slices", "kind", "file", "pid name start_ns end_ns", "io", "pid path open close" },
    { "stacks", NULL, NULL, "time_ns tid kind", "stacks", "time tid kind" },
    { "stats", NULL, NULL, "module function mean_ns", "stats", "module function mean" },
  };
  g_autoptr (GFile) folder = weft_test_unpack ("simulated-dtrace.tar.gz");
  g_autofree char *name = g_strconcat (stem, ".dtrace", NULL);
  g_autoptr (GFile) file = g_file_get_child (folder, name);
  g_autoptr (WeftTrace) trace = weft_test_load_file (file);
  g_autoptr (WeftTrace) piecemeal =
      weft_load (file, &(WeftLoadOptions){ .read.batch_size = 200 }, NULL, NULL);
  g_autoptr (JsonObject) answers = weft_test_read_answers (folder, stem);
  JsonArray *calls = json_object_get_array_member (answers, "slices");

  for (guint i = 0; i < json_array_get_length (calls); i++)
    {
      JsonObject *call = json_array_get_object_element (calls, i);

      if (json_object_get_size (json_object_get_object_member (call, "args")) == 0)
        json_object_set_null_member (call, "args");
    }

  for (gsize i = 0; i < G_N_ELEMENTS (checks); i++)
    weft_assert_table (trace, checks[i].table, checks[i].key, checks[i].value, checks[i].columns,
                       weft_dtrace_get_topic (answers, checks[i].topic, trace), checks[i].members);
  weft_assert_same_history (trace, piecemeal);
}

static void
test_records_are_sorted_and_ties_keep_their_order (void)
{
  g_autoptr (WeftTrace) trace = weft_dtrace_load ("30;r;5;1;app;outer", "30;e;5;1;app;next",
                                                  "40;r;5;1;app;next", "10;e;5;1;app;outer");

  weft_assert_rows (trace, "slices", ALL, "name start_ns end_ns depth",
                    "outer 10 30 0; next 30 40 0");
  weft_assert_problems (trace, "");
}

static void
test_only_the_weakest_kernel_thread_is_idle (void)
{
  g_autoptr (WeftTrace) trace = weft_dtrace_load ("10;off;0;60;0;kernel_task;9;51;kernel_task",
                                                  "20;off;0;9;51;kernel_task;60;0;kernel_task",
                                                  ENTER (30, 0, 1, 0), LEAVE (45, 0, 1, 0));

  weft_assert_rows (trace, "runs", ALL, "tid start_ns end_ns priority end_state",
                    "9 10 20 81 -; 1 30 45 0 -");
}

static void
test_a_process_keeps_its_names (void)
{
  g_autoptr (WeftTrace) trace =
      weft_dtrace_load ("10;off;0;60;0;kernel_task;1;1f;sh", "20;off;0;1;1f;clang;2;1f;sh",
                        "25;e;5;2;app;f", "30;e;5;1;app;f");

  weft_assert_rows (trace, "threads", ALL, "tid pid", "1 5; 2 5");
  g_assert_cmpstr (
      weft_trace_get_process_name (
          trace, weft_trace_get_thread_process (trace, weft_test_find_thread (trace, 1))),
      ==, "sh->clang");
}

static void
test_wakeups_name_their_primitive (void)
{
  g_autoptr (WeftTrace) trace =
      weft_dtrace_load (ENTER (10, 0, 1, 1f), "20;wkp;5;1;t1;0;t2;5;2;0;0",
                        "21;wkp;5;1;t1;0;t3;5;3;7;ffffff80000000a0", "22;wkp;5;1;t1;0;t4;5;4;8;1");

  weft_assert_rows (trace, "wakeups", ALL, "tid waker_tid detail address",
                    "2 1 NONE -; 3 1 SHUTTLE 0xffffff80000000a0; 4 1 UNKNOWN 0x1");
}

static void
test_leaving_a_cpu_is_neither_sleep_nor_starvation (void)
{
  g_autoptr (WeftTrace) trace =
      weft_dtrace_load (ENTER (10, 0, 1, 1f), OFF (20, 0, 1, 1f, 2, 1f), OFF (500, 0, 2, 1f, 1, 1f),
                        WKP (510, 0, 1, 2), OFF (810, 0, 1, 1f, 2, 1f), LEAVE (820, 0, 2, 1f));

  weft_assert_rows (trace, "states", 1, "state start_ns",
                    "running 10; unknown 20; running 500; unknown 810");
  weft_assert_text (weft_test_dup_findings (trace, weft_marker_kind_find ("starvation"), BUDGET),
                    "");
  weft_assert_text (weft_test_dup_findings (trace, weft_marker_kind_find ("io-wait"), BUDGET), "");
  weft_assert_text (
      weft_test_dup_findings (trace, weft_marker_kind_find ("wakeup-latency"), BUDGET),
      "warning: t2 was ready for 300 µs while t1 held CPU 0");
}

/* Thread 1 waits for thread 3, which thread 2 keeps off the CPU. */
#define INVERSION(first, third)                                                                    \
  weft_dtrace_load (ENTER (10, 0, 1, first), WKP (15, 0, 1, 3), OFF (20, 0, 1, first, 2, 20),      \
                    OFF (420, 0, 2, 20, 3, third), WKP (430, 0, 3, 1),                             \
                    OFF (440, 0, 3, third, 1, first), LEAVE (450, 0, 1, first))

static void
test_a_higher_priority_is_more_urgent (void)
{
  g_autoptr (WeftTrace) inverted = INVERSION (3f, 4);
  g_autoptr (WeftTrace) in_order = INVERSION (4, 3f);

  weft_assert_text (
      weft_test_dup_findings (inverted, weft_marker_kind_find ("priority-inversion"), BUDGET),
      "warning: t1 waited 410 µs for t3, which t2 kept off CPU 0" UNSURE);
  weft_assert_text (
      weft_test_dup_findings (in_order, weft_marker_kind_find ("priority-inversion"), BUDGET), "");
  weft_assert_text (weft_test_dup_why (inverted, weft_test_find_thread (inverted, 1),
                                       (WeftRange){ 20 * WEFT_US, 430 * WEFT_US }),
                    "400 t3 was ready while t2 held CPU 0" UNSURE "; 10 t3 ran" UNSURE);
}

static void
test_a_return_cuts_what_is_open_inside (void)
{
  g_autoptr (WeftTrace) trace =
      weft_dtrace_load ("10;e;5;1;app;f;0", "11;arg;5;1;key;a;b", "12;args;5;1;007;-1",
                        "20;e;5;1;lib;f", "30;r;5;1;app;f", "40;r;5;1;lib;f");

  weft_assert_rows (
      trace, "slices", ALL, "category start_ns end_ns exact args",
      "app 10 30 1 {\"key\":\"a\\u0009b\",\"0\":\"007\",\"1\":\"-1\"}; lib 20 30 0 -");
  weft_assert_problems (trace, "orphan*1@line 6");
}

static char *
dup_fact (WeftTrace *trace, WeftTrackId track, gint64 time, const char *label)
{
  g_autoptr (WeftFacts) facts = NULL;
  WeftSpan span;

  g_assert_true (weft_span_find (trace, track, time * WEFT_US, &span));
  facts = weft_facts_of_span (trace, &span);
  weft_facts_add_event (facts, trace, &span);
  for (guint i = 0; i < facts->facts->len; i++)
    if (g_str_equal (g_array_index (facts->facts, WeftFact, i).label, label))
      return g_strdup (g_array_index (facts->facts, WeftFact, i).value);
  return NULL;
}

static void
test_a_call_shows_its_stack_readably (void)
{
  g_autoptr (WeftTrace) trace = weft_dtrace_load (
      ENTER (5, 0, 1, 1f), "10;e;5;1;app;_ZN5Scene6renderEv",
      "10;ustack;5;1:", "    Demo`_ZN4Pool7acquireEm+0x5c", "    Demo`long\vname+0x1",
      "    0x10f3c2a40", LEAVE (20, 0, 1, 1f), "30;r;5;1;app;_ZN5Scene6renderEv");
  WeftSpan call;
  WeftTrackId calls = { WEFT_TRACK_LANE };

  while (weft_trace_get_lane (trace, calls.index).kind != WEFT_LANE_CALL)
    calls.index++;
  g_assert_true (weft_span_find (trace, calls, 15 * WEFT_US, &call));
  weft_assert_text (weft_dup_slice_name (trace, call.value), "Scene::render()");
  weft_assert_text (dup_fact (trace, calls, 15, "Called from"),
                    "Demo`Pool::acquire(unsigned long)+0x5c\nDemo`long...name+0x1\n0x10f3c2a40");
  weft_assert_text (dup_fact (trace, (WeftTrackId){ WEFT_TRACK_CPU, 0 }, 15, "Called from"), NULL);
}

static void
test_samples_have_both_stacks (void)
{
  g_autoptr (WeftTrace) trace = weft_dtrace_load (
      ENTER (10, 2, 1, 1f), "12;cpu-clock;5;1;t1;2;3e8:", "    kernel`copyin+0x20",
      " user:", "    Demo`_ZN4Pool7acquireEm+0x5c", "    Demo`0x4a10", "    0x10f3c2a40", "",
      "14;cpu-clock;5;1;t1;2;3e8:", " user:", "    Demo`-[View draw:]+0x8", "",
      LEAVE (20, 2, 1, 1f));
  const WeftStack *stack = weft_trace_get_stack (trace, 0);

  weft_assert_rows (trace, "samples", ALL, "time_ns cpu pid tid event weight frames",
                    "12 2 5 1 cpu-clock 1000 copyin\nPool::acquire\n0x4a10 (Demo)\n0x10f3c2a40; "
                    "14 2 5 1 cpu-clock 1000 -[View draw:]");
  g_assert_cmpstr (weft_trace_get_frame (trace, stack->innermost[WEFT_STACK_KERNEL]).module, ==,
                   "kernel");
  g_assert_cmpstr (weft_trace_get_frame (trace, stack->innermost[WEFT_STACK_USER]).module, ==,
                   "Demo");
  weft_assert_rows (trace, "runs", 1, "start_ns end_ns exact", "10 20 1");
  weft_assert_text (dup_fact (trace,
                              (WeftTrackId){ WEFT_TRACK_THREAD, weft_test_find_thread (trace, 1) },
                              15, "Left the CPU in"),
                    NULL);
  weft_assert_problems (trace, "");
}

static void
test_a_run_shows_the_stacks_before_its_switch (void)
{
  g_autoptr (WeftTrace) trace = weft_dtrace_load (
      ENTER (10, 0, 1, 1f), "17;kstack;5;1:", "    kernel`thread_block+0xaf", "",
      "18;jstack;5;1:", "    libjvm.dylib`JavaMain+0x9a", "", "19;ustack;5;2:", "    Other`main",
      LEAVE (20, 0, 1, 1f), ENTER (30, 0, 1, 1f), LEAVE (40, 0, 1, 1f));
  WeftTrackId thread = { WEFT_TRACK_THREAD, weft_test_find_thread (trace, 1) };

  weft_assert_text (dup_fact (trace, thread, 15, "Left the CPU in"), "kernel`thread_block+0xaf");
  weft_assert_text (dup_fact (trace, thread, 25, "Left the CPU in"), "kernel`thread_block+0xaf");
  weft_assert_text (dup_fact (trace, thread, 15, "Java stack"), "libjvm.dylib`JavaMain+0x9a");
  weft_assert_text (dup_fact (trace, thread, 15, "Called from"), NULL);
  weft_assert_text (dup_fact (trace, thread, 35, "Left the CPU in"), NULL);
}

static void
test_stats_are_longest_first (void)
{
  g_autoptr (WeftTrace) trace =
      weft_dtrace_load (ENTER (10, 0, 1, 1f), "-=STATS=-", "", "  GL   flush   4000",
                        "  Demo   draw(int, int)   65000", "  GL   flush   9000", "  GL   5000");

  weft_assert_rows (trace, "stats", ALL, "module function mean_ns",
                    "Demo draw(int, int) 65; GL flush 4");
  weft_assert_problems (trace, "unreadable-line*2@line 6");
}

static void
test_odd_lines_never_stop_the_load (void)
{
  g_autoptr (WeftTrace) trace = weft_test_load_lines (
      "rn line\n", "3e8\te\t5\t1\tapp\tf\r\n", "\n", "dtrace: 12 drops on CPU 1\n",
      "7d0\tocl\t5\t1\tx\n", "7d0\te\tzz\t1\tapp\tg\n", "7d0\t\n", "bb8\tr\t5\t1\tapp\tf\n",
      "fa0\te\t5\t1\tapp\tto", NULL);

  weft_assert_rows (trace, "slices", ALL, "name start_ns end_ns", "f 1 3");
  weft_assert_problems (trace, "unreadable-line*5@line 1 unknown-record*1@line 5");
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_data_func ("/dtrace/simulated/full", "dtrace-full", test_simulated);
  g_test_add_data_func ("/dtrace/simulated/damaged", "dtrace-damaged", test_simulated);
  g_test_add_func ("/dtrace/records-are-sorted-and-ties-keep-their-order",
                   test_records_are_sorted_and_ties_keep_their_order);
  g_test_add_func ("/dtrace/only-the-weakest-kernel-thread-is-idle",
                   test_only_the_weakest_kernel_thread_is_idle);
  g_test_add_func ("/dtrace/a-process-keeps-its-names", test_a_process_keeps_its_names);
  g_test_add_func ("/dtrace/wakeups-name-their-primitive", test_wakeups_name_their_primitive);
  g_test_add_func ("/dtrace/leaving-a-cpu-is-neither-sleep-nor-starvation",
                   test_leaving_a_cpu_is_neither_sleep_nor_starvation);
  g_test_add_func ("/dtrace/a-higher-priority-is-more-urgent",
                   test_a_higher_priority_is_more_urgent);
  g_test_add_func ("/dtrace/a-return-cuts-what-is-open-inside",
                   test_a_return_cuts_what_is_open_inside);
  g_test_add_func ("/dtrace/samples-have-both-stacks", test_samples_have_both_stacks);
  g_test_add_func ("/dtrace/a-call-shows-its-stack-readably", test_a_call_shows_its_stack_readably);
  g_test_add_func ("/dtrace/a-run-shows-the-stacks-before-its-switch",
                   test_a_run_shows_the_stacks_before_its_switch);
  g_test_add_func ("/dtrace/stats-are-longest-first", test_stats_are_longest_first);
  g_test_add_func ("/dtrace/odd-lines-never-stop-the-load", test_odd_lines_never_stop_the_load);
  return g_test_run ();
}
