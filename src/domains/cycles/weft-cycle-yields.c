/* SPDX-License-Identifier: MIT */

/* The usual loop of a deadline thread ends each job with sched_yield(), so it never sleeps. A job
 * that uses up the runtime leaves its CPU in the same state, and goes on in a later period. No
 * event tells the two apart, so this goes by where the runs end, and how long they are. */

#include "analysis/weft-rhythm.h"
#include "domains/cycles/weft-cycles-domain.h"

/* From the end of the tick that throttles a thread until its switch */
#define LONGEST_PREEMPTION (10 * WEFT_US)
/* A thread that reads its CPU time is stopped within this part of its runtime, with no tick. */
#define SAME_RUNTIME_SHARE 50
#define LEAST_RUNS_AT_RUNTIME 3

/* What the thread did on one replenishment. */
typedef struct
{
  WeftRange range;
  gint64 ran;
  gboolean was_throttled; /* afterwards; else another deadline thread followed it */
  gboolean ended_at_interrupt;
  gboolean was_cut_short;
  guint cpu;
} Burst;

/* 0 unless it mostly leaves its CPU that way. */
static gint64
measure_usual_pause (const WeftTrackView *view)
{
  g_autoptr (GArray) pauses = g_array_new (FALSE, FALSE, sizeof (gint64));
  WeftRangeIter iter = weft_range_iter (view, WEFT_RANGE_ALL, WEFT_RESOLUTION_ITEMS);
  guint n_sleeps = 0;

  for (WeftPiece piece; weft_range_iter_next (&iter, &piece);)
    if (weft_state_value_is_throttled ((WeftStateValue){ piece.value }))
      g_array_append_vals (pauses, &(gint64){ weft_range_length (piece.range) }, 1);
    else
      n_sleeps += (WeftStateValue){ piece.value }.state == WEFT_STATE_SLEEPING;
  if (pauses->len < WEFT_LEAST_CYCLES || pauses->len / 4 <= n_sleeps)
    return 0;
  g_array_sort (pauses, weft_compare_times);
  return g_array_index (pauses, gint64, pauses->len / 2);
}

/* A yield to another deadline thread looks like a preemption, so any long gap ends a burst. They
 * begin after its first throttling, which leaves out the program's start. */
static GArray *
list_bursts (const WeftTrackView *view, gint64 least_gap)
{
  GArray *bursts = g_array_new (FALSE, FALSE, sizeof (Burst));
  WeftRangeIter iter = weft_range_iter (view, WEFT_RANGE_ALL, WEFT_RESOLUTION_ITEMS);
  Burst burst = { 0 };

  for (WeftPiece piece; weft_range_iter_next (&iter, &piece);)
    if (weft_state_value_is_throttled ((WeftStateValue){ piece.value }))
      break;
  for (WeftPiece piece; weft_range_iter_next (&iter, &piece);)
    if ((WeftStateValue){ piece.value }.state == WEFT_STATE_RUNNING)
      {
        burst.range.start = burst.ran == 0 ? piece.range.start : burst.range.start;
        burst.range.end = piece.range.end;
        burst.ran += weft_range_length (piece.range);
        burst.cpu = (WeftStateValue){ piece.value }.of_thread.cpu;
      }
    else if (burst.ran > 0
             && ((burst.was_throttled =
                      weft_state_value_is_throttled ((WeftStateValue){ piece.value }))
                 || weft_range_length (piece.range) >= least_gap))
      {
        g_array_append_val (bursts, burst);
        burst = (Burst){ 0 };
      }
  return bursts;
}

static gboolean
has_interrupt (const WeftTrace *trace, guint cpu, WeftRange range)
{
  WeftLaneId lane =
      cpu != WEFT_NO_CPU ? weft_trace_get_cpu_handlers (trace, cpu, FALSE) : WEFT_NO_LANE;
  WeftTrackView handlers;

  if (lane == WEFT_NO_LANE)
    return FALSE;
  handlers = weft_trace_view_lane (trace, lane);
  return weft_state_track_sum (&handlers, range).time[WEFT_STATE_RUNNING] > 0;
}

/* A yield may come just after a tick by chance. So the first cut of a job must also be longer than
 * all runs that no interrupt ended, as the runtime is. */
static void
find_cuts_at_ticks (const WeftTrace *trace, Burst *all, Burst *end)
{
  gint64 longest_job = 0;

  for (Burst *one = all; one < end; one++)
    {
      one->ended_at_interrupt =
          one->was_throttled
          && has_interrupt (trace, one->cpu,
                            (WeftRange){ one->range.end - LONGEST_PREEMPTION, one->range.end });
      if (!one->ended_at_interrupt && (one == all || !one[-1].ended_at_interrupt))
        longest_job = MAX (longest_job, one->ran);
    }
  for (Burst *one = all; one + 1 < end; one++)
    one->was_cut_short =
        one->ended_at_interrupt && (one->ran > longest_job || (one > all && one[-1].was_cut_short));
}

/* The longest runs are all alike, some are in periods that follow each other, and no other run
 * comes near them. */
static void
find_cuts_at_runtime (Burst *all, Burst *end, gint64 period)
{
  gint64 longest = 0, least;
  guint n = 0, n_in_a_row = 0;

  for (const Burst *one = all; one < end; one++)
    longest = MAX (longest, one->ran);
  least = longest - longest / SAME_RUNTIME_SHARE;
  for (const Burst *one = all; one < end; one++)
    if (one->ran >= least)
      {
        n++;
        n_in_a_row += one + 1 < end && one[1].ran >= least
                      && one[1].range.start - one->range.start < period / 2 * 3;
      }
    else if (one->ran > longest / 10 * 9)
      return;

  if (n >= LEAST_RUNS_AT_RUNTIME && n_in_a_row > 0 && n < (end - all) / 2)
    for (Burst *one = all; one + 1 < end; one++)
      one->was_cut_short |= one->was_throttled && one->ran >= least;
}

static void
add_jobs (const WeftTrace *trace, const GArray *bursts, WeftCycle cycle, GArray *cycles)
{
  const Burst *all = (const Burst *) bursts->data, *middle = all + bursts->len / 2;

  cycle.latency = WEFT_UNKNOWN;
  cycle.cpu = WEFT_NO_CPU;
  /* Each replenishment takes a timer's interrupt. */
  cycle.may_hide_overrun =
      !has_interrupt (trace, middle->cpu, (WeftRange){ middle[-1].range.end, middle->range.start });
  for (guint i = 0, first = 0; i < bursts->len; i++)
    if (!all[i].was_cut_short)
      {
        cycle.interval = cycles->len > 0 ? all[first].range.start - cycle.row.range.start : 0;
        cycle.row.range = (WeftRange){ all[first].range.start, all[i].range.end };
        cycle.is_inferred = all[first].was_cut_short;
        g_array_append_val (cycles, cycle);
        first = i + 1;
      }
}

void
weft_find_yielding_cycles (const WeftTrace *trace, WeftCycle cycle, GArray *cycles)
{
  WeftTrackView view = weft_trace_view_thread (trace, cycle.row.thread);
  gint64 pause = measure_usual_pause (&view);
  g_autoptr (GArray) starts = g_array_new (FALSE, FALSE, sizeof (gint64));
  g_autoptr (GArray) bursts = NULL;
  gint64 period;
  guint n_cut = 0;
  Burst *all;

  if (pause == 0)
    return;
  bursts = list_bursts (&view, pause / 4);
  all = (Burst *) bursts->data;
  for (guint i = 0; i < bursts->len; i++)
    g_array_append_vals (starts, &all[i].range.start, 1);
  if ((period = weft_find_steady_period (starts)) == 0)
    return;

  find_cuts_at_ticks (trace, all, all + bursts->len);
  find_cuts_at_runtime (all, all + bursts->len, period);
  for (guint i = 0; i < bursts->len; i++)
    n_cut += all[i].was_cut_short;
  /* Then it has no jobs, and the runtime is meant to cap its endless work. */
  if (n_cut > bursts->len / 4 * 3)
    return;
  cycle.period = cycle.period > 0 ? cycle.period : period;
  add_jobs (trace, bursts, cycle, cycles);
}
