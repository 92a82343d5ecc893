/* SPDX-License-Identifier: MIT */

/* The band below a CPU's runs. An interrupt is drawn over the softirq that it interrupts. */

#include "analysis/weft-facts.h"
#include "timeline/weft-painter-private.h"

/* A bar like the painter's, with arrays of its own. It is blank if there is no lane. */
static WeftBar
lay_out (const WeftPainter *self, WeftLaneId lane)
{
  gpointer (*allocate) (gsize n, gsize size) = lane != WEFT_NO_LANE ? g_malloc_n : g_malloc0_n;
  WeftBar bar = self->bar;

  bar.is_band = TRUE;
  bar.strip.colors = allocate (bar.strip.length, sizeof (WeftColor));
  bar.strip.shapes = allocate (bar.strip.length, sizeof (WeftShape));
  bar.wide_items = g_array_new (FALSE, FALSE, sizeof (WeftWideItem));
  if (lane != WEFT_NO_LANE)
    weft_bar_lay_out (&bar, self->view.trace, (WeftTrackId){ WEFT_TRACK_LANE, lane });
  return bar;
}

static void
clear_bar (WeftBar *bar)
{
  g_free (bar->strip.colors);
  g_free (bar->strip.shapes);
  g_array_unref (bar->wide_items);
}

/* Written without a branch, so that the compiler makes vector code of it. */
static void
overlay (WeftColor *restrict colors, WeftShape *restrict shapes, WeftStrip over, WeftStrip under,
         WeftShape lines)
{
  for (int x = 0; x < over.length; x++)
    {
      guint32 kept = (over.shapes[x] & lines) == 0 ? G_MAXUINT32 : 0;

      colors[x] = (under.colors[x] & kept) | (over.colors[x] & ~kept);
      shapes[x] =
          ((under.shapes[x] & kept) | (over.shapes[x] & ~kept)) & (lines | WEFT_SHAPE_SLASHED);
    }
}

/* A strip has one colour in each column, so the band takes two. */
static void
paint_part (WeftPainter *self, const WeftStrip *hard, const WeftStrip *soft, WeftShape lines, int y)
{
  WeftStrip *strip = &self->bar.strip;

  overlay (strip->colors, strip->shapes, *hard, *soft, lines);
  weft_canvas_draw_strip (self->canvas, self->plot_x, y, WEFT_BAR_HEIGHT, strip);
}

/* Narrows the item to its longest stretch that `above` leaves free. */
static WeftWideItem
find_uncovered (WeftWideItem item, const WeftStrip *above)
{
  WeftWideItem best = { item.start, item.start, item.time, item.value };

  for (int start = item.start, x = start; x <= item.end; x++)
    if (x == item.end || above->shapes[x] & WEFT_BAND_LOWER)
      {
        if (x - start > best.end - best.start)
          best = (WeftWideItem){ start, x, item.time, item.value };
        start = x + 1;
      }
  return best;
}

/* `above` may be NULL. */
static void
paint_labels (WeftPainter *self, const WeftBar *bar, const WeftStrip *above, int y)
{
  for (guint i = 0; i < bar->wide_items->len; i++)
    {
      WeftWideItem item = g_array_index (bar->wide_items, WeftWideItem, i);
      g_autofree char *name = NULL;

      if (item.value.state != WEFT_STATE_RUNNING)
        continue;
      if (above != NULL)
        item = find_uncovered (item, above);
      name = weft_dup_slice_name (self->view.trace, item.value);
      weft_painter_label_bar (self, name, self->theme.bar_text, item.start, item.end,
                              y + WEFT_BAND_HEIGHT / 2);
    }
}

void
weft_painter_paint_handlers (WeftPainter *self, const WeftRow *row, int y)
{
  WeftBar hard = lay_out (self, row->interrupts), soft = lay_out (self, row->softirqs);

  paint_part (self, &hard.strip, &soft.strip, WEFT_BAND_UPPER, y);
  paint_part (self, &hard.strip, &soft.strip, WEFT_BAND_LOWER, y);
  paint_labels (self, &hard, NULL, y);
  paint_labels (self, &soft, &hard.strip, y);
  clear_bar (&hard);
  clear_bar (&soft);
}
