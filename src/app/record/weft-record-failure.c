/* SPDX-License-Identifier: MIT */

#include "app/record/weft-record-failure.h"

#include "app/weft-compat.h"
#include "config.h"
#include "record/weft-record-error.h"

#include <glib/gi18n.h>

#define WEFT_TYPE_COMMAND_BOX (weft_command_box_get_type ())
G_DECLARE_FINAL_TYPE (WeftCommandBox, weft_command_box, WEFT, COMMAND_BOX, GtkBox)

struct _WeftCommandBox
{
  GtkBox parent_instance;

  /* Template */
  GtkLabel *command;
  GtkButton *copy;
};

G_DEFINE_FINAL_TYPE (WeftCommandBox, weft_command_box, GTK_TYPE_BOX)

static void
copy_cb (GtkWidget *widget, const char *action, GVariant *parameter)
{
  WeftCommandBox *self = WEFT_COMMAND_BOX (widget);

  gdk_clipboard_set_text (gtk_widget_get_clipboard (widget), gtk_label_get_text (self->command));
  gtk_button_set_icon_name (self->copy, "object-select-symbolic");
  weft_announce (widget, _ ("The command was copied"));
}

static void
weft_command_box_class_init (WeftCommandBoxClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  gtk_widget_class_install_action (widget_class, "command.copy", NULL, copy_cb);
  gtk_widget_class_set_template_from_resource (widget_class,
                                               WEFT_RESOURCE_PATH "/weft-command-box.ui");
  gtk_widget_class_bind_template_child (widget_class, WeftCommandBox, command);
  gtk_widget_class_bind_template_child (widget_class, WeftCommandBox, copy);
}

static void
weft_command_box_init (WeftCommandBox *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
}

void
weft_show_record_failure (GtkWidget *parent, const char *heading, const GError *error)
{
  g_autofree char *body = NULL;
  WeftCommandBox *box = NULL;
  char *last_line;

  g_return_if_fail (GTK_IS_WIDGET (parent));
  g_return_if_fail (error != NULL);

  body = g_strchomp (g_utf8_make_valid (error->message, -1));
  last_line = strrchr (body, '\n');
  if (g_error_matches (error, WEFT_RECORD_ERROR, WEFT_RECORD_ERROR_SANDBOX) && last_line != NULL)
    {
      *last_line = '\0';
      box = g_object_new (WEFT_TYPE_COMMAND_BOX, NULL);
      gtk_label_set_text (box->command, g_strchug (last_line + 1));
    }
  g_object_set (weft_show_message (parent, heading, g_strchomp (body),
                                   (const char *[]){ "close", _ ("_Close"), NULL }),
                "extra-child", box, NULL);
}
