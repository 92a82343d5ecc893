/* SPDX-License-Identifier: MIT */

#include "model/weft-cpu-info.h"

#include "model/weft-span.h"
#include "model/weft-trace-private.h"

#include <glib/gi18n.h>

WeftCpuInfo
weft_trace_get_cpu_info (const WeftTrace *self, guint cpu)
{
  return cpu < weft_column_length (&self->root->cpu_infos)
             ? *weft_trace_row (self, cpu_infos, WeftCpuInfo, cpu)
             : WEFT_CPU_INFO_UNKNOWN;
}

double
weft_trace_measure_cpu_frequency (const WeftTrace *self, guint cpu, WeftRange range)
{
  WeftTrackId track = { WEFT_TRACK_LANE, weft_trace_get_cpu_info (self, cpu).frequency };
  WeftSpan sample;
  double sum = 0;

  if (track.index == WEFT_NO_LANE || range.end <= range.start
      || !weft_span_find (self, track, range.start, &sample))
    return 0;
  do
    sum += weft_counter_value (sample.value.bits)
           * (double) weft_range_length (weft_range_intersect (sample.range, range));
  while (sample.range.end < range.end && weft_span_get (self, track, sample.index + 1, &sample));
  return sum > 0 ? sum / (double) weft_range_length (range) : 0;
}

static const char *const class_names[WEFT_N_CPU_CLASSES] = {
  NULL,
  NC_ ("CPU class", "little"),
  NC_ ("CPU class", "middle"),
  NC_ ("CPU class", "big"),
};

const char *
weft_cpu_class_get_name (WeftCpuClass cpu_class)
{
  g_return_val_if_fail (cpu_class < WEFT_N_CPU_CLASSES, NULL);

  return class_names[cpu_class];
}

const char *
weft_cpu_class_get_title (WeftCpuClass cpu_class)
{
  const char *name = weft_cpu_class_get_name (cpu_class);

  return name != NULL ? g_dpgettext2 (NULL, "CPU class", name) : NULL;
}
