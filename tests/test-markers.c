/* SPDX-License-Identifier: MIT */

/* The detectors, Why and the marker interface, on made-up traces. Times are in milliseconds. */

#include "analysis/markers/weft-findings.h"
#include "analysis/markers/weft-rule.h"
#include "analysis/weft-rhythm.h"
#include "analysis/weft-why-words.h"

#include "weft-test.h"

#define N_CPUS 2
#define TIME(ms) (WEFT_SECOND + (gint64) ((ms) *1000) * WEFT_US)

/* Thread N is "tN", and its priority is N unless that is 0 or above 139. */
typedef struct
{
  GString *text;
  int running[N_CPUS];
  WeftTrace *trace;
  WeftMarkerOptions *options;
} Story;

G_GNUC_PRINTF (5, 6)
static void
tell (Story *self, double ms, int cpu, const char *flags, const char *format, ...)
{
  va_list values;

  g_string_append_printf (self->text, "t%d-%d [%03d] %s %.6f: ", self->running[cpu],
                          self->running[cpu], cpu, flags, 1 + ms / 1000);
  va_start (values, format);
  g_string_append_vprintf (self->text, format, values);
  va_end (values);
  g_string_append_c (self->text, '\n');
}

static int
get_priority (int tid)
{
  return tid > 0 && tid < 140 ? tid : 120;
}

static void
run (Story *self, double ms, int cpu, const char *state, int tid)
{
  int old = self->running[cpu];

  tell (self, ms, cpu, "d..2",
        "sched_switch: prev_comm=t%d prev_pid=%d prev_prio=%d prev_state=%s ==> next_comm=t%d "
        "next_pid=%d next_prio=%d",
        old, old, get_priority (old), state, tid, tid, get_priority (tid));
  self->running[cpu] = tid;
}

static void
wake (Story *self, double ms, int cpu, const char *flags, int tid, int target)
{
  tell (self, ms, cpu, flags, "sched_wakeup: comm=t%d pid=%d prio=%d target_cpu=%03d", tid, tid,
        get_priority (tid), target);
}

static void
set_up (Story *self, gconstpointer data)
{
  self->text = g_string_new (NULL);
  self->options = weft_marker_options_new ();
}

static void
tear_down (Story *self, gconstpointer data)
{
  g_string_free (self->text, TRUE);
  g_clear_pointer (&self->options, weft_marker_options_free);
  weft_set_trace (&self->trace, NULL);
}

static WeftTrace *
load (Story *self)
{
  if (self->trace == NULL)
    self->trace = weft_test_load_text (self->text->str);
  return self->trace;
}

/* Uses up the options. */
static char *
dup_findings (Story *self, const WeftMarkerKind *kind)
{
  g_autoptr (WeftMarkers) markers = weft_markers_find (load (self), self->options, NULL, NULL);
  g_autoptr (WeftFindings) findings =
      weft_findings_new (markers, &WEFT_FILTER_ALL, WEFT_KIND (kind), WEFT_MARKERS_USE_BUDGET);
  GString *text = g_string_new (NULL);

  self->options = weft_marker_options_new ();
  for (guint i = 0; i < findings->entries->len; i++)
    {
      const WeftFinding *finding = &g_array_index (findings->entries, WeftFinding, i);
      g_autofree char *sentence = weft_marker_dup_sentence (&finding->marker, self->trace);

      g_string_append_printf (text, "%s%s %u: %s", i > 0 ? "; " : "",
                              weft_severity_get_name (finding->marker.severity), finding->count,
                              sentence);
    }
  return g_string_free (text, FALSE);
}

static char *
dup_steps (Story *self, int tid, double from, double to)
{
  g_autoptr (WeftWhy) why = weft_why_new (load (self), weft_test_find_thread (load (self), tid),
                                          (WeftRange){ TIME (from), TIME (to) }, NULL);
  GString *text = g_string_new (NULL);

  for (guint i = 0; i < why->steps->len; i++)
    {
      const WeftStep *step = &g_array_index (why->steps, WeftStep, i);
      g_autofree char *cause = weft_reason_dup_text (&step->reason, self->trace);

      g_string_append_printf (text, "%s%g %s", i > 0 ? "; " : "",
                              (double) weft_range_length (step->range) / WEFT_MS, cause);
    }
  return g_string_free (text, FALSE);
}

#define assert_findings(story, kind, expected)                                                     \
  weft_assert_text (dup_findings (story, weft_marker_kind_find (kind)), expected)

static void
test_waits_are_judged_by_the_budget (Story *s, gconstpointer data)
{
  run (s, 0, 0, "R", 50);
  wake (s, 1, 0, "d..2", 120, 0);
  run (s, 9, 0, "S", 120);
  run (s, 10, 0, "R", 51);
  run (s, 12, 0, "S", 120);
  assert_findings (s, "wakeup-latency",
                   "warning 1: t120 was ready for 8.00 ms while t50 held CPU 0");
  assert_findings (s, "starvation", "");
  s->options->budget = 100 * WEFT_US;
  assert_findings (s, "starvation",
                   "critical 1: t120 was preempted for 2.00 ms while t51 held CPU 0");
}

static void
test_a_moved_waiter_blames_the_cpu_that_it_left (Story *s, gconstpointer data)
{
  run (s, 0, 0, "R", 120);
  run (s, 0, 1, "R", 121);
  run (s, 1, 0, "R", 50);
  tell (s, 20, 1, "d..2", "sched_migrate_task: comm=t120 pid=120 prio=120 orig_cpu=0 dest_cpu=1");
  run (s, 21, 1, "S", 120);
  assert_findings (s, "starvation",
                   "warning 1: t120 was preempted for 20.0 ms while t50 held CPU 0");
  weft_assert_text (
      dup_steps (s, 120, 1, 21),
      "19 t120 was ready while t50 held CPU 0; 1 t120 was ready while t121 held CPU 1");
}

static void
test_an_open_wait_counts_and_a_lost_one_does_not (Story *s, gconstpointer data)
{
  run (s, 0, 0, "R", 120);
  run (s, 0, 1, "R", 121);
  run (s, 1, 0, "R", 50);
  g_string_append (s->text, "CPU:1 [LOST 9 EVENTS]\n");
  tell (s, 10, 1, "....", "heddle: a=1");
  run (s, 11, 0, "S", 120);
  run (s, 12, 0, "R", 51);
  tell (s, 30, 0, "....", "heddle: a=1");
  assert_findings (s, "starvation",
                   "warning 1: t120 was preempted for at least 18.0 ms while t51 held CPU 0");
  g_assert_cmpuint (weft_trace_count_losses (s->trace), ==, 1);
  weft_assert_text (dup_steps (s, 120, 1, 11),
                    "10 events were lost, so what t120 waited for is unknown");
}

static void
test_threads_that_differ_in_numbers_fold (Story *s, gconstpointer data)
{
  run (s, 0, 0, "R", 120);
  run (s, 1, 0, "R", 5);
  run (s, 8, 0, "S", 120);
  run (s, 9, 0, "R", 51);
  run (s, 19, 0, "S", 120);
  assert_findings (s, "starvation",
                   "warning 2: t120 was preempted for 10.0 ms while t51 held CPU 0");
}

static void
tell_inversion (Story *s, int third, const char *flags)
{
  run (s, 0, 0, "R", 130);
  run (s, 0, 1, "R", 40);
  run (s, 1, 0, "R", third);
  run (s, 2, 1, "S", 0);
  run (s, 30, 0, "S", 130);
  wake (s, 31, 0, flags, 40, 1);
  run (s, 31, 1, "R", 40);
}

static void
test_inversion (Story *s, gconstpointer data)
{
  tell_inversion (s, 70, "d..2");
  assert_findings (s, "priority-inversion",
                   "warning 1: t40 waited 29.0 ms for t130, which t70 kept off CPU 0");
  weft_assert_text (dup_steps (s, 40, 2, 31), "28 t130 was ready while t70 held CPU 0; 1 t130 ran");
}

static void
test_a_stronger_third_is_no_inversion (Story *s, gconstpointer data)
{
  tell_inversion (s, 10, "d..2");
  assert_findings (s, "priority-inversion", "");
}

static void
test_a_bystander_is_never_blamed (Story *s, gconstpointer data)
{
  tell_inversion (s, 70, "d.h2");
  assert_findings (s, "priority-inversion", "");
  weft_assert_text (dup_steps (s, 40, 2, 31),
                    "29 t40 slept, and without sched_waking its waker is unknown");
}

static void
block (Story *s, int tid, double from, double to)
{
  run (s, from, 0, "D", 0);
  wake (s, to, 0, "d.h2", tid, 0);
  run (s, to, 0, "R", tid);
}

static void
test_polling_is_only_information (Story *s, gconstpointer data)
{
  run (s, 0, 0, "R", 120);
  for (int i = 0; i < 4; i++)
    block (s, 120, 1 + 10 * i, 10 + 10 * i);
  assert_findings (s, "io-wait",
                   "info 4: t120 was blocked for 9.00 ms at a steady pace and with no sign of I/O, "
                   "so it is polling");
}

static void
test_steady_io_still_warns (Story *s, gconstpointer data)
{
  run (s, 0, 0, "R", 120);
  for (int i = 0; i < 4; i++)
    {
      tell (s, 1 + 10 * i, 0, "....", "block_rq_issue: 8,16 R 4096 () 100 + 8 [t120]");
      block (s, 120, 1 + 10 * i, 10 + 10 * i);
    }
  assert_findings (s, "io-wait", "warning 4: t120 was blocked for 9.00 ms on device 8,16");
}

static void
tell_queue (Story *s, int on_other_cpu)
{
  run (s, 0, 0, "R", 120);
  run (s, 0, 1, "R", 122);
  run (s, 0.5, 1, "S", on_other_cpu);
  for (int i = 0; i < 10; i++)
    run (s, 1 + 4 * i, 0, "R", 121 - i % 2);
  run (s, 41, 0, "S", 121);
  run (s, 42, 0, "S", 0);
}

static void
test_a_queue_beside_an_idle_cpu (Story *s, gconstpointer data)
{
  tell_queue (s, 0);
  assert_findings (s, "idle-while-waiting",
                   "warning 1: t120 queued on CPU 0 for 40.0 ms while other CPUs idled; "
                   "affinity may explain it");
}

static void
test_a_queue_beside_a_busy_cpu (Story *s, gconstpointer data)
{
  tell_queue (s, 123);
  assert_findings (s, "idle-while-waiting", "");
}

static void
test_a_storm_leaves_out_the_ticks_around_it (Story *s, gconstpointer data)
{
  for (int us = 0; us <= 100000; us += us >= 40000 && us < 70000 ? 50 : 1000)
    {
      tell (s, us / 1000.0, 0, "d.h.", "local_timer_entry: vector=236");
      tell (s, (us + 5) / 1000.0, 0, "d.h.", "local_timer_exit: vector=236");
    }
  assert_findings (s, "interrupt-storm",
                   "warning 1: CPU 0 took 601 interrupts in 30.0 ms, such as local_timer");
}

static void
test_churn (Story *s, gconstpointer data)
{
  for (int i = 0; i <= 40; i++)
    {
      run (s, i, i % 2, "R", 120);
      run (s, i + 0.5, i % 2, "S", 0);
    }
  assert_findings (s, "migration-churn", "warning 1: t120 changed CPU 40 times in 39.0 ms");
}

static void
test_late_frames_start_from_the_thread_that_ended_them (Story *s, gconstpointer data)
{
  g_autoptr (GArray) rhythms = NULL;

  run (s, 0, 0, "R", 120);
  run (s, 0, 1, "R", 121);
  for (int i = 0; i < 25; i++)
    {
      tell (s, 20 * i, 0, "....", "tracing_mark_write: S|120|frame %d|%d", i, i);
      tell (s, 20 * i + (i == 24 ? 30 : 5), 1, "....", "tracing_mark_write: F|120|frame %d|%d", i,
            i);
    }
  rhythms = weft_find_rhythms (load (s), NULL);
  g_assert_cmpuint (rhythms->len, ==, 1);
  s->options->frames = g_strdup (g_array_index (rhythms, WeftRhythm, 0).name);
  s->options->period = g_array_index (rhythms, WeftRhythm, 0).period;
  g_assert_cmpint (s->options->period, ==, 20 * WEFT_MS);
  assert_findings (s, "late-frame", "warning 1: frame 24 took 30.0 ms: t121 ran");
}

static char *
dup_matches (Story *s, const char *match)
{
  g_array_append_vals (s->options->rules,
                       &(WeftRuleNote){ g_strdup ("id"), g_strdup (""), g_strdup (match) }, 1);
  return dup_findings (s, weft_marker_kind_find ("rule"));
}

static void
test_rules (Story *s, gconstpointer data)
{
  static const char *const bad[] = { "warp",
                                     "slice ",
                                     "slice a if duration > 1.5",
                                     "slice a if lift > 1",
                                     "span a",
                                     "event a if lift ? 1" };

  run (s, 0, 0, "R", 120);
  tell (s, 1, 0, "....", "tracing_mark_write: B|120|warp 1");
  tell (s, 2, 0, "....", "tracing_mark_write: E|120");
  tell (s, 3, 0, "....", "tracing_mark_write: B|120|warp if 2");
  tell (s, 4, 0, "....", "lift: id=1 yarn=wool");
  tell (s, 5, 0, "....", "lift: id=2 yarn=silk");
  tell (s, 6, 1, "....", "drop: id=2");
  tell (s, 9, 0, "....", "drop: id=1");
  tell (s, 9, 0, "....", "tracing_mark_write: E|120");
  weft_assert_text (dup_matches (s, "slice warp* if duration > 2ms and tid = 120"),
                    "info 1: warp if 2 · 6.00 ms · t120");
  weft_assert_text (dup_matches (s, "slice \"warp if\""), "info 1: warp if 2 · 6.00 ms · t120");
  weft_assert_text (dup_matches (s, "event lift if yarn ~ oo"), "info 1: lift · t120");
  weft_assert_text (dup_matches (s, "span lift to drop by id if duration = 5ms and yarn != silk"),
                    "info 1: lift · 5.00 ms · t120");
  weft_assert_text (dup_matches (s, "span lift to drop if duration = 4ms"),
                    "info 1: lift · 4.00 ms · t120");
  for (gsize i = 0; i < G_N_ELEMENTS (bad); i++)
    g_assert_null (weft_rule_parse (bad[i], NULL));
}

static void
test_a_long_chain_needs_no_stack (Story *s, gconstpointer data)
{
  const int length = 50000;
  g_autoptr (WeftWhy) why = NULL;

  run (s, 0, 0, "R", 1000);
  for (int i = 1; i <= length; i++)
    {
      wake (s, i, 0, "d..2", 1000 + i, 0);
      run (s, i, 0, "S", 1000 + i);
    }
  why = weft_why_new (load (s), weft_test_find_thread (load (s), 1000 + length),
                      (WeftRange){ TIME (0), TIME (1) }, NULL);
  g_assert_cmpuint (g_array_index (why->steps, WeftStep, 0).depth, ==, length);
  g_assert_cmpint (
      weft_trace_get_tid (s->trace, g_array_index (why->steps, WeftStep, 0).reason.culprit), ==,
      1000);
}

static WeftRange
pick_range (GRand *rand, WeftRange whole)
{
  gint64 start = whole.start + (gint64) (g_rand_double (rand) * (double) weft_range_length (whole));

  return (WeftRange){
    start, start + 1 + (gint64) (g_rand_double (rand) * (double) (whole.end - start - 1))
  };
}

static void
test_steps_tile_any_range (Story *s, gconstpointer data)
{
  g_autoptr (GRand) rand = weft_test_rand_new ();
  g_autoptr (WeftTrace) lossy = weft_test_load ("lost-record.dat.zst");
  WeftTrace *traces[] = { s->trace = weft_test_load_demo (), lossy };

  for (guint round = 0; round < 200; round++)
    {
      WeftTrace *trace = traces[round % 2];
      WeftRange range = pick_range (rand, weft_trace_get_range (trace));
      g_autoptr (WeftWhy) why = weft_why_new (
          trace, (guint) g_rand_int_range (rand, 0, (gint32) weft_trace_count_threads (trace)),
          range, NULL);
      gint64 time = range.start;

      for (guint i = 0; i < why->steps->len; i++)
        {
          g_assert_cmpint (g_array_index (why->steps, WeftStep, i).range.start, ==, time);
          time = g_array_index (why->steps, WeftStep, i).range.end;
        }
      g_assert_cmpint (time, ==, range.end);
      for (guint i = 0; i < why->shares->len; i++)
        time -= g_array_index (why->shares, WeftShare, i).time;
      g_assert_cmpint (time, ==, range.start);
    }
}

typedef struct
{
  WeftRange range;
  guint count;
  WeftMarker worst;
} Tally;

static void
tally_cb (const WeftMarker *marker, gpointer data)
{
  Tally *tally = data;

  if (marker->range.end < tally->range.start || marker->range.start > tally->range.end)
    return;
  if (tally->count++ == 0 || weft_marker_is_worse (marker, &tally->worst))
    tally->worst = *marker;
}

static void
test_a_coarse_query_keeps_the_worst (Story *s, gconstpointer data)
{
  g_autoptr (GRand) rand = weft_test_rand_new ();
  g_autoptr (WeftMarkers) markers = NULL;
  WeftMarkerKinds kinds = WEFT_KIND (weft_marker_kind_find ("wakeup-latency"));

  s->trace = weft_test_load_demo ();
  s->options->budget = WEFT_US;
  markers = weft_markers_find (s->trace, g_steal_pointer (&s->options), NULL, NULL);
  for (guint round = 0; round < 50; round++)
    {
      WeftRange range = pick_range (rand, weft_trace_get_range (s->trace));
      Tally all = { range }, fine = { range }, coarse = { range };

      weft_markers_query (markers, kinds, WEFT_RANGE_ALL, WEFT_EVERY_MARKER, tally_cb, &all);
      weft_markers_query (markers, kinds, range, WEFT_EVERY_MARKER, tally_cb, &fine);
      weft_markers_query (markers, kinds, range, weft_range_length (range) / 10, tally_cb, &coarse);
      g_assert_cmpuint (fine.count, ==, all.count);
      g_assert_cmpuint (coarse.count, <, 60);
      g_assert_cmpint (coarse.worst.cost, ==, all.worst.cost);
    }
}

static void
test_a_search_can_be_cancelled (Story *s, gconstpointer data)
{
  g_autoptr (GCancellable) cancellable = g_cancellable_new ();

  s->trace = weft_test_load_demo ();
  g_cancellable_cancel (cancellable);
  g_assert_null (weft_markers_find (s->trace, g_steal_pointer (&s->options), NULL, cancellable));
  g_assert_null (weft_why_new (s->trace, 0, weft_trace_get_range (s->trace), cancellable));
}

static char *
dup_why (Story *self, int tid, double from, double to)
{
  g_autoptr (WeftWhy) why = weft_why_new (load (self), weft_test_find_thread (load (self), tid),
                                          (WeftRange){ TIME (from), TIME (to) }, NULL);

  return weft_why_dup_verdict (why);
}

static void
test_a_long_handler_is_not_its_bystander (Story *self, gconstpointer data)
{
  run (self, 0, 0, "R", 120);
  tell (self, 1, 0, "..s1", "softirq_entry: vec=3 [action=NET_RX]");
  wake (self, 2, 0, "d.s2", 9, 0);
  tell (self, 22, 0, "..s1", "softirq_exit: vec=3 [action=NET_RX]");
  run (self, 22, 0, "R", 9);
  run (self, 23, 0, "S", 120);

  weft_assert_text (dup_findings (self, weft_marker_kind_find ("wakeup-latency")),
                    "warning 1: t9 was ready for 20.0 ms while CPU 0 was idle or in interrupts");
  weft_assert_text (dup_why (self, 9, 2, 22), "t9 lost CPU 0 to an interrupt (NET_RX)");
  weft_assert_text (dup_why (self, 120, 0, 22),
                    "for 95 % of it, t120 lost CPU 0 to an interrupt (NET_RX)");
}

static void
test_a_handler_that_fills_a_short_wait_is_its_cause (Story *self, gconstpointer data)
{
  run (self, 0, 0, "R", 120);
  wake (self, 1, 0, "d.h2", 9, 0);
  tell (self, 1, 0, "..s1", "softirq_entry: vec=3 [action=NET_RX]");
  tell (self, 1.0625, 0, "..s1", "softirq_exit: vec=3 [action=NET_RX]");
  run (self, 1.0625, 0, "R", 9);
  run (self, 2, 0, "S", 120);

  weft_assert_text (dup_why (self, 9, 1, 1.0625), "t9 lost CPU 0 to an interrupt (NET_RX)");
}

static void
test_a_relayed_wakeup_has_no_known_waker (Story *self, gconstpointer data)
{
  run (self, 0, 0, "R", 7);
  run (self, 1, 0, "S", 0);
  wake (self, 9, 0, "d.h2", 7, 0);
  run (self, 10, 0, "R", 7);

  weft_assert_text (dup_why (self, 7, 1, 9),
                    "t7 slept, and without sched_waking its waker is unknown");
}

static void
test_an_old_request_names_no_device (Story *self, gconstpointer data)
{
  run (self, 0, 0, "R", 7);
  tell (self, 1, 0, "....", "block_rq_issue: 8,0 W 4096 () 8 + 8 [t7]");
  run (self, 400, 0, "D", 0);
  wake (self, 420, 0, "d.h2", 7, 0);
  run (self, 421, 0, "R", 7);

  weft_assert_text (dup_findings (self, weft_marker_kind_find ("io-wait")),
                    "warning 1: t7 was blocked for 20.0 ms, and the trace does not say on what");
}

static void
test_each_move_is_found (Story *self, gconstpointer data)
{
  const int n_moves = 300;
  WeftMove move;
  WeftThreadId thread;

  run (self, 0, 0, "R", 8);
  wake (self, 0, 0, "d..2", 7, 0);
  for (int i = 1; i <= n_moves; i++)
    tell (self, i, 0, "d..2", "sched_migrate_task: comm=t7 pid=7 prio=7 orig_cpu=0 dest_cpu=%d",
          i % 2);
  run (self, n_moves + 1, 1, "R", 8);

  thread = weft_test_find_thread (load (self), 7);
  for (int i = 0; i < n_moves; i++)
    {
      g_assert_true (weft_trace_find_move (self->trace, thread, TIME (i), &move));
      g_assert_cmpint (move.time, ==, TIME (i + 1));
    }
  g_assert_false (weft_trace_find_move (self->trace, thread, TIME (n_moves), &move));
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add ("/markers/waits-are-judged-by-the-budget", Story, NULL, set_up,
              test_waits_are_judged_by_the_budget, tear_down);
  g_test_add ("/markers/a-moved-waiter-blames-the-cpu-that-it-left", Story, NULL, set_up,
              test_a_moved_waiter_blames_the_cpu_that_it_left, tear_down);
  g_test_add ("/markers/an-open-wait-counts-and-a-lost-one-does-not", Story, NULL, set_up,
              test_an_open_wait_counts_and_a_lost_one_does_not, tear_down);
  g_test_add ("/markers/threads-that-differ-in-numbers-fold", Story, NULL, set_up,
              test_threads_that_differ_in_numbers_fold, tear_down);
  g_test_add ("/markers/inversion", Story, NULL, set_up, test_inversion, tear_down);
  g_test_add ("/markers/a-stronger-third-is-no-inversion", Story, NULL, set_up,
              test_a_stronger_third_is_no_inversion, tear_down);
  g_test_add ("/markers/a-bystander-is-never-blamed", Story, NULL, set_up,
              test_a_bystander_is_never_blamed, tear_down);
  g_test_add ("/markers/polling-is-only-information", Story, NULL, set_up,
              test_polling_is_only_information, tear_down);
  g_test_add ("/markers/steady-io-still-warns", Story, NULL, set_up, test_steady_io_still_warns,
              tear_down);
  g_test_add ("/markers/a-queue-beside-an-idle-cpu", Story, NULL, set_up,
              test_a_queue_beside_an_idle_cpu, tear_down);
  g_test_add ("/markers/a-queue-beside-a-busy-cpu", Story, NULL, set_up,
              test_a_queue_beside_a_busy_cpu, tear_down);
  g_test_add ("/markers/a-storm-leaves-out-the-ticks-around-it", Story, NULL, set_up,
              test_a_storm_leaves_out_the_ticks_around_it, tear_down);
  g_test_add ("/markers/churn", Story, NULL, set_up, test_churn, tear_down);
  g_test_add ("/markers/late-frames-start-from-the-thread-that-ended-them", Story, NULL, set_up,
              test_late_frames_start_from_the_thread_that_ended_them, tear_down);
  g_test_add ("/markers/rules", Story, NULL, set_up, test_rules, tear_down);
  g_test_add ("/markers/a-long-chain-needs-no-stack", Story, NULL, set_up,
              test_a_long_chain_needs_no_stack, tear_down);
  g_test_add ("/markers/steps-tile-any-range", Story, NULL, set_up, test_steps_tile_any_range,
              tear_down);
  g_test_add ("/markers/a-coarse-query-keeps-the-worst", Story, NULL, set_up,
              test_a_coarse_query_keeps_the_worst, tear_down);
  g_test_add ("/markers/a-search-can-be-cancelled", Story, NULL, set_up,
              test_a_search_can_be_cancelled, tear_down);
  g_test_add ("/markers/a-long-handler-is-not-its-bystander", Story, NULL, set_up,
              test_a_long_handler_is_not_its_bystander, tear_down);
  g_test_add ("/markers/a-handler-that-fills-a-short-wait-is-its-cause", Story, NULL, set_up,
              test_a_handler_that_fills_a_short_wait_is_its_cause, tear_down);
  g_test_add ("/markers/a-relayed-wakeup-has-no-known-waker", Story, NULL, set_up,
              test_a_relayed_wakeup_has_no_known_waker, tear_down);
  g_test_add ("/markers/an-old-request-names-no-device", Story, NULL, set_up,
              test_an_old_request_names_no_device, tear_down);
  g_test_add ("/markers/each-move-is-found", Story, NULL, set_up, test_each_move_is_found,
              tear_down);

  return g_test_run ();
}
