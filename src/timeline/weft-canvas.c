/* SPDX-License-Identifier: MIT */

#include "timeline/weft-canvas.h"

#include "timeline/weft-label-cache.h"
#include "timeline/weft-rows.h"

#include <math.h>

#define OPAQUE 0xff000000U
#define HATCH_PERIOD 6
/* Every sixth line of a bar; shifted by the column it makes diagonals. */
#define HATCH_LINES 0x41041U

struct _WeftCanvas
{
  WeftLabelCache *labels;
  cairo_t *cr;
  int scale;
  int width;

  /* Of an image surface, in device pixels */
  guint32 *pixels;
  int stride;
  cairo_rectangle_int_t size;
  cairo_rectangle_int_t clip;
};

WeftCanvas *
weft_canvas_new (const char *family)
{
  WeftCanvas *self = g_new0 (WeftCanvas, 1);

  self->labels = weft_label_cache_new (family);
  return self;
}

void
weft_canvas_free (WeftCanvas *self)
{
  weft_label_cache_free (self->labels);
  g_free (self);
}

void
weft_canvas_begin (WeftCanvas *self, cairo_surface_t *surface, int width, int height)
{
  double scale, unused;

  g_return_if_fail (self != NULL);
  g_return_if_fail (surface != NULL);

  cairo_surface_get_device_scale (surface, &scale, &unused);
  self->cr = cairo_create (surface);
  self->scale = (int) scale;
  self->width = width;
  self->pixels = NULL;
  if (cairo_surface_get_type (surface) == CAIRO_SURFACE_TYPE_IMAGE)
    {
      cairo_surface_flush (surface);
      /* Cairo takes a new surface for blank, and would wipe what lies behind the first text. */
      cairo_surface_mark_dirty (surface);
      self->pixels = (guint32 *) cairo_image_surface_get_data (surface);
      self->stride = cairo_image_surface_get_stride (surface) / (int) sizeof (guint32);
      self->size = (cairo_rectangle_int_t){ 0, 0, cairo_image_surface_get_width (surface),
                                            cairo_image_surface_get_height (surface) };
    }
  weft_label_cache_begin (self->labels, self->scale);
  weft_canvas_clip (self, 0, 0, width, height);
}

void
weft_canvas_end (WeftCanvas *self)
{
  if (self->pixels != NULL)
    cairo_surface_mark_dirty (cairo_get_target (self->cr));
  g_clear_pointer (&self->cr, cairo_destroy);
}

int
weft_canvas_get_scale (const WeftCanvas *self)
{
  return self->scale;
}

cairo_t *
weft_canvas_get_cairo (WeftCanvas *self, WeftColor color, double opacity)
{
  weft_set_cairo_color (self->cr, color, opacity);
  return self->cr;
}

static cairo_rectangle_int_t
intersect (cairo_rectangle_int_t a, cairo_rectangle_int_t b)
{
  int x = MAX (a.x, b.x), y = MAX (a.y, b.y);

  return (cairo_rectangle_int_t){ x, y, MIN (a.x + a.width, b.x + b.width) - x,
                                  MIN (a.y + a.height, b.y + b.height) - y };
}

void
weft_canvas_clip (WeftCanvas *self, int x, int y, int width, int height)
{
  int scale = self->scale;

  self->clip = intersect (
      self->size, (cairo_rectangle_int_t){ x * scale, y * scale, width * scale, height * scale });
  cairo_reset_clip (self->cr);
  cairo_rectangle (self->cr, x, y, MAX (width, 0), MAX (height, 0));
  cairo_clip (self->cr);
}

static guint32 *
get_pixel (const WeftCanvas *self, int x, int y)
{
  return self->pixels + (gsize) y * (gsize) self->stride + x;
}

void
weft_canvas_fill (WeftCanvas *self, double x, int y, double width, int height, WeftColor color)
{
  int scale = self->scale;
  cairo_rectangle_int_t area = { (int) lround (x * scale), y * scale,
                                 MAX ((int) lround (width * scale), 1), height * scale };

  if (self->pixels == NULL)
    {
      cairo_rectangle (weft_canvas_get_cairo (self, color, 1), x, y, width, height);
      cairo_fill (self->cr);
      return;
    }

  area = intersect (area, self->clip);
  /* The overview is made of these, and the loop below is slow to start. */
  if (area.width == 1)
    {
      for (int line = area.y; line < area.y + area.height; line++)
        *get_pixel (self, area.x, line) = OPAQUE | color;
      return;
    }
  for (int line = area.y; line < area.y + area.height; line++)
    {
      guint32 *pixels = get_pixel (self, area.x, line);

      for (int i = 0; i < area.width; i++)
        pixels[i] = OPAQUE | color;
    }
}

void
weft_canvas_fill_striped (WeftCanvas *self, int y, int height, WeftColor color,
                          const GArray *stripes)
{
  cairo_rectangle_int_t clip = self->clip;
  cairo_rectangle_int_t area = intersect (
      clip, (cairo_rectangle_int_t){ 0, y * self->scale, self->size.width, height * self->scale });

  /* One scanline is filled and copied down, since drawing vertical lines would touch all the
   * memory twice. */
  self->clip = (cairo_rectangle_int_t){ area.x, area.y, area.width, MIN (area.height, 1) };
  weft_canvas_fill (self, 0, y, self->width, height, color);
  for (guint i = 0; i < stripes->len; i++)
    {
      const WeftStripe *stripe = &g_array_index (stripes, WeftStripe, i);

      weft_canvas_fill (self, stripe->x, y, stripe->width, height, stripe->color);
    }
  self->clip = clip;

  for (int line = area.y + 1; self->pixels != NULL && area.width > 0 && line < area.y + area.height;
       line++)
    memcpy (get_pixel (self, area.x, line), get_pixel (self, area.x, area.y),
            (gsize) area.width * sizeof (guint32));
}

/* Applies the patterns, and finds which lines have anything on them and which differ from the
 * line above. */
static void
finish_shapes (WeftShape *shapes, int length, int x, int scale, WeftShape *used, WeftShape *changes)
{
  WeftShape any = 0, differing = 0;

  for (int i = 0; i < length; i++)
    any |= shapes[i];

  for (int i = 0; any > WEFT_SHAPE_LINES && i < length; i++)
    if (shapes[i] > WEFT_SHAPE_LINES)
      {
        WeftShape hatch = HATCH_LINES >> (guint) ((x + i) / scale) % HATCH_PERIOD;

        shapes[i] &= shapes[i] & WEFT_SHAPE_HATCHED ? hatch : ~(hatch | hatch << 1);
      }

  for (int i = 0; i < length; i++)
    differing |= shapes[i] ^ shapes[i] << 1;
  *used = any;
  *changes = differing;
}

/* Written without a branch, so that the compiler makes vector code of it. */
static void
draw_scanline (guint32 *restrict pixels, const WeftColor *restrict colors,
               const WeftShape *restrict shapes, int length, WeftShape line)
{
  for (int i = 0; i < length; i++)
    {
      guint32 kept = (shapes[i] & line) == 0 ? G_MAXUINT32 : 0;

      pixels[i] = (pixels[i] & kept) | ((colors[i] | OPAQUE) & ~kept);
    }
}

static void
draw_strip_as_pixels (WeftCanvas *self, int x, int y, int height, WeftStrip *strip)
{
  int scale = self->scale;
  cairo_rectangle_int_t area = intersect (
      self->clip, (cairo_rectangle_int_t){ x * scale, y * scale, strip->length, height * scale });
  int skipped = area.x - x * scale;
  WeftShape used, changes, last = 0;

  if (area.width <= 0)
    return;

  finish_shapes (strip->shapes + skipped, area.width, area.x, scale, &used, &changes);
  for (int line = area.y; line < area.y + area.height; line++)
    {
      WeftShape bit = 1U << (line / scale - y) * WEFT_BAR_HEIGHT / height;
      /* A bar of reduced height skips some of the shape's lines, so check the skipped ones for
       * changes too. */
      gboolean repeats = last != 0 && (changes & 2 * (bit - last)) == 0;

      last = bit;
      if ((used & bit) == 0)
        continue;
      if (repeats)
        memcpy (get_pixel (self, area.x, line), get_pixel (self, area.x, line - 1),
                (gsize) area.width * sizeof (guint32));
      else
        draw_scanline (get_pixel (self, area.x, line), strip->colors + skipped,
                       strip->shapes + skipped, area.width, bit);
    }
}

static void
trace_shape (cairo_t *cr, int x, int y, int width, WeftShape shape)
{
  for (int top = 0, bottom; top < WEFT_BAR_HEIGHT; top = bottom + 1)
    {
      for (bottom = top; bottom < WEFT_BAR_HEIGHT && shape >> bottom & 1; bottom++)
        ;
      if (bottom > top)
        cairo_rectangle (cr, x, y + top, width, bottom - top);
    }
}

static void
stroke_diagonals (cairo_t *cr, int x, int y, int width, double thickness)
{
  for (int top = x - x % HATCH_PERIOD; top < x + width + WEFT_BAR_HEIGHT; top += HATCH_PERIOD)
    {
      cairo_move_to (cr, top, y);
      cairo_rel_line_to (cr, -WEFT_BAR_HEIGHT, WEFT_BAR_HEIGHT);
    }
  cairo_set_line_width (cr, thickness * G_SQRT2 / 2);
  cairo_stroke (cr);
}

static void
draw_strip_as_paths (WeftCanvas *self, int x, int y, const WeftStrip *strip)
{
  for (int start = 0, end; start < strip->length; start = end)
    {
      WeftShape shape = strip->shapes[start];
      cairo_t *cr = weft_canvas_get_cairo (self, strip->colors[start], 1);

      for (end = start; end < strip->length && strip->shapes[end] == shape
                        && strip->colors[end] == strip->colors[start];
           end++)
        ;
      trace_shape (cr, x + start, y, end - start, shape);
      if (shape <= WEFT_SHAPE_LINES)
        {
          cairo_fill (cr);
          continue;
        }

      cairo_save (cr);
      cairo_clip (cr);
      stroke_diagonals (cr, x + start, y, end - start,
                        shape & WEFT_SHAPE_HATCHED ? 1 : HATCH_PERIOD - 2);
      cairo_restore (cr);
    }
}

void
weft_canvas_draw_strip (WeftCanvas *self, int x, int y, int height, WeftStrip *strip)
{
  if (self->pixels != NULL)
    draw_strip_as_pixels (self, x, y, height, strip);
  else
    {
      cairo_save (self->cr);
      cairo_translate (self->cr, 0, y);
      cairo_scale (self->cr, 1, (double) height / WEFT_BAR_HEIGHT);
      draw_strip_as_paths (self, x, 0, strip);
      cairo_restore (self->cr);
    }
}

int
weft_canvas_measure_text (WeftCanvas *self, const char *text, WeftFont font)
{
  return weft_label_cache_get (self->labels, text, font, G_MAXINT)->width;
}

int
weft_canvas_draw_text (WeftCanvas *self, const char *text, WeftFont font, WeftColor color, int x,
                       int middle, int max_width)
{
  WeftLaidOutText *label;
  int y;

  if (max_width <= 0)
    return 0;

  label = weft_label_cache_get (self->labels, text, font, max_width);
  y = middle - label->height / 2;
  weft_canvas_get_cairo (self, color, 1);
  if (self->pixels != NULL)
    cairo_mask_surface (self->cr, weft_label_cache_get_mask (self->labels, label), x, y);
  else
    {
      cairo_move_to (self->cr, x, y);
      pango_cairo_show_layout (self->cr, label->layout);
      cairo_new_path (self->cr);
    }
  return label->width;
}
