/* SPDX-License-Identifier: MIT */

/* Converts between the JSON entries of notes and bookmarks, rules, settings and pins.
 *
 * Any thread, but only one at a time for each WeftNotes. Arguments are borrowed. The caller
 * frees what "to_entry" and "dup" functions return. */

#pragma once

#include "notes/weft-notes.h"

#include <gio/gio.h>

/* The keys among the settings. */
#define WEFT_SETTING_LIMITS "limits"
#define WEFT_SETTING_HIDDEN "hidden"
#define WEFT_SETTING_VIEW "view"
#define WEFT_SETTING_FILTER "filter"
#define WEFT_SETTING_SELECTION "selection"
#define WEFT_SETTING_SELECTED_ROW "selected-row"
#define WEFT_SETTING_GATHERED "gathered"
#define WEFT_SETTING_ROWS "rows"

JsonObject *weft_bookmark_to_entry (const WeftBookmark *self);
JsonObject *weft_rule_note_to_entry (const WeftRuleNote *self);
/* The budget, the deadline and the grid. */
JsonObject *weft_marker_options_to_entry (const WeftMarkerOptions *self);
/* The entry for the kinds in `hidden`, with one more or one less. */
JsonObject *weft_hidden_kinds_to_entry (const char *hidden, const char *kind, gboolean hides);

/* NULL if there is none. */
JsonObject *weft_notes_get_setting (const WeftNotes *self, const char *key);
WeftMarkerOptions *weft_notes_dup_marker_options (const WeftNotes *self);
/* Only the bookmarks and the rules. */
void weft_notes_add_to_options (const WeftNotes *self, WeftMarkerOptions *options);
/* As WeftMarkerKinds has them. */
const char *weft_notes_get_hidden_kinds (const WeftNotes *self);

/* Fits notes to a trace that begins at `start` instead of `old_start`. Unless that is the same
 * recording grown longer, bookmarks and the selection mean nothing there, and are dropped. */
void weft_notes_move_to_new_recording (WeftNotes *self, gint64 old_start, gint64 start);

/* A pinned row is identified by its ids and names in the trace, never by its index. */
JsonObject *weft_pin_to_entry (const WeftTrace *trace, WeftTrackId track, char **key);
/* The row that such an entry names. It may block, as the next does. */
gboolean weft_pin_find (JsonObject *entry, WeftTrace *trace, GCancellable *cancellable,
                        WeftTrackId *track);
/* Appends the WeftTrackId of the pinned rows that the trace has. A counter of an event's field is
 * made again, so this may block. */
void weft_notes_find_pins (const WeftNotes *self, WeftTrace *trace, GArray *tracks,
                           GCancellable *cancellable);
