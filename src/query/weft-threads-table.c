/* SPDX-License-Identifier: MIT */

#include "analysis/waits/weft-latency.h"
#include "analysis/weft-statistics.h"
#include "query/weft-table.h"

#include "analysis/weft-facts.h"

#include <glib/gi18n.h>

#define MAX_WAIT_EXACT 13

static const WeftTableColumn columns[] = {
  { "tid", N_ ("TID"), WEFT_CELL_ID },
  { "pid", N_ ("PID"), WEFT_CELL_ID },
  { "name", N_ ("Thread"), WEFT_CELL_TEXT },
  { "running_ns", N_ ("Running"), WEFT_CELL_DURATION },
  { "woken_ns", N_ ("Woken"), WEFT_CELL_DURATION },
  { "preempted_ns", N_ ("Preempted"), WEFT_CELL_DURATION },
  { "sleeping_ns", N_ ("Sleeping"), WEFT_CELL_DURATION },
  { "blocked_ns", N_ ("Blocked"), WEFT_CELL_DURATION },
  { "stopped_ns", N_ ("Stopped"), WEFT_CELL_DURATION },
  { "unknown_ns", N_ ("Unknown"), WEFT_CELL_DURATION },
  { "switches", N_ ("Switches"), WEFT_CELL_COUNT },
  { "migrations", N_ ("Migrations"), WEFT_CELL_COUNT },
  { "max_wait_ns", N_ ("Worst Wait"), WEFT_CELL_DURATION, MAX_WAIT_EXACT, .leads = TRUE,
    .help =
        N_ ("The longest wait for a CPU of either kind, even if it is unfinished or not exact") },
  [MAX_WAIT_EXACT] = { "max_wait_exact", NULL, WEFT_CELL_BOOLEAN },
  { "wakeups", N_ ("Wake-ups"), WEFT_CELL_COUNT },
  { "wakeup_min_ns", N_ ("Least Wake-up"), WEFT_CELL_DURATION },
  { "wakeup_mean_ns", N_ ("Mean Wake-up"), WEFT_CELL_DURATION },
  { "wakeup_p99_ns", N_ ("P99 Wake-up"), WEFT_CELL_DURATION },
  { "wakeup_max_ns", N_ ("Worst Wake-up"), WEFT_CELL_DURATION, .leads = TRUE,
    .help = N_ ("The longest exact wait from a wake-up to a run") },
  { "preemptions", N_ ("Preemptions"), WEFT_CELL_COUNT },
  { "preemption_min_ns", N_ ("Least Preemption"), WEFT_CELL_DURATION },
  { "preemption_mean_ns", N_ ("Mean Preemption"), WEFT_CELL_DURATION },
  { "preemption_p99_ns", N_ ("P99 Preemption"), WEFT_CELL_DURATION },
  { "preemption_max_ns", N_ ("Worst Preemption"), WEFT_CELL_DURATION, .leads = TRUE,
    .help = N_ ("The longest exact wait from a preemption to a run") },
};

#define LATENCY_COLUMNS ((1U << G_N_ELEMENTS (columns)) - (1U << (MAX_WAIT_EXACT + 1)))

/* Unlike the other columns these visit every wait, and a join in SQL asks for a row many times. */
static WeftLatencies
get_latencies (const WeftCursor *cursor, WeftThreadId thread)
{
  const WeftLatencies *known =
      cursor->memo != NULL ? g_hash_table_lookup (cursor->memo, GUINT_TO_POINTER (thread)) : NULL;
  WeftLatencies latencies;

  if (known != NULL)
    return *known;
  latencies = weft_measure_latencies (cursor->trace, &(WeftFilter){ cursor->filter->range }, thread,
                                      cursor->cancellable);
  if (cursor->memo != NULL)
    g_hash_table_insert (cursor->memo, GUINT_TO_POINTER (thread),
                         g_memdup2 (&latencies, sizeof latencies));
  return latencies;
}

static void
fill_latencies (const WeftCursor *cursor, WeftThreadId thread, WeftCell *row)
{
  WeftLatencies latencies = get_latencies (cursor, thread);

  for (guint kind = 0; kind < WEFT_N_CPU_WAIT_KINDS; kind++)
    {
      const WeftLatency *latency = &latencies.of_kind[kind];

      (row++)->number = latency->count;
      (row++)->number = latency->shortest;
      (row++)->number = latency->mean;
      (row++)->number = latency->p99;
      (row++)->number = latency->longest;
    }
}

static gboolean
next (WeftCursor *cursor, WeftCell *row)
{
  const WeftTrace *trace = cursor->trace;

  while (cursor->track < weft_trace_count_threads (trace))
    {
      WeftTrackId track = { WEFT_TRACK_THREAD, cursor->track++ };
      WeftStatistics measured;

      if (!weft_trace_is_thread (trace, track.index)
          || !weft_filter_has_thread (cursor->filter, trace, track.index)
          || !weft_statistics_measure (trace, track, cursor->filter->range, &measured))
        continue;

      (row++)->number = weft_trace_get_tid (trace, track.index);
      (row++)->number = weft_trace_get_thread_pid (trace, track.index);
      (row++)->text = weft_trace_get_thread_name (trace, track.index, WEFT_TIME_MAX);
      for (WeftState state = WEFT_STATE_RUNNING; state <= WEFT_STATE_STOPPED; state++)
        (row++)->number = measured.sum.time[state];
      (row++)->number = measured.sum.time[WEFT_STATE_UNKNOWN];
      (row++)->number = measured.sum.runs;
      (row++)->number = measured.sum.migrations;
      (row++)->number = measured.sum.peak;
      (row++)->number = measured.has_peak ? measured.peak_is_exact : WEFT_UNKNOWN;
      if (LATENCY_COLUMNS & ~cursor->unread_columns)
        fill_latencies (cursor, track.index, row);

      cursor->subject = measured.has_peak ? weft_subject_of_span (&measured.peak)
                                          : (WeftSubject){ WEFT_SUBJECT_TRACK, track };
      return TRUE;
    }
  return FALSE;
}

const WeftTable weft_threads_table = {
  "threads",
  N_ ("Each thread's time in each state, and its waits for a CPU"),
  columns,
  G_N_ELEMENTS (columns),
  next,
  .keys = { .tid = "tid", .pid = "pid" },
  .get_caveat = weft_trace_get_caveat,
};
