/* SPDX-License-Identifier: MIT */

#include "timeline/weft-painter-private.h"

#include <math.h>

#define LEAST_LABELLED_WIDTH 24
#define OUTSIDE 100
#define LABEL_HEIGHT 14
#define SCALE_GAP 6

WeftPainter *
weft_painter_new (const char *font_family)
{
  WeftPainter *self = g_new0 (WeftPainter, 1);

  self->canvas = weft_canvas_new (font_family);
  self->bar.wide_items = g_array_new (FALSE, FALSE, sizeof (WeftWideItem));
  self->grid = g_array_new (FALSE, FALSE, sizeof (WeftStripe));
  self->badges = g_array_new (FALSE, FALSE, sizeof (WeftStripe));
  self->tints = g_array_new (FALSE, FALSE, sizeof (WeftTint));
  self->stripes = g_array_new (FALSE, FALSE, sizeof (WeftStripe));
  self->labels = g_array_new (FALSE, FALSE, sizeof (cairo_rectangle_int_t));
  weft_theme_init (&self->theme, 0);
  return self;
}

void
weft_painter_free (WeftPainter *self)
{
  weft_canvas_free (self->canvas);
  weft_marker_layout_clear (&self->ticks);
  weft_marker_layout_clear (&self->lane);
  g_array_unref (self->bar.wide_items);
  g_array_unref (self->grid);
  g_array_unref (self->badges);
  g_array_unref (self->tints);
  g_array_unref (self->stripes);
  g_array_unref (self->labels);
  g_free (self);
}

void
weft_painter_set_style (WeftPainter *self, WeftStyle style)
{
  weft_theme_init (&self->theme, style);
}

void
weft_painter_set_hovered_row (WeftPainter *self, const WeftRow *row)
{
  self->hovered_row = row;
}

double
weft_painter_locate (const WeftPainter *self, gint64 time)
{
  double x = weft_view_time_to_x (&self->view, time);

  return CLAMP (x, self->plot_x - OUTSIDE, self->view.width + OUTSIDE);
}

gboolean
weft_painter_clip_to_row (WeftPainter *self, const WeftRow *row, int x)
{
  int fixed = weft_view_get_fixed_height (&self->view);
  int y = weft_view_get_row_y (&self->view, row);
  int top = MAX (y, weft_view_get_rows_top (&self->view) + (row->y < fixed ? 0 : fixed));
  int bottom = MIN (y + row->height, weft_view_get_rows_bottom (&self->view));

  weft_canvas_clip (self->canvas, x, top, x > 0 ? self->plot_width : self->view.width,
                    bottom - top);
  return top < bottom;
}

void
weft_painter_draw_label (WeftPainter *self, const char *text, WeftColor color, int x, int middle,
                         int max_width)
{
  int width =
      weft_canvas_draw_text (self->canvas, text, WEFT_FONT_SMALL, color, x, middle, max_width);

  g_array_append_vals (
      self->labels,
      &(cairo_rectangle_int_t){ x - 2, middle - LABEL_HEIGHT / 2, width + 4, LABEL_HEIGHT }, 1);
}

void
weft_painter_clip_out_labels (WeftPainter *self)
{
  cairo_t *cr = weft_canvas_get_cairo (self->canvas, self->theme.text, 1);

  cairo_rectangle (cr, 0, 0, self->view.width, self->view.height);
  for (guint i = 0; i < self->labels->len; i++)
    {
      const cairo_rectangle_int_t *label = &g_array_index (self->labels, cairo_rectangle_int_t, i);

      cairo_rectangle (cr, label->x, label->y, label->width, label->height);
    }
  cairo_set_fill_rule (cr, CAIRO_FILL_RULE_EVEN_ODD);
  cairo_clip (cr);
  cairo_set_fill_rule (cr, CAIRO_FILL_RULE_WINDING);
}

int
weft_painter_paint_scale_label (WeftPainter *self, const char *text, int middle)
{
  int x = self->plot_x - SCALE_GAP - weft_canvas_measure_text (self->canvas, text, WEFT_FONT_SMALL);

  weft_canvas_draw_text (self->canvas, text, WEFT_FONT_SMALL, self->theme.dim_text, x, middle,
                         G_MAXINT);
  return x - SCALE_GAP;
}

static void
find_blind_columns (const WeftPainter *self, guint8 *blind, int length)
{
  const WeftTrace *trace = self->view.trace;
  WeftRange range = self->view.range, gap;
  double per_column = (double) weft_range_length (range) / length;

  if (weft_trace_has_problem (trace, WEFT_PROBLEM_SHIFTED_STATES))
    {
      memset (blind, TRUE, (gsize) length);
      return;
    }

  for (int x = 0;
       x < length
       && weft_trace_find_unobserved_range (trace, range.start + (gint64) (x * per_column), &gap)
       && gap.start < range.end;)
    {
      double start = MAX ((double) (gap.start - range.start) / per_column, x);
      double end = MIN (ceil ((double) (gap.end - range.start) / per_column), length);

      for (x = (int) MIN (start, length - 1); x < end || x <= start; x++)
        if (x < length)
          blind[x] = TRUE;
    }
}

static WeftThreadId
find_focus (const WeftView *view)
{
  WeftSpan span;

  if (view->selection.kind == WEFT_SELECTION_TRACK
      && view->selection.track.type == WEFT_TRACK_THREAD)
    return view->selection.track.index;
  return weft_view_get_selected_span (view, &span) && span.state == WEFT_STATE_RUNNING
                 && span.track.type != WEFT_TRACK_LANE
             ? span.thread
             : WEFT_NO_THREAD;
}

static void
paint_frame (WeftPainter *self)
{
  int length = self->plot_width * weft_canvas_get_scale (self->canvas);
  g_autofree WeftColor *colors = g_new (WeftColor, length);
  g_autofree WeftShape *shapes = g_new (WeftShape, length);
  g_autofree guint8 *blind = g_new0 (guint8, length);

  find_blind_columns (self, blind, length);
  self->bar = (WeftBar){ &self->theme,
                         self->view.range,
                         blind,
                         find_focus (&self->view),
                         LEAST_LABELLED_WIDTH * weft_canvas_get_scale (self->canvas),
                         { colors, shapes, length },
                         self->bar.wide_items,
                         .doubts_off_cpu = weft_trace_has_problem (self->view.trace,
                                                                   WEFT_PROBLEM_SHIFTED_STATES) };

  weft_canvas_fill (self->canvas, 0, 0, self->view.width, weft_view_get_rows_top (&self->view),
                    self->theme.background);
  weft_painter_paint_overview (self);
  weft_painter_paint_legend (self);
  weft_painter_paint_ruler (self);
  weft_painter_paint_markers (self);
  weft_painter_paint_bookmarks (self);
  weft_painter_paint_rows (self);
  weft_painter_paint_selection (self);
  weft_painter_paint_ruler_labels (self);
}

void
weft_painter_paint (WeftPainter *self, const WeftView *view, cairo_surface_t *surface)
{
  g_return_if_fail (self != NULL);
  g_return_if_fail (view != NULL && view->trace != NULL);
  g_return_if_fail (surface != NULL);

  self->view = *view;
  self->view.range = weft_view_get_range (view);
  self->view.zoomed = TRUE;
  self->plot_x = weft_view_get_plot_x (view);
  self->plot_width = weft_view_get_plot_width (view);
  self->selected_row = weft_view_get_selected_row (view);

  weft_canvas_begin (self->canvas, surface, view->width, view->height);
  paint_frame (self);
  weft_canvas_end (self->canvas);
}
