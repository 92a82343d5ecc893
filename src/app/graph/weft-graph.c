/* SPDX-License-Identifier: MIT */

#include "app/graph/weft-graph-private.h"
#include "app/weft-settings.h"
#include "app/window/weft-shortcuts.h"
#include "config.h"

#include <adwaita.h>

G_DEFINE_FINAL_TYPE (WeftGraph, weft_graph, GTK_TYPE_WIDGET)

GtkAdjustment *
weft_graph_get_adjustment (WeftGraph *self)
{
  g_return_val_if_fail (WEFT_IS_GRAPH (self), NULL);

  return self->adjustment;
}

static void
scrolled_cb (WeftGraph *self)
{
  int scroll = (int) gtk_adjustment_get_value (self->adjustment);

  if (self->view->trace == NULL || scroll == self->view->scroll)
    return;
  weft_view_set_scroll (self->view, scroll);
  weft_document_view_changed (self->document);
}

void
weft_graph_repaint (WeftGraph *self)
{
  g_clear_object (&self->texture);
  gtk_widget_queue_draw (GTK_WIDGET (self));
}

static void
view_changed_cb (WeftGraph *self)
{
  int room = weft_view_get_rows_bottom (self->view) - weft_view_get_rows_top (self->view);

  gtk_adjustment_configure (self->adjustment, self->view->scroll, 0,
                            MAX (self->view->rows->height, room), WEFT_ROW_HEIGHT, room, room);
  weft_graph_repaint (self);
}

void
weft_graph_set_document (WeftGraph *self, WeftDocument *document)
{
  g_return_if_fail (WEFT_IS_GRAPH (self));
  g_return_if_fail (WEFT_IS_DOCUMENT (document));
  g_return_if_fail (self->document == NULL);

  self->document = g_object_ref (document);
  self->view = weft_document_edit_view (document);
  g_signal_connect_object (document, "view-changed", G_CALLBACK (view_changed_cb), self,
                           G_CONNECT_SWAPPED);
  g_signal_connect_object (document, "range-changed", G_CALLBACK (weft_graph_describe_range), self,
                           G_CONNECT_SWAPPED);
  g_signal_connect_object (document, "selection-changed",
                           G_CALLBACK (weft_graph_describe_selection), self, G_CONNECT_SWAPPED);
  g_signal_connect_object (document, "step-failed", G_CALLBACK (gtk_widget_error_bell), self,
                           G_CONNECT_SWAPPED);
}

static cairo_surface_t *
take_surface (WeftGraph *self, int width, int height)
{
  cairo_surface_t **surface = self->surfaces;

  while (*surface != NULL && cairo_surface_get_reference_count (*surface) > 1
         && surface < &self->surfaces[WEFT_GRAPH_SURFACES - 1])
    surface++;

  /* Reuse the surface: faulting in new pages would cost more than painting them. */
  if (*surface != NULL
      && (cairo_surface_get_reference_count (*surface) > 1
          || cairo_image_surface_get_width (*surface) != width
          || cairo_image_surface_get_height (*surface) != height))
    g_clear_pointer (surface, cairo_surface_destroy);
  if (*surface == NULL)
    *surface = cairo_image_surface_create (CAIRO_FORMAT_ARGB32, width, height);
  return *surface;
}

static GdkTexture *
paint (WeftGraph *self)
{
  int scale = gtk_widget_get_scale_factor (GTK_WIDGET (self));
  int width = self->view->width * scale, height = self->view->height * scale;
  cairo_surface_t *surface = take_surface (self, width, height);
  gsize stride = (gsize) cairo_image_surface_get_stride (surface);
  g_autoptr (GBytes) pixels = NULL;

  if (cairo_surface_status (surface) != CAIRO_STATUS_SUCCESS)
    return NULL;

  cairo_surface_set_device_scale (surface, scale, scale);
  weft_painter_set_style (self->painter, weft_get_style ());
  weft_painter_set_hovered_row (
      self->painter, self->has_pointer ? weft_view_find_row (self->view, self->pointer_y) : NULL);
  weft_painter_paint (self->painter, self->view, surface);

  pixels = g_bytes_new_with_free_func (
      cairo_image_surface_get_data (surface), stride * (gsize) height,
      (GDestroyNotify) cairo_surface_destroy, cairo_surface_reference (surface));
  return gdk_memory_texture_new (width, height, GDK_MEMORY_DEFAULT, pixels, stride);
}

static void
weft_graph_snapshot (GtkWidget *widget, GtkSnapshot *snapshot)
{
  WeftGraph *self = WEFT_GRAPH (widget);

  if (self->view->trace == NULL || self->view->width <= 0 || self->view->height <= 0)
    return;

  if (self->texture == NULL)
    self->texture = paint (self);
  if (self->texture != NULL)
    gtk_snapshot_append_texture (
        snapshot, self->texture,
        &GRAPHENE_RECT_INIT (0, 0, (float) self->view->width, (float) self->view->height));
}

static void
weft_graph_size_allocate (GtkWidget *widget, int width, int height, int baseline)
{
  WeftGraph *self = WEFT_GRAPH (widget);

  weft_document_set_size (self->document, width, height);
  gtk_popover_present (self->context_menu);
}

static void
popup_menu_cb (GtkWidget *widget, const char *action, GVariant *parameter)
{
  WeftGraph *self = WEFT_GRAPH (widget);
  const WeftView *view = self->view;
  const WeftRow *row;

  if (view->trace == NULL)
    return;
  row = weft_view_get_selected_row (view);
  weft_graph_show_menu (self, weft_view_get_plot_x (view),
                        row != NULL ? CLAMP (weft_view_get_row_y (view, row), 0, view->height)
                                    : weft_view_get_rows_top (self->view));
}

const char *
weft_graph_get_font_family (WeftGraph *self)
{
  return pango_font_description_get_family (
      pango_context_get_font_description (gtk_widget_get_pango_context (GTK_WIDGET (self))));
}

static void
weft_graph_dispose (GObject *object)
{
  WeftGraph *self = WEFT_GRAPH (object);

  gtk_widget_dispose_template (GTK_WIDGET (self), WEFT_TYPE_GRAPH);

  G_OBJECT_CLASS (weft_graph_parent_class)->dispose (object);
}

static void
weft_graph_finalize (GObject *object)
{
  WeftGraph *self = WEFT_GRAPH (object);

  g_clear_object (&self->texture);
  for (guint i = 0; i < WEFT_GRAPH_SURFACES; i++)
    g_clear_pointer (&self->surfaces[i], cairo_surface_destroy);
  weft_painter_free (self->painter);
  g_object_unref (self->adjustment);
  g_clear_object (&self->document);
  g_free (self->selection_text);
  g_free (self->description);

  G_OBJECT_CLASS (weft_graph_parent_class)->finalize (object);
}

static void
weft_graph_class_init (WeftGraphClass *klass)
{
  GObjectClass *object_class = G_OBJECT_CLASS (klass);
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  object_class->dispose = weft_graph_dispose;
  object_class->finalize = weft_graph_finalize;
  widget_class->snapshot = weft_graph_snapshot;
  widget_class->size_allocate = weft_graph_size_allocate;
  widget_class->query_tooltip = weft_graph_query_tooltip;

  gtk_widget_class_install_action (widget_class, "menu.popup", NULL, popup_menu_cb);
  weft_bind_widget_keys (widget_class, WEFT_KEYS_OF_GRAPH);
  gtk_widget_class_set_css_name (widget_class, "weft-graph");
  gtk_widget_class_set_accessible_role (widget_class, GTK_ACCESSIBLE_ROLE_IMG);
  gtk_widget_class_set_template_from_resource (widget_class, WEFT_RESOURCE_PATH "/weft-graph.ui");
  gtk_widget_class_bind_template_child (widget_class, WeftGraph, context_menu);
}

static void
weft_graph_init (WeftGraph *self)
{
  self->painter = weft_painter_new (weft_graph_get_font_family (self));
  self->adjustment = g_object_ref_sink (gtk_adjustment_new (0, 0, 0, 0, 0, 0));

  gtk_widget_init_template (GTK_WIDGET (self));
  weft_graph_init_pointer (self);

  g_signal_connect_object (self->adjustment, "value-changed", G_CALLBACK (scrolled_cb), self,
                           G_CONNECT_SWAPPED);
  g_signal_connect_object (adw_style_manager_get_default (), "notify",
                           G_CALLBACK (weft_graph_repaint), self, G_CONNECT_SWAPPED);
  g_signal_connect (self, "notify::scale-factor", G_CALLBACK (weft_graph_repaint), NULL);
}
