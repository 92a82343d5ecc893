/* SPDX-License-Identifier: MIT */

/* One file in a window: its page, or why there is none, and the offer to reload it.
 *
 * "changed" is emitted whenever its load begins, advances or ends.
 *
 * Main thread only. Arguments are borrowed. Getters return what the widget owns. */

#pragma once

#include "app/window/weft-page.h"

#include <adwaita.h>

#define WEFT_TYPE_TAB (weft_tab_get_type ())

G_DECLARE_FINAL_TYPE (WeftTab, weft_tab, WEFT, TAB, AdwBin)

WeftTab *weft_tab_new (GFile *file);
/* Keeps the view and the pinned rows. `encoding` is empty for the usual one. */
void weft_tab_reload (WeftTab *self, const char *encoding);
void weft_tab_check_file (WeftTab *self);

WeftPage *weft_tab_get_page (WeftTab *self);
WeftDocument *weft_tab_get_document (WeftTab *self);
const char *weft_tab_get_encoding (WeftTab *self);
