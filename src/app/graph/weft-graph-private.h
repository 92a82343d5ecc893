/* SPDX-License-Identifier: MIT */

#pragma once

#include "app/graph/weft-graph.h"
#include "app/weft-refresher.h"
#include "timeline/weft-navigation.h"
#include "timeline/weft-painter.h"

#include <adwaita.h>

/* The renderer may still hold the last frame's. */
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

  GSimpleActionGroup *actions;
  GtkAdjustment *adjustment;
  WeftView view;
  WeftRange announced_range;

  WeftTrace *trace; /* the newest; the view's, once there are rows for it */
  WeftRowOptions *options;
  WeftRefresher rows_refresher;
  gint64 next_rows_time;
  gboolean reveal_when_ready;
  gboolean show_matches_when_ready;
  gboolean show_chain_when_ready;
  int scroll_when_ready; /* or -1 */

  WeftPainter *painter;
  cairo_surface_t *surfaces[WEFT_GRAPH_SURFACES];
  GdkTexture *texture; /* NULL when it must be painted again */

  char *selection_text;
  char *description;

  gboolean has_pointer;
  double pointer_x;
  double pointer_y;
  WeftDrag drag;
  gint64 last_move_time;
};

void weft_graph_init_actions (WeftGraph *self);
void weft_graph_update_actions (WeftGraph *self);
void weft_graph_init_pointer (WeftGraph *self);
gboolean weft_graph_query_tooltip (GtkWidget *widget, int x, int y, gboolean keyboard,
                                   GtkTooltip *tooltip);

void weft_graph_describe_range (WeftGraph *self);
void weft_graph_describe_selection (WeftGraph *self);
const char *weft_graph_get_font_family (WeftGraph *self);

void weft_graph_repaint (WeftGraph *self);
void weft_graph_notify_selection (WeftGraph *self);
/* Also makes the selection's row appear if it is folded away or filtered out. */
void weft_graph_reveal_selection (WeftGraph *self);
/* Comes before each zoom or pan. A run of them is one step of the history. */
void weft_graph_begin_move (WeftGraph *self);
void weft_graph_begin_jump (WeftGraph *self);
/* To the selected one. */
void weft_graph_zoom_to_marker (WeftGraph *self);
void weft_graph_toggle_pin (WeftGraph *self, WeftTrackId track);
void weft_graph_toggle_fold (WeftGraph *self, WeftGroupId group);
void weft_graph_show_menu (WeftGraph *self, double x, double y);
