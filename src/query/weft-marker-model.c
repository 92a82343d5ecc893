/* SPDX-License-Identifier: MIT */

#include "model/weft-task.h"
#include "query/weft-answer-models.h"

#include <glib/gi18n.h>

static const WeftTableColumn columns[] = {
  { "kind", NULL, WEFT_CELL_TEXT },     { "severity", NULL, WEFT_CELL_TEXT },
  { "start_ns", NULL, WEFT_CELL_TIME }, { "end_ns", NULL, WEFT_CELL_TIME },
  { "cpu", NULL, WEFT_CELL_ID },        { "tid", NULL, WEFT_CELL_ID },
  { "gid", NULL, WEFT_CELL_ID },        { "culprit_tid", NULL, WEFT_CELL_ID },
  { "count", NULL, WEFT_CELL_COUNT },   { "cost_ns", NULL, WEFT_CELL_DURATION },
  { "summary", NULL, WEFT_CELL_TEXT },  { "pid", NULL, WEFT_CELL_ID },
};

typedef struct
{
  WeftTableModel parent;
  WeftFindings *findings;
} MarkerModel;

static gboolean
next (WeftCursor *cursor, WeftCell *row)
{
  const MarkerModel *self = (const MarkerModel *) cursor->table;
  const WeftTrace *trace = self->parent.trace;
  const WeftFinding *finding;
  const WeftMarker *marker;

  if (cursor->position >= self->parent.n_rows)
    return FALSE;
  finding = &g_array_index (self->findings->entries, WeftFinding, cursor->position++);
  marker = &finding->marker;
  (row++)->text = marker->kind->name;
  (row++)->text = weft_severity_get_name (marker->severity);
  (row++)->number = marker->range.start;
  (row++)->number = marker->range.end;
  (row++)->number = marker->cpu != WEFT_NO_CPU ? marker->cpu : WEFT_UNKNOWN;
  (row++)->number = weft_trace_get_tid (trace, marker->victim);
  (row++)->number = weft_trace_get_gid (trace, marker->victim);
  (row++)->number = weft_trace_get_tid (trace, marker->culprit);
  (row++)->number = finding->count;
  (row++)->number = marker->cost;
  (row++)->text = weft_cursor_keep (cursor, weft_marker_dup_sentence (marker, trace));
  row->number = weft_trace_get_thread_pid (trace, marker->victim);
  return TRUE;
}

const WeftTable weft_markers_table = { "markers", NULL, columns, G_N_ELEMENTS (columns), next };

static void
clear (WeftTableModel *model)
{
  weft_findings_unref (((MarkerModel *) model)->findings);
}

WeftTableModel *
weft_marker_model_new (WeftFindings *findings)
{
  MarkerModel *self;

  g_return_val_if_fail (findings != NULL, NULL);

  self = weft_table_model_new (sizeof *self, weft_markers_get_trace (findings->markers), clear);
  self->findings = weft_findings_ref (findings);
  self->parent.table = weft_markers_table;
  self->parent.n_rows = findings->entries->len;
  return &self->parent;
}
