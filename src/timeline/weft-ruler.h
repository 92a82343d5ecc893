/* SPDX-License-Identifier: MIT */

/* Where a ruler's ticks go and what they say. The digits that all ticks share are given once, as
 * the base, so labels stay short at any zoom.
 *
 * Any thread. Arguments are borrowed. */

#pragma once

#include "base/weft-time.h"

typedef struct
{
  gint64 base;
  gint64 step;
  gint64 first; /* the first tick in the range */
  gint64 scale; /* chooses the labels' unit */
  WeftClock clock;
} WeftRuler;

WeftRuler weft_ruler_for (WeftRange range, int width, WeftClock clock);
/* "4.5 s +", or nothing if the base is 0. */
WeftLabel weft_ruler_format_base (const WeftRuler *self);
WeftLabel weft_ruler_format_tick (const WeftRuler *self, gint64 time);
