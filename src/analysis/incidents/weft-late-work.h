/* SPDX-License-Identifier: MIT */

/* Late frames and cycles beside normal ones, as the two sides of a flame graph. Any thread may call
 * these. */

#pragma once

#include "analysis/flame/weft-flame.h"
#include "analysis/incidents/weft-incidents.h"

typedef struct
{
  GArray *late;   /* of WeftFlamePart */
  GArray *normal; /* likewise, scaled so that they stand for as many works as were late */
  guint n_late;
  guint n_normal;
} WeftLateWork;

/* The work that was late within the filter, and the normal work of the same threads, from all of
 * the trace. Fails if there is none of either. */
gboolean weft_late_work_init (WeftLateWork *self, const WeftIncidents *incidents,
                              const WeftFilter *filter, GError **error);
/* Likewise for an incident and its repeats. */
gboolean weft_late_work_init_for_incident (WeftLateWork *self, const WeftIncidents *incidents,
                                           const WeftIncident *incident, GError **error);
void weft_late_work_clear (WeftLateWork *self);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (WeftLateWork, weft_late_work_clear)

/* "2 late against 177 in time". The caller frees it. */
char *weft_late_work_dup_outline (const WeftLateWork *self);
