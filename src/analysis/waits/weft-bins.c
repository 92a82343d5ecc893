/* SPDX-License-Identifier: MIT */

#include "analysis/waits/weft-bins.h"

#include <math.h>

#define WANTED_BINS 36
#define COARSEST 2

/* The edges of the bins from 1 to 10, in hundredths. */
static const guint decade_cuts[][10] = {
  { 100, 125, 160, 200, 250, 320, 400, 500, 630, 800 },
  { 100, 160, 250, 400, 630 },
  { 100, 200, 500 },
};
static const guint n_decade_cuts[] = { 10, 5, 3 };

/* The least of 1, 2, 5, 10, 20… that cuts `length` into no more than `most` parts. */
static gint64
find_round_step (gint64 length, guint most)
{
  gint64 step = 1;

  for (guint i = 0; length / step >= most; i++)
    step = i % 3 == 1 ? step / 2 * 5 : step * 2;
  return step;
}

static WeftBins
fit_linear (gint64 shortest, gint64 longest)
{
  gint64 step = find_round_step (longest - shortest, WANTED_BINS);
  WeftBins self = { .edges = { shortest / step * step } };

  for (; self.edges[self.n] <= longest; self.n++)
    self.edges[self.n + 1] = self.edges[self.n] + step;
  return self;
}

static WeftBins
fit_logarithmic (gint64 shortest, gint64 longest)
{
  double decades = log10 ((double) longest / (double) shortest);
  WeftBins self = { .is_logarithmic = TRUE };
  gsize fineness = 0;

  while (fineness < COARSEST && decades * n_decade_cuts[fineness] > WANTED_BINS)
    fineness++;
  for (guint i = 0, n = n_decade_cuts[fineness]; self.edges[self.n] <= longest; i++)
    {
      guint power = i / n;
      gint64 edge = (gint64) round (pow (10, power) * decade_cuts[fineness][i % n] / 100);

      if (edge > shortest && edge > self.edges[self.n])
        self.n++;
      self.edges[self.n] = edge;
    }
  return self;
}

WeftBins
weft_bins_fit (gint64 shortest, gint64 shortest_positive, gint64 longest)
{
  WeftBins self;

  if (longest / 10 < MAX (shortest_positive, 1))
    return fit_linear (shortest, longest);
  self = fit_logarithmic (MAX (shortest_positive, 1), longest);
  if (shortest == 0)
    self.edges[0] = 0;
  return self;
}

guint
weft_bins_find (const WeftBins *self, gint64 duration)
{
  guint low = 0;

  for (guint step = WEFT_MAX_BINS / 2; step > 0; step /= 2)
    if (low + step < self->n && self->edges[low + step] <= duration)
      low += step;
  return low;
}

double
weft_bins_locate (const WeftBins *self, gint64 duration)
{
  guint bin = weft_bins_find (self, duration);
  double within =
      (double) (duration - self->edges[bin]) / (double) (self->edges[bin + 1] - self->edges[bin]);

  return (bin + CLAMP (within, 0, 1)) / self->n;
}

static void
list_logarithmic_ticks (const WeftBins *self, guint most, GArray *ticks)
{
  gint64 first = self->edges[self->edges[0] == 0], last = self->edges[self->n];
  double decades = log10 ((double) last / (double) first);
  int stride = MAX ((int) ceil (decades / most), 1), top = (int) floor (log10 ((double) last));
  int n_strides = (top - (int) floor (log10 ((double) first))) / stride;
  /* Between 1 and 2 lies less than a third of a decade. */
  guint n_cuts = decades * 3.4 <= most || decades < 1.5 ? 3 : 1;

  for (int power = top - n_strides * stride; power <= top; power += stride)
    for (guint i = 0; i < n_cuts; i++)
      {
        gint64 tick = (gint64) round (pow (10, power) * decade_cuts[COARSEST][i] / 100);

        if (tick >= first && tick <= last)
          g_array_append_val (ticks, tick);
      }
}

GArray *
weft_bins_list_ticks (const WeftBins *self, guint most)
{
  GArray *ticks = g_array_new (FALSE, FALSE, sizeof (gint64));
  gint64 first = self->edges[0], last = self->edges[self->n];
  gint64 step = find_round_step (last - first, MAX (most, 3));

  if (self->is_logarithmic)
    list_logarithmic_ticks (self, MAX (most, 1), ticks);
  else
    for (gint64 tick = (first + step - 1) / step * step; tick <= last; tick += step)
      g_array_append_val (ticks, tick);
  return ticks;
}
