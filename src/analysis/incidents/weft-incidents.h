/* SPDX-License-Identifier: MIT */

/* The ranked answer for a trace: what went wrong for somebody, one entry for one story.
 *
 * It never changes, so threads may share it. It owns its entries and refers to its markers. */

#pragma once

#include "analysis/incidents/weft-incident.h"
#include "analysis/weft-filter.h"

typedef struct
{
  WeftMarkers *markers;
  GPtrArray *entries;  /* of WeftIncident, worst first */
  char *checked;       /* a sentence, or NULL if nothing could be */
  GPtrArray *gaps;     /* sentences: what could not be checked, and what to record next time */
  GPtrArray *quoted;   /* the names that those quote */
  char *empty_verdict; /* a sentence with no full stop, for when no entry is shown */
  gboolean has_unused_deadline; /* one of the user's, which is then among the gaps */
  /* Of WeftJudgedWork: each frame, cycle and start. Empty unless the trace has stacks to compare
   * them by, or they were asked for. */
  GArray *works;
} WeftIncidents;

/* It may block. NULL if it is cancelled. */
WeftIncidents *weft_incidents_find (WeftMarkers *markers, GCancellable *cancellable);
WeftIncidents *weft_incidents_find_with_works (WeftMarkers *markers, GCancellable *cancellable);
WeftIncidents *weft_incidents_ref (WeftIncidents *self);
void weft_incidents_unref (WeftIncidents *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (WeftIncidents, weft_incidents_unref)

/* Whether it, a repeat or an effect lies in the filter's range and befell one of its threads. */
gboolean weft_incident_matches (const WeftIncident *self, const WeftTrace *trace,
                                const WeftFilter *filter);
