/* SPDX-License-Identifier: MIT */

/* The main window, with a tab for each open file.
 *
 * Main thread only. Arguments are borrowed. Getters return what the widget owns. */

#pragma once

#include "app/window/weft-page.h"

#define WEFT_TYPE_WINDOW (weft_window_get_type ())

G_DECLARE_FINAL_TYPE (WeftWindow, weft_window, WEFT, WINDOW, AdwApplicationWindow)

WeftWindow *weft_window_new (GtkApplication *application);
/* In a new tab, unless one has it already. It takes the place of a file that could not be shown. */
void weft_window_open (WeftWindow *self, GFile *file);
/* That of the selected tab, or NULL. */
WeftPage *weft_window_get_page (WeftWindow *self);
