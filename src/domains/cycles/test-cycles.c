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

  return g_test_run ();
}
