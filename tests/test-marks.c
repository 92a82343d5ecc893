/* SPDX-License-Identifier: MIT */

/* What goes on the timeline besides the scheduler's states. */

#include "weft-test.h"

#define ALL WEFT_UNKNOWN
#define load(...) weft_test_load_lines (__VA_ARGS__, NULL)

static void
test_slices_nest (void)
{
  g_autoptr (WeftTrace) trace =
      load (MARK ("100", "B|7|outer"), MARK ("110", "B|7|inner"), MARK ("130", "E|7"),
            MARK ("140", "B|7|inner"), MARK ("150", "E"), MARK ("200", "E|7"),
            MARK ("300", "B|7|open"), EVENT ("400", "heddle: lift=1"));

  weft_assert_rows (trace, "slices", ALL, "name start_ns end_ns depth exact",
                    "outer 100 200 0 1; open 300 400 0 0; inner 110 130 1 1; inner 140 150 1 1");
  weft_assert_rows (trace, "slice-totals", ALL, "name count total_ns self_ns max_ns",
                    "outer 1 100 70 100; open 1 100 100 100; inner 2 30 30 20");
}

static void
test_async_slices_pair_by_name_and_cookie (void)
{
  g_autoptr (WeftTrace) trace =
      load (MARK ("100", "S|7|fetch|1"), MARK ("110", "S|7|fetch|2"), MARK ("120", "F|7|fetch|1"),
            MARK ("150", "F|7|fetch|2"), MARK ("200", "G|7|network|get|4"),
            MARK ("230", "H|7|network|4"));

  weft_assert_rows (trace, "slices", ALL, "kind name start_ns end_ns",
                    "async fetch 100 120; async fetch 110 150; async get 200 230");
}

static void
test_free_text_is_an_instant (void)
{
  g_autoptr (WeftTrace) trace =
      load (MARK ("100", "I|7|tap"), MARK ("200", "hello there"),
            EVENT ("300", "print: from a print"), MARK ("400", "heddle: lift=3"));

  weft_assert_rows (trace, "slices", 7, "kind name start_ns",
                    "instant tap 100; instant hello there 200; instant from a print 300");
  g_assert_cmpstr (weft_trace_get_event_type_name (trace, weft_trace_get_event (trace, 3).type), ==,
                   "heddle");
}

static void
test_a_loss_ends_open_slices (void)
{
  g_autoptr (WeftTrace) trace = weft_test_load_lines (
      SWITCH (0, "050", 0, "R", 7), MARK ("100", "B|7|warp"), EVENT ("150", "heddle: a=1"),
      "CPU:0 [LOST 3 EVENTS]\n", MARK ("300", "B|7|woof"), MARK ("400", "E|7"), NULL);

  weft_assert_rows (trace, "slices", 7, "name start_ns end_ns depth exact",
                    "warp 100 150 0 0; woof 300 400 0 1");
}

static void
test_counters (void)
{
  g_autoptr (WeftTrace) trace = load (MARK ("100", "C|7|depth|3"), MARK ("200", "C|7|depth|-1.5"),
                                      EVENT ("300", "cpu_frequency: state=1200000 cpu_id=0"));

  weft_assert_rows (trace, "counters", ALL, "pid cpu time_ns value",
                    "7 - 100 3; 7 - 200 -1.5; - 0 300 1200000");
}

static void
test_interrupts_name_the_waker (void)
{
  g_autoptr (WeftTrace) trace =
      load (LINE ("t7-7", 0, "d.h1", "100", "irq_handler_entry: irq=24 name=disk"),
            WAKE ("sched_waking", 0, "d.h2", "110", 7, 8, 0),
            LINE ("t7-7", 0, "d.h1", "120", "irq_handler_exit: irq=24 ret=handled"),
            LINE ("t7-7", 0, "..s1", "130", "softirq_entry: vec=1 [action=TIMER]"),
            LINE ("t7-7", 0, "..s1", "150", "softirq_exit: vec=1 [action=TIMER]"));

  weft_assert_rows (trace, "slices", ALL, "kind cpu name start_ns end_ns",
                    "interrupt 0 disk 100 120; softirq 0 TIMER 130 150");
  weft_assert_rows (trace, "wakeups", ALL, "tid detail", "8 disk");
}

static void
test_spaces_at_the_end_are_no_part_of_a_name (void)
{
  g_autoptr (WeftTrace) trace =
      load (MARK ("100", "B|7|draw "), MARK ("200", "E "), MARK ("300", "hello "));

  weft_assert_rows (trace, "slices", 7, "name end_ns", "draw 200; hello 300");
}

static void
test_work_items (void)
{
  g_autoptr (WeftTrace) trace =
      load (EVENT ("100", "workqueue_execute_start: work struct 00000000abcd: function flush_loom"),
            EVENT ("180", "workqueue_execute_end: work struct 00000000abcd: function flush_loom"));

  weft_assert_rows (trace, "slices", 7, "name start_ns end_ns", "flush_loom 100 180");
}

static void
test_blocked_reason_and_stack (void)
{
  g_autoptr (WeftTrace) trace =
      load (SWITCH (0, "100", 7, "D", 8), EVENT ("101", "<stack trace>"),
            " => schedule\n => io_schedule\n", WAKE ("sched_waking", 0, "d..2", "200", 8, 7, 0),
            LINE ("t8-8", 0, "d..2", "201",
                  "sched_blocked_reason: pid=7 iowait=1 caller=read_page+0x10/0x20"),
            SWITCH (0, "300", 8, "S", 7));

  weft_assert_rows (trace, "states", 7, "state io_wait",
                    "running -; blocked 1; woken -; running -");
  weft_assert_rows (trace, "stacks", ALL, "tid kind frames", "7 kstack schedule\nio_schedule");
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/marks/slices-nest", test_slices_nest);
  g_test_add_func ("/marks/async-slices-pair-by-name-and-cookie",
                   test_async_slices_pair_by_name_and_cookie);
  g_test_add_func ("/marks/free-text-is-an-instant", test_free_text_is_an_instant);
  g_test_add_func ("/marks/counters", test_counters);
  g_test_add_func ("/marks/interrupts-name-the-waker", test_interrupts_name_the_waker);
  g_test_add_func ("/marks/work-items", test_work_items);
  g_test_add_func ("/marks/blocked-reason-and-stack", test_blocked_reason_and_stack);
  g_test_add_func ("/marks/spaces-at-the-end-are-no-part-of-a-name",
                   test_spaces_at_the_end_are_no_part_of_a_name);
  g_test_add_func ("/marks/a-loss-ends-open-slices", test_a_loss_ends_open_slices);
  return g_test_run ();
}
