/* SPDX-License-Identifier: MIT */

#include "base/weft-radix-sort.h"

/* Digits are bytes, which the processor loads without a shift or a mask. */
#define N_DIGITS 4

static inline guint8
get_digit (const WeftSortItem *item, guint digit)
{
  return ((const guint8 *) &item->key)[G_BYTE_ORDER == G_BIG_ENDIAN ? N_DIGITS - 1 - digit : digit];
}

WeftSortItem *
weft_radix_sort (WeftSortItem *items, WeftSortItem *spare, guint32 n, guint32 largest)
{
  for (guint digit = 0; digit < N_DIGITS && largest >> digit * 8 != 0; digit++)
    {
      guint32 places[G_MAXUINT8 + 1] = { 0 };
      WeftSortItem *sorted = spare;

#pragma GCC unroll 4
      for (const WeftSortItem *item = items; item < items + n; item++)
        places[get_digit (item, digit)]++;

      for (guint32 i = 0, n_below = 0; i < G_N_ELEMENTS (places); i++)
        {
          n_below += places[i];
          places[i] = n_below - places[i];
        }

#pragma GCC unroll 4
      for (const WeftSortItem *item = items; item < items + n; item++)
        sorted[places[get_digit (item, digit)]++] = *item;

      spare = items;
      items = sorted;
    }
  return items;
}
