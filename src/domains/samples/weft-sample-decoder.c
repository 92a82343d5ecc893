/* SPDX-License-Identifier: MIT */

#include "domains/samples/weft-samples.h"

#include "model/weft-sample.h"

#include <glib/gi18n.h>

typedef struct
{
  guint8 is_listed[WEFT_MAX_EVENT_TYPES];
} Decoder;

static void
on_sample (gpointer state, WeftScope *scope)
{
  Decoder *self = state;
  const WeftRecord *record = scope->record;
  WeftTrace *trace = scope->trace;
  guint64 stack = weft_column_length (&trace->root->stacks) - 1;
  guint type = record->type->number - 1;

  if (G_UNLIKELY (stack >= WEFT_MAX_SAMPLES))
    {
      weft_scope_report (scope, WEFT_PROBLEM_LIMIT, _ ("too many samples"));
      return;
    }
  if (G_UNLIKELY (!self->is_listed[type]))
    {
      self->is_listed[type] = TRUE;
      weft_trace_append (trace, sample_types, guint32, type);
    }
  weft_trace_append (
      trace, samples, WeftSample,
      (WeftSample){ record->time, record->sample.period > 0 ? record->sample.period : WEFT_UNKNOWN,
                    (guint32) stack, weft_scope_get_writer (scope), record->cpu, (guint16) type });
}

static gboolean
append_all (WeftScope *scope, WeftColumn *column, const guint32 *values, gsize n)
{
  for (gsize i = 0; i < n; i++)
    {
      if (i % WEFT_ROWS_PER_CHECK == 0 && !weft_scope_make_room (scope))
        return FALSE;
      weft_column_append (&scope->trace->arena, column, guint32, values[i]);
    }
  return TRUE;
}

static void
index_by_thread (WeftScope *scope)
{
  WeftTrace *trace = scope->trace;
  guint n_samples = (guint) weft_column_length (&trace->root->samples);
  guint n_threads = weft_trace_count_threads (trace);
  g_autoptr (GArray) threads = g_array_sized_new (FALSE, FALSE, sizeof (WeftThreadId), n_samples);
  g_autofree guint32 *starts = NULL, *order = NULL;

  g_array_set_size (threads, n_samples);
  for (guint i = 0; i < n_samples; i++)
    g_array_index (threads, WeftThreadId, i) = weft_trace_get_sample (trace, i)->thread;
  order = weft_order_by_thread (trace, threads, &starts);
  if (append_all (scope, &trace->root->samples_by_thread, order, starts[n_threads]))
    append_all (scope, &trace->root->sample_starts, starts, n_threads + 1);
}

static void
finish (gpointer state, WeftScope *scope)
{
  if (weft_trace_count_samples (scope->trace) > 0)
    index_by_thread (scope);
  weft_scope_list_off_cpu (scope);
}

const WeftDecoder weft_sample_decoder = {
  .state_size = sizeof (Decoder),
  .handlers = { [WEFT_RECORD_SAMPLE] = on_sample },
  .finish = finish,
};
