/* SPDX-License-Identifier: MIT */

/* What is drawn over the rows: the selected span or range, and the arrow from a waker. */

#include "analysis/weft-wake-links.h"
#include "model/weft-time-display.h"
#include "timeline/weft-painter-private.h"

#include <glib/gi18n.h>
#include <math.h>

#define ARROW_BOW 26
#define ARROW_HEAD 7
#define PAST_EDGE 60
#define RANGE_OPACITY 0.14
/* Fainter, for it covers most of the view */
#define WORK_OPACITY 0.06
#define BADGE_PADDING 6
/* Of the steps within this many pixels, one is drawn. */
#define CHAIN_RESOLUTION 3

static void
clip_to_plot (WeftPainter *self, int top)
{
  weft_canvas_clip (self->canvas, self->plot_x - 2, top, self->view.width - self->plot_x + 2,
                    weft_view_get_rows_bottom (&self->view) - top);
}

static void
paint_badge (WeftPainter *self, const char *text, WeftColor color, double left, double right)
{
  int width = weft_canvas_measure_text (self->canvas, text, WEFT_FONT_SMALL) + 2 * BADGE_PADDING;
  int x = (int) (MAX (left, self->plot_x) + MIN (right, self->view.width) - width) / 2;

  if (right < self->plot_x || left > self->view.width)
    return;
  x = MAX (MIN (x, self->view.width - width), self->plot_x);
  g_array_append_vals (self->badges, &(WeftStripe){ x, width }, 1);
  weft_canvas_fill (self->canvas, x, WEFT_OVERVIEW_HEIGHT + 3, width, WEFT_RULER_HEIGHT - 6, color);
  weft_canvas_draw_text (self->canvas, text, WEFT_FONT_SMALL, self->theme.background,
                         x + BADGE_PADDING, WEFT_OVERVIEW_HEIGHT + WEFT_RULER_HEIGHT / 2, G_MAXINT);
}

static void
paint_band (WeftPainter *self, WeftRange range, const char *text, WeftColor color, double opacity)
{
  double left = floor (weft_painter_locate (self, range.start));
  double right = floor (weft_painter_locate (self, range.end));
  cairo_t *cr;

  clip_to_plot (self, WEFT_OVERVIEW_HEIGHT);
  cr = weft_canvas_get_cairo (self->canvas, color, opacity);
  cairo_rectangle (cr, left, 0, right - left, self->view.height);
  cairo_fill (cr);
  weft_canvas_fill (self->canvas, left, 0, 1, self->view.height, color);
  weft_canvas_fill (self->canvas, right, 0, 1, self->view.height, color);
  paint_badge (self, text, color, left, right);
}

static void
paint_range (WeftPainter *self, WeftRange range)
{
  WeftClock clock = weft_trace_get_clock (self->view.trace);
  WeftLabel label = range.start < range.end
                        ? weft_format_duration (weft_range_length (range), clock)
                        : weft_trace_format_time (self->view.trace, range.start);

  paint_band (self, range, label.text, self->theme.accent,
              self->view.selection.is_incident ? WORK_OPACITY : RANGE_OPACITY);
}

static void
paint_comparison (WeftPainter *self, WeftRange late, WeftRange normal)
{
  WeftClock clock = weft_trace_get_clock (self->view.trace);
  g_autofree char *late_text =
      g_strdup_printf (_ ("Late: %s"), weft_format_duration (weft_range_length (late), clock).text);
  g_autofree char *normal_text = g_strdup_printf (
      _ ("Normal: %s"), weft_format_duration (weft_range_length (normal), clock).text);

  paint_band (self, late, late_text, self->theme.severities[WEFT_SEVERITY_CRITICAL], WORK_OPACITY);
  paint_band (self, normal, normal_text, self->theme.accent, WORK_OPACITY);
}

/* The part of a row that shows `track`, from its top: a CPU's has its runs, and then its band. */
static void
find_part (const WeftPainter *self, const WeftRow *row, WeftTrackId track, int *y, int *height)
{
  gboolean is_in_band = row->has_band && track.type == WEFT_TRACK_LANE;

  *y = weft_view_get_row_y (&self->view, row)
       + (is_in_band ? weft_rows_get_band_y (self->view.rows) - 1 : 0);
  *height =
      is_in_band ? WEFT_BAND_HEIGHT + 2 : row->height - (row->has_band ? WEFT_BAND_HEIGHT : 0);
}

static void
paint_outline (WeftPainter *self, const WeftSpan *span)
{
  const WeftRow *row = weft_rows_find_track (self->view.rows, span->track);
  double left = round (weft_painter_locate (self, span->range.start));
  double right = MAX (round (weft_painter_locate (self, span->range.end)), left + 1);
  int y, height;
  cairo_t *cr;

  if (row == NULL || !weft_painter_clip_to_row (self, row, self->plot_x))
    return;

  find_part (self, row, span->track, &y, &height);
  /* In the colour of text, so that it cannot be taken for a state. */
  cr = weft_canvas_get_cairo (self->canvas, self->theme.text, 1);
  cairo_rectangle (cr, left - 1, y + 1, right - left + 2, height - 2);
  cairo_set_line_width (cr, 2);
  cairo_stroke (cr);
}

gboolean
weft_painter_find_anchor (const WeftPainter *self, WeftTrackId track, WeftTrackId fallback,
                          double *y)
{
  const WeftRow *row = weft_rows_find_track (self->view.rows, track);
  int fixed = weft_view_get_fixed_height (&self->view);
  int top, height;

  if (row == NULL)
    row = weft_rows_find_track (self->view.rows, track = fallback);
  if (row == NULL)
    return FALSE;

  find_part (self, row, track, &top, &height);
  *y = top + height / 2.0;
  *y = MIN (MAX (*y, weft_view_get_rows_top (&self->view)
                         + (row->y < fixed || fixed == 0 ? -PAST_EDGE : fixed)),
            weft_view_get_rows_bottom (&self->view) + PAST_EDGE);
  return TRUE;
}

static void
paint_arrow (WeftPainter *self, const WeftSpan *woken)
{
  WeftWakeup wakeup = weft_span_get_wakeup (self->view.trace, woken);
  WeftTrackId cpu = { WEFT_TRACK_CPU, wakeup.cpu };
  double from_x = weft_painter_locate (self, wakeup.time), from_y;
  double to_x = weft_painter_locate (self, woken->range.start), to_y;
  WeftSpan handler;
  WeftTrackId source = weft_wakeup_find_handler (self->view.trace, &wakeup, &handler)
                           ? handler.track
                           : (WeftTrackId){ WEFT_TRACK_THREAD, wakeup.waker };
  cairo_t *cr;

  if (!weft_painter_find_anchor (self, source, cpu, &from_y)
      || !weft_painter_find_anchor (self, woken->track, (WeftTrackId){ WEFT_TRACK_CPU, woken->cpu },
                                    &to_y))
    return;

  clip_to_plot (self, weft_view_get_rows_top (&self->view));
  weft_painter_clip_out_labels (self);
  /* At the edge of the waker's bar, for its label is in the middle. */
  from_y += copysign (self->view.rows->bar_height / 2.0, to_y - from_y);
  cr = weft_canvas_get_cairo (self->canvas, self->theme.accent, 1);
  cairo_move_to (cr, from_x, from_y);
  cairo_curve_to (cr, from_x - ARROW_BOW, from_y, to_x - ARROW_BOW - ARROW_HEAD, to_y,
                  to_x - ARROW_HEAD, to_y);
  cairo_set_line_width (cr, 2);
  cairo_stroke (cr);

  clip_to_plot (self, weft_view_get_rows_top (&self->view));
  cairo_arc (cr, from_x, from_y, 3.5, 0, 2 * G_PI);
  cairo_move_to (cr, to_x, to_y);
  cairo_rel_line_to (cr, -ARROW_HEAD - 1, ARROW_HEAD * 0.7);
  cairo_rel_line_to (cr, 0, -ARROW_HEAD * 1.4);
  cairo_fill (cr);
}

static void
paint_span (WeftPainter *self, const WeftSpan *span)
{
  const WeftSelection *selection = &self->view.selection;
  WeftSpan other;

  paint_outline (self, span);
  if (selection->has_wakeup
      && weft_wakeup_find_target (self->view.trace, &selection->wakeup, &other) && other.has_wakeup)
    paint_arrow (self, &other);
  if (span->track.type == WEFT_TRACK_LANE)
    return;
  if (span->track.type == WEFT_TRACK_CPU ? weft_span_find_on_thread (self->view.trace, span, &other)
                                         : weft_span_find_on_cpu (self->view.trace, span, &other))
    paint_outline (self, &other);
  if (weft_span_find_woken (self->view.trace, span, &other) && other.range.end >= span->range.start)
    paint_arrow (self, &other);
}

static guint
find_step (const WeftWhy *why, gint64 time)
{
  guint index = 0;

  for (guint n = why->steps->len; n > 1; n -= n / 2)
    if (g_array_index (why->steps, WeftStep, index + n / 2).range.start <= time)
      index += n / 2;
  return index;
}

/* A line to one of the lesser threads, which were not gathered, would only lead off the screen. */
static gboolean
is_left_behind (const WeftView *view, WeftTrackId track)
{
  const WeftRow *row = weft_rows_find_track (view->rows, track);
  const WeftRow *first =
      weft_rows_find_track (view->rows, (WeftTrackId){ WEFT_TRACK_THREAD, view->why->thread });

  return row != NULL && first != NULL && first->group == WEFT_GROUP_CHAIN
         && row->group != WEFT_GROUP_CHAIN
         && weft_view_get_row_y (view, row) >= weft_view_get_rows_bottom (view);
}

/* A line runs under the row of each step's thread. From row to row it is fine, and passes behind
 * the labels. */
static void
paint_chain (WeftPainter *self, const WeftWhy *why)
{
  double last_y = NAN;
  cairo_t *cr;

  clip_to_plot (self, weft_view_get_rows_top (&self->view));
  weft_painter_clip_out_labels (self);
  cr = weft_canvas_get_cairo (self->canvas, self->theme.accent, 1);
  for (guint i = find_step (why, self->view.range.start); i < why->steps->len;)
    {
      const WeftStep *step = &g_array_index (why->steps, WeftStep, i);
      WeftTrackId track = { WEFT_TRACK_THREAD, step->reason.thread };
      double left = round (weft_painter_locate (self, step->range.start)), y = NAN;
      double right = round (weft_painter_locate (self, step->range.end));

      if (step->range.start > self->view.range.end)
        break;
      if (!is_left_behind (&self->view, track) && weft_painter_find_anchor (self, track, track, &y))
        {
          y += self->view.rows->bar_height / 2.0;
          cairo_rectangle (cr, left, y, right - left + 1, 2);
          if (!isnan (last_y))
            cairo_rectangle (cr, left, MIN (y, last_y), 1, fabs (y - last_y) + 2);
        }
      last_y = y;
      i = MAX (i + 1, find_step (why, weft_view_x_to_time (&self->view, left + CHAIN_RESOLUTION)));
    }
  cairo_fill (cr);
}

void
weft_painter_paint_selection (WeftPainter *self)
{
  const WeftSelection *selection = &self->view.selection;
  gboolean compares = selection->late.start < selection->late.end;
  WeftRange range;
  WeftSpan span;

  if (compares && weft_view_get_selected_range (&self->view, &range))
    paint_comparison (self, selection->late, range);
  /* A frame's own row may be far from the threads that were gathered. */
  else if (selection->is_incident && weft_view_get_selected_span (&self->view, &span))
    paint_range (self, span.range);
  clip_to_plot (self, weft_view_get_rows_top (&self->view));
  weft_painter_paint_flows (self, weft_view_get_selected_span (&self->view, &span) ? &span : NULL);
  if (weft_view_get_selected_span (&self->view, &span) && span.track.type == WEFT_TRACK_THREAD
      && weft_state_value_is_queued (span.value)
      && weft_trace_is_thread (self->view.trace, span.thread))
    weft_painter_paint_queues (self, &span);
  if (self->view.why != NULL)
    paint_chain (self, self->view.why);
  if (weft_view_get_selected_span (&self->view, &span))
    paint_span (self, &span);
  else if (selection->kind >= WEFT_SELECTION_RANGE && !compares
           && !(selection->has_marker && selection->range.start < selection->range.end))
    paint_range (self, selection->range);
  if (selection->has_track)
    paint_outline (self, &(WeftSpan){ selection->track, .range = selection->range });
}
