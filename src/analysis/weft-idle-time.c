/* SPDX-License-Identifier: MIT */

#include "analysis/weft-idle-time.h"

/* The idle time before `time` is `n_idle * time - starts`, counting over the CPUs that are idle
 * then and the stretches that have ended. The sums may wrap, since only differences are used. */
typedef struct
{
  gint64 time;
  guint64 n_idle;
  guint64 starts;
} Point;

static int
compare_points (gconstpointer a, gconstpointer b)
{
  return WEFT_COMPARE (((const Point *) a)->time, ((const Point *) b)->time);
}

/* The first point from `low` on that is not before `time`, or else the last. */
static Point *
find_point (const GArray *points, Point *low, gint64 time)
{
  Point *high = &g_array_index (points, Point, points->len - 1);

  while (low < high && low->time < time)
    {
      Point *middle = low + (high - low) / 2;

      if (middle->time < time)
        low = middle + 1;
      else
        high = middle;
    }
  return low;
}

static void
add_cpu (GArray *points, const WeftTrackView *runs)
{
  Point *point = (Point *) points->data;
  WeftRange all = { point->time, point[points->len - 1].time };
  WeftRangeIter iter = weft_range_iter (runs, all, WEFT_RESOLUTION_ITEMS);
  WeftPiece piece;

  while (weft_range_iter_next (&iter, &piece))
    if ((WeftStateValue){ piece.value }.state == WEFT_STATE_SLEEPING)
      {
        gint64 end = MIN (piece.range.end, all.end);

        point = find_point (points, point, piece.range.start);
        point->n_idle++;
        point->starts += (guint64) piece.range.start;
        point = find_point (points, point, end);
        point->n_idle--;
        point->starts -= (guint64) end;
      }
}

static guint64
get_idle_before (const GArray *points, gint64 time)
{
  const Point *point = find_point (points, (Point *) points->data, time);

  return point->n_idle * (guint64) time - point->starts;
}

GArray *
weft_trace_sum_idle_time (const WeftTrace *trace, const GArray *ranges)
{
  g_autoptr (GArray) points = g_array_new (FALSE, FALSE, sizeof (Point));
  GArray *sums;
  const WeftRange *range;

  g_return_val_if_fail (trace != NULL, NULL);
  g_return_val_if_fail (ranges != NULL, NULL);

  sums = g_array_new (FALSE, FALSE, sizeof (gint64));
  range = (const WeftRange *) ranges->data;

  for (guint i = 0; i < ranges->len; i++)
    g_array_append_vals (points, (Point[]){ { range[i].start }, { range[i].end } }, 2);
  g_array_sort (points, compare_points);

  for (guint cpu = 0; points->len > 0 && cpu < weft_trace_count_cpus (trace); cpu++)
    {
      WeftTrackView runs = weft_trace_view_cpu (trace, cpu);

      add_cpu (points, &runs);
    }
  for (guint i = 1; i < points->len; i++)
    {
      g_array_index (points, Point, i).n_idle += g_array_index (points, Point, i - 1).n_idle;
      g_array_index (points, Point, i).starts += g_array_index (points, Point, i - 1).starts;
    }

  for (guint i = 0; i < ranges->len; i++)
    {
      guint64 sum =
          get_idle_before (points, range[i].end) - get_idle_before (points, range[i].start);

      g_array_append_vals (sums, &(gint64){ (gint64) MIN (sum, WEFT_TIME_MAX) }, 1);
    }
  return sums;
}
