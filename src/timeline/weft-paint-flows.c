/* SPDX-License-Identifier: MIT */

/* The arrows between slices: faintly all that are in view, once they are few, and boldly those of
 * the selected slice. */

#include "model/weft-flow.h"
#include "timeline/weft-painter-private.h"

#include <math.h>

#define MAX_FAINT_ENDS 120
#define MAX_BOLD_ENDS 64
#define FAINT_OPACITY 0.45
#define HEAD 6

static void
add_head (cairo_t *cr, double x, double y, double angle)
{
  cairo_save (cr);
  cairo_translate (cr, x, y);
  cairo_rotate (cr, angle);
  cairo_move_to (cr, 0, 0);
  cairo_line_to (cr, -HEAD, HEAD / 2.0);
  cairo_line_to (cr, -HEAD, -HEAD / 2.0);
  cairo_restore (cr);
}

static gboolean
is_in_sight (WeftPainter *self, double y)
{
  return y > weft_view_get_rows_top (&self->view) && y < weft_view_get_rows_bottom (&self->view);
}

static void
paint_flow (WeftPainter *self, const WeftFlowEnd *end, gboolean is_bold)
{
  WeftSlicePoint from = end->is_source ? end->here : end->there,
                 to = end->is_source ? end->there : end->here;
  WeftTrackId from_track = { WEFT_TRACK_LANE, from.lane }, to_track = { WEFT_TRACK_LANE, to.lane };
  double from_x = weft_painter_locate (self, from.time), to_x = weft_painter_locate (self, to.time),
         from_y, to_y;
  cairo_t *cr;

  if (!weft_painter_find_anchor (self, from_track, from_track, &from_y)
      || !weft_painter_find_anchor (self, to_track, to_track, &to_y))
    return;
  /* It would only cross rows that it has nothing to do with. */
  if (!is_bold && !is_in_sight (self, from_y) && !is_in_sight (self, to_y))
    return;

  cr = weft_canvas_get_cairo (self->canvas, is_bold ? self->theme.accent : self->theme.text,
                              is_bold ? 1 : FAINT_OPACITY);
  cairo_move_to (cr, from_x, from_y);
  cairo_line_to (cr, to_x, to_y);
  cairo_set_line_width (cr, is_bold ? 2 : 1);
  cairo_stroke (cr);
  add_head (cr, to_x, to_y, atan2 (to_y - from_y, to_x - from_x));
  cairo_fill (cr);
}

void
weft_painter_paint_flows (WeftPainter *self, const WeftSpan *selected)
{
  const WeftTrace *trace = self->view.trace;
  WeftRange range = self->view.range;
  guint64 first = weft_trace_count_flow_ends_before (trace, range.start),
          after = weft_trace_count_flow_ends_before (trace, range.end + 1);
  g_autoptr (GArray) ends =
      selected != NULL ? weft_slice_list_flow_ends (trace, selected, MAX_BOLD_ENDS) : NULL;

  for (guint64 i = first; i < after && after - first <= MAX_FAINT_ENDS; i++)
    {
      const WeftFlowEnd *end = weft_trace_get_flow_end (trace, i);

      if (end->is_source || end->there.time < range.start || end->there.time > range.end)
        paint_flow (self, end, FALSE);
    }
  for (guint i = 0; ends != NULL && i < ends->len; i++)
    paint_flow (self, &g_array_index (ends, WeftFlowEnd, i), TRUE);
}
