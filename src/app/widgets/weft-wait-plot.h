/* SPDX-License-Identifier: MIT */

/* Waits for a CPU as points: across by when they began, and up by their length.
 *
 * Main thread only. Arguments are borrowed. */

#pragma once

#include "analysis/waits/weft-wait-clusters.h"
#include "app/widgets/weft-chart.h"

#define WEFT_TYPE_WAIT_PLOT (weft_wait_plot_get_type ())

G_DECLARE_FINAL_TYPE (WeftWaitPlot, weft_wait_plot, WEFT, WAIT_PLOT, WeftChart)

/* May be NULL. */
void weft_wait_plot_show (WeftWaitPlot *self, WeftWaitClusters *clusters);

/* The plot's legend also serves other charts. The graph's own two colours are too alike for dots.
 */
static inline WeftColor
weft_wait_plot_get_color (const WeftTheme *theme, WeftCpuWaitKind kind)
{
  return kind == WEFT_CPU_WAIT_WAKEUP ? theme->accent : theme->states[WEFT_STATE_PREEMPTED];
}
