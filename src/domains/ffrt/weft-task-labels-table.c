/* SPDX-License-Identifier: MIT */

#include "domains/ffrt/weft-ffrt-domain.h"
#include "domains/ffrt/weft-task-statistics.h"
#include "query/weft-table.h"

#include <glib/gi18n.h>

typedef struct
{
  WeftThreadId longest; /* the task that ran longest */
  gint64 n_tasks, n_blocks, n_by_fate[WEFT_FATE_NEVER_FINISHED + 1];
  gint64 on_cpu, execution, max_execution, wait, max_ready;
} Label;

static const WeftTableColumn columns[] = {
  { "pid", N_ ("PID"), WEFT_CELL_ID },
  { "label", N_ ("Label"), WEFT_CELL_TEXT },
  { "tasks", N_ ("Tasks"), WEFT_CELL_COUNT },
  { "on_cpu_ns", N_ ("On a CPU"), WEFT_CELL_DURATION },
  { "execution_ns", N_ ("Execution"), WEFT_CELL_DURATION },
  { "mean_execution_ns", N_ ("Mean"), WEFT_CELL_DURATION },
  { "max_execution_ns", N_ ("Longest"), WEFT_CELL_DURATION },
  { "wait_ns", N_ ("Waiting"), WEFT_CELL_DURATION },
  { "max_ready_ns", N_ ("Longest Ready"), WEFT_CELL_DURATION },
  { "blocks", N_ ("Blocks"), WEFT_CELL_COUNT },
  { "never_ready", N_ ("Never Ready"), WEFT_CELL_COUNT },
  { "never_ran", N_ ("Never Ran"), WEFT_CELL_COUNT },
  { "never_finished", N_ ("Never Finished"), WEFT_CELL_COUNT },
};

static void
add_task (Label *self, const WeftTrace *trace, WeftThreadId task)
{
  WeftTaskStatistics measured = weft_task_measure (trace, task, NULL);

  if (self->n_tasks++ == 0 || measured.execution > self->max_execution)
    self->longest = task;
  self->n_blocks += weft_trace_get_task (trace, task)->n_block_marks;
  self->n_by_fate[weft_task_get_fate (trace, task)]++;
  self->on_cpu = weft_add_times (self->on_cpu, measured.on_cpu);
  self->execution = weft_add_times (self->execution, measured.execution);
  self->wait = weft_add_times (self->wait, measured.wait);
  self->max_execution = MAX (self->max_execution, measured.execution);
  self->max_ready = MAX (self->max_ready, measured.longest_ready);
}

static GArray *
sum_labels (WeftCursor *cursor)
{
  g_autoptr (GHashTable) places = g_hash_table_new (NULL, NULL);
  GArray *labels = g_array_new (FALSE, TRUE, sizeof (Label));

  for (WeftThreadId task; (task = weft_cursor_next_task (cursor)) != WEFT_NO_THREAD;)
    {
      gpointer key = GUINT_TO_POINTER (weft_trace_get_task (cursor->trace, task)->first_of_label);
      guint place = GPOINTER_TO_UINT (g_hash_table_lookup (places, key));

      if (place == 0)
        g_hash_table_insert (
            places, key,
            GUINT_TO_POINTER (place = g_array_set_size (labels, labels->len + 1)->len));
      add_task (&g_array_index (labels, Label, place - 1), cursor->trace, task);
    }
  return labels;
}

static gboolean
next (WeftCursor *cursor, WeftCell *row)
{
  const Label *label;

  if (cursor->summed == NULL)
    cursor->summed = sum_labels (cursor);
  if (cursor->position >= cursor->summed->len)
    return FALSE;

  label = &g_array_index (cursor->summed, Label, cursor->position++);
  (row++)->number = weft_trace_get_thread_pid (cursor->trace, label->longest);
  (row++)->text = weft_trace_get_thread_name (cursor->trace, label->longest, WEFT_TIME_MAX);
  (row++)->number = label->n_tasks;
  (row++)->number = label->on_cpu;
  (row++)->number = label->execution;
  (row++)->number = label->execution / label->n_tasks;
  (row++)->number = label->max_execution;
  (row++)->number = label->wait;
  (row++)->number = label->max_ready;
  (row++)->number = label->n_blocks;
  for (WeftTaskFate fate = WEFT_FATE_NEVER_READY; fate <= WEFT_FATE_NEVER_FINISHED; fate++)
    (row++)->number = label->n_by_fate[fate];
  cursor->subject = (WeftSubject){ WEFT_SUBJECT_TRACK, { WEFT_TRACK_THREAD, label->longest } };
  return TRUE;
}

const WeftTable weft_task_labels_table = {
  "task-labels", N_ ("FFRT tasks summed by process and label"),
  columns,       G_N_ELEMENTS (columns),
  next,          .get_caveat = weft_ffrt_get_caveat,
};
