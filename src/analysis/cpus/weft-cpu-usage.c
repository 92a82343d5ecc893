/* SPDX-License-Identifier: MIT */

#include "analysis/cpus/weft-cpu-usage.h"

#include <math.h>

/* Goes through one CPU after another, cut wherever its run or its counter changes. */
typedef struct
{
  const WeftTrace *trace;
  const WeftFilter *filter;
  GCancellable *cancellable;
  WeftRange whole;
  GArray *counters; /* of WeftLaneId, for each CPU */
  guint next_cpu;
  WeftOccupantReader cpu;
  WeftTrackReader counter;

  /* The present stretch */
  WeftRange range;
  WeftOccupant run;
  gboolean is_wanted; /* the filter names no threads, or names this one */
  const WeftPiece *sample;
  gint64 value; /* the counter's, or WEFT_UNKNOWN */
} Walk;

static void
walk_clear (Walk *self)
{
  g_array_unref (self->counters);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Walk, walk_clear)

static gboolean
is_cpu_counter (const WeftLane *lane, const char *name)
{
  return lane->kind == WEFT_LANE_COUNTER && lane->owner_type == WEFT_OWNER_CPU
         && g_strcmp0 (lane->name, name) == 0;
}

/* `counter` may be NULL. */
static Walk
start_walk (const WeftTrace *trace, const WeftFilter *filter, const char *counter,
            GCancellable *cancellable)
{
  GArray *counters = g_array_new (FALSE, FALSE, sizeof (WeftLaneId));

  for (guint n = weft_trace_count_cpus (trace); counters->len < n;)
    g_array_append_vals (counters, &(WeftLaneId){ WEFT_NO_LANE }, 1);
  for (WeftLaneId id = 0; counter != NULL && id < weft_trace_count_lanes (trace); id++)
    {
      WeftLane lane = weft_trace_get_lane (trace, id);

      if (is_cpu_counter (&lane, counter) && lane.owner < counters->len)
        g_array_index (counters, WeftLaneId, lane.owner) = id;
    }
  return (Walk){ trace, filter, cancellable,
                 weft_range_intersect (filter->range, weft_trace_get_range (trace)), counters };
}

static WeftTrackId
get_counter (const Walk *self)
{
  return (WeftTrackId){ WEFT_TRACK_LANE,
                        g_array_index (self->counters, WeftLaneId, self->cpu.cpu) };
}

static gboolean
next_cpu (Walk *self)
{
  while (self->next_cpu < self->counters->len
         && !weft_filter_has_cpu (self->filter, self->next_cpu))
    self->next_cpu++;
  if (self->next_cpu == self->counters->len || g_cancellable_is_cancelled (self->cancellable))
    return FALSE;

  self->cpu = weft_occupant_reader (self->trace, self->next_cpu++);
  self->counter = weft_lane_reader (self->trace, get_counter (self).index);
  self->range.end = self->whole.start;
  return TRUE;
}

static gboolean
next_stretch (Walk *self)
{
  double value;

  self->range = (WeftRange){ self->range.end, self->whole.end };
  if (self->range.start >= self->range.end)
    return FALSE;

  self->run = weft_occupant_reader_read_run (&self->cpu, &self->range);
  self->is_wanted = !weft_filter_restricts_threads (self->filter)
                    || (self->run.kind == WEFT_OCCUPANT_THREAD
                        && weft_filter_matches_thread (self->filter, self->trace, self->run.id));
  self->sample = weft_track_reader_read (&self->counter, &self->range);
  value = self->sample != NULL ? weft_counter_value (self->sample->value) : G_MAXDOUBLE;
  self->value = value >= -1 && value < G_MAXINT32 ? (gint64) value : WEFT_UNKNOWN;
  return TRUE;
}

static gboolean
is_wanted_run (const Walk *self)
{
  return self->is_wanted && self->run.kind == WEFT_OCCUPANT_THREAD;
}

/* Moves `part`, which starts as an empty range, to the next handler in the stretch. */
static gboolean
next_handler (Walk *self, WeftRange *part, WeftOccupant *handler)
{
  while (self->is_wanted && part->end < self->range.end)
    {
      *part = (WeftRange){ MAX (part->end, self->range.start), self->range.end };
      *handler = weft_occupant_reader_read (&self->cpu, part);
      if (weft_occupant_kind_is_handler (handler->kind))
        return TRUE;
    }
  return FALSE;
}

static WeftCpuTime
measure_cpu (Walk *walk)
{
  WeftCpuTime time = { walk->cpu.cpu };
  double cycles = 0, clocked = 0;

  while (next_stretch (walk))
    {
      gint64 length = weft_range_length (walk->range);
      WeftOccupant handler;

      time.idle += walk->run.kind == WEFT_OCCUPANT_IDLE ? length : 0;
      time.unknown += walk->run.kind == WEFT_OCCUPANT_UNKNOWN ? length : 0;
      for (WeftRange part = { 0 }; next_handler (walk, &part, &handler);)
        time.handlers[handler.kind] += weft_range_length (part);
      if (!is_wanted_run (walk))
        continue;

      weft_tally_add (&time.runs, walk->run.track, &walk->run.item, length);
      if (walk->value == WEFT_UNKNOWN)
        continue;
      cycles += (double) walk->value * (double) length;
      clocked += (double) length;
    }
  time.mean_khz = clocked > 0 ? (gint64) round (cycles / clocked) : WEFT_UNKNOWN;
  return time;
}

GArray *
weft_list_cpu_times (const WeftTrace *trace, const WeftFilter *filter, GCancellable *cancellable)
{
  g_auto (Walk) walk = start_walk (trace, filter, WEFT_COUNTER_FREQUENCY, cancellable);
  GArray *times = g_array_new (FALSE, FALSE, sizeof (WeftCpuTime));
  const gboolean is_recorded[] = { weft_trace_has_handlers (trace, WEFT_OCCUPANT_INTERRUPT),
                                   weft_trace_has_handlers (trace, WEFT_OCCUPANT_SOFTIRQ) };

  while (next_cpu (&walk))
    {
      WeftCpuTime time = measure_cpu (&walk);

      for (gsize kind = 0; kind < G_N_ELEMENTS (is_recorded); kind++)
        if (!is_recorded[kind])
          time.handlers[kind] = WEFT_UNKNOWN;
      if (time.runs.count > 0 || !weft_filter_restricts_threads (filter))
        g_array_append_val (times, time);
    }
  return times;
}

static int
compare_values (gconstpointer a, gconstpointer b)
{
  return WEFT_COMPARE (((const WeftResidency *) a)->value, ((const WeftResidency *) b)->value);
}

/* `with_others`: also the time of the threads that the filter leaves out, and of idle. */
static void
add_residencies (Walk *walk, gboolean with_others, GArray *all)
{
  g_autoptr (GArray) own = g_array_new (FALSE, TRUE, sizeof (WeftResidency));
  g_autoptr (GHashTable) places = g_hash_table_new (NULL, NULL);
  gint64 running = 0;

  while (next_stretch (walk))
    {
      gint64 length = weft_range_length (walk->range);
      WeftResidency *residency;

      if (walk->value == -1 || !(walk->is_wanted || with_others))
        {
          running += is_wanted_run (walk) ? length : 0;
          continue;
        }
      residency = weft_array_ensure (
          own, places, walk->value != WEFT_UNKNOWN ? (guint32) walk->value : G_MAXUINT32);
      residency->cpu = walk->cpu.cpu;
      residency->value = walk->value;
      if (walk->sample != NULL)
        weft_tally_add (&residency->all, get_counter (walk), walk->sample, length);
      else
        residency->all.time += length;
      if (!is_wanted_run (walk))
        continue;
      weft_tally_add (&residency->runs, walk->run.track, &walk->run.item, length);
      running += length;
    }

  for (guint i = 0; i < own->len; i++)
    g_array_index (own, WeftResidency, i).cpu_running = running;
  g_array_sort (own, compare_values);
  if (running > 0 || !weft_filter_restricts_threads (walk->filter))
    g_array_append_vals (all, own->data, own->len);
}

static GArray *
list_residencies (const WeftTrace *trace, const WeftFilter *filter, const char *counter,
                  GCancellable *cancellable)
{
  g_auto (Walk) walk = start_walk (trace, filter, counter, cancellable);
  GArray *residencies = g_array_new (FALSE, FALSE, sizeof (WeftResidency));

  if (weft_trace_has_cpu_counter (trace, counter))
    while (next_cpu (&walk))
      add_residencies (&walk, g_str_equal (counter, WEFT_COUNTER_IDLE), residencies);
  return residencies;
}

GArray *
weft_list_frequencies (const WeftTrace *trace, const WeftFilter *filter, GCancellable *cancellable)
{
  return list_residencies (trace, filter, WEFT_COUNTER_FREQUENCY, cancellable);
}

GArray *
weft_list_idle_states (const WeftTrace *trace, const WeftFilter *filter, GCancellable *cancellable)
{
  return list_residencies (trace, filter, WEFT_COUNTER_IDLE, cancellable);
}

static void
add_handler_times (Walk *walk, GArray *times)
{
  g_autoptr (GHashTable) places = g_hash_table_new (NULL, NULL);
  WeftOccupant handler;

  while (next_stretch (walk))
    for (WeftRange part = { 0 }; next_handler (walk, &part, &handler);)
      {
        WeftHandlerTime *time = weft_array_ensure (times, places, weft_occupant_get_key (&handler));

        time->cpu = walk->cpu.cpu;
        if (weft_tally_add (&time->calls, handler.track, &handler.item, weft_range_length (part)))
          time->handler = handler;
      }
}

GArray *
weft_list_handler_times (const WeftTrace *trace, const WeftFilter *filter,
                         GCancellable *cancellable)
{
  g_auto (Walk) walk = start_walk (trace, filter, NULL, cancellable);
  GArray *times = g_array_new (FALSE, TRUE, sizeof (WeftHandlerTime));

  while (next_cpu (&walk))
    add_handler_times (&walk, times);
  return times;
}

gboolean
weft_trace_has_cpu_counter (const WeftTrace *trace, const char *name)
{
  for (WeftLaneId id = 0; id < weft_trace_count_lanes (trace); id++)
    if (is_cpu_counter ((WeftLane[]){ weft_trace_get_lane (trace, id) }, name))
      return TRUE;
  return FALSE;
}

gboolean
weft_trace_has_handlers (const WeftTrace *trace, WeftOccupantKind kind)
{
  for (guint cpu = 0; cpu < weft_trace_count_cpus (trace); cpu++)
    if (weft_trace_get_cpu_handlers (trace, cpu, kind == WEFT_OCCUPANT_SOFTIRQ) != WEFT_NO_LANE)
      return TRUE;
  return FALSE;
}
