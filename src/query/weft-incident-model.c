/* SPDX-License-Identifier: MIT */

#include "query/weft-incident-model.h"

#include "analysis/incidents/weft-incident-words.h"

static const WeftTableColumn columns[] = {
  { "kind", NULL, WEFT_CELL_TEXT },     { "severity", NULL, WEFT_CELL_TEXT },
  { "start_ns", NULL, WEFT_CELL_TIME }, { "end_ns", NULL, WEFT_CELL_TIME },
  { "pid", NULL, WEFT_CELL_ID },        { "tid", NULL, WEFT_CELL_ID },
  { "count", NULL, WEFT_CELL_COUNT },   { "cost_ns", NULL, WEFT_CELL_DURATION },
  { "cause", NULL, WEFT_CELL_TEXT },    { "culprit_tid", NULL, WEFT_CELL_ID },
  { "culprit", NULL, WEFT_CELL_TEXT },  { "summary", NULL, WEFT_CELL_TEXT },
  { "advice", NULL, WEFT_CELL_TEXT },   { "sure", NULL, WEFT_CELL_BOOLEAN },
};

typedef struct
{
  WeftTableModel parent;
  WeftIncidents *incidents;
  GPtrArray *rows;
} IncidentModel;

static gboolean
next (WeftCursor *cursor, WeftCell *row)
{
  const IncidentModel *self = (const IncidentModel *) cursor->table;
  const WeftTrace *trace = self->parent.trace;
  const WeftIncident *incident;

  if (cursor->position >= self->parent.n_rows)
    return FALSE;

  incident = self->rows->pdata[cursor->position++];
  (row++)->text = weft_harm_kind_get_name (incident->harm.kind);
  (row++)->text = weft_severity_get_name (incident->harm.severity);
  (row++)->number = incident->harm.work.range.start;
  (row++)->number = incident->harm.work.range.end;
  (row++)->number = weft_trace_get_pid (trace, incident->harm.process);
  (row++)->number = weft_trace_get_tid (trace, incident->harm.work.thread);
  (row++)->number = incident->count;
  (row++)->number = incident->cost;
  (row++)->text = weft_delay_cause_get_name (incident->delay.cause);
  (row++)->number = weft_trace_get_tid (trace, incident->delay.culprit);
  (row++)->text = weft_cursor_keep (cursor, weft_incident_dup_culprit (incident, trace));
  (row++)->text = weft_cursor_keep (cursor, weft_incident_dup_summary (incident, trace));
  (row++)->text = weft_incident_get_advice (incident);
  row->number = !incident->delay.is_unsure;
  return TRUE;
}

const WeftTable weft_incidents_table = { "incidents", NULL, columns, G_N_ELEMENTS (columns), next };

static void
clear (WeftTableModel *model)
{
  g_ptr_array_unref (((IncidentModel *) model)->rows);
  weft_incidents_unref (((IncidentModel *) model)->incidents);
}

WeftTableModel *
weft_incident_model_new (WeftIncidents *incidents, const WeftFilter *filter)
{
  IncidentModel *self;

  g_return_val_if_fail (incidents != NULL && filter != NULL, NULL);

  self = weft_table_model_new (sizeof *self, weft_markers_get_trace (incidents->markers), clear);
  self->incidents = weft_incidents_ref (incidents);
  self->rows = g_ptr_array_new ();
  for (guint i = 0; i < incidents->entries->len; i++)
    if (weft_incident_matches (incidents->entries->pdata[i], self->parent.trace, filter))
      g_ptr_array_add (self->rows, incidents->entries->pdata[i]);
  self->parent.table = weft_incidents_table;
  self->parent.n_rows = self->rows->len;
  return &self->parent;
}
