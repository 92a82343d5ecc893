/* SPDX-License-Identifier: MIT */

#include "analysis/weft-stacks.h"
#include "domains/samples/weft-samples.h"
#include "model/weft-sample.h"
#include "query/weft-table.h"

#include <glib/gi18n.h>

static const WeftTableColumn columns[] = {
  { "time_ns", N_ ("Time"), WEFT_CELL_TIME },
  { "cpu", N_ ("CPU"), WEFT_CELL_ID },
  { "pid", NULL, WEFT_CELL_ID },
  { "tid", N_ ("TID"), WEFT_CELL_ID },
  { "event", N_ ("Event"), WEFT_CELL_TEXT },
  { "weight", N_ ("Weight"), WEFT_CELL_COUNT },
  { "frames", N_ ("Stack"), WEFT_CELL_LIST },
};

static gboolean
next (WeftCursor *cursor, WeftCell *row)
{
  const WeftTrace *trace = cursor->trace;
  const WeftFilter *filter = cursor->filter;

  if (!cursor->positioned)
    cursor->position = weft_trace_count_samples_before (trace, filter->range.start);
  cursor->positioned = TRUE;

  for (guint64 end = weft_trace_count_samples (trace); cursor->position < end;)
    {
      const WeftSample *sample = weft_trace_get_sample (trace, cursor->position++);
      const WeftStack *stack = weft_trace_get_stack (trace, sample->stack);

      if (sample->time > filter->range.end)
        break;
      if (!weft_filter_has_cpu (filter, sample->cpu)
          || !weft_filter_matches_thread (filter, trace, sample->thread))
        continue;

      cursor->subject = weft_sample_get_subject (sample, trace);
      (row++)->number = sample->time;
      (row++)->number = sample->cpu != WEFT_NO_CPU ? sample->cpu : WEFT_UNKNOWN;
      (row++)->number = weft_trace_get_thread_pid (trace, sample->thread);
      (row++)->number = weft_trace_get_tid (trace, sample->thread);
      (row++)->text = weft_trace_get_event_type_name (trace, sample->type);
      (row++)->number = sample->period;
      row->text = weft_cursor_keep (cursor, weft_dup_whole_stack (trace, stack));
      return TRUE;
    }
  return FALSE;
}

static const char *
get_caveat (const WeftTrace *trace)
{
  return weft_trace_count_samples (trace) == 0 ? _ (WEFT_NO_SAMPLES_MESSAGE) : NULL;
}

const WeftTable weft_samples_table = {
  "samples",
  N_ ("A profiler’s samples, with their stacks"),
  columns,
  G_N_ELEMENTS (columns),
  next,
  .keys = { "time_ns", NULL, "tid", "cpu", "pid" },
  .get_caveat = get_caveat,
};
