/* SPDX-License-Identifier: MIT */

#include "analysis/cpus/weft-cpu-usage.h"
#include "analysis/waits/weft-lost-time.h"
#include "query/weft-table.h"

#include <glib/gi18n.h>

static const WeftTableColumn columns[] = {
  { "cpu", N_ ("CPU"), WEFT_CELL_ID },
  { "queued_ns", N_ ("Queued Here"), WEFT_CELL_DURATION,
    .help = N_ ("The waiting of all threads together while this CPU was busy") },
  { "lost_ns", N_ ("Lost Here"), WEFT_CELL_DURATION,
    .help = N_ ("The part of that waiting which idle CPUs could have saved") },
  { "max_lost_ns", N_ ("Most at Once"), WEFT_CELL_DURATION,
    .help = N_ ("The most that was lost before the queue emptied") },
  { "spare_ns", N_ ("Could Have Given"), WEFT_CELL_DURATION,
    .help = N_ ("This CPU’s idle time that threads in other queues could have used") },
  { "tid", NULL, WEFT_CELL_ID },
  { "thread", N_ ("Worst For"), WEFT_CELL_TEXT },
};

static GArray *
list_lost_times (const WeftCursor *cursor)
{
  return weft_list_lost_times (cursor->trace, cursor->filter, cursor->cancellable);
}

static gboolean
next (WeftCursor *cursor, WeftCell *row)
{
  const WeftLostTime *time = weft_cursor_next_sum (cursor, list_lost_times);
  WeftThreadId thread;

  if (time == NULL)
    return FALSE;

  thread = time->worst.track.type == WEFT_TRACK_THREAD ? time->worst.track.index : WEFT_NO_THREAD;
  (row++)->number = time->cpu;
  (row++)->number = time->queued;
  (row++)->number = time->lost;
  (row++)->number = time->most_lost;
  (row++)->number = time->spare;
  (row++)->number = weft_trace_get_tid (cursor->trace, thread);
  row->text = weft_cursor_name_thread (cursor, thread);
  cursor->subject = time->worst;
  return TRUE;
}

static const char *
get_caveat (const WeftTrace *trace)
{
  return weft_trace_has_cpu_counter (trace, WEFT_COUNTER_RUNNABLE)
             ? _ ("The kernel’s counts of runnable threads do not say which threads queued")
             : weft_trace_get_waits_caveat (trace);
}

const WeftTable weft_lost_time_table = {
  "lost-time", N_ ("The time that threads queued on one CPU while another idled"),
  columns,     G_N_ELEMENTS (columns),
  next,        .get_caveat = get_caveat,
};
