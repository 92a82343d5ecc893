/* SPDX-License-Identifier: MIT */

/* Things that repeat at a steady period.
 *
 * Any thread. Arguments are borrowed, and the caller frees what is returned. */

#pragma once

#include "model/weft-trace.h"

#include <gio/gio.h>

/* The usual time between these gint64, which are in order, or 0 if it is not steady. */
gint64 weft_find_steady_period (const GArray *times);
/* Likewise for a loop whose work ended at each of `ends`. Work that outlasts the period puts the
 * next start off. That is no break of the rhythm if the start is on a later beat, or with
 * `may_drift`. */
gint64 weft_find_loop_period (const GArray *times, const GArray *ends, gboolean may_drift);

/* How far `interval` is from a whole number of periods. */
static inline gint64
weft_get_distance_from_beat (gint64 interval, gint64 period)
{
  return MIN (interval % period, period - interval % period);
}

static inline gboolean
weft_is_on_the_beat (gint64 interval, gint64 period)
{
  return weft_get_distance_from_beat (interval, period) <= period / 20;
}

typedef struct
{
  char *name; /* less any trailing number */
  gint64 period;
} WeftRhythm;

/* The plainly periodic slices, as WeftRhythm, the likeliest to be frames first. */
GArray *weft_find_rhythms (const WeftTrace *trace, GCancellable *cancellable);
