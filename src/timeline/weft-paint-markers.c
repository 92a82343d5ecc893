/* SPDX-License-Identifier: MIT */

/* Markers: their lane, their ticks on the overview, and the bands that lie behind the rows. */

#include "analysis/incidents/weft-incident-words.h"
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
#define COVERED_STRENGTH 130

static WeftColor
get_color (const WeftTheme *theme, const WeftMarker *marker)
{
  return marker->note_id != NULL ? theme->hues[marker->hue] : theme->severities[marker->severity];
}

typedef struct
{
  WeftPainter *painter;
  int y;
} Ticks;

static void
paint_incident_tick_cb (const WeftIncident *incident, gpointer data)
{
  const Ticks *ticks = data;
  WeftPainter *self = ticks->painter;
  WeftStripe place =
      weft_axis_locate (&self->ticks.axis, incident->harm.work.range, WEFT_LEAST_MARKER_WIDTH);

  weft_canvas_fill (self->canvas, place.x, ticks->y, place.width, TICK_HEIGHT,
                    self->theme.severities[incident->harm.severity]);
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
  weft_view_query_incidents (&self->view, WEFT_RANGE_ALL, paint_incident_tick_cb,
                             &(Ticks){ self, y });
}

void
weft_painter_add_tint (WeftPainter *self, const WeftMarker *marker, gboolean is_selected)
{
  WeftTint tint = { weft_axis_locate (&self->lane.axis, marker->range, 1) };
  gboolean is_bookmark = weft_marker_is_bookmark (marker);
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
paint_box (WeftPainter *self, WeftStripe place, WeftColor color, const char *label)
{
  weft_canvas_fill (self->canvas, place.x, WEFT_MARKERS_TOP + LANE_INSET,
                    place.width - (place.width > WEFT_LEAST_MARKER_WIDTH),
                    WEFT_MARKERS_HEIGHT - 2 * LANE_INSET, color);
  if (label != NULL)
    weft_canvas_draw_text (self->canvas, label, WEFT_FONT_SMALL, self->theme.background,
                           place.x + LABEL_PADDING, WEFT_MARKERS_TOP + WEFT_MARKERS_HEIGHT / 2,
                           place.width - 2 * LABEL_PADDING);
}

static void
paint_marker (WeftPainter *self, const WeftMarker *marker, WeftStripe place)
{
  g_autofree char *label =
      place.width >= LEAST_LABELLED_WIDTH ? weft_marker_dup_label (marker, self->view.trace) : NULL;

  paint_box (self, place, get_color (&self->theme, marker), label);
}

static void
paint_layer (WeftPainter *self, gboolean under_incidents)
{
  WeftStripe place = { 0 };

  for (const WeftMarker *marker;
       (marker = weft_marker_layout_take_run (&self->lane, &place)) != NULL;)
    if (weft_marker_is_under_incidents (marker) == under_incidents)
      paint_marker (self, marker, place);
}

static gboolean
is_covered (const WeftPainter *self, WeftStripe place)
{
  WeftStripe next = { place.x };

  for (const WeftMarker *marker; (marker = weft_marker_layout_take_run (&self->lane, &next)) != NULL
                                 && next.x < place.x + place.width;)
    if (!weft_marker_is_under_incidents (marker))
      return TRUE;
  return FALSE;
}

/* Under a marker it is paler, so that the marker's own ends can be seen. */
static void
paint_incident_cb (const WeftIncident *incident, gpointer data)
{
  WeftPainter *self = data;
  WeftStripe place =
      weft_axis_locate (&self->lane.axis, incident->harm.work.range, WEFT_LEAST_MARKER_WIDTH);
  WeftColor color = self->theme.severities[incident->harm.severity];
  g_autofree char *label = NULL;

  if (is_covered (self, place))
    color = weft_color_mix (self->theme.background, color, COVERED_STRENGTH);
  else if (place.width >= LEAST_LABELLED_WIDTH)
    label = weft_incident_dup_headline (incident, self->view.trace);
  paint_box (self, place, color, label);
}

static void
paint_open_incident (WeftPainter *self)
{
  const WeftIncident *incident = weft_view_find_open_incident (&self->view);
  g_autofree char *label = NULL;
  WeftStripe place;

  if (incident == NULL || !weft_range_overlaps (incident->harm.work.range, self->view.range))
    return;
  place = weft_axis_locate (&self->lane.axis, incident->harm.work.range, WEFT_LEAST_MARKER_WIDTH);
  if (place.width >= LEAST_LABELLED_WIDTH)
    label = weft_incident_dup_headline (incident, self->view.trace);
  /* The gap parts it from a marker of its own colour. */
  weft_canvas_fill (self->canvas, place.x - 2, WEFT_MARKERS_TOP + LANE_INSET, place.width + 3,
                    WEFT_MARKERS_HEIGHT - 2 * LANE_INSET, self->theme.background);
  paint_box (self, place, self->theme.severities[incident->harm.severity], label);
}

void
weft_painter_paint_markers (WeftPainter *self)
{
  const WeftView *view = &self->view;
  const WeftMarker *selected =
      view->selection.has_marker && !weft_marker_is_bookmark (&view->selection.marker)
              && weft_range_overlaps (view->selection.marker.range, view->range)
          ? &view->selection.marker
          : NULL;
  WeftStripe place = { 0 };

  weft_marker_layout_update (&self->lane, view, view->range);
  weft_canvas_draw_text (self->canvas, _ ("Markers"), WEFT_FONT_SMALL, self->theme.dim_text,
                         WEFT_MARGIN, WEFT_MARKERS_TOP + WEFT_MARKERS_HEIGHT / 2,
                         self->plot_x - WEFT_MARGIN);
  paint_layer (self, TRUE);
  weft_view_query_incidents (view, view->range, paint_incident_cb, self);
  paint_layer (self, FALSE);
  paint_open_incident (self);

  g_array_set_size (self->tints, 0);
  if (selected != NULL)
    {
      place = weft_axis_locate (&self->lane.axis, selected->range, WEFT_LEAST_MARKER_WIDTH);
      weft_canvas_fill (self->canvas, place.x - 1, WEFT_MARKERS_TOP + 1, place.width + 1,
                        WEFT_MARKERS_HEIGHT - 2, self->theme.text);
      paint_marker (self, selected, place);
      weft_painter_add_tint (self, selected, TRUE);
    }
  for (guint i = 0; i < self->lane.markers->len; i++)
    weft_painter_add_tint (self, &g_array_index (self->lane.markers, WeftMarker, i), FALSE);
  if (view->markers != NULL)
    weft_markers_query (
        view->markers,
        (WeftMarkerKinds){ .with_any = WEFT_MARKERS_ARE_LINES, .hidden = view->hidden_kinds },
        view->range, weft_range_length (view->range) / self->plot_width * LEAST_GRID_SPACING,
        add_period_cb, self);
}
