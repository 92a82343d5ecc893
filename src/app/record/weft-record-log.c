/* SPDX-License-Identifier: MIT */

#include "app/record/weft-record-log.h"

#include "app/weft-compat.h"
#include "config.h"

#include <glib/gi18n.h>

struct _WeftRecordLog
{
  AdwBin parent_instance;

  /* Template */
  GtkListBox *list;
};

G_DEFINE_FINAL_TYPE (WeftRecordLog, weft_record_log, ADW_TYPE_BIN)

/* `end` may be NULL. */
static GtkListBoxRow *
add_row (WeftRecordLog *self, GtkWidget *start, const char *text, GtkWidget *end)
{
  g_autofree char *valid = g_utf8_make_valid (text, -1);
  GtkBox *box = GTK_BOX (gtk_box_new (GTK_ORIENTATION_HORIZONTAL, 9));
  GtkWidget *row = g_object_new (GTK_TYPE_LIST_BOX_ROW, "child", box, NULL);

  gtk_box_append (box, start);
  gtk_box_append (box, g_object_new (GTK_TYPE_LABEL, "label", valid, "xalign", 0.0, "hexpand", TRUE,
                                     "wrap", TRUE, "wrap-mode", PANGO_WRAP_WORD_CHAR, NULL));
  if (end != NULL)
    gtk_box_append (box, end);
  gtk_list_box_prepend (self->list, row);
  gtk_widget_set_visible (GTK_WIDGET (self), TRUE);
  weft_announce (GTK_WIDGET (self), valid);
  return GTK_LIST_BOX_ROW (row);
}

void
weft_record_log_add_notice (WeftRecordLog *self, const char *text)
{
  GtkWidget *icon;

  g_return_if_fail (WEFT_IS_RECORD_LOG (self));
  g_return_if_fail (text != NULL);

  icon = gtk_image_new_from_icon_name ("dialog-warning-symbolic");
  gtk_widget_add_css_class (icon, "warning");
  gtk_list_box_row_set_activatable (add_row (self, icon, text, NULL), FALSE);
}

void
weft_record_log_add_catch (WeftRecordLog *self, GFile *file, const char *caught)
{
  g_autoptr (GDateTime) now = g_date_time_new_now_local ();
  g_autofree char *time = g_date_time_format (now, "%X");
  g_autofree char *uri = NULL;
  GtkWidget *when, *open;
  GtkActionable *row;

  g_return_if_fail (WEFT_IS_RECORD_LOG (self));
  g_return_if_fail (G_IS_FILE (file));

  uri = g_file_get_uri (file);
  when = gtk_label_new (time);
  gtk_widget_add_css_class (when, "numeric");
  gtk_widget_add_css_class (when, "dim-label");
  open = gtk_label_new (_ ("Open"));
  gtk_widget_add_css_class (open, "accent");
  row = GTK_ACTIONABLE (add_row (self, when, caught != NULL ? caught : _ ("Saved by you"), open));
  gtk_actionable_set_action_target (row, "s", uri);
  gtk_actionable_set_action_name (row, "win.open-recent");
}

void
weft_record_log_clear (WeftRecordLog *self)
{
  g_return_if_fail (WEFT_IS_RECORD_LOG (self));

  for (GtkListBoxRow *row; (row = gtk_list_box_get_row_at_index (self->list, 0)) != NULL;)
    gtk_list_box_remove (self->list, GTK_WIDGET (row));
  gtk_widget_set_visible (GTK_WIDGET (self), FALSE);
}

static void
weft_record_log_class_init (WeftRecordLogClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  gtk_widget_class_set_template_from_resource (widget_class,
                                               WEFT_RESOURCE_PATH "/weft-record-log.ui");
  gtk_widget_class_bind_template_child (widget_class, WeftRecordLog, list);
}

static void
weft_record_log_init (WeftRecordLog *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
}
