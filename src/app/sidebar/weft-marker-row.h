/* SPDX-License-Identifier: MIT */

/* A finding, as a row of the sidebar.
 *
 * Main thread only. Arguments are borrowed. */

#pragma once

#include "analysis/markers/weft-findings.h"

#include <adwaita.h>

#define WEFT_TYPE_MARKER_ROW (weft_marker_row_get_type ())
G_DECLARE_FINAL_TYPE (WeftMarkerRow, weft_marker_row, WEFT, MARKER_ROW, AdwBin)

/* One with several members has a button for the action "findings.expand". */
void weft_marker_row_show_finding (WeftMarkerRow *self, const WeftFindings *findings, guint entry,
                                   gboolean is_expanded);
void weft_marker_row_show_member (WeftMarkerRow *self, const WeftTrace *trace,
                                  const WeftMarker *marker);
