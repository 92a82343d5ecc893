/* SPDX-License-Identifier: MIT */

/* How the graph shows an incident, in the window and in a report.
 *
 * Any thread, but only one at a time for each view. The view needs no rows. */

#pragma once

#include "timeline/weft-view.h"

/* The span, if the work is one, and else its range. */
void weft_view_select_work (WeftView *self, const WeftWork *work);
void weft_view_select_incident (WeftView *self, const WeftIncident *incident);
void weft_view_fit_incident (WeftView *self, const WeftIncident *incident);

/* Of WeftThreadId: those whose rows tell the story. The caller frees it. */
GArray *weft_incident_list_threads (const WeftIncident *self, guint most_of_chain);
