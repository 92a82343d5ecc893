/* SPDX-License-Identifier: MIT */

/* Each frame, and each process's sums of them. */

#include "domains/frames/weft-frames-domain.h"
#include "query/weft-table.h"

#include <glib/gi18n.h>
#include <math.h>

static const WeftTableColumn columns[] = {
  { "pid", NULL, WEFT_CELL_ID },
  { "tid", NULL, WEFT_CELL_ID },
  { "name", NULL, WEFT_CELL_TEXT },
  { "token", N_ ("Token"), WEFT_CELL_ID },
  { "start_ns", N_ ("Start"), WEFT_CELL_TIME },
  { "end_ns", NULL, WEFT_CELL_TIME },
  { "deadline_ns", NULL, WEFT_CELL_TIME },
  { "late", N_ ("Late"), WEFT_CELL_BOOLEAN },
  { "process", N_ ("Process"), WEFT_CELL_TEXT },
  { "duration_ns", N_ ("Duration"), WEFT_CELL_DURATION, .leads = TRUE },
  { "period_ns", N_ ("Allowed"), WEFT_CELL_DURATION, .leads = TRUE },
  { "jank", N_ ("Jank"), WEFT_CELL_TEXT },
  { "source", NULL, WEFT_CELL_TEXT },
};

static gboolean
next (WeftCursor *cursor, WeftCell *row)
{
  const WeftTrace *trace = cursor->trace;
  const WeftAppFrame *frame = weft_cursor_next_slice_row (cursor, &weft_frames_domain);

  if (frame == NULL)
    return FALSE;

  (row++)->number = weft_trace_get_pid (trace, frame->row.process);
  (row++)->number = weft_trace_get_tid (trace, frame->row.thread);
  (row++)->text = weft_trace_get_string (trace, frame->name);
  (row++)->number = frame->token;
  (row++)->number = frame->row.range.start;
  (row++)->number = frame->row.range.end;
  (row++)->number = frame->deadline;
  (row++)->number = frame->is_late;
  (row++)->text = weft_trace_get_process_name (trace, frame->row.process);
  (row++)->number = weft_range_length (frame->row.range);
  (row++)->number = frame->period;
  (row++)->text = weft_cursor_keep (cursor, weft_frame_dup_jank (frame));
  row->text = frame->is_from_timeline ? "timeline" : "marks";
  return TRUE;
}

static const char *
get_caveat (const WeftTrace *trace)
{
  return weft_slice_table_count (trace, &weft_frames_domain) > 0
             ? NULL
             : _ ("The trace has no frame timeline, and no frames of Android or OpenHarmony among "
                  "its marks");
}

const WeftTable weft_frames_table = {
  "frames", N_ ("Each frame of a phone’s apps, and whether it was late"),
  columns,  G_N_ELEMENTS (columns),
  next,     .get_caveat = get_caveat,
};

static const WeftTableColumn total_columns[] = {
  { "pid", NULL, WEFT_CELL_ID },
  { "process", N_ ("Process"), WEFT_CELL_TEXT },
  { "frames", N_ ("Frames"), WEFT_CELL_COUNT },
  { "late", N_ ("Late"), WEFT_CELL_COUNT },
  { "late_percent", N_ ("Share"), WEFT_CELL_PERCENT },
  { "p50_ns", N_ ("Median"), WEFT_CELL_DURATION },
  { "p90_ns", N_ ("90th Percentile"), WEFT_CELL_DURATION },
  { "p99_ns", N_ ("99th Percentile"), WEFT_CELL_DURATION },
  { "max_ns", N_ ("Longest"), WEFT_CELL_DURATION },
};

static int
compare_by_process (gconstpointer first, gconstpointer second)
{
  const WeftSliceRow *a = *(const WeftSliceRow *const *) first,
                     *b = *(const WeftSliceRow *const *) second;

  return a->process != b->process
             ? WEFT_COMPARE (a->process, b->process)
             : WEFT_COMPARE (weft_range_length (a->range), weft_range_length (b->range));
}

static gboolean
next_total (WeftCursor *cursor, WeftCell *row)
{
  const WeftAppFrame **frames, *frame;
  guint n = 0, n_late = 0;

  if (cursor->summed == NULL)
    {
      cursor->summed = g_array_new (FALSE, FALSE, sizeof (gconstpointer));
      while ((frame = weft_cursor_next_slice_row (cursor, &weft_frames_domain)) != NULL)
        g_array_append_vals (cursor->summed, (gconstpointer) &frame, 1);
      g_array_sort (cursor->summed, compare_by_process);
    }
  if (cursor->track == cursor->summed->len)
    return FALSE;

  frames = &g_array_index (cursor->summed, const WeftAppFrame *, cursor->track);
  do
    n_late += frames[n++]->is_late;
  while (++cursor->track < cursor->summed->len && frames[n]->row.process == frames[0]->row.process);

  cursor->subject = weft_slice_row_get_subject (&frames[n - 1]->row);
  (row++)->number = weft_trace_get_pid (cursor->trace, frames[0]->row.process);
  (row++)->text = weft_trace_get_process_name (cursor->trace, frames[0]->row.process);
  (row++)->number = n;
  (row++)->number = n_late;
  (row++)->value = weft_number_of_real (round (1000.0 * n_late / n) / 10);
  for (guint i = 0; i < 4; i++)
    (row++)->number = weft_range_length (
        frames[weft_percentile_index (n, (const guint[]){ 50, 90, 99, 100 }[i])]->row.range);
  return TRUE;
}

const WeftTable weft_frame_totals_table = {
  "frame-totals", N_ ("For each app, how many frames were late, and their percentiles"),
  total_columns,  G_N_ELEMENTS (total_columns),
  next_total,     .get_caveat = get_caveat,
};
