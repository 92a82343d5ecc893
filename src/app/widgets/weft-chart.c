/* SPDX-License-Identifier: MIT */

#include "app/widgets/weft-chart.h"

#include "app/weft-compat.h"
#include "app/weft-settings.h"

#include <math.h>

/* A mark is hit from this far away. */
#define REACH 12
#define RING_WIDTH 2

typedef struct
{
  guint id;
  graphene_rect_t box;
} Mark;

typedef struct
{
  GArray *marks; /* of Mark, as they were last drawn */
  guint cursor;  /* an id */
} WeftChartPrivate;

G_DEFINE_ABSTRACT_TYPE_WITH_PRIVATE (WeftChart, weft_chart, GTK_TYPE_DRAWING_AREA)

static guint activated_signal;

int
weft_chart_canvas_measure (const WeftChartCanvas *self, const char *text)
{
  int width;

  pango_layout_set_text (self->layout, text, -1);
  pango_layout_get_pixel_size (self->layout, &width, NULL);
  return width;
}

double
weft_chart_canvas_write (const WeftChartCanvas *self, const char *text, WeftColor color, double x,
                         double y, double align)
{
  int width = weft_chart_canvas_measure (self, text);

  x = round (x - width * align);
  weft_set_cairo_color (self->cr, color, 1);
  cairo_move_to (self->cr, x, round (y));
  pango_cairo_show_layout (self->cr, self->layout);
  cairo_new_path (self->cr);
  return x + width;
}

void
weft_chart_canvas_fill (const WeftChartCanvas *self, WeftColor color, double x, double y,
                        double width, double height)
{
  weft_set_cairo_color (self->cr, color, 1);
  cairo_rectangle (self->cr, x, y, width, height);
  cairo_fill (self->cr);
}

void
weft_chart_canvas_draw_level (const WeftChartCanvas *self, const graphene_rect_t *plot, double y,
                              const char *label)
{
  weft_chart_canvas_fill (self, self->theme.grid, plot->origin.x, round (y), plot->size.width, 1);
  weft_chart_canvas_write (self, label, self->theme.dim_text, plot->origin.x - WEFT_CHART_GAP,
                           y - self->line / 2.0, 1);
}

void
weft_chart_canvas_draw_tick (const WeftChartCanvas *self, const graphene_rect_t *plot, double x,
                             const char *label, double *free_from)
{
  double bottom = plot->origin.y + plot->size.height;
  int width = weft_chart_canvas_measure (self, label);
  double left = MAX (MIN (x - width / 2.0, self->width - width), 0);

  weft_chart_canvas_fill (self, self->theme.dim_text, round (x), bottom, 1, WEFT_CHART_GAP - 1);
  if (left >= *free_from)
    *free_from = 2 * WEFT_CHART_GAP
                 + weft_chart_canvas_write (self, label, self->theme.dim_text, left,
                                            bottom + WEFT_CHART_GAP - 1, 0);
}

static GArray *
get_marks (WeftChart *self)
{
  return ((WeftChartPrivate *) weft_chart_get_instance_private (self))->marks;
}

void
weft_chart_add_mark (WeftChart *self, guint id, double x, double y, double width, double height)
{
  Mark mark = { id, GRAPHENE_RECT_INIT ((float) x, (float) y, (float) width, (float) height) };

  g_array_append_val (get_marks (self), mark);
}

void
weft_chart_reset (WeftChart *self, guint first_id)
{
  WeftChartPrivate *priv = weft_chart_get_instance_private (self);

  g_return_if_fail (WEFT_IS_CHART (self));

  g_array_set_size (priv->marks, 0);
  priv->cursor = first_id;
  gtk_widget_queue_draw (GTK_WIDGET (self));
}

/* NULL if there are no marks. */
static const Mark *
get_cursor (WeftChart *self)
{
  WeftChartPrivate *priv = weft_chart_get_instance_private (self);

  for (guint i = 0; i < priv->marks->len; i++)
    if (g_array_index (priv->marks, Mark, i).id == priv->cursor)
      return &g_array_index (priv->marks, Mark, i);
  return priv->marks->len > 0 ? &g_array_index (priv->marks, Mark, 0) : NULL;
}

static const Mark *
find_near (WeftChart *self, double x, double y)
{
  const GArray *marks = get_marks (self);
  const Mark *nearest = NULL;
  double least = REACH;

  for (guint i = 0; i < marks->len; i++)
    {
      const Mark *mark = &g_array_index (marks, Mark, i);
      const graphene_rect_t *box = &mark->box;
      double distance = hypot (x - CLAMP (x, box->origin.x, box->origin.x + box->size.width),
                               y - CLAMP (y, box->origin.y, box->origin.y + box->size.height));

      if (distance <= least)
        {
          least = distance;
          nearest = mark;
        }
    }
  return nearest;
}

/* The mark that is next in height, and of those the nearest. `down` is 1 or -1. */
static const Mark *
find_next_in_height (WeftChart *self, const Mark *from, float down)
{
  const GArray *marks = get_marks (self);
  const Mark *best = NULL;
  graphene_point_t least = { G_MAXFLOAT, G_MAXFLOAT };

  for (guint i = 0; i < marks->len; i++)
    {
      const Mark *mark = &g_array_index (marks, Mark, i);
      graphene_point_t way = { fabsf (mark->box.origin.x - from->box.origin.x),
                               (mark->box.origin.y - from->box.origin.y) * down };

      if (way.y > 0 && (way.y < least.y || (way.y <= least.y && way.x < least.x)))
        {
          least = way;
          best = mark;
        }
    }
  return best;
}

/* Those who cannot point get no tooltip, so the chart writes it, away from the mark. */
static void
draw_cursor (WeftChart *self, const WeftChartCanvas *canvas, const Mark *mark)
{
  g_autofree char *text = WEFT_CHART_GET_CLASS (self)->describe (self, mark->id);
  graphene_rect_t ring;
  int width, height, y;

  graphene_rect_inset_r (&mark->box, -RING_WIDTH, -RING_WIDTH, &ring);
  weft_set_cairo_color (canvas->cr, canvas->theme.text, 1);
  cairo_set_line_width (canvas->cr, RING_WIDTH);
  cairo_rectangle (canvas->cr, ring.origin.x, ring.origin.y, ring.size.width, ring.size.height);
  cairo_stroke (canvas->cr);
  if (!gtk_widget_has_visible_focus (GTK_WIDGET (self)))
    return;

  pango_layout_set_width (canvas->layout, (canvas->width - 2 * WEFT_CHART_GAP) * PANGO_SCALE);
  pango_layout_set_text (canvas->layout, text, -1);
  pango_layout_get_pixel_size (canvas->layout, &width, &height);
  y = ring.origin.y > (float) height ? 0 : canvas->height - height;
  weft_chart_canvas_fill (canvas, canvas->theme.text, 0, y, width + 2 * WEFT_CHART_GAP, height);
  weft_chart_canvas_write (canvas, text, canvas->theme.background, WEFT_CHART_GAP, y, 0);
}

static void
draw_cb (GtkDrawingArea *area, cairo_t *cr, int width, int height, gpointer unused)
{
  WeftChart *self = WEFT_CHART (area);
  g_autoptr (PangoLayout) layout = gtk_widget_create_pango_layout (GTK_WIDGET (area), "0");
  WeftChartCanvas canvas = { cr, layout, .width = width, .height = height };

  weft_theme_init (&canvas.theme, weft_get_style ());
  pango_layout_get_pixel_size (layout, NULL, &canvas.line);
  g_array_set_size (get_marks (self), 0);
  WEFT_CHART_GET_CLASS (self)->draw (self, &canvas);
  if (gtk_widget_is_focus (GTK_WIDGET (self)) && get_cursor (self) != NULL)
    draw_cursor (self, &canvas, get_cursor (self));
}

static void
move_cursor (WeftChart *self, const Mark *mark)
{
  WeftChartPrivate *priv = weft_chart_get_instance_private (self);
  g_autofree char *text = NULL;

  if (mark == NULL)
    {
      gtk_widget_error_bell (GTK_WIDGET (self));
      return;
    }
  priv->cursor = mark->id;
  text = WEFT_CHART_GET_CLASS (self)->describe (self, mark->id);
  weft_announce (GTK_WIDGET (self), text);
  gtk_widget_queue_draw (GTK_WIDGET (self));
}

static void
activate (WeftChart *self, guint id)
{
  WeftSubject subject = WEFT_CHART_GET_CLASS (self)->get_subject (self, id);

  g_signal_emit (self, activated_signal, 0, &subject);
}

static gboolean
key_pressed_cb (WeftChart *self, guint key, guint code, GdkModifierType state)
{
  const Mark *cursor = get_cursor (self), *first, *last;

  if (cursor == NULL || state & (GDK_CONTROL_MASK | GDK_ALT_MASK))
    return GDK_EVENT_PROPAGATE;

  first = &g_array_index (get_marks (self), Mark, 0);
  last = first + get_marks (self)->len - 1;
  if (key == GDK_KEY_Left)
    move_cursor (self, cursor > first ? cursor - 1 : NULL);
  else if (key == GDK_KEY_Right)
    move_cursor (self, cursor < last ? cursor + 1 : NULL);
  else if (key == GDK_KEY_Up || key == GDK_KEY_Down)
    move_cursor (self, find_next_in_height (self, cursor, key == GDK_KEY_Down ? 1 : -1));
  else if (key == GDK_KEY_Home || key == GDK_KEY_End)
    move_cursor (self, key == GDK_KEY_Home ? first : last);
  else if (key == GDK_KEY_Return || key == GDK_KEY_KP_Enter || key == GDK_KEY_space)
    activate (self, cursor->id);
  else
    return GDK_EVENT_PROPAGATE;
  return GDK_EVENT_STOP;
}

static void
released_cb (WeftChart *self, int n_presses, double x, double y)
{
  const Mark *mark = find_near (self, x, y);

  if (mark == NULL)
    return;
  gtk_widget_grab_focus (GTK_WIDGET (self));
  move_cursor (self, mark);
  activate (self, mark->id);
}

static void
motion_cb (WeftChart *self, double x, double y)
{
  gtk_widget_set_cursor_from_name (GTK_WIDGET (self),
                                   find_near (self, x, y) != NULL ? "pointer" : NULL);
}

static gboolean
weft_chart_query_tooltip (GtkWidget *widget, int x, int y, gboolean by_keyboard,
                          GtkTooltip *tooltip)
{
  WeftChart *self = WEFT_CHART (widget);
  const Mark *mark = by_keyboard ? NULL : find_near (self, x, y);
  g_autofree char *text = NULL;

  if (mark == NULL)
    return FALSE;
  text = WEFT_CHART_GET_CLASS (self)->describe (self, mark->id);
  gtk_tooltip_set_text (tooltip, text);
  return TRUE;
}

static void
weft_chart_state_flags_changed (GtkWidget *widget, GtkStateFlags before)
{
  GTK_WIDGET_CLASS (weft_chart_parent_class)->state_flags_changed (widget, before);
  if ((before ^ gtk_widget_get_state_flags (widget))
      & (GTK_STATE_FLAG_FOCUSED | GTK_STATE_FLAG_FOCUS_VISIBLE))
    gtk_widget_queue_draw (widget);
}

static void
weft_chart_finalize (GObject *object)
{
  g_array_unref (get_marks (WEFT_CHART (object)));

  G_OBJECT_CLASS (weft_chart_parent_class)->finalize (object);
}

static void
weft_chart_class_init (WeftChartClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->finalize = weft_chart_finalize;
  widget_class->query_tooltip = weft_chart_query_tooltip;
  widget_class->state_flags_changed = weft_chart_state_flags_changed;

  activated_signal = g_signal_new ("activated", G_TYPE_FROM_CLASS (klass), G_SIGNAL_RUN_LAST, 0,
                                   NULL, NULL, NULL, G_TYPE_NONE, 1, G_TYPE_POINTER);
  gtk_widget_class_set_accessible_role (widget_class, GTK_ACCESSIBLE_ROLE_IMG);
}

static void
add_controller (WeftChart *self, gpointer controller, const char *signal, GCallback callback)
{
  g_signal_connect_swapped (controller, signal, callback, self);
  gtk_widget_add_controller (GTK_WIDGET (self), controller);
}

static void
weft_chart_init (WeftChart *self)
{
  WeftChartPrivate *priv = weft_chart_get_instance_private (self);

  priv->marks = g_array_new (FALSE, FALSE, sizeof (Mark));
  gtk_widget_set_focusable (GTK_WIDGET (self), TRUE);
  gtk_widget_set_has_tooltip (GTK_WIDGET (self), TRUE);
  gtk_widget_add_css_class (GTK_WIDGET (self), "caption");
  gtk_drawing_area_set_draw_func (GTK_DRAWING_AREA (self), draw_cb, NULL, NULL);
  add_controller (self, gtk_gesture_click_new (), "released", G_CALLBACK (released_cb));
  add_controller (self, gtk_event_controller_motion_new (), "motion", G_CALLBACK (motion_cb));
  add_controller (self, gtk_event_controller_key_new (), "key-pressed",
                  G_CALLBACK (key_pressed_cb));
  g_signal_connect_object (adw_style_manager_get_default (), "notify",
                           G_CALLBACK (gtk_widget_queue_draw), self, G_CONNECT_SWAPPED);
}
