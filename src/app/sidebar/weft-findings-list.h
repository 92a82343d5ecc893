/* SPDX-License-Identifier: MIT */

/* The ranked findings, of which one at a time may be expanded. Selecting a row shows its marker.
 *
 * Main thread only. Arguments are borrowed. */

#pragma once

#include "analysis/markers/weft-findings.h"
#include "document/weft-document.h"

#include <adwaita.h>

#define WEFT_TYPE_FINDINGS_LIST (weft_findings_list_get_type ())
G_DECLARE_FINAL_TYPE (WeftFindingsList, weft_findings_list, WEFT, FINDINGS_LIST, AdwBin)

void weft_findings_list_set_document (WeftFindingsList *self, WeftDocument *document);
/* May be NULL. */
void weft_findings_list_show (WeftFindingsList *self, WeftFindings *findings);
