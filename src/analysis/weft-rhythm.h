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
 * next start off, and is no break of the rhythm. */
gint64 weft_find_loop_period (const GArray *times, const GArray *ends);

typedef struct
{
  char *name; /* less any trailing number */
  gint64 period;
} WeftRhythm;

/* The plainly periodic slices, as WeftRhythm, the likeliest to be frames first. */
GArray *weft_find_rhythms (const WeftTrace *trace, GCancellable *cancellable);
