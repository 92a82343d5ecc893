/* SPDX-License-Identifier: MIT */

/* The rules of docs/user/scheduling.md, one at a time. */

#include "weft-test.h"

#define ALL WEFT_UNKNOWN
#define STATES "start_ns end_ns state exact"
#define RUNS "cpu start_ns end_ns tid exact"

static void
test_letters (void)
{
  static const char *const cases[][2] = {
    { "R", "preempted" }, { "R+", "preempted" },  { "S", "sleeping" },     { "I", "sleeping" },
    { "W", "sleeping" },  { "D|N", "sleeping" },  { "D", "blocked" },      { "D|K", "blocked" },
    { "D|W", "blocked" }, { "T", "stopped" },     { "t", "stopped" },      { "P", "stopped" },
    { "K", "unknown" },   { "0x80", "sleeping" }, { "2", "blocked" },      { "256", "preempted" },
    { "130", "blocked" }, { "1026", "sleeping" }, { "4096", "preempted" }, { "64", "unknown" },
    { "3", "unknown" },   { "X", NULL },          { "Z", NULL },           { "x", NULL },
  };

  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      g_autofree char *text =
          g_strdup_printf (SWITCH (0, "100", 0, "R", 7) SWITCH (0, "200", 7, "%s", 0), cases[i][0]);
      g_autofree char *expected = g_strjoin ("; ", "running", cases[i][1], NULL);
      g_autoptr (WeftTrace) trace = weft_test_load_text (text);

      weft_assert_rows (trace, "states", 7, "state", expected);
      weft_assert_rows (trace, "runs", 7, "end_state", cases[i][0]);
    }
}

static void
test_shifted_letters (void)
{
  g_autoptr (WeftTrace) trace = weft_test_load_text (
      SWITCH (0, "100", 8, "D", 7) SWITCH (0, "200", 7, "D", 0) SWITCH (0, "300", 0, "S", 7));

  weft_assert_rows (trace, "states", 7, STATES,
                    "100 200 running 1; 200 300 blocked 0; 300 300 running 0");
  weft_assert_problems (trace, "shifted-states*1@1.000300 s");
}

static void
test_waking_then_wakeup_is_one_wakeup (void)
{
  g_autoptr (WeftTrace) trace = weft_test_load_text (
      SWITCH (0, "100", 7, "S", 8) WAKE ("sched_waking", 0, "d..3", "200", 8, 7, 0)
          WAKE ("sched_wakeup", 1, "d.h3", "205", 9, 7, 1) SWITCH (0, "300", 8, "S", 0));

  weft_assert_rows (trace, "wakeups", ALL, "time_ns cpu tid waker_tid context", "200 0 7 8 task");
  weft_assert_rows (trace, "states", 7, "start_ns end_ns state cpu waker_tid exact",
                    "100 100 running 0 - 0; 100 200 sleeping - - 1; 200 300 woken 1 8 0");
}

static void
test_queue_follows_migration (void)
{
  g_autoptr (WeftTrace) waking = weft_test_load_text (
      SWITCH (0, "200", 0, "R", 8) WAKE ("sched_waking", 0, "d..3", "200", 8, 7, 0));
  g_autoptr (WeftTrace) moved = weft_test_load_text (
      SWITCH (0, "200", 0, "R", 8) WAKE ("sched_wakeup", 0, "d..3", "200", 8, 7, 0)
          LINE ("t8-8", 0, "d..3", "210",
                "sched_migrate_task: comm=t7 pid=7 prio=120 orig_cpu=0 dest_cpu=3"));

  weft_assert_rows (waking, "states", 7, "state cpu", "woken -");
  weft_assert_rows (moved, "states", 7, "state cpu", "woken 3");
}

static void
test_early_waking (void)
{
  g_autoptr (WeftTrace) with_wakeup = weft_test_load ("early-waking.txt");
  g_autoptr (WeftTrace) without = weft_test_load_text (
      SWITCH (0, "100", 0, "R", 7) WAKE ("sched_waking", 1, "d..3", "200", 8, 7, 0)
          SWITCH (0, "202", 7, "S", 9) SWITCH (0, "900", 9, "S", 7));
  g_autoptr (WeftTrace) superseded = weft_test_load_text (
      SWITCH (0, "100", 0, "R", 7) WAKE ("sched_waking", 1, "d..3", "200", 8, 7, 0)
          SWITCH (0, "300", 7, "S", 9) WAKE ("sched_waking", 0, "d..3", "800", 9, 7, 0)
              SWITCH (0, "900", 9, "S", 7));

  weft_assert_rows (with_wakeup, "states", 410, "start_ns state waker_tid",
                    "10 unknown -; 20 running -; 102 sleeping -; 105 woken 411; 9000 running -; "
                    "9100 sleeping -; 10000 woken -; 10020 running -; 10100 sleeping -");
  weft_assert_rows (with_wakeup, "wakeups", 410, "time_ns", "100; 10000");
  weft_assert_rows (without, "states", 7, "start_ns state waker_tid",
                    "100 running -; 202 woken 8; 900 running -");
  weft_assert_rows (superseded, "states", 7, "start_ns state waker_tid",
                    "100 running -; 300 sleeping -; 800 woken 9; 900 running -");
}

static void
test_interrupts_have_no_waker (void)
{
  g_autoptr (WeftTrace) trace =
      weft_test_load_text (WAKE ("sched_waking", 0, "d.h3", "100", 8, 1, 0)
                               WAKE ("sched_waking", 0, "d.H3", "110", 8, 2, 0)
                                   WAKE ("sched_waking", 0, "..s3.", "120", 8, 3, 0)
                                       WAKE ("sched_waking", 0, "d..3", "130", 0, 4, 0)
                                           WAKE ("sched_waking", 0, "dN.h312", "140", 8, 5, 0));

  weft_assert_rows (trace, "wakeups", ALL, "waker_tid context",
                    "- irq; - irq; - softirq; - task; - irq");
}

static void
test_context_without_flags (void)
{
  g_autoptr (WeftTrace) trace = weft_test_load_text (
      LINE ("t8-8", 0, "", "100", "softirq_entry: vec=4 [action=BLOCK]")
          LINE ("t8-8", 0, "", "110", "irq_handler_entry: irq=5 name=my disk")
              WAKE ("sched_waking", 0, "", "120", 8, 1, 0)
                  LINE ("t8-8", 0, "", "130", "irq_handler_exit: irq=5 ret=handled")
                      WAKE ("sched_waking", 0, "", "140", 8, 2, 0)
                          WAKE ("sched_waking", 1, "", "145", 9, 3, 0)
                              LINE ("t8-8", 0, "", "150", "softirq_exit: vec=4 [action=BLOCK]")
                                  WAKE ("sched_waking", 0, "", "160", 8, 4, 0));

  weft_assert_rows (trace, "wakeups", ALL, "waker_tid context detail",
                    "- irq my disk; - softirq BLOCK; 9 unknown -; 8 unknown -");
}

static void
test_missing_switch_out_of_idle (void)
{
  g_autoptr (WeftTrace) witnessed = weft_test_load_text (
      SWITCH (0, "100", 7, "S", 0) WAKE ("sched_wakeup", 0, "d.h3", "200", 0, 7, 0)
          LINE ("t7-7", 0, "....", "210", "loom: a=1") SWITCH (0, "300", 7, "S", 0));
  g_autoptr (WeftTrace) silent = weft_test_load_text (SWITCH (0, "100", 7, "S", 0) WAKE (
      "sched_wakeup", 0, "d.h3", "200", 0, 7, 0) SWITCH (0, "300", 7, "S", 0));

  weft_assert_rows (witnessed, "runs", 7, RUNS, "0 100 100 7 0; 0 210 300 7 0");
  weft_assert_problems (witnessed, "missing-switch*1@1.000300 s");
  weft_assert_rows (silent, "runs", 7, RUNS, "0 100 100 7 0; 0 200 300 7 0");
}

static void
test_contradicting_switch (void)
{
  g_autoptr (WeftTrace) trace = weft_test_load_text (
      SWITCH (0, "100", 0, "R", 7) LINE ("t7-7", 0, "....", "150", "loom: a=1")
          LINE ("t8-8", 0, "....", "250", "loom: a=1") SWITCH (0, "300", 8, "S", 0));

  weft_assert_rows (trace, "runs", ALL, RUNS, "0 100 150 7 0; 0 250 300 8 0");
  weft_assert_rows (trace, "states", 7, STATES, "100 150 running 0; 150 300 unknown 0");
}

static void
test_loss_blinds_every_thread (void)
{
  g_autoptr (WeftTrace) trace = weft_test_load_text (
      SWITCH (0, "100", 0, "R", 7) SWITCH (0, "110", 7, "S", 0) SWITCH (0, "120", 0, "R", 7)
          SWITCH (1, "130", 0, "R", 8) SWITCH (0, "200", 7, "S", 0) SWITCH (0, "300", 0, "R", 7)
              SWITCH (0, "400", 7, "S", 0) "CPU:1 [LOST 5 EVENTS]\n" SWITCH (1, "500", 8, "S", 0));

  weft_assert_rows (trace, "states", 7, STATES,
                    "100 110 running 1; 110 120 sleeping 1; 120 200 running 1; 200 300 sleeping 0; "
                    "300 400 running 1; 400 500 sleeping 0");
  weft_assert_rows (trace, "runs", 8, RUNS, "1 130 130 8 0; 1 500 500 8 0");
  weft_assert_problems (trace, "lost-events*1@line 8");
}

#define LOST(cpu) "CPU:" #cpu " [LOST 5 EVENTS]\n"

static void
test_a_loss_is_never_taken_for_a_wait (void)
{
  g_autoptr (WeftTrace) early = weft_test_load_text (SWITCH (0, "100", 0, "R", 7) WAKE (
      "sched_waking", 1, "d..3", "110", 8, 7, 0) LOST (0) SWITCH (0, "900", 0, "R", 7));
  g_autoptr (WeftTrace) preempted =
      weft_test_load_text (SWITCH (0, "100", 7, "R+", 8) LOST (0) SWITCH (0, "900", 0, "R", 7));
  g_autoptr (WeftTrace) twice = weft_test_load_text (
      WAKE ("sched_waking", 1, "d..3", "100", 8, 7, 0) LOST (1)
          WAKE ("sched_waking", 1, "d..3", "890", 8, 7, 0) SWITCH (0, "900", 0, "R", 7));
  g_autoptr (WeftTrace) damaged = weft_test_load_text (SWITCH (0, "100", 7, "R+", 8) LINE (
      "t8-8", 0, "d..2", "200", "sched_switch: prev_comm=t8") SWITCH (0, "900", 8, "S", 7));

  weft_assert_rows (early, "threads", 7, "max_wait_ns", "0");
  weft_assert_rows (preempted, "threads", 7, "max_wait_ns unknown_ns", "0 800");
  weft_assert_rows (twice, "states", 7, "start_ns state", "100 unknown; 890 woken; 900 running");
  weft_assert_rows (damaged, "threads", 7, "max_wait_ns", "0");
}

static void
test_loss_after_the_last_event (void)
{
  g_autoptr (WeftTrace) trace = weft_test_load_text (SWITCH (1, "100", 8, "S", 0) SWITCH (
      0, "110", 7, "S", 0) LOST (1) SWITCH (0, "900", 0, "R", 7));

  weft_assert_rows (trace, "states", 7, "state exact",
                    "unknown 0; running 0; sleeping 0; running 0");
}

static void
test_runs_that_only_their_events_show (void)
{
  g_autoptr (WeftTrace) early = weft_test_load_text (
      SWITCH (0, "100", 7, "S", 0) WAKE ("sched_waking", 1, "d..3", "110", 9, 7, 0)
          LINE ("t7-7", 0, "....", "120", "loom: a=1")
              WAKE ("sched_waking", 1, "d..3", "400", 8, 7, 0) SWITCH (0, "410", 7, "S", 0)
                  SWITCH (0, "900", 0, "R", 7));
  g_autoptr (WeftTrace) endless = weft_test_load_text (
      SWITCH (0, "100", 7, "S", 0) WAKE ("sched_waking", 1, "d..3", "110", 9, 7, 0)
          LINE ("t7-7", 0, "....", "120", "loom: a=1") SWITCH (1, "900", 9, "S", 0));

  weft_assert_rows (
      early, "states", 7, "start_ns state waker_tid",
      "100 running -; 100 sleeping -; 110 woken 9; 120 running -; 410 woken 8; 900 running -");
  weft_assert_rows (endless, "runs", 7, RUNS, "0 100 100 7 0; 0 120 900 7 0");
}

static void
test_events_just_after_a_switch_are_no_run (void)
{
  g_autoptr (WeftTrace) trace = weft_test_load_text (SWITCH (0, "100", 7, "S", 0) LINE (
      "t7-7", 0, "d..2", "105", "<stack trace>") WAKE ("sched_waking", 1, "d..3", "400", 8, 7, 0));

  weft_assert_rows (trace, "states", 7, "start_ns state", "100 running; 100 sleeping; 400 woken");
}

#define IN(instance, line) instance ":                 " line

static void
test_instances (void)
{
  g_autoptr (WeftTrace) trace = weft_test_load_text (
      IN ("a", SWITCH (0, "100", 0, "R", 7)) IN ("b", SWITCH (0, "100", 0, "R", 7))
          IN ("b", SWITCH (1, "150", 0, "R", 8)) IN ("a", SWITCH (0, "200", 7, "S", 0))
              IN ("b", SWITCH (0, "200", 7, "S", 0)) IN ("b", SWITCH (1, "250", 8, "S", 0)));

  weft_assert_rows (trace, "runs", ALL, RUNS, "0 100 200 7 1; 1 150 250 8 1");
}

static void
test_wrapped_buffer (void)
{
  g_autoptr (WeftTrace) trace = weft_test_load_text (
      "# entries-in-buffer/entries-written: 6/900   #P:3\n" SWITCH (0, "100", 7, "S", 0) SWITCH (
          0, "200", 0, "R", 7) "##### CPU 1 buffer started ####\n" SWITCH (1, "300", 8, "S", 0)
          SWITCH (0, "400", 7, "S", 0) SWITCH (0, "500", 0, "R", 7));

  weft_assert_rows (trace, "states", 7, "state exact",
                    "running 0; sleeping 0; running 1; sleeping 1; running 0");
  weft_assert_problems (trace, "overwritten*1@line 1");
  g_assert_cmpuint (weft_trace_count_cpus (trace), ==, 3);
}

static void
test_clock_skew_keeps_runs_exact (void)
{
  g_autoptr (WeftTrace) trace = weft_test_load_text (SWITCH (0, "100", 0, "R", 7) SWITCH (
      1, "199", 0, "R", 7) SWITCH (0, "200", 7, "R", 0) SWITCH (1, "300", 7, "S", 0));

  weft_assert_rows (trace, "runs", 7, RUNS, "0 100 200 7 1; 1 199 300 7 1");
  weft_assert_rows (trace, "states", 7, "start_ns state cpu",
                    "100 running 0; 199 running 1; 300 sleeping -");
}

static void
test_reused_tid_is_a_new_thread (void)
{
  g_autoptr (WeftTrace) recorded = weft_test_load ("tid-reuse.txt.zst");
  g_autoptr (WeftTrace) unforked =
      weft_test_load_text (SWITCH (0, "100", 7, "X", 0) SWITCH (0, "200", 0, "R", 7));

  weft_assert_rows (recorded, "threads", 303, "pid name", "303 first-prog; 303 second-prog");
  weft_assert_rows (unforked, "threads", 7, "switches unknown_ns", "1 0; 1 0");
}

static void
test_names_and_processes (void)
{
  g_autoptr (WeftTrace) trace = weft_test_load_text (
      LINE ("init-1", 0, "....", "100",
            "task_newtask: pid=7 comm=init clone_flags=1200000 oom_score_adj=0")
          LINE ("last-7", 0, "....", "200",
                "task_newtask: pid=8 comm=init clone_flags=3d0f00 oom_score_adj=0")
              LINE ("last-7", 0, "....", "300",
                    "task_rename: pid=7 oldcomm=init newcomm=a b oom_score_adj=0"));
  WeftThreadId renamed = weft_test_find_thread (trace, 7);

  weft_assert_rows (trace, "threads", ALL, "tid pid name", "1 - init; 7 7 a b; 8 7 init");
  g_assert_cmpstr (weft_trace_get_thread_name (trace, renamed, 1000250000), ==, "init");
}

static void
test_thread_totals (void)
{
  g_autoptr (WeftTrace) trace = weft_test_load_text (
      SWITCH (0, "100", 0, "R", 7) SWITCH (0, "110", 7, "R+", 8) SWITCH (1, "150", 0, "R", 7)
          SWITCH (1, "170", 7, "D", 0) WAKE ("sched_wakeup", 0, "d..3", "200", 8, 7, 1)
              SWITCH (1, "205", 0, "R", 7) SWITCH (1, "210", 7, "S", 0)
                  SWITCH (0, "300", 8, "S", 0));

  weft_assert_rows (trace, "threads", 7,
                    "running_ns woken_ns preempted_ns sleeping_ns blocked_ns switches migrations "
                    "max_wait_ns max_wait_exact",
                    "35 5 40 90 30 3 1 40 1");
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/scheduling/letters", test_letters);
  g_test_add_func ("/scheduling/shifted-letters", test_shifted_letters);
  g_test_add_func ("/scheduling/waking-then-wakeup-is-one-wakeup",
                   test_waking_then_wakeup_is_one_wakeup);
  g_test_add_func ("/scheduling/queue-follows-migration", test_queue_follows_migration);
  g_test_add_func ("/scheduling/early-waking", test_early_waking);
  g_test_add_func ("/scheduling/interrupts-have-no-waker", test_interrupts_have_no_waker);
  g_test_add_func ("/scheduling/context-without-flags", test_context_without_flags);
  g_test_add_func ("/scheduling/missing-switch-out-of-idle", test_missing_switch_out_of_idle);
  g_test_add_func ("/scheduling/contradicting-switch", test_contradicting_switch);
  g_test_add_func ("/scheduling/loss-blinds-every-thread", test_loss_blinds_every_thread);
  g_test_add_func ("/scheduling/wrapped-buffer", test_wrapped_buffer);
  g_test_add_func ("/scheduling/clock-skew-keeps-runs-exact", test_clock_skew_keeps_runs_exact);
  g_test_add_func ("/scheduling/reused-tid-is-a-new-thread", test_reused_tid_is_a_new_thread);
  g_test_add_func ("/scheduling/names-and-processes", test_names_and_processes);
  g_test_add_func ("/scheduling/thread-totals", test_thread_totals);
  g_test_add_func ("/scheduling/a-loss-is-never-taken-for-a-wait",
                   test_a_loss_is_never_taken_for_a_wait);
  g_test_add_func ("/scheduling/loss-after-the-last-event", test_loss_after_the_last_event);
  g_test_add_func ("/scheduling/runs-that-only-their-events-show",
                   test_runs_that_only_their_events_show);
  g_test_add_func ("/scheduling/instances", test_instances);
  g_test_add_func ("/scheduling/events-just-after-a-switch-are-no-run",
                   test_events_just_after_a_switch_are_no_run);
  return g_test_run ();
}
