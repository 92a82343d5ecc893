/* SPDX-License-Identifier: MIT */

/* An append-only array of rows in an arena. Old rows are sealed: packed into blocks. The newest are
 * open: not packed yet, and still writable. All zeros is an empty column.
 *
 * One thread writes, and readers take no lock. Open rows are in a ring buffer that is reused, also
 * by other columns. So, as with a seqlock, a reader checks afterwards whether the row was sealed or
 * moved, and if so reads it again.
 *
 * The arena owns the rows. */

#pragma once

#include "store/weft-block.h"
#include "store/weft-column.h"

/* A ring starts small, because most threads are tiny. */
#define WEFT_FIRST_RING_BITS 4
#define WEFT_LARGEST_RING_BITS 8
/* Offsets are multiples of 16, which leaves room for the ring's size. */
#define WEFT_RING_BITS_MASK ((WeftOffset) 15)

typedef struct
{
  gint64 first_key; /* the first word of its first row */
  WeftOffset offset;
} WeftBlockEntry;

typedef struct
{
  _Atomic guint64 length;
  /* The ring's offset, with log2 of its capacity in the low bits. If those are 0 the column is
   * closed, and this is the offset of a block that holds all unsealed rows. */
  _Atomic WeftOffset ring;
  _Atomic guint64 n_rings; /* counts replacements, as an offset can be reused */
  /* For the writer only: the offset of the next row, and the length at which to make room again. */
  WeftOffset tail;
  guint64 limit;
  WeftColumn blocks; /* of WeftBlockEntry */
} WeftPackedColumn;

static inline guint64
weft_packed_column_length (const WeftPackedColumn *self)
{
  return atomic_load_explicit (&self->length, memory_order_acquire);
}

static inline guint64
weft_packed_column_count_sealed (const WeftPackedColumn *self)
{
  return weft_column_length (&self->blocks) * WEFT_BLOCK_ROWS;
}

/* The block that has the row, or NULL if the row is open. */
static inline const WeftBlock *
weft_packed_column_find_block (const WeftArena *arena, const WeftPackedColumn *self, guint64 index)
{
  if (index >= weft_packed_column_count_sealed (self))
    return NULL;
  return weft_arena_at (
      arena,
      weft_column_get (arena, &self->blocks, WeftBlockEntry, index / WEFT_BLOCK_ROWS)->offset);
}

static inline _Atomic guint64 *
weft_ring_get_row (const WeftArena *arena, WeftOffset ring, guint n_words, guint64 index)
{
  _Atomic guint64 *rows = weft_arena_at (arena, ring & ~WEFT_RING_BITS_MASK);

  return rows + (index & (((guint64) 1 << (ring & WEFT_RING_BITS_MASK)) - 1)) * n_words;
}

void weft_packed_column_read_open (const WeftArena *arena, const WeftPackedColumn *self,
                                   guint n_words, guint64 index, guint64 *row);

/* Copies a row that lies below the length. */
static inline void
weft_packed_column_read (const WeftArena *arena, const WeftPackedColumn *self, guint n_words,
                         guint64 index, guint64 *row)
{
  const WeftBlock *block = weft_packed_column_find_block (arena, self, index);

  if (block == NULL)
    {
      weft_packed_column_read_open (arena, self, n_words, index, row);
      return;
    }
  row[0] = weft_block_read_key (block, index % WEFT_BLOCK_ROWS);
  for (guint i = 1; i < n_words; i++)
    row[i] = weft_block_read (block, index % WEFT_BLOCK_ROWS, i);
}

/* The same, for its first word alone. */
guint64 weft_packed_column_read_key (const WeftArena *arena, const WeftPackedColumn *self,
                                     guint n_words, guint64 index);

/* Copies the rows from `index` up to the next multiple of WEFT_UNPACKED_ROWS or `length`. Each word
 * from `first_word` on goes to words[word][row % WEFT_UNPACKED_ROWS]. */
void weft_packed_column_unpack (const WeftArena *arena, const WeftPackedColumn *self, guint n_words,
                                guint first_word, guint64 index, guint64 length,
                                guint64 (*words)[WEFT_UNPACKED_ROWS]);

/* For a column whose first words rise, as gint64: how many of the first `length` lie below `key`.
 */
guint64 weft_packed_column_count_below (const WeftArena *arena, const WeftPackedColumn *self,
                                        guint n_words, guint64 length, gint64 key);

/* The rest is for the writer. */

/* NULL if the row can no longer be changed. */
static inline _Atomic guint64 *
weft_packed_column_get_open (const WeftArena *arena, const WeftPackedColumn *self, guint n_words,
                             guint64 index)
{
  return index >= weft_packed_column_count_sealed (self) && (self->ring & WEFT_RING_BITS_MASK) != 0
             ? weft_ring_get_row (arena, self->ring, n_words, index)
             : NULL;
}

/* Whether weft_packed_column_make_room() must be called before the next push. */
static inline gboolean
weft_packed_column_needs_room (const WeftPackedColumn *self)
{
  return atomic_load_explicit (&self->length, memory_order_relaxed) == self->limit;
}

/* Prepares the ring for more pushes. It must be called again at the latest when `n_open` rows are
 * open, which must be fewer than two blocks. It invalidates pointers to open rows. */
void weft_packed_column_make_room (WeftArena *arena, WeftPackedColumn *self, guint n_words,
                                   guint n_open);

/* Returns the new row. */
static inline _Atomic guint64 *
weft_packed_column_push (WeftArena *arena, WeftPackedColumn *self, guint n_words,
                         const guint64 *row)
{
  guint64 length = atomic_load_explicit (&self->length, memory_order_relaxed);
  _Atomic guint64 *open = weft_arena_at (arena, self->tail);

  self->tail += n_words * sizeof *row;
  for (guint i = 0; i < n_words; i++)
    atomic_store_explicit (&open[i], row[i], memory_order_release);
  atomic_store_explicit (&self->length, length + 1, memory_order_release);
  return open;
}

/* Packs the oldest WEFT_BLOCK_ROWS open rows. */
void weft_packed_column_seal (WeftArena *arena, WeftPackedColumn *self,
                              const WeftRowLayout *layout);

/* For rows that never change: pushes one, and seals each block as it fills. */
static inline void
weft_packed_column_append (WeftArena *arena, WeftPackedColumn *self, const WeftRowLayout *layout,
                           const guint64 *row)
{
  if (G_UNLIKELY (weft_packed_column_needs_room (self)))
    weft_packed_column_make_room (arena, self, layout->n_words, WEFT_BLOCK_ROWS);
  weft_packed_column_push (arena, self, layout->n_words, row);
  if (G_UNLIKELY (weft_packed_column_length (self) % WEFT_BLOCK_ROWS == 0))
    weft_packed_column_seal (arena, self, layout);
}

/* Packs the open rows too, for a column that is likely to get no more. A push opens it again. */
void weft_packed_column_close (WeftArena *arena, WeftPackedColumn *self,
                               const WeftRowLayout *layout);

/* Appends a block that was packed elsewhere. No row may be open. */
void weft_packed_column_append_block (WeftArena *arena, WeftPackedColumn *self, WeftOffset block);
