/* SPDX-License-Identifier: MIT */

/* The table of incidents. Any thread may use it. */

#pragma once

#include "analysis/incidents/weft-incidents.h"
#include "query/weft-table-model.h"

/* Of those that match `filter`. The caller owns the model, which refers to `incidents`. */
WeftTableModel *weft_incident_model_new (WeftIncidents *incidents, const WeftFilter *filter);

/* Only its columns. */
extern const WeftTable weft_incidents_table;
