/* SPDX-License-Identifier: MIT */

/* Queries that are saved in notes, as marker rules and as counter rows. Notes may come from
 * someone else, so these always run under a time limit.
 *
 * Any thread. The queries block. Arguments are borrowed. */

#pragma once

#include "analysis/markers/weft-markers.h"
#include "query/weft-table-model.h"

/* A kept counter's origin is this and then the query. */
#define WEFT_QUERY_ORIGIN "SQL query\n"

gboolean weft_result_can_be_markers (const WeftTableModel *result);
gboolean weft_result_can_be_counter (const WeftTableModel *result);

/* A WeftQueryFunc. */
gboolean weft_query_markers (WeftTrace *trace, const char *sql, WeftMarkerFunc func, gpointer data,
                             GCancellable *cancellable, GError **error);

gboolean weft_query_counter (WeftTrace *trace, const char *sql, WeftLaneId *lane,
                             GCancellable *cancellable, GError **error);
