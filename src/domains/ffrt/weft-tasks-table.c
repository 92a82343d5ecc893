/* SPDX-License-Identifier: MIT */

#include "domains/ffrt/weft-ffrt-domain.h"
#include "domains/ffrt/weft-task-statistics.h"
#include "query/weft-table.h"

#include <glib/gi18n.h>

static const WeftTableColumn columns[] = {
  { "pid", N_ ("PID"), WEFT_CELL_ID },
  { "gid", N_ ("GID"), WEFT_CELL_ID },
  { "label", N_ ("Task"), WEFT_CELL_TEXT },
  { "submit_ns", N_ ("Submitted"), WEFT_CELL_TIME },
  { "finish_ns", N_ ("Finished"), WEFT_CELL_TIME },
  { "on_cpu_ns", N_ ("On a CPU"), WEFT_CELL_DURATION, .leads = TRUE },
  { "execution_ns", N_ ("Execution"), WEFT_CELL_DURATION, .leads = TRUE },
  { "wait_ns", N_ ("Waiting"), WEFT_CELL_DURATION, .leads = TRUE },
  { "max_ready_ns", N_ ("Longest Ready"), WEFT_CELL_DURATION, .leads = TRUE },
  { "blocks", N_ ("Blocks"), WEFT_CELL_COUNT, .leads = TRUE },
  { "outcome", N_ ("Outcome"), WEFT_CELL_TEXT, .leads = TRUE },
  { "first_ready_ns", N_ ("First Ready"), WEFT_CELL_TIME },
  { "first_run_ns", N_ ("First Run"), WEFT_CELL_TIME },
  { "submit_to_ready_ns", N_ ("Submit to Ready"), WEFT_CELL_DURATION },
  { "ready_to_run_ns", N_ ("Ready to Run"), WEFT_CELL_DURATION },
  { "run_to_finish_ns", N_ ("Run to Finish"), WEFT_CELL_DURATION },
  { "lost_mark", N_ ("Lost a Mark"), WEFT_CELL_BOOLEAN },
  { "workers", N_ ("Workers"), WEFT_CELL_TEXT },
};

static char *
dup_tids (const WeftTrace *trace, const GArray *threads)
{
  GString *tids = g_string_new (NULL);

  for (guint i = 0; i < threads->len; i++)
    g_string_append_printf (
        tids, "%s%d", i > 0 ? " " : "",
        (int) weft_trace_get_tid (trace, g_array_index (threads, WeftThreadId, i)));
  return g_string_free (tids, tids->len == 0);
}

static gboolean
next (WeftCursor *cursor, WeftCell *row)
{
  const WeftTrace *trace = cursor->trace;
  g_autoptr (GArray) workers = g_array_new (FALSE, FALSE, sizeof (WeftThreadId));
  WeftThreadId id = weft_cursor_next_task (cursor);
  const WeftTask *task = weft_trace_get_task (trace, id);
  WeftTaskStatistics measured;

  if (task == NULL)
    return FALSE;

  measured = weft_task_measure (trace, id, workers);
  (row++)->number = weft_trace_get_thread_pid (trace, id);
  (row++)->number = task->gid;
  (row++)->text = weft_trace_get_thread_name (trace, id, WEFT_TIME_MAX);
  (row++)->number = task->submit;
  (row++)->number = task->finish;
  (row++)->number = measured.on_cpu;
  (row++)->number = measured.execution;
  (row++)->number = measured.wait;
  (row++)->number = measured.longest_ready;
  (row++)->number = task->n_block_marks;
  (row++)->text = weft_task_fate_get_name (weft_task_get_fate (trace, id));
  (row++)->number = task->first_ready;
  (row++)->number = task->first_run;
  (row++)->number = measured.submit_to_ready;
  (row++)->number = measured.ready_to_run;
  (row++)->number = measured.run_to_finish;
  (row++)->number = measured.lost_mark;
  row->text = weft_cursor_keep (cursor, dup_tids (trace, workers));
  cursor->subject = measured.longest_ready > 0
                        ? weft_subject_of_span (&measured.longest_ready_span)
                        : (WeftSubject){ WEFT_SUBJECT_TRACK, { WEFT_TRACK_THREAD, id } };
  return TRUE;
}

const WeftTable weft_tasks_table = {
  "tasks",
  N_ ("Each FFRT task, and what became of it"),
  columns,
  G_N_ELEMENTS (columns),
  next,
  .keys = { .pid = "pid", "gid" },
  .get_caveat = weft_ffrt_get_caveat,
};
