/* SPDX-License-Identifier: MIT */

/* The heading of a group, and the sum of its threads. */

#include "timeline/weft-painter-private.h"

#include <glib/gi18n.h>

#define NOTE_GAP 8
/* So that a brief run of one thread among many is seen */
#define LEAST_SUM_LINES 2

static void
paint_expander (WeftPainter *self, int middle, gboolean folded)
{
  cairo_t *cr = weft_canvas_get_cairo (self->canvas, self->theme.text, 1);

  cairo_save (cr);
  cairo_translate (cr, WEFT_PIN_WIDTH / 2.0 + 1, middle);
  cairo_rotate (cr, folded ? -G_PI / 2 : 0);
  cairo_move_to (cr, -4, -2);
  cairo_line_to (cr, 4, -2);
  cairo_line_to (cr, 0, 3);
  cairo_fill (cr);
  cairo_restore (cr);
}

static char *
dup_note (const WeftTrace *trace, const WeftRow *row)
{
  GString *note = g_string_new (NULL);
  gint64 pid = weft_trace_get_pid (trace, weft_group_get_process (row->group));

  if (pid != WEFT_UNKNOWN)
    g_string_append_printf (note, "%" G_GINT64_FORMAT, pid);
  if (weft_group_is_label (row->group))
    g_string_append_printf (
        note, _ ("tasks of %d"),
        (int) weft_trace_get_thread_pid (trace, row->group - WEFT_FIRST_LABEL_GROUP));
  if (row->folded || row->sum != NULL)
    {
      g_string_append (note, note->len > 0 ? " · " : "");
      g_string_append_printf (note, ngettext ("%s row", "%s rows", row->n_members),
                              weft_format_count (row->n_members).text);
    }
  return g_string_free (note, FALSE);
}

/* The sum may be of the view of a moment ago, so each column looks its time up in it. Running
 * threads rise from the middle of the row, and waiting ones hang from it. */
static void
paint_sum_side (WeftPainter *self, const WeftRowSum *sum, WeftSumSide side, int y)
{
  WeftStrip *strip = &self->bar.strip;
  double parts_per_time = WEFT_SUM_PARTS / (double) weft_range_length (sum->range);
  double first = (double) (self->view.range.start - sum->range.start) * parts_per_time;
  double step = (double) weft_range_length (self->view.range) * parts_per_time / strip->length;
  WeftColor color =
      self->theme.states[side == WEFT_SUM_RUNNING ? WEFT_STATE_RUNNING : WEFT_STATE_PREEMPTED];

  for (int x = 0; x < strip->length; x++)
    {
      int level = 0, lines;

      for (int part = (int) CLAMP (first + x * step, 0, WEFT_SUM_PARTS);
           part < MIN (first + (x + 1) * step, WEFT_SUM_PARTS); part++)
        level = MAX (level, sum->levels[side][part]);
      lines = level > 0 ? MAX (level * WEFT_BAR_HEIGHT / G_MAXUINT8, LEAST_SUM_LINES) : 0;
      strip->colors[x] = color;
      strip->shapes[x] = side == WEFT_SUM_RUNNING
                             ? WEFT_SHAPE_LINES << (WEFT_BAR_HEIGHT - lines) & WEFT_SHAPE_LINES
                             : WEFT_SHAPE_LINES >> (WEFT_BAR_HEIGHT - lines);
      if (self->bar.blind[x] && (side == WEFT_SUM_WAITING || !self->bar.doubts_off_cpu))
        strip->shapes[x] |= WEFT_SHAPE_SLASHED;
    }
  weft_canvas_draw_strip (self->canvas, self->plot_x, y, WEFT_BAR_HEIGHT, strip);
}

/* Returns where the names must end, for the scale is beside them. */
static int
paint_sum (WeftPainter *self, const WeftRowSum *sum, WeftSumSide side, int y)
{
  g_autofree char *peak =
      g_strdup_printf (side == WEFT_SUM_RUNNING ? _ ("%s running") : _ ("%s waiting"),
                       weft_format_count (sum->peaks[side]).text);

  paint_sum_side (self, sum, side, y);
  return sum->peaks[side] > 0 ? weft_painter_paint_scale_label (self, peak, y + WEFT_BAR_HEIGHT / 2)
                              : self->plot_x - WEFT_MARGIN;
}

void
weft_painter_paint_heading (WeftPainter *self, const WeftRow *row, int y)
{
  g_autofree char *title = weft_dup_group_title (self->view.trace, row->group);
  g_autofree char *note = dup_note (self->view.trace, row);
  int middle = y + row->height / 2, x = WEFT_PIN_WIDTH;

  weft_canvas_fill (
      self->canvas, 0, y + 1, self->view.width, row->height - 2,
      weft_color_mix (self->theme.heading, self->theme.accent, row == self->selected_row ? 50 : 0));
  if (row->n_members > 0)
    paint_expander (self, middle, row->folded);

  if (row->sum != NULL)
    {
      weft_canvas_draw_text (
          self->canvas, title, WEFT_FONT_BOLD, self->theme.text, x, middle - WEFT_BAR_HEIGHT / 2,
          paint_sum (self, row->sum, WEFT_SUM_RUNNING, middle - WEFT_BAR_HEIGHT) - x);
      weft_canvas_draw_text (self->canvas, note, WEFT_FONT_SMALL, self->theme.dim_text, x,
                             middle + WEFT_BAR_HEIGHT / 2,
                             paint_sum (self, row->sum, WEFT_SUM_WAITING, middle) - x);
      return;
    }
  x += weft_canvas_draw_text (self->canvas, title, WEFT_FONT_BOLD, self->theme.text, x, middle,
                              self->view.width / 2);
  weft_canvas_draw_text (self->canvas, note, WEFT_FONT_SMALL, self->theme.dim_text, x + NOTE_GAP,
                         middle, G_MAXINT);
}
