/* SPDX-License-Identifier: MIT */

/* Priority inversion: a high-priority thread sleeps until a low-priority one wakes it, while a
 * third thread, also of lower priority than the sleeper, keeps the waker off the CPU. */

#include "analysis/markers/weft-marker-search.h"
#include "analysis/weft-holders.h"
#include "analysis/weft-wake-links.h"
#include "domains/sched/weft-sched-domain.h"
#include "model/weft-kernel-threads.h"

#include <glib/gi18n.h>

/* Say audio sleeps until cache wakes it, and indexer delays cache. If cache itself slept in
 * between, audio was probably just waiting for work, and the earlier delays did not hold it up.
 * So only the waker's waits since its own last sleep count, unless they fill at least half of
 * the sleep. */
static WeftRange
get_decisive_part (const WeftTrace *trace, WeftTrackId waker, WeftRange sleep, gint64 waited)
{
  WeftSpan span;
  gboolean found = weft_span_find (trace, waker, sleep.end - 1, &span);

  if (waited * 2 >= weft_range_length (sleep))
    return sleep;
  while (found && span.range.start > sleep.start
         && (span.state == WEFT_STATE_RUNNING || weft_state_is_waiting (span.state)))
    found = weft_span_get (trace, waker, span.index - 1, &span);
  if (found && span.state != WEFT_STATE_RUNNING && !weft_state_is_waiting (span.state))
    sleep.start = MIN (span.range.end, sleep.end);
  return sleep;
}

/* Collects the runs that kept the waker waiting, where both the runner and the waker had a lower
 * priority than `priority`. */
static void
gather_holds (const WeftTrace *trace, WeftTrackId waker, WeftRange range, int priority,
              GArray *holds)
{
  WeftSpan wait;

  for (gboolean found = weft_span_find (trace, waker, range.start, &wait)
                        || weft_span_get (trace, waker, 0, &wait);
       found && wait.range.start < range.end;
       found = weft_span_get (trace, waker, wait.index + 1, &wait))
    {
      WeftRange part = { MAX (wait.range.start, range.start), MIN (wait.range.end, range.end) };
      WeftHolderWalk walk;
      WeftHold hold;

      if (!weft_state_value_is_queued (wait.value) || !wait.exact || part.start >= part.end
          || !weft_priority_is_lower (trace, weft_span_find_priority (trace, &wait), priority))
        continue;
      for (walk = weft_holder_walk (trace, &wait, part, WEFT_HOLDS_SAMPLED);
           weft_holder_walk_next (&walk, &hold);)
        if (weft_thread_id_is_real (hold.thread)
            && weft_priority_is_lower (trace, hold.priority, priority))
          g_array_append_val (holds, hold);
    }
}

/* The strongest and the weakest priority that a thread ever ran at. */
typedef struct
{
  gboolean is_known;
  gint16 strongest;
  gint16 weakest;
} Priorities;

/* The array grows on demand, since a trace that is loading gains threads. */
static Priorities *
get_priorities (GArray *threads, WeftThreadId thread)
{
  if (thread >= threads->len)
    g_array_set_size (threads, thread + 1);
  return &g_array_index (threads, Priorities, thread);
}

static GArray *
survey_priorities (const WeftMarkerSearch *search)
{
  GArray *threads = g_array_new (FALSE, TRUE, sizeof (Priorities));

  for (guint cpu = 0;
       cpu < weft_trace_count_cpus (search->trace) && weft_marker_search_should_continue (search);
       cpu++)
    {
      WeftTrackView view = weft_trace_view_cpu (search->trace, cpu);
      WeftRangeIter iter = weft_range_iter (&view, WEFT_RANGE_ALL, WEFT_RESOLUTION_ITEMS);
      WeftPiece piece;

      while (weft_range_iter_next (&iter, &piece))
        {
          WeftStateValue run = { piece.value };
          gint16 priority = run.of_cpu.priority;
          Priorities *known = run.state == WEFT_STATE_RUNNING && priority != WEFT_NO_PRIORITY
                                  ? get_priorities (threads, run.of_cpu.thread)
                                  : NULL;

          if (known == NULL
              || (known->is_known && (priority == known->strongest || priority == known->weakest)))
            continue;
          if (!known->is_known)
            *known = (Priorities){ TRUE, priority, priority };
          else if (weft_priority_is_lower (search->trace, priority, known->weakest))
            known->weakest = priority;
          else if (weft_priority_is_lower (search->trace, known->strongest, priority))
            known->strongest = priority;
        }
    }
  return threads;
}

static gboolean
ever_had_lower_priority (const WeftTrace *trace, GArray *priorities, WeftThreadId thread,
                         WeftThreadId other)
{
  gint16 weakest = get_priorities (priorities, thread)->weakest;

  return weft_priority_is_lower (trace, weakest, get_priorities (priorities, other)->strongest);
}

/* Kernel threads sleep until there is work; they are not waiting for their waker. */
static gboolean
waits_for_work (const WeftTrace *trace, const WeftSpan *sleep)
{
  const char *name = weft_trace_get_thread_name (trace, sleep->thread, sleep->range.start);
  const char *letters = NULL;
  WeftSpan run;

  if (weft_span_get (trace, sleep->track, sleep->index - 1, &run)
      && weft_span_find_on_cpu (trace, &run, &run))
    letters = weft_trace_get_end_state (trace, run.value);
  return g_strcmp0 (letters, "I") == 0 || g_strcmp0 (letters, "128") == 0
         || weft_comm_is_stopper (name)
         || (sleep->state != WEFT_STATE_BLOCKED && weft_comm_waits_for_work (name));
}

static void
examine_sleep (WeftMarkerSearch *search, const WeftSpan *sleep, gpointer data)
{
  const WeftTrace *trace = search->trace;
  GArray *priorities = data;
  g_autoptr (GArray) holds = NULL;
  WeftMarker marker = weft_marker_over (sleep->range);
  WeftTrackId waker = { WEFT_TRACK_THREAD };
  WeftRange range = sleep->range;
  WeftStateSummary sum;
  WeftTrackView view;
  WeftHolding holding;
  WeftWakeup wakeup;
  WeftSpan woken;
  gint64 waited;

  if (!weft_span_get (trace, sleep->track, sleep->index + 1, &woken) || !woken.has_wakeup)
    return;
  wakeup = weft_span_get_wakeup (trace, &woken);
  if (!weft_thread_id_is_real (waker.index = weft_wakeup_find_waker (trace, &wakeup, &range.start))
      || !ever_had_lower_priority (trace, priorities, waker.index, sleep->thread))
    return;

  view = weft_trace_view_track (trace, waker);
  sum = weft_state_track_sum (&view, range);
  waited = sum.time[WEFT_STATE_WOKEN] + sum.time[WEFT_STATE_PREEMPTED];
  if (waited <= search->budget || waits_for_work (trace, sleep))
    return;

  holds = g_array_new (FALSE, FALSE, sizeof (WeftHold));
  gather_holds (trace, waker, get_decisive_part (trace, waker, range, waited),
                weft_span_find_priority (trace, sleep), holds);
  holding = weft_holding_sum (holds);
  if (holding.busy_time <= search->budget)
    return;

  marker.cost = holding.busy_time;
  marker.is_unsure = wakeup.context == WEFT_CONTEXT_UNKNOWN;
  marker.severity = marker.is_unsure ? WEFT_SEVERITY_WARNING
                                     : weft_marker_search_get_severity (search, marker.cost);
  marker.victim = sleep->thread;
  marker.intermediary = waker.index;
  marker.culprit = holding.longest.thread;
  marker.cpu = holding.longest.cpu;
  marker.is_shared = holding.longest.time * 2 < holding.busy_time;
  weft_marker_search_add (search, marker);
}

static void
find (WeftMarkerSearch *search)
{
  g_autoptr (GArray) priorities = survey_priorities (search);

  weft_marker_search_long_spans (search,
                                 weft_trace_has_trait (search->trace, WEFT_TRAIT_NO_END_STATES)
                                     ? 1U << WEFT_STATE_UNKNOWN
                                     : 1U << WEFT_STATE_SLEEPING | 1U << WEFT_STATE_BLOCKED,
                                 examine_sleep, priorities);
}

static char *
describe (const WeftMarker *marker, const WeftMarkerStrings *words)
{
  g_autofree char *waker = weft_dup_thread_name (words->trace, marker->intermediary);
  g_autofree char *sentence = g_strdup_printf (
      marker->is_shared ? _ ("%s waited %s for %s, which %s and others kept off CPU %u")
                        : _ ("%s waited %s for %s, which %s kept off CPU %u"),
      words->victim, words->duration, waker, words->culprit, marker->cpu);

  return marker->is_unsure
             ? g_strdup_printf (_ ("%s (unsure: the waker may have been an interrupt)"), sentence)
             : g_steal_pointer (&sentence);
}

const WeftMarkerKind weft_inversion_markers = {
  "priority-inversion", N_ ("Priority inversion"),        find,
  .describe = describe, .flags = WEFT_MARKERS_USE_BUDGET, .needs = WEFT_EVIDENCE_OF_WAITS,
};
