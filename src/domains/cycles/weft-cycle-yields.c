/* SPDX-License-Identifier: MIT */

/* The usual loop of a deadline thread ends each job with sched_yield(), so it never sleeps. A job
 * that uses up the runtime leaves its CPU in just the same way, and goes on in the next period.
 * Only the lengths of the runs tell the two apart. */

#include "analysis/weft-rhythm.h"
#include "domains/cycles/weft-cycles-domain.h"

/* The kernel cuts runs to within this part of the runtime, if it does not wait for a tick. */
#define SAME_RUNTIME_SHARE 50

/* What the thread did on one replenishment. */
typedef struct
{
  WeftRange range;
  gint64 ran;
  gboolean was_throttled; /* afterwards; else another deadline thread followed it */
} Burst;

static gint64
find_median (GArray *times)
{
  g_array_sort (times, weft_compare_times);
  return g_array_index (times, gint64, times->len / 2);
}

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
  return pauses->len >= WEFT_LEAST_CYCLES && pauses->len / 4 > n_sleeps ? find_median (pauses) : 0;
}

/* A yield to another deadline thread looks like a preemption, so any long gap ends a burst. */
static GArray *
list_bursts (const WeftTrackView *view, gint64 least_gap)
{
  GArray *bursts = g_array_new (FALSE, FALSE, sizeof (Burst));
  WeftRangeIter iter = weft_range_iter (view, WEFT_RANGE_ALL, WEFT_RESOLUTION_ITEMS);
  Burst burst = { 0 };

  for (WeftPiece piece; weft_range_iter_next (&iter, &piece);)
    if ((WeftStateValue){ piece.value }.state == WEFT_STATE_RUNNING)
      {
        burst.range.start = burst.ran == 0 ? piece.range.start : burst.range.start;
        burst.range.end = piece.range.end;
        burst.ran += weft_range_length (piece.range);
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
ran_alike (const Burst *a, const Burst *b)
{
  return ABS (a->ran - b->ran) <= a->ran / SAME_RUNTIME_SHARE;
}

/* A run that is only stopped at a tick leaves a debt, which costs whole periods. One that is
 * stopped at once is as long as the next or the last, and no run is longer. */
static gboolean
was_cut_short (const GArray *bursts, guint index, gint64 period, const Burst *longest)
{
  const Burst *burst = &g_array_index (bursts, Burst, index);

  return index + 1 < bursts->len && burst->was_throttled
         && (burst[1].range.start - burst->range.start > period / 2 * 3
             || (ran_alike (longest, burst)
                 && (ran_alike (burst, burst + 1) || (index > 0 && ran_alike (burst, burst - 1)))));
}

static void
add_jobs (const GArray *bursts, WeftCycle cycle, gint64 period, gint64 usual_run, GArray *cycles)
{
  const Burst *all = (const Burst *) bursts->data, *longest = all;

  for (guint i = 0; i < bursts->len; i++)
    longest = all[i].ran > longest->ran ? &all[i] : longest;
  cycle.period = cycle.period > 0 ? cycle.period : period;
  cycle.latency = WEFT_UNKNOWN;
  cycle.cpu = WEFT_NO_CPU;
  for (guint i = 0, first = 0; i < bursts->len; i++)
    if (all[i].ran <= usual_run / 4 * 5 || !was_cut_short (bursts, i, period, longest))
      {
        cycle.interval = cycles->len > 0 ? all[first].range.start - cycle.row.range.start : 0;
        cycle.row.range = (WeftRange){ all[first].range.start, all[i].range.end };
        cycle.is_inferred = i > first;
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
  g_autoptr (GArray) runs = g_array_new (FALSE, FALSE, sizeof (gint64));
  g_autoptr (GArray) bursts = NULL;
  gint64 period;

  if (pause == 0)
    return;
  bursts = list_bursts (&view, pause / 4);
  for (guint i = 0; i < bursts->len; i++)
    {
      g_array_append_vals (starts, &g_array_index (bursts, Burst, i).range.start, 1);
      g_array_append_vals (runs, &g_array_index (bursts, Burst, i).ran, 1);
    }
  if ((period = weft_find_steady_period (starts)) > 0)
    add_jobs (bursts, cycle, period, find_median (runs), cycles);
}
