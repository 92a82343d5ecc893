/* SPDX-License-Identifier: MIT */

/* What surrounds the rows: the overview, the ruler and the legend. */

#include "model/weft-sample.h"
#include "model/weft-time-display.h"
#include "timeline/weft-painter-private.h"
#include "timeline/weft-ruler.h"

#include <glib/gi18n.h>
#include <math.h>

#define OVERVIEW_INSET 5
#define LEAST_VIEWPORT_WIDTH 4
#define SWATCH_WIDTH 18
#define MAX_SCALE 8
#define TICK_GAP 4

static float
get_activity (const WeftView *view, int x)
{
  const WeftRows *rows = view->rows;
  double scale = WEFT_ACTIVITY_PARTS / (double) MAX (weft_range_length (rows->activity_range), 1);
  double first =
      (double) (weft_view_overview_x_to_time (view, x) - rows->activity_range.start) * scale;
  double end =
      (double) (weft_view_overview_x_to_time (view, x + 1) - rows->activity_range.start) * scale;
  float most = 0;

  for (int i = (int) MIN (first, WEFT_ACTIVITY_PARTS);
       i < WEFT_ACTIVITY_PARTS && (i <= first || i + 1 <= end); i++)
    most = MAX (most, rows->activity[i]);
  return MIN (most, 1);
}

/* Time in which a CPU's events were lost must not look like time in which little ran. */
static void
hatch_lost_time (WeftPainter *self, int top, int height)
{
  const WeftView *view = &self->view;
  int scale = weft_canvas_get_scale (self->canvas);
  int length = MAX (view->width - WEFT_MARGIN - self->plot_x, 0) * scale;
  g_autofree WeftColor *colors = g_new (WeftColor, length);
  g_autofree WeftShape *shapes = g_new (WeftShape, length);

  for (int i = 0; i < length; i++)
    {
      int x = self->plot_x + i / scale;
      WeftRange lost;

      colors[i] = self->theme.states[WEFT_STATE_UNKNOWN];
      shapes[i] = weft_trace_find_unobserved_range (view->trace,
                                                    weft_view_overview_x_to_time (view, x), &lost)
                          && lost.start < weft_view_overview_x_to_time (view, x + 1)
                      ? WEFT_SHAPE_LINES | WEFT_SHAPE_HATCHED
                      : 0;
    }
  weft_canvas_draw_strip (self->canvas, self->plot_x, top, height,
                          &(WeftStrip){ colors, shapes, length });
}

void
weft_painter_paint_overview (WeftPainter *self)
{
  const WeftView *view = &self->view;
  const int bottom = WEFT_OVERVIEW_HEIGHT - 2 * OVERVIEW_INSET;
  double left = round (weft_view_time_to_overview_x (view, view->range.start));
  double width = MAX (round (weft_view_time_to_overview_x (view, view->range.end)) - left,
                      LEAST_VIEWPORT_WIDTH);
  WeftColor outside = weft_color_mix (self->theme.background, self->theme.dim_text, 90);
  cairo_t *cr;

  weft_canvas_draw_text (self->canvas, _ ("Whole trace"), WEFT_FONT_SMALL, self->theme.dim_text,
                         WEFT_MARGIN, WEFT_OVERVIEW_HEIGHT / 2, self->plot_x - WEFT_MARGIN);
  if (weft_trace_count_losses (view->trace) > 0)
    hatch_lost_time (self, OVERVIEW_INSET, bottom - OVERVIEW_INSET);
  for (int x = self->plot_x; x < view->width - WEFT_MARGIN; x++)
    {
      int height = (int) ceilf (get_activity (view, x) * (float) (bottom - OVERVIEW_INSET - 2));

      if (height > 0)
        weft_canvas_fill (self->canvas, x, bottom - height, 1, height,
                          x >= left && x < left + width ? self->theme.activity : outside);
    }
  weft_painter_paint_marker_ticks (self, bottom + 1);
  weft_painter_paint_bookmark_ticks (self, OVERVIEW_INSET, bottom - OVERVIEW_INSET);
  weft_canvas_fill (self->canvas, 0, WEFT_OVERVIEW_HEIGHT - 1, view->width, 1, self->theme.border);

  cr = weft_canvas_get_cairo (self->canvas, self->theme.accent, 1);
  cairo_rectangle (cr, left, OVERVIEW_INSET - 1, width, bottom + 2);
  cairo_set_line_width (cr, 2);
  cairo_stroke (cr);
}

static WeftRuler
get_ruler (const WeftPainter *self, gint64 origin)
{
  const WeftView *view = &self->view;

  return weft_ruler_for ((WeftRange){ view->range.start - origin, view->range.end - origin },
                         self->plot_width, weft_trace_get_clock (view->trace));
}

void
weft_painter_paint_ruler (WeftPainter *self)
{
  gint64 origin = weft_trace_get_time_origin (self->view.trace);
  WeftRuler ruler = get_ruler (self, origin);

  g_array_set_size (self->grid, 0);
  g_array_set_size (self->badges, 0);
  for (gint64 time = ruler.first; time + origin <= self->view.range.end; time += ruler.step)
    {
      int x = (int) weft_view_time_to_x (&self->view, time + origin);

      weft_canvas_fill (self->canvas, x, WEFT_OVERVIEW_HEIGHT + 6, 1, WEFT_RULER_HEIGHT - 6,
                        self->theme.border);
      g_array_append_vals (self->grid, &(WeftStripe){ x, 1, self->theme.grid }, 1);
    }
}

static gboolean
is_ruler_free (const WeftPainter *self, int left, int right)
{
  for (guint i = 0; i < self->badges->len; i++)
    {
      const WeftStripe *badge = &g_array_index (self->badges, WeftStripe, i);

      if (left <= badge->x + badge->width && right + TICK_GAP > badge->x)
        return FALSE;
    }
  return right < self->view.width;
}

void
weft_painter_paint_ruler_labels (WeftPainter *self)
{
  WeftRuler ruler = get_ruler (self, weft_trace_get_time_origin (self->view.trace));
  int middle = WEFT_OVERVIEW_HEIGHT + WEFT_RULER_HEIGHT / 2;

  weft_canvas_clip (self->canvas, 0, 0, self->view.width, self->view.height);
  weft_canvas_draw_text (self->canvas, weft_ruler_format_base (&ruler).text, WEFT_FONT_SMALL,
                         self->theme.dim_text, WEFT_MARGIN, middle, self->plot_x - WEFT_MARGIN);
  for (guint i = 0; i < self->grid->len; i++)
    {
      WeftLabel label = weft_ruler_format_tick (&ruler, ruler.first + i * ruler.step);
      int x = g_array_index (self->grid, WeftStripe, i).x + TICK_GAP;

      if (is_ruler_free (self, x,
                         x + weft_canvas_measure_text (self->canvas, label.text, WEFT_FONT_SMALL)))
        weft_canvas_draw_text (self->canvas, label.text, WEFT_FONT_SMALL, self->theme.dim_text, x,
                               middle, G_MAXINT);
    }
}

static int
paint_key (WeftPainter *self, int x, const char *title, WeftColor color, WeftShape shape)
{
  int top = weft_view_get_rows_bottom (&self->view) + (WEFT_LEGEND_HEIGHT - WEFT_BAR_HEIGHT) / 2;
  WeftColor colors[SWATCH_WIDTH * MAX_SCALE];
  WeftShape shapes[SWATCH_WIDTH * MAX_SCALE];
  WeftStrip strip = { colors, shapes,
                      SWATCH_WIDTH * MIN (weft_canvas_get_scale (self->canvas), MAX_SCALE) };

  /* A narrow window shows the keys that fit, and none cut. */
  if (x + SWATCH_WIDTH + 5 + weft_canvas_measure_text (self->canvas, title, WEFT_FONT_SMALL)
      > self->view.width)
    return self->view.width;

  for (int i = 0; i < strip.length; i++)
    {
      colors[i] = color;
      shapes[i] = shape;
    }
  weft_canvas_draw_strip (self->canvas, x, top, WEFT_BAR_HEIGHT, &strip);

  x += SWATCH_WIDTH + 5;
  return x
         + weft_canvas_draw_text (self->canvas, title, WEFT_FONT_SMALL, self->theme.dim_text, x,
                                  top + WEFT_BAR_HEIGHT / 2, G_MAXINT)
         + 16;
}

void
weft_painter_paint_legend (WeftPainter *self)
{
  int x = WEFT_MARGIN;

  weft_canvas_fill (self->canvas, 0, weft_view_get_rows_bottom (&self->view), self->view.width,
                    WEFT_LEGEND_HEIGHT, self->theme.background);
  weft_canvas_fill (self->canvas, 0, weft_view_get_rows_bottom (&self->view), self->view.width, 1,
                    self->theme.grid);
  if (weft_trace_count_samples (self->view.trace) > 0)
    x = paint_key (self, x, _ ("Sample"), self->theme.accent, 0x0f00 | WEFT_SHAPE_SLASHED);
  if (self->view.rows->has_only_samples)
    return;
  for (guint i = 1; i <= WEFT_N_STATES; i++)
    x = paint_key (self, x, weft_state_get_title (i % WEFT_N_STATES),
                   self->theme.states[i % WEFT_N_STATES], weft_state_get_shape (i % WEFT_N_STATES));
  x = paint_key (self, x, _ ("Not exact"), self->theme.states[WEFT_STATE_RUNNING],
                 WEFT_SHAPE_LINES | WEFT_SHAPE_SLASHED);
  x = paint_key (self, x, _ ("Interrupt"), self->theme.interrupt, WEFT_BAND_UPPER << 2);
  paint_key (self, x, _ ("Softirq"), self->theme.softirq, WEFT_BAND_UPPER << 8);
}
