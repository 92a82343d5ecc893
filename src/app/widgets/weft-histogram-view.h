/* SPDX-License-Identifier: MIT */

/* One distribution of durations as bars, or two side by side. Both axes are logarithmic, so that
 * one long wait among a million short ones is seen.
 *
 * Main thread only. Arguments are borrowed. */

#pragma once

#include "analysis/compare/weft-distribution.h"

#include <adwaita.h>

#define WEFT_TYPE_HISTOGRAM_VIEW (weft_histogram_view_get_type ())

G_DECLARE_FINAL_TYPE (WeftHistogramView, weft_histogram_view, WEFT, HISTOGRAM_VIEW, AdwBin)

/* Two are a before and an after. With none, only the title is shown. */
void weft_histogram_view_show (WeftHistogramView *self, const char *title,
                               const WeftHistogram *histograms, guint count, WeftClock clock);
