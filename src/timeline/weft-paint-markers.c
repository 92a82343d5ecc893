/* SPDX-License-Identifier: MIT */

/* Markers: their lane, their ticks on the overview, and the bands that lie behind the rows. */

#include "timeline/weft-marker-lane.h"
#include "timeline/weft-painter-private.h"

#include <glib/gi18n.h>
#include <math.h>

#define LANE_INSET 3
#define LABEL_PADDING 5
#define LEAST_LABELLED_WIDTH 48
#define LEAST_GRID_SPACING 12
#define TICK_HEIGHT 3
/* Of 256. */
#define TINT_STRENGTH 34
#define SELECTED_TINT_STRENGTH 22
#define GRID_STRENGTH 110

static WeftColor
get_color (const WeftTheme *theme, const WeftMarker *marker)
{
  return marker->note_id != NULL ? theme->hues[marker->hue] : theme->severities[marker->severity];
}

void
weft_painter_paint_marker_ticks (WeftPainter *self, int y)
{
  WeftStripe place = { 0 };

  weft_marker_layout_update (&self->ticks, &self->view, weft_view_get_bounds (&self->view));
  for (const WeftMarker *marker;
       (marker = weft_marker_layout_take_run (&self->ticks, &place)) != NULL;)
    weft_canvas_fill (self->canvas, place.x, y, place.width, TICK_HEIGHT,
                      get_color (&self->theme, marker));
}

static void
add_tint (WeftPainter *self, const WeftMarker *marker, gboolean is_selected)
{
  WeftTint tint = { weft_axis_locate (&self->lane.axis, marker->range, 1) };
  gboolean is_bookmark = (marker->kind->flags & WEFT_MARKERS_USE_BOOKMARKS) != 0;
  guint strength = tint.stripe.width < WEFT_LEAST_MARKER_WIDTH ? GRID_STRENGTH
                   : is_selected                               ? SELECTED_TINT_STRENGTH
                                                               : TINT_STRENGTH;

  tint.has_track = weft_marker_get_track (marker, &tint.track) && !is_selected && !is_bookmark;
  tint.stripe.color =
      weft_color_mix (self->theme.background, get_color (&self->theme, marker), strength);
  if (tint.stripe.width >= WEFT_LEAST_MARKER_WIDTH || is_bookmark)
    g_array_append_val (self->tints, tint);
}

static gboolean
is_crowded (const WeftPainter *self, const WeftTint *line)
{
  const WeftTint *last =
      self->tints->len > 0 ? &g_array_index (self->tints, WeftTint, self->tints->len - 1) : NULL;

  return last != NULL && last->stripe.color == line->stripe.color
         && ABS (line->stripe.x - last->stripe.x) < LEAST_GRID_SPACING / 2;
}

static void
add_period_cb (const WeftMarker *marker, gpointer data)
{
  WeftPainter *self = data;
  WeftTint line = { weft_axis_locate (&self->lane.axis,
                                      (WeftRange){ marker->range.start, marker->range.start }, 1) };

  line.stripe.color = weft_color_mix (self->theme.background, self->theme.accent, GRID_STRENGTH);
  if (marker->range.start >= self->view.range.start && !is_crowded (self, &line))
    g_array_append_val (self->tints, line);
}

static void
paint_marker (WeftPainter *self, const WeftMarker *marker, WeftStripe place)
{
  g_autofree char *label =
      place.width >= LEAST_LABELLED_WIDTH ? weft_marker_dup_label (marker, self->view.trace) : NULL;

  weft_canvas_fill (self->canvas, place.x, WEFT_MARKERS_TOP + LANE_INSET,
                    place.width - (place.width > WEFT_LEAST_MARKER_WIDTH),
                    WEFT_MARKERS_HEIGHT - 2 * LANE_INSET, get_color (&self->theme, marker));
  if (label != NULL)
    weft_canvas_draw_text (self->canvas, label, WEFT_FONT_SMALL, self->theme.background,
                           place.x + LABEL_PADDING, WEFT_MARKERS_TOP + WEFT_MARKERS_HEIGHT / 2,
                           place.width - 2 * LABEL_PADDING);
}

void
weft_painter_paint_markers (WeftPainter *self)
{
  const WeftView *view = &self->view;
  const WeftMarker *selected =
      view->selection.has_marker && weft_range_overlaps (view->selection.marker.range, view->range)
          ? &view->selection.marker
          : NULL;
  WeftStripe place = { 0 };

  weft_marker_layout_update (&self->lane, view, view->range);
  weft_canvas_draw_text (self->canvas, _ ("Markers"), WEFT_FONT_SMALL, self->theme.dim_text,
                         WEFT_MARGIN, WEFT_MARKERS_TOP + WEFT_MARKERS_HEIGHT / 2,
                         self->plot_x - WEFT_MARGIN);
  for (const WeftMarker *marker;
       (marker = weft_marker_layout_take_run (&self->lane, &place)) != NULL;)
    paint_marker (self, marker, place);

  g_array_set_size (self->tints, 0);
  if (selected != NULL)
    {
      place = weft_axis_locate (&self->lane.axis, selected->range, WEFT_LEAST_MARKER_WIDTH);
      weft_canvas_fill (self->canvas, place.x - 1, WEFT_MARKERS_TOP + 1, place.width + 1,
                        WEFT_MARKERS_HEIGHT - 2, self->theme.text);
      paint_marker (self, selected, place);
      add_tint (self, selected, TRUE);
    }
  for (guint i = 0; i < self->lane.markers->len; i++)
    add_tint (self, &g_array_index (self->lane.markers, WeftMarker, i), FALSE);
  if (view->markers != NULL)
    weft_markers_query (
        view->markers,
        (WeftMarkerKinds){ .with_any = WEFT_MARKERS_ARE_LINES, .hidden = view->hidden_kinds },
        view->range, weft_range_length (view->range) / self->plot_width * LEAST_GRID_SPACING,
        add_period_cb, self);
}
