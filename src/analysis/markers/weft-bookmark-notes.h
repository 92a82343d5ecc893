/* SPDX-License-Identifier: MIT */

/* Any thread. */

#pragma once

#include "analysis/markers/weft-markers.h"

/* A printable line for each of the first bookmarks that touch `range`, have a note, and are not on
 * another thread. `thread` may be WEFT_NO_THREAD for all. The caller frees it; it may be empty. */
char *weft_markers_dup_bookmark_notes (const WeftMarkers *self, WeftThreadId thread,
                                       WeftRange range);
