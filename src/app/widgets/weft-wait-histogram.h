/* SPDX-License-Identifier: MIT */

/* How many waits for a CPU there were of each length and kind. The counts are on a logarithmic
 * scale, so that one long wait among a million short ones is seen.
 *
 * Main thread only. Arguments are borrowed. */

#pragma once

#include "analysis/waits/weft-wait-clusters.h"
#include "app/widgets/weft-chart.h"

#define WEFT_TYPE_WAIT_HISTOGRAM (weft_wait_histogram_get_type ())

G_DECLARE_FINAL_TYPE (WeftWaitHistogram, weft_wait_histogram, WEFT, WAIT_HISTOGRAM, WeftChart)

/* May be NULL. */
void weft_wait_histogram_show (WeftWaitHistogram *self, WeftWaitClusters *clusters);
