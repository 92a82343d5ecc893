/* SPDX-License-Identifier: MIT */

/* Loops that do more than wake, work and sleep: they skip beats, wait for replies, or yield. */

#include "weft-script.h"
#include "weft-test.h"

#define MS 1000
#define PERIOD (10 * MS)
#define N_CYCLES 100
#define ODD_CYCLE 40

enum
{
  LOOP = 1,
  LOOP_2,
  OTHER,
};

static WeftScript *
script_new (int priority)
{
  WeftScript *script = weft_script_new ();

  weft_script_name (script, LOOP, "loop", priority);
  weft_script_name (script, OTHER, "server", 120);
  return script;
}

static int
get_next_beat (int time)
{
  return (time / PERIOD + 1) * PERIOD;
}

static void
begin_cycle (WeftScript *script, int time)
{
  weft_script_wake_by_interrupt (script, 0, time, LOOP);
  weft_script_switch (script, 0, time + 10, "R", LOOP);
}

static void
test_a_dropped_rate_is_late (void)
{
  static const struct
  {
    int n_slow;
    const char *expected;
  } cases[] = {
    { 4, "" },
    { 5, "missed-period warning loop own-work - 5" },
    { 35, "missed-period warning loop own-work - 35" },
    { 55, "missed-period warning loop own-work - 55" },
  };

  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      g_autoptr (WeftScript) script = script_new (120);

      for (int n = 0, time = 0; n < N_CYCLES; n++, time = get_next_beat (time))
        {
          begin_cycle (script, time);
          time += n >= ODD_CYCLE && n < ODD_CYCLE + cases[i].n_slow ? PERIOD + MS : 4 * MS;
          weft_script_switch (script, 0, time, "S", 0);
        }
      weft_script_assert_incidents (script, cases[i].expected, NULL);
    }
}

/* Sleeps from `time` until the server answers. Gives the time from which it runs again. */
static int
wait_for_server (WeftScript *script, int time, int wait, gboolean is_over_network)
{
  weft_script_wake (script, 0, time, OTHER);
  weft_script_switch (script, 0, time + 5, "S", 0);
  weft_script_switch (script, 1, time + 10, "R", OTHER);
  weft_script_switch (script, 1, time + 20, "S", 0);
  time += wait;
  weft_script_wake_by_interrupt (script, 1, time - 30, OTHER);
  weft_script_switch (script, 1, time - 20, "R", OTHER);
  if (is_over_network)
    weft_script_wake_by_network (script, 1, time, LOOP);
  else
    weft_script_wake (script, 1, time, LOOP);
  weft_script_switch (script, 1, time + 5, "S", 0);
  weft_script_switch (script, 0, time + 10, "R", LOOP);
  return time + 10;
}

/* Each cycle asks the server once. The odd one waits long, for that reply or in a pause after it.
 */
static WeftScript *
play_round_trips (gboolean is_over_network, gboolean pauses)
{
  WeftScript *script = script_new (120);

  for (int n = 0, time = 0; n < N_CYCLES; n++, time = get_next_beat (time))
    {
      begin_cycle (script, time);
      time = wait_for_server (script, time + 2 * MS, n == ODD_CYCLE && !pauses ? 43 * MS : 200,
                              is_over_network);
      time += MS;
      if (n == ODD_CYCLE && pauses)
        time = wait_for_server (script, time, 43 * MS, is_over_network) + 20;
      weft_script_switch (script, 0, time, "S", 0);
    }
  return script;
}

static void
test_a_slow_reply_is_late_but_a_pause_is_not (void)
{
  g_autoptr (WeftScript) piped = play_round_trips (FALSE, FALSE),
                         sent = play_round_trips (TRUE, FALSE);

  weft_script_assert_incidents (piped, "missed-period warning loop sleep server 1", NULL);
  weft_script_assert_incidents (sent, "missed-period warning loop sleep - 1",
                                "*it waited 43.0 ms for a network packet");
  for (int is_over_network = 0; is_over_network <= 1; is_over_network++)
    {
      g_autoptr (WeftScript) paused = play_round_trips (is_over_network, TRUE);

      weft_script_assert_incidents (paused, "", NULL);
    }
}

/* A tick ends a run whose length is negative. */
static void
add_run (WeftScript *script, int start, int length)
{
  int end = start + ABS (length);

  weft_script_switch (script, 0, start, "R", LOOP);
  if (length < 0)
    {
      weft_script_write (script, 0, end - 8, "local_timer_entry: vector=236");
      weft_script_write (script, 0, end - 2, "local_timer_exit: vector=236");
    }
  weft_script_switch (script, 0, end, "R", 0);
}

/* From the odd cycle on, it runs for each of `runs` in turn. A 0 is a period without a run. */
static WeftScript *
play_yields (const int *runs, int n_runs)
{
  WeftScript *script = script_new (-1);

  for (int n = 0; n < N_CYCLES; n++)
    {
      int run = n >= ODD_CYCLE && n < ODD_CYCLE + n_runs ? runs[n - ODD_CYCLE] : MS + n % 7 * 20;

      if (run != 0)
        add_run (script, n * PERIOD, run);
    }
  return script;
}

static void
test_a_deadline_job_may_outlast_its_runtime (void)
{
  g_autoptr (WeftScript) cut = play_yields ((int[]){ 2000, 2001, 1999, 700 }, 4),
                         ticked = play_yields ((int[]){ -3900, 0, -900, 500 }, 4);

  weft_script_assert_incidents (cut, "missed-period warning loop throttled sched_runtime 1",
                                "*took 30.7 ms, and its period is 10.0 ms*(likely: *yield)");
  weft_script_assert_incidents (ticked, "missed-period warning loop throttled sched_runtime 1",
                                "*took 30.5 ms*");
}

static void
test_a_long_deadline_job_is_no_overrun (void)
{
  g_autoptr (WeftScript) varied = play_yields ((int[]){ 2000, 1990, 2000, 1850, 1000 }, 5),
                         slower = play_yields ((int[]){ 3000, 0, 0, 3000, 0, 0, 3000, 0, 0 }, 9),
                         by_chance = play_yields ((int[]){ -1050 }, 1);
  g_autoptr (WeftTrace) trace = weft_script_load (varied);
  g_autoptr (WeftIncidents) incidents = weft_test_find_incidents (trace);

  weft_assert_incidents (trace, "", NULL);
  g_assert_true (
      g_pattern_match_simple ("*looks like one that yielded*", incidents->gaps->pdata[0]));
  weft_script_assert_incidents (slower, "", NULL);
  weft_script_assert_incidents (by_chance, "", NULL);
}

static void
test_a_runtime_may_cap_endless_work (void)
{
  g_autoptr (WeftScript) script = script_new (-1);

  for (int n = 0; n < N_CYCLES; n++)
    add_run (script, n * PERIOD, -3000);
  weft_script_assert_incidents (script, "", NULL);
}

static void
test_a_yield_is_no_overload (void)
{
  g_autoptr (WeftScript) script = script_new (-1);

  weft_script_name (script, LOOP_2, "camera", -1);
  for (int n = 0; n < N_CYCLES; n++)
    {
      weft_script_switch (script, 0, n * PERIOD, "R", LOOP);
      weft_script_switch (script, 0, n * PERIOD + 6 * MS, "R", OTHER);
      weft_script_switch (script, 0, n * PERIOD + 6 * MS + 1, "R", LOOP_2);
      weft_script_switch (script, 0, n * PERIOD + 7 * MS, "R", OTHER);
    }
  weft_script_assert_incidents (script, "", NULL);
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/loops/a-dropped-rate-is-late", test_a_dropped_rate_is_late);
  g_test_add_func ("/loops/a-slow-reply-is-late-but-a-pause-is-not",
                   test_a_slow_reply_is_late_but_a_pause_is_not);
  g_test_add_func ("/loops/a-deadline-job-may-outlast-its-runtime",
                   test_a_deadline_job_may_outlast_its_runtime);
  g_test_add_func ("/loops/a-long-deadline-job-is-no-overrun",
                   test_a_long_deadline_job_is_no_overrun);
  g_test_add_func ("/loops/a-runtime-may-cap-endless-work", test_a_runtime_may_cap_endless_work);
  g_test_add_func ("/loops/a-yield-is-no-overload", test_a_yield_is_no_overload);

  return g_test_run ();
}
