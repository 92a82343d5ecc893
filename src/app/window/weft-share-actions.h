/* SPDX-License-Identifier: MIT */

/* Main thread only. */

#pragma once

#include "document/weft-document.h"

#include <gtk/gtk.h>

/* Adds "share", "share-excerpt", "copy-markdown" and "image-caption". `page` and `document` must
 * outlast them. */
void weft_add_share_actions (GActionMap *actions, GtkWidget *page, WeftDocument *document);
