/* SPDX-License-Identifier: MIT */

/* The time graph as a widget. What it shows and how is decided in graph/; this adds the pointer,
 * the actions and the texture.
 *
 * Properties: "search" and "order", as in WeftRowOptions.
 * Signals: "selection-changed"; "range-changed"; "pin-toggled", with the WeftTrackId and whether it
 * is pinned now; "notice", with an AdwToast. */

#pragma once

#include "timeline/weft-picture.h"
#include "timeline/weft-view.h"

#include <adwaita.h>
#include <gtk/gtk.h>

#define WEFT_TYPE_GRAPH (weft_graph_get_type ())

G_DECLARE_FINAL_TYPE (WeftGraph, weft_graph, WEFT, GRAPH, GtkWidget)

/* Also says that the same trace has grown. A new one appears once its rows are made. */
void weft_graph_set_trace (WeftGraph *self, WeftTrace *trace, gboolean growing);
/* Its trace is NULL until there is something to show. */
const WeftView *weft_graph_get_view (WeftGraph *self);
/* What a screen reader is told: the range and the selection. */
const char *weft_graph_get_description (WeftGraph *self);
void weft_graph_save_image (WeftGraph *self, GFile *file, WeftPictureType type);
GActionGroup *weft_graph_get_actions (WeftGraph *self);
GtkAdjustment *weft_graph_get_adjustment (WeftGraph *self);

/* Selects it, and zooms, unfolds and scrolls so that it is seen. */
void weft_graph_show (WeftGraph *self, const WeftSubject *subject);
void weft_graph_pin (WeftGraph *self, WeftTrackId track);
/* Of WeftTrackId. Adding does not emit "pin-toggled". */
const GArray *weft_graph_get_pins (WeftGraph *self);
void weft_graph_add_pins (WeftGraph *self, const WeftTrace *trace, const GArray *tracks);
void weft_graph_set_place (WeftGraph *self, WeftRange range, int scroll);

void weft_graph_set_markers (WeftGraph *self, WeftMarkers *markers, const char *hidden_kinds);
/* Zooms to it, and selects its victim. */
void weft_graph_show_marker (WeftGraph *self, const WeftMarker *marker);
/* The first draws the chain, and the second brings its rows together. NULL undoes either. */
void weft_graph_set_why (WeftGraph *self, WeftWhy *why);
void weft_graph_gather_chain (WeftGraph *self, const WeftWhy *why);

/* Plain text for the user: alone, with a button for an action, or with the details of an error. */
void weft_graph_notice (WeftGraph *self, const char *text);
void weft_graph_offer (WeftGraph *self, const char *text, const char *button, const char *action);
void weft_graph_report (WeftGraph *self, const char *text, const GError *error);
/* `text` is as weft_parse_time() takes it. */
gboolean weft_graph_go_to_time (WeftGraph *self, const char *text, GError **error);
