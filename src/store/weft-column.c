/* SPDX-License-Identifier: MIT */

#include "store/weft-column.h"

#include <string.h>

#define FIRST_DIRECTORY_LENGTH 4

void
weft_column_add_chunk (WeftArena *arena, WeftColumn *self, gsize item_size)
{
  WeftColumnPlace place = weft_column_locate (weft_column_length (self));
  WeftOffset directory = self->directory;
  gboolean full =
      place.chunk == 0
      || (place.chunk >= FIRST_DIRECTORY_LENGTH && (place.chunk & (place.chunk - 1)) == 0);

  if (full)
    {
      WeftOffset longer = weft_arena_alloc (arena, MAX (place.chunk * 2, FIRST_DIRECTORY_LENGTH)
                                                       * sizeof (WeftOffset));

      memcpy (weft_arena_at (arena, longer), weft_arena_at (arena, directory),
              place.chunk * sizeof (WeftOffset));
      directory = longer;
    }

  self->tail = weft_arena_alloc (arena, place.capacity * item_size);
  ((WeftOffset *) weft_arena_at (arena, directory))[place.chunk] = self->tail;
  atomic_store_explicit (&self->directory, directory, memory_order_release);
}

guint64
weft_column_count_below (const WeftArena *arena, const WeftColumn *self, guint64 length,
                         gsize item_size, gint64 key)
{
  guint64 low = 0;

  if (length == 0)
    return 0;
  /* Without a branch, which would be mispredicted every other time. */
  for (guint64 half; length > 1; length -= half)
    {
      half = length / 2;
      low += *(const gint64 *) weft_column_at (arena, self, low + half, item_size) < key ? half : 0;
    }
  return low + (*(const gint64 *) weft_column_at (arena, self, low, item_size) < key);
}
