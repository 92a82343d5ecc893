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
  char *name;
  GArray *starts;
  gint64 total;
  gint64 period;
} Series;

gint64
weft_find_steady_period (const GArray *times)
{
  g_autoptr (GArray) intervals = g_array_new (FALSE, FALSE, sizeof (gint64));
  guint n_strays = 0;
  gint64 median;

  for (guint i = 1; i < times->len; i++)
    g_array_append_vals (
        intervals,
        &(gint64){ g_array_index (times, gint64, i) - g_array_index (times, gint64, i - 1) }, 1);
  if (intervals->len == 0)
    return 0;

  g_array_sort (intervals, weft_compare_times);
  median = g_array_index (intervals, gint64, intervals->len / 2);
  for (guint i = 0; i < intervals->len; i++)
    n_strays += ABS (g_array_index (intervals, gint64, i) - median) > median / TOLERANCE_SHARE;
  return n_strays * STRAY_SHARE <= intervals->len ? median : 0;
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
  g_free (((Series *) data)->name);
  g_array_unref (((Series *) data)->starts);
  g_free (data);
}

static gboolean
has_name (const char *name, gconstpointer unused)
{
  return *name != '\0';
}

static Series *
get_series (GHashTable *by_stem, const char *name)
{
  WeftText stem = weft_slice_name_get_stem (weft_text_of (name));
  g_autofree char *key = g_strndup (stem.data, stem.length);
  Series *series = g_hash_table_lookup (by_stem, key);

  if (series == NULL)
    {
      series = g_new0 (Series, 1);
      series->name = g_steal_pointer (&key);
      series->starts = g_array_new (FALSE, FALSE, sizeof (gint64));
      g_hash_table_insert (by_stem, series->name, series);
    }
  return series;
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
gather_series (const WeftTrace *trace, GHashTable *by_stem, GCancellable *cancellable)
{
  g_auto (WeftSliceWalk) walk =
      weft_slice_walk (trace, weft_lane_kind_is_marked, has_name, NULL, cancellable);
  g_autoptr (GPtrArray) by_string = g_ptr_array_new ();
  WeftSpan slice;

  while (weft_slice_walk_next (&walk, &slice))
    {
      WeftString name = slice.value.of_slice.name;
      Series *series;

      if (name >= by_string->len)
        g_ptr_array_set_size (by_string, (int) name + 1);
      if ((series = by_string->pdata[name]) == NULL)
        series = by_string->pdata[name] = get_series (by_stem, weft_trace_get_string (trace, name));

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
  g_autoptr (GHashTable) by_stem =
      g_hash_table_new_full (g_str_hash, g_str_equal, NULL, series_free);
  g_autoptr (GPtrArray) steady = g_ptr_array_new ();
  GArray *rhythms;
  GHashTableIter iter;
  gpointer value;

  g_return_val_if_fail (trace != NULL, NULL);

  rhythms = g_array_new (FALSE, FALSE, sizeof (WeftRhythm));
  if (!has_frames (trace))
    gather_series (trace, by_stem, cancellable);
  for (g_hash_table_iter_init (&iter, by_stem); g_hash_table_iter_next (&iter, NULL, &value);)
    {
      Series *series = value;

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
