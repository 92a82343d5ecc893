/* SPDX-License-Identifier: MIT */

/* The user's deadlines and the scope of the incidents, among the settings of notes. Each is an
 * entry of its own, so that the edits of two windows never conflict.
 *
 * Any thread, but only one at a time for each WeftNotes. The caller frees what is returned. */

#pragma once

#include "notes/weft-notes.h"

typedef enum
{
  WEFT_DEADLINE_OF_THREAD,
  WEFT_DEADLINE_OF_SLICE,
  WEFT_N_DEADLINE_KINDS,
} WeftDeadlineKind;

char *weft_deadline_key_new (WeftDeadlineKind kind, const char *name);
/* WEFT_N_DEADLINE_KINDS if it is no such key. `name` may be NULL, and is set to a part of `key`. */
WeftDeadlineKind weft_deadline_key_parse (const char *key, const char **name);
/* An `allowed` of 0 says that there is no deadline. */
JsonObject *weft_deadline_to_entry (gint64 allowed);
/* WEFT_UNKNOWN if the notes say nothing. */
gint64 weft_notes_get_deadline (const WeftNotes *self, const char *key);

/* Both are in the order of the keys. A term is the key of an empty entry. */
GStrv weft_notes_list_deadline_keys (const WeftNotes *self);
GStrv weft_notes_list_terms (const WeftNotes *self);

void weft_notes_add_deadlines (const WeftNotes *self, WeftMarkerOptions *options);
