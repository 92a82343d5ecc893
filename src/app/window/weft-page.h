/* SPDX-License-Identifier: MIT */

/* One document: its toolbar, its graph, and the panes below.
 *
 * Main thread only. Arguments are borrowed unless a function takes them. */

#pragma once

#include "app/graph/weft-graph.h"

#include <adwaita.h>

#define WEFT_TYPE_PAGE (weft_page_get_type ())

G_DECLARE_FINAL_TYPE (WeftPage, weft_page, WEFT, PAGE, AdwBin)

/* The page owns both, and closes the document when it is destroyed. */
WeftDocument *weft_page_get_document (WeftPage *self);
WeftGraph *weft_page_get_graph (WeftPage *self);
void weft_page_focus_graph (WeftPage *self);

/* Makes the page's actions those of `ancestor`, for its menus and accelerators. With no page, it
 * takes them away. */
void weft_page_offer_actions (WeftPage *self, GtkWidget *ancestor);

/* Ends with NULL. */
extern const char *const weft_page_action_prefixes[];
GActionGroup *weft_page_get_actions (WeftPage *self, const char *prefix);

/* Saves its sizes as the defaults for new pages. */
void weft_page_store_layout (WeftPage *self);
