/* SPDX-License-Identifier: MIT */

/* Notes to and from a file of the user's choice. The graph's notice says how it went. */

#pragma once

#include "app/weft-marker-model.h"

/* If closing would lose notes, asks what to do and returns TRUE. `closing_action` is static, and
 * is activated if the user closes anyway. */
gboolean weft_ask_about_unsaved_notes (WeftMarkerModel *model, GtkWidget *window,
                                       const char *closing_action);
void weft_ask_notes_to_import (WeftMarkerModel *model);
void weft_ask_where_to_export_notes (WeftMarkerModel *model);
void weft_import_notes (WeftMarkerModel *model, GFile *file);
void weft_export_notes (WeftMarkerModel *model, GFile *file);
