/* SPDX-License-Identifier: MIT */

#include "query/weft-table.h"

#include <glib/gi18n.h>

static const WeftTableColumn columns[] = {
  { "module", N_ ("Module"), WEFT_CELL_TEXT },
  { "function", N_ ("Function"), WEFT_CELL_TEXT },
  { "mean_ns", N_ ("Mean Time"), WEFT_CELL_DURATION },
};

static int
compare_longest_first (gconstpointer a, gconstpointer b)
{
  return WEFT_COMPARE (((const WeftCallMean *) b)->mean, ((const WeftCallMean *) a)->mean);
}

static gboolean
next (WeftCursor *cursor, WeftCell *row)
{
  const WeftCallMean *call;

  if (cursor->summed == NULL)
    g_array_sort (cursor->summed = weft_trace_list_call_means (cursor->trace),
                  compare_longest_first);
  if (cursor->position >= cursor->summed->len)
    return FALSE;

  call = &g_array_index (cursor->summed, WeftCallMean, cursor->position++);
  (row++)->text = weft_trace_get_string (cursor->trace, call->module);
  (row++)->text = weft_trace_get_string (cursor->trace, call->function);
  row->number = call->mean;
  return TRUE;
}

const WeftTable weft_call_means_table = {
  "stats", N_ ("The mean time of each function, from a DTrace log’s STATS"), columns,
  G_N_ELEMENTS (columns), next
};
