/* SPDX-License-Identifier: MIT */

/* Where a selected wait was queued: a dashed box on each of those CPUs, and their numbers on the
 * wait itself. */

#include "timeline/weft-painter-private.h"

#include <glib/gi18n.h>
#include <math.h>

/* More could not be told apart. */
#define MOST_QUEUES 256
#define TAG_PADDING 4
#define TAG_HEIGHT 14

static void
paint_box (WeftPainter *self, guint cpu, double left, double right)
{
  const WeftRow *row = weft_rows_find_track (self->view.rows, (WeftTrackId){ WEFT_TRACK_CPU, cpu });
  cairo_t *cr;

  if (row == NULL || !weft_painter_clip_to_row (self, row, self->plot_x))
    return;
  cr = weft_canvas_get_cairo (self->canvas, self->theme.text, 1);
  cairo_rectangle (cr, left + 0.5, weft_view_get_row_y (&self->view, row) + WEFT_BAR_INSET - 0.5,
                   MAX (right - left - 1, 1), self->view.rows->bar_height + 1);
  cairo_set_line_width (cr, 1);
  cairo_set_dash (cr, (const double[]){ 4, 3 }, 2, 0);
  cairo_stroke (cr);
  cairo_set_dash (cr, NULL, 0, 0);
}

static void
paint_tag (WeftPainter *self, const WeftSpan *wait, guint cpu, int left, int right)
{
  const WeftRow *row = weft_rows_find_track (self->view.rows, wait->track);
  g_autofree char *text = g_strdup_printf (_ ("for CPU %u"), cpu);
  int width = weft_canvas_measure_text (self->canvas, text, WEFT_FONT_SMALL) + 2 * TAG_PADDING;
  int x = MAX (left, self->plot_x) + TAG_PADDING, y;

  if (row == NULL || !weft_painter_clip_to_row (self, row, self->plot_x))
    return;
  y = weft_view_get_row_y (&self->view, row);
  weft_canvas_fill (self->canvas, left - 1, y, 1, row->height, self->theme.text);
  if (x + width + TAG_PADDING > right)
    return;
  weft_canvas_fill (self->canvas, x, y + (row->height - TAG_HEIGHT) / 2, width, TAG_HEIGHT,
                    self->theme.background);
  weft_painter_draw_label (self, text, self->theme.text, x + TAG_PADDING, y + row->height / 2,
                           G_MAXINT);
}

void
weft_painter_paint_queues (WeftPainter *self, const WeftSpan *wait)
{
  const WeftTrace *trace = self->view.trace;
  gint64 start = MAX (wait->range.start, self->view.range.start);

  for (guint i = 0; i < MOST_QUEUES && start < MIN (wait->range.end, self->view.range.end); i++)
    {
      double left = round (weft_painter_locate (self, start)), right;
      WeftMove move;

      if (!weft_trace_find_move (trace, wait->thread, start, &move) || move.time > wait->range.end)
        move = (WeftMove){ wait->range.end, wait->cpu };
      right = round (weft_painter_locate (self, move.time));
      if (move.from_cpu < weft_trace_count_cpus (trace))
        {
          paint_box (self, move.from_cpu, left, right);
          paint_tag (self, wait, move.from_cpu, (int) left, (int) right);
        }
      start = move.time;
    }
}
