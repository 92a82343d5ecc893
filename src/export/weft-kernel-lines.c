/* SPDX-License-Identifier: MIT */

#include "export/weft-kernel-lines.h"

const char *
weft_get_prev_state_letter (const WeftTrace *trace, WeftThreadId thread, gint64 time)
{
  WeftSpan span, earlier;

  if (thread == WEFT_IDLE_THREAD)
    return "R";
  if (!weft_trace_is_thread (trace, thread))
    return NULL;
  if (!weft_span_find (trace, (WeftTrackId){ WEFT_TRACK_THREAD, thread }, time, &span))
    return weft_trace_get_thread_life (trace, thread).end <= time ? "X" : NULL;

  /* It may have been woken at that very time. */
  while (span.range.start == time && weft_span_get (trace, span.track, span.index - 1, &earlier)
         && earlier.state != WEFT_STATE_RUNNING)
    span = earlier;

  switch (span.state)
    {
    case WEFT_STATE_PREEMPTED:
      return "R";
    case WEFT_STATE_SLEEPING:
    case WEFT_STATE_WOKEN:
      return "S";
    case WEFT_STATE_BLOCKED:
      return "D";
    case WEFT_STATE_STOPPED:
      return "T";
    case WEFT_STATE_GONE:
      return "X";
    default:
      return NULL;
    }
}
