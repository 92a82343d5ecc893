/* SPDX-License-Identifier: MIT */

/* The "notes" actions, each of which opens a dialog.
 *
 * Main thread only. */

#pragma once

#include "document/weft-document.h"

#include <gtk/gtk.h>

/* The caller owns the group, and closes the document before `parent` is destroyed. */
GActionGroup *weft_note_actions_new (GtkWidget *parent, WeftDocument *document);
