/* SPDX-License-Identifier: MIT */

/* Notes on disk. All of these may block.
 *
 * Any thread. Arguments are borrowed, and the caller frees what is returned. */

#pragma once

#include "notes/weft-notes.h"

/* Where the user's own notes on a trace are kept. */
GFile *weft_notes_locate (const char *fingerprint);

/* A failure names the file. */
WeftNotes *weft_notes_load (GFile *file, GError **error);

/* Applies `edits`, which may be NULL, to the user's notes as they are on disk now, and gives the
 * result. A file that cannot be read is left alone. */
WeftNotes *weft_notes_update (const char *fingerprint, const GArray *edits, GError **error);
