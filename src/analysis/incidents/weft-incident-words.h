/* SPDX-License-Identifier: MIT */

/* An incident as plain text for people. Any thread may call these. The caller frees the results. */

#pragma once

#include "analysis/incidents/weft-incident.h"

/* "A frame of player took 53.2 ms, where 16.7 ms were allowed" */
char *weft_incident_dup_headline (const WeftIncident *self, const WeftTrace *trace);
/* "indexer (RT 20) held CPU 1 for 48.0 ms while cache (nice 0) was ready…" */
char *weft_incident_dup_cause (const WeftIncident *self, const WeftTrace *trace);
/* Both, and how often it happened. */
char *weft_incident_dup_summary (const WeftIncident *self, const WeftTrace *trace);
/* The culprit's own name, or the device's, interrupt's or lock's. NULL if there is none. */
char *weft_incident_dup_culprit (const WeftIncident *self, const WeftTrace *trace);
/* "Likely indexer, but no event proves it": who did it, and how sure that is. */
char *weft_incident_dup_verdict (const WeftIncident *self, const WeftTrace *trace);
/* Why there is no normal work to set beside it. It is static; NULL if there is some, or if its kind
 * has no deadline. */
const char *weft_incident_explain_no_normal (const WeftIncident *self);
/* One line on what to try. It is static. */
const char *weft_incident_get_advice (const WeftIncident *self);
