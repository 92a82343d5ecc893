/* SPDX-License-Identifier: MIT */

/* What looks like a finding and is none, and findings that must name the right thread. */

#include "weft-answers.h"

#define NAMED_SWITCH(cpu, time, prev, prev_pid, prev_prio, state, next, next_pid, next_prio)       \
  prev "-" #prev_pid " [00" #cpu "] d..2 1." time ": sched_switch: prev_comm=" prev                \
       " prev_pid=" #prev_pid " prev_prio=" #prev_prio " prev_state=" state " ==> next_comm=" next \
       " next_pid=" #next_pid " next_prio=" #next_prio "\n"

#define assert_findings(trace, kind, expected)                                                     \
  weft_assert_text (weft_test_dup_findings (trace, kind, 0), expected)

/* `victim` sleeps until a weak thread, kept off its CPU by a stronger one, wakes it. */
static WeftTrace *
load_inversion (const char *victim)
{
  g_autoptr (GString) text = g_string_new (
      NAMED_SWITCH (0, "000000", "VICTIM", 7, 10, "S", "swapper/0", 0,
                    120) NAMED_SWITCH (1, "000000", "weak", 8, 130, "R", "middle", 9, 50)
          NAMED_SWITCH (1, "060000", "middle", 9, 50, "S", "weak", 8,
                        130) "weak-8 [001] d..3 1.060100: sched_wakeup: comm=VICTIM pid=7 prio=10 "
                             "target_cpu=000\n" NAMED_SWITCH (0, "060200", "swapper/0", 0, 120, "R",
                                                              "VICTIM", 7, 10));

  g_string_replace (text, "VICTIM", victim, 0);
  return weft_test_load_text (text->str);
}

static void
test_a_kernel_thread_with_no_work_is_no_victim (void)
{
  g_autoptr (WeftTrace) program = load_inversion ("audio"), kernel = load_inversion ("ksoftirqd/0");

  weft_assert_query (
      program, "SELECT tid, culprit_tid FROM markers WHERE kind = 'priority-inversion'", "7 9");
  assert_findings (kernel, weft_marker_kind_find ("priority-inversion"), "");
}

static void
test_io_wait_is_only_what_may_be_io (void)
{
  for (int io_wait = 0; io_wait <= 1; io_wait++)
    {
      g_autofree char *text =
          g_strdup_printf (NAMED_SWITCH (0, "000000", "app", 7, 120, "D", "other", 8,
                                         120) "other-8 [000] d..3 1.050000: sched_waking: comm=app "
                                              "pid=7 prio=120 target_cpu=000\n"
                                              "other-8 [000] d..3 1.050001: sched_blocked_reason: "
                                              "pid=7 iowait=%d caller=spin+0x1/0x2\n" NAMED_SWITCH (
                                                  0, "050010", "other", 8, 120, "S", "app", 7, 120),
                           io_wait);
      g_autoptr (WeftTrace) trace = weft_test_load_text (text);

      weft_assert_query (trace, "SELECT kind FROM markers", io_wait ? "io-wait" : "blocked");
    }
}

static void
test_a_thread_has_one_name (void)
{
  g_autoptr (WeftTrace) trace = weft_test_load_lines (
      NAMED_SWITCH (0, "000000", "player", 7, 120, "R", "player", 8, 120),
      NAMED_SWITCH (0, "030000", "player", 8, 120, "S", "player", 7, 120),
      "player-7 [000] .... 1.030100: task_rename: pid=7 oldcomm=player newcomm=audio "
      "oom_score_adj=0\n",
      NAMED_SWITCH (0, "030200", "audio", 7, 120, "S", "player", 9, 120), NULL);

  assert_findings (trace, weft_marker_kind_find ("starvation"),
                   "warning: audio was preempted for 30.0 ms while player (8) held CPU 0");
  weft_assert_query (trace, "SELECT DISTINCT name FROM runs WHERE tid = 7", "audio");
}

static void
test_state_64_is_an_exit_on_old_kernels (void)
{
  g_autoptr (WeftTrace) old =
      weft_test_load_text (SWITCH (0, "100", 7, "64", 8) SWITCH (0, "200", 8, "130", 0));
  g_autoptr (WeftTrace) recent =
      weft_test_load_text (SWITCH (0, "100", 7, "64", 8) SWITCH (0, "200", 8, "128", 0));

  weft_assert_rows (old, "states", 7, "state", "running");
  weft_assert_rows (recent, "states", 7, "state", "running; stopped");
}

static void
test_a_guest_s_events_are_reported (void)
{
  g_autoptr (WeftTrace) trace = weft_test_load_text (
      "host.dat: cpus=1\nguest.dat: cpus=1\n"
      "host.dat:              " SWITCH (0, "100", 0, "R", 7) "guest.dat:            " SWITCH (
          0, "150", 20, "S", 21) "host.dat:              " SWITCH (0, "200", 7, "S", 0));

  g_assert_true (weft_trace_has_problem (trace, WEFT_PROBLEM_OTHER_MACHINE));
  weft_assert_rows (trace, "runs", 7, "start_ns end_ns exact", "100 200 1");
}

static void
test_run_queues_count_with_only_waking (void)
{
  g_autoptr (WeftTrace) trace = weft_test_load_text (
      SWITCH (0, "000", 7, "S", 8) WAKE ("sched_waking", 0, "d..3", "100", 8, 7, 0)
          SWITCH (0, "400", 8, "S", 7) SWITCH (0, "500", 7, "S", 0));

  weft_assert_query (
      trace,
      "SELECT time_ns, value FROM counters WHERE name = 'run_queue' AND time_ns > 1000000000",
      "100000 1; 400000 0");
}

static void
test_no_break_spaces_lose_no_lines (void)
{
  g_autoptr (GString) text =
      g_string_new ("  " SWITCH (0, "100", 0, "R", 7) "  " SWITCH (0, "200", 7, "S", 0));
  g_autoptr (WeftTrace) trace = NULL;

  g_string_replace (text, " ", "\302\240", 0);
  trace = weft_test_load_text (text->str);
  weft_assert_rows (trace, "runs", 7, "start_ns end_ns name", "100 200 t7");
  weft_assert_problems (trace, "");
}

static void
test_interrupt_noise_is_no_threads_time (void)
{
  g_autoptr (GFile) file = weft_test_write (
      "trace",
      weft_text_of (
          SWITCH (0, "000", 0, "R", 7) WAKE ("sched_waking", 0, "d.h3", "100", 7, 8, 0)
              LINE ("t7-7", 0, "d.h1", "890", "irq_noise: can0:31 start 5.000 duration 780000 ns")
                  SWITCH (0, "900", 7, "R", 8) SWITCH (0, "950", 8, "S", 7)));

  weft_assert_command ("weft why trace --tid 8 --from +100us --to +900us", 0,
                       "*97.5 %*t8 lost CPU 0 to an interrupt (can0)*", "*");
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);

  g_test_add_func ("/false-findings/a-kernel-thread-with-no-work-is-no-victim",
                   test_a_kernel_thread_with_no_work_is_no_victim);
  g_test_add_func ("/false-findings/io-wait-is-only-what-may-be-io",
                   test_io_wait_is_only_what_may_be_io);
  g_test_add_func ("/false-findings/a-thread-has-one-name", test_a_thread_has_one_name);
  g_test_add_func ("/false-findings/state-64-is-an-exit-on-old-kernels",
                   test_state_64_is_an_exit_on_old_kernels);
  g_test_add_func ("/false-findings/a-guest-s-events-are-reported",
                   test_a_guest_s_events_are_reported);
  g_test_add_func ("/false-findings/run-queues-count-with-only-waking",
                   test_run_queues_count_with_only_waking);
  g_test_add_func ("/false-findings/no-break-spaces-lose-no-lines",
                   test_no_break_spaces_lose_no_lines);

  g_test_add_func ("/false-findings/interrupt-noise-is-no-threads-time",
                   test_interrupt_noise_is_no_threads_time);

  return g_test_run ();
}
