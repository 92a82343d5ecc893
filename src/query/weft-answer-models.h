/* SPDX-License-Identifier: MIT */

/* Table models of findings and of Why's explanations.
 *
 * Any thread. The caller owns each model, which holds a reference to its source. */

#pragma once

#include "analysis/markers/weft-findings.h"
#include "analysis/weft-why.h"
#include "query/weft-table-model.h"

WeftTableModel *weft_marker_model_new (WeftFindings *findings);
/* The steps in order of time, and their sums by reason, largest first. */
WeftTableModel *weft_step_model_new (WeftWhy *why);
WeftTableModel *weft_share_model_new (WeftWhy *why);
/* The same, and each thread's priority, by which an inversion shows. */
WeftTableModel *weft_share_model_new_with_priorities (WeftWhy *why);

/* Only the columns of those two. */
extern const WeftTable weft_markers_table;
extern const WeftTable weft_steps_table;
