/* SPDX-License-Identifier: MIT */

#include "timeline/weft-row-group.h"

#include "analysis/weft-facts.h"
#include "analysis/weft-search.h"
#include "model/weft-task.h"

#include <glib/gi18n.h>

const WeftCpuCounterGroup weft_cpu_counter_groups[] = {
  { WEFT_COUNTER_RUN_QUEUE, WEFT_GROUP_RUN_QUEUES },
  { WEFT_COUNTER_FREQUENCY, WEFT_GROUP_FREQUENCIES },
  { WEFT_COUNTER_IDLE, WEFT_GROUP_IDLE_STATES },
};

WeftGroupId
weft_group_of_device_kind (WeftLaneKind kind)
{
  const char *heading = weft_lane_kind_get_info (kind)->heading;
  WeftLaneKind first = 0;

  g_assert (heading != NULL);
  while (g_strcmp0 (weft_lane_kind_get_info (first)->heading, heading) != 0)
    first++;
  return WEFT_FIRST_DEVICE_GROUP + first;
}

WeftTrackId
weft_track_get_pinnable (const WeftTrace *trace, WeftTrackId track)
{
  WeftLane lane = track.type == WEFT_TRACK_LANE ? weft_trace_get_lane (trace, track.index)
                                                : (WeftLane){ .owner_type = WEFT_OWNER_NONE };

  if (lane.owner_type == WEFT_OWNER_THREAD)
    return (WeftTrackId){ WEFT_TRACK_THREAD, lane.owner };
  return lane.owner_type == WEFT_OWNER_CPU && lane.kind != WEFT_LANE_COUNTER
             ? (WeftTrackId){ WEFT_TRACK_CPU, lane.owner }
             : track;
}

/* These are Perfetto's names, which every format gives them. */
static gboolean
is_process_memory (const WeftLane *lane)
{
  return lane->kind == WEFT_LANE_COUNTER && lane->owner_type == WEFT_OWNER_PROCESS
         && lane->owner != WEFT_NO_PROCESS && lane->name != NULL
         && (g_str_has_prefix (lane->name, "mem.") || g_str_equal (lane->name, "oom_score_adj"));
}

WeftGroupId
weft_group_of_track (const WeftTrace *trace, WeftTrackId track)
{
  WeftLane lane;
  WeftTrackId owner = weft_track_get_pinnable (trace, track);
  const WeftTask *task =
      owner.type == WEFT_TRACK_THREAD ? weft_trace_get_task (trace, owner.index) : NULL;

  if (task != NULL)
    return WEFT_FIRST_LABEL_GROUP + task->first_of_label;
  if (owner.type == WEFT_TRACK_CPU)
    return weft_group_of_cpu_class (weft_trace_get_cpu_info (trace, owner.index).cpu_class);
  if (track.type == WEFT_TRACK_THREAD)
    return weft_trace_get_thread_process (trace, track.index);

  lane = weft_trace_get_lane (trace, track.index);
  if (lane.owner_type == WEFT_OWNER_DEVICE)
    return weft_group_of_device_kind (weft_lane_get_heading_kind (&lane));
  if (lane.task_counter != 0)
    return WEFT_FIRST_COUNTS_GROUP + lane.owner;
  if (is_process_memory (&lane))
    return WEFT_FIRST_MEMORY_GROUP + lane.owner;
  if (lane.owner_type != WEFT_OWNER_CPU)
    return weft_lane_get_process (&lane, trace);
  for (gsize kind = 0; kind < WEFT_N_CPU_COUNTER_GROUPS; kind++)
    if (g_strcmp0 (lane.name, weft_cpu_counter_groups[kind].counter) == 0)
      return weft_cpu_counter_groups[kind].group;
  return WEFT_GROUP_CPUS;
}

static char *
dup_process_title (const WeftTrace *trace, WeftProcessId process)
{
  const char *name = weft_trace_get_process_name (trace, process);

  return weft_dup_printable_name (name != NULL ? name : _ ("Process"));
}

char *
weft_dup_merged_name (const WeftTrace *trace, WeftThreadId thread)
{
  const char *name = weft_trace_get_thread_name (trace, thread, WEFT_TIME_MAX);
  WeftGroupId group = weft_group_of_track (trace, (WeftTrackId){ WEFT_TRACK_THREAD, thread });

  return name != NULL && !weft_group_is_label (group) ? weft_dup_with_numbers_as (name, "0") : NULL;
}

char *
weft_dup_group_title (const WeftTrace *trace, WeftGroupId group)
{
  if (group == WEFT_GROUP_PINNED)
    return g_strdup (_ ("Pinned"));
  if (group == WEFT_GROUP_CHAIN)
    return g_strdup (_ ("Why"));
  if (group == WEFT_GROUP_EMPTY)
    return g_strdup (_ ("Rows that are empty in view are hidden"));
  if (group == WEFT_GROUP_NO_MATCH)
    return g_strdup (_ ("No thread matches the filter"));
  if (group == weft_group_of_cpu_class (WEFT_CPU_CLASS_LITTLE))
    return g_strdup (_ ("Little CPUs"));
  if (group == weft_group_of_cpu_class (WEFT_CPU_CLASS_MIDDLE))
    return g_strdup (_ ("Middle CPUs"));
  if (group == weft_group_of_cpu_class (WEFT_CPU_CLASS_BIG))
    return g_strdup (_ ("Big CPUs"));
  if (group == WEFT_GROUP_RUN_QUEUES)
    return g_strdup (_ ("Threads Waiting"));
  if (group == WEFT_GROUP_FREQUENCIES)
    return g_strdup (_ ("Frequency"));
  if (group == WEFT_GROUP_IDLE_STATES)
    return g_strdup (_ ("Idle State"));
  if (weft_group_is_devices (group))
    return g_strdup (_ (weft_lane_kind_get_info (group - WEFT_FIRST_DEVICE_GROUP)->heading));
  if (group == WEFT_GROUP_CPUS)
    return g_strdup (_ ("CPUs"));
  if (group == WEFT_GROUP_NO_PROCESS)
    return g_strdup (_ ("Process not recorded"));
  if (weft_group_is_counts (group))
    return g_strdup (_ ("Task Counters"));
  if (weft_group_is_memory (group))
    {
      g_autofree char *process = dup_process_title (trace, group - WEFT_FIRST_MEMORY_GROUP);

      return g_strdup_printf ("%s · %s", _ ("Memory"), process);
    }
  if (weft_group_is_name (group))
    {
      g_autofree char *name = weft_dup_row_name (trace, group - WEFT_FIRST_NAME_GROUP);

      return weft_dup_with_numbers_as (name, "*");
    }
  if (weft_group_is_label (group))
    return weft_dup_row_name (trace, group - WEFT_FIRST_LABEL_GROUP);
  return dup_process_title (trace, group);
}
