/* SPDX-License-Identifier: MIT */

#include "analysis/markers/weft-burst.h"

/* An event at either end is dropped from a burst if its gap to the rest is more than this many
 * average intervals. */
#define MAX_END_GAP 4

GArray *
weft_list_starts (const WeftTrackView *view, WeftRange range, gboolean only_migrations)
{
  WeftRangeIter iter = weft_range_iter (view, range, WEFT_RESOLUTION_ITEMS);
  guint most = (guint) (weft_track_view_count_before (view, range.end + 1) - iter.index), n = 0;
  GArray *starts = g_array_set_size (g_array_new (FALSE, FALSE, sizeof (gint64)), most);
  WeftPiece piece;

  /* Every start is stored, and the count advances only for those that are wanted. This avoids a
   * branch that would often be mispredicted. */
  while (n < most && weft_range_iter_next (&iter, &piece))
    {
      WeftStateValue value = { piece.value };

      g_array_index (starts, gint64, n) = piece.range.start;
      n += (piece.range.start >= range.start)
           & (only_migrations ? value.migrated : value.state == WEFT_STATE_RUNNING);
    }
  return g_array_set_size (starts, n);
}

gboolean
weft_burst_find_next (WeftBurst *self, const GArray *times, guint count, gint64 window)
{
  const gint64 *time = (const gint64 *) times->data;
  guint first = self->next, last;
  gint64 loose;

  while (first + count <= times->len && time[first + count - 1] - time[first] > window)
    first++;
  if (first + count > times->len)
    return FALSE;

  last = first + count - 1;
  for (guint i = first + 1; i <= last && i + count <= times->len; i++)
    if (time[i + count - 1] - time[i] <= window)
      last = i + count - 1;
  self->next = last + 1;

  /* The windows at the edges of a dense burst also cover ordinary events before and after it.
   * Trim those. */
  loose = (time[last] - time[first]) / (last - first) * MAX_END_GAP;
  while (last - first >= count && time[first + 2] - time[first] > loose)
    first++;
  while (last - first >= count && time[last] - time[last - 2] > loose)
    last--;

  self->range = (WeftRange){ time[first], time[last] };
  self->count = last - first + 1;
  return TRUE;
}
