/* SPDX-License-Identifier: MIT */

/* What kind of core each CPU is. It is known once the trace is loaded. Any thread may ask. */

#pragma once

#include "model/weft-lane.h"

typedef enum
{
  WEFT_CPU_CLASS_NONE, /* all CPUs are alike, or nothing tells */
  WEFT_CPU_CLASS_LITTLE,
  WEFT_CPU_CLASS_MIDDLE,
  WEFT_CPU_CLASS_BIG,
  WEFT_N_CPU_CLASSES,
} WeftCpuClass;

typedef struct
{
  gint64 cluster; /* from 0; like the next four, it may be WEFT_UNKNOWN */
  gint64 max_khz;
  gint64 capacity;
  gint64 core; /* within its package; CPUs that share one are its hardware threads */
  gint64 package;
  WeftCpuClass cpu_class;
  WeftLaneId frequency; /* may be WEFT_NO_LANE */
} WeftCpuInfo;

#define WEFT_CPU_INFO_UNKNOWN                                                                      \
  ((WeftCpuInfo){ WEFT_UNKNOWN, WEFT_UNKNOWN, WEFT_UNKNOWN, WEFT_UNKNOWN, WEFT_UNKNOWN,            \
                  WEFT_CPU_CLASS_NONE, WEFT_NO_LANE })

/* `cpu` may be one that the trace does not have. */
WeftCpuInfo weft_trace_get_cpu_info (const WeftTrace *self, guint cpu);
/* The mean in kHz, or 0 if it is not known for all of `range`. */
double weft_trace_measure_cpu_frequency (const WeftTrace *self, guint cpu, WeftRange range);

/* The word in tables, which scripts rely on, and the translated one. NULL for no class. */
const char *weft_cpu_class_get_name (WeftCpuClass cpu_class);
const char *weft_cpu_class_get_title (WeftCpuClass cpu_class);
