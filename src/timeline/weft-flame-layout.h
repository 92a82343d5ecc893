/* SPDX-License-Identifier: MIT */

/* Where a flame graph's boxes go, and their colours. Callers are above what they called, and the
 * heaviest come first. Any thread may call these. */

#pragma once

#include "analysis/flame/weft-flame.h"
#include "timeline/weft-theme.h"

#define WEFT_FLAME_ROW_HEIGHT 18

typedef struct
{
  guint32 node;
  guint row;
  double x, width;
} WeftFlameBox;

/* Of WeftFlameBox, row by row and from the left. `zoomed` is the node that takes the whole width;
 * its nearest callers are above it. Boxes too narrow to see are left out. */
GArray *weft_flame_lay_out (const WeftFlame *flame, guint32 zoomed, double width);

WeftColor weft_flame_get_color (const WeftFlame *flame, guint32 node, const WeftTheme *theme);
