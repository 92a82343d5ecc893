/* SPDX-License-Identifier: MIT */

#include "analysis/compare/weft-distribution.h"

#include "analysis/markers/weft-marker-search.h"

#define MOST_CELLS 4096

gint64
weft_bucket_get_limit (guint bucket)
{
  return WEFT_US << bucket;
}

static void
count (WeftHistogram *self, gint64 duration)
{
  guint64 whole = (guint64) (duration / WEFT_US);

  self->counts[whole == 0 ? 0 : MIN (64 - (guint) __builtin_clzll (whole), WEFT_N_BUCKETS - 1)]++;
  self->total++;
}

void
weft_distribution_add (WeftDistribution *self, const WeftSpan *span)
{
  gint64 duration = weft_range_length (span->range);

  if (self->round == 0)
    {
      if (self->histogram.total == 0 || duration > self->longest)
        {
          self->longest = duration;
          self->worst = weft_subject_of_span (span);
        }
      count (&self->histogram, duration);
    }

  for (gsize i = 0; i < G_N_ELEMENTS (self->windows); i++)
    {
      WeftPercentileWindow *window = &self->windows[i];

      if (window->cells == NULL || duration < window->low || duration > window->high)
        continue;
      if (window->n_inside > MOST_CELLS)
        window->cells[(duration - window->low) >> window->shift]++;
      else if (window->n_kept < window->n_inside)
        window->cells[window->n_kept++] = duration;
    }
}

static WeftPercentileWindow
find_first_window (const WeftDistribution *self, guint percent)
{
  const guint64 *counts = self->histogram.counts;
  guint64 rank = (self->histogram.total * percent + 99) / 100;
  guint bucket = 0;

  for (; rank > counts[bucket]; bucket++)
    rank -= counts[bucket];
  return (WeftPercentileWindow){ bucket > 0 ? weft_bucket_get_limit (bucket - 1) : 0,
                                 bucket + 1 < WEFT_N_BUCKETS
                                     ? MIN (weft_bucket_get_limit (bucket) - 1, self->longest)
                                     : self->longest,
                                 counts[bucket], rank };
}

static int
compare_durations (gconstpointer a, gconstpointer b)
{
  return WEFT_COMPARE (*(const gint64 *) a, *(const gint64 *) b);
}

static void
narrow (WeftPercentileWindow *self)
{
  g_autofree gint64 *cells = g_steal_pointer (&self->cells);
  gint64 cell = 0;

  if (self->n_inside <= MOST_CELLS)
    {
      qsort (cells, self->n_inside, sizeof *cells, compare_durations);
      self->low = self->high = cells[self->rank - 1];
      return;
    }

  for (; cell + 1 < MOST_CELLS && self->rank > (guint64) cells[cell]; cell++)
    self->rank -= (guint64) cells[cell];
  self->n_inside = (guint64) cells[cell];
  self->low += cell << self->shift;
  self->high = self->low + MIN (self->high - self->low, ((gint64) 1 << self->shift) - 1);
}

gboolean
weft_distribution_next_round (WeftDistribution *self)
{
  static const guint percents[] = { [WEFT_PERCENTILE_50] = 50, [WEFT_PERCENTILE_99] = 99 };
  gboolean needs_more = FALSE;

  for (gsize i = 0; i < G_N_ELEMENTS (self->windows) && self->histogram.total > 0; i++)
    {
      WeftPercentileWindow *window = &self->windows[i];

      if (self->round == 0)
        *window = find_first_window (self, percents[i]);
      else if (window->cells != NULL)
        narrow (window);
      if (window->low == window->high)
        continue;

      for (window->shift = 0; (window->high - window->low) >> window->shift >= MOST_CELLS;)
        window->shift++;
      window->cells = g_new0 (gint64, MIN (window->n_inside, MOST_CELLS));
      needs_more = TRUE;
    }
  self->round++;
  return needs_more;
}

gint64
weft_distribution_get_percentile (const WeftDistribution *self, WeftPercentile percentile)
{
  return self->histogram.total == 0          ? WEFT_UNKNOWN
         : percentile == WEFT_PERCENTILE_100 ? self->longest
                                             : self->windows[percentile].low;
}

void
weft_distribution_clear (WeftDistribution *self)
{
  for (gsize i = 0; i < G_N_ELEMENTS (self->windows); i++)
    g_clear_pointer (&self->windows[i].cells, g_free);
}
