/* SPDX-License-Identifier: MIT */

/* Main thread only. Arguments are borrowed, and the caller frees what is returned. */

#pragma once

#include <adwaita.h>

/* The traces that were opened last, in the desktop's list of recent files. */

void weft_recent_add (GFile *file);
/* Newest first. Each item has a label, and "win.open-recent" with its URI. */
GMenuModel *weft_recent_menu_new (void);
