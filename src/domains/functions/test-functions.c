/* SPDX-License-Identifier: MIT */

#include "model/weft-span.h"
#include "weft-test.h"

#define ALL WEFT_UNKNOWN
#define COLUMNS "depth start_ns end_ns name exact"

/* `duration` is "" or like "2.000 us". `call` has two spaces for each level. */
#define ON(cpu, task, time, duration, call)                                                        \
  "    1.000" time " |   " #cpu ")  " task "  |   " duration "    |  " call "\n"
#define GRAPH(time, duration, call) ON (0, "t7-7", time, duration, call)
#define SWITCH_TEXT(prev, next)                                                                    \
  "/* sched_switch: prev_comm=t" #prev " prev_pid=" #prev                                          \
  " prev_prio=120 prev_state=S ==> next_comm=t" #next " next_pid=" #next " next_prio=120 */"

static void
test_every_text_gives_the_same_calls (void)
{
  static const char *const texts[] = {
    "# tracer: function_graph\n" GRAPH ("100", "", "read() {")
        GRAPH ("110", "5.000 us", "  lock.isra.0 [xfs]();") GRAPH ("130", "+ 30.000 us", "}"),
    "1.000100 |   0)  t7-7  |  ..... |               |  read() {\n"
    "1.000105 |   0)  t7-7  |  d.h1. |   ==========> |\n"
    "1.000110 |   0)  t7-7  |  d.h1. |   5.000 us    |    lock.isra.0();\n"
    "1.000115 |   0)  t7-7  |  d.h1. |   <========== |\n"
    "1.000130 |   0)  t7-7  |  ..... |   30.000 us   |  } /* read */\n"
    " (Overruns: 0)\n",
    "  1000100 us |   0)  t7-7  |               |  read() {\n"
    "  1000110 us |   0)  t7-7  |   5.000 us    |    lock.isra.0();\n"
    "  1000130 us |   0)  t7-7  | + 30.000 us   |  }\n",
    "[   12.000001]     1.000100 |   t7-7  |               |  read() {\n"
    "[   12.000002]     1.000110 |   t7-7  |   5.000 us    |    lock.isra.0();\n"
    "[   12.000003]     1.000130 |   t7-7  | + 30.000 us   |  }\n",
    EVENT ("100", "funcgraph_entry:             |  read() {")
        EVENT ("110", "funcgraph_entry:   5.000 us  |    lock.isra.0();")
            EVENT ("130", "funcgraph_exit:  + 30.000 us |  }"),
    EVENT ("100", "funcgraph_entry: func=read depth=0")
        EVENT ("110", "funcgraph_entry: func=lock.isra.0 depth=1") EVENT (
            "115", "funcgraph_exit: func=lock.isra.0 depth=1 overrun=0 calltime=1000 rettime=2388")
            EVENT ("130",
                   "funcgraph_exit: func=read calltime=0x0 rettime=0x7530 overrun=0x0 depth=0"),
    EVENT ("100", "funcgraph_entry: --> read (0)")
        EVENT ("110", "funcgraph_entry: --> lock.isra.0 (1)")
            EVENT ("115", "funcgraph_exit: <-- lock.isra.0 (1) (start: 1000  end: 2388) over: 1")
                EVENT ("130", "funcgraph_exit: <-- read (0) (start: 0  end: 7530) over: 0"),
  };

  for (gsize i = 0; i < G_N_ELEMENTS (texts); i++)
    {
      g_autoptr (WeftTrace) trace = weft_test_load_text (texts[i]);

      weft_assert_rows (trace, "slices", 7, "kind " COLUMNS,
                        "function 0 100 130 read 1; function 1 110 115 lock.isra.0 1");
      weft_assert_problems (trace, "");
    }
}

static void
test_a_leaf_with_no_duration_is_not_exact (void)
{
  g_autoptr (WeftTrace) trace = weft_test_load_lines ("1.000100 |   0)  t7-7  | read() {\n",
                                                      "1.000110 |   0)  t7-7  |   lock();\n",
                                                      "1.000130 |   0)  t7-7  | }\n", NULL);

  weft_assert_rows (trace, "slices", 7, COLUMNS, "0 100 130 read 1; 1 110 110 lock 0");
}

static void
test_calls_in_one_microsecond_keep_their_durations (void)
{
  g_autoptr (WeftTrace) trace = weft_test_load_lines (
      GRAPH ("100", "", "read() {"), GRAPH ("100", "0.200 us", "  get();"),
      GRAPH ("100", "0.300 us", "  put();"), GRAPH ("100", "0.700 us", "}"), NULL);
  static const gint64 expected[][3] = { { 0, 0, 700 }, { 1, 0, 200 }, { 1, 200, 500 } };

  for (gsize i = 0; i < G_N_ELEMENTS (expected); i++)
    {
      gint64 origin = weft_trace_get_range (trace).start;
      WeftSpan span;

      g_assert_true (weft_span_find (trace,
                                     (WeftTrackId){ WEFT_TRACK_LANE, (guint32) expected[i][0] },
                                     origin + expected[i][1] + 1, &span));
      g_assert_cmpint (span.range.start - origin, ==, expected[i][1]);
      g_assert_cmpint (span.range.end - origin, ==, expected[i][2]);
    }
}

static void
test_a_call_returns_on_another_cpu (void)
{
  g_autoptr (WeftTrace) trace = weft_test_load_lines (
      GRAPH ("100", "", "schedule() {"), GRAPH ("101", "", "  " SWITCH_TEXT (7, 0)),
      ON (0, "<idle>-0", "110", "", "tick() {"), ON (1, "<idle>-0", "112", "", "poll() {"),
      ON (0, "<idle>-0", "120", "10.000 us", "}"), ON (1, "<idle>-0", "122", "10.000 us", "}"),
      ON (1, "<idle>-0", "190", "", SWITCH_TEXT (0, 7)),
      ON (1, "t7-7", "200", "! 100.000 us", "} /* schedule */"), NULL);

  weft_assert_rows (
      trace, "slices", ALL, "tid track start_ns end_ns name",
      "7 kernel 100 200 schedule; - CPU 0 idle 110 120 tick; - CPU 1 idle 112 122 poll");
}

static void
test_marks_have_their_own_stack (void)
{
  g_autoptr (WeftTrace) trace = weft_test_load_lines (
      GRAPH ("100", "", "write() {"), GRAPH ("105", "", "  /* B|7|mix */"),
      GRAPH ("110", "10.000 us", "}"), GRAPH ("150", "", "/* note: a-1 | b */"),
      GRAPH ("160", "", "/* sys_write(fd: 1) */"), GRAPH ("200", "", "write() {"),
      GRAPH ("205", "", "  /* E|7 */"), GRAPH ("210", "10.000 us", "}"), NULL);

  weft_assert_rows (trace, "slices", 7, "kind depth start_ns end_ns name",
                    "function 0 100 110 write; function 0 200 210 write; call 0 105 205 mix; "
                    "instant 0 150 150 note: a-1 | b");
  g_assert_cmpstr (weft_trace_get_event_type_name (trace, 3), ==, "sys_enter_write");
}

static void
test_tasks_come_from_handovers (void)
{
  g_autoptr (WeftTrace) trace = weft_test_load_lines (
      "1.000100 |   0)               |  schedule() {\n",
      " ------------------------------------------\n", " 0)  pool-2--7  =>  a b-8\n",
      " ------------------------------------------\n\n",
      "1.000110 |   0)   2.000 us    |  tick();\n", "1.000120 |   1)   3.000 us    |  poll();\n",
      " 0)  a b-8  =>  pool-2--7\n", "1.000150 |   0) + 50.000 us   |  }\n", NULL);

  weft_assert_rows (trace, "slices", ALL, "tid track end_ns name",
                    "7 kernel 150 schedule; 8 kernel 112 tick; - CPU 1 unknown task 123 poll");
  weft_assert_rows (trace, "threads", ALL, "name", "pool-2-; a b");
  weft_assert_problems (trace, "");
}

static void
test_the_first_handover_may_come_late (void)
{
  g_autoptr (GString) text = g_string_new (NULL);
  g_autoptr (WeftTrace) trace = NULL;

  for (guint i = 0; i < 10000; i++)
    g_string_append_printf (text, "1.%06u |   0)   0.100 us    |  tick();\n", i);
  g_string_append (text, " 0)  t7-7  =>  t8-8\n1.100000 |   0)   0.100 us    |  tick();\n");
  trace = weft_test_load_text (text->str);
  weft_assert_rows (trace, "slice-totals", 7, "count", "10000");
  weft_assert_rows (trace, "slice-totals", 8, "count", "1");
}

static void
test_values (void)
{
  g_autoptr (WeftTrace) trace = weft_test_load_lines (
      GRAPH ("100", "", "open(name=0xff10, mode=2) { /* <-sys_open+0x48/0x3b0 */"),
      GRAPH ("102", "1.000 us", "  get(); /* = 0x0 */"),
      GRAPH ("104", "1.000 us", "  put(n=1); /* <-open+0x4/0x9 ret=0xffffffea */"),
      GRAPH ("110", "10.000 us", "} /* open ret=-2 */"),
      GRAPH ("120", "2.000 us", "} /* close = 0x1f */"), NULL);

  weft_assert_rows (trace, "slices", 7, "name args",
                    "open {\"arguments\":\"name=0xff10, mode=2\",\"retval\":\"-2\"}; close "
                    "{\"retval\":\"0x1f\"}; "
                    "get {\"retval\":\"0x0\"}; put {\"arguments\":\"n=1\",\"retval\":\"-22\"}");
}

/* As with tracing_thresh, or at the start of a buffer that has wrapped. */
static void
test_exits_without_entries (void)
{
  g_autoptr (WeftTrace) trace = weft_test_load_lines (
      GRAPH ("200", "50.000 us", "    } /* wait */"),
      GRAPH ("300", "60.000 us", "    } /* wait */"), GRAPH ("310", "210.000 us", "  } /* read */"),
      GRAPH ("400", "20.000 us", "  }"), NULL);

  weft_assert_rows (trace, "slices", 7, COLUMNS,
                    "0 100 400 [unknown] 0; 1 100 310 read 1; 1 380 400 [unknown] 1; 2 150 200 "
                    "wait 1; 2 240 300 wait 1");
}

static void
test_entries_without_exits (void)
{
  g_autoptr (WeftTrace) trace = weft_test_load_lines (
      GRAPH ("100", "", "read() {"), GRAPH ("110", "", "  wait() {"),
      GRAPH ("120", "5.000 us", "    get();"), GRAPH ("200", "100.000 us", "}"),
      GRAPH ("300", "", "schedule() {"), ON (1, "t8-8", "400", "", "/* late */"), NULL);

  weft_assert_rows (trace, "slices", 7, COLUMNS,
                    "0 100 200 read 1; 0 300 400 schedule 0; 1 110 125 wait 0; 2 120 125 get 1");
}

static void
test_a_loss_is_judged_by_the_duration (void)
{
  g_autoptr (WeftTrace) trace = weft_test_load_lines (
      GRAPH ("100", "", "read() {"), GRAPH ("110", "", "  wait() {"), "CPU:0 [LOST 9 EVENTS]\n",
      GRAPH ("300", "20.000 us", "  } /* wait */"), GRAPH ("310", "210.000 us", "}"), NULL);

  weft_assert_rows (trace, "slices", 7, COLUMNS, "0 100 310 read 1; 1 110 300 wait 0");
}

static void
test_an_interrupt_may_skip_a_depth (void)
{
  g_autoptr (WeftTrace) trace = weft_test_load_lines (
      GRAPH ("100", "", "read() {"), GRAPH ("110", "5.000 us", "    irq_enter();"),
      GRAPH ("120", "5.000 us", "  get();"), GRAPH ("130", "30.000 us", "}"), NULL);

  weft_assert_rows (trace, "slices", 7, COLUMNS,
                    "0 100 130 read 1; 1 110 115 irq_enter 1; 1 120 125 get 1");
}

static void
test_bad_calls (void)
{
  g_autoptr (WeftTrace) trace = weft_test_load_lines (
      GRAPH ("100", "9999999 us", "get();"), EVENT ("110", "funcgraph_entry: func=deep depth=256"),
      EVENT ("120", "funcgraph_exit: nonsense"), GRAPH ("130", "1.000 us", "put();"),
      "    1.000140 |   0)  t7-7  |   1.000 us |  } /* pu", NULL);

  weft_assert_rows (trace, "slices", 7, "name exact", "get 0; put 1");
  g_assert_true (weft_trace_has_problem (trace, WEFT_PROBLEM_LIMIT));
  g_assert_true (weft_trace_has_problem (trace, WEFT_PROBLEM_UNREADABLE_FIELDS));
  g_assert_true (weft_trace_has_problem (trace, WEFT_PROBLEM_TRUNCATED));
}

static void
test_exports_of_text_keep_durations (void)
{
  g_autoptr (GFile) text = weft_test_write (
      "calls.txt", weft_text_of (GRAPH ("100", "", "read() {") GRAPH ("110", "5.000 us", "  get();")
                                     GRAPH ("130", "30.000 us", "}")));

  WEFT_FOREACH (format, WEFT_LIST (char, "ftrace", "perfetto"))
    {
      g_autofree char *command =
          g_strdup_printf ("weft export calls.txt --as %s -o %s", format, format);
      g_autoptr (GFile) file = g_file_new_build_filename (weft_test_get_folder (), format, NULL);
      g_autoptr (WeftTrace) trace = NULL;

      weft_assert_command (command, 0, "*", "*");
      trace = weft_test_load_file (file);
      weft_assert_rows (trace, "slices", 7, COLUMNS, "0 100 130 read 1; 1 110 115 get 1");
    }
}

static void
test_recording_and_its_exports (void)
{
  g_autoptr (GFile) file = weft_test_find ("function-graph.dat.zst");
  g_autofree char *path = g_shell_quote (g_file_peek_path (file));

  WEFT_FOREACH (format, WEFT_LIST (char, "ftrace", "perfetto", "chrome-json"))
    {
      g_autofree char *command =
          g_strdup_printf ("weft export %s --as %s -o %s && for f in %s %s; do weft slice-totals "
                           "$f --format csv | grep ^do_futex,; done",
                           path, format, format, path, format);

      weft_assert_command (command, 0, "do_futex,function,232,*\ndo_futex,function,232,*\n", "*");
    }
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/functions/every-text-gives-the-same-calls",
                   test_every_text_gives_the_same_calls);
  g_test_add_func ("/functions/a-leaf-with-no-duration-is-not-exact",
                   test_a_leaf_with_no_duration_is_not_exact);
  g_test_add_func ("/functions/calls-in-one-microsecond-keep-their-durations",
                   test_calls_in_one_microsecond_keep_their_durations);
  g_test_add_func ("/functions/a-call-returns-on-another-cpu", test_a_call_returns_on_another_cpu);
  g_test_add_func ("/functions/marks-have-their-own-stack", test_marks_have_their_own_stack);
  g_test_add_func ("/functions/tasks-come-from-handovers", test_tasks_come_from_handovers);
  g_test_add_func ("/functions/the-first-handover-may-come-late",
                   test_the_first_handover_may_come_late);
  g_test_add_func ("/functions/exports-of-text-keep-durations",
                   test_exports_of_text_keep_durations);
  g_test_add_func ("/functions/values", test_values);
  g_test_add_func ("/functions/exits-without-entries", test_exits_without_entries);
  g_test_add_func ("/functions/entries-without-exits", test_entries_without_exits);
  g_test_add_func ("/functions/a-loss-is-judged-by-the-duration",
                   test_a_loss_is_judged_by_the_duration);
  g_test_add_func ("/functions/an-interrupt-may-skip-a-depth", test_an_interrupt_may_skip_a_depth);
  g_test_add_func ("/functions/bad-calls", test_bad_calls);
  g_test_add_func ("/functions/recording-and-its-exports", test_recording_and_its_exports);
  return g_test_run ();
}
