/* SPDX-License-Identifier: MIT */

#include "app/widgets/weft-flame-view.h"

#include "analysis/flame/weft-flame-words.h"
#include "app/weft-compat.h"
#include "app/weft-settings.h"
#include "config.h"
#include "timeline/weft-flame-layout.h"

#define PADDING 4
#define LEAST_LABEL 24
#define DIMMING 170

struct _WeftFlameView
{
  AdwBin parent_instance;

  /* Template */
  GtkDrawingArea *area;
  GtkAdjustment *adjustment;

  WeftFlame *flame;
  guint8 *found;
  GArray *boxes; /* of WeftFlameBox; NULL without a flame graph */
  guint32 zoomed;
  guint cursor; /* the box that the keys move from */
};

G_DEFINE_FINAL_TYPE (WeftFlameView, weft_flame_view, ADW_TYPE_BIN)

static const WeftFlameBox *
get_box (WeftFlameView *self, guint index)
{
  return &g_array_index (self->boxes, WeftFlameBox, index);
}

static void
lay_out (WeftFlameView *self)
{
  g_clear_pointer (&self->boxes, g_array_unref);
  gtk_widget_queue_draw (GTK_WIDGET (self->area));
  if (self->flame == NULL)
    return;

  self->boxes = weft_flame_lay_out (self->flame, self->zoomed,
                                    MAX (gtk_widget_get_width (GTK_WIDGET (self->area)), 1));
  for (self->cursor = 0; get_box (self, self->cursor)->node != self->zoomed;)
    self->cursor++;
}

/* The height depends on the width, and cannot be changed while that is given out. */
static void
update_height (gpointer data)
{
  g_autoptr (WeftFlameView) self = data;

  if (self->boxes != NULL)
    gtk_drawing_area_set_content_height (
        self->area, (int) (get_box (self, self->boxes->len - 1)->row + 1) * WEFT_FLAME_ROW_HEIGHT);
}

static void
resize_cb (WeftFlameView *self)
{
  lay_out (self);
  g_idle_add_once (update_height, g_object_ref (self));
}

void
weft_flame_view_zoom (WeftFlameView *self, guint32 node)
{
  g_return_if_fail (WEFT_IS_FLAME_VIEW (self));

  self->zoomed = node;
  lay_out (self);
  update_height (g_object_ref (self));
  gtk_adjustment_set_value (self->adjustment, 0);
}

guint32
weft_flame_view_get_zoomed (WeftFlameView *self)
{
  g_return_val_if_fail (WEFT_IS_FLAME_VIEW (self), WEFT_ROOT_NODE);

  return self->zoomed;
}

void
weft_flame_view_set_flame (WeftFlameView *self, WeftFlame *flame)
{
  g_return_if_fail (WEFT_IS_FLAME_VIEW (self));

  g_clear_pointer (&self->found, g_free);
  g_clear_pointer (&self->flame, weft_flame_unref);
  self->flame = flame != NULL ? weft_flame_ref (flame) : NULL;
  weft_flame_view_zoom (self, WEFT_ROOT_NODE);
}

void
weft_flame_view_complete (WeftFlameView *self, WeftFlame *whole)
{
  guint32 cursor;

  g_return_if_fail (WEFT_IS_FLAME_VIEW (self) && self->flame != NULL && self->found == NULL);

  cursor = weft_call_tree_find_same_node (whole->tree, self->flame->tree,
                                          get_box (self, self->cursor)->node);
  self->zoomed = weft_call_tree_find_same_node (whole->tree, self->flame->tree, self->zoomed);
  weft_flame_unref (self->flame);
  self->flame = weft_flame_ref (whole);
  lay_out (self);
  update_height (g_object_ref (self));
  for (guint i = 0; i < self->boxes->len; i++)
    if (get_box (self, i)->node == cursor)
      self->cursor = i;
}

void
weft_flame_view_highlight (WeftFlameView *self, guint8 *found)
{
  g_return_if_fail (WEFT_IS_FLAME_VIEW (self));

  g_free (self->found);
  self->found = found;
  gtk_widget_queue_draw (GTK_WIDGET (self->area));
}

static void
draw_box (WeftFlameView *self, cairo_t *cr, PangoLayout *layout, const WeftTheme *theme,
          const WeftFlameBox *box)
{
  guint32 function = weft_call_tree_get_node (self->flame->tree, box->node)->function;
  gboolean is_dim = self->found != NULL && !self->found[function];
  WeftColor color = weft_flame_get_color (self->flame, box->node, theme);
  double y = box->row * WEFT_FLAME_ROW_HEIGHT;
  g_autofree char *name = NULL;
  int height;

  weft_set_cairo_color (cr, weft_color_mix (color, theme->background, is_dim ? DIMMING : 0), 1);
  cairo_rectangle (cr, box->x, y, box->width - (box->width > 2), WEFT_FLAME_ROW_HEIGHT - 1);
  cairo_fill (cr);
  if (box->width < LEAST_LABEL)
    return;

  name = weft_function_dup_name (weft_call_tree_get_function (self->flame->tree, function));
  pango_layout_set_text (layout, name, -1);
  pango_layout_set_width (layout, (int) (box->width - 2 * PADDING) * PANGO_SCALE);
  pango_layout_get_pixel_size (layout, NULL, &height);
  weft_set_cairo_color (cr, is_dim ? theme->dim_text : theme->bar_text, 1);
  cairo_move_to (cr, (int) box->x + PADDING,
                 y + floor ((WEFT_FLAME_ROW_HEIGHT - 1 - height) / 2.0));
  pango_cairo_show_layout (cr, layout);
}

static void
draw_cb (GtkDrawingArea *area, cairo_t *cr, int width, int height, gpointer data)
{
  WeftFlameView *self = data;
  g_autoptr (PangoLayout) layout = gtk_widget_create_pango_layout (GTK_WIDGET (area), NULL);
  double top = gtk_adjustment_get_value (self->adjustment) - WEFT_FLAME_ROW_HEIGHT;
  double bottom = top + WEFT_FLAME_ROW_HEIGHT + gtk_widget_get_height (GTK_WIDGET (self));
  WeftTheme theme;

  if (self->boxes == NULL)
    return;

  weft_theme_init (&theme, weft_get_style ());
  pango_layout_set_ellipsize (layout, PANGO_ELLIPSIZE_END);
  for (guint i = 0; i < self->boxes->len; i++)
    if (get_box (self, i)->row * WEFT_FLAME_ROW_HEIGHT >= top
        && get_box (self, i)->row * WEFT_FLAME_ROW_HEIGHT <= bottom)
      draw_box (self, cr, layout, &theme, get_box (self, i));

  if (!gtk_widget_has_visible_focus (GTK_WIDGET (area)))
    return;
  weft_set_cairo_color (cr, theme.accent, 1);
  cairo_rectangle (cr, get_box (self, self->cursor)->x + 1,
                   get_box (self, self->cursor)->row * WEFT_FLAME_ROW_HEIGHT + 1,
                   MAX (get_box (self, self->cursor)->width - 3, 1), WEFT_FLAME_ROW_HEIGHT - 3);
  cairo_stroke (cr);
}

/* The number of boxes if there is none. */
static guint
find_box (WeftFlameView *self, double x, guint row)
{
  guint i = 0;

  while (i < self->boxes->len
         && (get_box (self, i)->row != row || x < get_box (self, i)->x
             || x >= get_box (self, i)->x + get_box (self, i)->width))
    i++;
  return i;
}

static void
released_cb (WeftFlameView *self, int n_presses, double x, double y)
{
  guint box = self->boxes != NULL ? find_box (self, x, (guint) y / WEFT_FLAME_ROW_HEIGHT) : 0;

  gtk_widget_grab_focus (GTK_WIDGET (self->area));
  if (self->boxes != NULL && box < self->boxes->len)
    weft_flame_view_zoom (self, get_box (self, box)->node);
}

static gboolean
query_tooltip_cb (WeftFlameView *self, int x, int y, gboolean keyboard, GtkTooltip *tooltip)
{
  g_autofree char *text = NULL;
  guint box;

  if (self->boxes == NULL)
    return FALSE;
  box = keyboard ? self->cursor : find_box (self, x, (guint) y / WEFT_FLAME_ROW_HEIGHT);
  if (box == self->boxes->len)
    return FALSE;
  text = weft_flame_dup_node_text (self->flame, get_box (self, box)->node);
  gtk_tooltip_set_text (tooltip, text);
  gtk_tooltip_set_tip_area (
      tooltip, &(GdkRectangle){ (int) get_box (self, box)->x,
                                (int) get_box (self, box)->row * WEFT_FLAME_ROW_HEIGHT,
                                (int) get_box (self, box)->width + 1, WEFT_FLAME_ROW_HEIGHT });
  return TRUE;
}

static void
move_cursor (WeftFlameView *self, guint box)
{
  g_autofree char *text = NULL;

  if (box >= self->boxes->len)
    {
      gtk_widget_error_bell (GTK_WIDGET (self));
      return;
    }
  self->cursor = box;
  gtk_adjustment_clamp_page (self->adjustment, get_box (self, box)->row * WEFT_FLAME_ROW_HEIGHT,
                             (get_box (self, box)->row + 1) * WEFT_FLAME_ROW_HEIGHT);
  text = weft_flame_dup_node_text (self->flame, get_box (self, box)->node);
  weft_announce (GTK_WIDGET (self), text);
  gtk_widget_queue_draw (GTK_WIDGET (self->area));
}

static gboolean
key_pressed_cb (WeftFlameView *self, guint key, guint code, GdkModifierType state)
{
  const WeftFlameBox *box = self->boxes != NULL ? get_box (self, self->cursor) : NULL;
  guint beside = self->cursor + (key == GDK_KEY_Right ? 1 : -1);

  if (box == NULL || state & (GDK_CONTROL_MASK | GDK_ALT_MASK))
    return GDK_EVENT_PROPAGATE;

  if (key == GDK_KEY_Up || key == GDK_KEY_Down)
    move_cursor (self, find_box (self, box->x + 0.1, box->row + (key == GDK_KEY_Down ? 1 : -1)));
  else if (key == GDK_KEY_Left || key == GDK_KEY_Right)
    move_cursor (self, beside < self->boxes->len && get_box (self, beside)->row == box->row
                           ? beside
                           : G_MAXUINT);
  else if (key == GDK_KEY_Return || key == GDK_KEY_KP_Enter || key == GDK_KEY_space)
    weft_flame_view_zoom (self, box->node);
  else if ((key == GDK_KEY_Escape || key == GDK_KEY_Home) && self->zoomed != WEFT_ROOT_NODE)
    weft_flame_view_zoom (self, WEFT_ROOT_NODE);
  else
    return GDK_EVENT_PROPAGATE;
  return GDK_EVENT_STOP;
}

static void
redraw_cb (WeftFlameView *self)
{
  gtk_widget_queue_draw (GTK_WIDGET (self->area));
}

static void
weft_flame_view_dispose (GObject *object)
{
  WeftFlameView *self = WEFT_FLAME_VIEW (object);

  g_clear_pointer (&self->boxes, g_array_unref);
  g_clear_pointer (&self->found, g_free);
  g_clear_pointer (&self->flame, weft_flame_unref);

  G_OBJECT_CLASS (weft_flame_view_parent_class)->dispose (object);
}

static void
weft_flame_view_class_init (WeftFlameViewClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->dispose = weft_flame_view_dispose;

  gtk_widget_class_set_template_from_resource (widget_class,
                                               WEFT_RESOURCE_PATH "/weft-flame-view.ui");
  gtk_widget_class_bind_template_child (widget_class, WeftFlameView, area);
  gtk_widget_class_bind_template_child (widget_class, WeftFlameView, adjustment);
  gtk_widget_class_bind_template_callback (widget_class, key_pressed_cb);
  gtk_widget_class_bind_template_callback (widget_class, query_tooltip_cb);
  gtk_widget_class_bind_template_callback (widget_class, redraw_cb);
  gtk_widget_class_bind_template_callback (widget_class, released_cb);
  gtk_widget_class_bind_template_callback (widget_class, resize_cb);
}

static void
weft_flame_view_init (WeftFlameView *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
  gtk_drawing_area_set_draw_func (self->area, draw_cb, self, NULL);
}
