/* SPDX-License-Identifier: MIT */

/* Counters that are added to a trace after loading, made from the fields of its events. The trace
 * copies the arguments and owns the new lane. */

#pragma once

#include "model/weft-lane.h"

typedef struct
{
  gint64 time;
  WeftNumber value;
} WeftSample;

/* Any thread may add one at any time. The samples are in the order of their times. */
gboolean weft_trace_derive_counter (WeftTrace *self, const char *name, const char *origin,
                                    const GArray *samples, WeftLaneId *lane, GError **error);
