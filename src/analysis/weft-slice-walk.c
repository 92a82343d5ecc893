/* SPDX-License-Identifier: MIT */

#include "analysis/weft-slice-walk.h"

enum
{
  NOT_ASKED,
  WANTED,
  UNWANTED
};

gboolean
weft_lane_kind_has_slices (WeftLaneKind kind)
{
  return kind != WEFT_LANE_COUNTER && !weft_lane_kind_has_flag (kind, WEFT_SLICES_ARE_DERIVED);
}

gboolean
weft_lane_kind_is_marked (WeftLaneKind kind)
{
  return (weft_lane_kind_get_info (kind)->flags & WEFT_SLICES_ARE_MARKED) != 0;
}

WeftSliceWalk
weft_slice_walk (const WeftTrace *trace, WeftLaneKindFunc wants_kind, WeftNameFunc wants,
                 gconstpointer data, GCancellable *cancellable)
{
  return (
      WeftSliceWalk){ trace, wants_kind, wants, data, cancellable, g_array_new (FALSE, TRUE, 1) };
}

static gboolean
is_wanted (WeftSliceWalk *self, WeftString name)
{
  if (name >= self->verdicts->len)
    g_array_set_size (self->verdicts, name + 1);
  if (self->verdicts->data[name] == NOT_ASKED)
    self->verdicts->data[name] =
        self->wants (name != 0 ? weft_trace_get_string (self->trace, name) : "", self->data)
            ? WANTED
            : UNWANTED;
  return self->verdicts->data[name] == WANTED;
}

gboolean
weft_slice_walk_next (WeftSliceWalk *self, WeftSpan *slice)
{
  while (!g_cancellable_is_cancelled (self->cancellable))
    {
      WeftTrackView view;
      WeftPiece piece;

      while (weft_range_iter_next (&self->iter, &piece))
        {
          WeftStateValue value = { piece.value };

          if (value.state == WEFT_STATE_RUNNING && is_wanted (self, value.of_slice.name))
            return weft_span_get (self->trace,
                                  (WeftTrackId){ WEFT_TRACK_LANE, self->next_lane - 1 },
                                  piece.index, slice);
        }

      do
        if (self->next_lane == weft_trace_count_lanes (self->trace))
          return FALSE;
      while (!self->wants_kind (weft_trace_get_lane (self->trace, self->next_lane++).kind));
      view = weft_trace_view_lane (self->trace, self->next_lane - 1);
      self->iter = weft_range_iter (&view, WEFT_RANGE_ALL, WEFT_RESOLUTION_ITEMS);
    }
  return FALSE;
}

void
weft_slice_walk_clear (WeftSliceWalk *self)
{
  g_array_unref (self->verdicts);
}

static gboolean
is_marked_or_instant (WeftLaneKind kind)
{
  return weft_lane_kind_is_marked (kind) || kind == WEFT_LANE_INSTANT;
}

gboolean
weft_slice_name_is_set (const char *name, gconstpointer unused)
{
  return *name != '\0';
}

WeftSliceGroups
weft_slice_groups_new (const WeftTrace *trace, gsize value_size, GDestroyNotify free_value)
{
  return (WeftSliceGroups){ trace, value_size,
                            g_hash_table_new_full (g_str_hash, g_str_equal, g_free, free_value),
                            g_ptr_array_new () };
}

void
weft_slice_groups_clear (WeftSliceGroups *self)
{
  g_hash_table_unref (self->by_stem);
  g_ptr_array_unref (self->by_string);
}

static gpointer
get_by_stem (WeftSliceGroups *self, const char *name)
{
  WeftText stem = weft_slice_name_get_stem (weft_text_of (name));
  g_autofree char *key = g_strndup (stem.data, stem.length);
  gpointer value = g_hash_table_lookup (self->by_stem, key);

  if (value == NULL)
    g_hash_table_insert (self->by_stem, g_steal_pointer (&key),
                         value = g_malloc0 (self->value_size));
  return value;
}

gpointer
weft_slice_groups_get (WeftSliceGroups *self, const WeftSpan *slice)
{
  WeftString name = slice->value.of_slice.name;

  if (name >= self->by_string->len)
    g_ptr_array_set_size (self->by_string, (int) name + 1);
  if (self->by_string->pdata[name] == NULL)
    self->by_string->pdata[name] = get_by_stem (self, weft_trace_get_string (self->trace, name));
  return self->by_string->pdata[name];
}

GArray *
weft_trace_list_slices (const WeftTrace *trace, WeftNameFunc wants)
{
  g_auto (WeftSliceWalk) walk = weft_slice_walk (trace, is_marked_or_instant, wants, NULL, NULL);
  GArray *slices = g_array_new (FALSE, FALSE, sizeof (WeftNamedSlice));
  WeftSpan span;

  /* There are far fewer names than slices. */
  if (!weft_trace_has_string (trace, wants, NULL))
    return slices;

  while (weft_slice_walk_next (&walk, &span))
    {
      WeftLane lane = weft_trace_get_lane (trace, span.track.index);
      WeftNamedSlice slice = { { span.range,
                                 weft_lane_get_thread (&lane),
                                 weft_lane_get_process (&lane, trace),
                                 { span.range.start, span.index, span.track.index } },
                               weft_trace_get_string (trace, span.value.of_slice.name),
                               span.value.exact };

      if (slice.name != NULL)
        g_array_append_val (slices, slice);
    }
  g_array_sort (slices, weft_slice_row_compare);
  return slices;
}

guint
weft_named_slices_count_before (const GArray *slices, gint64 time)
{
  guint low = 0, high = slices->len;

  while (low < high)
    {
      guint middle = low + (high - low) / 2;

      if (g_array_index (slices, WeftNamedSlice, middle).row.range.start < time)
        low = middle + 1;
      else
        high = middle;
    }
  return low;
}
