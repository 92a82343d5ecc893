/* SPDX-License-Identifier: MIT */

#include "analysis/waits/weft-lost-time.h"

#include "analysis/cpus/weft-occupant.h"
#include "analysis/waits/weft-queues.h"

#include <math.h>

#define CHANGES_BETWEEN_CHECKS 65536

/* What one thread that had queued all along would have lost so far, and what one CPU that had been
 * spare all along could have given. A CPU's part is the difference from its last change, so that a
 * change does not have to visit the other CPUs. */
typedef struct
{
  gint64 time;
  double lost, spare;
} Clocks;

typedef struct
{
  WeftQueue *queue;
  WeftTrackReader runs;
  WeftLaneId lane; /* of its counts */
  WeftTrackReader counts;
  Clocks since;
  guint n_queued;
  gboolean is_spare;

  double queued, lost, spare;
  double lost_by_queue, most_lost;
  WeftThreadId worst_thread;
  gint64 worst_time;
  double peak; /* the most that one stretch of the present queue lost */
  gint64 peak_time;
} Cpu;

typedef struct
{
  Clocks clocks;
  guint n_queued, n_spare;
  gboolean has_counts;
} Machine;

static void
advance (Machine *self, gint64 time)
{
  double lost = (double) MIN (self->n_queued, self->n_spare) * (double) (time - self->clocks.time);

  self->clocks.time = time;
  if (lost <= 0)
    return;
  self->clocks.lost += lost / self->n_queued;
  self->clocks.spare += lost / self->n_spare;
}

static void
end_stretch (Cpu *self, Machine *machine)
{
  double lost = self->n_queued * (machine->clocks.lost - self->since.lost);

  self->queued += self->n_queued * (double) (machine->clocks.time - self->since.time);
  self->lost += lost;
  self->spare += self->is_spare ? machine->clocks.spare - self->since.spare : 0;
  self->lost_by_queue = self->n_queued > 0 ? self->lost_by_queue + lost : 0;
  if (self->n_queued == 0 || lost > self->peak)
    {
      self->peak = lost;
      self->peak_time = self->since.time;
    }
  if (self->lost_by_queue > self->most_lost)
    {
      self->most_lost = self->lost_by_queue;
      self->worst_thread = self->queue->last.thread;
      self->worst_time = machine->has_counts ? self->peak_time : self->since.time;
    }
  machine->n_queued -= self->n_queued;
  machine->n_spare -= (guint) self->is_spare;
}

/* An idle CPU with a queue of its own is about to run it. */
static void
read_waits (Cpu *self, WeftRange *range)
{
  guint n_waiting = weft_queue_count_at (self->queue, range);
  const WeftPiece *run = weft_track_reader_read (&self->runs, range);
  WeftState state = (WeftStateValue){ run != NULL ? run->value : 0 }.state;

  self->n_queued = state == WEFT_STATE_RUNNING ? n_waiting : 0;
  self->is_spare = state == WEFT_STATE_SLEEPING && n_waiting == 0;
}

static void
read_counts (Cpu *self, WeftRange *range)
{
  const WeftPiece *item = weft_track_reader_read (&self->counts, range);
  double count = item != NULL ? weft_counter_value (item->value) : NAN;

  self->n_queued = count > 1 && count <= G_MAXUINT16 ? (guint) count - 1 : 0;
  self->is_spare = count == 0;
}

/* Returns when it ends. */
static gint64
begin_stretch (Cpu *self, Machine *machine)
{
  WeftRange range = { machine->clocks.time, WEFT_TIME_MAX };

  if (machine->has_counts)
    read_counts (self, &range);
  else
    read_waits (self, &range);
  self->since = machine->clocks;
  machine->n_queued += self->n_queued;
  machine->n_spare += (guint) self->is_spare;
  return range.end;
}

static void
sweep (Cpu *cpus, guint n_cpus, WeftRange range, gboolean has_counts, GCancellable *cancellable)
{
  Machine machine = { { range.start }, .has_counts = has_counts };
  WeftHeap changes = { 0 };

  for (guint cpu = 0; cpu < n_cpus; cpu++)
    weft_heap_push (&changes,
                    (WeftHeapEntry){ begin_stretch (&cpus[cpu], &machine), cpu, &cpus[cpu] });
  for (guint64 i = 0; n_cpus > 0 && changes.entries[0].time < range.end; i++)
    {
      Cpu *cpu = changes.entries[0].data;

      if (i % CHANGES_BETWEEN_CHECKS == 0 && g_cancellable_is_cancelled (cancellable))
        break;
      advance (&machine, changes.entries[0].time);
      end_stretch (cpu, &machine);
      weft_heap_retime_first (&changes, begin_stretch (cpu, &machine));
    }

  advance (&machine, range.end);
  for (guint cpu = 0; cpu < n_cpus; cpu++)
    end_stretch (&cpus[cpu], &machine);
  weft_heap_clear (&changes);
}

static gint64
to_time (double time)
{
  return (gint64) round (MIN (time, (double) WEFT_TIME_MAX / 2));
}

/* FALSE if there are none. */
static gboolean
find_counts (Cpu *cpus, guint n_cpus, const WeftTrace *trace)
{
  gboolean found = FALSE;

  for (WeftLaneId id = 0; id < weft_trace_count_lanes (trace); id++)
    {
      WeftLane lane = weft_trace_get_lane (trace, id);

      if (lane.kind != WEFT_LANE_COUNTER || lane.owner_type != WEFT_OWNER_CPU
          || lane.owner >= n_cpus || g_strcmp0 (lane.name, WEFT_COUNTER_RUNNABLE) != 0)
        continue;
      cpus[lane.owner].lane = id;
      cpus[lane.owner].counts = weft_lane_reader (trace, id);
      found = TRUE;
    }
  return found;
}

static gboolean
are_waits_known (const WeftTrace *trace, const WeftFilter *filter, GCancellable *cancellable)
{
  WeftCpuWaitWalk walk = weft_cpu_wait_walk (trace, filter, WEFT_NO_THREAD, cancellable);
  gboolean has_unsure = FALSE;

  for (WeftCpuWait wait; weft_cpu_wait_walk_next (&walk, &wait); has_unsure = TRUE)
    if (wait.certainty != WEFT_CPU_WAIT_UNSURE)
      return TRUE;
  return !has_unsure && weft_trace_has_runs (trace)
         && weft_trace_trusts_off_cpu (trace, filter->range);
}

static WeftLostTime
sum_up (const Cpu *self, const WeftTrace *trace, guint cpu, gboolean is_known)
{
  WeftSubject worst = { WEFT_SUBJECT_TRACK, { WEFT_TRACK_CPU, cpu } };
  WeftSpan count;

  if (!is_known)
    return (WeftLostTime){ cpu, WEFT_UNKNOWN, WEFT_UNKNOWN, WEFT_UNKNOWN, WEFT_UNKNOWN, worst };
  if (self->most_lost > 0 && self->lane == WEFT_NO_LANE)
    worst = weft_find_wait_subject (trace, self->worst_thread, self->worst_time);
  else if (self->most_lost > 0
           && weft_span_find (trace, (WeftTrackId){ WEFT_TRACK_LANE, self->lane }, self->worst_time,
                              &count))
    worst = weft_subject_of_span (&count);
  return (WeftLostTime){ cpu,
                         to_time (self->queued),
                         to_time (self->lost),
                         to_time (self->spare),
                         to_time (self->most_lost),
                         worst };
}

GArray *
weft_list_lost_times (const WeftTrace *trace, const WeftFilter *filter, GCancellable *cancellable)
{
  GArray *times = g_array_new (FALSE, FALSE, sizeof (WeftLostTime));
  g_autoptr (GArray) queues = NULL;
  g_autofree Cpu *cpus = NULL;
  WeftFilter anywhere = *filter;
  gboolean has_counts, has_waits;
  guint n_cpus;

  /* The other CPUs' queues compete for the spare ones. */
  anywhere.cpus = NULL;
  queues = weft_list_queues (trace, &anywhere, cancellable);
  n_cpus = queues->len - 1;
  cpus = g_new0 (Cpu, n_cpus);
  for (guint cpu = 0; cpu < n_cpus; cpu++)
    cpus[cpu] = (Cpu){ &g_array_index (queues, WeftQueue, cpu), weft_run_reader (trace, cpu),
                       WEFT_NO_LANE };
  has_counts = !weft_filter_restricts_threads (filter) && find_counts (cpus, n_cpus, trace);
  has_waits = !has_counts && are_waits_known (trace, &anywhere, cancellable);
  sweep (cpus, n_cpus, weft_range_intersect (filter->range, weft_trace_get_range (trace)),
         has_counts, cancellable);

  for (guint cpu = 0; cpu < n_cpus; cpu++)
    {
      WeftLostTime time =
          sum_up (&cpus[cpu], trace, cpu, has_counts ? cpus[cpu].lane != WEFT_NO_LANE : has_waits);

      if (weft_filter_has_cpu (filter, cpu))
        g_array_append_val (times, time);
    }
  return times;
}
