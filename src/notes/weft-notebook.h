/* SPDX-License-Identifier: MIT */

/* The user's notes on one trace, kept in step with their file off the main thread.
 *
 * "changed" is emitted once they have been read, after each edit, and when another window has
 * changed them. */

#pragma once

#include "notes/weft-notes.h"

#define WEFT_TYPE_NOTEBOOK (weft_notebook_get_type ())
G_DECLARE_FINAL_TYPE (WeftNotebook, weft_notebook, WEFT, NOTEBOOK, GObject)

WeftNotebook *weft_notebook_new (const char *fingerprint);

/* NULL until they have been read. */
const WeftNotes *weft_notebook_get_notes (WeftNotebook *self);
/* Why the notes are held only in memory, or NULL. */
const GError *weft_notebook_get_error (WeftNotebook *self);

/* Takes `entry`, which is NULL to remove it. Only bookmarks and rules can be undone. */
void weft_notebook_put (WeftNotebook *self, WeftSection section, const char *key,
                        JsonObject *entry);
void weft_notebook_import (WeftNotebook *self, const WeftNotes *other);

gboolean weft_notebook_can_undo (WeftNotebook *self, gboolean redo);
void weft_notebook_undo (WeftNotebook *self, gboolean redo);

/* Runs the main loop until no notebook has anything left to write. */
void weft_notebooks_flush (void);
