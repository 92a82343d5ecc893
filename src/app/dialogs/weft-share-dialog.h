/* SPDX-License-Identifier: MIT */

/* Main thread only. */

#pragma once

#include "document/weft-document.h"
#include "report/weft-sharing.h"

#include <gtk/gtk.h>

/* Asks what to share, says what that discloses, and saves it. Takes `sharing`, which has the
 * choices that are suggested. */
void weft_ask_sharing (GtkWidget *parent, WeftDocument *document, WeftSharing *sharing);
