/* SPDX-License-Identifier: MIT */

/* How a thread or a CPU spent a range of time.
 *
 * Any thread. Arguments are borrowed. */

#pragma once

#include "model/weft-span.h"

typedef struct
{
  WeftStateSummary sum;
  gboolean has_peak;
  gboolean peak_is_exact; /* and the range does not cut it */
  WeftSpan peak;          /* a thread's longest wait, or a CPU's longest run */
} WeftStatistics;

/* FALSE if the track has nothing in the range: the thread did not exist then. Also for a counter.
 */
gboolean weft_statistics_measure (const WeftTrace *trace, WeftTrackId track, WeftRange range,
                                  WeftStatistics *statistics);

/* How much of `range`, which lies within one of the lane's slices, no deeper slice covers. */
gint64 weft_slice_measure_self (const WeftTrace *trace, const WeftLane *lane, WeftRange range);

/* For each of `n` equal parts of the trace, how much of all CPUs' time was spent running, from 0
 * to 1. In a trace with no runs it is the number of events, relative to the fullest part. */
void weft_statistics_measure_activity (const WeftTrace *trace, WeftRange range, float *activity,
                                       guint n);
