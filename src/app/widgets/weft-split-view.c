/* SPDX-License-Identifier: MIT */

#include "app/widgets/weft-split-view.h"

#include "config.h"

#define NARROW_WIDTH 900

enum
{
  PROP_0,
  PROP_CONTENT,
  PROP_SIDEBAR,
  PROP_SHOW_SIDEBAR,
  PROP_PINNED,
  PROP_SIDEBAR_WIDTH,
  N_PROPS,
};

struct _WeftSplitView
{
  GtkWidget parent_instance;

  /* Template */
  GtkWidget *overlay;
  GtkPaned *paned;
  AdwBin *beside;
  GtkWidget *shade;
  AdwBin *above;

  GtkWidget *sidebar;
  gboolean is_narrow;
  gboolean is_pinned;
  gboolean is_open;    /* in a narrow window */
  gboolean is_offered; /* before it was known whether the window is narrow */
  int sidebar_width;   /* from before it became narrow */
  guint idle;
};

G_DEFINE_FINAL_TYPE (WeftSplitView, weft_split_view, GTK_TYPE_WIDGET)

static GParamSpec *properties[N_PROPS];

static void
update (WeftSplitView *self)
{
  AdwBin *place = self->is_narrow ? self->above : self->beside;

  if (self->sidebar != NULL && adw_bin_get_child (place) != self->sidebar)
    {
      adw_bin_set_child (self->is_narrow ? self->beside : self->above, NULL);
      adw_bin_set_child (place, self->sidebar);
    }
  /* While the sidebar may still have the focus, so that a listener can move it. */
  g_object_notify_by_pspec (G_OBJECT (self), properties[PROP_SHOW_SIDEBAR]);
  gtk_widget_set_visible (GTK_WIDGET (self->beside), !self->is_narrow && self->is_pinned);
  gtk_widget_set_visible (GTK_WIDGET (self->above), self->is_open);
  gtk_widget_set_visible (self->shade, self->is_open);
}

void
weft_split_view_offer (WeftSplitView *self)
{
  g_return_if_fail (WEFT_IS_SPLIT_VIEW (self));

  self->is_offered = gtk_widget_get_width (GTK_WIDGET (self)) == 0 || self->idle != 0;
  self->is_open |= self->is_narrow && self->is_pinned;
  update (self);
}

void
weft_split_view_dismiss (WeftSplitView *self)
{
  g_return_if_fail (WEFT_IS_SPLIT_VIEW (self));

  self->is_open = FALSE;
  update (self);
}

static gboolean
key_pressed_cb (WeftSplitView *self, guint key)
{
  if (key != GDK_KEY_Escape || !self->is_open)
    return GDK_EVENT_PROPAGATE;
  weft_split_view_dismiss (self);
  return GDK_EVENT_STOP;
}

static void
follow_width_cb (gpointer data)
{
  WeftSplitView *self = data;

  self->idle = 0;
  self->is_narrow = gtk_widget_get_width (GTK_WIDGET (self)) < NARROW_WIDTH;
  self->is_open = self->is_offered && self->is_narrow && self->is_pinned;
  self->is_offered = FALSE;
  update (self);
  gtk_paned_set_position (self->paned, self->sidebar_width);
}

static void
weft_split_view_measure (GtkWidget *widget, GtkOrientation orientation, int for_size, int *minimum,
                         int *natural, int *minimum_baseline, int *natural_baseline)
{
  gtk_widget_measure (WEFT_SPLIT_VIEW (widget)->overlay, orientation, for_size, minimum, natural,
                      NULL, NULL);
}

static void
weft_split_view_size_allocate (GtkWidget *widget, int width, int height, int baseline)
{
  WeftSplitView *self = WEFT_SPLIT_VIEW (widget);

  gtk_widget_allocate (self->overlay, width, height, baseline, NULL);
  /* Widgets cannot be moved while their sizes are given out. */
  if ((width < NARROW_WIDTH) != self->is_narrow && self->idle == 0)
    self->idle = g_idle_add_once (follow_width_cb, self);
  self->is_offered &= self->idle != 0;
}

static void
position_changed_cb (WeftSplitView *self)
{
  if (gtk_widget_get_width (GTK_WIDGET (self)) >= NARROW_WIDTH && !self->is_narrow
      && self->is_pinned)
    self->sidebar_width = gtk_paned_get_position (self->paned);
}

static void
weft_split_view_get_property (GObject *object, guint id, GValue *value, GParamSpec *pspec)
{
  WeftSplitView *self = WEFT_SPLIT_VIEW (object);

  if (id == PROP_SIDEBAR_WIDTH)
    g_value_set_int (value, self->sidebar_width);
  else
    g_value_set_boolean (value, id == PROP_SHOW_SIDEBAR && self->is_narrow ? self->is_open
                                                                           : self->is_pinned);
}

static void
weft_split_view_set_property (GObject *object, guint id, const GValue *value, GParamSpec *pspec)
{
  WeftSplitView *self = WEFT_SPLIT_VIEW (object);

  if (id == PROP_CONTENT)
    gtk_paned_set_end_child (self->paned, g_value_get_object (value));
  else if (id == PROP_SIDEBAR)
    g_set_object (&self->sidebar, g_value_get_object (value));
  else if (id == PROP_SIDEBAR_WIDTH)
    gtk_paned_set_position (self->paned, self->sidebar_width = g_value_get_int (value));
  else if (id == PROP_SHOW_SIDEBAR && self->is_narrow)
    self->is_open = g_value_get_boolean (value);
  else
    {
      self->is_pinned = g_value_get_boolean (value);
      g_object_notify_by_pspec (object, properties[PROP_PINNED]);
    }

  update (self);
  if (id == PROP_SHOW_SIDEBAR && self->is_open)
    gtk_widget_child_focus (self->sidebar, GTK_DIR_TAB_FORWARD);
}

static void
weft_split_view_dispose (GObject *object)
{
  WeftSplitView *self = WEFT_SPLIT_VIEW (object);

  g_clear_handle_id (&self->idle, g_source_remove);
  g_clear_object (&self->sidebar);
  gtk_widget_dispose_template (GTK_WIDGET (self), WEFT_TYPE_SPLIT_VIEW);

  G_OBJECT_CLASS (weft_split_view_parent_class)->dispose (object);
}

static void
weft_split_view_class_init (WeftSplitViewClass *klass)
{
  const GParamFlags writable = G_PARAM_WRITABLE | G_PARAM_STATIC_STRINGS;
  const GParamFlags both = writable | G_PARAM_READABLE;
  GObjectClass *object_class = G_OBJECT_CLASS (klass);
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  object_class->get_property = weft_split_view_get_property;
  object_class->set_property = weft_split_view_set_property;
  object_class->dispose = weft_split_view_dispose;
  widget_class->measure = weft_split_view_measure;
  widget_class->size_allocate = weft_split_view_size_allocate;

  properties[PROP_CONTENT] = g_param_spec_object ("content", NULL, NULL, GTK_TYPE_WIDGET, writable);
  properties[PROP_SIDEBAR] = g_param_spec_object ("sidebar", NULL, NULL, GTK_TYPE_WIDGET, writable);
  properties[PROP_SHOW_SIDEBAR] = g_param_spec_boolean ("show-sidebar", NULL, NULL, TRUE, both);
  properties[PROP_PINNED] = g_param_spec_boolean ("pinned", NULL, NULL, TRUE, both);
  properties[PROP_SIDEBAR_WIDTH] =
      g_param_spec_int ("sidebar-width", NULL, NULL, G_MININT, G_MAXINT, 0, both);
  g_object_class_install_properties (object_class, N_PROPS, properties);

  gtk_widget_class_set_template_from_resource (widget_class,
                                               WEFT_RESOURCE_PATH "/weft-split-view.ui");
  gtk_widget_class_bind_template_child (widget_class, WeftSplitView, overlay);
  gtk_widget_class_bind_template_child (widget_class, WeftSplitView, paned);
  gtk_widget_class_bind_template_child (widget_class, WeftSplitView, beside);
  gtk_widget_class_bind_template_child (widget_class, WeftSplitView, shade);
  gtk_widget_class_bind_template_child (widget_class, WeftSplitView, above);
  gtk_widget_class_bind_template_callback_full (widget_class, "dismiss_cb",
                                                G_CALLBACK (weft_split_view_dismiss));
  gtk_widget_class_bind_template_callback (widget_class, key_pressed_cb);
}

static void
weft_split_view_init (WeftSplitView *self)
{
  self->is_pinned = TRUE;
  gtk_widget_init_template (GTK_WIDGET (self));
  g_signal_connect_object (self->paned, "notify::position", G_CALLBACK (position_changed_cb), self,
                           G_CONNECT_SWAPPED);
}
