/* SPDX-License-Identifier: MIT */

/* A sidebar that can be resized beside the content, and that lies over it in a narrow window.
 * AdwOverlaySplitView has no handle, and needs libadwaita 1.4.
 *
 * Properties
 *   content, sidebar   write-only
 *   show-sidebar       whether it is on show now
 *   pinned             whether it is on show in a wide window
 *   sidebar-width      in a wide window
 *
 * Main thread only. */

#pragma once

#include <adwaita.h>

#define WEFT_TYPE_SPLIT_VIEW (weft_split_view_get_type ())

G_DECLARE_FINAL_TYPE (WeftSplitView, weft_split_view, WEFT, SPLIT_VIEW, GtkWidget)

/* Lays a pinned sidebar over the content of a narrow window, and leaves the focus where it is. */
void weft_split_view_offer (WeftSplitView *self);
/* Hides the sidebar if it lies over the content. */
void weft_split_view_dismiss (WeftSplitView *self);
