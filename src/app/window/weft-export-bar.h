/* SPDX-License-Identifier: MIT */

/* Runs an export, from choosing its file to reporting the result. The bar, with the progress and
 * Cancel, is visible only while one runs.
 *
 * Main thread only. Arguments are borrowed unless a function takes them. */

#pragma once

#include "app/weft-export-job.h"
#include "document/weft-document.h"

#include <adwaita.h>

#define WEFT_TYPE_EXPORT_BAR (weft_export_bar_get_type ())
G_DECLARE_FINAL_TYPE (WeftExportBar, weft_export_bar, WEFT, EXPORT_BAR, GtkBox)

/* Asks for a file, and then runs `job`, which it takes. The result is sent as a notice of
 * `document`. */
void weft_export_bar_begin (WeftExportBar *self, WeftDocument *document, WeftExportJob *job);
