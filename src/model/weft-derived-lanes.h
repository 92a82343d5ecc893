/* SPDX-License-Identifier: MIT */

/* Lanes that are added to a trace after loading, by any thread at any time. The trace copies the
 * arguments and owns the new lanes. */

#pragma once

#include "model/weft-lane.h"

typedef struct
{
  gint64 time;
  WeftNumber value;
} WeftCounterSample;

/* The samples are in the order of their times. */
gboolean weft_trace_derive_counter (WeftTrace *self, const char *name, const char *origin,
                                    const GArray *samples, WeftLaneId *lane, GError **error);

/* Of WeftLaneId: for each CPU, a lane for each of its interrupts and softirqs, named after it. The
 * first call makes them, so it may take long. The trace must be loaded. */
GArray *weft_trace_list_handler_lanes (WeftTrace *self, GError **error);
