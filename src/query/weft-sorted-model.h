/* SPDX-License-Identifier: MIT */

/* Any thread. The caller owns the model, which holds a reference to its source. */

#pragma once

#include "query/weft-table-model.h"

/* The rows of `source` in another order, without a copy of them. Ties keep their order. NULL if it
 * is cancelled. */
WeftTableModel *weft_sorted_model_new (WeftTableModel *source, guint column, gboolean descending,
                                       GCancellable *cancellable);
