/* SPDX-License-Identifier: MIT */

#include "domains/ffrt/weft-task-statistics.h"

#include <glib/gi18n.h>

static const struct
{
  const char *name;
  const char *title;
} fates[] = {
  [WEFT_FATE_FINISHED] = { "finished", N_ ("Finished") },
  [WEFT_FATE_NEVER_READY] = { "never-ready", N_ ("Never ready") },
  [WEFT_FATE_NEVER_RAN] = { "never-ran", N_ ("Never ran") },
  [WEFT_FATE_NEVER_FINISHED] = { "never-finished", N_ ("Never finished") },
};

static void
add_worker (GArray *workers, WeftThreadId worker)
{
  for (guint i = 0; i < workers->len; i++)
    if (g_array_index (workers, WeftThreadId, i) == worker)
      return;
  g_array_append_val (workers, worker);
}

static gint64
measure_gap (WeftTaskStatistics *self, gint64 earlier, gint64 later)
{
  self->lost_mark |= earlier == WEFT_UNKNOWN && later != WEFT_UNKNOWN;
  return earlier != WEFT_UNKNOWN && later != WEFT_UNKNOWN ? later - earlier : WEFT_UNKNOWN;
}

WeftTaskStatistics
weft_task_measure (const WeftTrace *trace, WeftThreadId id, GArray *workers)
{
  const WeftTask *task = weft_trace_get_task (trace, id);
  WeftTaskStatistics self = { 0 };
  gboolean is_waiting = FALSE;
  WeftSpan span;

  for (guint64 i = 0; weft_span_get (trace, (WeftTrackId){ WEFT_TRACK_THREAD, id }, i, &span); i++)
    {
      gint64 length = weft_range_length (span.range);

      is_waiting = span.state == WEFT_STATE_BLOCKED ? !weft_task_span_awaits_inputs (trace, &span)
                                                    : is_waiting && span.state == WEFT_STATE_WOKEN;
      self.wait += is_waiting ? length : 0;
      self.on_cpu += span.state == WEFT_STATE_RUNNING ? length : 0;
      self.execution += weft_task_state_is_run (span.state) ? length : 0;
      if (span.state == WEFT_STATE_WOKEN && length > self.longest_ready)
        {
          self.longest_ready = length;
          self.longest_ready_span = span;
        }
      if (span.state == WEFT_STATE_RUNNING && workers != NULL)
        add_worker (workers, span.value.of_task_run.worker);
    }

  self.submit_to_ready = measure_gap (&self, task->submit, task->first_ready);
  self.ready_to_run = measure_gap (&self, task->first_ready, task->first_run);
  self.run_to_finish = measure_gap (&self, task->first_run, task->finish);
  return self;
}

WeftTaskFate
weft_task_get_fate (const WeftTrace *trace, WeftThreadId id)
{
  const WeftTask *task = weft_trace_get_task (trace, id);
  WeftTrackView states = weft_trace_view_thread (trace, id);

  if (task->finish != WEFT_UNKNOWN)
    return WEFT_FATE_FINISHED;
  /* One that was submitted before the trace began may have done anything by then. */
  if (task->first_run != WEFT_UNKNOWN || task->n_block_marks > 0 || task->submit == WEFT_UNKNOWN)
    return WEFT_FATE_NEVER_FINISHED;
  return weft_state_track_sum (&states, WEFT_RANGE_ALL).peak_value != 0 ? WEFT_FATE_NEVER_RAN
                                                                        : WEFT_FATE_NEVER_READY;
}

const char *
weft_task_fate_get_name (WeftTaskFate fate)
{
  return fates[fate].name;
}

const char *
weft_task_fate_get_title (WeftTaskFate fate)
{
  return _ (fates[fate].title);
}
