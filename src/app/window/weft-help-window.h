/* SPDX-License-Identifier: MIT */

/* How to do the usual jobs. It is a window of its own, so that the steps can be followed beside it.
 *
 * Main thread only. */

#pragma once

#include <adwaita.h>

#define WEFT_TYPE_HELP_WINDOW (weft_help_window_get_type ())
G_DECLARE_FINAL_TYPE (WeftHelpWindow, weft_help_window, WEFT, HELP_WINDOW, AdwWindow)

/* Raises the one that is open, if there is one. It closes with `parent`. */
void weft_present_help (GtkWindow *parent);
