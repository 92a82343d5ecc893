/* SPDX-License-Identifier: MIT */

/* An append-only array in an arena. Items never move, so readers need no lock: whatever lies below
 * the length that they loaded is complete. All zeros is an empty column.
 *
 * Chunks start at 4 items and double after every fourth, up to a limit, which wastes at most a
 * fifth of a column and still finds an item with one count of leading zeros.
 *
 * One thread at a time may append. The arena owns the items. */

#pragma once

#include "store/weft-arena.h"

#include <stdatomic.h>

#define WEFT_COLUMN_FIRST_CHUNK_BITS 2
#define WEFT_COLUMN_LARGEST_CHUNK_BITS 14
#define WEFT_COLUMN_BIAS (4 << WEFT_COLUMN_FIRST_CHUNK_BITS)

typedef struct
{
  _Atomic guint64 length;
  _Atomic WeftOffset directory; /* of chunks; replaced by a longer copy when it is full */
  WeftOffset tail;              /* just past the last item; the writer's alone */
} WeftColumn;

typedef struct
{
  guint chunk;
  guint64 slot;
  guint64 capacity;
} WeftColumnPlace;

static inline WeftColumnPlace
weft_column_locate (guint64 index)
{
  guint64 biased = index + WEFT_COLUMN_BIAS;
  guint bits = MIN (61 - (guint) __builtin_clzll (biased), WEFT_COLUMN_LARGEST_CHUNK_BITS);
  guint64 capacity = (guint64) 1 << bits;

  return (WeftColumnPlace){ (bits - WEFT_COLUMN_FIRST_CHUNK_BITS) * 4 + (guint) (biased >> bits)
                                - 4,
                            biased & (capacity - 1), capacity };
}

static inline guint64
weft_column_length (const WeftColumn *self)
{
  return atomic_load_explicit (&self->length, memory_order_acquire);
}

static inline void *
weft_column_at (const WeftArena *arena, const WeftColumn *self, guint64 index, gsize item_size)
{
  WeftColumnPlace place = weft_column_locate (index);
  WeftOffset directory = atomic_load_explicit (&self->directory, memory_order_acquire);
  const WeftOffset *chunk = weft_arena_at (arena, directory + place.chunk * sizeof *chunk);

  return weft_arena_at (arena, *chunk + place.slot * item_size);
}

void weft_column_add_chunk (WeftArena *arena, WeftColumn *self, gsize item_size);

/* The zeroed place of the next item. Readers see it after weft_column_publish(). */
static inline void *
weft_column_prepare (WeftArena *arena, WeftColumn *self, gsize item_size)
{
  guint64 length = atomic_load_explicit (&self->length, memory_order_relaxed);

  if (G_UNLIKELY (length % (1 << WEFT_COLUMN_FIRST_CHUNK_BITS) == 0
                  && weft_column_locate (length).slot == 0))
    weft_column_add_chunk (arena, self, item_size);
  /* Many columns grow at once, more than the hardware prefetcher can follow. */
  __builtin_prefetch (weft_arena_at (arena, self->tail + 2 * WEFT_CACHE_LINE), 1);
  self->tail += item_size;
  return weft_arena_at (arena, self->tail - item_size);
}

static inline void
weft_column_publish (WeftColumn *self)
{
  atomic_store_explicit (&self->length,
                         atomic_load_explicit (&self->length, memory_order_relaxed) + 1,
                         memory_order_release);
}

#define weft_column_get(arena, column, Type, index)                                                \
  ((Type *) weft_column_at (arena, column, index, sizeof (Type)))

#define weft_column_append(arena, column, Type, ...)                                               \
  (*(Type *) weft_column_prepare (arena, column, sizeof (Type)) = __VA_ARGS__,                     \
   weft_column_publish (column))

/* For a column whose items start with a gint64 in rising order: how many of the first `length`
 * lie below `key`. */
guint64 weft_column_count_below (const WeftArena *arena, const WeftColumn *self, guint64 length,
                                 gsize item_size, gint64 key);
