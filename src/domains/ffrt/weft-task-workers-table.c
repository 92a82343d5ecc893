/* SPDX-License-Identifier: MIT */

/* The threads of each process that has tasks, and the sums of its workers and of the others. */

#include "domains/ffrt/weft-ffrt-domain.h"
#include "model/weft-task.h"
#include "query/weft-table.h"

#include <glib/gi18n.h>
#include <math.h>

#define MAX_LISTED_CPUS 32

typedef struct
{
  WeftProcessId process;
  WeftThreadId thread; /* WEFT_NO_THREAD for a sum */
  gboolean is_worker;
  gint64 n_threads, running, turns;
  gint64 left_as[WEFT_N_STATES];
  gint64 by_cpu[MAX_LISTED_CPUS];
  guint sums; /* where its process's two sums are */
} Entry;

static const WeftTableColumn columns[] = {
  { "pid", N_ ("PID"), WEFT_CELL_ID },
  { "tid", N_ ("TID"), WEFT_CELL_ID },
  { "name", N_ ("Thread"), WEFT_CELL_TEXT },
  { "is_worker", N_ ("Worker"), WEFT_CELL_BOOLEAN },
  { "threads", N_ ("Threads"), WEFT_CELL_COUNT },
  { "running_ns", N_ ("Running"), WEFT_CELL_DURATION },
  { "running_percent", N_ ("Share"), WEFT_CELL_PERCENT },
  { "switches", N_ ("Switches"), WEFT_CELL_COUNT },
  { "switches_percent", N_ ("Share"), WEFT_CELL_PERCENT },
  { "mean_turn_ns", N_ ("Mean Turn"), WEFT_CELL_DURATION },
  { "left_preempted", N_ ("Left Preempted"), WEFT_CELL_COUNT },
  { "left_sleeping", N_ ("Left Sleeping"), WEFT_CELL_COUNT },
  { "left_blocked", N_ ("Left Blocked"), WEFT_CELL_COUNT },
  { "by_cpu", N_ ("By CPU"), WEFT_CELL_TEXT },
};

static void
measure (Entry *self, const WeftTrace *trace, WeftThreadId thread, WeftRange range)
{
  WeftTrackView states = weft_trace_view_thread (trace, thread);
  WeftRangeIter iter = weft_range_iter (&states, range, WEFT_RESOLUTION_ITEMS);
  gboolean was_running = FALSE;
  WeftPiece piece;

  self->n_threads++;
  while (weft_range_iter_next (&iter, &piece))
    {
      WeftStateValue value = { piece.value };
      gint64 time = MIN (piece.range.end, range.end) - MAX (piece.range.start, range.start);

      if (was_running && value.state != WEFT_STATE_GONE)
        self->left_as[value.state]++;
      if (!(was_running =
                value.state == WEFT_STATE_RUNNING && weft_range_overlaps (piece.range, range)))
        continue;
      self->running = weft_add_times (self->running, time);
      self->turns++;
      if (value.of_thread.cpu < MAX_LISTED_CPUS)
        self->by_cpu[value.of_thread.cpu] += time;
    }
}

static GArray *
list_entries (const WeftCursor *cursor)
{
  const WeftTrace *trace = cursor->trace;
  g_autoptr (GHashTable) sums_of_process = g_hash_table_new (NULL, NULL);
  GArray *entries = g_array_new (FALSE, TRUE, sizeof (Entry));

  for (WeftThreadId thread = 0; thread < weft_trace_count_threads (trace); thread++)
    {
      WeftProcessId process = weft_trace_get_thread_process (trace, thread);
      Entry entry = { process, thread, weft_trace_is_worker (trace, thread) };
      gpointer sums = GUINT_TO_POINTER (entries->len);

      if (!weft_trace_is_thread (trace, thread) || !weft_trace_process_has_tasks (trace, process)
          || !weft_filter_has_thread (cursor->filter, trace, thread))
        continue;
      if (!g_hash_table_lookup_extended (sums_of_process, GUINT_TO_POINTER (process), NULL, &sums))
        {
          g_hash_table_insert (sums_of_process, GUINT_TO_POINTER (process), sums);
          g_array_append_vals (
              entries,
              (Entry[]){ { process, WEFT_NO_THREAD, TRUE, .sums = entries->len },
                         { process, WEFT_NO_THREAD, FALSE, .sums = entries->len } },
              2);
        }
      entry.sums = GPOINTER_TO_UINT (sums);
      measure (&entry, trace, thread, cursor->filter->range);
      measure (&g_array_index (entries, Entry, entry.sums + !entry.is_worker), trace, thread,
               cursor->filter->range);
      g_array_append_val (entries, entry);
    }
  return entries;
}

static char *
dup_by_cpu (const Entry *entry, const WeftTrace *trace)
{
  GString *text = g_string_new (NULL);

  for (guint cpu = 0; cpu < MAX_LISTED_CPUS; cpu++)
    if (entry->by_cpu[cpu] > 0)
      g_string_append_printf (
          text, "%s%u: %s", text->len > 0 ? " · " : "", cpu,
          weft_format_duration (entry->by_cpu[cpu], weft_trace_get_clock (trace)).text);
  return g_string_free (text, text->len == 0);
}

static WeftNumber
get_percent (gint64 part, gint64 whole)
{
  return weft_number_of_real (round (1000.0 * (double) part / (double) whole) / 10);
}

static gboolean
next (WeftCursor *cursor, WeftCell *row)
{
  const WeftTrace *trace = cursor->trace;
  const Entry *entry, *sums;

  if (cursor->summed == NULL)
    cursor->summed = list_entries (cursor);
  if (cursor->position >= cursor->summed->len)
    return FALSE;

  entry = &g_array_index (cursor->summed, Entry, cursor->position++);
  sums = &g_array_index (cursor->summed, Entry, entry->sums);
  (row++)->number = weft_trace_get_pid (trace, entry->process);
  (row++)->number = weft_trace_get_tid (trace, entry->thread);
  (row++)->text = entry->thread != WEFT_NO_THREAD
                      ? weft_trace_get_thread_name (trace, entry->thread, WEFT_TIME_MAX)
                  : entry->is_worker ? _ ("All workers")
                                     : _ ("All other threads");
  (row++)->number = entry->is_worker;
  (row++)->number = entry->n_threads;
  (row++)->number = entry->running;
  (row++)->value = get_percent (entry->running, sums[0].running + sums[1].running);
  (row++)->number = entry->turns;
  (row++)->value = get_percent (entry->turns, sums[0].turns + sums[1].turns);
  (row++)->number = entry->turns > 0 ? entry->running / entry->turns : WEFT_UNKNOWN;
  for (WeftState state = WEFT_STATE_PREEMPTED; state <= WEFT_STATE_BLOCKED; state++)
    (row++)->number = entry->left_as[state];
  row->text = weft_cursor_keep (cursor, dup_by_cpu (entry, trace));
  cursor->subject =
      (WeftSubject){ entry->thread != WEFT_NO_THREAD ? WEFT_SUBJECT_TRACK : WEFT_SUBJECT_NONE,
                     { WEFT_TRACK_THREAD, entry->thread } };
  return TRUE;
}

const WeftTable weft_task_workers_table = {
  "task-workers", N_ ("FFRT’s workers beside the other threads of their process"),
  columns,        G_N_ELEMENTS (columns),
  next,           .get_caveat = weft_ffrt_get_caveat,
};
