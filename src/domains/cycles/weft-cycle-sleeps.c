/* SPDX-License-Identifier: MIT */

/* A loop that sleeps until another thread wakes it is either held up by that thread, or has paused
 * for want of work. The scheduler's events are the same for both. */

#include "domains/cycles/weft-cycles-domain.h"

/* A loop that was paused seldom goes on within this part of a period from its old beat. */
#define SAME_BEAT_SHARE 50

typedef struct
{
  WeftRange range;
  WeftThreadId waker; /* WEFT_NO_THREAD if no thread is known to be */
  gboolean is_for_softirq;
} Sleep;

static Sleep
find_longest_sleep (const WeftTrace *trace, const WeftCycle *cycle)
{
  WeftTrackId track = { WEFT_TRACK_THREAD, cycle->row.thread };
  WeftTrackView view = weft_trace_view_track (trace, track);
  WeftRangeIter iter = weft_range_iter (&view, cycle->row.range, WEFT_RESOLUTION_ITEMS);
  WeftPiece longest = { 0 };
  WeftWakeup wakeup;
  WeftSpan woken;

  for (WeftPiece piece; weft_range_iter_next (&iter, &piece);)
    if ((WeftStateValue){ piece.value }.state == WEFT_STATE_SLEEPING
        && piece.range.start > cycle->row.range.start && piece.range.end < cycle->row.range.end
        && weft_range_length (piece.range) > weft_range_length (longest.range))
      longest = piece;
  if (weft_range_length (longest.range) == 0
      || !weft_span_get (trace, track, longest.index + 1, &woken) || !woken.has_wakeup)
    return (Sleep){ .waker = WEFT_NO_THREAD };

  wakeup = weft_span_get_wakeup (trace, &woken);
  return (Sleep){ longest.range,
                  wakeup.context == WEFT_CONTEXT_TASK && weft_thread_id_is_real (wakeup.waker)
                      ? wakeup.waker
                      : WEFT_NO_THREAD,
                  wakeup.context == WEFT_CONTEXT_SOFTIRQ };
}

/* As with system(). */
static gboolean
was_for_child (const WeftTrace *trace, const WeftCycle *cycle, const Sleep *sleep)
{
  WeftRange life = weft_trace_get_thread_life (trace, sleep->waker);

  return life.start > cycle->row.range.start && life.end <= cycle->row.range.end + cycle->period;
}

static gint64
measure_work_after (const WeftTrace *trace, const WeftCycle *cycle, const Sleep *sleep)
{
  WeftTrackView view = weft_trace_view_thread (trace, cycle->row.thread);

  return weft_state_track_sum (&view, (WeftRange){ sleep->range.end, cycle->row.range.end })
      .time[WEFT_STATE_RUNNING];
}

static gboolean
interrupted_work (const WeftCycle *cycle, const WeftCycle *normal, const Sleep *sleep)
{
  gint64 usual = weft_range_length (normal->row.range);

  return sleep->range.start - cycle->row.range.start - MAX (cycle->latency, 0) < usual / 4 * 3
         && cycle->row.range.end - sleep->range.end > usual / 4;
}

/* A loop that was paused starts a new period. One that was held up finds its timer expired, or goes
 * on at its old beat. */
static gboolean
kept_its_timer (const WeftCycle *cycle, const WeftCycle *next, const Sleep *sleep)
{
  gint64 rest = next->row.range.start - sleep->range.end,
         tolerance = cycle->period / SAME_BEAT_SHARE;

  return rest < cycle->period / 10
         || (rest < cycle->period - tolerance
             && weft_get_distance_from_beat (next->interval, cycle->period) <= tolerance);
}

/* A reply is followed by the rest of the usual work, and a pause by next to none or by all of it. A
 * window's animation waits for the display server in both. */
static gboolean
was_for_reply (const WeftTrace *trace, const WeftCycle *cycle, const Sleep *sleep,
               const WeftCycle *next, gint64 usual_rest)
{
  gint64 rest = measure_work_after (trace, cycle, sleep);

  if (rest < usual_rest / 2)
    return FALSE;
  return (cycle->row.process != WEFT_NO_PROCESS
          && weft_trace_get_thread_process (trace, sleep->waker) == cycle->row.process)
         || (rest / 2 <= usual_rest && next != NULL && kept_its_timer (cycle, next, sleep));
}

gboolean
weft_cycle_waited_for_thread (const WeftTrace *trace, const WeftCycle *cycle,
                              const WeftCycle *normal, const WeftCycle *next, WeftLoopKind kind)
{
  Sleep sleep = find_longest_sleep (trace, cycle), usual;
  gboolean is_short = weft_range_length (cycle->row.range) <= WEFT_LONGEST_SLEEP_IN_CYCLE;

  if (sleep.waker != WEFT_NO_THREAD && was_for_child (trace, cycle, &sleep))
    return TRUE;
  if (kind == WEFT_LOOP_POLL || normal == NULL
      || (sleep.waker == WEFT_NO_THREAD && !sleep.is_for_softirq))
    return FALSE;

  usual = find_longest_sleep (trace, normal);
  if (usual.waker == sleep.waker && usual.is_for_softirq == sleep.is_for_softirq)
    return (kind == WEFT_LOOP_URGENT_PRODUCER && sleep.waker != WEFT_NO_THREAD)
           || (is_short
               && was_for_reply (trace, cycle, &sleep, next,
                                 measure_work_after (trace, normal, &usual)));
  return kind == WEFT_LOOP_URGENT_PRODUCER && is_short && sleep.waker != WEFT_NO_THREAD
         && (interrupted_work (cycle, normal, &sleep)
             || (next != NULL && kept_its_timer (cycle, next, &sleep)));
}
