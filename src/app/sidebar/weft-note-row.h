/* SPDX-License-Identifier: MIT */

/* A bookmark or a rule in the sidebar, with the whole of its note. Main thread only. */

#pragma once

#include "analysis/markers/weft-marker.h"

#include <adwaita.h>

#define WEFT_TYPE_NOTE_ROW (weft_note_row_get_type ())
G_DECLARE_FINAL_TYPE (WeftNoteRow, weft_note_row, WEFT, NOTE_ROW, AdwBin)

/* `place` is a bookmark's time, or what a rule matches. */
GtkWidget *weft_note_row_new (const char *id, const char *note, const char *place, WeftHue hue);
