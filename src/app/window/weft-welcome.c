/* SPDX-License-Identifier: MIT */

#include "app/window/weft-welcome.h"

#include "app/window/weft-recent.h"
#include "config.h"

#include <glib/gi18n.h>

#define MOST_RECENT 3

struct _WeftWelcome
{
  AdwBin parent_instance;

  AdwStatusPage *status;
  AdwPreferencesGroup *recent;
  AdwPreferencesGroup *recipes;
};

G_DEFINE_FINAL_TYPE (WeftWelcome, weft_welcome, ADW_TYPE_BIN)

static const struct
{
  const char *title;
  const char *command;
} recipes[] = {
  { N_ ("With trace-cmd"), "sudo trace-cmd record -i -e sched -e task -e irq -e irq_vectors -e "
                           "timer -e block -e power sleep 5" },
  { N_ ("With nothing but the kernel"),
    "sudo sh -c 'i=/sys/kernel/tracing/instances/weft; mkdir $i; echo 1 > $i/options/record-tgid; "
    "for e in sched task irq irq_vectors timer block power; do echo 1 > $i/events/$e/enable; done; "
    "timeout 5 cat $i/trace_pipe; rmdir $i' > trace.txt" },
  { N_ ("On Android"),
    "adb shell perfetto -t 5s -b 64mb -o /data/misc/perfetto-traces/trace sched irq freq idle gfx "
    "view timer/hrtimer_expire_entry timer/hrtimer_expire_exit block/block_rq_issue "
    "block/block_rq_complete && adb pull /data/misc/perfetto-traces/trace" },
};

static void
copy_cb (GtkWidget *widget, const char *action, GVariant *command)
{
  gdk_clipboard_set_text (gtk_widget_get_clipboard (widget), g_variant_get_string (command, NULL));
}

static GtkWidget *
create_row (const char *title, const char *command)
{
  g_autofree char *markup = g_markup_printf_escaped ("<tt>%s</tt>", command);
  GtkWidget *row = g_object_new (ADW_TYPE_ACTION_ROW, "title", title, "subtitle", markup, NULL);
  GtkWidget *button =
      g_object_new (GTK_TYPE_BUTTON, "icon-name", "edit-copy-symbolic", "tooltip-text",
                    _ ("Copy the Command"), "valign", GTK_ALIGN_CENTER, "has-frame", FALSE, NULL);

  gtk_actionable_set_action_target (GTK_ACTIONABLE (button), "s", command);
  gtk_actionable_set_action_name (GTK_ACTIONABLE (button), "welcome.copy");
  adw_action_row_add_suffix (ADW_ACTION_ROW (row), button);
  return row;
}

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
  gtk_widget_class_bind_template_child (widget_class, WeftWelcome, recipes);
  gtk_widget_class_bind_template_child (widget_class, WeftWelcome, status);
  gtk_widget_class_bind_template_child (widget_class, WeftWelcome, recent);
  gtk_widget_class_install_action (widget_class, "welcome.copy", "s", copy_cb);
}

static void
weft_welcome_init (WeftWelcome *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
  adw_status_page_set_icon_name (self->status, WEFT_APP_ID);
  list_recent (self);
  for (gsize i = 0; i < G_N_ELEMENTS (recipes); i++)
    adw_preferences_group_add (self->recipes,
                               create_row (_ (recipes[i].title), recipes[i].command));
}
