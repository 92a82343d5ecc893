/* SPDX-License-Identifier: MIT */

/* A lasting queue on one CPU while others idle. */

#include "analysis/markers/weft-marker-search.h"
#include "analysis/weft-idle-time.h"
#include "domains/sched/weft-sched-domain.h"

#include <glib/gi18n.h>

#define LASTING_BUDGETS 4
#define MOST_RUNS_SEARCHED 64
/* The kernel balances at its ticks, which may be this far apart. */
#define SHORTEST_QUEUE (10 * WEFT_MS)

typedef struct
{
  WeftRange range;
  double waited;
  double longest;
  guint cpu;
  gint64 own_idle;
} Queue;

/* Where switches are missing, a thread that seems to queue may have been running. */
static gboolean
was_plainly_busy (const WeftTrace *trace, Queue *queue)
{
  WeftTrackView view = weft_trace_view_cpu (trace, queue->cpu);
  WeftStateSummary sum = weft_state_track_sum (&view, queue->range);
  gint64 length = weft_range_length (queue->range);

  queue->own_idle = sum.time[WEFT_STATE_SLEEPING];
  return sum.time[WEFT_STATE_RUNNING] * 2 > length
         && (queue->range.end == weft_trace_get_range (trace).end || sum.inexact_time * 2 < length);
}

/* The thread that has waited longest of those that are in the CPU's queue as the trace ends. */
static WeftThreadId
find_last_waiter (const WeftTrace *trace, guint cpu, gint64 *longest)
{
  WeftThreadId waiter = WEFT_NO_THREAD;
  WeftSpan wait;

  for (WeftTrackId track = { WEFT_TRACK_THREAD, 0 }; track.index < weft_trace_count_threads (trace);
       track.index++)
    if (weft_span_get (trace, track, weft_trace_view_track (trace, track).length - 1, &wait)
        && weft_state_value_is_queued (wait.value) && wait.cpu == cpu
        && weft_range_length (wait.range) > *longest)
      {
        *longest = weft_range_length (wait.range);
        waiter = track.index;
      }
  return waiter;
}

/* The thread with the longest wait in this queue, of the first few that ran and those that never
 * did. */
static WeftThreadId
find_longest_waiter (const WeftTrace *trace, guint cpu, WeftRange range)
{
  gint64 longest = 0;
  WeftThreadId waiter = range.end == weft_trace_get_range (trace).end
                            ? find_last_waiter (trace, cpu, &longest)
                            : WEFT_NO_THREAD;
  WeftSpan run, wait;
  gboolean found = weft_span_find (trace, (WeftTrackId){ WEFT_TRACK_CPU, cpu }, range.start, &run);

  for (guint i = 0; found && i < MOST_RUNS_SEARCHED && run.range.start <= range.end;
       i++, found = weft_span_get (trace, run.track, run.index + 1, &run))
    if (weft_thread_id_is_real (run.thread) && run.range.start > range.start
        && weft_span_find (trace, (WeftTrackId){ WEFT_TRACK_THREAD, run.thread },
                           run.range.start - 1, &wait)
        && weft_state_is_waiting (wait.state) && weft_range_length (wait.range) > longest)
      {
        longest = weft_range_length (wait.range);
        waiter = run.thread;
      }
  return waiter;
}

static void
judge_queue (WeftMarkerSearch *search, const Queue *queue, gint64 others_idle)
{
  WeftMarker marker = weft_marker_over (queue->range);

  marker.is_open = queue->range.end == weft_trace_get_range (search->trace).end;
  marker.cost = MIN ((gint64) MIN (queue->waited, (double) WEFT_TIME_MAX / 2), others_idle);
  if (marker.cost * 2 < weft_range_length (queue->range))
    return;

  /* No balancer moves a thread at once, so the first moments are not counted. */
  marker.cost -= LASTING_BUDGETS / 2 * search->budget;
  marker.severity = weft_marker_search_get_severity (search, marker.cost / LASTING_BUDGETS);
  marker.cpu = (guint16) queue->cpu;
  marker.amount = (guint32) queue->longest;
  marker.intermediary = find_longest_waiter (search->trace, queue->cpu, queue->range);
  weft_marker_search_add (search, marker);
}

static void
keep_if_lasting (const WeftMarkerSearch *search, Queue *queue, GArray *queues)
{
  gboolean counts_ticks = weft_trace_get_clock (search->trace) == WEFT_CLOCK_TICKS;
  gint64 length = weft_range_length (queue->range);

  if (length / LASTING_BUDGETS >= search->budget && (counts_ticks || length >= SHORTEST_QUEUE)
      && weft_trace_trusts_off_cpu (search->trace, queue->range)
      && was_plainly_busy (search->trace, queue))
    g_array_append_val (queues, *queue);
}

static void
find_on_cpu (const WeftMarkerSearch *search, guint cpu, const WeftTrackView *depths, GArray *queues)
{
  WeftRangeIter iter = weft_range_iter (depths, WEFT_RANGE_ALL, WEFT_RESOLUTION_ITEMS);
  Queue queue = { 0 };
  WeftPiece piece;

  while (weft_range_iter_next (&iter, &piece))
    {
      double depth = weft_counter_value (piece.value);

      if (depth > 0)
        queue =
            (Queue){ { queue.longest > 0 ? queue.range.start : piece.range.start, piece.range.end },
                     queue.waited + depth * (double) weft_range_length (piece.range),
                     MAX (queue.longest, depth),
                     cpu };
      else if (queue.longest > 0 && weft_range_length (piece.range) > 0)
        {
          keep_if_lasting (search, &queue, queues);
          queue = (Queue){ 0 };
        }
    }
  keep_if_lasting (search, &queue, queues);
}

static void
find (WeftMarkerSearch *search)
{
  g_autoptr (GArray) queues = g_array_new (FALSE, FALSE, sizeof (Queue));
  g_autoptr (GArray) ranges = g_array_new (FALSE, FALSE, sizeof (WeftRange));
  g_autoptr (GArray) idle = NULL;

  for (WeftLaneId id = 0; search->budget > 0 && id < weft_trace_count_lanes (search->trace)
                          && weft_marker_search_should_continue (search);
       id++)
    {
      WeftLane lane = weft_trace_get_lane (search->trace, id);
      WeftTrackView view = weft_trace_view_lane (search->trace, id);

      if (lane.owner_type == WEFT_OWNER_CPU && lane.owner < weft_trace_count_cpus (search->trace)
          && g_strcmp0 (lane.name, WEFT_COUNTER_RUN_QUEUE) == 0)
        find_on_cpu (search, lane.owner, &view, queues);
    }
  if (!weft_marker_search_should_continue (search))
    return;

  for (guint i = 0; i < queues->len; i++)
    g_array_append_val (ranges, g_array_index (queues, Queue, i).range);
  idle = weft_trace_sum_idle_time (search->trace, ranges);
  for (guint i = 0; i < queues->len && weft_marker_search_should_continue (search); i++)
    judge_queue (search, &g_array_index (queues, Queue, i),
                 g_array_index (idle, gint64, i) - g_array_index (queues, Queue, i).own_idle);
}

static char *
describe (const WeftMarker *marker, const WeftMarkerStrings *words)
{
  g_autofree char *waiter = weft_dup_thread_name (words->trace, marker->intermediary);

  if (marker->intermediary != WEFT_NO_THREAD)
    return g_strdup_printf (
        marker->amount > 1
            ? _ ("%s and others queued on CPU %u for %s while other CPUs idled; affinity may "
                 "explain it")
            : _ ("%s queued on CPU %u for %s while other CPUs idled; affinity may explain it"),
        waiter, marker->cpu, words->duration);
  return g_strdup_printf (
      ngettext ("%u thread queued on CPU %u for %s while other CPUs idled; affinity may explain it",
                "Up to %u threads queued on CPU %u for %s while other CPUs idled; affinity may "
                "explain it",
                marker->amount),
      marker->amount, marker->cpu, words->duration);
}

const WeftMarkerKind weft_idle_while_waiting_markers = {
  "idle-while-waiting", N_ ("Idle while waiting"),        find,
  .describe = describe, .flags = WEFT_MARKERS_USE_BUDGET, .needs = WEFT_EVIDENCE_OF_WAITS,
};
