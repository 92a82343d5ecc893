/* SPDX-License-Identifier: MIT */

/* The lane of the bookmarks: a line along each one's range, and its note like a flag. */

#include "timeline/weft-marker-lane.h"
#include "timeline/weft-painter-private.h"

#include <glib/gi18n.h>

#define POLE_WIDTH 2
#define LINE_HEIGHT 3
#define FLAG_HEIGHT 16
#define FLAG_PADDING 5
#define FLAG_GAP 3
/* With less room, a bookmark is counted in the flag of the next. */
#define LEAST_FLAG_WIDTH 70

static WeftStripe
locate (const WeftPainter *self, const WeftMarker *bookmark)
{
  return weft_axis_locate (&self->lane.axis, bookmark->range, POLE_WIDTH);
}

static void
paint_range (WeftPainter *self, const WeftMarker *bookmark)
{
  WeftStripe place = locate (self, bookmark);
  WeftColor color = self->theme.hues[bookmark->hue];
  int top = WEFT_BOOKMARKS_TOP;

  weft_canvas_fill (self->canvas, place.x, top, POLE_WIDTH, WEFT_MARKERS_HEIGHT, color);
  weft_canvas_fill (self->canvas, place.x, top + WEFT_MARKERS_HEIGHT - LINE_HEIGHT - 1, place.width,
                    LINE_HEIGHT, color);
}

/* Right of the pole, or left of it if it would be cut and that has more room. `room` is what is
 * free around the pole. Returns where the flag ends. */
static int
paint_flag (WeftPainter *self, const WeftMarker *bookmark, guint n_others, WeftStripe room,
            gboolean is_selected)
{
  g_autofree char *note = weft_marker_dup_label (bookmark, self->view.trace);
  g_autofree char *text =
      n_others > 0 ? g_strdup_printf ("(+%u) %s", n_others, note) : g_strdup (note);
  int pole = locate (self, bookmark).x, right = room.x + room.width - pole, left = pole - room.x;
  int width = weft_canvas_measure_text (self->canvas, text, WEFT_FONT_SMALL) + 2 * FLAG_PADDING;
  gboolean points_left = width > right && left > right;
  int x;

  width = MIN (width, points_left ? left : right);
  x = points_left ? pole - width : pole;
  if (is_selected)
    weft_canvas_fill (self->canvas, x - 1, WEFT_BOOKMARKS_TOP - 1, width + 2, FLAG_HEIGHT + 2,
                      self->theme.text);
  weft_canvas_fill (self->canvas, x, WEFT_BOOKMARKS_TOP, width, FLAG_HEIGHT,
                    self->theme.hues[bookmark->hue]);
  weft_canvas_draw_text (self->canvas, text, WEFT_FONT_SMALL, self->theme.background,
                         x + FLAG_PADDING, WEFT_BOOKMARKS_TOP + FLAG_HEIGHT / 2,
                         width - 2 * FLAG_PADDING);
  return x + width;
}

static void
paint_flags (WeftPainter *self, const GArray *bookmarks)
{
  int free_x = self->plot_x;
  guint n_others = 0;

  for (guint i = 0; i < bookmarks->len; i++)
    {
      const WeftMarker *bookmark = &g_array_index (bookmarks, WeftMarker, i);
      gboolean is_last = i + 1 == bookmarks->len;
      int end = is_last ? self->view.width : locate (self, bookmark + 1).x - FLAG_GAP;
      int pole = locate (self, bookmark).x;

      if (!is_last && MAX (end - pole, pole - free_x) < LEAST_FLAG_WIDTH)
        {
          free_x = pole + POLE_WIDTH;
          n_others++;
          continue;
        }
      free_x = FLAG_GAP
               + paint_flag (self, bookmark, n_others, (WeftStripe){ free_x, end - free_x }, FALSE);
      n_others = 0;
    }
}

void
weft_painter_paint_bookmarks (WeftPainter *self)
{
  const WeftSelection *selection = &self->view.selection;
  g_autoptr (GArray) bookmarks = NULL;

  if (weft_view_get_rows_top (&self->view) == WEFT_BOOKMARKS_TOP)
    return;
  weft_canvas_draw_text (self->canvas, _ ("Bookmarks"), WEFT_FONT_SMALL, self->theme.dim_text,
                         WEFT_MARGIN, WEFT_BOOKMARKS_TOP + FLAG_HEIGHT / 2,
                         self->plot_x - WEFT_MARGIN);

  bookmarks = weft_view_list_bookmarks (&self->view, self->view.range);
  for (guint i = 0; i < bookmarks->len; i++)
    {
      paint_range (self, &g_array_index (bookmarks, WeftMarker, i));
      weft_painter_add_tint (self, &g_array_index (bookmarks, WeftMarker, i), FALSE);
    }
  paint_flags (self, bookmarks);

  /* The selected one may cover the others, so that any note can be read. */
  if (selection->has_marker && weft_marker_is_bookmark (&selection->marker)
      && weft_range_overlaps (selection->marker.range, self->view.range))
    paint_flag (self, &selection->marker, 0,
                (WeftStripe){ self->plot_x, self->view.width - self->plot_x }, TRUE);
}

void
weft_painter_paint_bookmark_ticks (WeftPainter *self, int y, int height)
{
  g_autoptr (GArray) bookmarks =
      weft_view_list_bookmarks (&self->view, weft_view_get_bounds (&self->view));

  for (guint i = 0; i < bookmarks->len; i++)
    {
      const WeftMarker *bookmark = &g_array_index (bookmarks, WeftMarker, i);

      weft_canvas_fill (self->canvas,
                        weft_axis_locate (&self->ticks.axis, bookmark->range, POLE_WIDTH).x, y,
                        POLE_WIDTH, height, self->theme.hues[bookmark->hue]);
    }
}
