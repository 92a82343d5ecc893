/* SPDX-License-Identifier: MIT */

#include "timeline/weft-picture.h"

#include "base/weft-error.h"

#include <cairo-pdf.h>
#include <cairo-svg.h>
#include <glib/gi18n.h>

gboolean
weft_picture_type_from_name (const char *name, WeftPictureType *type)
{
  static const char *const names[] = {
    [WEFT_PICTURE_PNG] = "png", [WEFT_PICTURE_SVG] = "svg", [WEFT_PICTURE_PDF] = "pdf"
  };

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
create_surface (const WeftView *view, WeftPictureType type, int scale, FILE *out)
{
  cairo_surface_t *surface;

  if (type == WEFT_PICTURE_PDF)
    return cairo_pdf_surface_create_for_stream (write_cb, out, view->width, view->height);

  if (type == WEFT_PICTURE_SVG)
    {
      surface = cairo_svg_surface_create_for_stream (write_cb, out, view->width, view->height);
      cairo_svg_surface_set_document_unit (surface, CAIRO_SVG_UNIT_PX);
    }
  else
    {
      surface = cairo_image_surface_create (CAIRO_FORMAT_ARGB32, view->width * scale,
                                            view->height * scale);
      cairo_surface_set_device_scale (surface, scale, scale);
    }
  return surface;
}

gboolean
weft_picture_write (WeftPainter *painter, const WeftView *view, WeftPictureType type, int scale,
                    FILE *out, GError **error)
{
  cairo_surface_t *surface;
  cairo_status_t status;

  g_return_val_if_fail (painter != NULL, FALSE);
  g_return_val_if_fail (view != NULL && view->trace != NULL, FALSE);
  g_return_val_if_fail (scale > 0, FALSE);
  g_return_val_if_fail (out != NULL, FALSE);
  g_return_val_if_fail (error == NULL || *error == NULL, FALSE);

  surface = create_surface (view, type, scale, out);
  status = cairo_surface_status (surface);

  if (status == CAIRO_STATUS_SUCCESS)
    {
      weft_painter_paint (painter, view, surface);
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
