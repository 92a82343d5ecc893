/* SPDX-License-Identifier: MIT */

/* Markers: their lane, their ticks on the overview, and the bands that lie behind the rows. */

#include "graph/weft-marker-lane.h"
#include "graph/weft-painter-private.h"

#include <glib/gi18n.h>
#include <math.h>

#define LANE_INSET 3
#define LEAST_WIDTH 3
#define LABEL_PADDING 5
#define LEAST_LABELLED_WIDTH 48
#define LEAST_GRID_SPACING 12
#define TICK_HEIGHT 3
/* Of 256. */
#define TINT_STRENGTH 34
#define SELECTED_TINT_STRENGTH 22
#define GRID_STRENGTH 110

/* Reduces markers to the one on top in each column of the plot. */
typedef struct
{
  WeftPainter *painter;
  WeftRange range;
  GArray *markers;
  guint *columns; /* an index into `markers` plus 1, or 0 */
} Layout;

static WeftColor
get_color (const WeftTheme *theme, const WeftMarker *marker)
{
  return marker->note_id != NULL ? theme->hues[marker->hue] : theme->severities[marker->severity];
}

static WeftStripe
locate (const WeftPainter *self, WeftRange shown, WeftRange range, int least_width)
{
  double scale = self->plot_width / (double) weft_range_length (shown);
  int left = (int) CLAMP ((double) (range.start - shown.start) * scale, 0,
                          MAX (self->plot_width - least_width, 0));
  int right = (int) CLAMP ((double) (range.end - shown.start) * scale, left + least_width,
                           self->plot_width);

  return (WeftStripe){ self->plot_x + left, MIN (right, self->plot_width) - left };
}

static void
lay_out_cb (const WeftMarker *marker, gpointer data)
{
  Layout *self = data;
  WeftStripe place = locate (self->painter, self->range, marker->range, LEAST_WIDTH);
  guint *column = self->columns + place.x - self->painter->plot_x, beaten = 0, unbeaten = 0;

  g_array_append_val (self->markers, *marker);
  for (int i = 0; i < place.width; i++)
    {
      if (column[i] != 0 && column[i] != beaten && column[i] != unbeaten)
        *(weft_marker_is_on_top (marker, &g_array_index (self->markers, WeftMarker, column[i] - 1))
              ? &beaten
              : &unbeaten) = column[i];
      if (column[i] == 0 || column[i] == beaten)
        column[i] = self->markers->len;
    }
}

static Layout
lay_out (WeftPainter *painter, WeftRange range)
{
  Layout self = { painter, range, g_array_new (FALSE, FALSE, sizeof (WeftMarker)),
                  g_new0 (guint, painter->plot_width) };

  weft_markers_query (painter->view.markers, weft_view_get_lane_kinds (&painter->view), range,
                      weft_range_length (range) / painter->plot_width * LEAST_WIDTH, lay_out_cb,
                      &self);
  return self;
}

static void
layout_clear (Layout *self)
{
  g_array_unref (self->markers);
  g_free (self->columns);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Layout, layout_clear)

/* The next run of columns that show one marker. Start with a `place` of zeros. */
static const WeftMarker *
take_run (const Layout *self, WeftStripe *place)
{
  int start = MAX (place->x + place->width - self->painter->plot_x, 0), end;

  while (start < self->painter->plot_width && self->columns[start] == 0)
    start++;
  if (start == self->painter->plot_width)
    return NULL;
  for (end = start; end < self->painter->plot_width && self->columns[end] == self->columns[start];)
    end++;
  *place = (WeftStripe){ self->painter->plot_x + start, end - start };
  return &g_array_index (self->markers, WeftMarker, self->columns[start] - 1);
}

void
weft_painter_paint_marker_ticks (WeftPainter *self, int y)
{
  g_auto (Layout) layout = lay_out (self, weft_view_get_bounds (&self->view));
  WeftStripe place = { 0 };

  for (const WeftMarker *marker; (marker = take_run (&layout, &place)) != NULL;)
    weft_canvas_fill (self->canvas, place.x, y, place.width, TICK_HEIGHT,
                      get_color (&self->theme, marker));
}

static void
add_tint (WeftPainter *self, const WeftMarker *marker, gboolean is_selected)
{
  WeftTint tint = { locate (self, self->view.range, marker->range, 1) };
  gboolean is_bookmark = marker->kind == WEFT_MARKER_BOOKMARK;
  guint strength = tint.stripe.width < LEAST_WIDTH ? GRID_STRENGTH
                   : is_selected                   ? SELECTED_TINT_STRENGTH
                                                   : TINT_STRENGTH;

  tint.has_track = weft_marker_get_track (marker, &tint.track) && !is_selected && !is_bookmark;
  tint.stripe.color =
      weft_color_mix (self->theme.background, get_color (&self->theme, marker), strength);
  if (tint.stripe.width >= LEAST_WIDTH || is_bookmark)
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
  WeftTint line = { locate (self, self->view.range,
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
                    place.width - (place.width > LEAST_WIDTH), WEFT_MARKERS_HEIGHT - 2 * LANE_INSET,
                    get_color (&self->theme, marker));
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
  g_auto (Layout) layout = lay_out (self, view->range);
  WeftStripe place = { 0 };

  weft_canvas_draw_text (self->canvas, _ ("Markers"), WEFT_FONT_SMALL, self->theme.dim_text,
                         WEFT_MARGIN, WEFT_MARKERS_TOP + WEFT_MARKERS_HEIGHT / 2,
                         self->plot_x - WEFT_MARGIN);
  for (const WeftMarker *marker; (marker = take_run (&layout, &place)) != NULL;)
    paint_marker (self, marker, place);

  g_array_set_size (self->tints, 0);
  if (selected != NULL)
    {
      place = locate (self, view->range, selected->range, LEAST_WIDTH);
      weft_canvas_fill (self->canvas, place.x - 1, WEFT_MARKERS_TOP + 1, place.width + 1,
                        WEFT_MARKERS_HEIGHT - 2, self->theme.text);
      paint_marker (self, selected, place);
      add_tint (self, selected, TRUE);
    }
  for (guint i = 0; layout.markers->data != NULL && i < layout.markers->len; i++)
    add_tint (self, &g_array_index (layout.markers, WeftMarker, i), FALSE);
  if (view->markers != NULL)
    weft_markers_query (view->markers, WEFT_GRID_KINDS & ~view->hidden_kinds, view->range,
                        weft_range_length (view->range) / self->plot_width * LEAST_GRID_SPACING,
                        add_period_cb, self);
}
