/* SPDX-License-Identifier: MIT */

/* The time graph: draws a document's view, and turns the pointer into changes of it. Only its page
 * holds it. Main thread only, like all widgets. */

#pragma once

#include "document/weft-document.h"
#include "timeline/weft-picture.h"

#include <gtk/gtk.h>

#define WEFT_TYPE_GRAPH (weft_graph_get_type ())

G_DECLARE_FINAL_TYPE (WeftGraph, weft_graph, WEFT, GRAPH, GtkWidget)

/* Once, before the graph is shown. */
void weft_graph_set_document (WeftGraph *self, WeftDocument *document);
/* Asks whether to keep the names, and where to save it. */
void weft_graph_ask_save_image (WeftGraph *self, WeftPictureType type);
void weft_graph_save_image (WeftGraph *self, GFile *file, WeftPictureType type,
                            gboolean replaces_names);

/* The graph owns what these return. The description is for screen readers. */
const char *weft_graph_get_description (WeftGraph *self);
GtkAdjustment *weft_graph_get_adjustment (WeftGraph *self);
