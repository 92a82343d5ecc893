/* SPDX-License-Identifier: MIT */

#include "analysis/weft-call-slices.h"

static WeftLaneId
get_deeper (const WeftTrace *trace, WeftLaneId lane)
{
  return weft_trace_get_lane (trace, lane).deeper;
}

gboolean
weft_thread_find_first_call (const WeftTrace *trace, WeftThreadId thread, WeftRange range,
                             WeftSpan *slice)
{
  gboolean found = FALSE;

  for (WeftLaneId lane = weft_trace_get_thread_calls (trace, thread); lane != WEFT_NO_LANE;
       lane = get_deeper (trace, lane))
    {
      WeftTrackId track = { WEFT_TRACK_LANE, lane };
      WeftTrackView view = weft_trace_view_lane (trace, lane);
      guint64 index = weft_track_view_count_before (&view, range.start);
      WeftSpan span;

      while (weft_span_get (trace, track, index++, &span) && span.range.start <= range.end)
        if (!weft_span_is_space (&span))
          {
            *slice = span;
            range.end = span.range.start - 1;
            found = TRUE;
          }
    }
  return found;
}

/* The parts of the ranges that lie in slices of one name. */
typedef struct
{
  GArray *ranges;
  gint64 time;
} Cover;

static void
cover_free (gpointer data)
{
  g_array_unref (((Cover *) data)->ranges);
  g_free (data);
}

static Cover *
get_cover (GHashTable *covers, const char *name)
{
  g_autofree char *stem = weft_text_dup_utf8 (weft_slice_name_get_stem (weft_text_of (name)));
  Cover *cover = g_hash_table_lookup (covers, stem);

  if (cover == NULL)
    g_hash_table_insert (
        covers, g_steal_pointer (&stem),
        cover =
            g_memdup2 (&(Cover){ g_array_new (FALSE, FALSE, sizeof (WeftRange)) }, sizeof (Cover)));
  return cover;
}

static void
add_covers (const WeftTrace *trace, WeftLaneId lane, WeftRange range, GHashTable *covers)
{
  WeftTrackView view = weft_trace_view_lane (trace, lane);
  guint64 index = MAX (weft_track_view_count_before (&view, range.start + 1), 1) - 1;
  WeftSpan span;

  while (weft_span_get (trace, (WeftTrackId){ WEFT_TRACK_LANE, lane }, index++, &span)
         && span.range.start < range.end)
    {
      WeftRange part = weft_range_intersect (span.range, range);
      const char *name = weft_span_is_space (&span)
                             ? NULL
                             : weft_trace_get_string (trace, span.value.of_slice.name);
      Cover *cover = name != NULL && part.end > part.start ? get_cover (covers, name) : NULL;

      if (cover == NULL)
        continue;
      g_array_append_val (cover->ranges, part);
      cover->time += weft_range_length (part);
    }
}

char *
weft_thread_dup_main_call (const WeftTrace *trace, WeftThreadId thread, const GArray *ranges,
                           guint n_levels)
{
  g_autoptr (GPtrArray) path = g_ptr_array_new_null_terminated (0, g_free, TRUE);
  g_autoptr (GArray) covered = g_array_ref ((GArray *) ranges);
  gint64 total = 0;

  for (guint i = 0; i < ranges->len; i++)
    total += weft_range_length (g_array_index (ranges, WeftRange, i));

  for (WeftLaneId lane = weft_trace_get_thread_calls (trace, thread);
       lane != WEFT_NO_LANE && covered != NULL; lane = get_deeper (trace, lane))
    {
      g_autoptr (GHashTable) covers =
          g_hash_table_new_full (g_str_hash, g_str_equal, g_free, cover_free);
      GHashTableIter iter;
      gpointer stem, cover;

      for (guint i = 0; i < covered->len; i++)
        add_covers (trace, lane, g_array_index (covered, WeftRange, i), covers);
      g_clear_pointer (&covered, g_array_unref);
      for (g_hash_table_iter_init (&iter, covers); g_hash_table_iter_next (&iter, &stem, &cover);)
        if (((Cover *) cover)->time > total / 2)
          {
            g_ptr_array_add (path, g_strdup (stem));
            covered = g_array_ref (((Cover *) cover)->ranges);
          }
    }
  return path->len > 0
             ? g_strjoinv (" › ", (char **) path->pdata + path->len - MIN (path->len, n_levels))
             : NULL;
}
