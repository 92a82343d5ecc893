/* SPDX-License-Identifier: MIT */

/* The buttons of the groups of panes, and beside them the chosen group's panes: as tabs, or as a
 * menu where those do not fit. They use the actions "panes.group" and "panes.show".
 *
 * Main thread only. */

#pragma once

#include "app/panes/weft-pane-types.h"

#define WEFT_TYPE_PANE_SWITCHER (weft_pane_switcher_get_type ())

G_DECLARE_FINAL_TYPE (WeftPaneSwitcher, weft_pane_switcher, WEFT, PANE_SWITCHER, GtkWidget)

/* `offered` has a bit for each of weft_list_pane_types(). */
void weft_pane_switcher_show (WeftPaneSwitcher *self, const WeftPaneType *chosen, guint64 offered);
