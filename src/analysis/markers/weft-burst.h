/* SPDX-License-Identifier: MIT */

/* Finds bursts: ranges of time in which some event is unusually frequent.
 *
 * Any thread. Arguments are borrowed, and the caller frees what is returned. */

#pragma once

#include "model/weft-state.h"

/* Starts zeroed. */
typedef struct
{
  WeftRange range;
  guint count;
  guint next; /* where the search goes on */
} WeftBurst;

/* When each of a track's runs or slices starts, as gint64. */
GArray *weft_list_starts (const WeftTrackView *view, WeftRange range, gboolean only_migrations);

/* Finds the next stretch of `times` in which every one is among `count` within `window`. */
gboolean weft_burst_find_next (WeftBurst *self, const GArray *times, guint count, gint64 window);
