/* SPDX-License-Identifier: MIT */

#include "analysis/incidents/weft-backlog.h"

#define LEAST_SHARE 8
#define MOST_SPANS_SEARCHED 1024

/* Goes back from the end of `range` for as long as the thread did not sleep. */
static gint64
find_busy_since (const WeftTrace *trace, WeftThreadId thread, WeftRange range)
{
  WeftTrackId track = { WEFT_TRACK_THREAD, thread };
  WeftSpan span;
  gboolean found = weft_span_find (trace, track, range.end, &span);

  for (guint n = 0; found && n < MOST_SPANS_SEARCHED && range.end > range.start
                    && (span.state == WEFT_STATE_RUNNING || span.state == WEFT_STATE_BLOCKED
                        || weft_state_is_waiting (span.state));
       n++, found = weft_span_get (trace, track, span.index - 1, &span))
    range.end = span.range.start;
  return MAX (range.start, range.end);
}

static WeftWhyPart
find_backlog (const WeftWhy *why)
{
  const WeftStep *steps = (const WeftStep *) why->steps->data;
  WeftProcessId process = weft_trace_get_thread_process (why->trace, why->thread);
  WeftWhyPart longest = { WEFT_NO_THREAD };

  for (guint i = 1; i < why->steps->len && process != WEFT_NO_PROCESS; i++)
    {
      WeftWhyPart part = { steps[i].reason.thread, { why->range.start, steps[i].range.start } };

      /* A lock's holder may have been busy with anything before it took the lock. */
      if (steps[i].depth != 1 || steps[i - 1].depth != 0 || steps[i].reason.wait != NULL
          || steps[i - 1].reason.thread != why->thread
          || weft_trace_get_thread_process (why->trace, part.thread) != process)
        continue;
      part.range.start = find_busy_since (why->trace, part.thread, part.range);
      if (weft_range_length (part.range) > weft_range_length (longest.range))
        longest = part;
    }
  return longest;
}

gboolean
weft_why_parts_follow_backlog (GArray *parts, const WeftWhy *why)
{
  WeftWhyPart backlog, *first;

  g_return_val_if_fail (parts != NULL && parts->len > 0 && why != NULL, FALSE);

  backlog = find_backlog (why);
  first = &g_array_index (parts, WeftWhyPart, 0);
  if (weft_range_length (backlog.range) <= weft_range_length (why->range) / LEAST_SHARE
      || backlog.range.end >= first->range.end)
    return FALSE;

  g_array_insert_vals (
      parts, 1,
      (WeftWhyPart[]){ backlog, { first->thread, { backlog.range.end, first->range.end } } }, 2);
  g_array_index (parts, WeftWhyPart, 0).range.end = backlog.range.start;
  return TRUE;
}
