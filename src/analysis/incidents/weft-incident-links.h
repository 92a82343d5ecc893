/* SPDX-License-Identifier: MIT */

/* The evidence for an incident, as places in the trace, and its lost time by cause.
 *
 * Any thread. The caller frees what is returned, which must not outlive the incident. */

#pragma once

#include "analysis/incidents/weft-incident.h"

typedef enum
{
  WEFT_LINK_STEP,
  WEFT_LINK_EFFECT,
  WEFT_LINK_REPEAT,
} WeftLinkKind;

typedef struct
{
  WeftLinkKind kind;
  char *text;
  gint64 time;               /* that it accounts for */
  WeftWork place;            /* of a step: its longest stretch */
  const WeftIncident *other; /* of an effect or a repeat */
} WeftIncidentLink;

/* Of WeftIncidentLink, in the order of the kinds, and within each the largest first. */
GArray *weft_incident_list_links (const WeftIncident *self, const WeftTrace *trace);

/* Among `entries`, their repeats and their effects, the one whose work is `range`, or NULL. `entry`
 * is set to the entry that has it. */
const WeftIncident *weft_incidents_find_at (const GPtrArray *entries, WeftRange range,
                                            const WeftIncident **entry);

typedef struct
{
  WeftDelayCause cause;
  gint64 time;
  double share; /* from 0 to 1 */
} WeftLostPart;

/* Of WeftLostPart, the largest first. It is empty if nothing took longer than in normal work. */
GArray *weft_incident_list_parts (const WeftIncident *self);
