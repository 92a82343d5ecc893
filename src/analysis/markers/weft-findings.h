/* SPDX-License-Identifier: MIT */

/* Markers ranked worst first, with the repeats of one cause folded into one entry.
 *
 * Any thread. Findings are immutable and reference-counted, and hold a reference to their
 * markers. */

#pragma once

#include "analysis/markers/weft-markers.h"
#include "analysis/weft-filter.h"

typedef struct
{
  WeftMarker marker; /* its worst member, but with the summed cost and the highest severity */
  guint first;       /* among the members */
  guint count;
} WeftFinding;

typedef struct
{
  WeftMarkers *markers;
  GArray *entries; /* of WeftFinding */
  GArray *members; /* of WeftMarker; each entry's lie together, worst first */
} WeftFindings;

/* The filter's tids are matched against victims and culprits. The kinds that have any flag of
 * `folded_kinds` are folded. */
WeftFindings *weft_findings_new (WeftMarkers *markers, const WeftFilter *filter,
                                 WeftMarkerKinds kinds, WeftMarkerFlags folded_kinds);
WeftFindings *weft_findings_ref (WeftFindings *self);
void weft_findings_unref (WeftFindings *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (WeftFindings, weft_findings_unref)

/* A WeftSeverity, or -1 if there are no findings. */
int weft_findings_get_worst_severity (const WeftFindings *self);
