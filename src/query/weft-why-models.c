/* SPDX-License-Identifier: MIT */

#include "analysis/weft-facts.h"
#include "analysis/weft-priority.h"
#include "analysis/weft-why-words.h"
#include "model/weft-task.h"
#include "query/weft-answer-models.h"

#include <glib/gi18n.h>
#include <math.h>

static const WeftTableColumn step_columns[] = {
  { "start_ns", NULL, WEFT_CELL_TIME }, { "end_ns", NULL, WEFT_CELL_TIME },
  { "tid", NULL, WEFT_CELL_ID },        { "gid", NULL, WEFT_CELL_ID },
  { "state", NULL, WEFT_CELL_TEXT },    { "culprit_tid", NULL, WEFT_CELL_ID },
  { "depth", NULL, WEFT_CELL_COUNT },   { "sure", NULL, WEFT_CELL_BOOLEAN },
  { "cause", NULL, WEFT_CELL_TEXT },
};

static const WeftTableColumn share_columns[] = {
  { "percent", N_ ("Share"), WEFT_CELL_PERCENT },
  { "time_ns", N_ ("Time"), WEFT_CELL_DURATION },
  { "thread", N_ ("Thread"), WEFT_CELL_TEXT },
  { "state", N_ ("State"), WEFT_CELL_TEXT },
  { "cause", N_ ("Because"), WEFT_CELL_TEXT, .flags = WEFT_COLUMN_IS_SENTENCE },
  { "priority", N_ ("Priority"), WEFT_CELL_TEXT, .leads = TRUE }, /* only if it is asked for */
};

/* Shares are given to a tenth of a percent. */
#define WHOLE 1000

typedef struct
{
  WeftTableModel parent;
  WeftWhy *why;
  GArray *tenths; /* for each share */
} WhyModel;

static gboolean
next_step (WeftCursor *cursor, WeftCell *row)
{
  const WhyModel *self = (const WhyModel *) cursor->table;
  const WeftTrace *trace = self->parent.trace;
  const WeftStep *step;
  gboolean is_task;

  if (cursor->position >= self->parent.n_rows)
    return FALSE;
  step = &g_array_index (self->why->steps, WeftStep, cursor->position++);
  (row++)->number = step->range.start;
  (row++)->number = step->range.end;
  is_task = !weft_trace_is_thread (trace, step->reason.thread);
  (row++)->number = weft_trace_get_tid (trace, is_task && step->reason.state == WEFT_STATE_RUNNING
                                                   ? step->reason.worker
                                                   : step->reason.thread);
  (row++)->number = weft_trace_get_gid (trace, step->reason.thread);
  (row++)->text = is_task ? weft_task_state_get_name (step->reason.state)
                          : weft_state_get_name (step->reason.state);
  (row++)->number = weft_trace_get_tid (
      trace, weft_trace_get_task (trace, step->reason.culprit) != NULL ? step->reason.worker
                                                                       : step->reason.culprit);
  (row++)->number = step->depth;
  (row++)->number = !step->reason.is_unsure;
  row->text = weft_cursor_keep (cursor, weft_reason_dup_text (&step->reason, trace));
  return TRUE;
}

static char *
dup_priority (const WeftShare *share, const WeftTrace *trace)
{
  WeftLabel label = weft_format_priority (
      trace, weft_thread_find_priority (trace, share->reason.thread, share->longest.start));

  return *label.text != '\0' ? g_strdup (label.text) : NULL;
}

static gboolean
next_share (WeftCursor *cursor, WeftCell *row)
{
  const WhyModel *self = (const WhyModel *) cursor->table;
  const WeftTrace *trace = self->parent.trace;
  const WeftShare *share;
  WeftSpan span;

  if (cursor->position >= self->parent.n_rows)
    return FALSE;
  share = &g_array_index (self->why->shares, WeftShare, cursor->position);
  (row++)->value = weft_number_of_real (
      (double) g_array_index (self->tenths, gint64, cursor->position++) / 10.0);
  (row++)->number = share->time;
  (row++)->text = weft_cursor_keep (cursor, weft_dup_thread_title (trace, share->reason.thread));
  (row++)->text = weft_thread_get_state_title (trace, share->reason.thread, share->reason.state);
  (row++)->text = weft_cursor_keep (cursor, weft_share_dup_text (share, trace));
  if (cursor->table->n_columns == G_N_ELEMENTS (share_columns))
    row->text = weft_cursor_keep (cursor, dup_priority (share, trace));

  cursor->subject =
      (WeftSubject){ WEFT_SUBJECT_TRACK, { WEFT_TRACK_THREAD, share->reason.thread } };
  if (weft_span_find (trace, cursor->subject.track, share->longest.start, &span))
    cursor->subject = weft_subject_of_span (&span);
  return TRUE;
}

const WeftTable weft_steps_table = { "why", NULL, step_columns, G_N_ELEMENTS (step_columns),
                                     next_step };

static void
clear (WeftTableModel *model)
{
  weft_why_unref (((WhyModel *) model)->why);
  g_clear_pointer (&((WhyModel *) model)->tenths, g_array_unref);
}

static WhyModel *
why_model_new (WeftWhy *why, WeftTable table, guint n_rows)
{
  WhyModel *self = weft_table_model_new (sizeof *self, why->trace, clear);

  self->why = weft_why_ref (why);
  self->parent.table = table;
  self->parent.n_rows = n_rows;
  return self;
}

WeftTableModel *
weft_step_model_new (WeftWhy *why)
{
  g_return_val_if_fail (why != NULL, NULL);

  return &why_model_new (why, weft_steps_table, why->steps->len)->parent;
}

typedef struct
{
  double size;
  guint index;
} Remainder;

static int
compare_remainders (gconstpointer a, gconstpointer b)
{
  return WEFT_COMPARE (((const Remainder *) b)->size, ((const Remainder *) a)->size);
}

WeftTableModel *
weft_share_model_new (WeftWhy *why)
{
  WhyModel *self;
  g_autoptr (GArray) remainders = g_array_new (FALSE, FALSE, sizeof (Remainder));
  gint64 left = WHOLE;

  g_return_val_if_fail (why != NULL, NULL);

  self = why_model_new (
      why,
      (WeftTable){ "shares", NULL, share_columns, G_N_ELEMENTS (share_columns) - 1, next_share },
      why->shares->len);
  /* Largest remainder method: round all down, then round up by remainder until the sum is 100%. */
  self->tenths = g_array_new (FALSE, FALSE, sizeof (gint64));
  for (guint i = 0; i < why->shares->len; i++)
    {
      double exact = WHOLE * (double) g_array_index (why->shares, WeftShare, i).time
                     / (double) weft_range_length (why->range);
      gint64 tenths = (gint64) exact;

      left -= tenths;
      g_array_append_val (self->tenths, tenths);
      g_array_append_vals (remainders, &(Remainder){ exact - (double) tenths, i }, 1);
    }
  g_array_sort (remainders, compare_remainders);
  for (guint i = 0; i < MIN (left, remainders->len); i++)
    g_array_index (self->tenths, gint64, g_array_index (remainders, Remainder, i).index)++;
  return &self->parent;
}

WeftTableModel *
weft_share_model_new_with_priorities (WeftWhy *why)
{
  WeftTableModel *model = weft_share_model_new (why);

  model->table.n_columns = G_N_ELEMENTS (share_columns);
  return model;
}
