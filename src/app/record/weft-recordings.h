/* SPDX-License-Identifier: MIT */

/* The folder that the window records into, which only the user can read.
 *
 * Main thread only. Arguments are borrowed. */

#pragma once

#include "document/weft-document.h"
#include "record/weft-record-options.h"

#include <gtk/gtk.h>

/* A dated name that is free. This makes the folder. The caller owns the result. */
GFile *weft_recordings_choose_file (WeftTargetKind target, GError **error);
gboolean weft_recordings_contain (GFile *file);
/* In the file manager. */
void weft_recordings_show (GtkWidget *parent);
/* Asks where to put a copy of the document's file. Only the user can read that too. */
void weft_recordings_save_copy (GtkWidget *parent, WeftDocument *document);
