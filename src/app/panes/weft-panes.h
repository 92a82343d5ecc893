/* SPDX-License-Identifier: MIT */

/* The panes below the graph, and their bar. Actions: panes.show and panes.go-to (with a pane's
 * name; the second moves the focus too), panes.group, panes.next, panes.previous, panes.show-all,
 * panes.copy-table and panes.save-table.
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
/* Shows that pane in place of Details, but of no other. */
void weft_panes_suggest (WeftPanes *self, const char *name);

/* Of the pane that is shown. */
gboolean weft_panes_has_chart (WeftPanes *self);

/* Fills the panes again, as after a change of how times are shown. */
void weft_panes_update (WeftPanes *self);
