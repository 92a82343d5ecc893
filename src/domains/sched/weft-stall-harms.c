/* SPDX-License-Identifier: MIT */

/* Long waits of threads that have no deadline, and trouble on whole CPUs. Both come from the
 * markers. A thread that always waits long is on a busy machine, which is one story and not many.
 */

#include "analysis/incidents/weft-harm.h"
#include "analysis/weft-holders.h"
#include "analysis/weft-priority.h"
#include "domains/sched/weft-sched-domain.h"
#include "model/weft-events.h"

#include <glib/gi18n.h>

/* In budgets */
#define LEAST_STALL 3
#define CRITICAL_STALL 20
#define CRITICAL_REAL_TIME_STALL 10
/* Where frames or starts show what the user waits for, only so long a stall of a main thread. */
#define LEAST_STALL_BESIDE_FRAMES 20
/* Times the thread's mean wait */
#define UNUSUAL_RATIO 10

static gboolean
matters (WeftHarmSearch *search, WeftThreadId thread, WeftRange range, gint64 cost)
{
  const WeftTrace *trace = search->trace;
  WeftUrgency urgency = weft_thread_get_urgency (trace, thread, range.start);

  if (urgency == WEFT_URGENCY_BACKGROUND)
    return FALSE;
  if (search->knows_subject)
    return cost >= LEAST_STALL_BESIDE_FRAMES * search->budget
           && g_hash_table_contains (search->judged, GUINT_TO_POINTER (thread));
  return cost >= (urgency == WEFT_URGENCY_REAL_TIME ? 1 : LEAST_STALL) * search->budget;
}

static void
add_stall (WeftHarmSearch *search, WeftThreadId thread, WeftRange range, gint64 cost,
           WeftHarmCondition needs)
{
  WeftHarm harm = weft_harm_new (search->trace, WEFT_HARM_STALL, (WeftWork){ range, thread });

  if (!matters (search, thread, range, cost))
    return;
  harm.cost = cost;
  harm.needs = needs;
  if (cost >= CRITICAL_STALL * search->budget
      || (cost >= CRITICAL_REAL_TIME_STALL * search->budget
          && weft_thread_get_urgency (search->trace, thread, range.start)
                 == WEFT_URGENCY_REAL_TIME))
    harm.severity = WEFT_SEVERITY_CRITICAL;
  weft_harm_search_add (search, &harm);
}

static gint64
get_mean_wait (const WeftTrace *trace, WeftThreadId thread, gint64 but_for)
{
  WeftTrackView view = weft_trace_view_thread (trace, thread);
  WeftStateSummary sum = weft_state_track_sum (&view, WEFT_RANGE_ALL);

  return (sum.time[WEFT_STATE_WOKEN] + sum.time[WEFT_STATE_PREEMPTED] - but_for)
         / MAX (sum.runs, 1);
}

static void
add_queue (WeftHarmSearch *search, const WeftMarker *marker)
{
  WeftHarm harm =
      weft_harm_new (search->trace, WEFT_HARM_SYSTEM, (WeftWork){ marker->range, WEFT_NO_THREAD });

  if (marker->intermediary == WEFT_NO_THREAD
      || !matters (search, marker->intermediary, marker->range, marker->cost / LEAST_STALL))
    return;
  harm.work.thread = marker->intermediary;
  harm.process = weft_trace_get_thread_process (search->trace, marker->intermediary);
  harm.cost = marker->cost;
  harm.cpu = marker->cpu;
  harm.known_delay =
      (WeftDelay){ WEFT_DELAY_PLACEMENT, WEFT_NO_THREAD,       NULL,       marker->cost,
                   marker->range,        marker->intermediary, marker->cpu };
  weft_harm_search_add (search, &harm);
}

static gboolean
is_seen_to_last (const WeftTrace *trace, const WeftMarker *wait)
{
  return wait->culprit != WEFT_NO_THREAD
         && weft_trace_cpu_saw_end (trace, wait->cpu,
                                    (WeftRange){ wait->range.end - wait->cost, wait->range.end });
}

static void
marker_cb (const WeftMarker *marker, gpointer data)
{
  WeftHarmSearch *search = data;
  gboolean is_cpu_wait =
      marker->kind == &weft_wakeup_latency_markers || marker->kind == &weft_starvation_markers;

  if (marker->severity == WEFT_SEVERITY_INFO
      || (marker->is_open && !(is_cpu_wait && is_seen_to_last (search->trace, marker))))
    return;
  if (marker->kind == &weft_idle_while_waiting_markers)
    add_queue (search, marker);
  else if (is_cpu_wait)
    {
      if (marker->cost
          >= UNUSUAL_RATIO * get_mean_wait (search->trace, marker->victim, marker->cost))
        add_stall (search, marker->victim, marker->range, marker->cost, WEFT_HARM_IF_HELD_UP);
    }
  else if (marker->kind != &weft_churn_markers && marker->victim != WEFT_NO_THREAD
           && marker->kind->flags & WEFT_MARKERS_USE_BUDGET)
    add_stall (search, marker->victim, marker->range, marker->cost, WEFT_HARM_IF_HELD_UP);
}

/* A call may be slow by design, so it counts only on a thread that draws. */
static void
add_long_waits (WeftHarmSearch *search)
{
  for (guint64 i = 0; i < weft_trace_count_waits (search->trace); i++)
    {
      const WeftWait *wait = weft_trace_get_wait (search->trace, i);

      if (weft_range_length (wait->range) > search->budget && wait->outer == 0
          && (search->knows_subject || weft_lane_kind_get_info (wait->kind)->wait->queued == NULL))
        add_stall (search, wait->thread, wait->range, weft_range_length (wait->range),
                   WEFT_HARM_IF_HELD_UP);
    }
}

void
weft_find_stall_harms (WeftHarmSearch *search)
{
  weft_find_caught_harm (search);
  if (search->budget == 0)
    return;
  if (!weft_markers_could_judge (search->markers))
    {
      weft_find_imbalance_harms (search);
      return;
    }

  weft_markers_query (search->markers, (WeftMarkerKinds){ .with_any = WEFT_MARKERS_USE_BUDGET },
                      WEFT_RANGE_ALL, WEFT_EVERY_MARKER, marker_cb, search);
  add_long_waits (search);
  weft_find_overload_harms (search);
  weft_harm_search_add_checked (
      search, g_strdup_printf (_ ("waits of over %s"),
                               weft_format_duration (LEAST_STALL * search->budget,
                                                     weft_trace_get_clock (search->trace))
                                   .text));
}
