/* SPDX-License-Identifier: MIT */

#include "import/decode/weft-run-queue.h"

/* Per CPU. A wait that spans more than half as many changes is counted only from the oldest change
 * still held. */
#define MAX_HELD_CHANGES 32768

typedef struct
{
  gint64 time;
  gint64 change;
} Change;

void
weft_run_queue_open_lane (WeftScope *scope, WeftLiveCpu *cpu)
{
  cpu->run_queue.lane =
      weft_lane_writer (scope->trace, WEFT_LANE_COUNTER, WEFT_OWNER_CPU, cpu->number,
                        weft_trace_intern (scope->trace, weft_text_of (WEFT_COUNTER_RUN_QUEUE)));
}

static int
compare_changes (gconstpointer a, gconstpointer b)
{
  return WEFT_COMPARE (((const Change *) a)->time, ((const Change *) b)->time);
}

/* Writes the earliest `n` changes, and any others of the same time. */
static void
write_held (WeftScope *scope, WeftLiveCpu *cpu, guint n)
{
  WeftRunQueue *self = &cpu->run_queue;
  const Change *changes = (const Change *) self->held->data;
  gboolean has_room = weft_scope_make_room (scope);
  guint i = 0;

  g_array_sort (self->held, compare_changes);
  if (has_room && self->lane.stored == NULL)
    weft_run_queue_open_lane (scope, cpu);

  while (i < n)
    {
      gint64 before = self->written_depth;

      for (self->written_until = changes[i].time;
           i < self->held->len && changes[i].time == self->written_until; i++)
        self->written_depth += changes[i].change;
      if (has_room && self->written_depth != before)
        weft_lane_writer_sample (&self->lane, scope->trace, self->written_until,
                                 weft_number_of (self->written_depth));
    }
  g_array_remove_range (self->held, 0, i);
}

void
weft_run_queue_hold (WeftScope *scope, WeftLiveCpu *cpu, gint64 time, gint64 change)
{
  WeftRunQueue *self = &cpu->run_queue;

  if (self->held == NULL)
    self->held = g_array_new (FALSE, FALSE, sizeof (Change));
  g_array_append_vals (self->held, &(Change){ MAX (time, self->written_until), change }, 1);
  if (self->held->len == MAX_HELD_CHANGES)
    write_held (scope, cpu, MAX_HELD_CHANGES / 2);
}

void
weft_run_queues_flush (WeftScope *scope)
{
  for (WeftLiveCpu *cpu = scope->cpus; cpu < scope->cpus + scope->n_cpus; cpu++)
    if (cpu->run_queue.held != NULL)
      {
        write_held (scope, cpu, cpu->run_queue.held->len);
        g_clear_pointer (&cpu->run_queue.held, g_array_unref);
      }
}
