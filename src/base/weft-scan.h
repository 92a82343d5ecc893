/* SPDX-License-Identifier: MIT */

/* Scanning text many bytes at a time. Every x86-64 has SSE2; elsewhere, and near the end of a text,
 * these go byte by byte. */

#pragma once

#include <glib.h>
#include <string.h>

#ifdef __SSE2__
#include <emmintrin.h>
#endif

/* The first byte from `p` on that is one of three, or with `skips` that is none of them. `end` if
 * there is no such byte. Some of the three may be alike. */
G_ALWAYS_INLINE static inline const char *
weft_scan_bytes (const char *p, const char *end, gboolean skips, char a, char b, char c)
{
#ifdef __SSE2__
  for (; end - p >= (gssize) sizeof (__m128i); p += sizeof (__m128i))
    {
      __m128i bytes = _mm_loadu_si128 ((const __m128i *) p);
      __m128i is_among = _mm_cmpeq_epi8 (bytes, _mm_set1_epi8 (a));
      guint found;

      if (b != a)
        is_among |= _mm_cmpeq_epi8 (bytes, _mm_set1_epi8 (b));
      if (c != b)
        is_among |= _mm_cmpeq_epi8 (bytes, _mm_set1_epi8 (c));
      if ((found = (guint) _mm_movemask_epi8 (is_among) ^ (skips ? 0xffff : 0)) != 0)
        return p + __builtin_ctz (found);
    }
#endif

  while (p < end && (*p == a || *p == b || *p == c) == skips)
    p++;
  return p;
}

/* Takes the digits among the eight bytes at `p`, up to the first other byte. Returns how many. */
static inline guint
weft_scan_eight_digits (const char *p, guint64 *value)
{
  const guint64 ones = G_GUINT64_CONSTANT (0x0101010101010101);
  guint64 word, others;
  guint n_bits;

  memcpy (&word, p, sizeof word);
  word = GUINT64_FROM_LE (word) ^ ones * '0';
  others = ((word + ones * (0x80 - 10)) | word) & ones * 0x80;
  n_bits = others != 0 ? (guint) __builtin_ctzll (others) - 7 : 64;

  /* Each step joins neighbours: digits to pairs, those to fours, and those to the whole. */
  word <<= -n_bits % 64;
  word = (word * (10 << 8 | 1)) >> 8 & G_GUINT64_CONSTANT (0x00ff00ff00ff00ff);
  word = (word * (100 << 16 | 1)) >> 16 & G_GUINT64_CONSTANT (0x0000ffff0000ffff);
  *value = (word * (G_GUINT64_CONSTANT (10000) << 32 | 1)) >> 32;
  return n_bits / 8;
}
