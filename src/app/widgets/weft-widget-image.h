/* SPDX-License-Identifier: MIT */

/* Main thread only. Arguments are borrowed. */

#pragma once

#include "document/weft-document.h"

#include <gtk/gtk.h>

/* Saves the widget as it is on screen to a PNG file. The document's notice says how it went. The
 * widget must paint its own background. */
void weft_widget_save_image (GtkWidget *widget, GFile *file, WeftDocument *document);
