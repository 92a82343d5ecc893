/* SPDX-License-Identifier: MIT */

#include "base/weft-packed-column.h"

G_STATIC_ASSERT (1 << WEFT_LARGEST_RING_BITS == 2 * WEFT_BLOCK_ROWS);

#define N_RING_SIZES (WEFT_LARGEST_RING_BITS - WEFT_FIRST_RING_BITS + 1)

G_STATIC_ASSERT (N_RING_SIZES *WEFT_MAX_ROW_WORDS <= WEFT_N_FREE_LISTS);

/* The block that has the row, and the index of its first row. NULL if the row is in the ring. */
static inline const WeftBlock *
locate (const WeftArena *arena, const WeftPackedColumn *self, guint64 index, WeftOffset *ring,
        guint64 *first)
{
  *ring = self->ring;
  *first = weft_packed_column_count_sealed (self);
  if (index < *first)
    {
      *first = index - index % WEFT_BLOCK_ROWS;
      return weft_packed_column_find_block (arena, self, index);
    }
  /* The two must be of one moment. */
  if (self->ring != *ring)
    return locate (arena, self, index, ring, first);
  return (*ring & WEFT_RING_BITS_MASK) == 0 ? weft_arena_at (arena, *ring) : NULL;
}

static inline gboolean
is_ring_unchanged (const WeftPackedColumn *self, WeftOffset ring, guint64 n_sealed)
{
  return self->ring == ring && weft_packed_column_count_sealed (self) == n_sealed;
}

guint64
weft_packed_column_read_key (const WeftArena *arena, const WeftPackedColumn *self, guint n_words,
                             guint64 index)
{
  WeftOffset ring;
  guint64 first, key;

  do
    {
      const WeftBlock *block = locate (arena, self, index, &ring, &first);

      if (block != NULL)
        return weft_block_read_key (block, (guint) (index - first));
      key = *weft_ring_get_row (arena, ring, n_words, index);
    }
  while (!is_ring_unchanged (self, ring, first));
  return key;
}

void
weft_packed_column_read_open (const WeftArena *arena, const WeftPackedColumn *self, guint n_words,
                              guint64 index, guint64 *row)
{
  const WeftBlock *block;
  WeftOffset ring;
  guint64 first;

  do
    {
      block = locate (arena, self, index, &ring, &first);
      for (guint i = 0; i < n_words; i++)
        row[i] = block != NULL ? weft_block_read (block, (guint) (index - first), i)
                               : weft_ring_get_row (arena, ring, n_words, index)[i];
    }
  while (block == NULL && !is_ring_unchanged (self, ring, first));
}

void
weft_packed_column_unpack (const WeftArena *arena, const WeftPackedColumn *self, guint n_words,
                           guint64 index, guint64 length, guint64 (*words)[WEFT_UNPACKED_ROWS])
{
  guint64 start = index - index % WEFT_BLOCK_STREAMS, first;
  guint64 end = MIN ((index | (WEFT_UNPACKED_ROWS - 1)) + 1, length);
  guint64 padded_end = end + -end % WEFT_BLOCK_STREAMS;
  const WeftBlock *block;
  WeftOffset ring;

  do
    {
      block = locate (arena, self, index, &ring, &first);
      for (guint i = 0; i < n_words && block != NULL; i++)
        weft_block_unpack (block, i, (guint) (start - first), (guint) (padded_end - first),
                           &words[i][start % WEFT_UNPACKED_ROWS]);
      for (guint64 row = index; row < end && block == NULL; row++)
        for (guint i = 0; i < n_words; i++)
          words[i][row % WEFT_UNPACKED_ROWS] = weft_ring_get_row (arena, ring, n_words, row)[i];
    }
  while (block == NULL && !is_ring_unchanged (self, ring, first));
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
  WeftOffset ring;
  guint64 first;
  const WeftBlock *block = locate (arena, self, length - 1, &ring, &first);

  if (block != NULL && first == low)
    return low + count_below_in_block (block, (guint) (length - low), key);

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
