/* SPDX-License-Identifier: MIT */

#include "analysis/waits/weft-wait-course.h"
#include "analysis/weft-idle-time.h"
#include "query/weft-table.h"

#include <glib/gi18n.h>

#define WAITS_OF_EACH_KIND 100
#define EXACT 15

static const WeftTableColumn columns[] = {
  { "tid", NULL, WEFT_CELL_ID },
  { "thread", N_ ("Thread"), WEFT_CELL_TEXT },
  { "wait_ns", N_ ("Wait"), WEFT_CELL_DURATION, EXACT },
  { "kind", N_ ("After"), WEFT_CELL_TEXT },
  { "open", N_ ("Unfinished"), WEFT_CELL_BOOLEAN,
    .help = N_ ("The thread still waited when the trace ended") },
  { "target_cpu", N_ ("Target CPU"), WEFT_CELL_ID,
    .help = N_ ("The CPU for which it queued first") },
  { "moves", N_ ("Moves"), WEFT_CELL_COUNT,
    .help = N_ ("How often it migrated to another CPU’s queue as it waited") },
  { "cpu", N_ ("Ran On"), WEFT_CELL_ID },
  { "holder_tid", NULL, WEFT_CELL_ID },
  { "holder", N_ ("Mostly Behind"), WEFT_CELL_TEXT,
    .help = N_ ("The thread or interrupt that had the CPU for longest") },
  { "idle_ns", N_ ("Its CPU Idle"), WEFT_CELL_DURATION },
  { "others_idle_ns", N_ ("Other CPUs Idle"), WEFT_CELL_DURATION,
    .help = N_ ("The idle time of all other CPUs together. The trace does not say whether the "
                "thread was allowed on them") },
  { "previous_cpu", N_ ("Ran Before On"), WEFT_CELL_ID },
  { "start_ns", N_ ("Start"), WEFT_CELL_TIME },
  { "end_ns", NULL, WEFT_CELL_TIME },
  [EXACT] = { "exact", NULL, WEFT_CELL_BOOLEAN },
};

typedef struct
{
  WeftCpuWait wait;
  gint64 all_idle;
} Case;

static GArray *
list_cases (const WeftCursor *cursor)
{
  g_autoptr (GArray) waits = weft_list_worst_cpu_waits (cursor->trace, cursor->filter,
                                                        WAITS_OF_EACH_KIND, cursor->cancellable);
  g_autoptr (GArray) ranges = g_array_new (FALSE, FALSE, sizeof (WeftRange));
  g_autoptr (GArray) idle = NULL;
  GArray *cases = g_array_new (FALSE, FALSE, sizeof (Case));

  for (guint i = 0; i < waits->len; i++)
    g_array_append_val (ranges, g_array_index (waits, WeftCpuWait, i).range);
  idle = weft_trace_sum_idle_time (cursor->trace, ranges);
  for (guint i = 0; i < waits->len; i++)
    g_array_append_vals (
        cases, &(Case){ g_array_index (waits, WeftCpuWait, i), g_array_index (idle, gint64, i) },
        1);
  return cases;
}

static gint64
to_cell (guint cpu)
{
  return cpu != WEFT_NO_CPU ? cpu : WEFT_UNKNOWN;
}

static gboolean
next (WeftCursor *cursor, WeftCell *row)
{
  const WeftTrace *trace = cursor->trace;
  const Case *own = weft_cursor_next_sum (cursor, list_cases);
  const WeftCpuWait *wait;
  WeftWaitCourse course;
  WeftThreadId holder;

  if (own == NULL)
    return FALSE;

  wait = &own->wait;
  course = weft_cpu_wait_follow (wait, trace);
  holder = course.holder.kind == WEFT_OCCUPANT_THREAD ? course.holder.id : WEFT_NO_THREAD;
  (row++)->number = weft_trace_get_tid (trace, wait->thread);
  (row++)->text = weft_cursor_name_thread (cursor, wait->thread);
  (row++)->number = weft_range_length (wait->range);
  (row++)->text = weft_cpu_wait_kind_get_name (wait->kind);
  (row++)->number = wait->certainty == WEFT_CPU_WAIT_OPEN;
  (row++)->number = to_cell (course.first_cpu);
  (row++)->number = course.n_moves;
  (row++)->number = to_cell (course.cpu_after);
  (row++)->number = weft_trace_get_tid (trace, holder);
  (row++)->text = holder != WEFT_NO_THREAD ? weft_cursor_name_thread (cursor, holder)
                                           : weft_occupant_get_name (&course.holder, trace);
  (row++)->number = wait->cpu != WEFT_NO_CPU ? course.idle : WEFT_UNKNOWN;
  (row++)->number = wait->cpu != WEFT_NO_CPU ? MAX (own->all_idle - course.idle, 0) : WEFT_UNKNOWN;
  (row++)->number = to_cell (course.cpu_before);
  (row++)->number = wait->range.start;
  (row++)->number = wait->range.end;
  row->number = wait->certainty == WEFT_CPU_WAIT_EXACT;
  cursor->subject = weft_cpu_wait_get_subject (wait);
  return TRUE;
}

const WeftTable weft_worst_waits_table = {
  "worst-waits", N_ ("The longest waits for a CPU, also those that never ended"),
  columns,       G_N_ELEMENTS (columns),
  next,          .get_caveat = weft_trace_get_waits_caveat,
};
