/* SPDX-License-Identifier: MIT */

/* The tabs below the graph, which follow the document's selection. Actions: panes.show,
 * panes.next, panes.previous, panes.copy-table, panes.save-table.
 *
 * Main thread only. Arguments are borrowed. Getters return what the widget owns. */

#pragma once

#include <adwaita.h>

#include "document/weft-document.h"

#define WEFT_TYPE_PANES (weft_panes_get_type ())

G_DECLARE_FINAL_TYPE (WeftPanes, weft_panes, WEFT, PANES, AdwBin)

void weft_panes_set_document (WeftPanes *self, WeftDocument *document);
GActionGroup *weft_panes_get_actions (WeftPanes *self);

/* Shows the Why tab, and brings the chain's rows together. */
void weft_panes_explain (WeftPanes *self);

/* Fills the panes again, as after a change of how times are shown. */
void weft_panes_update (WeftPanes *self);
