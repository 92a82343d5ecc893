/* SPDX-License-Identifier: MIT */

/* The groups into which rows are sorted, each under a heading that can be folded.
 *
 * Any thread. Arguments are borrowed. */

#pragma once

#include "analysis/weft-filter.h"
#include "model/weft-cpu-info.h"

/* A process, or one of these. */
typedef guint32 WeftGroupId;

#define WEFT_GROUP_NO_PROCESS WEFT_NO_PROCESS
#define WEFT_GROUP_CPUS (WEFT_NO_PROCESS - 1)
#define WEFT_GROUP_PINNED (WEFT_NO_PROCESS - 2)
#define WEFT_GROUP_NO_MATCH (WEFT_NO_PROCESS - 3)
#define WEFT_GROUP_CHAIN (WEFT_NO_PROCESS - 4)

/* This less a WeftCpuClass: the CPUs of that class. */
#define WEFT_GROUP_CPU_CLASSES (WEFT_NO_PROCESS - 4)
/* These three start folded. */
#define WEFT_GROUP_RUN_QUEUES (WEFT_NO_PROCESS - 8)
#define WEFT_GROUP_FREQUENCIES (WEFT_NO_PROCESS - 9)
#define WEFT_GROUP_IDLE_STATES (WEFT_NO_PROCESS - 10)

/* Has no rows: it says that some are hidden. */
#define WEFT_GROUP_EMPTY (WEFT_NO_PROCESS - 11)
/* This plus a task's id: the tasks of one process that have that task's label. */
#define WEFT_FIRST_LABEL_GROUP (1U << 31)

/* This plus a thread: the threads of any process that are named like it. It starts folded. */
#define WEFT_FIRST_NAME_GROUP (9U << 28)
/* This plus a WeftLaneKind: the devices under that kind's heading. */
#define WEFT_FIRST_DEVICE_GROUP (5U << 29)
/* This plus a process: the counters of its tasks. It starts folded. */
#define WEFT_FIRST_COUNTS_GROUP (3U << 30)
/* This plus a process: the counters of its memory. It starts folded. */
#define WEFT_FIRST_MEMORY_GROUP (7U << 29)

static inline gboolean
weft_group_is_process (WeftGroupId group)
{
  return group < WEFT_FIRST_LABEL_GROUP;
}

static inline gboolean
weft_group_is_label (WeftGroupId group)
{
  return group >= WEFT_FIRST_LABEL_GROUP && group - WEFT_FIRST_LABEL_GROUP < WEFT_MAX_THREADS;
}

static inline gboolean
weft_group_is_name (WeftGroupId group)
{
  return group >= WEFT_FIRST_NAME_GROUP && group < WEFT_FIRST_DEVICE_GROUP;
}

static inline gboolean
weft_group_has_threads (WeftGroupId group)
{
  return group < WEFT_FIRST_DEVICE_GROUP || group == WEFT_GROUP_NO_PROCESS;
}

static inline gboolean
weft_group_is_devices (WeftGroupId group)
{
  return group >= WEFT_FIRST_DEVICE_GROUP && group < WEFT_FIRST_COUNTS_GROUP;
}

static inline gboolean
weft_group_is_counts (WeftGroupId group)
{
  return group >= WEFT_FIRST_COUNTS_GROUP && group < WEFT_FIRST_MEMORY_GROUP;
}

static inline gboolean
weft_group_is_memory (WeftGroupId group)
{
  return group >= WEFT_FIRST_MEMORY_GROUP && group < WEFT_GROUP_EMPTY;
}

/* The process itself, or the one whose counters the group has. Else WEFT_NO_PROCESS. */
static inline WeftProcessId
weft_group_get_process (WeftGroupId group)
{
  if (weft_group_is_counts (group))
    return group - WEFT_FIRST_COUNTS_GROUP;
  if (weft_group_is_memory (group))
    return group - WEFT_FIRST_MEMORY_GROUP;
  return weft_group_is_process (group) ? group : WEFT_NO_PROCESS;
}

static inline WeftGroupId
weft_group_of_cpu_class (WeftCpuClass cpu_class)
{
  return cpu_class != WEFT_CPU_CLASS_NONE ? WEFT_GROUP_CPU_CLASSES - cpu_class : WEFT_GROUP_CPUS;
}

/* The counters that every CPU can have, each with a group of its own. */
typedef struct
{
  const char *counter;
  WeftGroupId group;
} WeftCpuCounterGroup;

#define WEFT_N_CPU_COUNTER_GROUPS 3
extern const WeftCpuCounterGroup weft_cpu_counter_groups[WEFT_N_CPU_COUNTER_GROUPS];

/* Kinds of lane that have the same heading share one group. `kind` must have a heading. */
WeftGroupId weft_group_of_device_kind (WeftLaneKind kind);

/* Slices are pinned with their thread, and interrupts with their CPU. */
WeftTrackId weft_track_get_pinnable (const WeftTrace *trace, WeftTrackId track);
WeftGroupId weft_group_of_track (const WeftTrace *trace, WeftTrackId track);

/* What the threads that are merged by name have in common, or NULL if `thread` is never merged. The
 * caller frees it. */
char *weft_dup_merged_name (const WeftTrace *trace, WeftThreadId thread);

/* The caller frees it. */
char *weft_dup_group_title (const WeftTrace *trace, WeftGroupId group);
