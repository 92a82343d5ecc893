/* SPDX-License-Identifier: MIT */

/* Holds the GtkStackSidebar of a pane, and makes it one stop for Tab. By itself a sidebar chooses
 * each page that Tab passes, so that the keyboard could reach only the last page's content.
 *
 * Main thread only. */

#pragma once

#include <adwaita.h>

#define WEFT_TYPE_PAGE_LIST (weft_page_list_get_type ())

G_DECLARE_FINAL_TYPE (WeftPageList, weft_page_list, WEFT, PAGE_LIST, AdwBin)
