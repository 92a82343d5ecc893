/* SPDX-License-Identifier: MIT */

#include "analysis/weft-rhythm.h"

#include "analysis/weft-slice-walk.h"

/* Three in four intervals lie within a fifth of the median. */
#define TOLERANCE_SHARE 5
#define STRAY_SHARE 4
#define LEAST_SLICES 20
/* This many slices are enough to find a period. */
#define MOST_SLICES_OF_A_LANE 1000

typedef struct
{
  const char *name;
  GArray *starts;
  gint64 total;
  gint64 period;
} Series;

static gboolean
keeps_period (const GArray *times, const GArray *ends, gboolean may_drift, gint64 period)
{
  const gint64 *time = (const gint64 *) times->data;
  guint n_strays = 0, n_overruns = 0;

  for (guint i = 0; i + 1 < times->len && period > 0; i++)
    if (ends != NULL && g_array_index (ends, gint64, i) - time[i] > period
        && (may_drift || weft_is_on_the_beat (time[i + 1] - time[i], period)))
      n_overruns++;
    else
      n_strays += ABS (time[i + 1] - time[i] - period) > period / TOLERANCE_SHARE;
  return n_strays * STRAY_SHARE <= times->len - 1 - n_overruns;
}

gint64
weft_find_loop_period (const GArray *times, const GArray *ends, gboolean may_drift)
{
  g_autoptr (GArray) intervals = g_array_new (FALSE, FALSE, sizeof (gint64));
  const gint64 *time = (const gint64 *) times->data;
  gint64 median, quartile;

  for (guint i = 1; i < times->len; i++)
    g_array_append_vals (intervals, &(gint64){ time[i] - time[i - 1] }, 1);
  if (intervals->len == 0)
    return 0;

  g_array_sort (intervals, weft_compare_times);
  median = g_array_index (intervals, gint64, intervals->len / 2);
  if (keeps_period (times, ends, may_drift, median))
    return median;
  /* Most cycles may have overrun. */
  quartile = g_array_index (intervals, gint64, intervals->len / 4);
  return ends != NULL && quartile < median / 3 * 2 && keeps_period (times, ends, FALSE, quartile)
             ? quartile
             : 0;
}

gint64
weft_find_steady_period (const GArray *times)
{
  return weft_find_loop_period (times, NULL, FALSE);
}

/* Rounds a period to a common display refresh period if it is within 1% of one. */
static gint64
snap (gint64 period)
{
  static const int rates[] = { 24, 25, 30, 48, 50, 60, 72, 75, 90, 100, 120, 144, 165, 240 };

  for (gsize i = 0; i < G_N_ELEMENTS (rates); i++)
    if (ABS (period - WEFT_SECOND / rates[i]) <= period / 100)
      return (WEFT_SECOND / rates[i] + WEFT_US - 1) / WEFT_US * WEFT_US;
  return period;
}

static void
series_free (gpointer data)
{
  g_array_unref (((Series *) data)->starts);
  g_free (data);
}

static int
compare_likelihood (gconstpointer first, gconstpointer second)
{
  const Series *a = *(Series *const *) first, *b = *(Series *const *) second;
  int named = (strcasestr (b->name, "frame") != NULL) - (strcasestr (a->name, "frame") != NULL);

  return named != 0             ? named
         : a->total != b->total ? weft_compare_times (&b->total, &a->total)
                                : strcmp (a->name, b->name);
}

static void
clear_rhythm (gpointer data)
{
  g_free (((WeftRhythm *) data)->name);
}

static void
gather_series (const WeftTrace *trace, WeftSliceGroups *groups, GCancellable *cancellable)
{
  g_auto (WeftSliceWalk) walk =
      weft_slice_walk (trace, weft_lane_kind_is_marked, weft_slice_name_is_set, NULL, cancellable);
  WeftSpan slice;

  while (weft_slice_walk_next (&walk, &slice))
    {
      Series *series = weft_slice_groups_get (groups, &slice);

      if (series->starts == NULL)
        series->starts = g_array_new (FALSE, FALSE, sizeof (gint64));
      g_array_append_val (series->starts, slice.range.start);
      series->total += slice.exact ? weft_range_length (slice.range) : 0;
      if (slice.index / 2 >= MOST_SLICES_OF_A_LANE)
        weft_slice_walk_skip_lane (&walk);
    }
}

static gboolean
has_frames (const WeftTrace *trace)
{
  for (WeftLaneId lane = 0; lane < weft_trace_count_lanes (trace); lane++)
    if (weft_trace_get_lane (trace, lane).owner_type == WEFT_OWNER_PROCESS
        && weft_lane_kind_has_flag (weft_trace_get_lane (trace, lane).kind,
                                    WEFT_SLICES_HAVE_DEADLINES))
      return TRUE;
  return FALSE;
}

GArray *
weft_find_rhythms (const WeftTrace *trace, GCancellable *cancellable)
{
  g_auto (WeftSliceGroups) groups = weft_slice_groups_new (trace, sizeof (Series), series_free);
  g_autoptr (GPtrArray) steady = g_ptr_array_new ();
  GArray *rhythms;
  GHashTableIter iter;
  gpointer stem, value;

  g_return_val_if_fail (trace != NULL, NULL);

  rhythms = g_array_new (FALSE, FALSE, sizeof (WeftRhythm));
  if (!has_frames (trace))
    gather_series (trace, &groups, cancellable);
  for (g_hash_table_iter_init (&iter, groups.by_stem);
       g_hash_table_iter_next (&iter, &stem, &value);)
    {
      Series *series = value;

      series->name = stem;
      g_array_sort (series->starts, weft_compare_times);
      if (series->starts->len >= LEAST_SLICES
          && (series->period = weft_find_steady_period (series->starts)) > 0)
        g_ptr_array_add (steady, series);
    }

  g_ptr_array_sort (steady, compare_likelihood);
  g_array_set_clear_func (rhythms, clear_rhythm);
  for (guint i = 0; i < steady->len; i++)
    {
      const Series *series = steady->pdata[i];

      g_array_append_vals (
          rhythms,
          &(WeftRhythm){ g_strdup (series->name), weft_trace_get_clock (trace) == WEFT_CLOCK_TICKS
                                                      ? series->period
                                                      : snap (series->period) },
          1);
    }
  return rhythms;
}
