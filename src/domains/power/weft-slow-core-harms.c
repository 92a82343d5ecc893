/* SPDX-License-Identifier: MIT */

/* A thread that keeps a little core busy for long, while a big one has nothing to do. */

#include "analysis/incidents/weft-harm.h"
#include "analysis/weft-priority.h"
#include "domains/power/weft-power-domain.h"

/* The scheduler needs some tens of milliseconds to see that a thread has outgrown its core. */
#define SHORTEST_STRETCH (250 * WEFT_MS)
#define CRITICAL_STRETCH WEFT_SECOND
#define MOST_PAUSE_SHARE 10
#define LONGEST_PAUSE (20 * WEFT_MS)

typedef struct
{
  WeftRange range;
  gint64 run_time;
  guint cpu;
} Stretch;

static guint
find_idle_big_cpu (const WeftTrace *trace, WeftRange range)
{
  for (guint cpu = 0; cpu < weft_trace_count_cpus (trace); cpu++)
    {
      WeftTrackView view = weft_trace_view_cpu (trace, cpu);

      if (weft_trace_get_cpu_info (trace, cpu).cpu_class > WEFT_CPU_CLASS_LITTLE
          && weft_state_track_sum (&view, range).time[WEFT_STATE_SLEEPING]
                 > weft_range_length (range) / 4 * 3)
        return cpu;
    }
  return WEFT_NO_CPU;
}

static void
judge (WeftHarmSearch *search, WeftThreadId thread, const Stretch *stretch)
{
  const WeftTrace *trace = search->trace;
  gint64 length = weft_range_length (stretch->range);
  WeftHarm harm = weft_harm_new (trace, WEFT_HARM_STALL, (WeftWork){ stretch->range, thread });
  WeftCpuInfo little, big;
  double ratio;
  guint cpu;

  if (length < SHORTEST_STRETCH || stretch->run_time < length - length / MOST_PAUSE_SHARE
      || weft_thread_get_urgency (trace, thread, stretch->range.start) == WEFT_URGENCY_BACKGROUND
      || (cpu = find_idle_big_cpu (trace, stretch->range)) == WEFT_NO_CPU)
    return;

  /* Without capacities the speeds give the least that was lost, for a big core does more a cycle.
   */
  little = weft_trace_get_cpu_info (trace, stretch->cpu);
  big = weft_trace_get_cpu_info (trace, cpu);
  ratio = little.capacity > 0 && big.capacity > 0 ? (double) little.capacity / (double) big.capacity
                                                  : (double) little.max_khz / (double) big.max_khz;
  harm.cost = MAX ((gint64) ((double) stretch->run_time * (1 - CLAMP (ratio, 0, 1))), 1);
  harm.cpu = stretch->cpu;
  if (length >= CRITICAL_STRETCH)
    harm.severity = WEFT_SEVERITY_CRITICAL;
  harm.known_delay = (WeftDelay){ WEFT_DELAY_SLOW_CORE, WEFT_NO_THREAD, NULL,        harm.cost,
                                  stretch->range,       thread,         stretch->cpu };
  weft_harm_search_add (search, &harm);
}

static void
search_thread (WeftHarmSearch *search, WeftThreadId thread)
{
  Stretch stretch = { 0 };
  WeftSpan run;

  for (guint64 i = 0;
       weft_span_get (search->trace, (WeftTrackId){ WEFT_TRACK_THREAD, thread }, i, &run); i++)
    {
      gboolean is_on_little =
          run.state == WEFT_STATE_RUNNING
          && weft_trace_get_cpu_info (search->trace, run.cpu).cpu_class == WEFT_CPU_CLASS_LITTLE;

      if (!is_on_little && run.state != WEFT_STATE_RUNNING
          && weft_range_length (run.range) <= LONGEST_PAUSE && run.state != WEFT_STATE_SLEEPING)
        continue;
      if (!is_on_little)
        {
          judge (search, thread, &stretch);
          stretch = (Stretch){ 0 };
          continue;
        }
      stretch = (Stretch){ { stretch.run_time > 0 ? stretch.range.start : run.range.start,
                             run.range.end },
                           stretch.run_time + weft_range_length (run.range),
                           run.cpu };
    }
  judge (search, thread, &stretch);
}

void
weft_find_slow_core_harms (WeftHarmSearch *search)
{
  const WeftTrace *trace = search->trace;
  gboolean has_classes = FALSE;

  for (guint cpu = 0; cpu < weft_trace_count_cpus (trace); cpu++)
    has_classes |= weft_trace_get_cpu_info (trace, cpu).cpu_class != WEFT_CPU_CLASS_NONE;

  for (WeftThreadId thread = 0; has_classes && thread < weft_trace_count_threads (trace); thread++)
    {
      WeftTrackView view = weft_trace_view_thread (trace, thread);

      if (weft_trace_is_thread (trace, thread)
          && (!search->knows_subject
              || g_hash_table_contains (search->judged, GUINT_TO_POINTER (thread)))
          && weft_state_track_sum (&view, WEFT_RANGE_ALL).time[WEFT_STATE_RUNNING]
                 >= SHORTEST_STRETCH / 2)
        search_thread (search, thread);
    }
}
