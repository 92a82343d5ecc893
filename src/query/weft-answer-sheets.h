/* SPDX-License-Identifier: MIT */

/* Findings and explanations, as sheets. */

#pragma once

#include "analysis/markers/weft-findings.h"
#include "analysis/weft-why.h"
#include "query/weft-sheet.h"

WeftSheet *weft_marker_sheet_new (WeftFindings *findings);
/* The steps in order of time, and their sums by reason, largest first. */
WeftSheet *weft_step_sheet_new (WeftWhy *why);
WeftSheet *weft_share_sheet_new (WeftWhy *why);

/* Only the columns of those two. */
extern const WeftTable weft_markers_table;
extern const WeftTable weft_steps_table;
