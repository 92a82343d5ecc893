/* SPDX-License-Identifier: MIT */

#pragma once

#include "analysis/flame/weft-flame.h"
#include "query/weft-table-model.h"

/* A flame graph from the bottom up: a row for each function, the heaviest first, or what grew most.
 * The `index` of a row's subject is its function. `chosen` has a flag for each function, or is NULL
 * for all. Any thread may call it, and it may take a while. */
WeftTableModel *weft_function_model_new (WeftFlame *flame, const guint8 *chosen);
