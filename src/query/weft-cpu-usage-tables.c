/* SPDX-License-Identifier: MIT */

#include "analysis/cpus/weft-cpu-usage.h"
#include "analysis/weft-facts.h"
#include "model/weft-cpu-info.h"
#include "query/weft-table.h"

#include <glib/gi18n.h>

/* Without switches, nothing is known of what ran. */
static gint64
if_runs_are_known (const WeftCursor *cursor, guint cpu, gint64 amount)
{
  return weft_trace_cpu_has_runs (cursor->trace, cpu) ? amount : WEFT_UNKNOWN;
}

static WeftNumber
get_percent (gint64 part, gint64 whole)
{
  return whole > 0 && part != WEFT_UNKNOWN
             ? weft_number_of_real (100 * (double) part / (double) whole)
             : weft_number_of (WEFT_UNKNOWN);
}

static WeftNumber
get_percent_of_range (const WeftCursor *cursor, gint64 time)
{
  return get_percent (time, weft_range_length (weft_range_intersect (
                                cursor->filter->range, weft_trace_get_range (cursor->trace))));
}

static WeftSubject
get_subject (const WeftTally *tally, guint cpu)
{
  return tally->count > 0 ? tally->worst
                          : (WeftSubject){ WEFT_SUBJECT_TRACK, { WEFT_TRACK_CPU, cpu } };
}

static const WeftTableColumn time_columns[] = {
  { "cpu", N_ ("CPU"), WEFT_CELL_ID },
  { "running_ns", N_ ("Running"), WEFT_CELL_DURATION },
  { "running_percent", N_ ("Share"), WEFT_CELL_PERCENT },
  { "idle_ns", N_ ("Idle"), WEFT_CELL_DURATION },
  { "irq_ns", N_ ("Interrupts"), WEFT_CELL_DURATION,
    .help = N_ ("Part of the running or the idle time") },
  { "softirq_ns", N_ ("Softirqs"), WEFT_CELL_DURATION },
  { "runs", N_ ("Runs"), WEFT_CELL_COUNT },
  { "mean_khz", N_ ("Mean Frequency"), WEFT_CELL_COUNT,
    .help = N_ ("The mean frequency while the threads ran") },
  { "unknown_ns", N_ ("Unknown"), WEFT_CELL_DURATION },
  { "class", N_ ("Class"), WEFT_CELL_TEXT },
};

static GArray *
list_times (const WeftCursor *cursor)
{
  return weft_list_cpu_times (cursor->trace, cursor->filter, cursor->cancellable);
}

static gboolean
next_time (WeftCursor *cursor, WeftCell *row)
{
  const WeftCpuTime *time = weft_cursor_next_sum (cursor, list_times);

  if (time == NULL)
    return FALSE;

  (row++)->number = time->cpu;
  (row++)->number = if_runs_are_known (cursor, time->cpu, time->runs.time);
  (row++)->value =
      get_percent_of_range (cursor, if_runs_are_known (cursor, time->cpu, time->runs.time));
  (row++)->number = if_runs_are_known (cursor, time->cpu, time->idle);
  (row++)->number = time->handlers[WEFT_OCCUPANT_INTERRUPT];
  (row++)->number = time->handlers[WEFT_OCCUPANT_SOFTIRQ];
  (row++)->number = if_runs_are_known (cursor, time->cpu, time->runs.count);
  (row++)->number = time->mean_khz;
  (row++)->number = time->unknown;
  row->text =
      weft_cpu_class_get_name (weft_trace_get_cpu_info (cursor->trace, time->cpu).cpu_class);
  cursor->subject = get_subject (&time->runs, time->cpu);
  return TRUE;
}

const WeftTable weft_cpu_time_table = {
  "cpu-time",   N_ ("Each CPU’s time in threads, in idle and in interrupts"),
  time_columns, G_N_ELEMENTS (time_columns),
  next_time,    .get_caveat = weft_trace_get_caveat,
};

static const WeftTableColumn frequency_columns[] = {
  { "cpu", N_ ("CPU"), WEFT_CELL_ID },
  { "khz", N_ ("Frequency"), WEFT_CELL_COUNT },
  { "running_ns", N_ ("Running"), WEFT_CELL_DURATION },
  { "running_percent", N_ ("Share"), WEFT_CELL_PERCENT },
  { "total_ns", N_ ("Total"), WEFT_CELL_DURATION },
};

static GArray *
list_frequencies (const WeftCursor *cursor)
{
  return weft_list_frequencies (cursor->trace, cursor->filter, cursor->cancellable);
}

static gboolean
next_frequency (WeftCursor *cursor, WeftCell *row)
{
  const WeftResidency *residency = weft_cursor_next_sum (cursor, list_frequencies);

  if (residency == NULL)
    return FALSE;

  (row++)->number = residency->cpu;
  (row++)->number = residency->value;
  (row++)->number = if_runs_are_known (cursor, residency->cpu, residency->runs.time);
  (row++)->value = get_percent (residency->runs.time, residency->cpu_running);
  row->number = residency->all.time;
  cursor->subject =
      get_subject (residency->runs.count > 0 ? &residency->runs : &residency->all, residency->cpu);
  return TRUE;
}

static const char *
get_frequency_caveat (const WeftTrace *trace)
{
  return weft_trace_has_cpu_counter (trace, WEFT_COUNTER_FREQUENCY)
             ? NULL
             : _ ("The trace has no frequencies. Record power:cpu_frequency to see them");
}

const WeftTable weft_frequencies_table = {
  "frequencies",     N_ ("Each CPU’s time at each frequency"),
  frequency_columns, G_N_ELEMENTS (frequency_columns),
  next_frequency,    .get_caveat = get_frequency_caveat,
};

static const WeftTableColumn idle_columns[] = {
  { "cpu", N_ ("CPU"), WEFT_CELL_ID },
  { "state", N_ ("State"), WEFT_CELL_ID },
  { "total_ns", N_ ("Total"), WEFT_CELL_DURATION },
  { "percent", N_ ("Share"), WEFT_CELL_PERCENT },
  { "count", N_ ("Count"), WEFT_CELL_COUNT },
  { "mean_ns", N_ ("Mean"), WEFT_CELL_DURATION },
  { "max_ns", N_ ("Maximum"), WEFT_CELL_DURATION },
};

static GArray *
list_idle_states (const WeftCursor *cursor)
{
  return weft_list_idle_states (cursor->trace, cursor->filter, cursor->cancellable);
}

static gboolean
next_idle_state (WeftCursor *cursor, WeftCell *row)
{
  const WeftResidency *residency = weft_cursor_next_sum (cursor, list_idle_states);
  gboolean is_known;

  if (residency == NULL)
    return FALSE;

  is_known = residency->value != WEFT_UNKNOWN;
  (row++)->number = residency->cpu;
  (row++)->number = residency->value;
  (row++)->number = residency->all.time;
  (row++)->value = get_percent_of_range (cursor, residency->all.time);
  (row++)->number = is_known ? residency->all.count : WEFT_UNKNOWN;
  (row++)->number = is_known ? residency->all.time / residency->all.count : WEFT_UNKNOWN;
  row->number = is_known ? residency->all.longest : WEFT_UNKNOWN;
  cursor->subject = get_subject (&residency->all, residency->cpu);
  return TRUE;
}

static const char *
get_idle_caveat (const WeftTrace *trace)
{
  return weft_trace_has_cpu_counter (trace, WEFT_COUNTER_IDLE)
             ? NULL
             : _ ("The trace has no idle states. Record power:cpu_idle to see them");
}

const WeftTable weft_idle_states_table = {
  "idle-states",   N_ ("Each CPU’s time in each idle state"),
  idle_columns,    G_N_ELEMENTS (idle_columns),
  next_idle_state, .get_caveat = get_idle_caveat,
};

#define MAX_EXACT 8

static const WeftTableColumn interrupt_columns[] = {
  { "name", N_ ("Handler"), WEFT_CELL_TEXT },
  { "kind", N_ ("Kind"), WEFT_CELL_TEXT },
  { "cpu", N_ ("CPU"), WEFT_CELL_ID },
  { "count", N_ ("Count"), WEFT_CELL_COUNT },
  { "total_ns", N_ ("Total"), WEFT_CELL_DURATION },
  { "percent", N_ ("Share"), WEFT_CELL_PERCENT },
  { "mean_ns", N_ ("Mean"), WEFT_CELL_DURATION },
  { "max_ns", N_ ("Maximum"), WEFT_CELL_DURATION, MAX_EXACT },
  [MAX_EXACT] = { "max_exact", NULL, WEFT_CELL_BOOLEAN },
};

static GArray *
list_interrupts (const WeftCursor *cursor)
{
  return weft_list_handler_times (cursor->trace, cursor->filter, cursor->cancellable);
}

static gboolean
next_interrupt (WeftCursor *cursor, WeftCell *row)
{
  const WeftHandlerTime *time = weft_cursor_next_sum (cursor, list_interrupts);
  WeftSpan longest;

  if (time == NULL)
    return FALSE;

  cursor->subject = time->calls.worst;
  (row++)->text = weft_occupant_get_name (&time->handler, cursor->trace);
  (row++)->text = weft_occupant_kind_get_name (time->handler.kind);
  (row++)->number = time->cpu;
  (row++)->number = time->calls.count;
  (row++)->number = time->calls.time;
  (row++)->value = get_percent_of_range (cursor, time->calls.time);
  (row++)->number = time->calls.time / time->calls.count;
  (row++)->number = time->calls.longest;
  row->number =
      weft_span_get (cursor->trace, cursor->subject.track, cursor->subject.index, &longest)
      && longest.exact;
  return TRUE;
}

static const char *
get_interrupt_caveat (const WeftTrace *trace)
{
  return weft_trace_has_handlers (trace, WEFT_OCCUPANT_INTERRUPT)
                 || weft_trace_has_handlers (trace, WEFT_OCCUPANT_SOFTIRQ)
             ? NULL
             : _ ("The trace has no interrupts. Record irq:* to see them");
}

const WeftTable weft_interrupts_table = {
  "interrupts",      N_ ("Each CPU’s time in each interrupt and softirq"),
  interrupt_columns, G_N_ELEMENTS (interrupt_columns),
  next_interrupt,    .get_caveat = get_interrupt_caveat,
};
