/* SPDX-License-Identifier: MIT */

/* The view, the thread filter and the selection, among the settings of notes.
 *
 * Any thread, but only one at a time for each WeftNotes. The caller frees what is returned. */

#pragma once

#include "notes/weft-notes.h"
#include "timeline/weft-view.h"

/* Ends with NULL. */
extern const char *const weft_view_setting_keys[];

/* Has a member for each of those keys that has something to say. */
JsonObject *weft_view_to_settings (const WeftView *view, const WeftRowOptions *options);
/* A new reference to one of those members, or NULL. */
JsonObject *weft_view_settings_ref_entry (JsonObject *settings, const char *key);

/* FALSE if the notes have no view. The order is left alone if they name none. */
gboolean weft_notes_get_view (const WeftNotes *self, WeftRange *range, int *scroll,
                              WeftRowOrder *order);
/* The names of the document's properties that hide, merge and split rows. It ends with NULL. */
extern const char *const weft_row_switch_names[];
gboolean weft_notes_get_row_switch (const WeftNotes *self, const char *name);
/* NULL if the notes have none. They own it. */
const char *weft_notes_get_filter (const WeftNotes *self);

typedef struct
{
  WeftSelection selection; /* with no marker, and of no incident */
  /* What it was selected as. That can be looked up only once the trace has been searched. */
  const WeftMarkerKind *marker_kind;
  gboolean is_incident;
} WeftSavedSelection;

/* Its kind is WEFT_SELECTION_NONE if the trace lacks it. It may block. */
WeftSavedSelection weft_notes_find_selection (const WeftNotes *self, WeftTrace *trace,
                                              GCancellable *cancellable);
/* Of WeftTrackId: the rows that Why had brought together. */
GArray *weft_notes_find_gathered (const WeftNotes *self, const WeftTrace *trace);
