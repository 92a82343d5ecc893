/* SPDX-License-Identifier: MIT */

/* Converts times between clocks, using the trace's clock snapshots. It copies the readings. One
 * thread at a time may change it. */

#pragma once

#include <glib.h>

#define WEFT_CLOCK_REAL_TIME 1
#define WEFT_CLOCK_MONOTONIC 3
#define WEFT_CLOCK_BOOT 6

typedef struct _WeftClocks WeftClocks;

typedef struct
{
  guint32 clock; /* from weft_clocks_number() */
  gint64 time;
} WeftClockReading;

WeftClocks *weft_clocks_new (void);
void weft_clocks_free (WeftClocks *self);

/* `key` is any number that tells one clock from the others. */
guint32 weft_clocks_number (WeftClocks *self, guint64 key);

void weft_clocks_add_snapshot (WeftClocks *self, const WeftClockReading *readings, guint n);

/* After the last snapshot. */
void weft_clocks_set_target (WeftClocks *self, guint32 clock);

/* FALSE, with the time as it was, if no snapshots lead from the clock to the target. */
gboolean weft_clocks_convert (const WeftClocks *self, guint32 clock, gint64 *time);
