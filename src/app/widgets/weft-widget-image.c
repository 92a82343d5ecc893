/* SPDX-License-Identifier: MIT */

#include "app/widgets/weft-widget-image.h"

#include "app/weft-export.h"

#include <glib/gi18n.h>

static gboolean
write_png (FILE *out, gpointer texture, GError **error)
{
  g_autoptr (GBytes) png = gdk_texture_save_to_png_bytes (texture);

  fwrite (g_bytes_get_data (png, NULL), 1, g_bytes_get_size (png), out);
  return TRUE;
}

void
weft_widget_save_image (GtkWidget *widget, GFile *file, WeftDocument *document)
{
  g_autoptr (GdkPaintable) paintable = gtk_widget_paintable_new (widget);
  int scale = gtk_widget_get_scale_factor (widget);
  int width = gtk_widget_get_width (widget) * scale,
      height = gtk_widget_get_height (widget) * scale;
  GtkSnapshot *snapshot = gtk_snapshot_new ();
  g_autoptr (GskRenderNode) node = NULL;

  gdk_paintable_snapshot (paintable, snapshot, width, height);
  if ((node = gtk_snapshot_free_to_node (snapshot)) == NULL)
    {
      weft_document_notice (document, _ ("The image cannot be saved"));
      return;
    }
  weft_export (document, file,
               (WeftExport){ write_png,
                             gsk_renderer_render_texture (
                                 gtk_native_get_renderer (gtk_widget_get_native (widget)), node,
                                 &GRAPHENE_RECT_INIT (0, 0, (float) width, (float) height)),
                             g_object_unref, _ ("The image was saved"),
                             _ ("The image cannot be saved") });
}
