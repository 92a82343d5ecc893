/* SPDX-License-Identifier: MIT */

#include "store/weft-packed-column.h"

G_STATIC_ASSERT (1 << WEFT_LARGEST_RING_BITS == 2 * WEFT_BLOCK_ROWS);

#define N_RING_SIZES (WEFT_LARGEST_RING_BITS - WEFT_FIRST_RING_BITS + 1)

G_STATIC_ASSERT (N_RING_SIZES *WEFT_MAX_ROW_WORDS <= WEFT_N_FREE_LISTS);

/* A snapshot of where a row is stored. */
typedef struct
{
  const WeftBlock *block; /* NULL if the row was in the ring */
  guint64 first;          /* the index of the first row of the block, or of the open ones */
  WeftOffset ring;
  guint64 n_rings;
} Place;

static inline Place
locate (const WeftArena *arena, const WeftPackedColumn *self, guint64 index)
{
  Place place = { .n_rings = self->n_rings };

  do
    {
      place.ring = self->ring;
      place.first = weft_packed_column_count_sealed (self);
      if (index < place.first)
        return (Place){ weft_packed_column_find_block (arena, self, index),
                        index - index % WEFT_BLOCK_ROWS };
    }
  while (self->ring != place.ring);

  if ((place.ring & WEFT_RING_BITS_MASK) == 0)
    place.block = weft_arena_at (arena, place.ring);
  return place;
}

/* Whether what was read there may have been written over meanwhile. */
static inline gboolean
is_stale (const WeftPackedColumn *self, const Place *place)
{
  return place->block == NULL
         && (self->n_rings != place->n_rings
             || weft_packed_column_count_sealed (self) != place->first);
}

guint64
weft_packed_column_read_key (const WeftArena *arena, const WeftPackedColumn *self, guint n_words,
                             guint64 index)
{
  Place place;
  guint64 key;

  do
    {
      place = locate (arena, self, index);
      key = place.block != NULL ? weft_block_read_key (place.block, (guint) (index - place.first))
                                : *weft_ring_get_row (arena, place.ring, n_words, index);
    }
  while (is_stale (self, &place));
  return key;
}

void
weft_packed_column_read_open (const WeftArena *arena, const WeftPackedColumn *self, guint n_words,
                              guint64 index, guint64 *row)
{
  Place place;

  do
    {
      place = locate (arena, self, index);
      for (guint i = 0; i < n_words; i++)
        row[i] = place.block != NULL
                     ? weft_block_read (place.block, (guint) (index - place.first), i)
                     : weft_ring_get_row (arena, place.ring, n_words, index)[i];
    }
  while (is_stale (self, &place));
}

void
weft_packed_column_unpack (const WeftArena *arena, const WeftPackedColumn *self, guint n_words,
                           guint first_word, guint64 index, guint64 length,
                           guint64 (*words)[WEFT_UNPACKED_ROWS])
{
  guint64 start = index - index % WEFT_BLOCK_STREAMS;
  guint64 end = MIN ((index | (WEFT_UNPACKED_ROWS - 1)) + 1, length);
  guint64 padded_end = end + -end % WEFT_BLOCK_STREAMS;
  Place place;

  do
    {
      place = locate (arena, self, index);
      for (guint i = first_word; i < n_words && place.block != NULL; i++)
        weft_block_unpack (place.block, i, (guint) (start - place.first),
                           (guint) (padded_end - place.first),
                           &words[i][start % WEFT_UNPACKED_ROWS]);
      for (guint64 row = index; row < end && place.block == NULL; row++)
        for (guint i = first_word; i < n_words; i++)
          words[i][row % WEFT_UNPACKED_ROWS] =
              weft_ring_get_row (arena, place.ring, n_words, row)[i];
    }
  while (is_stale (self, &place));
}

static guint
count_below_in_block (const WeftBlock *block, guint length, gint64 key)
{
  guint low = 0;

  for (guint half; length > 1; length -= half)
    {
      half = length / 2;
      low += (gint64) weft_block_read_key (block, low + half) < key ? half : 0;
    }
  return low + ((gint64) weft_block_read_key (block, low) < key);
}

/* Among the rows from `low` on, which were all open a moment ago. */
static guint64
count_below_open (const WeftArena *arena, const WeftPackedColumn *self, guint n_words, guint64 low,
                  guint64 length, gint64 key)
{
  Place place = locate (arena, self, length - 1);

  if (place.block != NULL && place.first == low)
    return low + count_below_in_block (place.block, (guint) (length - low), key);

  while (low < length)
    {
      guint64 middle = low + (length - low) / 2;

      if ((gint64) weft_packed_column_read_key (arena, self, n_words, middle) < key)
        low = middle + 1;
      else
        length = middle;
    }
  return low;
}

guint64
weft_packed_column_count_below (const WeftArena *arena, const WeftPackedColumn *self, guint n_words,
                                guint64 length, gint64 key)
{
  guint64 n_blocks =
      MIN (weft_column_length (&self->blocks), (length + WEFT_BLOCK_ROWS - 1) / WEFT_BLOCK_ROWS);
  guint64 n_below =
      weft_column_count_below (arena, &self->blocks, n_blocks, sizeof (WeftBlockEntry), key);
  guint64 low = 0;

  if (n_below > 0)
    {
      low = (n_below - 1) * WEFT_BLOCK_ROWS;
      low += count_below_in_block (weft_packed_column_find_block (arena, self, low),
                                   (guint) MIN (length - low, WEFT_BLOCK_ROWS), key);
    }
  return low < n_blocks * WEFT_BLOCK_ROWS || low == length
             ? low
             : count_below_open (arena, self, n_words, low, length, key);
}

static guint
get_free_list (guint n_words, guint bits)
{
  return (n_words - 1) * N_RING_SIZES + bits - WEFT_FIRST_RING_BITS;
}

static void
replace_ring (WeftArena *arena, WeftPackedColumn *self, guint n_words, WeftOffset ring)
{
  WeftOffset old = atomic_exchange (&self->ring, ring);

  self->n_rings++;

  if ((old & WEFT_RING_BITS_MASK) != 0)
    weft_arena_recycle (arena, get_free_list (n_words, old & WEFT_RING_BITS_MASK),
                        old & ~WEFT_RING_BITS_MASK);
}

static void
resize_ring (WeftArena *arena, WeftPackedColumn *self, guint n_words, guint bits)
{
  WeftOffset ring = bits
                    | weft_arena_alloc_from (arena, get_free_list (n_words, bits),
                                             n_words * sizeof (guint64) << bits);
  guint64 row[WEFT_MAX_ROW_WORDS];

  for (guint64 index = weft_packed_column_count_sealed (self); index < self->length; index++)
    {
      const _Atomic guint64 *old = weft_packed_column_get_open (arena, self, n_words, index);
      _Atomic guint64 *new = weft_ring_get_row (arena, ring, n_words, index);

      if (old == NULL)
        weft_packed_column_read_open (arena, self, n_words, index, row);
      for (guint i = 0; i < n_words; i++)
        atomic_store_explicit (&new[i], old != NULL ? old[i] : row[i], memory_order_release);
    }
  replace_ring (arena, self, n_words, ring);
}

void
weft_packed_column_make_room (WeftArena *arena, WeftPackedColumn *self, guint n_words, guint n_open)
{
  guint64 length = self->length, last_slot;
  guint bits = self->ring & WEFT_RING_BITS_MASK;

  if (bits == 0 || (bits < WEFT_LARGEST_RING_BITS && length >> bits != 0))
    resize_ring (arena, self, n_words,
                 bits = length == 0 ? WEFT_FIRST_RING_BITS
                        : bits == 0 ? WEFT_LARGEST_RING_BITS
                                    : MIN (bits + 2, WEFT_LARGEST_RING_BITS));

  last_slot = ((guint64) 1 << bits) - 1;
  self->tail = (self->ring - bits) + (length & last_slot) * n_words * sizeof (guint64);
  self->limit = MIN ((length | last_slot) + 1, weft_packed_column_count_sealed (self) + n_open);
}

void
weft_packed_column_close (WeftArena *arena, WeftPackedColumn *self, const WeftRowLayout *layout)
{
  guint64 first = weft_packed_column_count_sealed (self);
  guint n_rows = (guint) (self->length - first), n_words = layout->n_words;
  guint64 rows[WEFT_MAX_BLOCK_ROWS * WEFT_MAX_ROW_WORDS];

  if (n_rows == 0 || (self->ring & WEFT_RING_BITS_MASK) == 0)
    return;

  /* The last row stands in for those that the block is padded with. */
  for (guint row = 0; row < n_rows || row % WEFT_BLOCK_STREAMS != 0; row++)
    {
      const _Atomic guint64 *open =
          weft_ring_get_row (arena, self->ring, n_words, first + MIN (row, n_rows - 1));

      for (guint i = 0; i < n_words; i++)
        rows[row * n_words + i] = atomic_load_explicit (&open[i], memory_order_relaxed);
    }
  self->limit = self->length;
  replace_ring (arena, self, n_words, weft_block_pack (arena, layout, rows, n_rows));
}

static void
add_entry (WeftArena *arena, WeftPackedColumn *self, WeftOffset block)
{
  weft_column_append (
      arena, &self->blocks, WeftBlockEntry,
      (WeftBlockEntry){ (gint64) weft_block_read_key (weft_arena_at (arena, block), 0), block });
}

void
weft_packed_column_seal (WeftArena *arena, WeftPackedColumn *self, const WeftRowLayout *layout)
{
  add_entry (
      arena, self,
      weft_block_pack (arena, layout,
                       (const guint64 *) weft_packed_column_get_open (
                           arena, self, layout->n_words, weft_packed_column_count_sealed (self)),
                       WEFT_BLOCK_ROWS));
}

void
weft_packed_column_append_block (WeftArena *arena, WeftPackedColumn *self, WeftOffset block)
{
  g_assert (self->length == weft_packed_column_count_sealed (self));

  add_entry (arena, self, block);
  self->limit = self->length + WEFT_BLOCK_ROWS;
  atomic_store_explicit (&self->length, self->limit, memory_order_release);
}
