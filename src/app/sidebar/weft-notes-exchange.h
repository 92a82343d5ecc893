/* SPDX-License-Identifier: MIT */

/* Notes to and from a file of the user's choice. The document's notice says how it went.
 *
 * Main thread only. Arguments are borrowed. */

#pragma once

#include "document/weft-document.h"

#include <gtk/gtk.h>

/* If closing or reloading would lose notes, returns TRUE and tries to save them again. If that
 * fails, it asks what to do. The detailed `action` is activated once they are saved, or if the user
 * presses the button whose static label is `anyway`. */
gboolean weft_ask_about_unsaved_notes (GtkWidget *page, WeftDocument *document, const char *action,
                                       const char *anyway);
void weft_ask_notes_to_import (GtkWidget *parent, WeftDocument *document);
void weft_ask_where_to_export_notes (GtkWidget *parent, WeftDocument *document);
void weft_import_notes (WeftDocument *document, GFile *file);
void weft_export_notes (WeftDocument *document, GFile *file);
