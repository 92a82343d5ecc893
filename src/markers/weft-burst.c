/* SPDX-License-Identifier: MIT */

#include "markers/weft-burst.h"

/* How many of the burst's own average intervals may part an end from the rest. */
#define LOOSEST_END 4

GArray *
weft_list_starts (const WeftTrackView *view, WeftRange range, gboolean only_migrations)
{
  GArray *starts = g_array_new (FALSE, FALSE, sizeof (gint64));
  WeftSweep sweep = weft_sweep (view, range, WEFT_GRAIN_ITEMS);
  WeftPiece piece;

  while (weft_sweep_next (&sweep, &piece))
    {
      WeftStateValue value = { piece.value };

      if (piece.range.start >= range.start
          && (only_migrations ? value.migrated : value.state == WEFT_STATE_RUNNING))
        g_array_append_val (starts, piece.range.start);
    }
  return starts;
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

  /* A dense burst also fills the windows that hold the ordinary times before and after it. */
  loose = (time[last] - time[first]) / (last - first) * LOOSEST_END;
  while (last - first >= count && time[first + 2] - time[first] > loose)
    first++;
  while (last - first >= count && time[last] - time[last - 2] > loose)
    last--;

  self->range = (WeftRange){ time[first], time[last] };
  self->count = last - first + 1;
  return TRUE;
}
