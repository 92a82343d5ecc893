/* SPDX-License-Identifier: MIT */

/* Notes to and from a file of the user's choice. The graph's notice says how it went. */

#pragma once

#include "app/sidebar/weft-marker-model.h"

/* If closing or reloading would lose notes, returns TRUE and tries to save them again. If that
 * fails, it asks what to do. The detailed `action` is activated once they are saved, or if the user
 * presses the button whose static label is `anyway`. */
gboolean weft_ask_about_unsaved_notes (WeftMarkerModel *model, GtkWidget *window,
                                       const char *action, const char *anyway);
void weft_ask_notes_to_import (WeftMarkerModel *model);
void weft_ask_where_to_export_notes (WeftMarkerModel *model);
void weft_import_notes (WeftMarkerModel *model, GFile *file);
void weft_export_notes (WeftMarkerModel *model, GFile *file);
