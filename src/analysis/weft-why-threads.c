/* SPDX-License-Identifier: MIT */

/* Which threads an explanation starts from, and which it is about. */

#include "analysis/weft-why.h"

static void
list_thread (GArray *threads, WeftThreadId thread, guint most)
{
  for (guint i = 0; i < threads->len; i++)
    if (g_array_index (threads, WeftThreadId, i) == thread)
      return;
  if (threads->len < most && weft_thread_id_is_real (thread))
    g_array_append_val (threads, thread);
}

/* Each thread in the chain wakes the one a level up, so a step's chain is found by taking the
 * next step at each smaller depth. */
static void
list_links (const WeftWhy *self, gint64 time, GArray *threads, guint most)
{
  g_autoptr (GArray) links = g_array_new (FALSE, FALSE, sizeof (WeftThreadId));
  guint depth = G_MAXUINT;

  for (guint i = 0; i < self->steps->len && depth > 0; i++)
    {
      const WeftStep *step = &g_array_index (self->steps, WeftStep, i);

      if (step->range.start >= time && step->depth < depth)
        {
          depth = step->depth;
          g_array_append_val (links, step->reason.thread);
        }
    }
  /* Reserve room for the two threads that matter most: the last in the chain, and its culprit. */
  for (guint i = links->len; i-- > 0;)
    list_thread (threads, g_array_index (links, WeftThreadId, i), i > 0 ? most - 2 : most);
}

GArray *
weft_why_list_threads (const WeftWhy *self, guint most)
{
  GArray *threads;

  g_return_val_if_fail (self != NULL, NULL);

  threads = g_array_new (FALSE, FALSE, sizeof (WeftThreadId));
  list_thread (threads, self->thread, most);
  for (guint i = 0; i < MIN (self->shares->len, most); i++)
    {
      const WeftShare *share = &g_array_index (self->shares, WeftShare, i);

      if (i > 0 && share->time < weft_range_length (self->range) / 50)
        break;
      list_links (self, share->longest.start, threads, most);
      list_thread (threads, share->reason.culprit, most);
    }
  return threads;
}

static WeftThreadId
find_actor (const WeftTrace *trace, const WeftSpan *span)
{
  WeftThreadId actor = span->thread;
  WeftLane lane;

  if (span->track.type != WEFT_TRACK_LANE
      || (lane = weft_trace_get_lane (trace, span->track.index)).kind != WEFT_LANE_ASYNC)
    return actor;
  if (span->index + 1 == weft_trace_view_track (trace, span->track).length)
    return WEFT_NO_THREAD;

  /* Other events can share its time, where times are rounded. */
  for (guint64 i = weft_trace_count_events_before (trace, span->range.end);
       i < weft_trace_count_events_before (trace, span->range.end + 1); i++)
    {
      WeftEvent event = weft_trace_get_event (trace, i);
      const char *name = weft_trace_get_event_type_name (trace, event.type);

      if (lane.is_given ? event.cpu != WEFT_NO_CPU
                        : !g_str_equal (name, "tracing_mark_write") && !g_str_equal (name, "print"))
        continue;
      if (actor == WEFT_NO_THREAD
          || weft_trace_get_thread_process (trace, event.thread) == lane.owner)
        actor = event.thread;
    }
  return actor;
}

GArray *
weft_span_list_why_parts (const WeftTrace *trace, const WeftSpan *span)
{
  GArray *parts = NULL;
  WeftWhyPart whole;

  g_return_val_if_fail (trace != NULL && span != NULL, NULL);

  WEFT_FOREACH (domain, weft_domains)
    if (span->track.type == WEFT_TRACK_LANE && domain->list_why_parts != NULL
        && (parts = domain->list_why_parts (trace, span)) != NULL)
      return parts;

  whole = (WeftWhyPart){ find_actor (trace, span), span->range };
  return g_array_append_vals (g_array_new (FALSE, FALSE, sizeof whole), &whole,
                              weft_thread_id_is_real (whole.thread));
}
