/* SPDX-License-Identifier: MIT */

#pragma once

#include "app/weft-page.h"

#define WEFT_TYPE_WINDOW (weft_window_get_type ())

G_DECLARE_FINAL_TYPE (WeftWindow, weft_window, WEFT, WINDOW, AdwApplicationWindow)

WeftWindow *weft_window_new (GtkApplication *application);
void weft_window_open (WeftWindow *self, GFile *file);
/* Whether it neither shows a trace nor is loading one. */
gboolean weft_window_is_vacant (WeftWindow *self);
WeftPage *weft_window_get_page (WeftWindow *self);
