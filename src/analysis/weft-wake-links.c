/* SPDX-License-Identifier: MIT */

#include "analysis/weft-wake-links.h"

#include "model/weft-kernel-threads.h"
#include "model/weft-task.h"

/* These functions run on a key press, so their searches are bounded. */
#define MAX_SPANS_SEARCHED 10000
#define MAX_WAKEUPS_SEARCHED 500000
/* Of the spans that meet at one time, all but the first and the last are empty. */
#define MAX_SPANS_AT_ONE_TIME 8

static WeftTrackId
thread_track (WeftThreadId thread)
{
  return (WeftTrackId){ WEFT_TRACK_THREAD, thread };
}

/* The thread's run that touches `time`, or else whatever it was doing then. */
static gboolean
find_run (const WeftTrace *trace, WeftThreadId thread, gint64 time, WeftSpan *run)
{
  WeftSpan span;

  if (!weft_span_find (trace, thread_track (thread), time, run))
    return FALSE;

  span = *run;
  for (guint i = 0; i < MAX_SPANS_AT_ONE_TIME && span.state != WEFT_STATE_RUNNING; i++)
    if (!weft_span_get (trace, span.track, span.index - 1, &span) || span.range.end < time)
      return TRUE;
  if (span.state == WEFT_STATE_RUNNING)
    *run = span;
  return TRUE;
}

gboolean
weft_span_find_on_thread (const WeftTrace *trace, const WeftSpan *span, WeftSpan *on_thread)
{
  if (span->track.type == WEFT_TRACK_THREAD)
    {
      *on_thread = *span;
      return TRUE;
    }
  return weft_thread_id_is_real (span->thread)
         && find_run (trace, span->thread, span->range.start, on_thread);
}

gboolean
weft_span_find_woken (const WeftTrace *trace, const WeftSpan *span, WeftSpan *woken)
{
  if (!weft_span_find_on_thread (trace, span, woken))
    return FALSE;

  if (!weft_trace_is_thread (trace, woken->thread) && weft_task_state_is_run (woken->state))
    weft_task_span_widen (trace, woken);
  if (woken->state != WEFT_STATE_RUNNING && !weft_state_is_waiting (woken->state))
    return weft_span_get (trace, woken->track, woken->index + 1, woken) && woken->has_wakeup;

  for (guint i = 0; i < MAX_SPANS_SEARCHED
                    && (woken->state == WEFT_STATE_RUNNING || woken->state == WEFT_STATE_PREEMPTED);
       i++)
    if (!weft_span_get (trace, woken->track, woken->index - 1, woken))
      return FALSE;
  return woken->has_wakeup;
}

static gboolean
serves_softirqs (const WeftTrace *trace, WeftThreadId thread, gint64 time)
{
  return weft_comm_serves_softirqs (weft_trace_get_thread_name (trace, thread, time));
}

WeftThreadId
weft_wakeup_find_waker (const WeftTrace *trace, const WeftWakeup *wakeup, gint64 *since)
{
  WeftSpan span;

  /* The softirq thread is woken by whichever thread happens to be running when an interrupt
   * ends. */
  if (serves_softirqs (trace, wakeup->thread, wakeup->time)
      && weft_span_find (trace, thread_track (wakeup->thread), wakeup->time - 1, &span)
      && span.state != WEFT_STATE_BLOCKED)
    return WEFT_NO_THREAD;
  if (wakeup->context != WEFT_CONTEXT_SOFTIRQ || weft_thread_id_is_real (wakeup->waker))
    return wakeup->waker;

  if (!weft_span_find (trace, (WeftTrackId){ WEFT_TRACK_CPU, wakeup->cpu }, wakeup->time, &span)
      || !serves_softirqs (trace, span.thread, wakeup->time)
      || !find_run (trace, span.thread, wakeup->time, &span))
    return WEFT_NO_THREAD;

  for (WeftSpan before;
       span.range.start > *since && weft_span_get (trace, span.track, span.index - 1, &before)
       && before.state != WEFT_STATE_SLEEPING && before.state != WEFT_STATE_UNKNOWN;)
    span = before;
  *since = MAX (*since, span.range.start);
  return span.thread;
}

gboolean
weft_wakeup_find_source (const WeftTrace *trace, const WeftWakeup *wakeup, WeftSpan *source)
{
  return (weft_thread_id_is_real (wakeup->waker)
          && find_run (trace, wakeup->waker, wakeup->time, source))
         || weft_span_find (trace, (WeftTrackId){ WEFT_TRACK_CPU, wakeup->cpu }, wakeup->time,
                            source);
}

/* Where times are rounded, a handler may end at the time of its wake-up. */
static gboolean
find_handler (const WeftTrace *trace, WeftLaneId lane, gint64 time, WeftSpan *handler)
{
  WeftSpan span;

  if (lane == WEFT_NO_LANE
      || !weft_span_find (trace, (WeftTrackId){ WEFT_TRACK_LANE, lane }, time, &span)
      || (weft_span_is_space (&span) && !weft_span_get (trace, span.track, span.index - 1, &span))
      || span.range.end < time)
    return FALSE;
  *handler = span;
  return TRUE;
}

gboolean
weft_wakeup_find_handler (const WeftTrace *trace, const WeftWakeup *wakeup, WeftSpan *handler)
{
  gboolean found = FALSE;

  if (weft_thread_id_is_real (wakeup->waker) || wakeup->context == WEFT_CONTEXT_TASK
      || wakeup->cpu >= weft_trace_count_cpus (trace))
    return FALSE;

  for (WeftLaneId lane = weft_trace_get_cpu_handlers (trace, wakeup->cpu,
                                                      wakeup->context == WEFT_CONTEXT_SOFTIRQ);
       find_handler (trace, lane, wakeup->time, handler);
       lane = weft_trace_get_lane (trace, lane).deeper)
    found = TRUE;
  return found;
}

gboolean
weft_wakeup_find_target (const WeftTrace *trace, const WeftWakeup *wakeup, WeftSpan *target)
{
  WeftTrackId track = thread_track (wakeup->thread);
  WeftTrackView view = weft_trace_view_track (trace, track);
  guint64 first = weft_track_view_count_before (&view, wakeup->time);

  for (guint i = 0; i < MAX_SPANS_AT_ONE_TIME && weft_span_get (trace, track, first + i, target);
       i++)
    if (weft_span_began_with (target, wakeup))
      return TRUE;
  return weft_span_find (trace, track, wakeup->time, target);
}

/* An idle or unknown span on a CPU matches the wake-ups that interrupts made there. */
static gboolean
was_made_by (const WeftTrace *trace, guint64 index, const WeftSpan *run, WeftWakeup *wakeup)
{
  *wakeup = weft_trace_get_wakeup (trace, index);
  return weft_thread_id_is_real (run->thread)
             ? wakeup->waker == run->thread
             : wakeup->cpu == run->cpu && wakeup->waker == WEFT_NO_THREAD;
}

gboolean
weft_span_find_wakeup_made (const WeftTrace *trace, const WeftSpan *run, gint64 time,
                            WeftWakeup *wakeup)
{
  guint64 first = weft_trace_count_wakeups_before (trace, run->range.start);
  guint64 middle =
      weft_trace_count_wakeups_before (trace, CLAMP (time, run->range.start, run->range.end));
  guint64 end = weft_trace_count_wakeups_before (trace, run->range.end + 1);

  for (guint64 i = middle; i < MIN (end, middle + MAX_WAKEUPS_SEARCHED); i++)
    if (was_made_by (trace, i, run, wakeup))
      return TRUE;
  for (guint64 i = middle; i > first && middle - i < MAX_WAKEUPS_SEARCHED; i--)
    if (was_made_by (trace, i - 1, run, wakeup))
      return TRUE;
  return FALSE;
}
