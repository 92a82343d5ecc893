/* SPDX-License-Identifier: MIT */

/* The thread filter and the menu of the rows, in the corner above their names.
 *
 * Main thread only. */

#pragma once

#include "document/weft-document.h"

#include <adwaita.h>

#define WEFT_TYPE_ROW_TOOLS (weft_row_tools_get_type ())

G_DECLARE_FINAL_TYPE (WeftRowTools, weft_row_tools, WEFT, ROW_TOOLS, AdwBin)

/* Once. The document outlives the widget. */
void weft_row_tools_set_document (WeftRowTools *self, WeftDocument *document);
void weft_row_tools_focus_filter (WeftRowTools *self);
