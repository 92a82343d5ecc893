/* SPDX-License-Identifier: MIT */

/* The findings, and below them the user's bookmarks and rules.
 *
 * Main thread only. Arguments are borrowed. */

#pragma once

#include "document/weft-document.h"

#include <adwaita.h>

#define WEFT_TYPE_SIDEBAR (weft_sidebar_get_type ())
G_DECLARE_FINAL_TYPE (WeftSidebar, weft_sidebar, WEFT, SIDEBAR, AdwBin)

WeftSidebar *weft_sidebar_new (WeftDocument *document);
/* Its state is the list on show. The page offers it as "page.list", because GTK 4.8 loses track of
 * a widget's own actions when the widget is moved. */
GAction *weft_sidebar_dup_list_action (WeftSidebar *self, const char *name);
/* `name` is "incidents", "findings" or "notes". */
void weft_sidebar_focus_list (WeftSidebar *self, const char *name);
