/* SPDX-License-Identifier: MIT */

#include "timeline/weft-picture.h"

#include "base/weft-error.h"

#include <cairo-pdf.h>
#include <cairo-svg.h>
#include <glib/gi18n.h>
#include <pango/pangocairo.h>

#define CAPTION_MARGIN 12
#define CAPTION_FONT_SIZE 14
#define CAPTION_LINE_GAP 3

static const char *const names[] = {
  [WEFT_PICTURE_PNG] = "png", [WEFT_PICTURE_SVG] = "svg", [WEFT_PICTURE_PDF] = "pdf"
};

const char *
weft_picture_type_get_name (WeftPictureType type)
{
  return names[type];
}

gboolean
weft_picture_type_from_name (const char *name, WeftPictureType *type)
{
  g_return_val_if_fail (name != NULL, FALSE);
  g_return_val_if_fail (type != NULL, FALSE);

  for (*type = 0; *type < G_N_ELEMENTS (names); (*type)++)
    if (g_ascii_strcasecmp (name, names[*type]) == 0)
      return TRUE;
  return FALSE;
}

static cairo_status_t
write_cb (void *out, const unsigned char *data, unsigned int length)
{
  fwrite (data, 1, length, out);
  return CAIRO_STATUS_SUCCESS;
}

static cairo_surface_t *
create_surface (int width, int height, WeftPictureType type, int scale, FILE *out)
{
  cairo_surface_t *surface;

  if (type == WEFT_PICTURE_PDF)
    return cairo_pdf_surface_create_for_stream (write_cb, out, width, height);

  if (type == WEFT_PICTURE_SVG)
    {
      surface = cairo_svg_surface_create_for_stream (write_cb, out, width, height);
      cairo_svg_surface_set_document_unit (surface, CAIRO_SVG_UNIT_PX);
    }
  else
    {
      surface = cairo_image_surface_create (CAIRO_FORMAT_ARGB32, width * scale, height * scale);
      cairo_surface_set_device_scale (surface, scale, scale);
    }
  return surface;
}

static PangoLayout *
lay_out_caption (const WeftCaption *caption, int width)
{
  PangoContext *context = pango_font_map_create_context (pango_cairo_font_map_get_default ());
  PangoFontDescription *font = pango_font_description_new ();
  PangoLayout *layout = pango_layout_new (context);

  pango_font_description_set_family (font,
                                     caption->font_family != NULL ? caption->font_family : "Sans");
  pango_font_description_set_absolute_size (font, CAPTION_FONT_SIZE * PANGO_SCALE);
  pango_layout_set_font_description (layout, font);
  pango_font_description_free (font);
  g_object_unref (context);

  pango_layout_set_width (layout, (width - 2 * CAPTION_MARGIN) * PANGO_SCALE);
  pango_layout_set_wrap (layout, PANGO_WRAP_WORD_CHAR);
  pango_layout_set_spacing (layout, CAPTION_LINE_GAP * PANGO_SCALE);
  pango_layout_set_markup (layout, caption->markup, -1);
  return layout;
}

static int
measure_caption (PangoLayout *layout)
{
  int height;

  pango_layout_get_pixel_size (layout, NULL, &height);
  return height + 2 * CAPTION_MARGIN;
}

static void
paint_caption (PangoLayout *layout, WeftStyle style, const WeftView *view, cairo_surface_t *surface)
{
  cairo_t *cr = cairo_create (surface);
  WeftTheme theme;

  weft_theme_init (&theme, style);
  weft_set_cairo_color (cr, theme.background, 1);
  cairo_rectangle (cr, 0, view->height, view->width, measure_caption (layout));
  cairo_fill (cr);
  weft_set_cairo_color (cr, theme.border, 1);
  cairo_rectangle (cr, 0, view->height, view->width, 1);
  cairo_fill (cr);

  weft_set_cairo_color (cr, theme.text, 1);
  cairo_move_to (cr, CAPTION_MARGIN, view->height + CAPTION_MARGIN);
  pango_cairo_show_layout (cr, layout);
  cairo_destroy (cr);
}

gboolean
weft_picture_write (WeftPainter *painter, const WeftView *view, const WeftCaption *caption,
                    WeftPictureType type, int scale, FILE *out, GError **error)
{
  g_autoptr (PangoLayout) layout = NULL;
  cairo_surface_t *surface;
  cairo_status_t status;

  g_return_val_if_fail (painter != NULL, FALSE);
  g_return_val_if_fail (view != NULL && view->trace != NULL, FALSE);
  g_return_val_if_fail (scale > 0, FALSE);
  g_return_val_if_fail (out != NULL, FALSE);
  g_return_val_if_fail (error == NULL || *error == NULL, FALSE);

  layout = caption != NULL ? lay_out_caption (caption, view->width) : NULL;
  surface =
      create_surface (view->width, view->height + (layout != NULL ? measure_caption (layout) : 0),
                      type, scale, out);
  status = cairo_surface_status (surface);

  if (status == CAIRO_STATUS_SUCCESS)
    {
      weft_painter_paint (painter, view, surface);
      if (layout != NULL)
        paint_caption (layout, caption->style, view, surface);
      if (type == WEFT_PICTURE_PNG)
        status = cairo_surface_write_to_png_stream (surface, write_cb, out);
      cairo_surface_finish (surface);
    }
  if (status == CAIRO_STATUS_SUCCESS)
    status = cairo_surface_status (surface);
  cairo_surface_destroy (surface);

  return status == CAIRO_STATUS_SUCCESS
         || weft_fail (error, WEFT_ERROR_LIMIT, _ ("Cannot draw the picture: %s"),
                       cairo_status_to_string (status));
}
