/* SPDX-License-Identifier: MIT */

#include "timeline/weft-row-group.h"

#include "model/weft-task.h"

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
