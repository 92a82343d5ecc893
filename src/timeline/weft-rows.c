/* SPDX-License-Identifier: MIT */

#include "timeline/weft-rows.h"

#include "analysis/waits/weft-lost-time.h"
#include "analysis/weft-statistics.h"
#include "analysis/weft-thread-pattern.h"
#include "model/weft-derived-lanes.h"
#include "model/weft-sample.h"
#include "timeline/weft-empty-track.h"
#include "timeline/weft-lane-index.h"
#include "timeline/weft-thread-order.h"

#include <stdlib.h>

typedef struct
{
  WeftRows *rows;
  const WeftTrace *trace;
  const WeftRowOptions *options;
  const WeftFilter *filter;
  const WeftThreadPattern *pattern;
  const WeftLaneIndex *lanes;
  guint n_threads;
  GArray *tracks;  /* of the group that is being gathered */
  GArray *members; /* of WeftThreadId: all of its threads, also those whose rows are elsewhere */
  gboolean has_runs;
  gboolean has_hidden;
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

/* Whether to leave the track out because it is empty. */
static gboolean
hide (Builder *self, WeftTrackId track)
{
  WeftTrackId selected = self->options->selected;

  if (!self->options->hide_empty || weft_row_options_has_moved (self->options, track)
      || weft_track_id_equal (track, selected)
      || weft_track_id_equal (track, weft_track_get_pinnable (self->trace, selected))
      || !weft_track_is_empty (self->trace, self->lanes, track, self->options->shown))
    return FALSE;
  self->has_hidden = TRUE;
  return TRUE;
}

static gboolean
continues_last_row (const Builder *self, const WeftLane *lane)
{
  const WeftRow *last = weft_rows_get (self->rows, (gint64) self->rows->rows->len - 1);
  WeftLane above;

  if (lane->depth == 0 || last->is_heading || last->track.type != WEFT_TRACK_LANE)
    return FALSE;
  above = weft_trace_get_lane (self->trace, last->track.index);
  return above.kind == lane->kind && above.name == lane->name;
}

static void
add_lane (Builder *self, WeftGroupId group, WeftLaneId id, gboolean is_nested)
{
  WeftLane lane = weft_trace_get_lane (self->trace, id);
  /* A queue below each CPU is low, so that many CPUs are in sight together. */
  int counter_height =
      is_nested && lane.owner_type == WEFT_OWNER_CPU ? WEFT_BAR_HEIGHT : WEFT_COUNTER_HEIGHT;

  add_row (self->rows,
           (WeftRow){ .height = lane.kind == WEFT_LANE_COUNTER ? counter_height + 2 * WEFT_BAR_INSET
                                                               : self->rows->bar_height + 2,
                      .group = group,
                      .track = { WEFT_TRACK_LANE, id },
                      .is_nested = is_nested,
                      .continues = continues_last_row (self, &lane) });
}

static void
add_nested_lane (Builder *self, WeftGroupId group, WeftLaneId id)
{
  if (!hide (self, (WeftTrackId){ WEFT_TRACK_LANE, id }))
    add_lane (self, group, id, TRUE);
}

/* No lane if the CPU lacks that counter. */
static WeftTrackId
find_cpu_counter (const Builder *self, guint cpu, const char *name)
{
  const GArray *lanes = weft_lane_index_get (self->lanes, WEFT_OWNER_CPU, cpu);

  for (guint i = 0; i < lanes->len; i++)
    {
      WeftLane lane = weft_trace_get_lane (self->trace, g_array_index (lanes, WeftLaneId, i));

      if (lane.kind == WEFT_LANE_COUNTER && g_strcmp0 (lane.name, name) == 0)
        return (WeftTrackId){ WEFT_TRACK_LANE, g_array_index (lanes, WeftLaneId, i) };
    }
  return (WeftTrackId){ WEFT_TRACK_LANE, WEFT_NO_LANE };
}

/* The kernel's own count is right even where the threads' states are not. */
static WeftTrackId
find_queue (const Builder *self, guint cpu)
{
  WeftTrackId count = find_cpu_counter (self, cpu, WEFT_COUNTER_RUNNABLE);

  return count.index != WEFT_NO_LANE ? count : find_cpu_counter (self, cpu, WEFT_COUNTER_RUN_QUEUE);
}

/* The trace's own lanes of interrupts are in the band, and those split by name follow it. */
static void
add_cpu (Builder *self, WeftRow row)
{
  const GArray *lanes = weft_lane_index_get (self->lanes, WEFT_OWNER_CPU, row.track.index);
  guint n_lanes = self->options->hide_slices ? 0 : lanes->len;
  WeftTrackId queue = find_queue (self, row.track.index);

  row.interrupts = row.softirqs = WEFT_NO_LANE;
  for (guint i = 0; i < n_lanes; i++)
    {
      WeftLaneId id = g_array_index (lanes, WeftLaneId, i);
      WeftLane lane = weft_trace_get_lane (self->trace, id);

      if (lane.kind == WEFT_LANE_COUNTER || id >= WEFT_FIRST_DERIVED_LANE)
        continue;
      if (lane.depth == 0)
        *(lane.kind == WEFT_LANE_SOFTIRQ ? &row.softirqs : &row.interrupts) = id;
      row.has_band = TRUE;
      g_hash_table_insert (self->rows->row_of_track[WEFT_TRACK_LANE], GUINT_TO_POINTER (id),
                           GUINT_TO_POINTER (self->rows->rows->len + 1));
    }
  row.height += row.has_band ? WEFT_BAND_HEIGHT : 0;
  add_row (self->rows, row);

  if (self->options->nest_queues && queue.index != WEFT_NO_LANE
      && !weft_row_options_is_pinned (self->options, queue))
    add_nested_lane (self, row.group, queue.index);
  for (guint i = 0; i < n_lanes; i++)
    if (g_array_index (lanes, WeftLaneId, i) >= WEFT_FIRST_DERIVED_LANE)
      add_nested_lane (self, row.group, g_array_index (lanes, WeftLaneId, i));
}

static void
add_track (Builder *self, WeftGroupId group, WeftTrackId track, gboolean stands_alone)
{
  WeftRow row = { .height = weft_rows_get_row_height (self->rows),
                  .group = group,
                  .track = track,
                  .stands_alone = stands_alone };
  const GArray *lanes = weft_lane_index_get (self->lanes, WEFT_OWNER_THREAD, track.index);

  if (track.type == WEFT_TRACK_LANE)
    add_lane (self, group, track.index, FALSE);
  else if (track.type == WEFT_TRACK_CPU)
    add_cpu (self, row);
  else
    {
      add_row (self->rows, row);
      for (guint i = 0; i < lanes->len && !self->options->hide_slices; i++)
        add_nested_lane (self, group, g_array_index (lanes, WeftLaneId, i));
    }
}

static void
gather (Builder *self, WeftTrackId track)
{
  if (!weft_row_options_has_moved (self->options, track) && !hide (self, track))
    g_array_append_val (self->tracks, track);
}

static WeftRowSum *
sum_group (const Builder *self, WeftGroupId group)
{
  gboolean is_summed = weft_group_is_name (group)
                       || (self->options->sum_processes && weft_group_has_threads (group));

  return is_summed && self->has_runs && self->tracks->len > 0 && self->members->len > 0
             ? weft_row_sum_new (
                 self->trace, self->members,
                 weft_range_intersect (self->options->shown, weft_trace_get_range (self->trace)))
             : NULL;
}

/* Adds the collected tracks as one group, and empties the list. */
static void
add_group (Builder *self, WeftGroupId group)
{
  gboolean folded = weft_row_options_is_folded (self->options, group);
  WeftRowSum *sum = sum_group (self, group);

  if (self->tracks->len > 0)
    add_row (self->rows, (WeftRow){ .height = sum != NULL ? WEFT_COUNTER_HEIGHT + 2 * WEFT_BAR_INSET
                                                          : WEFT_HEADING_HEIGHT,
                                    .group = group,
                                    .sum = sum,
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
    if (!weft_row_options_is_pinned (self->options,
                                     g_array_index (self->options->chain, WeftTrackId, i)))
      g_array_append_val (self->tracks, g_array_index (self->options->chain, WeftTrackId, i));
  add_group (self, WEFT_GROUP_CHAIN);
  self->rows->chain_end = self->options->chain->len > 0 ? self->rows->height : 0;
}

static void
add_cpus (Builder *self)
{
  /* In a plain profile their rows would be empty. */
  guint n_cpus =
      weft_trace_has_only_samples (self->trace) ? 0 : weft_trace_count_cpus (self->trace);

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
      if (self->options->nest_queues
          && weft_cpu_counter_groups[kind].group == WEFT_GROUP_RUN_QUEUES)
        continue;
      for (guint cpu = 0; cpu < WEFT_MAX_CPUS; cpu++)
        {
          WeftTrackId counter = find_cpu_counter (self, cpu, weft_cpu_counter_groups[kind].counter);

          if (counter.index != WEFT_NO_LANE && weft_filter_has_cpu (self->filter, cpu))
            gather (self, counter);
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
          && weft_thread_pattern_matches_track (self->pattern, self->trace, process, lane.name)
          && !hide (self, track))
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
  if (self->tracks->len == 1 && self->has_runs && process != WEFT_NO_PROCESS
      && first.index != WEFT_NO_THREAD
      && !weft_trace_has_trait (self->trace, WEFT_TRAIT_FOREIGN_KERNEL)
      && weft_trace_get_pid (self->trace, process) != WEFT_UNKNOWN
      && weft_trace_get_tid (self->trace, first.index) == weft_trace_get_pid (self->trace, process))
    {
      add_track (self, process, first, TRUE);
      g_array_set_size (self->tracks, 0);
    }
  else
    {
      gboolean hides_rest =
          self->tracks->len > 0 && weft_row_options_is_folded (self->options, process);

      add_group (self, process);
      if (hides_rest)
        return;
    }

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
      const WeftOrderedThread *member = &g_array_index (threads, WeftOrderedThread, i);
      WeftGroupId group = member->group;

      if (weft_group_is_name (group))
        g_hash_table_insert (self->rows->name_groups, GUINT_TO_POINTER (member->thread),
                             GUINT_TO_POINTER (group));
      gather (self, (WeftTrackId){ WEFT_TRACK_THREAD, member->thread });
      g_array_append_val (self->members, member->thread);
      if (i + 1 < threads->len && member[1].group == group)
        continue;

      if (weft_group_is_label (group) || weft_group_is_name (group))
        add_group (self, group);
      else
        add_process (self, group);
      g_hash_table_add (done, GUINT_TO_POINTER (group));
      g_array_set_size (self->members, 0);
    }

  /* A process may have tracks, and no thread with a row. */
  for (WeftProcessId process = 0; process < weft_trace_count_processes (self->trace); process++)
    if (!g_hash_table_contains (done, GUINT_TO_POINTER (process)))
      add_process (self, process);
  if (!g_hash_table_contains (done, GUINT_TO_POINTER (WEFT_NO_PROCESS)))
    add_process (self, WEFT_NO_PROCESS);
}

/* Says why there are fewer rows than the user may expect. */
static void
add_remark (Builder *self)
{
  WeftRows *rows = self->rows;
  const char *search = self->options->search;

  if (self->has_hidden
      || (rows->height == rows->threads_y && rows->chain_end == 0 && search != NULL
          && *search != '\0'))
    add_row (rows, (WeftRow){ .height = WEFT_HEADING_HEIGHT,
                              .group = self->has_hidden ? WEFT_GROUP_EMPTY : WEFT_GROUP_NO_MATCH,
                              .is_heading = TRUE });
}

static WeftLaneIndex *
index_lanes (WeftTrace *trace, const WeftRowOptions *options, GError **error)
{
  gboolean is_loaded = weft_trace_get_fingerprint (trace) != NULL;
  g_autoptr (GArray) handlers =
      options->split_interrupts && is_loaded ? weft_trace_list_handler_lanes (trace, error) : NULL;

  return weft_lane_index_new (trace, handlers);
}

static void
row_clear (gpointer row)
{
  g_clear_pointer (&((WeftRow *) row)->sum, weft_row_sum_free);
}

WeftRows *
weft_rows_new (WeftTrace *trace, const WeftRowOptions *options, const WeftFilter *filter)
{
  g_autoptr (WeftThreadPattern) pattern = NULL;
  g_autoptr (WeftLaneIndex) lanes = NULL;
  g_autoptr (GArray) tracks = NULL;
  g_autoptr (GArray) members = g_array_new (FALSE, FALSE, sizeof (WeftThreadId));
  WeftRows *self;
  Builder builder;

  g_return_val_if_fail (trace != NULL, NULL);
  g_return_val_if_fail (options != NULL, NULL);
  g_return_val_if_fail (filter != NULL, NULL);

  self = g_new0 (WeftRows, 1);
  lanes = index_lanes (trace, options, &self->error);
  pattern = weft_thread_pattern_new (options->search);
  tracks = g_array_copy (options->pinned);
  builder = (Builder){ self,
                       trace,
                       options,
                       filter,
                       pattern,
                       lanes,
                       weft_trace_count_threads (trace),
                       tracks,
                       members,
                       weft_trace_has_runs (trace) };

  self->bar_height = options->bar_height;
  self->has_only_samples = weft_trace_has_only_samples (trace);
  self->hides_empty = options->hide_empty;
  self->name_groups = g_hash_table_new (NULL, NULL);
  self->rows = g_array_new (FALSE, FALSE, sizeof (WeftRow));
  g_array_set_clear_func (self->rows, row_clear);
  for (WeftTrackType type = 0; type < WEFT_N_TRACK_TYPES; type++)
    self->row_of_track[type] = g_hash_table_new (NULL, NULL);

  add_group (&builder, WEFT_GROUP_PINNED);
  self->pinned_height = self->height;
  add_cpus (&builder);
  add_devices (&builder);
  self->threads_y = self->height;
  add_processes (&builder);
  add_remark (&builder);

  self->activity_range = weft_trace_get_range (trace);
  (self->has_only_samples ? weft_trace_measure_sample_rate : weft_statistics_measure_activity) (
      trace, self->activity_range, self->activity, WEFT_ACTIVITY_PARTS);
  return self;
}

void
weft_rows_free (WeftRows *self)
{
  g_array_unref (self->rows);
  g_hash_table_unref (self->name_groups);
  g_clear_error (&self->error);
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

WeftGroupId
weft_rows_get_group (const WeftRows *self, const WeftRowOptions *options, const WeftTrace *trace,
                     WeftTrackId track)
{
  WeftTrackId owner = weft_track_get_pinnable (trace, track);
  gpointer name_group =
      owner.type == WEFT_TRACK_THREAD && !weft_row_options_has_moved (options, owner)
          ? g_hash_table_lookup (self->name_groups, track_key (owner))
          : NULL;

  return name_group != NULL ? GPOINTER_TO_UINT (name_group)
                            : weft_row_options_get_group (options, trace, track);
}

const WeftRow *
weft_rows_step (const WeftRows *self, const WeftRow *row, int step)
{
  return weft_rows_get (self, row - &g_array_index (self->rows, WeftRow, 0) + step);
}
