/* SPDX-License-Identifier: MIT */

/* The user's notes on one trace, kept in step with their file off the main thread.
 *
 * "changed" is emitted once they have been read, after each edit, and when another window has
 * changed them.
 *
 * Main thread only. Getters return what the notebook owns. The notes may be replaced whenever
 * the main loop runs. */

#pragma once

#include "notes/weft-notes.h"

#include <gio/gio.h>

#define WEFT_TYPE_NOTEBOOK (weft_notebook_get_type ())
G_DECLARE_FINAL_TYPE (WeftNotebook, weft_notebook, WEFT, NOTEBOOK, GObject)

/* The trace has just been loaded from `source`, which may be NULL. */
WeftNotebook *weft_notebook_new (const char *fingerprint, GFile *source);

/* NULL until they have been read. */
const WeftNotes *weft_notebook_get_notes (WeftNotebook *self);
/* Why the notes are held only in memory, or NULL. */
const GError *weft_notebook_get_error (WeftNotebook *self);

/* Takes `entry`, which is NULL to remove it. Only bookmarks and rules can be undone. */
void weft_notebook_put (WeftNotebook *self, WeftSection section, const char *key,
                        JsonObject *entry);
/* Likewise, for an entry that was `original` when the user began to change it. This can be undone
 * in any section. */
void weft_notebook_replace (WeftNotebook *self, WeftSection section, const char *key,
                            const char *original, JsonObject *entry);
/* Returns whether there was anything new. */
gboolean weft_notebook_import (WeftNotebook *self, const WeftNotes *other);

/* Likewise, for the notes that came in the trace's own file. This is no step to undo. */
void weft_notebook_start_from (WeftNotebook *self, const WeftNotes *included);

/* Whether there are bookmarks or rules that could not be saved, and have not been dismissed
 * since. */
gboolean weft_notebook_has_unsaved_work (WeftNotebook *self);
/* Tries again to save what is not saved. `callback` is called when that has worked or failed, but
 * not if another retry is still under way: then this gives FALSE. */
gboolean weft_notebook_retry (WeftNotebook *self, GAsyncReadyCallback callback, gpointer data);
/* Call when the user has exported or abandoned the unsaved notes. One more attempt is made to
 * save them. */
void weft_notebook_dismiss_unsaved (WeftNotebook *self);

gboolean weft_notebook_can_undo (WeftNotebook *self, gboolean redo);
void weft_notebook_undo (WeftNotebook *self, gboolean redo);

/* Runs the main loop until no notebook has anything left to write. */
void weft_notebooks_flush (void);
