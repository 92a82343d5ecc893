/* SPDX-License-Identifier: MIT */

/* One incident in the sidebar: what was late, a bar of its causes, and who did it.
 *
 * Main thread only. Arguments are borrowed, and the row keeps none of them. */

#pragma once

#include "analysis/incidents/weft-incident.h"

#include <adwaita.h>

#define WEFT_TYPE_INCIDENT_ROW (weft_incident_row_get_type ())
G_DECLARE_FINAL_TYPE (WeftIncidentRow, weft_incident_row, WEFT, INCIDENT_ROW, GtkListBoxRow)

WeftIncidentRow *weft_incident_row_new (const WeftIncident *incident, const WeftTrace *trace);
/* Opens the row with `details` below its words, or closes it if that is NULL. */
void weft_incident_row_set_details (WeftIncidentRow *self, GtkWidget *details);
