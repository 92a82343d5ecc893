/* SPDX-License-Identifier: MIT */

#include "compare/weft-distribution.h"

#include "markers/weft-marker-source.h"

gint64
weft_bucket_get_limit (guint bucket)
{
  return WEFT_US << bucket;
}

void
weft_distribution_add (WeftDistribution *self, const WeftSpan *span)
{
  gint64 duration = weft_range_length (span->range);

  if (self->durations == NULL)
    self->durations = g_array_new (FALSE, FALSE, sizeof duration);
  if (self->durations->len == 0 || duration > self->longest)
    {
      self->longest = duration;
      self->worst = weft_subject_of_span (span);
    }
  g_array_append_val (self->durations, duration);
}

void
weft_distribution_clear (WeftDistribution *self)
{
  g_clear_pointer (&self->durations, g_array_unref);
}

static int
compare_durations (gconstpointer a, gconstpointer b)
{
  return WEFT_COMPARE (*(const gint64 *) a, *(const gint64 *) b);
}

void
weft_distribution_sort (WeftDistribution *self)
{
  if (self->durations != NULL)
    g_array_sort (self->durations, compare_durations);
}

gint64
weft_distribution_get_percentile (const WeftDistribution *self, guint percent)
{
  return self->durations != NULL ? g_array_index (
             self->durations, gint64, ((guint64) self->durations->len * percent + 99) / 100 - 1)
                                 : WEFT_UNKNOWN;
}

static void
count (WeftHistogram *self, gint64 duration)
{
  guint64 whole = (guint64) (duration / WEFT_US);

  self->counts[whole == 0 ? 0 : MIN (64 - (guint) __builtin_clzll (whole), WEFT_N_BUCKETS - 1)]++;
  self->total++;
}

WeftHistogram
weft_distribution_get_histogram (const WeftDistribution *self)
{
  WeftHistogram histogram = { 0 };

  for (guint i = 0; self->durations != NULL && i < self->durations->len; i++)
    count (&histogram, g_array_index (self->durations, gint64, i));
  return histogram;
}

static gboolean
next_wait (WeftSweep *sweep, const WeftTrace *trace, WeftThreadId thread, WeftRange range,
           WeftSpan *wait)
{
  WeftPiece piece;

  while (weft_sweep_next (sweep, &piece))
    if (weft_state_is_waiting ((WeftStateValue){ piece.value }.state)
        && weft_range_overlaps (piece.range, range)
        && weft_span_get (trace, (WeftTrackId){ WEFT_TRACK_THREAD, thread }, piece.index, wait)
        && wait->exact)
      return TRUE;
  return FALSE;
}

void
weft_distribution_add_waits (WeftDistribution *self, const WeftTrace *trace, WeftThreadId thread,
                             WeftRange range)
{
  WeftTrackView view = weft_trace_view_thread (trace, thread);
  WeftSweep sweep = weft_sweep (&view, range, WEFT_GRAIN_ITEMS);

  for (WeftSpan wait; next_wait (&sweep, trace, thread, range, &wait);)
    weft_distribution_add (self, &wait);
}

void
weft_histogram_add_waits (WeftHistogram *self, const WeftTrace *trace, WeftThreadId thread,
                          WeftRange range)
{
  WeftTrackView view = weft_trace_view_thread (trace, thread);
  WeftSweep sweep = weft_sweep (&view, range, WEFT_GRAIN_ITEMS);

  for (WeftSpan wait; next_wait (&sweep, trace, thread, range, &wait);)
    count (self, weft_range_length (wait.range));
}
