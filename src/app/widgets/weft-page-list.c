/* SPDX-License-Identifier: MIT */

#include "app/widgets/weft-page-list.h"

struct _WeftPageList
{
  AdwBin parent_instance;
};

G_DEFINE_FINAL_TYPE (WeftPageList, weft_page_list, ADW_TYPE_BIN)

static gboolean
weft_page_list_focus (GtkWidget *widget, GtkDirectionType direction)
{
  if ((direction == GTK_DIR_TAB_FORWARD || direction == GTK_DIR_TAB_BACKWARD)
      && gtk_widget_get_focus_child (widget) != NULL)
    return FALSE;
  return GTK_WIDGET_CLASS (weft_page_list_parent_class)->focus (widget, direction);
}

static void
weft_page_list_class_init (WeftPageListClass *klass)
{
  GTK_WIDGET_CLASS (klass)->focus = weft_page_list_focus;
  gtk_widget_class_set_css_name (GTK_WIDGET_CLASS (klass), "weft-page-list");
}

static void
weft_page_list_init (WeftPageList *self)
{
}
