/* SPDX-License-Identifier: MIT */

#include "app/window/weft-welcome.h"

#include "app/window/weft-recent.h"
#include "config.h"

#define MOST_RECENT 3

struct _WeftWelcome
{
  AdwBin parent_instance;

  AdwStatusPage *status;
  AdwPreferencesGroup *recent;
};

G_DEFINE_FINAL_TYPE (WeftWelcome, weft_welcome, ADW_TYPE_BIN)

static void
list_recent (WeftWelcome *self)
{
  g_autoptr (GMenuModel) menu = weft_recent_menu_new ();

  for (int i = 0; i < MIN (g_menu_model_get_n_items (menu), MOST_RECENT); i++)
    {
      g_autoptr (GVariant) uri =
          g_menu_model_get_item_attribute_value (menu, i, G_MENU_ATTRIBUTE_TARGET, NULL);
      g_autofree char *label = NULL;
      GtkWidget *row = g_object_new (ADW_TYPE_ACTION_ROW, "use-markup", FALSE, "use-underline",
                                     TRUE, "activatable", TRUE, "action-target", uri, NULL);

      g_menu_model_get_item_attribute (menu, i, G_MENU_ATTRIBUTE_LABEL, "s", &label);
      g_object_set (row, "title", label, "action-name", "win.open-recent", NULL);
      adw_preferences_group_add (self->recent, row);
    }
  gtk_widget_set_visible (GTK_WIDGET (self->recent), g_menu_model_get_n_items (menu) > 0);
}

static void
weft_welcome_class_init (WeftWelcomeClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  gtk_widget_class_set_template_from_resource (widget_class, WEFT_RESOURCE_PATH "/weft-welcome.ui");
  gtk_widget_class_bind_template_child (widget_class, WeftWelcome, status);
  gtk_widget_class_bind_template_child (widget_class, WeftWelcome, recent);
}

static void
weft_welcome_init (WeftWelcome *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
  adw_status_page_set_icon_name (self->status, WEFT_APP_ID);
  list_recent (self);
}
