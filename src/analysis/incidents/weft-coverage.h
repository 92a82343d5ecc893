/* SPDX-License-Identifier: MIT */

/* What a search for incidents could check, and what it could not. Any thread may call these. */

#pragma once

#include "analysis/incidents/weft-incident.h"

/* From phrases such as "154 frames". NULL if there are none. The caller frees it. */
char *weft_dup_checked_sentence (const GPtrArray *phrases);
/* What to say if nothing was late, with no full stop. The caller frees it. */
char *weft_dup_empty_verdict (WeftTrace *trace, gboolean has_checked, GCancellable *cancellable);
/* Appends a sentence to `gaps` for each kind of event that was missed. `incidents` is of
 * WeftIncident. */
void weft_list_coverage_gaps (const WeftMarkers *markers, const GPtrArray *incidents,
                              GPtrArray *gaps);
