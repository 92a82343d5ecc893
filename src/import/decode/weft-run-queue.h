/* SPDX-License-Identifier: MIT */

/* The counter of the threads that wait for each CPU.
 *
 * sched_wakeup says at once where a thread queues. With only sched_waking, that is learned when the
 * thread is switched in, so until the first sched_wakeup the changes are held back and sorted.
 *
 * Only the thread that is decoding may call these. */

#pragma once

#include "import/decode/weft-history.h"

void weft_run_queue_hold (WeftScope *scope, WeftLiveCpu *cpu, gint64 time, gint64 change);
void weft_run_queue_open_lane (WeftScope *scope, WeftLiveCpu *cpu);
/* Writes all that was held back, on every CPU. */
void weft_run_queues_flush (WeftScope *scope);

/* Brings the CPU's counter up to date. */
static inline void
weft_run_queue_show (WeftScope *scope, WeftLiveCpu *cpu)
{
  WeftRunQueue *self = &cpu->run_queue;

  if (self->n_waiting == self->n_shown)
    return;

  if (G_UNLIKELY (!scope->has_placed_wakeups))
    weft_run_queue_hold (scope, cpu, scope->record->time, (gint64) self->n_waiting - self->n_shown);
  else
    {
      if (G_UNLIKELY (self->lane.stored == NULL))
        weft_run_queue_open_lane (scope, cpu);
      weft_lane_writer_sample (&self->lane, scope->trace, scope->record->time,
                               weft_number_of (self->n_waiting));
    }
  self->n_shown = self->n_waiting;
}

/* Counts the thread in the queue that its present state names, if any. The CPU of the present
 * record is left for the caller to show, so that a switch that trades two threads adds nothing. */
static inline void
weft_run_queue_update (WeftScope *scope, WeftLiveThread *thread)
{
  WeftStateValue now = weft_history_get (thread);
  guint queue = weft_state_value_is_queued (now) && now.of_thread.cpu < scope->n_cpus
                    ? now.of_thread.cpu + 1U
                    : 0;
  const guint changed[] = { thread->queue, queue };

  if (queue == thread->queue)
    return;

  thread->queue = (guint16) queue;
  for (guint i = 0; i < G_N_ELEMENTS (changed); i++)
    if (changed[i] != 0)
      {
        WeftLiveCpu *cpu = &scope->cpus[changed[i] - 1];

        cpu->run_queue.n_waiting += i == 0 ? -1U : 1U;
        if (cpu != scope->cpu)
          weft_run_queue_show (scope, cpu);
      }
}

/* The thread's present wait, which no queue has counted, turns out to have been for `cpu`. */
static inline void
weft_run_queue_count_late (WeftScope *scope, WeftLiveCpu *cpu, const WeftLiveThread *thread)
{
  if (G_LIKELY (scope->has_placed_wakeups) || thread->queue != 0 || !thread->began_exactly
      || !weft_state_value_is_queued (weft_history_get (thread)))
    return;

  weft_run_queue_hold (scope, cpu, thread->since, 1);
  weft_run_queue_hold (scope, cpu, scope->record->time, -1);
}
