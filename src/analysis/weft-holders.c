/* SPDX-License-Identifier: MIT */

#include "analysis/weft-holders.h"

/* Timer ticks and ordinary devices take about 1% of a CPU. Listing them would only fragment the
 * answer. */
#define LEAST_HANDLER_SHARE 10
#define LEAST_HANDLER_TIME (100 * WEFT_US)
/* In real-time work a shorter wait counts too, and handlers that took most of it are its cause. */
#define LEAST_DOMINANT_TIME (10 * WEFT_US)

#define MAX_EXACT_RUNS 1024
#define N_SAMPLES 64
/* The Harmony kernel gives idle and interrupt threads numbers outside its scale. */
#define MAX_HARMONY_PRIORITY 159

gboolean
weft_handlers_matter (const WeftTrace *trace, guint cpu, WeftRange range)
{
  gint64 time = 0, length = weft_range_length (range);

  for (int is_softirq = 0; is_softirq < 2 && length >= LEAST_DOMINANT_TIME; is_softirq++)
    {
      WeftLaneId lane = weft_trace_get_cpu_handlers (trace, cpu, is_softirq);
      WeftTrackView view;

      if (lane == WEFT_NO_LANE)
        continue;
      view = weft_trace_view_lane (trace, lane);
      time += weft_state_track_sum (&view, range).time[WEFT_STATE_RUNNING];
    }
  return time >= MAX (length / LEAST_HANDLER_SHARE, LEAST_HANDLER_TIME)
         || time >= MAX (length / 2, LEAST_DOMINANT_TIME);
}

const char *
weft_cut_at_handler (const WeftTrace *trace, guint cpu, WeftRange *range)
{
  for (int is_softirq = 0; is_softirq < 2; is_softirq++)
    {
      WeftTrackId track = { WEFT_TRACK_LANE, weft_trace_get_cpu_handlers (trace, cpu, is_softirq) };
      WeftSpan span;

      if (track.index == WEFT_NO_LANE)
        continue;
      if (!weft_span_find (trace, track, range->start, &span))
        {
          if (weft_span_get (trace, track, 0, &span) && span.range.start > range->start)
            range->end = MIN (range->end, span.range.start);
          continue;
        }
      if (span.range.end <= range->start)
        continue;
      range->end = MIN (range->end, span.range.end);
      if (span.state == WEFT_STATE_RUNNING)
        {
          const char *name = weft_trace_get_string (trace, span.value.of_slice.name);

          return name != NULL ? name : "?";
        }
    }
  return NULL;
}

WeftHolderWalk
weft_holder_walk (const WeftTrace *trace, const WeftSpan *wait, WeftRange range,
                  WeftHoldsPrecision precision)
{
  return (WeftHolderWalk){ trace,
                           wait->thread,
                           wait->cpu,
                           range,
                           wait->range.end,
                           precision,
                           .iter.range = { range.start, range.start } };
}

/* Goes on to the next CPU in whose queue the thread stood. */
static void
take_queue (WeftHolderWalk *self)
{
  WeftRange range = self->rest;
  WeftMove move;

  self->cpu = self->last_cpu;
  if (weft_trace_find_move (self->trace, self->waiter, range.start, &move)
      && move.time <= self->wait_end)
    {
      self->cpu = move.from_cpu;
      range.end = MIN (range.end, move.time);
    }

  self->piece = (WeftPiece){ 0 };
  self->sample_length = 0;
  self->rest.start = range.end;
  self->iter = (WeftRangeIter){ .range = range };
  if (self->cpu < weft_trace_count_cpus (self->trace))
    {
      WeftTrackView view = weft_trace_view_cpu (self->trace, self->cpu);

      self->iter = weft_range_iter (&view, range, WEFT_RESOLUTION_ITEMS);
      self->reports_handlers = weft_handlers_matter (self->trace, self->cpu, range);
      if (self->precision == WEFT_HOLDS_SAMPLED && self->iter.index + MAX_EXACT_RUNS < view.length
          && weft_track_view_item (&view, self->iter.index + MAX_EXACT_RUNS).range.start
                 < range.end)
        self->sample_length = weft_range_length (range) / N_SAMPLES + 1;
    }
}

static void
give_to_run (const WeftHolderWalk *self, WeftStateValue run, WeftRange *moment, WeftHold *hold)
{
  hold->thread = run.of_cpu.thread != self->waiter ? run.of_cpu.thread : WEFT_NO_THREAD;
  hold->priority = run.of_cpu.priority;
  if (self->reports_handlers
      && (hold->handler = weft_cut_at_handler (self->trace, self->cpu, moment)) != NULL)
    hold->thread = WEFT_IDLE_THREAD;
}

/* The sampled moment varies from part to part, to avoid aliasing with periodic runs. */
static void
take_sample (const WeftHolderWalk *self, WeftHold *hold)
{
  const WeftTrackView *view = &self->iter.view;
  WeftRange moment;
  guint64 index;

  hold->range.end = MIN (hold->range.end, hold->range.start + self->sample_length);
  moment.start = hold->range.start
                 + (gint64) (weft_id_add (0, (guint64) hold->range.start)
                             % (guint64) MAX (weft_range_length (hold->range), 1));
  moment.end = moment.start + 1;
  index = MAX (weft_track_view_count_before (view, moment.end), 1) - 1;
  give_to_run (self, (WeftStateValue){ weft_track_view_item (view, index).value }, &moment, hold);
}

static void
take_run (WeftHolderWalk *self, WeftHold *hold)
{
  while (self->piece.range.end <= hold->range.start
         && weft_range_iter_next (&self->iter, &self->piece))
    ;
  if (self->piece.range.end <= hold->range.start)
    return;
  hold->range.end = MIN (self->piece.range.end, hold->range.end);
  give_to_run (self, (WeftStateValue){ self->piece.value }, &hold->range, hold);
}

gboolean
weft_holder_walk_next (WeftHolderWalk *self, WeftHold *hold)
{
  WeftRange *left = &self->iter.range;

  if (left->start == left->end && self->rest.start == self->rest.end)
    return FALSE;
  if (left->start == left->end)
    take_queue (self);

  *hold = (WeftHold){ *left, self->cpu, WEFT_NO_THREAD, WEFT_NO_PRIORITY };
  if (self->sample_length > 0)
    take_sample (self, hold);
  else
    take_run (self, hold);
  left->start = hold->range.end;
  return TRUE;
}

/* Open addressing, by thread. */
typedef struct
{
  WeftHolder holder;
  gint64 longest_hold;
} Tally;

WeftHolding
weft_holding_sum (const GArray *holds)
{
  guint mask = (2U << g_bit_storage (MIN (holds->len, WEFT_MAX_THREADS))) - 1;
  g_autofree Tally *tallies = g_new0 (Tally, mask + 1);
  WeftHolding self = { .longest = { WEFT_NO_THREAD, WEFT_NO_CPU } };

  for (guint i = 0; i < holds->len; i++)
    {
      const WeftHold *hold = &g_array_index (holds, WeftHold, i);
      gint64 time = weft_range_length (hold->range);
      guint slot = hold->thread & mask;
      Tally *tally;

      self.idle_time += hold->thread == WEFT_IDLE_THREAD ? time : 0;
      if (!weft_thread_id_is_real (hold->thread))
        continue;
      while (tallies[slot].holder.time > 0 && tallies[slot].holder.thread != hold->thread)
        slot = (slot + 1) & mask;
      tally = &tallies[slot];
      if (time > tally->longest_hold)
        *tally = (Tally){ { hold->thread, hold->cpu, hold->priority, tally->holder.time }, time };
      tally->holder.time += time;
      self.busy_time += time;
      if (tally->holder.time > self.longest.time)
        self.longest = tally->holder;
    }
  return self;
}

WeftHolding
weft_wait_measure_holding (const WeftTrace *trace, const WeftSpan *wait,
                           WeftHoldsPrecision precision)
{
  g_autoptr (GArray) holds = g_array_sized_new (FALSE, FALSE, sizeof (WeftHold), 32);
  WeftHolderWalk walk = weft_holder_walk (trace, wait, wait->range, precision);
  WeftHold hold;

  while (weft_state_value_is_queued (wait->value) && weft_holder_walk_next (&walk, &hold))
    g_array_append_val (holds, hold);
  return weft_holding_sum (holds);
}

int
weft_span_find_priority (const WeftTrace *trace, const WeftSpan *span)
{
  WeftSpan run = *span;

  if (span->state != WEFT_STATE_RUNNING
      && !weft_span_get (trace, span->track,
                         weft_state_is_waiting (span->state) ? span->index + 1 : span->index - 1,
                         &run))
    return WEFT_NO_PRIORITY;
  return weft_span_find_on_cpu (trace, &run, &run) ? run.value.of_cpu.priority : WEFT_NO_PRIORITY;
}

gboolean
weft_priority_is_lower (const WeftTrace *trace, int a, int b)
{
  if (weft_trace_has_trait (trace, WEFT_TRAIT_HARMONY_KERNEL)
      && (MIN (a, b) < 0 || MAX (a, b) > MAX_HARMONY_PRIORITY))
    return FALSE;
  return a != WEFT_NO_PRIORITY && b != WEFT_NO_PRIORITY
         && (weft_trace_has_trait (trace, WEFT_TRAIT_HIGH_PRIORITY_IS_URGENT) ? a < b : a > b);
}
