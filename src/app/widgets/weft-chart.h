/* SPDX-License-Identifier: MIT */

/* What the charts that lead to the graph share. A subclass draws, and says where its marks are.
 * This class gives each mark a tooltip, and lets the pointer and the keyboard choose it: Left and
 * Right go by the order of the marks, Up and Down by their height, and Enter activates.
 *
 * Signals: "activated" gives the WeftSubject of a mark.
 *
 * Main thread only. Arguments are borrowed. */

#pragma once

#include "model/weft-span.h"
#include "timeline/weft-theme.h"

#include <gtk/gtk.h>

/* Between a label and what it labels */
#define WEFT_CHART_GAP 4

#define WEFT_TYPE_CHART (weft_chart_get_type ())

G_DECLARE_DERIVABLE_TYPE (WeftChart, weft_chart, WEFT, CHART, GtkDrawingArea)

typedef struct
{
  cairo_t *cr;
  PangoLayout *layout;
  WeftTheme theme;
  int width, height;
  int line; /* the height of a line of text */
} WeftChartCanvas;

/* A mark's id is the subclass's own, and stays the same until weft_chart_reset(). */
struct _WeftChartClass
{
  GtkDrawingAreaClass parent_class;

  /* Calls weft_chart_add_mark() for each mark, from left to right. */
  void (*draw) (WeftChart *self, const WeftChartCanvas *canvas);
  char *(*describe) (WeftChart *self, guint id);
  WeftSubject (*get_subject) (WeftChart *self, guint id);
};

/* For subclasses */

void weft_chart_add_mark (WeftChart *self, guint id, double x, double y, double width,
                          double height);
/* The data have changed. The keyboard starts at the mark `first_id`, or else at the first. */
void weft_chart_reset (WeftChart *self, guint first_id);

int weft_chart_canvas_measure (const WeftChartCanvas *self, const char *text);
/* `align` is the share of the text that lies left of `x`. Returns where the text ends. */
double weft_chart_canvas_write (const WeftChartCanvas *self, const char *text, WeftColor color,
                                double x, double y, double align);
void weft_chart_canvas_fill (const WeftChartCanvas *self, WeftColor color, double x, double y,
                             double width, double height);
/* A line across `plot`, with a label to its left. */
void weft_chart_canvas_draw_level (const WeftChartCanvas *self, const graphene_rect_t *plot,
                                   double y, const char *label);
/* A tick below `plot`. Its label is left out if it would start before `*free_from`, which it moves.
 */
void weft_chart_canvas_draw_tick (const WeftChartCanvas *self, const graphene_rect_t *plot,
                                  double x, const char *label, double *free_from);
