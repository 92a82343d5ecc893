/* SPDX-License-Identifier: MIT */

/* Any thread. The caller owns the model, which holds a reference to its source. */

#pragma once

#include "query/weft-table-model.h"

/* The rows of an event model, with columns after its own for someone who reads them in order: the
 * time since the row before, the context, and the CPU's flags. The last two are not shown if the
 * trace does not seem to have them. It reads the file. */
WeftTableModel *weft_event_list_model_new (WeftTableModel *events);
