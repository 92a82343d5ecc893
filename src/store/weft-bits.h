/* SPDX-License-Identifier: MIT */

/* What the processor can do, and scattering bits over a mask: x86's PDEP, with a portable path. */

#pragma once

#include <glib.h>

/* Both are set before main(). A test may clear them. */
extern G_GNUC_INTERNAL gboolean weft_has_avx2; /* and BMI2 */
extern G_GNUC_INTERNAL gboolean weft_has_fast_pdep;

/* For a function that may be called only if `weft_has_avx2` is set. */
#ifdef __x86_64__
#define WEFT_TARGET_AVX2 __attribute__ ((target ("avx2,bmi,bmi2,lzcnt,popcnt")))
#else
#define WEFT_TARGET_AVX2
#endif

/* The lowest run of ones in a mask. */
typedef struct
{
  guint64 bits;
  guint shift;
  guint length;
} WeftBitRun;

/* `mask` is not 0. */
static inline WeftBitRun
weft_bits_take_run (guint64 *mask)
{
  guint64 bits = *mask & ~(*mask + (*mask & -*mask));
  guint shift = (guint) __builtin_ctzll (bits);

  *mask ^= bits;
  return (WeftBitRun){ bits, shift, 64 - (guint) __builtin_clzll (bits) - shift };
}

/* Takes as many of the low bits of `bits` as the mask has, and ignores the rest. */
static inline guint64
weft_bits_deposit (guint64 bits, guint64 mask)
{
  guint64 word = 0;

#ifdef __x86_64__
  /* In assembly, because an intrinsic cannot be inlined into code that is built for any processor.
   */
  if (weft_has_fast_pdep)
    {
      __asm__ __volatile__("pdep %2, %1, %0" : "=r"(word) : "r"(bits), "r"(mask));
      return word;
    }
#endif

  for (guint n_taken = 0; mask != 0;)
    {
      WeftBitRun run = weft_bits_take_run (&mask);

      word |= bits >> n_taken << run.shift & run.bits;
      n_taken += run.length;
    }
  return word;
}
