/* SPDX-License-Identifier: MIT */

#include "analysis/waits/weft-wait-clusters.h"

#include "analysis/weft-facts.h"
#include "model/weft-time-display.h"

#include <glib/gi18n.h>

#define N_COLUMNS 320
#define N_ROWS 56
/* Open waits have layers of their own. */
#define N_LAYERS (2 * WEFT_N_CPU_WAIT_KINDS)

typedef struct
{
  gint64 shortest, shortest_positive, longest;
} Extent;

#define NO_EXTENT ((Extent){ WEFT_TIME_MAX, WEFT_TIME_MAX, 0 })

static void
widen (Extent *self, gint64 duration)
{
  self->shortest = MIN (self->shortest, duration);
  self->longest = MAX (self->longest, duration);
  if (duration > 0)
    self->shortest_positive = MIN (self->shortest_positive, duration);
}

static WeftBins
fit (const Extent *self)
{
  return weft_bins_fit (MIN (self->shortest, self->longest), self->shortest_positive,
                        self->longest);
}

static gboolean
next_wait (WeftCpuWaitWalk *walk, guint kinds, WeftCpuWait *wait)
{
  while (weft_cpu_wait_walk_next (walk, wait))
    if (wait->certainty != WEFT_CPU_WAIT_UNSURE && kinds & 1U << wait->kind)
      return TRUE;
  return FALSE;
}

static void
fit_scales (WeftWaitClusters *self, WeftCpuWaitWalk walk, guint kinds)
{
  Extent all = NO_EXTENT, exact = NO_EXTENT;

  for (WeftCpuWait wait; weft_cpu_wait_walk_next (&walk, &wait);)
    {
      if ((kinds & 1U << wait.kind) == 0)
        continue;
      if (wait.certainty == WEFT_CPU_WAIT_UNSURE)
        self->n_unsure++;
      else
        widen (&all, weft_range_length (wait.range));
      if (wait.certainty == WEFT_CPU_WAIT_EXACT)
        widen (&exact, weft_range_length (wait.range));
    }
  self->point_scale = fit (&all);
  self->bins = fit (&exact);
}

static void
add (WeftWaitCluster *self, const WeftCpuWait *wait)
{
  if (self->count++ == 0
      || weft_range_length (wait->range) > weft_range_length (self->longest.range))
    self->longest = *wait;
}

double
weft_wait_clusters_locate (const WeftWaitClusters *self, const WeftCpuWait *wait)
{
  double place = (double) (wait->range.start - self->range.start)
                 / (double) MAX (weft_range_length (self->range), 1);

  return CLAMP (place, 0, 1);
}

static guint
find_cell (const WeftWaitClusters *self, const WeftCpuWait *wait)
{
  guint column = (guint) (weft_wait_clusters_locate (self, wait) * N_COLUMNS);
  guint row =
      (guint) (weft_bins_locate (&self->point_scale, weft_range_length (wait->range)) * N_ROWS);

  return (MIN (column, N_COLUMNS - 1) * N_ROWS + MIN (row, N_ROWS - 1)) * N_LAYERS + 2 * wait->kind
         + (wait->certainty == WEFT_CPU_WAIT_OPEN);
}

WeftWaitClusters *
weft_wait_clusters_new (WeftTrace *trace, const WeftFilter *filter, guint kinds,
                        GCancellable *cancellable)
{
  WeftWaitClusters *self = g_atomic_rc_box_new0 (WeftWaitClusters);
  WeftCpuWaitWalk walk = weft_cpu_wait_walk (trace, filter, WEFT_NO_THREAD, cancellable);
  g_autofree WeftWaitCluster *cells = g_new0 (WeftWaitCluster, N_COLUMNS * N_ROWS * N_LAYERS);

  self->trace = weft_trace_ref (trace);
  self->range = weft_range_intersect (filter->range, weft_trace_get_range (trace));
  fit_scales (self, walk, kinds);
  for (WeftCpuWait wait; next_wait (&walk, kinds, &wait);)
    {
      add (&cells[find_cell (self, &wait)], &wait);
      if (wait.certainty == WEFT_CPU_WAIT_EXACT)
        add (&self->bars[weft_bins_find (&self->bins, weft_range_length (wait.range))][wait.kind],
             &wait);
    }

  self->points = g_array_new (FALSE, FALSE, sizeof (WeftWaitCluster));
  for (guint i = 0; i < N_COLUMNS * N_ROWS * N_LAYERS; i++)
    if (cells[i].count > 0)
      g_array_append_val (self->points, cells[i]);
  /* A cluster starts with the time of its wait. */
  g_array_sort (self->points, weft_compare_times);
  return self;
}

WeftWaitClusters *
weft_wait_clusters_ref (WeftWaitClusters *self)
{
  return g_atomic_rc_box_acquire (self);
}

static void
clear (gpointer data)
{
  WeftWaitClusters *self = data;

  g_array_unref (self->points);
  weft_trace_unref (self->trace);
}

void
weft_wait_clusters_unref (WeftWaitClusters *self)
{
  g_atomic_rc_box_release_full (self, clear);
}

char *
weft_wait_clusters_describe (const WeftWaitClusters *self, const WeftCpuWait *wait)
{
  static const char *const sentences[WEFT_N_CPU_WAIT_KINDS][2] = {
    { N_ ("%s waited %s after a wake-up at %s"),
      N_ ("%s had waited %s after a wake-up at %s when the trace ended") },
    { N_ ("%s waited %s after a preemption at %s"),
      N_ ("%s had waited %s after a preemption at %s when the trace ended") },
  };
  g_autofree char *thread = weft_dup_thread_title (self->trace, wait->thread);

  return g_strdup_printf (
      _ (sentences[wait->kind][wait->certainty == WEFT_CPU_WAIT_OPEN]), thread,
      weft_format_duration (weft_range_length (wait->range), weft_trace_get_clock (self->trace))
          .text,
      weft_trace_format_time (self->trace, wait->range.start).text);
}
