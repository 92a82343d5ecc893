/* SPDX-License-Identifier: MIT */

/* Sums of the items of tracks, which may come in several parts.
 *
 * Any thread, but only one at a time for each. */

#pragma once

#include "model/weft-span.h"

/* Starts zeroed. */
typedef struct
{
  gint64 time;
  gint64 count;   /* of items */
  gint64 longest; /* the most time that one item gave */
  WeftSubject worst;

  WeftSubject last;
  gint64 time_of_last;
} WeftTally;

/* An item's parts come one after another. Returns whether the item is now the longest. */
static inline gboolean
weft_tally_add (WeftTally *self, WeftTrackId track, const WeftPiece *item, gint64 time)
{
  WeftSubject subject = { WEFT_SUBJECT_SPAN, track, item->index, item->range.start };

  if (!weft_subject_equal (&subject, &self->last))
    {
      self->last = subject;
      self->time_of_last = 0;
      self->count++;
    }
  self->time = weft_add_times (self->time, time);
  self->time_of_last += time;
  if (self->time_of_last <= self->longest)
    return FALSE;
  self->longest = self->time_of_last;
  self->worst = subject;
  return TRUE;
}

/* The element of `array` that `places` has for `key`. A new one is appended if there is none, so
 * the array must clear its elements. */
static inline gpointer
weft_array_ensure (GArray *array, GHashTable *places, guint32 key)
{
  guint place = GPOINTER_TO_UINT (g_hash_table_lookup (places, GUINT_TO_POINTER (key)));

  if (place == 0)
    {
      place = g_array_set_size (array, array->len + 1)->len;
      g_hash_table_insert (places, GUINT_TO_POINTER (key), GUINT_TO_POINTER (place));
    }
  return array->data + (gsize) (place - 1) * g_array_get_element_size (array);
}
