/* SPDX-License-Identifier: MIT */

/* Stretches in which no CPU was idle, and threads that are no background work queued for long. */

#include "analysis/incidents/weft-harm.h"
#include "analysis/weft-priority.h"
#include "domains/sched/weft-sched-domain.h"

/* In budgets */
#define WINDOW 20
#define LEAST_WINDOWS 2
#define MOST_WINDOWS 10000
#define MOST_IDLE_SHARE 20

static gboolean
is_full (const WeftTrace *trace, WeftRange range)
{
  for (guint cpu = 0; cpu < weft_trace_count_cpus (trace); cpu++)
    {
      WeftTrackView view = weft_trace_view_cpu (trace, cpu);

      if (weft_state_track_sum (&view, range).time[WEFT_STATE_RUNNING]
          < weft_range_length (range) - weft_range_length (range) / MOST_IDLE_SHARE)
        return FALSE;
    }
  return TRUE;
}

static void
add_overload (WeftHarmSearch *search, WeftRange range)
{
  const WeftTrace *trace = search->trace;
  WeftHarm harm = weft_harm_new (trace, WEFT_HARM_SYSTEM, (WeftWork){ range, WEFT_NO_THREAD });
  WeftDelay delay = WEFT_DELAY_OF (WEFT_DELAY_CPU_CONTENTION, WEFT_NO_THREAD);

  for (WeftThreadId thread = 0; thread < weft_trace_count_threads (trace); thread++)
    {
      WeftTrackView view = weft_trace_view_thread (trace, thread);
      WeftStateSummary sum;

      if (!weft_trace_is_thread (trace, thread)
          || !weft_range_overlaps (weft_trace_get_thread_life (trace, thread), range))
        continue;
      sum = weft_state_track_sum (&view, range);
      if (sum.peak > search->budget
          && weft_thread_get_urgency (trace, thread, range.start) != WEFT_URGENCY_BACKGROUND)
        delay.time += sum.time[WEFT_STATE_WOKEN] + sum.time[WEFT_STATE_PREEMPTED];
    }

  /* As many wait as run, at the least. */
  if (delay.time / weft_trace_count_cpus (trace) < weft_range_length (range))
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

  while (weft_trace_has_runs (search->trace) && full.end < whole.end
         && !g_cancellable_is_cancelled (search->cancellable))
    {
      while (whole.end - full.end >= window
             && is_full (search->trace, (WeftRange){ full.end, full.end + window }))
        full.end += window;
      if (weft_range_length (full) >= LEAST_WINDOWS * window)
        add_overload (search, full);
      full.start = full.end = full.end + window;
    }
}
