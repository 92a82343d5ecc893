/* SPDX-License-Identifier: MIT */

#include "weft-block-check.h"

#include "store/weft-packed-column.h"

typedef guint64 Row[WEFT_MAX_ROW_WORDS];

static guint64
take (WeftText *script, gsize n_bytes)
{
  guint64 value = 0;

  for (; n_bytes > 0 && script->length > 0; n_bytes--, *script = weft_text_after (*script, 1))
    value = value << 8 | (guchar) script->data[0];
  return value;
}

static void
assert_same_rows (const WeftArena *arena, const WeftPackedColumn *column, guint n_words,
                  const GArray *rows, gboolean rises)
{
  g_assert_cmpuint (weft_packed_column_length (column), ==, rows->len);
  for (guint i = 0, n_below = 0; i < rows->len; i++)
    {
      const guint64 *expected = g_array_index (rows, Row, i);
      guint64 unpacked[WEFT_MAX_ROW_WORDS][WEFT_UNPACKED_ROWS];
      Row row;

      weft_packed_column_unpack (arena, column, n_words, 0,
                                 i - i % 7 % (i % WEFT_UNPACKED_ROWS + 1), rows->len, unpacked);
      for (guint word = 0; word < n_words; word++)
        g_assert_cmpuint (unpacked[word][i % WEFT_UNPACKED_ROWS], ==, expected[word]);
      g_assert_cmpuint (weft_packed_column_read_key (arena, column, n_words, i), ==, expected[0]);

      weft_packed_column_read (arena, column, n_words, i, row);
      g_assert_cmpmem (row, n_words * sizeof *row, expected, n_words * sizeof *row);
      if (!rises)
        continue;
      n_below = g_array_index (rows, Row, n_below)[0] == row[0] ? n_below : i;
      g_assert_cmpuint (
          weft_packed_column_count_below (arena, column, n_words, rows->len, (gint64) row[0]), ==,
          n_below);
    }
}

void
weft_check_blocks (WeftText script)
{
  const gboolean has_avx2 = weft_has_avx2, has_fast_pdep = weft_has_fast_pdep;
  guint64 choices = take (&script, 1), masks[WEFT_MAX_ROW_WORDS];
  WeftRowLayout layout = { 1 + (guint) take (&script, 1) % WEFT_MAX_ROW_WORDS };
  gboolean rises = (choices & 1) != 0;
  g_autoptr (GArray) rows = g_array_new (FALSE, FALSE, sizeof (Row));
  WeftPackedColumn column = { 0 };
  WeftArena arena;
  Row row = { 0 };

  for (guint i = 0; i < layout.n_words; i++)
    {
      masks[i] = take (&script, 8) >> take (&script, 1) % 64;
      layout.biases[i] = i > 0 ? take (&script, 2) : 0;
      row[i] = take (&script, 7);
    }
  weft_has_avx2 = has_avx2 && (choices & 2) != 0;
  weft_has_fast_pdep = has_avx2 && (choices & 4) != 0;

  g_assert_true (weft_arena_init (&arena, NULL));
  while (script.length > 0)
    {
      guint64 step = take (&script, 1);

      for (guint i = 0; i < layout.n_words; i++)
        {
          guint64 bits = take (&script, 1) * G_GUINT64_CONSTANT (0x9e3779b97f4a7c15) & masks[i];

          row[i] = i == 0 && rises ? row[i] + (bits >> 24) : row[i] ^ bits;
        }
      weft_packed_column_append (&arena, &column, &layout, row);
      g_array_append_val (rows, row);
      if (step == 0)
        weft_packed_column_close (&arena, &column, &layout);
    }
  assert_same_rows (&arena, &column, layout.n_words, rows, rises);

  /* A cache entry may be read on another processor. */
  weft_has_avx2 = has_avx2 && !weft_has_avx2;
  weft_has_fast_pdep = has_avx2 && !weft_has_fast_pdep;
  weft_packed_column_close (&arena, &column, &layout);
  assert_same_rows (&arena, &column, layout.n_words, rows, rises);
  weft_has_avx2 = has_avx2;
  weft_has_fast_pdep = has_fast_pdep;
  weft_arena_clear (&arena);
}
