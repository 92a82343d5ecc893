/* SPDX-License-Identifier: MIT */

#include "domains/power/weft-power-domain.h"
#include "query/weft-table.h"

#include <glib/gi18n.h>

static const WeftTableColumn columns[] = {
  { "cpu", N_ ("CPU"), WEFT_CELL_ID },
  { "cluster", N_ ("Cluster"), WEFT_CELL_ID },
  { "class", N_ ("Class"), WEFT_CELL_TEXT },
  { "max_khz", N_ ("Top Speed"), WEFT_CELL_COUNT },
  { "capacity", N_ ("Capacity"), WEFT_CELL_COUNT },
  { "core", N_ ("Core"), WEFT_CELL_ID },
  { "package", N_ ("Package"), WEFT_CELL_ID },
};

static gboolean
next (WeftCursor *cursor, WeftCell *row)
{
  WeftCpuInfo info;

  while (cursor->track < weft_trace_count_cpus (cursor->trace)
         && !weft_filter_has_cpu (cursor->filter, cursor->track))
    cursor->track++;
  if (cursor->track >= weft_trace_count_cpus (cursor->trace))
    return FALSE;

  info = weft_trace_get_cpu_info (cursor->trace, cursor->track);
  cursor->subject = (WeftSubject){ WEFT_SUBJECT_TRACK, { WEFT_TRACK_CPU, cursor->track } };
  (row++)->number = cursor->track++;
  (row++)->number = info.cluster;
  (row++)->text = weft_cpu_class_get_name (info.cpu_class);
  (row++)->number = info.max_khz;
  (row++)->number = info.capacity;
  (row++)->number = info.core;
  row->number = info.package;
  return TRUE;
}

const WeftTable weft_cpus_table = {
  "cpus", N_ ("Each CPU’s cluster, class and top speed"), columns, G_N_ELEMENTS (columns), next,
};
