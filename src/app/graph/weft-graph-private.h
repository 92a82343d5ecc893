/* SPDX-License-Identifier: MIT */

#pragma once

#include "app/graph/weft-graph.h"

#include "timeline/weft-navigation.h"
#include "timeline/weft-painter.h"

#include <adwaita.h>

/* Double buffering: the renderer may still hold the last frame's surface. */
#define WEFT_GRAPH_SURFACES 2

typedef enum
{
  WEFT_DRAG_NONE,
  WEFT_DRAG_SELECT,
  WEFT_DRAG_PAN,
  WEFT_DRAG_VIEWPORT,
  WEFT_DRAG_VIEWPORT_EDGE,
} WeftDragMode;

typedef struct
{
  WeftDragMode mode;
  gboolean moved;
  double x;
  double y;
  gint64 anchor;
  WeftRange range; /* as the drag or the pinch began */
  int scroll;
} WeftDrag;

struct _WeftGraph
{
  GtkWidget parent_instance;

  GtkPopover *context_menu;

  WeftDocument *document;
  WeftView *view; /* the document's */
  GtkAdjustment *adjustment;

  WeftPainter *painter;
  cairo_surface_t *surfaces[WEFT_GRAPH_SURFACES];
  GdkTexture *texture; /* NULL when it must be painted again */

  char *selection_text;
  char *description;

  gboolean has_pointer;
  double pointer_x;
  double pointer_y;
  WeftDrag drag;

  /* Of the image that was asked for last */
  WeftPictureType image_type;
  gboolean image_replaces_names;
};

void weft_graph_init_pointer (WeftGraph *self);
gboolean weft_graph_query_tooltip (GtkWidget *widget, int x, int y, gboolean keyboard,
                                   GtkTooltip *tooltip);

void weft_graph_describe_range (WeftGraph *self);
void weft_graph_describe_selection (WeftGraph *self);
const char *weft_graph_get_font_family (WeftGraph *self);

void weft_graph_repaint (WeftGraph *self);

void weft_graph_show_menu (WeftGraph *self, double x, double y);
