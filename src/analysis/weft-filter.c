/* SPDX-License-Identifier: MIT */

#include "analysis/weft-filter.h"

WeftThreadId
weft_find_thread (const WeftTrace *trace, gint64 tid, WeftRange range)
{
  WeftThreadId best = WEFT_NO_THREAD;
  gint64 best_overlap = G_MININT64;

  for (WeftThreadId thread = 0; thread < weft_trace_count_threads (trace); thread++)
    if (weft_trace_get_tid (trace, thread) == tid)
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

gboolean
weft_filter_has_tid (const WeftFilter *self, gint64 tid)
{
  return contains (self->tids, tid);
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

  return weft_filter_has_tid (self, weft_trace_get_tid (trace, thread))
         && (self->cpus == NULL || ran_on_cpus (self, &states));
}
