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
  return kind != WEFT_LANE_COUNTER;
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
