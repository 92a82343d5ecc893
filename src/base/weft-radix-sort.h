/* SPDX-License-Identifier: MIT */

/* A stable sort whose time does not depend on how many sorted runs the input has. The caller owns
 * both arrays. Any thread may call it. */

#pragma once

#include <glib.h>

typedef struct
{
  guint32 key;
  guint32 value;
} WeftSortItem;

/* No key may be above `largest`. `spare` has room for `n` items too. Returns whichever of the two
 * arrays has the result. */
WeftSortItem *weft_radix_sort (WeftSortItem *items, WeftSortItem *spare, guint32 n,
                               guint32 largest);
