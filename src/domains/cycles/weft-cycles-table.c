/* SPDX-License-Identifier: MIT */

/* Each cycle, and each thread's period, jitter and misses. */

#include "analysis/weft-priority.h"
#include "domains/cycles/weft-cycles-domain.h"
#include "query/weft-table.h"

#include <glib/gi18n.h>

static const WeftTableColumn columns[] = {
  { "tid", NULL, WEFT_CELL_ID },
  { "start_ns", N_ ("Start"), WEFT_CELL_TIME },
  { "end_ns", NULL, WEFT_CELL_TIME },
  { "period_ns", N_ ("Period"), WEFT_CELL_DURATION },
  { "late_ns", N_ ("Late By"), WEFT_CELL_DURATION },
  { "thread", N_ ("Thread"), WEFT_CELL_TEXT },
  { "duration_ns", N_ ("Duration"), WEFT_CELL_DURATION, .leads = TRUE },
  { "latency_ns", N_ ("Latency"), WEFT_CELL_DURATION },
  { "late", NULL, WEFT_CELL_BOOLEAN },
};

static gboolean
next (WeftCursor *cursor, WeftCell *row)
{
  const WeftCycle *cycle = weft_cursor_next_slice_row (cursor, &weft_cycles_domain);

  if (cycle == NULL)
    return FALSE;

  (row++)->number = weft_trace_get_tid (cursor->trace, cycle->row.thread);
  (row++)->number = cycle->row.range.start;
  (row++)->number = cycle->row.range.end;
  (row++)->number = cycle->period;
  (row++)->number = weft_cycle_get_lateness (cycle);
  (row++)->text = weft_cursor_name_thread (cursor, cycle->row.thread);
  (row++)->number = weft_range_length (cycle->row.range);
  (row++)->number = cycle->latency;
  row->number = weft_cycle_get_lateness (cycle) > 0;
  return TRUE;
}

const WeftTable weft_cycles_table = {
  "cycles", N_ ("Each activation of a thread that keeps a rhythm"), columns, G_N_ELEMENTS (columns),
  next,
};

static const WeftTableColumn total_columns[] = {
  { "tid", NULL, WEFT_CELL_ID },
  { "thread", N_ ("Thread"), WEFT_CELL_TEXT },
  { "class", N_ ("Class"), WEFT_CELL_TEXT },
  { "period_ns", N_ ("Period"), WEFT_CELL_DURATION },
  { "jitter_ns", N_ ("Jitter"), WEFT_CELL_DURATION },
  { "cycles", N_ ("Cycles"), WEFT_CELL_COUNT },
  { "misses", N_ ("Misses"), WEFT_CELL_COUNT },
  { "max_ns", N_ ("Longest"), WEFT_CELL_DURATION },
};

/* How far from one period after the last a cycle began. */
static gint64
get_jitter (const WeftCycle *cycle)
{
  return cycle->interval > 0 ? ABS (cycle->interval - cycle->period) : 0;
}

static int
compare_by_thread (gconstpointer first, gconstpointer second)
{
  const WeftCycle *a = *(const WeftCycle *const *) first, *b = *(const WeftCycle *const *) second;

  return a->row.thread != b->row.thread ? WEFT_COMPARE (a->row.thread, b->row.thread)
                                        : WEFT_COMPARE (get_jitter (a), get_jitter (b));
}

static gboolean
next_total (WeftCursor *cursor, WeftCell *row)
{
  const WeftCycle **cycles, *longest;
  guint n = 0, n_misses = 0;

  if (cursor->summed == NULL)
    cursor->summed = weft_cursor_sort_slice_rows (cursor, &weft_cycles_domain, compare_by_thread);
  if (cursor->track == cursor->summed->len)
    return FALSE;

  cycles = &g_array_index (cursor->summed, const WeftCycle *, cursor->track);
  for (longest = cycles[0];
       cursor->track < cursor->summed->len && cycles[n]->row.thread == longest->row.thread;
       cursor->track++, n++)
    {
      n_misses += weft_cycle_get_lateness (cycles[n]) > 0;
      if (weft_range_length (cycles[n]->row.range) > weft_range_length (longest->row.range))
        longest = cycles[n];
    }

  cursor->subject = weft_slice_row_get_subject (&longest->row);
  (row++)->number = weft_trace_get_tid (cursor->trace, longest->row.thread);
  (row++)->text = weft_cursor_name_thread (cursor, longest->row.thread);
  (row++)->text = weft_cursor_keep (
      cursor, g_strdup (weft_format_priority (cursor->trace, weft_thread_find_priority (
                                                                 cursor->trace, longest->row.thread,
                                                                 longest->row.range.start))
                            .text));
  (row++)->number = longest->period;
  (row++)->number = get_jitter (cycles[weft_percentile_index (n, 99)]);
  (row++)->number = n;
  (row++)->number = n_misses;
  row->number = weft_range_length (longest->row.range);
  return TRUE;
}

const WeftTable weft_cycle_totals_table = {
  "cycle-totals", N_ ("For each thread that keeps a rhythm, its period, jitter and misses"),
  total_columns,  G_N_ELEMENTS (total_columns),
  next_total,
};
