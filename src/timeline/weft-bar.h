/* SPDX-License-Identifier: MIT */

/* Reduces a track to one colour and shape for each column of pixels. It makes one forward pass,
 * whose cost is bounded by the number of pixels.
 *
 * Any thread, but only one at a time for each layout. The caller owns the struct. */

#pragma once

#include "model/weft-span.h"
#include "timeline/weft-canvas.h"

/* An item that is wide enough for a label. */
typedef struct
{
  int start; /* columns, clipped to the strip */
  int end;
  gint64 time;
  WeftStateValue value;
} WeftWideItem;

typedef struct
{
  /* Given */
  const WeftTheme *theme;
  WeftRange range;
  const guint8 *blind; /* for each column: no state off a CPU can be exact there */
  WeftThreadId focus;  /* on a CPU, all other threads are dimmed; WEFT_NO_THREAD for none */
  int least_wide;      /* in columns */

  /* Filled in; the caller gives the strip its arrays and its length */
  WeftStrip strip;
  GArray *wide_items;

  /* Also given */
  gboolean is_band;        /* the lane is drawn in a CPU's band */
  gboolean doubts_off_cpu; /* no state off a CPU can be trusted anywhere, so they are all pale */
} WeftBar;

void weft_bar_lay_out (WeftBar *self, const WeftTrace *trace, WeftTrackId track);
