/* SPDX-License-Identifier: MIT */

/* The flame graph of what changed between the samples of two traces, with its table of functions.
 * It is worked out when it is shown. Main thread only. Arguments are borrowed. */

#pragma once

#include "query/weft-comparison-model.h"

#include <adwaita.h>

#define WEFT_TYPE_FLAME_DIFFERENCE (weft_flame_difference_get_type ())

G_DECLARE_FINAL_TYPE (WeftFlameDifference, weft_flame_difference, WEFT, FLAME_DIFFERENCE, AdwBin)

/* Whether both of its traces have samples. */
gboolean weft_comparison_has_samples (const WeftComparison *comparison);

/* Once. The entry lives as long as the widget. */
void weft_flame_difference_set_search (WeftFlameDifference *self, GtkEditable *search);
/* May be NULL. */
void weft_flame_difference_set_comparison (WeftFlameDifference *self, WeftComparison *comparison);
/* That of the functions. May be NULL. */
WeftTableModel *weft_flame_difference_get_table (WeftFlameDifference *self);
