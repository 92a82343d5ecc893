/* SPDX-License-Identifier: MIT */

/* Stretches in which the CPUs were hardly idle, and threads that are no background work queued for
 * long. */

#include "analysis/incidents/weft-harm.h"
#include "analysis/weft-holders.h"
#include "analysis/weft-priority.h"
#include "domains/sched/weft-sched-domain.h"

/* In budgets */
#define WINDOW 20
#define LEAST_WINDOWS 2
#define MOST_WINDOWS 10000
#define MOST_IDLE_SHARE 10

static gboolean
is_full (const WeftTrace *trace, WeftRange range)
{
  double spare =
      (double) weft_range_length (range) * weft_trace_count_cpus (trace) / MOST_IDLE_SHARE;

  for (guint cpu = 0; cpu < weft_trace_count_cpus (trace) && spare >= 0; cpu++)
    {
      WeftTrackView view = weft_trace_view_cpu (trace, cpu);

      spare -= (double) (weft_range_length (range)
                         - weft_state_track_sum (&view, range).time[WEFT_STATE_RUNNING]);
    }
  return spare >= 0;
}

/* By thread. They are looked up once, since a build has many threads and many overloads. */
static WeftRange *
list_lives (const WeftTrace *trace)
{
  WeftRange *lives = g_new0 (WeftRange, weft_trace_count_threads (trace));

  for (WeftThreadId thread = 0; thread < weft_trace_count_threads (trace); thread++)
    lives[thread] = weft_trace_get_thread_life (trace, thread);
  return lives;
}

/* A deadline thread that waits for its next period is in no queue. */
static gint64
sum_throttled_time (const WeftTrackView *view, WeftRange range)
{
  WeftRangeIter iter = weft_range_iter (view, range, WEFT_RESOLUTION_ITEMS);
  gint64 sum = 0;

  for (WeftPiece piece; weft_range_iter_next (&iter, &piece);)
    if (weft_state_value_is_throttled ((WeftStateValue){ piece.value }))
      sum += weft_range_length (weft_range_intersect (piece.range, range));
  return sum;
}

static void
add_overload (WeftHarmSearch *search, WeftRange range, const WeftRange *lives)
{
  const WeftTrace *trace = search->trace;
  WeftHarm harm = weft_harm_new (trace, WEFT_HARM_SYSTEM, (WeftWork){ range, WEFT_NO_THREAD });
  WeftDelay delay = WEFT_DELAY_OF (WEFT_DELAY_CPU_CONTENTION, WEFT_NO_THREAD);
  guint n_threads = weft_trace_count_threads (trace);
  gint64 harmful = 0;

  for (WeftThreadId thread = 0; thread < n_threads; thread++)
    {
      WeftTrackView view;
      WeftStateSummary sum;
      gint64 waited;

      if (!weft_range_overlaps (lives[thread], range) || !weft_trace_is_thread (trace, thread))
        continue;
      view = weft_trace_view_thread (trace, thread);
      sum = weft_state_track_sum (&view, range);
      waited = sum.time[WEFT_STATE_WOKEN] + sum.time[WEFT_STATE_PREEMPTED];
      if (waited > 0
          && weft_thread_find_priority (trace, thread, range.end) == WEFT_DEADLINE_PRIORITY)
        waited -= sum_throttled_time (&view, range);
      delay.time = weft_add_times (delay.time, waited);
      if (sum.peak > search->budget
          && weft_thread_get_urgency (trace, thread, range.start) != WEFT_URGENCY_BACKGROUND)
        harmful = weft_add_times (harmful, waited);
    }

  /* As many wait as run, at the least. */
  if (harmful / weft_trace_count_cpus (trace) < weft_range_length (range))
    return;
  delay.longest = range;
  harm.known_delay = delay;
  weft_harm_search_add (search, &harm);
}

void
weft_find_overload_harms (WeftHarmSearch *search)
{
  WeftRange whole = weft_trace_get_range (search->trace), full = { whole.start, whole.start };
  gint64 window = MAX (WINDOW * MIN (search->budget, WEFT_TIME_MAX / WINDOW / LEAST_WINDOWS),
                       weft_range_length (whole) / MOST_WINDOWS);
  g_autofree WeftRange *lives = NULL;

  while (weft_trace_has_runs (search->trace) && full.end < whole.end
         && !g_cancellable_is_cancelled (search->cancellable))
    {
      while (whole.end - full.end >= window
             && is_full (search->trace, (WeftRange){ full.end, full.end + window }))
        full.end += window;
      if (weft_range_length (full) >= LEAST_WINDOWS * window)
        {
          if (lives == NULL)
            lives = list_lives (search->trace);
          add_overload (search, full, lives);
        }
      full.start = full.end = full.end + window;
    }
}
