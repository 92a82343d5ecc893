/* SPDX-License-Identifier: MIT */

/* Asks for the deadline of a thread or of slices, and stores it in the notes.
 *
 * Main thread only. Arguments are borrowed. */

#pragma once

#include "document/weft-document.h"

#include <gtk/gtk.h>

/* `key` is from weft_deadline_key_new(), or NULL to start from the selection. `suggested` is shown
 * if it is not 0 and the notes say nothing. The notes must have been read. */
void weft_ask_deadline (GtkWidget *parent, WeftDocument *document, const char *key,
                        gint64 suggested);
