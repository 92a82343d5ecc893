/* SPDX-License-Identifier: MIT */

#include "analysis/weft-filter.h"

#include "model/weft-task.h"

void
weft_filter_clear (WeftFilter *self)
{
  g_clear_pointer (&self->tids, g_array_unref);
  g_clear_pointer (&self->cpus, g_array_unref);
  g_clear_pointer (&self->pids, g_array_unref);
  g_clear_pointer (&self->gids, g_array_unref);
  g_clear_pointer (&self->threads, g_hash_table_unref);
}

WeftThreadId
weft_find_thread (const WeftTrace *trace, gint64 tid, WeftRange range)
{
  WeftThreadId best = WEFT_NO_THREAD;
  gint64 best_overlap = G_MININT64;

  for (WeftThreadId thread = 0; thread < weft_trace_count_threads (trace); thread++)
    if (tid != WEFT_UNKNOWN && weft_trace_get_tid (trace, thread) == tid)
      {
        WeftRange life = weft_trace_get_thread_life (trace, thread);
        gint64 overlap = MIN (life.end, range.end) - MAX (life.start, range.start);

        if (overlap > best_overlap)
          {
            best = thread;
            best_overlap = overlap;
          }
      }
  return best;
}

static gboolean
contains (const GArray *numbers, gint64 number)
{
  for (guint i = 0; numbers != NULL && i < numbers->len; i++)
    if (g_array_index (numbers, gint64, i) == number)
      return TRUE;
  return numbers == NULL;
}

static gboolean
has_ids (const WeftFilter *self, const WeftTrace *trace, WeftThreadId thread, WeftProcessId process)
{
  return (self->threads == NULL || g_hash_table_contains (self->threads, GUINT_TO_POINTER (thread)))
         && (self->tids == NULL || contains (self->tids, weft_trace_get_tid (trace, thread)))
         && (self->gids == NULL || contains (self->gids, weft_trace_get_gid (trace, thread)))
         && (self->pids == NULL || contains (self->pids, weft_trace_get_pid (trace, process)));
}

gboolean
weft_filter_names_thread (const WeftFilter *self, const WeftTrace *trace, WeftThreadId thread)
{
  return has_ids (self, trace, thread,
                  self->pids != NULL ? weft_trace_get_thread_process (trace, thread)
                                     : WEFT_NO_PROCESS);
}

gboolean
weft_filter_has_lane (const WeftFilter *self, const WeftTrace *trace, const WeftLane *lane)
{
  return has_ids (self, trace, weft_lane_get_thread (lane), weft_lane_get_process (lane, trace))
         && weft_filter_has_cpu (self,
                                 lane->owner_type == WEFT_OWNER_CPU ? lane->owner : WEFT_NO_CPU);
}

gboolean
weft_filter_has_cpu (const WeftFilter *self, guint cpu)
{
  return contains (self->cpus, cpu);
}

static gboolean
ran_on_cpus (const WeftFilter *self, const WeftTrackView *states)
{
  WeftSweep sweep = weft_sweep (states, self->range, WEFT_GRAIN_ITEMS);
  WeftPiece piece;

  while (weft_sweep_next (&sweep, &piece))
    {
      WeftStateValue value = { piece.value };

      if (value.state == WEFT_STATE_RUNNING && weft_filter_has_cpu (self, value.of_thread.cpu)
          && weft_range_overlaps (piece.range, self->range))
        return TRUE;
    }
  return FALSE;
}

gboolean
weft_filter_has_thread (const WeftFilter *self, const WeftTrace *trace, WeftThreadId thread)
{
  WeftTrackView states = weft_trace_view_thread (trace, thread);

  return weft_filter_names_thread (self, trace, thread)
         && (self->cpus == NULL || ran_on_cpus (self, &states));
}
