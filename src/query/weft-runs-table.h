/* SPDX-License-Identifier: MIT */

/* Any thread. Arguments are borrowed. */

#pragma once

#include "query/weft-table.h"

/* One cell of the row of a run on a CPU's track. */
WeftCell weft_run_get_cell (const WeftTrace *trace, const WeftSpan *run, guint column);
