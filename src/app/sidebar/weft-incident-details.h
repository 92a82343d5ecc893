/* SPDX-License-Identifier: MIT */

/* The rest of the chosen incident: its causes, its evidence, what to try, and its menu.
 *
 * Main thread only. It copies what it shows, and acts through the document's actions. */

#pragma once

#include "document/weft-document.h"

#include <adwaita.h>

#define WEFT_TYPE_INCIDENT_DETAILS (weft_incident_details_get_type ())
G_DECLARE_FINAL_TYPE (WeftIncidentDetails, weft_incident_details, WEFT, INCIDENT_DETAILS, AdwBin)

/* An incident must be chosen. */
GtkWidget *weft_incident_details_new (WeftDocument *document);
