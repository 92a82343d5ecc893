/* SPDX-License-Identifier: MIT */

/* Finds threads, slices and events, and selects them in the document. Actions: find.next,
 * find.previous.
 *
 * Main thread only. Arguments are borrowed. */

#pragma once

#include "document/weft-document.h"

#include <adwaita.h>

#define WEFT_TYPE_FIND_BAR (weft_find_bar_get_type ())

G_DECLARE_FINAL_TYPE (WeftFindBar, weft_find_bar, WEFT, FIND_BAR, AdwBin)

WeftFindBar *weft_find_bar_new (WeftDocument *document);
void weft_find_bar_open (WeftFindBar *self);
/* Looks again, because the trace has changed. */
void weft_find_bar_restart (WeftFindBar *self);
