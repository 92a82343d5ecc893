/* SPDX-License-Identifier: MIT */

/* Sees an export through, from the choice of its file to the word on how it went. It is visible,
 * with the progress and Cancel, only while one runs. */

#pragma once

#include "app/weft-export-job.h"
#include "document/weft-document.h"

#include <adwaita.h>

#define WEFT_TYPE_EXPORT_BAR (weft_export_bar_get_type ())
G_DECLARE_FINAL_TYPE (WeftExportBar, weft_export_bar, WEFT, EXPORT_BAR, GtkBox)

/* Asks for a file, and then runs `job`, which it takes. `graph` gives the notices. */
void weft_export_bar_begin (WeftExportBar *self, WeftDocument *document, WeftExportJob *job);
