/* SPDX-License-Identifier: MIT */

/* The sidebar's incidents, by process, under a summary of what was checked.
 *
 * Main thread only. The document must outlive it. */

#pragma once

#include "document/weft-document.h"

#include <adwaita.h>

#define WEFT_TYPE_INCIDENT_LIST (weft_incident_list_get_type ())
G_DECLARE_FINAL_TYPE (WeftIncidentList, weft_incident_list, WEFT, INCIDENT_LIST, AdwBin)

void weft_incident_list_set_document (WeftIncidentList *self, WeftDocument *document);
