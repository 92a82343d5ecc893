/* SPDX-License-Identifier: MIT */

#include "import/common/weft-perf-counters.h"

const char *
weft_perf_counter_get_name (WeftPerfCounter counter)
{
  static const char *const hardware[] = {
    "cycles",
    "instructions",
    "cache-references",
    "cache-misses",
    "branches",
    "branch-misses",
    "bus-cycles",
    "stalled-cycles-frontend",
    "stalled-cycles-backend",
    "ref-cycles",
  };
  static const char *const software[] = {
    "cpu-clock",    "task-clock",   "page-faults",      "context-switches", "cpu-migrations",
    "minor-faults", "major-faults", "alignment-faults", "emulation-faults", "dummy"
  };
  /* On a hybrid CPU, the upper half says which kind of core counts it. */
  guint32 number = (guint32) counter.config;

  if (counter.type == PERF_TYPE_HARDWARE && number < G_N_ELEMENTS (hardware))
    return hardware[number];
  return counter.type == PERF_TYPE_SOFTWARE && number < G_N_ELEMENTS (software) ? software[number]
                                                                                : NULL;
}
