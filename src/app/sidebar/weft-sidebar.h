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
