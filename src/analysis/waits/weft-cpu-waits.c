/* SPDX-License-Identifier: MIT */

#include "analysis/waits/weft-cpu-waits.h"

#include "analysis/weft-facts.h"

#include <glib/gi18n.h>

const char *
weft_trace_get_waits_caveat (const WeftTrace *trace)
{
  return weft_trace_has_problem (trace, WEFT_PROBLEM_SHIFTED_STATES) ? _ (
             "This kernel prints the wrong state letters, so a wait cannot be told from a sleep")
                                                                     : weft_trace_get_caveat (
                                                                         trace);
}

const char *
weft_cpu_wait_kind_get_name (WeftCpuWaitKind kind)
{
  return kind == WEFT_CPU_WAIT_WAKEUP ? WEFT_WAKEUP_NAME : WEFT_PREEMPTION_NAME;
}

WeftCpuWaitWalk
weft_cpu_wait_walk (const WeftTrace *trace, const WeftFilter *filter, WeftThreadId thread,
                    GCancellable *cancellable)
{
  return (WeftCpuWaitWalk){
    trace,
    filter,
    cancellable,
    .next_thread = thread != WEFT_NO_THREAD ? thread : 0,
    .end_thread = thread != WEFT_NO_THREAD ? thread + 1 : weft_trace_count_threads (trace),
    .trusts_all = weft_trace_trusts_off_cpu (trace, WEFT_RANGE_ALL),
  };
}

static gboolean
take_thread (WeftCpuWaitWalk *self)
{
  while (self->next_thread < self->end_thread && !g_cancellable_is_cancelled (self->cancellable))
    {
      self->thread = self->next_thread++;
      if (weft_trace_is_thread (self->trace, self->thread)
          && weft_filter_matches_thread (self->filter, self->trace, self->thread))
        {
          WeftTrackView view = weft_trace_view_thread (self->trace, self->thread);

          self->iter = weft_range_iter (&view, self->filter->range, WEFT_RESOLUTION_ITEMS);
          return TRUE;
        }
    }
  return FALSE;
}

static gboolean
is_wanted (const WeftCpuWaitWalk *self, const WeftPiece *piece)
{
  WeftStateValue value = { piece->value };

  return (value.state == WEFT_STATE_WOKEN || weft_state_value_is_queued (value))
         && weft_range_overlaps (piece->range, self->filter->range)
         && (self->filter->cpus == NULL || weft_filter_has_cpu (self->filter, value.of_thread.cpu));
}

/* weft_span_get() would unpack each item again, and take ten times as long. */
static WeftCpuWaitCertainty
judge (const WeftCpuWaitWalk *self, const WeftPiece *piece)
{
  WeftStateValue value = { piece->value };

  if (value.of_thread.is_off_queue
      || !(self->trusts_all || weft_trace_trusts_off_cpu (self->trace, piece->range)))
    return WEFT_CPU_WAIT_UNSURE;
  return value.exact                                  ? WEFT_CPU_WAIT_EXACT
         : piece->index + 1 == self->iter.view.length ? WEFT_CPU_WAIT_OPEN
                                                      : WEFT_CPU_WAIT_UNSURE;
}

gboolean
weft_cpu_wait_walk_next (WeftCpuWaitWalk *self, WeftCpuWait *wait)
{
  do
    for (WeftPiece piece; weft_range_iter_next (&self->iter, &piece);)
      if (is_wanted (self, &piece))
        {
          WeftStateValue value = { piece.value };

          *wait = (WeftCpuWait){
            piece.range,
            piece.index,
            self->thread,
            value.of_thread.cpu,
            value.state == WEFT_STATE_WOKEN ? WEFT_CPU_WAIT_WAKEUP : WEFT_CPU_WAIT_PREEMPTION,
            judge (self, &piece),
          };
          return TRUE;
        }
  while (take_thread (self));
  return FALSE;
}

static int
compare_longest_first (gconstpointer a, gconstpointer b)
{
  return WEFT_COMPARE (weft_range_length (((const WeftCpuWait *) b)->range),
                       weft_range_length (((const WeftCpuWait *) a)->range));
}

/* Keeps the `n` longest of each kind. Where there are as many, sets `least` to the last of them. */
static void
keep_longest (GArray *waits, guint n, gint64 *least)
{
  guint counts[WEFT_N_CPU_WAIT_KINDS] = { 0 }, n_kept = 0;

  g_array_sort (waits, compare_longest_first);
  for (guint i = 0; i < waits->len; i++)
    {
      WeftCpuWait wait = g_array_index (waits, WeftCpuWait, i);

      if (++counts[wait.kind] <= n)
        g_array_index (waits, WeftCpuWait, n_kept++) = wait;
      if (counts[wait.kind] == n)
        least[wait.kind] = weft_range_length (wait.range);
    }
  g_array_set_size (waits, n_kept);
}

GArray *
weft_list_worst_cpu_waits (const WeftTrace *trace, const WeftFilter *filter, guint n,
                           GCancellable *cancellable)
{
  WeftCpuWaitWalk walk = weft_cpu_wait_walk (trace, filter, WEFT_NO_THREAD, cancellable);
  GArray *waits = g_array_new (FALSE, FALSE, sizeof (WeftCpuWait));
  gint64 least[WEFT_N_CPU_WAIT_KINDS] = { -1, -1 };

  for (WeftCpuWait wait; weft_cpu_wait_walk_next (&walk, &wait);)
    if (wait.certainty != WEFT_CPU_WAIT_UNSURE && weft_range_length (wait.range) > least[wait.kind]
        && g_array_append_val (waits, wait)->len > 2 * WEFT_N_CPU_WAIT_KINDS * n)
      keep_longest (waits, n, least);
  keep_longest (waits, n, least);
  return waits;
}
