/* SPDX-License-Identifier: MIT */

/* Rows of up to three 64-bit words, packed. For each word a block keeps a base and a mask of the
 * bits that vary, and each row holds only those bits. Any word of any row is read in constant time.
 *
 * For example, the times 1000, 1008 and 1024 have the base 1000 and the mask 0x18: two bits a row.
 *
 * Each word has a column of its own. The rows take turns among four streams of bits, which are
 * interleaved 64 bits at a time, so that one vector instruction packs four rows.
 *
 * The arena owns the blocks. They never change, so any thread may read them. */

#pragma once

#include "store/weft-arena.h"
#include "store/weft-bits.h"
#include <string.h>

#define WEFT_BLOCK_ROWS 128
#define WEFT_MAX_BLOCK_ROWS (2 * WEFT_BLOCK_ROWS) /* for the last of a column */
#define WEFT_MAX_ROW_WORDS 3
#define WEFT_BLOCK_STREAMS 4
#define WEFT_UNPACKED_ROWS 32 /* at a time */

/* The first word packs best if it rises, as a time does. The others are taken as bit fields. */
typedef struct
{
  guint n_words;
  /* Added to a word before its bits are compared. It turns a field's "none", which is all ones,
   * into a small number like its other values. */
  guint64 biases[WEFT_MAX_ROW_WORDS];
} WeftRowLayout;

typedef struct
{
  guint16 starts[WEFT_MAX_ROW_WORDS]; /* of each column, in 64 bits from the start of the block */
  guint8 widths[WEFT_MAX_ROW_WORDS];

  struct
  {
    guint64 base;
    guint64 mask;
  } words[]; /* the columns follow */
} WeftBlock;

/* Any thread may call it. `rows` is read up to a multiple of WEFT_BLOCK_STREAMS rows. */
WeftOffset weft_block_pack (WeftArena *arena, const WeftRowLayout *layout, const guint64 *rows,
                            guint n_rows);

/* Puts one word of the rows from `first` to `end` into `words`, far more quickly than reading each.
 * Both are multiples of WEFT_BLOCK_STREAMS, at most WEFT_UNPACKED_ROWS apart. */
void weft_block_unpack (const WeftBlock *self, guint word, guint first, guint end, guint64 *words);

/* One word of all the rows of a block. */
typedef struct
{
  const guint64 *column;
  guint width;
  guint64 base;
  guint64 mask;
} WeftBlockWord;

static inline WeftBlockWord
weft_block_get_word (const WeftBlock *self, guint word)
{
  return (WeftBlockWord){ (const guint64 *) self + self->starts[word], self->widths[word],
                          self->words[word].base, self->words[word].mask };
}

/* The row's bits are the lowest `width` of these. */
static inline guint64
weft_block_word_read_bits (const WeftBlockWord *self, guint row)
{
  const guint64 *stream = self->column + row % WEFT_BLOCK_STREAMS;
  gsize first = (gsize) (row / WEFT_BLOCK_STREAMS) * self->width;
  gsize last = first + self->width - (self->width > 0);

  return stream[first / 64 * WEFT_BLOCK_STREAMS] >> first % 64
         | stream[last / 64 * WEFT_BLOCK_STREAMS] << 1 << ~first % 64;
}

static inline guint64
weft_block_word_read (const WeftBlockWord *self, guint row)
{
  return self->base + weft_bits_deposit (weft_block_word_read_bits (self, row), self->mask);
}

static inline guint64
weft_block_read (const WeftBlock *self, guint row, guint word)
{
  WeftBlockWord reader = weft_block_get_word (self, word);

  return weft_block_word_read (&reader, row);
}

/* The first word's mask has no holes, which makes it quicker to read. */
static inline guint64
weft_block_read_key (const WeftBlock *self, guint row)
{
  WeftBlockWord keys = weft_block_get_word (self, 0);

  return keys.base
         + (weft_block_word_read_bits (&keys, row) * (keys.mask & -keys.mask) & keys.mask);
}
