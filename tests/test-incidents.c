/* SPDX-License-Identifier: MIT */

/* What was late, and why. But for the demo, the traces are made up. */

#include "analysis/compare/weft-comparison.h"
#include "analysis/incidents/weft-backlog.h"
#include "analysis/incidents/weft-incident-links.h"
#include "analysis/incidents/weft-incident-words.h"
#include "analysis/weft-facts.h"
#include "weft-phone-lines.h"
#include "weft-script.h"
#include "weft-test.h"

#define MS 1000

enum
{
  VICTIM = 1,
  OTHER,
  THIRD,
  POOL = 10,
};

static void
test_the_demo_has_five_stories (void)
{
  g_autoptr (WeftTrace) trace = weft_test_load_demo ();

  weft_assert_incidents (trace,
                         "late-frame critical gpu:submit priority-inversion indexer 2; "
                         "late-frame critical gpu:submit io 254,16 1; "
                         "missed-period critical audio own-work - 1; "
                         "late-frame warning gpu:submit sleep Web Content 1; "
                         "late-frame warning gpu:submit cpu-contention audio 1",
                         "A frame of player took 60.8 ms, *indexer (RT 5) kept off CPU 1*");
}

/* The victim runs briefly at uneven times, and then is woken at 1 s. */
static WeftScript *
script_with_victim (const char *name, int priority)
{
  WeftScript *script = weft_script_new ();

  weft_script_name (script, VICTIM, name, priority);
  weft_script_name (script, OTHER, "hog", 9);
  for (int i = 1; i <= 12; i++)
    {
      weft_script_wake_by_interrupt (script, 0, i * i * MS, VICTIM);
      weft_script_switch (script, 0, i * i * MS + 10, "R", VICTIM);
      weft_script_switch (script, 0, i * i * MS + 200, "S", 0);
    }
  return script;
}

static WeftScript *
script_with_hog (const char *name, int priority, int wait)
{
  WeftScript *script = script_with_victim (name, priority);

  weft_script_switch (script, 0, 999 * MS, "R", OTHER);
  weft_script_wake_by_interrupt (script, 0, 1000 * MS, VICTIM);
  weft_script_switch (script, 0, 1000 * MS + wait, "S", VICTIM);
  weft_script_switch (script, 0, 1400 * MS, "S", 0);
  return script;
}

static void
test_a_long_wait_names_who_had_the_cpu (void)
{
  g_autoptr (WeftScript) script = script_with_hog ("editor", 120, 40 * MS);

  weft_script_assert_incidents (
      script, "stall warning editor cpu-contention hog 1",
      "editor (nice 0) was held up for 40.0 ms: *behind hog (RT 90) on CPU 0");
}

static void
test_background_work_is_no_victim (void)
{
  g_autoptr (WeftScript) build = script_with_hog ("cc1", 139, 300 * MS);
  g_autoptr (WeftScript) daemon = script_with_hog ("kworker/0:1", 120, 300 * MS);

  weft_script_assert_incidents (build, "", NULL);
  weft_script_assert_incidents (daemon, "", NULL);
}

static void
test_an_inversion_is_told_once (void)
{
  g_autoptr (WeftScript) script = script_with_victim ("motor", 29);

  weft_script_name (script, OTHER, "telemetry", 69);
  weft_script_name (script, THIRD, "logger", 120);
  weft_script_switch (script, 0, 990 * MS, "R", THIRD);
  weft_script_wake_by_interrupt (script, 0, 1000 * MS, VICTIM);
  weft_script_switch (script, 0, 1000 * MS + 10, "R", VICTIM);
  weft_script_wake_by_interrupt (script, 0, 1000 * MS + 50, OTHER);
  weft_script_switch (script, 0, 1000 * MS + 100, "S", OTHER);
  weft_script_switch (script, 0, 1060 * MS, "S", THIRD);
  weft_script_wake (script, 0, 1061 * MS, VICTIM);
  weft_script_switch (script, 0, 1061 * MS + 10, "R", VICTIM);
  weft_script_switch (script, 0, 1062 * MS, "S", THIRD);
  weft_script_switch (script, 0, 1063 * MS, "S", 0);
  weft_script_assert_incidents (script, "stall critical motor priority-inversion telemetry 1",
                                "*it waited for logger (nice 0), which telemetry (RT 30) kept*");
}

static void
assert_matches (const char *text, const char *glob)
{
  if (!g_pattern_match_simple (glob, text))
    g_assert_cmpstr (text, ==, glob);
}

static void
assert_details (WeftTrace *trace, int tid, int time, const char *glob)
{
  WeftTrackId track = { WEFT_TRACK_THREAD, weft_test_find_thread (trace, tid) };
  g_autoptr (WeftFacts) facts = NULL;
  g_autofree char *text = NULL;
  WeftSpan span;

  g_assert_true (weft_span_find (trace, track, WEFT_SECOND + time * WEFT_US, &span));
  facts = weft_facts_of_span (trace, &span);
  weft_facts_add_event (facts, trace, &span);
  text = weft_facts_to_string (facts, FALSE);
  assert_matches (text, glob);
}

static void
wait_for_futex (WeftScript *script, int cpu, int time, int tid)
{
  weft_script_switch (script, cpu, time - 20, "R", tid);
  weft_script_write (script, cpu, time - 10,
                     "sys_futex(uaddr: 601040, op: 80, val: 2, utime: 0, uaddr2: 0, val3: 0)");
  weft_script_switch (script, cpu, time, "S", 0);
}

static void
pass_futex (WeftScript *script, int from_cpu, int to_cpu, int time, int tid)
{
  weft_script_wake (script, from_cpu, time, tid);
  weft_script_switch (script, to_cpu, time + 10, "R", tid);
  weft_script_write (script, to_cpu, time + 15, "sys_futex -> 0x0");
  weft_script_switch (script, from_cpu, time + 20, "S", 0);
}

/* "saver" has the lock for 30 ms of the victim's wait, and then "worker" for 10. */
static void
test_a_queue_for_a_lock_names_each_holder (void)
{
  g_autoptr (WeftScript) script = script_with_victim ("motor", 29);
  g_autoptr (WeftTrace) trace = NULL;
  g_autoptr (WeftIncidents) incidents = NULL;
  g_autoptr (GArray) links = NULL;

  weft_script_name (script, OTHER, "saver", 125);
  weft_script_name (script, THIRD, "worker", 125);
  weft_script_switch (script, 1, 990 * MS, "R", OTHER);
  wait_for_futex (script, 2, 995 * MS, THIRD);
  wait_for_futex (script, 0, 1000 * MS, VICTIM);
  pass_futex (script, 1, 2, 1030 * MS, THIRD);
  pass_futex (script, 2, 0, 1040 * MS, VICTIM);
  weft_script_switch (script, 0, 1041 * MS, "S", 0);
  trace = weft_script_load (script);

  weft_assert_incidents (trace, "stall warning motor lock saver 1",
                         "*waited 40.0 ms for a lock*held by saver (nice 5) for 30.0 ms of that");
  incidents = weft_test_find_incidents (trace);
  links = weft_incident_list_links (incidents->entries->pdata[0], trace);
  assert_matches (g_array_index (links, WeftIncidentLink, 0).text,
                  "motor waited for the futex 0x601040, held by saver; saver ran");
  assert_matches (weft_incident_get_advice (incidents->entries->pdata[0]),
                  "*priority inheritance*");
  assert_details (trace, VICTIM, 1010 * MS,
                  "*Lock: futex 0x601040\nLock held by:*saver*for 30*ms\n*worker*for 10*ms\n*");
}

static void
test_details_blame_no_bystander (void)
{
  g_autoptr (WeftScript) script = script_with_victim ("editor", 120);
  g_autoptr (WeftTrace) trace = NULL;

  weft_script_switch (script, 0, 999 * MS, "R", OTHER);
  weft_script_wake_by_interrupt (script, 0, 1000 * MS, VICTIM);
  weft_script_switch (script, 0, 1002 * MS, "S", 0);
  weft_script_write (script, 0, 1003 * MS, "irq_handler_entry: irq=5 name=can0");
  weft_script_write (script, 0, 1008 * MS, "irq_handler_exit: irq=5 ret=handled");
  weft_script_switch (script, 0, 1020 * MS, "R", VICTIM);
  weft_script_switch (script, 0, 1021 * MS, "S", 0);
  trace = weft_script_load (script);

  assert_details (trace, VICTIM, 1010 * MS,
                  "*Waits for: CPU 0\n*CPU held by:*Nothing (idle), for 13*ms\n"
                  "*An interrupt (can0), for 5*ms\n*hog (2), at RT 90, for 2*ms\n*");
}

static void
test_only_a_long_unexplained_block_counts (void)
{
  for (int length = 50 * MS; length <= 500 * MS; length *= 10)
    {
      g_autoptr (WeftScript) script = script_with_victim ("scp", 120);

      weft_script_switch (script, 0, 999 * MS, "R", VICTIM);
      weft_script_switch (script, 0, 1000 * MS, "D", 0);
      weft_script_wake_by_interrupt (script, 0, 1000 * MS + length, VICTIM);
      weft_script_switch (script, 0, 1000 * MS + length + 10, "R", VICTIM);
      weft_script_switch (script, 0, 2000 * MS, "S", 0);
      if (length < 100 * MS)
        weft_script_assert_incidents (script, "", NULL);
      else
        weft_script_assert_incidents (script, "stall warning scp unknown - 1",
                                      "*uninterruptible sleep*does not say for what");
    }
}

static void
test_throttling_is_told_by_its_timer (void)
{
  g_autoptr (WeftScript) script = script_with_victim ("api", 120);

  weft_script_switch (script, 0, 970 * MS, "R", VICTIM);
  weft_script_switch (script, 0, 1000 * MS, "R", 0);
  weft_script_write (
      script, 0, 1070 * MS,
      "hrtimer_expire_entry: hrtimer=00000000a1 function=sched_cfs_period_timer now=1");
  weft_script_write (script, 0, 1070 * MS + 5, "hrtimer_expire_exit: hrtimer=00000000a1");
  weft_script_switch (script, 0, 1070 * MS + 20, "R", VICTIM);
  weft_script_switch (script, 0, 1080 * MS, "S", 0);
  weft_script_assert_incidents (script, "stall warning api throttled cpu.max 1",
                                "*throttled for 70.0 ms*");
}

/* Only throttling gives an ordinary thread the CPU of a real-time one that is still runnable. */
static void
test_the_fair_server_is_not_taken_for_preemption_off (void)
{
  g_autoptr (WeftScript) script = script_with_victim ("servo", 4);

  weft_script_name (script, THIRD, "make", 139);
  weft_script_switch (script, 0, 200 * MS, "R", OTHER);
  weft_script_write (script, 0, 990 * MS,
                     "hrtimer_expire_entry: hrtimer=00000000a1 function=dl_task_timer now=1");
  weft_script_write (script, 0, 990 * MS + 5, "hrtimer_expire_exit: hrtimer=00000000a1");
  weft_script_switch (script, 0, 990 * MS + 10, "R", THIRD);
  weft_script_wake_by_interrupt (script, 0, 991 * MS, VICTIM);
  weft_script_switch (script, 0, 1030 * MS, "R", VICTIM);
  weft_script_switch (script, 0, 1031 * MS, "S", OTHER);
  weft_script_switch (script, 0, 1100 * MS, "S", THIRD);
  weft_script_switch (script, 0, 1101 * MS, "S", 0);
  weft_script_assert_incidents (script, "stall warning servo throttled hog 1",
                                "*the shared quota fair_server");
}

static void
test_an_overload_is_one_story (void)
{
  g_autoptr (WeftScript) script = weft_script_new ();

  for (int i = 0; i < 5; i++)
    weft_script_name (script, POOL + i, "stress", 120);
  for (int i = 0; i < 200; i++)
    weft_script_switch (script, 0, i * 5 * MS, "R", POOL + i % 5);
  weft_script_assert_incidents (script, "system warning - cpu-contention stress 1",
                                "*100 % busy, and 100 % of that was stress* and 4 more threads*");
}

/* Idle leaves in S on these kernels, so only the kernel's own counts can be trusted. */
static void
test_an_imbalance_shows_despite_wrong_letters (void)
{
  for (int queued = 0; queued <= 1; queued++)
    {
      g_autoptr (WeftScript) script = weft_script_new ();

      weft_script_name (script, POOL, "solver", 120);
      weft_script_name (script, POOL + 1, "solver", 120);
      weft_script_write (script, 1, 0, "sched_update_nr_running: cpu=1 change=-1 nr_running=0");
      for (int i = 0; i < 100; i++)
        {
          weft_script_write (script, 0, i * 10 * MS,
                             "sched_update_nr_running: cpu=0 change=1 nr_running=%d", 1 + queued);
          weft_script_switch (script, 0, i * 10 * MS + 1, "S", POOL + i % 2);
        }
      weft_script_assert_incidents (script, queued ? "system warning - placement - 1" : "", NULL);
    }
}

/* Slices at uneven times, of which the last ones take 30 ms and not 1. */
static WeftScript *
script_with_slices (int n_long)
{
  WeftScript *script = weft_script_new ();

  weft_script_name (script, VICTIM, "server", 120);
  weft_script_switch (script, 0, 0, "R", VICTIM);
  for (int i = 1; i <= 40; i++)
    {
      int start = (i * i + 40 * i) * MS;

      weft_script_write (script, 0, start, "tracing_mark_write: B|1|request %d", i);
      weft_script_write (script, 0, start + (i > 40 - n_long ? 30 : 1) * MS,
                         "tracing_mark_write: E|1");
    }
  weft_script_switch (script, 0, 4000 * MS, "S", 0);
  return script;
}

static void
test_a_slice_that_outlasts_its_kind (void)
{
  g_autoptr (WeftScript) rare = script_with_slices (1), common = script_with_slices (10);

  weft_script_assert_incidents (rare, "stall warning server own-work - 1",
                                "“request 40” of server * took 30.0 ms, where 1.00 ms is usual*");
  weft_script_assert_incidents (common, "", NULL);
}

/* The main thread is preempted for 20 ms, and then waits for a thread that was busy all along. */
static void
test_a_backlog_takes_the_time_before_it (void)
{
  g_autoptr (WeftTrace) trace = weft_test_load_lines (
      ON_CPU (1, RENDER_THREAD, "000000",
              "sched_switch: prev_comm=i prev_pid=0 prev_prio=120 prev_state=R ==> "
              "next_comm=RenderThread next_pid=501 next_prio=120"),
      ON (APP, "001000",
          "sched_switch: prev_comm=a prev_pid=500 prev_prio=120 prev_state=R ==> next_comm=s "
          "next_pid=300 next_prio=120"),
      ON (SYSTEM, "021000",
          "sched_switch: prev_comm=s prev_pid=300 prev_prio=120 prev_state=S ==> next_comm=a "
          "next_pid=500 next_prio=120"),
      ON (APP, "022000",
          "sched_switch: prev_comm=a prev_pid=500 prev_prio=120 prev_state=S ==> next_comm=i "
          "next_pid=0 next_prio=120"),
      ON_CPU (1, RENDER_THREAD, "030000", "sched_waking: comm=a pid=500 prio=120 target_cpu=000"),
      NULL);
  g_autoptr (GArray) parts = g_array_new (FALSE, FALSE, sizeof (WeftWhyPart));
  WeftWhyPart frame = { weft_test_find_thread (trace, 500), { 1001 * WEFT_MS, 1030 * WEFT_MS } };
  g_autoptr (WeftWhy) why = weft_why_new (trace, frame.thread, frame.range, NULL);

  g_assert_true (weft_why_parts_follow_backlog (g_array_append_val (parts, frame), why));
  g_assert_cmpuint (g_array_index (parts, WeftWhyPart, 1).thread, ==,
                    weft_test_find_thread (trace, 501));
  g_assert_cmpint (weft_range_length (g_array_index (parts, WeftWhyPart, 1).range), ==,
                   21 * WEFT_MS);
}

static void
test_what_was_not_recorded_is_said (void)
{
  g_autoptr (WeftTrace) trace = weft_test_load_lines (MARK ("100", "hello"), NULL);
  g_autoptr (WeftIncidents) incidents = weft_test_find_incidents (trace);

  g_assert_null (incidents->checked);
  g_assert_cmpuint (incidents->gaps->len, >, 0);
}

static void
test_compare_leads_with_a_new_incident (void)
{
  g_autoptr (WeftScript) good = script_with_hog ("editor", 120, MS),
                         bad = script_with_hog ("editor", 120, 40 * MS);
  g_autoptr (WeftTrace) before = weft_script_load (good), after = weft_script_load (bad);
  g_autoptr (WeftIncidents) of_before = weft_test_find_incidents (before),
                            of_after = weft_test_find_incidents (after);
  g_autoptr (WeftComparison) comparison =
      weft_comparison_new (of_before->markers, of_after->markers, NULL, NULL, NULL);
  const WeftDifference *first = &g_array_index (comparison->differences, WeftDifference, 0);

  g_assert_cmpstr (weft_difference_get_entity (first)->name, ==, "editor: stall, cpu-contention");
  g_assert_cmpfloat (first->values[WEFT_BEFORE], ==, 0);
  g_assert_cmpfloat (first->values[WEFT_AFTER], ==, 1);
}

static void
test_the_command (void)
{
  weft_assert_command ("weft incidents \"$WEFT_DEMO\" --fail-on critical --format csv", 3,
                       "kind,severity,*\nlate-frame,critical,*", "*Checked: *154 frames*");
  weft_assert_command ("weft incidents \"$WEFT_DEMO\" --process nobody", 2, "", "*No process has*");
  weft_assert_command (
      "weft compare \"$WEFT_DEMO\" \"$WEFT_DEMO\" --to +0.4s --after-from +0.4s --format csv", 0,
      "name,*\nplayer,late_frames,0,*\naudio,missed_cycles,0,*", "*");
}

static void
test_a_stall_may_outlast_the_trace (void)
{
  for (guint is_seen = FALSE; is_seen <= TRUE; is_seen++)
    {
      g_autoptr (WeftScript) script = weft_script_new ();

      weft_script_name (script, 7, "victim", 120);
      weft_script_name (script, 8, "hog", 49);
      weft_script_name (script, 9, "other", 120);
      weft_script_switch (script, 0, 0, "R", 7);
      weft_script_switch (script, 0, 1000, "R", 8);
      weft_script_switch (script, 1, 0, "R", 9);
      /* Without this, the first CPU's recording may simply have stopped. */
      if (is_seen)
        weft_script_write (script, 0, 499000, "heddle: lift=3");
      weft_script_switch (script, 1, 500000, "S", 0);
      weft_script_assert_incidents (script,
                                    is_seen ? "stall critical victim cpu-contention hog 1" : "",
                                    is_seen ? "*still held up when the trace ended*" : NULL);
    }
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/incidents/the-demo-has-five-stories", test_the_demo_has_five_stories);
  g_test_add_func ("/incidents/a-long-wait-names-who-had-the-cpu",
                   test_a_long_wait_names_who_had_the_cpu);
  g_test_add_func ("/incidents/background-work-is-no-victim", test_background_work_is_no_victim);
  g_test_add_func ("/incidents/an-inversion-is-told-once", test_an_inversion_is_told_once);
  g_test_add_func ("/incidents/only-a-long-unexplained-block-counts",
                   test_only_a_long_unexplained_block_counts);
  g_test_add_func ("/incidents/throttling-is-told-by-its-timer",
                   test_throttling_is_told_by_its_timer);
  g_test_add_func ("/incidents/the-fair-server-is-not-taken-for-preemption-off",
                   test_the_fair_server_is_not_taken_for_preemption_off);
  g_test_add_func ("/incidents/an-overload-is-one-story", test_an_overload_is_one_story);
  g_test_add_func ("/incidents/an-imbalance-shows-despite-wrong-letters",
                   test_an_imbalance_shows_despite_wrong_letters);
  g_test_add_func ("/incidents/a-slice-that-outlasts-its-kind",
                   test_a_slice_that_outlasts_its_kind);
  g_test_add_func ("/incidents/what-was-not-recorded-is-said", test_what_was_not_recorded_is_said);
  g_test_add_func ("/incidents/compare-leads-with-a-new-incident",
                   test_compare_leads_with_a_new_incident);
  g_test_add_func ("/incidents/a-backlog-takes-the-time-before-it",
                   test_a_backlog_takes_the_time_before_it);
  g_test_add_func ("/incidents/the-command", test_the_command);
  g_test_add_func ("/incidents/a-queue-for-a-lock-names-each-holder",
                   test_a_queue_for_a_lock_names_each_holder);
  g_test_add_func ("/incidents/details-blame-no-bystander", test_details_blame_no_bystander);

  g_test_add_func ("/incidents/a-stall-may-outlast-the-trace", test_a_stall_may_outlast_the_trace);
  return g_test_run ();
}
