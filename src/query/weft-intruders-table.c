/* SPDX-License-Identifier: MIT */

#include "analysis/waits/weft-intruders.h"
#include "analysis/waits/weft-queues.h"
#include "analysis/weft-priority.h"
#include "query/weft-table.h"

#include <glib/gi18n.h>

static const WeftTableColumn columns[] = {
  { "name", N_ ("Had the CPU"), WEFT_CELL_TEXT },
  { "total_ns", N_ ("Total"), WEFT_CELL_DURATION,
    .help = N_ ("The waiting behind it, of all threads together") },
  { "count", N_ ("Count"), WEFT_CELL_COUNT, .help = N_ ("Its runs during which a thread waited") },
  { "max_ns", N_ ("Worst"), WEFT_CELL_DURATION,
    .help = N_ ("The longest that one of its runs kept threads waiting") },
  { "period_ns", N_ ("Period"), WEFT_CELL_DURATION,
    .help = N_ ("How often it woke or was called, if that is steady") },
  { "takes_turns", N_ ("Takes Turns"), WEFT_CELL_BOOLEAN,
    .help = N_ ("It was mostly preempted in its turn, as when threads share a CPU") },
  { "kind", N_ ("Kind"), WEFT_CELL_TEXT },
  { "class", N_ ("Class"), WEFT_CELL_TEXT },
  { "tid", N_ ("TID"), WEFT_CELL_ID, .help = N_ ("Of the thread that had the worst run") },
  { "cpu", N_ ("Worst On CPU"), WEFT_CELL_ID },
  { "victim_tid", NULL, WEFT_CELL_ID },
  { "victim", N_ ("Worst For"), WEFT_CELL_TEXT },
  { "threads", N_ ("Threads"), WEFT_CELL_COUNT, .leads = TRUE,
    .help = N_ ("How many of this name are counted together") },
};

static GArray *
list_intruders (const WeftCursor *cursor)
{
  return weft_list_intruders (cursor->trace, cursor->filter, cursor->cancellable);
}

static const char *
get_class (WeftCursor *cursor, const WeftOccupant *run)
{
  WeftLabel class =
      weft_format_priority (cursor->trace, (WeftStateValue){ run->item.value }.of_cpu.priority);

  return *class.text != '\0' ? weft_cursor_keep (cursor, g_strdup (class.text)) : NULL;
}

static gboolean
next (WeftCursor *cursor, WeftCell *row)
{
  const WeftTrace *trace = cursor->trace;
  const WeftIntruder *intruder = weft_cursor_next_sum (cursor, list_intruders);
  gboolean is_thread;

  if (intruder == NULL)
    return FALSE;

  is_thread = intruder->occupant.kind == WEFT_OCCUPANT_THREAD;
  (row++)->text = weft_occupant_get_name (&intruder->occupant, trace);
  (row++)->number = intruder->caused;
  (row++)->number = intruder->runs.count;
  (row++)->number = intruder->runs.longest;
  (row++)->number = weft_intruder_find_period (intruder, trace);
  (row++)->number = is_thread ? weft_intruder_takes_turns (intruder) : WEFT_UNKNOWN;
  (row++)->text =
      intruder->is_waker ? WEFT_WAKER_NAME : weft_occupant_kind_get_name (intruder->occupant.kind);
  (row++)->text = is_thread ? get_class (cursor, &intruder->occupant) : NULL;
  (row++)->number = is_thread ? weft_trace_get_tid (trace, intruder->occupant.id) : WEFT_UNKNOWN;
  (row++)->number = intruder->cpu != WEFT_NO_CPU ? intruder->cpu : WEFT_UNKNOWN;
  (row++)->number = weft_trace_get_tid (trace, intruder->victim);
  (row++)->text = weft_cursor_name_thread (cursor, intruder->victim);
  row->number = is_thread ? intruder->n_threads : WEFT_UNKNOWN;
  cursor->subject = weft_find_wait_subject (trace, intruder->victim, intruder->time);
  return TRUE;
}

const WeftTable weft_intruders_table = {
  "intruders", N_ ("Who had the CPU while threads waited for it"), columns, G_N_ELEMENTS (columns),
  next,        .get_caveat = weft_trace_get_waits_caveat,
};
