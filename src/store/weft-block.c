/* SPDX-License-Identifier: MIT */

#include "store/weft-block.h"

#define MOST_QUADS (WEFT_UNPACKED_ROWS / WEFT_BLOCK_STREAMS)

/* One word of four rows. The compiler turns these into whatever vectors the processor has. */
typedef guint64 Quad __attribute__ ((vector_size (WEFT_BLOCK_STREAMS * sizeof (guint64))));

typedef Quad Column[WEFT_MAX_BLOCK_ROWS / WEFT_BLOCK_STREAMS];

/* Fills `values` with one word of each row, and returns the bits in which they differ. */
G_ALWAYS_INLINE static inline guint64
take_word (const guint64 *rows, gsize n_words, gsize n_quads, guint64 added, Quad *values)
{
  guint64 first = rows[0] + added;
  Quad varying = { 0 };

#pragma GCC unroll 2
  for (gsize i = 0; i < n_quads; i++, rows += WEFT_BLOCK_STREAMS * n_words)
    {
      values[i] = (Quad){ rows[0], rows[n_words], rows[2 * n_words], rows[3 * n_words] } + added;
      varying |= values[i] ^ first;
    }
  return varying[0] | varying[1] | varying[2] | varying[3];
}

/* Moves the bits of the mask together, and clears the rest. */
G_ALWAYS_INLINE static inline void
extract_bits (const Quad *restrict values, gsize n_quads, guint64 mask, Quad *restrict extracted)
{
  WeftBitRun run = weft_bits_take_run (&mask);

#pragma GCC unroll 4
  for (gsize i = 0; i < n_quads; i++)
    extracted[i] = (values[i] & run.bits) >> run.shift;

  for (guint width = run.length; mask != 0; width += run.length)
    {
      run = weft_bits_take_run (&mask);
#pragma GCC unroll 4
      for (gsize i = 0; i < n_quads; i++)
        extracted[i] |= (values[i] & run.bits) >> (run.shift - width);
    }
}

G_ALWAYS_INLINE static inline void
write_column (const Quad *values, gsize n_quads, guint width, guint64 *out)
{
  Quad pending = { 0 };
  guint n_pending = 0;

#pragma GCC unroll 4
  for (const Quad *value = values; value < values + n_quads; value++)
    {
      pending |= *value << n_pending;
      if ((n_pending += width) < 64)
        continue;
      memcpy (out, &pending, sizeof pending);
      out += WEFT_BLOCK_STREAMS;
      n_pending -= 64;
      pending = *value >> 1 >> (width - n_pending - 1);
    }
  if (n_pending > 0)
    memcpy (out, &pending, sizeof pending);
}

static inline guint64
fill_holes (guint64 mask)
{
  return mask != 0 ? G_MAXUINT64 >> __builtin_clzll (mask) & -(mask & -mask) : 0;
}

G_ALWAYS_INLINE static inline WeftOffset
pack (WeftArena *arena, const WeftRowLayout *layout, guint n_words, const guint64 *rows,
      gsize n_quads)
{
  Column values[WEFT_MAX_ROW_WORDS], extracted;
  guint64 masks[WEFT_MAX_ROW_WORDS];
  WeftBlock head = { 0 }, *self;
  gsize size = (sizeof head + n_words * sizeof *head.words) / sizeof (guint64);
  WeftOffset offset;

  for (guint i = 0; i < n_words; i++)
    {
      masks[i] =
          take_word (rows + i, n_words, n_quads, i == 0 ? -rows[0] : layout->biases[i], values[i]);
      masks[i] = i == 0 ? fill_holes (masks[i]) : masks[i];
      head.widths[i] = (guint8) __builtin_popcountll (masks[i]);
      /* Readers also load from a column of width 0, so point it at the block's header. */
      head.starts[i] = masks[i] != 0 ? (guint16) size : 0;
      size += (n_quads * head.widths[i] + 63) / 64 * WEFT_BLOCK_STREAMS;
    }

  offset = weft_arena_alloc (arena, size * sizeof (guint64));
  self = memcpy (weft_arena_at (arena, offset), &head, sizeof head);
  for (guint i = 0; i < n_words; i++)
    {
      self->words[i].base =
          i == 0 ? rows[0] : ((rows[i] + layout->biases[i]) & ~masks[i]) - layout->biases[i];
      if ((self->words[i].mask = masks[i]) == 0)
        continue;
      extract_bits (values[i], n_quads, masks[i], extracted);
      write_column (extracted, n_quads, head.widths[i], (guint64 *) self + head.starts[i]);
    }
  return offset;
}

/* The loops are compiled for each number of words. */
G_ALWAYS_INLINE static inline WeftOffset
pack_any (WeftArena *arena, const WeftRowLayout *layout, const guint64 *rows, gsize n_quads)
{
  return layout->n_words == 1   ? pack (arena, layout, 1, rows, n_quads)
         : layout->n_words == 2 ? pack (arena, layout, 2, rows, n_quads)
                                : pack (arena, layout, 3, rows, n_quads);
}

WEFT_TARGET_AVX2 static WeftOffset
pack_with_avx2 (WeftArena *arena, const WeftRowLayout *layout, const guint64 *rows, gsize n_quads)
{
  return pack_any (arena, layout, rows, n_quads);
}

WeftOffset
weft_block_pack (WeftArena *arena, const WeftRowLayout *layout, const guint64 *rows, guint n_rows)
{
  gsize n_quads = (n_rows + WEFT_BLOCK_STREAMS - 1) / WEFT_BLOCK_STREAMS;

  g_assert (n_rows > 0 && n_rows <= WEFT_MAX_BLOCK_ROWS);
  return weft_has_avx2 ? pack_with_avx2 (arena, layout, rows, n_quads)
                       : pack_any (arena, layout, rows, n_quads);
}

G_ALWAYS_INLINE static inline void
unpack (WeftBlockWord word, gsize first_quad, gsize n_quads, guint64 *words)
{
  Quad bits[MOST_QUADS] = { 0 }, values[MOST_QUADS] = { 0 };

  n_quads = MIN (n_quads, MOST_QUADS);
#pragma GCC unroll 8
  for (gsize i = 0; i < n_quads; i++)
    {
      gsize first = (first_quad + i) * word.width, last = first + word.width - (word.width > 0);
      Quad low, high;

      memcpy (&low, word.column + first / 64 * WEFT_BLOCK_STREAMS, sizeof low);
      memcpy (&high, word.column + last / 64 * WEFT_BLOCK_STREAMS, sizeof high);
      bits[i] = low >> first % 64 | high << 1 << ~first % 64;
      values[i] = (Quad){ 0 } + word.base;
    }

  for (guint n_taken = 0; word.mask != 0;)
    {
      WeftBitRun run = weft_bits_take_run (&word.mask);

#pragma GCC unroll 8
      for (gsize i = 0; i < n_quads; i++)
        values[i] += bits[i] << (run.shift - n_taken) & run.bits;
      n_taken += run.length;
    }
#pragma GCC unroll 8
  for (gsize i = 0; i < n_quads; i++)
    memcpy (words + i * WEFT_BLOCK_STREAMS, &values[i], sizeof *values);
}

WEFT_TARGET_AVX2 static void
unpack_with_avx2 (const WeftBlockWord *word, gsize first_quad, gsize n_quads, guint64 *words)
{
  /* With this number known, the compiler keeps them in registers. */
  if (n_quads == MOST_QUADS)
    unpack (*word, first_quad, MOST_QUADS, words);
  else
    unpack (*word, first_quad, n_quads, words);
}

void
weft_block_unpack (const WeftBlock *self, guint word, guint first, guint end, guint64 *words)
{
  WeftBlockWord reader = weft_block_get_word (self, word);
  gsize first_quad = first / WEFT_BLOCK_STREAMS, n_quads = (end - first) / WEFT_BLOCK_STREAMS;

  if (weft_has_avx2)
    unpack_with_avx2 (&reader, first_quad, n_quads, words);
  else
    unpack (reader, first_quad, n_quads, words);
}
