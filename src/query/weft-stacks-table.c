/* SPDX-License-Identifier: MIT */

#include "analysis/weft-stacks.h"
#include "query/weft-table.h"

#include <glib/gi18n.h>

static const WeftTableColumn columns[] = {
  { "time_ns", NULL, WEFT_CELL_TIME },
  { "tid", NULL, WEFT_CELL_ID },
  { "kind", NULL, WEFT_CELL_TEXT },
  { "frames", NULL, WEFT_CELL_LIST },
};

/* The position counts each stack once for each kind, since one of perf's can hold both. */
static gboolean
next (WeftCursor *cursor, WeftCell *row)
{
  const WeftTrace *trace = cursor->trace;
  const WeftFilter *filter = cursor->filter;

  if (!cursor->positioned)
    cursor->position = weft_trace_count_stacks_before (
                           trace, weft_trace_count_events_before (trace, filter->range.start))
                       * WEFT_N_STACK_KINDS;
  cursor->positioned = TRUE;

  for (; cursor->position / WEFT_N_STACK_KINDS < weft_trace_count_stacks (trace);
       cursor->position++)
    {
      const WeftStack *stack = weft_trace_get_stack (trace, cursor->position / WEFT_N_STACK_KINDS);
      WeftEvent event = weft_trace_get_event (trace, (guint64) stack->event);
      WeftStackKind kind = cursor->position % WEFT_N_STACK_KINDS;

      if (event.time > filter->range.end)
        break;
      if (!weft_filter_has_cpu (filter, event.cpu)
          || !weft_filter_matches_thread (filter, trace, event.thread)
          || (stack->innermost[kind] == 0 && !weft_event_is_stack_of_kind (trace, &event, kind)))
        continue;

      (row++)->number = event.time;
      (row++)->number = weft_trace_get_tid (trace, event.thread);
      (row++)->text = weft_stack_kind_get_name (kind);
      row->text = weft_cursor_keep (cursor, weft_dup_frames (trace, stack->innermost[kind]));
      cursor->position++;
      return TRUE;
    }
  return FALSE;
}

const WeftTable weft_stacks_table = {
  "stacks", N_ ("Kernel and user stacks"),      columns, G_N_ELEMENTS (columns),
  next,     .keys = { "time_ns", NULL, "tid" },
};
