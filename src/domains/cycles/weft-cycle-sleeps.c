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
  guint n_in_cycle;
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
  guint n = 0;

  for (WeftPiece piece; weft_range_iter_next (&iter, &piece);)
    if ((WeftStateValue){ piece.value }.state == WEFT_STATE_SLEEPING
        && piece.range.start > cycle->row.range.start && piece.range.end < cycle->row.range.end)
      {
        n++;
        if (weft_range_length (piece.range) > weft_range_length (longest.range))
          longest = piece;
      }
  if (weft_range_length (longest.range) == 0
      || !weft_span_get (trace, track, longest.index + 1, &woken) || !woken.has_wakeup)
    return (Sleep){ .waker = WEFT_NO_THREAD };

  wakeup = weft_span_get_wakeup (trace, &woken);
  return (Sleep){ longest.range,
                  wakeup.context == WEFT_CONTEXT_TASK && weft_thread_id_is_real (wakeup.waker)
                      ? wakeup.waker
                      : WEFT_NO_THREAD,
                  wakeup.context == WEFT_CONTEXT_SOFTIRQ, n };
}

/* As with system(). */
static gboolean
was_for_child (const WeftTrace *trace, const WeftCycle *cycle, const Sleep *sleep)
{
  WeftRange life = weft_trace_get_thread_life (trace, sleep->waker);

  return life.start > cycle->row.range.start && life.end <= cycle->row.range.end + cycle->period;
}

static gint64
measure_work_before (const WeftCycle *cycle, const Sleep *sleep)
{
  return sleep->range.start - cycle->row.range.start - MAX (cycle->latency, 0);
}

/* A pause would be one sleep more than the usual requests and their replies. */
static gboolean
is_usual_round_trip (const WeftCycle *cycle, const Sleep *sleep, const WeftCycle *normal,
                     const Sleep *usual)
{
  return sleep->waker == usual->waker && sleep->is_for_softirq == usual->is_for_softirq
         && sleep->n_in_cycle == usual->n_in_cycle
         && measure_work_before (cycle, sleep) >= measure_work_before (normal, usual) / 2;
}

static gboolean
interrupted_work (const WeftCycle *cycle, const WeftCycle *normal, const Sleep *sleep)
{
  gint64 usual = weft_range_length (normal->row.range);

  return measure_work_before (cycle, sleep) < usual / 4 * 3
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
  if (is_short && is_usual_round_trip (cycle, &sleep, normal, &usual))
    return TRUE;
  if (sleep.waker == WEFT_NO_THREAD)
    return FALSE;
  /* A window's animation also waits for the display server, which later ends its pause. */
  if (usual.waker == sleep.waker)
    return kind == WEFT_LOOP_URGENT_PRODUCER
           || (is_short && cycle->row.process != WEFT_NO_PROCESS
               && weft_trace_get_thread_process (trace, sleep.waker) == cycle->row.process);
  return kind == WEFT_LOOP_URGENT_PRODUCER && is_short
         && (interrupted_work (cycle, normal, &sleep)
             || (next != NULL && kept_its_timer (cycle, next, &sleep)));
}
