/* SPDX-License-Identifier: MIT */

#include "analysis/weft-holders.h"

WeftHolderWalk
weft_holder_walk (const WeftTrace *trace, const WeftSpan *wait, WeftRange range)
{
  return (WeftHolderWalk){ trace,
                           wait->thread,
                           wait->cpu,
                           range,
                           weft_trace_count_moves_before (trace, range.start + 1),
                           wait->range.end,
                           .sweep.range = { range.start, range.start } };
}

/* Goes on to the next CPU in whose queue the thread stood. */
static void
take_queue (WeftHolderWalk *self)
{
  WeftRange range = self->rest;

  self->cpu = self->last_cpu;
  while (self->next_move < weft_trace_count_moves (self->trace))
    {
      const WeftMove *move = weft_trace_get_move (self->trace, self->next_move++);

      if (move->time > self->wait_end)
        break;

      if (move->thread == self->waiter && move->time > range.start)
        {
          self->cpu = move->from_cpu;
          range.end = MIN (range.end, move->time);
          break;
        }
    }

  self->rest.start = range.end;
  self->sweep = (WeftSweep){ .range = range };
  if (self->cpu < weft_trace_count_cpus (self->trace))
    {
      WeftTrackView view = weft_trace_view_cpu (self->trace, self->cpu);

      self->sweep = weft_sweep (&view, range, WEFT_GRAIN_ITEMS);
    }
}

gboolean
weft_holder_walk_next (WeftHolderWalk *self, WeftHold *hold)
{
  WeftRange *left = &self->sweep.range;
  WeftPiece piece;

  if (left->start == left->end && self->rest.start == self->rest.end)
    return FALSE;
  if (left->start == left->end)
    take_queue (self);

  *hold = (WeftHold){ *left, self->cpu, WEFT_NO_THREAD, WEFT_NO_PRIORITY };
  while (weft_sweep_next (&self->sweep, &piece))
    if (piece.range.end > left->start)
      {
        WeftStateValue run = { piece.value };

        hold->range.end = MIN (piece.range.end, left->end);
        hold->thread = run.of_cpu.thread != self->waiter ? run.of_cpu.thread : WEFT_NO_THREAD;
        hold->priority = run.of_cpu.priority;
        break;
      }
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
weft_wait_measure_holding (const WeftTrace *trace, const WeftSpan *wait, WeftRange range)
{
  g_autoptr (GArray) holds = g_array_sized_new (FALSE, FALSE, sizeof (WeftHold), 32);
  WeftHolderWalk walk = weft_holder_walk (trace, wait, range);
  WeftHold hold;

  while (weft_holder_walk_next (&walk, &hold))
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
weft_priority_is_weaker (const WeftTrace *trace, int a, int b)
{
  return a != WEFT_NO_PRIORITY && b != WEFT_NO_PRIORITY && a > b;
}
