/* SPDX-License-Identifier: MIT */

#include "analysis/waits/weft-queues.h"

#include "base/weft-parallel.h"

static void
queue_clear (gpointer data)
{
  WeftQueue *self = data;

  g_array_unref (self->stays);
  weft_heap_clear (&self->ends);
}

static void
add_stay (GArray *queues, const WeftFilter *filter, guint cpu, WeftStay stay)
{
  stay.range = weft_range_intersect (stay.range, filter->range);
  if (stay.range.start < stay.range.end && weft_filter_has_cpu (filter, cpu))
    g_array_append_val (g_array_index (queues, WeftQueue, MIN (cpu, queues->len - 1)).stays, stay);
}

static void
sort_queue (guint cpu, gpointer queues)
{
  g_array_sort (g_array_index ((GArray *) queues, WeftQueue, cpu).stays, weft_compare_times);
}

GArray *
weft_list_queues (const WeftTrace *trace, const WeftFilter *filter, GCancellable *cancellable)
{
  GArray *queues = g_array_new (FALSE, FALSE, sizeof (WeftQueue));
  WeftFilter anywhere = *filter;
  WeftCpuWaitWalk walk;

  g_array_set_clear_func (queues, queue_clear);
  for (guint n = weft_trace_count_cpus (trace); queues->len <= n;)
    g_array_append_vals (queues, &(WeftQueue){ g_array_new (FALSE, FALSE, sizeof (WeftStay)) }, 1);

  /* A wait that ended elsewhere may have begun on one of the filter's CPUs. */
  anywhere.cpus = NULL;
  walk = weft_cpu_wait_walk (trace, &anywhere, WEFT_NO_THREAD, cancellable);
  for (WeftCpuWait wait; weft_cpu_wait_walk_next (&walk, &wait);)
    {
      WeftRange rest = wait.range;

      if (wait.certainty == WEFT_CPU_WAIT_UNSURE)
        continue;
      for (WeftMove move;
           weft_trace_find_move (trace, wait.thread, rest.start, &move) && move.time <= rest.end;
           rest.start = move.time)
        add_stay (queues, filter, move.from_cpu,
                  (WeftStay){ { rest.start, move.time }, wait.thread });
      add_stay (queues, filter, wait.cpu, (WeftStay){ rest, wait.thread });
    }
  weft_parallel_for (queues->len, sort_queue, queues);
  return queues;
}

guint
weft_queue_count_at (WeftQueue *self, WeftRange *range)
{
  for (; self->n_begun < self->stays->len; self->n_begun++)
    {
      const WeftStay *stay = &g_array_index (self->stays, WeftStay, self->n_begun);

      if (stay->range.start > range->start)
        {
          range->end = MIN (range->end, stay->range.start);
          break;
        }
      weft_heap_push (&self->ends, (WeftHeapEntry){ stay->range.end });
      if (stay->range.end > self->last.range.end)
        self->last = *stay;
    }

  while (self->ends.length > 0 && self->ends.entries[0].time <= range->start)
    weft_heap_pop (&self->ends);
  if (self->ends.length > 0)
    range->end = MIN (range->end, self->ends.entries[0].time);
  return (guint) self->ends.length;
}

WeftSubject
weft_find_wait_subject (const WeftTrace *trace, WeftThreadId thread, gint64 time)
{
  WeftTrackId track = { WEFT_TRACK_THREAD, thread };
  WeftSpan wait;

  return weft_span_find (trace, track, time, &wait) ? weft_subject_of_span (&wait)
                                                    : (WeftSubject){ WEFT_SUBJECT_TRACK, track };
}
