/* SPDX-License-Identifier: MIT */

#include "weft-script.h"
#include "weft-test.h"

#define PERIOD 2000
#define ODD_CYCLE 40
#define ODD_START (ODD_CYCLE * PERIOD)

enum
{
  AUDIO = 1,
  HOG,
  OTHER,
};

/* Plays the odd cycle from its wake-up on, and gives the time at which it ends. */
typedef int (*Trouble) (WeftScript *script);

static WeftScript *
play_with_work (int priority, Trouble trouble, int work)
{
  WeftScript *script = weft_script_new ();
  int busy_until = 0;

  weft_script_name (script, AUDIO, "audio", priority);
  weft_script_name (script, HOG, "usb", 9);
  weft_script_name (script, OTHER, "logger", 120);
  for (int start = 0; start < 100 * PERIOD; start += PERIOD)
    if (start == ODD_START && trouble != NULL)
      weft_script_switch (script, 0, busy_until = trouble (script), "S", 0);
    else if (start >= busy_until)
      {
        weft_script_wake_by_interrupt (script, 0, start, AUDIO);
        weft_script_switch (script, 0, start + 10, "R", AUDIO);
        weft_script_switch (script, 0, start + work, "S", 0);
      }
  return script;
}

static WeftScript *
play (int priority, Trouble trouble)
{
  return play_with_work (priority, trouble, 300);
}

static int
spin (WeftScript *script)
{
  weft_script_switch (script, 1, ODD_START - 100, "R", HOG);
  weft_script_wake_by_interrupt (script, 0, ODD_START, AUDIO);
  weft_script_switch (script, 0, ODD_START + 10, "R", AUDIO);
  weft_script_write (script, 0, ODD_START + 100, "sys_futex(uaddr: 4be480, op: 86, val: 0)");
  weft_script_write (script, 1, ODD_START + 2800, "sys_futex(uaddr: 4be480, op: 87, val: 0)");
  weft_script_switch (script, 1, ODD_START + 2850, "S", 0);
  weft_script_write (script, 0, ODD_START + 2900, "sys_futex -> 0x0");
  return ODD_START + 3000;
}

static int
wait_behind_hog (WeftScript *script, int wait)
{
  weft_script_switch (script, 0, ODD_START - 100, "R", HOG);
  weft_script_wake_by_interrupt (script, 0, ODD_START, AUDIO);
  weft_script_switch (script, 0, ODD_START + wait, "S", AUDIO);
  return ODD_START + wait + 290;
}

static int
wait_long (WeftScript *script)
{
  return wait_behind_hog (script, 2500);
}

static int
wait_briefly (WeftScript *script)
{
  return wait_behind_hog (script, 1300);
}

static int
overrun (WeftScript *script)
{
  weft_script_wake_by_interrupt (script, 0, ODD_START, AUDIO);
  weft_script_switch (script, 0, ODD_START + 10, "R", AUDIO);
  weft_script_write (script, 0, ODD_START + 100, "tracing_mark_write: B|1|load preset");
  weft_script_write (script, 0, ODD_START + 8900, "tracing_mark_write: E|1");
  return ODD_START + 9000;
}

static int
reclaim (WeftScript *script)
{
  weft_script_wake_by_interrupt (script, 0, ODD_START, AUDIO);
  weft_script_switch (script, 0, ODD_START + 10, "R", AUDIO);
  weft_script_write (script, 0, ODD_START + 100, "mm_vmscan_direct_reclaim_begin: order=0");
  weft_script_write (script, 0, ODD_START + 2900, "mm_vmscan_direct_reclaim_end: nr_reclaimed=32");
  return ODD_START + 3000;
}

static void
begin_odd_cycle (WeftScript *script, const char *leaving_state)
{
  weft_script_wake_by_interrupt (script, 0, ODD_START, AUDIO);
  weft_script_switch (script, 0, ODD_START + 10, "R", AUDIO);
  weft_script_switch (script, 0, ODD_START + 200, leaving_state, 0);
}

static int
wait_for_logger (WeftScript *script, const char *state)
{
  weft_script_switch (script, 1, 0, "R", OTHER);
  weft_script_switch (script, 1, 10, "S", 0);
  begin_odd_cycle (script, state);
  weft_script_wake_by_interrupt (script, 1, ODD_START + 20400, OTHER);
  weft_script_switch (script, 1, ODD_START + 20410, "R", OTHER);
  weft_script_wake (script, 1, ODD_START + 20450, AUDIO);
  weft_script_switch (script, 1, ODD_START + 20460, "S", 0);
  weft_script_switch (script, 0, ODD_START + 20470, "R", AUDIO);
  return ODD_START + 20600;
}

static int
wait_for_sleeper (WeftScript *script)
{
  return wait_for_logger (script, "S");
}

static int
be_stopped (WeftScript *script)
{
  return wait_for_logger (script, "T");
}

/* The holder of a lock with priority inheritance runs at the waiter's priority. */
static int
wait_for_boosted_holder (WeftScript *script)
{
  weft_script_switch (script, 1, 0, "R", OTHER);
  weft_script_switch (script, 1, ODD_START - 100, "R", HOG);
  begin_odd_cycle (script, "S");
  weft_script_name (script, OTHER, "logger", 29);
  weft_script_switch (script, 1, ODD_START + 210, "S", OTHER);
  weft_script_wake (script, 1, ODD_START + 9000, AUDIO);
  weft_script_switch (script, 1, ODD_START + 9010, "S", 0);
  weft_script_switch (script, 0, ODD_START + 9020, "R", AUDIO);
  return ODD_START + 9100;
}

static int
wait_behind_boosted_holder (WeftScript *script)
{
  weft_script_switch (script, 0, ODD_START - 200, "R", OTHER);
  weft_script_write (script, 0, ODD_START - 100,
                     "sched_pi_setprio: comm=logger pid=%d oldprio=120 newprio=9", OTHER);
  weft_script_wake_by_interrupt (script, 0, ODD_START, AUDIO);
  weft_script_switch (script, 0, ODD_START + 2500, "S", AUDIO);
  return ODD_START + 2800;
}

/* It has done its work, and starts a new period as it is woken. */
static int
pause_until_woken (WeftScript *script)
{
  weft_script_switch (script, 1, 0, "R", OTHER);
  weft_script_wake_by_interrupt (script, 0, ODD_START, AUDIO);
  weft_script_switch (script, 0, ODD_START + 10, "R", AUDIO);
  weft_script_switch (script, 0, ODD_START + 300, "S", 0);
  weft_script_switch (script, 1, ODD_START + 400, "S", 0);
  weft_script_wake_by_interrupt (script, 1, ODD_START + 19980, OTHER);
  weft_script_switch (script, 1, ODD_START + 19990, "R", OTHER);
  weft_script_wake (script, 1, ODD_START + 20000, AUDIO);
  weft_script_switch (script, 1, ODD_START + 20005, "S", 0);
  weft_script_switch (script, 0, ODD_START + 20010, "R", AUDIO);
  return ODD_START + 20020;
}

/* Four times the period, and work to match. */
static int
slow_down (WeftScript *script)
{
  int start = ODD_START;

  for (;; start += 4 * PERIOD)
    {
      weft_script_wake_by_interrupt (script, 0, start, AUDIO);
      weft_script_switch (script, 0, start + 10, "R", AUDIO);
      if (start == ODD_START + 16 * PERIOD)
        return start + 2500;
      weft_script_switch (script, 0, start + 2500, "S", 0);
    }
}

static int
lose_priority (WeftScript *script)
{
  weft_script_name (script, AUDIO, "audio", 120);
  return wait_behind_hog (script, 9000);
}

static int
wake_by_timer (WeftScript *script)
{
  weft_script_wake_by_interrupt (script, 0, ODD_START + 20700, AUDIO);
  weft_script_switch (script, 0, ODD_START + 20710, "R", AUDIO);
  return ODD_START + 20800;
}

static int
sleep_within (WeftScript *script)
{
  begin_odd_cycle (script, "S");
  return wake_by_timer (script);
}

static int
exceed_memory_high (WeftScript *script)
{
  weft_script_wake_by_interrupt (script, 0, ODD_START, AUDIO);
  weft_script_switch (script, 0, ODD_START + 10, "R", AUDIO);
  weft_script_write (script, 0, ODD_START + 100, "mm_vmscan_memcg_reclaim_begin: order=0");
  weft_script_write (script, 0, ODD_START + 190, "mm_vmscan_memcg_reclaim_end: nr_reclaimed=0");
  weft_script_switch (script, 0, ODD_START + 200, "D", 0);
  return wake_by_timer (script);
}

static int
wait_on_idle_cpu (WeftScript *script)
{
  weft_script_wake_by_interrupt (script, 0, ODD_START, AUDIO);
  weft_script_switch (script, 0, ODD_START + 30000, "R", AUDIO);
  return ODD_START + 30300;
}

static void
test_a_steady_thread_has_cycles (void)
{
  g_autoptr (WeftScript) script = play (29, NULL);
  g_autoptr (WeftTrace) trace = weft_script_load (script);
  g_autofree char *rows =
      weft_test_dup_rows (trace, "cycles", AUDIO, "start_ns end_ns period_ns late_ns");

  g_assert_nonnull (strstr (rows, "; 4000 4300 2000 0; 6000 6300 2000 0; "));
  weft_assert_incidents (trace, "", NULL);
}

/* Both waits are far within the budget of 5 ms. */
static void
test_a_thread_is_judged_by_its_own_period (void)
{
  g_autoptr (WeftScript) missed = play (29, wait_long), spike = play (29, wait_briefly);

  weft_script_assert_incidents (
      missed, "missed-period warning audio cpu-contention usb 1",
      "A cycle of audio (RT 70) took 2.79 ms, and its period is 2.00 ms*");
  weft_script_assert_incidents (spike, "latency-spike warning audio cpu-contention usb 1",
                                "*ran 1.30 ms late, where 10.0 µs is usual*");
}

static void
test_own_work_names_the_slice (void)
{
  g_autoptr (WeftScript) script = play (29, overrun);

  weft_script_assert_incidents (script, "missed-period critical audio own-work - 1",
                                "*in “load preset”");
}

static void
test_a_poll_may_work_longer_but_not_a_producer (void)
{
  g_autoptr (WeftScript) poll = play_with_work (120, overrun, 30), game = play (120, overrun);

  weft_script_assert_incidents (poll, "", NULL);
  weft_script_assert_incidents (game, "missed-period warning audio own-work - 1", NULL);
}

static void
test_spinning_for_a_lock_is_not_own_work (void)
{
  g_autoptr (WeftScript) script = play (29, spin);

  weft_script_assert_incidents (script, "missed-period warning audio lock usb 1", NULL);
}

static void
test_reclaim_is_not_own_work (void)
{
  g_autoptr (WeftScript) script = play (29, reclaim);

  weft_script_assert_incidents (script, "missed-period warning audio memory direct reclaim 1",
                                NULL);
}

static void
test_a_wait_for_a_sleeper_is_a_miss_but_a_pause_is_not (void)
{
  g_autoptr (WeftScript) control = play (29, wait_for_sleeper),
                         animation = play (120, wait_for_sleeper),
                         poll = play_with_work (29, wait_for_sleeper, 30);

  weft_script_assert_incidents (control, "missed-period critical audio sleep logger 1",
                                "*it waited for logger (nice 0), which slept for 20.2 ms");
  weft_script_assert_incidents (animation, "", NULL);
  weft_script_assert_incidents (poll, "", NULL);
}

static void
test_a_holder_is_given_its_own_priority (void)
{
  g_autoptr (WeftScript) script = play (29, wait_for_boosted_holder);

  weft_script_assert_incidents (script, "missed-period critical audio sleep logger 1",
                                "*it waited for logger (nice 0), which ran for*");
}

static void
test_a_boosted_holder_is_not_weaker (void)
{
  g_autoptr (WeftScript) script = play (29, wait_behind_boosted_holder);

  weft_script_assert_incidents (script, "missed-period warning audio cpu-contention logger 1",
                                "*whose priority had been raised");
}

static void
test_a_pause_and_a_slower_rate_are_no_misses (void)
{
  g_autoptr (WeftScript) paused = play (29, pause_until_woken), slower = play (29, slow_down);

  weft_script_assert_incidents (paused, "", NULL);
  weft_script_assert_incidents (slower, "", NULL);
}

static void
test_a_lost_priority_is_told (void)
{
  g_autoptr (WeftScript) script = play (29, lose_priority);

  weft_script_assert_incidents (script, "missed-period warning audio cpu-contention usb 1",
                                "*It had lost its real-time priority");
}

static void
test_a_stop_is_named (void)
{
  g_autoptr (WeftScript) script = play (29, be_stopped);

  weft_script_assert_incidents (script, "missed-period critical audio sleep logger 1",
                                "*was stopped for 20.? ms, until logger (nice 0) let it go on");
}

static void
test_a_sleep_within_a_cycle_shows_by_the_beat (void)
{
  g_autoptr (WeftScript) control = play (29, sleep_within), animation = play (120, sleep_within);

  weft_script_assert_incidents (control, "missed-period critical audio sleep - 1",
                                "*took 20.8 ms*it slept for 20.5 ms*");
  weft_script_assert_incidents (animation, "", NULL);
}

static void
test_the_pause_after_reclaim_is_memory (void)
{
  g_autoptr (WeftScript) script = play (29, exceed_memory_high);

  weft_script_assert_incidents (script, "missed-period critical audio memory cgroup reclaim 1",
                                NULL);
}

static void
test_an_unexplained_wait_on_an_idle_cpu_is_told (void)
{
  g_autoptr (WeftScript) script = play (120, wait_on_idle_cpu);

  weft_script_assert_incidents (script, "missed-period warning audio unknown - 1",
                                "*it was ready for 30.0 ms while CPU 0 was idle");
}

/* Each `every` cycles, one runs for `work`. */
static WeftScript *
play_overruns (int priority, int every, int work, gboolean has_wakeups)
{
  WeftScript *script = weft_script_new ();

  weft_script_name (script, AUDIO, "audio", priority);
  for (int i = 1, start = 0; i <= 120; i++)
    {
      int end = start + (i % every == 0 ? work : 300);

      if (has_wakeups)
        weft_script_wake_by_interrupt (script, 0, start, AUDIO);
      weft_script_switch (script, 0, start + 10, "R", AUDIO);
      weft_script_switch (script, 0, end, "S", 0);
      start = (end / PERIOD + 1) * PERIOD;
    }
  return script;
}

static void
test_frequent_overruns_do_not_hide_the_rhythm (void)
{
  g_autoptr (WeftScript) control = play_overruns (29, 3, 2500, TRUE),
                         game = play_overruns (120, 10, 9000, TRUE);

  weft_script_assert_incidents (control, "missed-period warning audio own-work - 39", NULL);
  weft_script_assert_incidents (game, "missed-period warning audio own-work - 11", NULL);
}

static void
test_a_loop_may_sleep_within_each_cycle (void)
{
  g_autoptr (WeftScript) script = weft_script_new ();

  weft_script_name (script, AUDIO, "audio", 29);
  for (int start = 0; start < 100 * PERIOD; start += start == ODD_START ? 3 * PERIOD : PERIOD)
    {
      weft_script_wake_by_interrupt (script, 0, start, AUDIO);
      weft_script_switch (script, 0, start + 10, "R", AUDIO);
      weft_script_switch (script, 0, start + 100, "S", 0);
      weft_script_wake_by_interrupt (script, 0, start + 550, AUDIO);
      weft_script_switch (script, 0, start + 560, "R", AUDIO);
      weft_script_switch (script, 0, start + (start == ODD_START ? 5800 : 700), "S", 0);
    }
  weft_script_assert_incidents (script, "missed-period warning audio own-work - 1",
                                "*took 5.80 ms, and its period is 2.00 ms*");
}

static void
test_switches_alone_give_cycles (void)
{
  g_autoptr (WeftScript) script = play_overruns (29, 50, 2500, FALSE);

  weft_script_assert_incidents (script, "missed-period warning audio own-work - 2", NULL);
}

static void
test_the_last_cycle_counts_if_it_is_very_long (void)
{
  g_autoptr (WeftScript) teardown = play_overruns (29, 120, 900000, TRUE),
                         livelock = play (29, NULL), runaway = play (29, NULL);

  weft_script_switch (teardown, 1, 2000000, "R", HOG);
  weft_script_assert_incidents (teardown, "", NULL);
  weft_script_switch (livelock, 0, 100 * PERIOD - 100, "R", OTHER);
  weft_script_wake_by_interrupt (livelock, 0, 100 * PERIOD, AUDIO);
  weft_script_switch (livelock, 0, 100 * PERIOD + 10, "R", AUDIO);
  weft_script_switch (livelock, 0, 100 * PERIOD + 900000, "S", OTHER);
  weft_script_switch (livelock, 0, 100 * PERIOD + 900100, "S", 0);
  weft_script_assert_incidents (
      livelock,
      "missed-period critical audio own-work - 1; stall critical logger cpu-contention audio 1",
      "The last cycle of audio (RT 70) took 900 ms*");

  weft_script_wake_by_interrupt (runaway, 0, 100 * PERIOD, AUDIO);
  weft_script_switch (runaway, 0, 100 * PERIOD + 10, "R", AUDIO);
  weft_script_switch (runaway, 1, 200 * PERIOD, "R", HOG);
  /* So far, CPU 0's recording may just have stopped. */
  weft_script_assert_incidents (runaway, "", NULL);
  weft_script_write (runaway, 0, 200 * PERIOD, "tracing_mark_write: still here");
  weft_script_assert_incidents (runaway, "missed-period critical audio own-work - 1",
                                "*had lasted 200 ms when the trace ended*");
}

static void
test_a_real_time_thread_with_no_rhythm_is_named (void)
{
  g_autoptr (WeftScript) script = weft_script_new ();
  g_autoptr (WeftTrace) trace = NULL;
  g_autoptr (WeftIncidents) incidents = NULL;

  weft_script_name (script, AUDIO, "audio", 29);
  for (int i = 0; i < 40; i++)
    {
      weft_script_wake_by_interrupt (script, 0, i * i * 100, AUDIO);
      weft_script_switch (script, 0, i * i * 100 + 10, "R", AUDIO);
      weft_script_switch (script, 0, i * i * 100 + 50, "S", 0);
    }
  trace = weft_script_load (script);
  incidents = weft_test_find_incidents (trace);
  g_assert_true (g_pattern_match_simple ("No rhythm*“audio”*", incidents->gaps->pdata[0]));
  g_assert_false (incidents->has_unused_deadline);
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/cycles/a-steady-thread-has-cycles", test_a_steady_thread_has_cycles);
  g_test_add_func ("/cycles/a-thread-is-judged-by-its-own-period",
                   test_a_thread_is_judged_by_its_own_period);
  g_test_add_func ("/cycles/own-work-names-the-slice", test_own_work_names_the_slice);
  g_test_add_func ("/cycles/a-poll-may-work-longer-but-not-a-producer",
                   test_a_poll_may_work_longer_but_not_a_producer);
  g_test_add_func ("/cycles/spinning-for-a-lock-is-not-own-work",
                   test_spinning_for_a_lock_is_not_own_work);
  g_test_add_func ("/cycles/reclaim-is-not-own-work", test_reclaim_is_not_own_work);
  g_test_add_func ("/cycles/a-wait-for-a-sleeper-is-a-miss-but-a-pause-is-not",
                   test_a_wait_for_a_sleeper_is_a_miss_but_a_pause_is_not);
  g_test_add_func ("/cycles/a-holder-is-given-its-own-priority",
                   test_a_holder_is_given_its_own_priority);
  g_test_add_func ("/cycles/a-boosted-holder-is-not-weaker", test_a_boosted_holder_is_not_weaker);
  g_test_add_func ("/cycles/a-pause-and-a-slower-rate-are-no-misses",
                   test_a_pause_and_a_slower_rate_are_no_misses);
  g_test_add_func ("/cycles/a-lost-priority-is-told", test_a_lost_priority_is_told);
  g_test_add_func ("/cycles/a-stop-is-named", test_a_stop_is_named);
  g_test_add_func ("/cycles/a-sleep-within-a-cycle-shows-by-the-beat",
                   test_a_sleep_within_a_cycle_shows_by_the_beat);
  g_test_add_func ("/cycles/the-pause-after-reclaim-is-memory",
                   test_the_pause_after_reclaim_is_memory);
  g_test_add_func ("/cycles/an-unexplained-wait-on-an-idle-cpu-is-told",
                   test_an_unexplained_wait_on_an_idle_cpu_is_told);
  g_test_add_func ("/cycles/frequent-overruns-do-not-hide-the-rhythm",
                   test_frequent_overruns_do_not_hide_the_rhythm);
  g_test_add_func ("/cycles/a-loop-may-sleep-within-each-cycle",
                   test_a_loop_may_sleep_within_each_cycle);
  g_test_add_func ("/cycles/switches-alone-give-cycles", test_switches_alone_give_cycles);
  g_test_add_func ("/cycles/the-last-cycle-counts-if-it-is-very-long",
                   test_the_last_cycle_counts_if_it_is_very_long);
  g_test_add_func ("/cycles/a-real-time-thread-with-no-rhythm-is-named",
                   test_a_real_time_thread_with_no_rhythm_is_named);

  return g_test_run ();
}
