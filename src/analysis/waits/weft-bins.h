/* SPDX-License-Identifier: MIT */

/* A scale of durations that fits some data, cut into bins at round numbers. It is linear if the
 * data lie within a factor of ten, and otherwise logarithmic. Any thread may call these. */

#pragma once

#include "base/weft-time.h"

#define WEFT_MAX_BINS 64

typedef struct
{
  guint n; /* at least 1 */
  gboolean is_logarithmic;
  gint64 edges[WEFT_MAX_BINS + 1]; /* a bin includes its first edge and not its second */
} WeftBins;

/* Every duration from `shortest` to `longest` has a bin. `shortest_positive` is where a logarithmic
 * scale starts, whose first bin then reaches down to 0 if it must. */
WeftBins weft_bins_fit (gint64 shortest, gint64 shortest_positive, gint64 longest);
/* The nearest bin, for a duration that has none. */
guint weft_bins_find (const WeftBins *self, gint64 duration);
/* From 0 to 1, where all bins are equally wide. */
double weft_bins_locate (const WeftBins *self, gint64 duration);
/* Of gint64: the round durations to label, if there is room for about `most`. The caller frees it.
 */
GArray *weft_bins_list_ticks (const WeftBins *self, guint most);
