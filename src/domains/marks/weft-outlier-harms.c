/* SPDX-License-Identifier: MIT */

/* Slices that have no deadline, but took far longer than nearly all others of their name. */

#include "analysis/incidents/weft-harm.h"
#include "analysis/weft-priority.h"
#include "analysis/weft-slice-walk.h"
#include "domains/marks/weft-marks-domain.h"

#define LEAST_SLICES 20
/* Times the median, and in budgets */
#define OUTLIER_RATIO 10
#define LEAST_EXCESS 3
/* If more of a name are so long, then that work simply varies. */
#define MOST_OUTLIER_SHARE 20
/* Enough for a median */
#define MOST_SAMPLES 255
#define MOST_OUTLIERS 16

typedef struct
{
  guint64 count;
  GArray *samples;    /* of WeftSpan: the first ones */
  GArray *candidates; /* likewise: those that are long enough */
} Series;

static void
series_free (gpointer data)
{
  Series *self = data;

  g_array_unref (self->samples);
  g_array_unref (self->candidates);
  g_free (self);
}

static int
compare_lengths (gconstpointer a, gconstpointer b)
{
  return WEFT_COMPARE (weft_range_length (((const WeftSpan *) a)->range),
                       weft_range_length (((const WeftSpan *) b)->range));
}

static void
judge (gpointer name, gpointer value, gpointer data)
{
  WeftHarmSearch *search = data;
  Series *self = value;
  const WeftSpan *median, *slices = (const WeftSpan *) self->candidates->data;
  guint first = 0, n = self->candidates->len;
  gint64 usual;

  if (self->count < LEAST_SLICES || n == 0)
    return;
  g_array_sort (self->samples, compare_lengths);
  g_array_sort (self->candidates, compare_lengths);
  median = &g_array_index (self->samples, WeftSpan, self->samples->len / 2);
  usual = weft_range_length (median->range);
  while (first < n && weft_range_length (slices[first].range) / OUTLIER_RATIO < usual)
    first++;
  if (n - first > self->count / MOST_OUTLIER_SHARE)
    return;

  for (guint i = MAX (first, MAX (n, MOST_OUTLIERS) - MOST_OUTLIERS); i < n; i++)
    {
      WeftHarm harm = weft_harm_new (search->trace, WEFT_HARM_STALL,
                                     weft_work_of_slice (search->trace, &slices[i]));

      harm.cost -= usual;
      harm.allowed = usual;
      harm.name = weft_trace_get_string (search->trace, slices[i].value.of_slice.name);
      harm.needs = WEFT_HARM_IF_AWAKE;
      for (; harm.n_normal < WEFT_MAX_NORMAL_WORKS; harm.n_normal++)
        harm.normal[harm.n_normal] = weft_work_of_slice (search->trace, median + harm.n_normal);
      if (weft_thread_get_urgency (search->trace, harm.work.thread, harm.work.range.start)
          != WEFT_URGENCY_BACKGROUND)
        weft_harm_search_add (search, &harm);
    }
}

void
weft_find_outlier_harms (WeftHarmSearch *search)
{
  g_auto (WeftSliceGroups) groups =
      weft_slice_groups_new (search->trace, sizeof (Series), series_free);
  g_auto (WeftSliceWalk) walk = weft_slice_walk (search->trace, weft_lane_kind_is_marked,
                                                 weft_slice_name_is_set, NULL, search->cancellable);
  WeftSpan slice;

  if (search->budget == 0 || !weft_trace_has_runs (search->trace))
    return;

  while (weft_slice_walk_next (&walk, &slice))
    {
      Series *series;

      if (!slice.exact || slice.thread == WEFT_NO_THREAD)
        continue;
      series = weft_slice_groups_get (&groups, &slice);
      if (series->count == 0)
        *series = (Series){ 0, g_array_new (FALSE, FALSE, sizeof (WeftSpan)),
                            g_array_new (FALSE, FALSE, sizeof (WeftSpan)) };

      if (series->count++ < MOST_SAMPLES)
        g_array_append_val (series->samples, slice);
      if (weft_range_length (slice.range) / LEAST_EXCESS >= search->budget)
        g_array_append_val (series->candidates, slice);
    }
  g_hash_table_foreach (groups.by_stem, judge, search);
}
