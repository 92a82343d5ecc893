/* SPDX-License-Identifier: MIT */

#include "app/panes/weft-pane-switcher.h"

#include "config.h"

#include <glib/gi18n.h>

#define GAP 12

struct _WeftPaneSwitcher
{
  GtkWidget parent_instance;

  /* Template */
  GtkWidget *groups;
  GtkWidget *tabs; /* a button for each type */
  GtkWidget *menu_button;
};

G_DEFINE_FINAL_TYPE (WeftPaneSwitcher, weft_pane_switcher, GTK_TYPE_WIDGET)

void
weft_pane_switcher_show (WeftPaneSwitcher *self, const WeftPaneType *chosen, guint64 offered)
{
  g_autoptr (GMenu) menu = g_menu_new ();
  const WeftPaneType *type = weft_list_pane_types ();

  g_return_if_fail (WEFT_IS_PANE_SWITCHER (self));

  for (GtkWidget *tab = gtk_widget_get_first_child (self->tabs); tab != NULL;
       tab = gtk_widget_get_next_sibling (tab), type++, offered >>= 1)
    {
      g_autofree char *action = g_strconcat ("panes.show::", type->name, NULL);

      gtk_widget_set_visible (tab, offered & 1 && type->group == chosen->group);
      if (gtk_widget_get_visible (tab))
        g_menu_append (menu, _ (type->title), action);
    }
  gtk_menu_button_set_label (GTK_MENU_BUTTON (self->menu_button), _ (chosen->title));
  /* The menu may be open, since it is what chose the pane. */
  if (!gtk_menu_button_get_popover (GTK_MENU_BUTTON (self->menu_button))
      || !gtk_widget_get_visible (
          GTK_WIDGET (gtk_menu_button_get_popover (GTK_MENU_BUTTON (self->menu_button)))))
    gtk_menu_button_set_menu_model (GTK_MENU_BUTTON (self->menu_button), G_MENU_MODEL (menu));
  gtk_widget_set_visible (self->tabs, chosen->group >= WEFT_PANES_SUMMARY);
  gtk_widget_set_visible (self->menu_button, chosen->group >= WEFT_PANES_SUMMARY);
}

static int
measure (GtkWidget *child, GtkOrientation orientation)
{
  int natural;

  gtk_widget_measure (child, orientation, -1, NULL, &natural, NULL, NULL);
  return natural;
}

static void
weft_pane_switcher_measure (GtkWidget *widget, GtkOrientation orientation, int for_size,
                            int *minimum, int *natural, int *minimum_baseline,
                            int *natural_baseline)
{
  WeftPaneSwitcher *self = WEFT_PANE_SWITCHER (widget);
  int groups = measure (self->groups, orientation), menu = measure (self->menu_button, orientation);
  int more = MAX (menu, measure (self->tabs, orientation));

  *minimum = orientation == GTK_ORIENTATION_VERTICAL ? MAX (groups, more) : groups + GAP + menu;
  *natural = orientation == GTK_ORIENTATION_VERTICAL ? *minimum : groups + GAP + more;
}

static void
place (GtkWidget *parent, GtkWidget *child, int x, int height)
{
  int width = measure (child, GTK_ORIENTATION_HORIZONTAL);

  if (gtk_widget_get_direction (parent) == GTK_TEXT_DIR_RTL)
    x = gtk_widget_get_width (parent) - x - width;
  if (gtk_widget_get_visible (child))
    gtk_widget_size_allocate (child, &(GtkAllocation){ x, 0, width, height }, -1);
}

static void
weft_pane_switcher_size_allocate (GtkWidget *widget, int width, int height, int baseline)
{
  WeftPaneSwitcher *self = WEFT_PANE_SWITCHER (widget);
  int x = measure (self->groups, GTK_ORIENTATION_HORIZONTAL) + GAP;
  gboolean fits = x + measure (self->tabs, GTK_ORIENTATION_HORIZONTAL) <= width;

  gtk_widget_set_child_visible (self->tabs, fits);
  gtk_widget_set_child_visible (self->menu_button, !fits);
  place (widget, self->groups, 0, height);
  place (widget, fits ? self->tabs : self->menu_button, x, height);
}

static void
weft_pane_switcher_dispose (GObject *object)
{
  gtk_widget_dispose_template (GTK_WIDGET (object), WEFT_TYPE_PANE_SWITCHER);

  G_OBJECT_CLASS (weft_pane_switcher_parent_class)->dispose (object);
}

static void
weft_pane_switcher_class_init (WeftPaneSwitcherClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->dispose = weft_pane_switcher_dispose;
  widget_class->measure = weft_pane_switcher_measure;
  widget_class->size_allocate = weft_pane_switcher_size_allocate;

  gtk_widget_class_set_css_name (widget_class, "weft-pane-switcher");
  gtk_widget_class_set_template_from_resource (widget_class,
                                               WEFT_RESOURCE_PATH "/weft-pane-switcher.ui");
  gtk_widget_class_bind_template_child (widget_class, WeftPaneSwitcher, groups);
  gtk_widget_class_bind_template_child (widget_class, WeftPaneSwitcher, tabs);
  gtk_widget_class_bind_template_child (widget_class, WeftPaneSwitcher, menu_button);
}

static GtkWidget *
add_button (GtkWidget *box, const char *label, const char *action, GVariant *target)
{
  GtkWidget *button = g_object_new (GTK_TYPE_TOGGLE_BUTTON, "label", label, "action-target", target,
                                    "action-name", action, "focus-on-click", FALSE, NULL);

  gtk_box_append (GTK_BOX (box), button);
  return button;
}

static void
weft_pane_switcher_init (WeftPaneSwitcher *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
  for (WeftPaneGroup group = 0; group < WEFT_N_PANE_GROUPS; group++)
    add_button (self->groups, weft_pane_group_get_title (group), "panes.group",
                g_variant_new_uint32 (group));
  for (const WeftPaneType *type = weft_list_pane_types (); type->name != NULL; type++)
    gtk_widget_add_css_class (
        add_button (self->tabs, _ (type->title), "panes.show", g_variant_new_string (type->name)),
        "flat");
}
