/* SPDX-License-Identifier: MIT */

/* The wait at which Weft's flight recorder saved the trace. It is what the user asked about, so it
 * is an incident whatever its length, and the first. */

#include "analysis/incidents/weft-harm.h"
#include "domains/sched/weft-sched-domain.h"
#include "model/weft-description.h"

static WeftThreadId
find_waiter (const WeftTrace *trace, WeftText name, WeftRange range)
{
  WeftSpan span;

  for (WeftThreadId thread = 0; thread < weft_trace_count_threads (trace); thread++)
    {
      const char *own = weft_trace_get_thread_name (trace, thread, range.start);

      if (own != NULL && weft_text_is (name, own)
          && weft_span_find (trace, (WeftTrackId){ WEFT_TRACK_THREAD, thread }, range.end - 1,
                             &span)
          && weft_state_is_waiting (span.state))
        return thread;
    }
  return WEFT_NO_THREAD;
}

void
weft_find_caught_harm (WeftHarmSearch *search)
{
  WeftHarm *harms = (WeftHarm *) search->harms->data, harm;
  WeftThreadId thread;
  WeftRange range;
  WeftText values;

  if (!weft_trace_next_described (search->trace, "late", &(guint){ 0 }, &values))
    return;
  range.start = weft_text_to_number (weft_text_split (&values, ' '));
  range.end = weft_text_to_number (weft_text_split (&values, ' '));
  if (range.start < 0 || range.end <= range.start || range.end > WEFT_TIME_MAX
      || (thread = find_waiter (search->trace, values, range)) == WEFT_NO_THREAD)
    return;

  /* A frame or a cycle that it made late tells more. */
  for (guint i = 0; i < search->harms->len; i++)
    if (harms[i].work.thread == thread && harms[i].kind < WEFT_HARM_STALL
        && harms[i].work.range.start < range.end && range.end <= harms[i].work.range.end)
      {
        harms[i].is_caught = TRUE;
        harms[i].needs = WEFT_HARM_ALWAYS;
        harms[i].severity = MAX (harms[i].severity, WEFT_SEVERITY_WARNING);
        return;
      }
  harm = weft_harm_new (search->trace, WEFT_HARM_STALL, (WeftWork){ range, thread });
  harm.is_caught = TRUE;
  weft_harm_search_add (search, &harm);
}
