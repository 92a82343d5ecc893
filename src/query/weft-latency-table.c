/* SPDX-License-Identifier: MIT */

#include "analysis/waits/weft-latency.h"
#include "analysis/weft-facts.h"
#include "query/weft-table.h"

#include <glib/gi18n.h>

static const WeftTableColumn columns[] = {
  { "kind", N_ ("Wait After"), WEFT_CELL_TEXT },
  { "count", N_ ("Count"), WEFT_CELL_COUNT },
  { "min_ns", N_ ("Minimum"), WEFT_CELL_DURATION },
  { "mean_ns", N_ ("Mean"), WEFT_CELL_DURATION },
  { "p50_ns", N_ ("Median"), WEFT_CELL_DURATION },
  { "p99_ns", N_ ("P99"), WEFT_CELL_DURATION,
    .help = N_ ("99 in 100 waits were no longer than this") },
  { "max_ns", N_ ("Maximum"), WEFT_CELL_DURATION },
  { "open", N_ ("Unfinished"), WEFT_CELL_COUNT,
    .help = N_ ("Waits that were still open when the trace ended. They are not in the figures") },
  { "inexact", N_ ("Not Exact"), WEFT_CELL_COUNT,
    .help = N_ ("Waits in which events are missing. They are not in the figures") },
};

static GArray *
list_latencies (const WeftCursor *cursor)
{
  WeftLatencies latencies =
      weft_measure_latencies (cursor->trace, cursor->filter, WEFT_NO_THREAD, cursor->cancellable);

  return g_array_append_vals (g_array_new (FALSE, FALSE, sizeof (WeftLatency)), latencies.of_kind,
                              WEFT_N_CPU_WAIT_KINDS);
}

static gboolean
next (WeftCursor *cursor, WeftCell *row)
{
  WeftCpuWaitKind kind = (WeftCpuWaitKind) cursor->position;
  const WeftLatency *latency = weft_cursor_next_sum (cursor, list_latencies);

  if (latency == NULL)
    return FALSE;

  (row++)->text = weft_cpu_wait_kind_get_name (kind);
  (row++)->number = latency->count;
  (row++)->number = latency->shortest;
  (row++)->number = latency->mean;
  (row++)->number = latency->median;
  (row++)->number = latency->p99;
  (row++)->number = latency->longest;
  (row++)->number = latency->n_open;
  row->number = latency->n_unsure;
  cursor->subject = latency->worst;
  return TRUE;
}

const WeftTable weft_latency_table = {
  "latency", N_ ("How long threads waited for a CPU, after wake-ups and preemptions"),
  columns,   G_N_ELEMENTS (columns),
  next,      .get_caveat = weft_trace_get_caveat,
};
