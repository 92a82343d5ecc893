/* SPDX-License-Identifier: MIT */

#include "timeline/weft-rows.h"

#include "analysis/weft-search.h"
#include "analysis/weft-statistics.h"
#include "timeline/weft-lane-index.h"
#include "timeline/weft-thread-order.h"

#include <stdlib.h>

typedef struct
{
  WeftRows *rows;
  const WeftTrace *trace;
  const WeftRowOptions *options;
  const WeftFilter *filter;
  const WeftLaneIndex *lanes;
  guint n_threads;
  GArray *tracks; /* of the group that is being gathered */
} Builder;

static gpointer
track_key (WeftTrackId track)
{
  return GUINT_TO_POINTER (track.index);
}

static void
add_row (WeftRows *self, WeftRow row)
{
  row.y = self->height;
  self->height += row.height;
  g_array_append_val (self->rows, row);
  if (!row.is_heading)
    g_hash_table_insert (self->row_of_track[row.track.type], track_key (row.track),
                         GUINT_TO_POINTER (self->rows->len));
}

static void
add_lane (Builder *self, WeftGroupId group, WeftLaneId lane)
{
  gboolean is_counter = weft_trace_get_lane (self->trace, lane).kind == WEFT_LANE_COUNTER;

  add_row (self->rows,
           (WeftRow){ .height = is_counter ? WEFT_COUNTER_HEIGHT + 4 : self->rows->bar_height + 2,
                      .group = group,
                      .track = { WEFT_TRACK_LANE, lane } });
}

/* Interrupts and softirqs are bands in the CPU's own row. */
static void
add_cpu (Builder *self, WeftRow row)
{
  const GArray *lanes = weft_lane_index_get (self->lanes, WEFT_OWNER_CPU, row.track.index);

  for (guint i = 0; i < lanes->len && !self->options->hide_slices; i++)
    {
      WeftLaneId id = g_array_index (lanes, WeftLaneId, i);
      WeftLane lane = weft_trace_get_lane (self->trace, id);

      if (lane.kind == WEFT_LANE_COUNTER)
        continue;
      if (lane.depth == 0)
        row.bands[lane.kind == WEFT_LANE_SOFTIRQ] = id;
      row.height = weft_rows_get_row_height (self->rows) + WEFT_N_BANDS * WEFT_BAND_HEIGHT;
      g_hash_table_insert (self->rows->row_of_track[WEFT_TRACK_LANE], GUINT_TO_POINTER (id),
                           GUINT_TO_POINTER (self->rows->rows->len + 1));
    }
  add_row (self->rows, row);
}

static void
add_track (Builder *self, WeftGroupId group, WeftTrackId track, gboolean stands_alone)
{
  WeftRow row = { .height = weft_rows_get_row_height (self->rows),
                  .group = group,
                  .track = track,
                  .bands = { WEFT_NO_LANE, WEFT_NO_LANE },
                  .stands_alone = stands_alone };
  const GArray *lanes = weft_lane_index_get (self->lanes, WEFT_OWNER_THREAD, track.index);

  if (track.type == WEFT_TRACK_LANE)
    add_lane (self, group, track.index);
  else if (track.type == WEFT_TRACK_CPU)
    add_cpu (self, row);
  else
    {
      add_row (self->rows, row);
      for (guint i = 0; i < lanes->len && !self->options->hide_slices; i++)
        add_lane (self, group, g_array_index (lanes, WeftLaneId, i));
    }
}

static void
gather (Builder *self, WeftTrackId track)
{
  if (!weft_row_options_is_pinned (self->options, track))
    g_array_append_val (self->tracks, track);
}

/* Adds the collected tracks as one group, and empties the list. */
static void
add_group (Builder *self, WeftGroupId group)
{
  gboolean folded = weft_row_options_is_folded (self->options, group);

  if (self->tracks->len > 0)
    add_row (self->rows, (WeftRow){ .height = WEFT_HEADING_HEIGHT,
                                    .group = group,
                                    .n_members = self->tracks->len,
                                    .is_heading = TRUE,
                                    .folded = folded });
  for (guint i = 0; !folded && i < self->tracks->len; i++)
    add_track (self, group, g_array_index (self->tracks, WeftTrackId, i), FALSE);
  g_array_set_size (self->tracks, 0);
}

static void
add_chain (Builder *self)
{
  for (guint i = 0; i < self->options->chain->len; i++)
    gather (self, (WeftTrackId){ WEFT_TRACK_THREAD,
                                 g_array_index (self->options->chain, WeftThreadId, i) });
  add_group (self, WEFT_GROUP_CHAIN);
  self->rows->chain_end = self->options->chain->len > 0 ? self->rows->height : 0;
}

static void
add_cpus (Builder *self)
{
  guint n_cpus = weft_trace_count_cpus (self->trace);

  for (WeftCpuClass i = 1; i <= WEFT_N_CPU_CLASSES; i++)
    {
      WeftCpuClass cpu_class = i % WEFT_N_CPU_CLASSES;

      for (guint cpu = 0; cpu < n_cpus; cpu++)
        if (weft_filter_has_cpu (self->filter, cpu)
            && weft_trace_get_cpu_info (self->trace, cpu).cpu_class == cpu_class)
          gather (self, (WeftTrackId){ WEFT_TRACK_CPU, cpu });
      add_group (self, weft_group_of_cpu_class (cpu_class));
    }
  add_chain (self);

  for (gsize kind = 0; kind < WEFT_N_CPU_COUNTER_GROUPS; kind++)
    {
      for (guint cpu = 0; cpu < WEFT_MAX_CPUS; cpu++)
        {
          const GArray *lanes = weft_lane_index_get (self->lanes, WEFT_OWNER_CPU, cpu);

          for (guint i = 0; i < lanes->len && weft_filter_has_cpu (self->filter, cpu); i++)
            if (g_strcmp0 (
                    weft_trace_get_lane (self->trace, g_array_index (lanes, WeftLaneId, i)).name,
                    weft_cpu_counter_groups[kind].counter)
                == 0)
              gather (self, (WeftTrackId){ WEFT_TRACK_LANE, g_array_index (lanes, WeftLaneId, i) });
        }
      add_group (self, weft_cpu_counter_groups[kind].group);
    }
}

static void
add_devices (Builder *self)
{
  const GArray *lanes = weft_lane_index_get (self->lanes, WEFT_OWNER_DEVICE, 0);

  for (WeftLaneKind kind = 0; kind < weft_count_lane_kinds () && self->filter->tids == NULL; kind++)
    {
      const GArray *counters = weft_lane_index_get (self->lanes, WEFT_OWNER_DEVICE, kind);

      for (guint i = 0; kind >= WEFT_N_COMMON_LANE_KINDS && i < counters->len; i++)
        gather (self, (WeftTrackId){ WEFT_TRACK_LANE, g_array_index (counters, WeftLaneId, i) });
      for (guint i = 0; i < lanes->len; i++)
        {
          WeftLaneId lane = g_array_index (lanes, WeftLaneId, i);

          if (weft_group_of_device_kind (weft_trace_get_lane (self->trace, lane).kind)
              == WEFT_FIRST_DEVICE_GROUP + kind)
            gather (self, (WeftTrackId){ WEFT_TRACK_LANE, lane });
        }
      add_group (self, WEFT_FIRST_DEVICE_GROUP + kind);
    }
}

/* A process's tracks are on no CPU, and stay when CPUs are named. */
static gboolean
is_in_filter (const Builder *self, WeftLaneId id)
{
  WeftLane lane = weft_trace_get_lane (self->trace, id);
  WeftFilter filter = *self->filter;

  filter.cpus = NULL;
  return weft_filter_has_lane (&filter, self->trace, &lane);
}

static void
gather_process_lanes (Builder *self, WeftProcessId process, WeftGroupId group)
{
  const GArray *lanes = weft_lane_index_get (self->lanes, WEFT_OWNER_PROCESS, process);

  for (guint i = 0, n_first = 0; i < lanes->len; i++)
    {
      WeftTrackId track = { WEFT_TRACK_LANE, g_array_index (lanes, WeftLaneId, i) };
      WeftLane lane = weft_trace_get_lane (self->trace, track.index);
      gboolean comes_first = weft_lane_kind_has_flag (lane.kind, WEFT_ROWS_COME_FIRST);

      if ((comes_first || !self->options->hide_slices)
          && weft_group_of_track (self->trace, track) == group && is_in_filter (self, track.index)
          && !weft_row_options_is_pinned (self->options, track)
          && weft_process_matches (self->trace, process, lane.name, self->options->search))
        g_array_insert_val (self->tracks, comes_first ? n_first++ : self->tracks->len, track);
    }
}

/* The caller has already collected the process's threads. */
static void
add_process (Builder *self, WeftProcessId process)
{
  WeftTrackId first = self->tracks->len == 1 ? g_array_index (self->tracks, WeftTrackId, 0)
                                             : (WeftTrackId){ WEFT_TRACK_THREAD, WEFT_NO_THREAD };

  gather_process_lanes (self, process, process);
  if (self->tracks->len == 1 && process != WEFT_NO_PROCESS && first.index != WEFT_NO_THREAD
      && !weft_trace_has_trait (self->trace, WEFT_TRAIT_FOREIGN_KERNEL)
      && weft_trace_get_pid (self->trace, process) != WEFT_UNKNOWN
      && weft_trace_get_tid (self->trace, first.index) == weft_trace_get_pid (self->trace, process)
      && weft_trace_has_runs (self->trace))
    {
      add_track (self, process, first, TRUE);
      g_array_set_size (self->tracks, 0);
    }
  else
    add_group (self, process);

  if (process == WEFT_NO_PROCESS)
    return;
  gather_process_lanes (self, process, WEFT_FIRST_MEMORY_GROUP + process);
  add_group (self, WEFT_FIRST_MEMORY_GROUP + process);
  gather_process_lanes (self, process, WEFT_FIRST_COUNTS_GROUP + process);
  add_group (self, WEFT_FIRST_COUNTS_GROUP + process);
}

static void
add_processes (Builder *self)
{
  g_autoptr (GArray) threads =
      weft_order_threads (self->trace, self->n_threads, self->options, self->filter);
  g_autoptr (GHashTable) done = g_hash_table_new (NULL, NULL);

  for (guint i = 0; i < threads->len; i++)
    {
      const WeftThreadId *thread = &g_array_index (threads, WeftThreadId, i);
      WeftGroupId group =
          weft_group_of_track (self->trace, (WeftTrackId){ WEFT_TRACK_THREAD, *thread });

      if (weft_row_options_get_group (self->options, self->trace,
                                      (WeftTrackId){ WEFT_TRACK_THREAD, *thread })
          != WEFT_GROUP_CHAIN)
        gather (self, (WeftTrackId){ WEFT_TRACK_THREAD, *thread });
      if (i + 1 < threads->len
          && weft_group_of_track (self->trace, (WeftTrackId){ WEFT_TRACK_THREAD, thread[1] })
                 == group)
        continue;
      if (weft_group_is_label (group))
        add_group (self, group);
      else
        add_process (self, group);
      g_hash_table_add (done, GUINT_TO_POINTER (group));
    }

  /* A process may have tracks, and no thread with a row. */
  for (WeftProcessId process = 0; process < weft_trace_count_processes (self->trace); process++)
    if (!g_hash_table_contains (done, GUINT_TO_POINTER (process)))
      add_process (self, process);
  if (!g_hash_table_contains (done, GUINT_TO_POINTER (WEFT_NO_PROCESS)))
    add_process (self, WEFT_NO_PROCESS);
}

WeftRows *
weft_rows_new (const WeftTrace *trace, const WeftRowOptions *options, const WeftFilter *filter)
{
  g_autoptr (WeftLaneIndex) lanes = NULL;
  g_autoptr (GArray) tracks = NULL;
  WeftRows *self;
  Builder builder;

  g_return_val_if_fail (trace != NULL, NULL);
  g_return_val_if_fail (options != NULL, NULL);
  g_return_val_if_fail (filter != NULL, NULL);

  lanes = weft_lane_index_new (trace, weft_trace_count_lanes (trace));
  tracks = g_array_copy (options->pinned);
  self = g_new0 (WeftRows, 1);
  builder =
      (Builder){ self, trace, options, filter, lanes, weft_trace_count_threads (trace), tracks };

  self->bar_height = options->bar_height;
  self->rows = g_array_new (FALSE, FALSE, sizeof (WeftRow));
  for (WeftTrackType type = 0; type < WEFT_N_TRACK_TYPES; type++)
    self->row_of_track[type] = g_hash_table_new (NULL, NULL);

  add_group (&builder, WEFT_GROUP_PINNED);
  self->pinned_height = self->height;
  add_cpus (&builder);
  add_devices (&builder);
  self->threads_y = self->height;
  add_processes (&builder);
  if (self->height == self->threads_y && self->chain_end == 0 && options->search != NULL
      && *options->search != '\0')
    add_row (self, (WeftRow){ .height = WEFT_HEADING_HEIGHT,
                              .group = WEFT_GROUP_NO_MATCH,
                              .is_heading = TRUE });

  self->activity_range = weft_trace_get_range (trace);
  weft_statistics_measure_activity (trace, self->activity_range, self->activity,
                                    WEFT_ACTIVITY_PARTS);
  return self;
}

void
weft_rows_free (WeftRows *self)
{
  g_array_unref (self->rows);
  for (WeftTrackType type = 0; type < WEFT_N_TRACK_TYPES; type++)
    g_hash_table_unref (self->row_of_track[type]);
  g_free (self);
}

const WeftRow *
weft_rows_get (const WeftRows *self, gint64 index)
{
  return index >= 0 && index < self->rows->len ? &g_array_index (self->rows, WeftRow, index) : NULL;
}

static int
compare_y (const void *key, const void *element)
{
  const WeftRow *row = element;
  int y = *(const int *) key;

  return y < row->y ? -1 : y >= row->y + row->height;
}

const WeftRow *
weft_rows_find_at (const WeftRows *self, int y)
{
  return self->rows->len > 0
             ? bsearch (&y, self->rows->data, self->rows->len, sizeof (WeftRow), compare_y)
             : NULL;
}

const WeftRow *
weft_rows_find_track (const WeftRows *self, WeftTrackId track)
{
  return weft_rows_get (self, (gint64) GPOINTER_TO_UINT (g_hash_table_lookup (
                                  self->row_of_track[track.type], track_key (track)))
                                  - 1);
}

const WeftRow *
weft_rows_find_heading (const WeftRows *self, WeftGroupId group)
{
  const WeftRow *row = weft_rows_get (self, 0);

  while (row != NULL && !(row->is_heading && row->group == group))
    row = weft_rows_step (self, row, 1);
  return row;
}

const WeftRow *
weft_rows_step (const WeftRows *self, const WeftRow *row, int step)
{
  return weft_rows_get (self, row - &g_array_index (self->rows, WeftRow, 0) + step);
}
