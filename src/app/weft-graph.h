/* SPDX-License-Identifier: MIT */

/* The time graph as a widget. What it shows and how is decided in graph/; this adds the pointer,
 * the actions and the texture.
 *
 * Properties: "search" and "order", as in WeftRowOptions.
 * Signals: "selection-changed"; "range-changed"; "notice", with a sentence for the user. */

#pragma once

#include "graph/weft-view.h"

#include <gtk/gtk.h>

#define WEFT_TYPE_GRAPH (weft_graph_get_type ())

G_DECLARE_FINAL_TYPE (WeftGraph, weft_graph, WEFT, GRAPH, GtkWidget)

/* Also says that the same trace has grown. A new one appears once its rows are made. */
void weft_graph_set_trace (WeftGraph *self, WeftTrace *trace, gboolean growing);
/* Its trace is NULL until there is something to show. */
const WeftView *weft_graph_get_view (WeftGraph *self);
GActionGroup *weft_graph_get_actions (WeftGraph *self);
GtkAdjustment *weft_graph_get_adjustment (WeftGraph *self);

/* Selects it, and zooms, unfolds and scrolls so that it is seen. */
void weft_graph_show (WeftGraph *self, const WeftSubject *subject);
void weft_graph_pin (WeftGraph *self, WeftTrackId track);
void weft_graph_notice (WeftGraph *self, const char *text);
/* `text` is as weft_parse_time() takes it. */
gboolean weft_graph_go_to_time (WeftGraph *self, const char *text, GError **error);
