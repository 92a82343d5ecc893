/* SPDX-License-Identifier: MIT */

/* The ranked findings, of which one at a time may be expanded. Selecting a row shows its marker. */

#pragma once

#include "analysis/markers/weft-findings.h"
#include "app/graph/weft-graph.h"

#include <adwaita.h>

#define WEFT_TYPE_FINDINGS_LIST (weft_findings_list_get_type ())
G_DECLARE_FINAL_TYPE (WeftFindingsList, weft_findings_list, WEFT, FINDINGS_LIST, AdwBin)

void weft_findings_list_set_graph (WeftFindingsList *self, WeftGraph *graph);
/* May be NULL. */
void weft_findings_list_show (WeftFindingsList *self, WeftFindings *findings);
