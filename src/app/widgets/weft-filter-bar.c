/* SPDX-License-Identifier: MIT */

#include "app/widgets/weft-filter-bar.h"

#include "config.h"

#include <glib/gi18n.h>

struct _WeftFilterBar
{
  AdwBin parent_instance;

  /* Template */
  GtkBox *box;
  GtkDropDown *level_list;
  GtkStringList *level_names;

  const WeftPanePage *page;
};

G_DEFINE_FINAL_TYPE (WeftFilterBar, weft_filter_bar, ADW_TYPE_BIN)

static guint changed_signal;

static void
changed_cb (WeftFilterBar *self)
{
  g_signal_emit (self, changed_signal, 0);
}

static void
add_entry (WeftFilterBar *self, const char *column)
{
  const WeftTable *table = self->page->table;
  const char *title = _ (table->columns[weft_table_find_column (table, column)].title);
  GtkWidget *entry = g_object_new (GTK_TYPE_SEARCH_ENTRY, "placeholder-text", title, NULL);

  gtk_accessible_update_property (GTK_ACCESSIBLE (entry), GTK_ACCESSIBLE_PROPERTY_LABEL, title, -1);
  g_signal_connect_object (entry, "search-changed", G_CALLBACK (changed_cb), self,
                           G_CONNECT_SWAPPED);
  gtk_box_append (self->box, entry);
}

WeftFilterBar *
weft_filter_bar_new (const WeftPanePage *page)
{
  WeftFilterBar *self;

  g_return_val_if_fail (page != NULL, NULL);

  self = g_object_new (WEFT_TYPE_FILTER_BAR, NULL);
  self->page = page;
  gtk_widget_set_visible (GTK_WIDGET (self->level_list), page->level_column != NULL);
  /* "All Levels" stands for the lowest, and also keeps the rows that have none. */
  if (page->level_column != NULL)
    WEFT_FOREACH (level, page->levels + 1)
      gtk_string_list_take (self->level_names, g_strdup_printf (_ ("At least “%s”"), level));
  if (page->search_columns != NULL)
    WEFT_FOREACH (column, page->search_columns)
      add_entry (self, column);
  return self;
}

GArray *
weft_filter_bar_dup_filters (WeftFilterBar *self)
{
  GArray *filters;
  GtkWidget *entry;
  guint level;

  g_return_val_if_fail (WEFT_IS_FILTER_BAR (self), NULL);

  filters = weft_cell_filters_new ();
  level = gtk_drop_down_get_selected (self->level_list);
  if (level > 0 && level != GTK_INVALID_LIST_POSITION)
    g_array_append_vals (
        filters,
        &(WeftCellFilter){ weft_table_find_column (self->page->table, self->page->level_column),
                           .one_of = self->page->levels + level },
        1);

  entry = GTK_WIDGET (self->level_list);
  for (guint i = 0; (entry = gtk_widget_get_next_sibling (entry)) != NULL; i++)
    if (*gtk_editable_get_text (GTK_EDITABLE (entry)) != '\0')
      g_array_append_vals (
          filters,
          &(WeftCellFilter){
              weft_table_find_column (self->page->table, self->page->search_columns[i]),
              .part = g_utf8_casefold (gtk_editable_get_text (GTK_EDITABLE (entry)), -1) },
          1);
  return filters;
}

static void
weft_filter_bar_class_init (WeftFilterBarClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  changed_signal = g_signal_new ("changed", G_TYPE_FROM_CLASS (klass), G_SIGNAL_RUN_LAST, 0, NULL,
                                 NULL, NULL, G_TYPE_NONE, 0);

  gtk_widget_class_set_template_from_resource (widget_class,
                                               WEFT_RESOURCE_PATH "/weft-filter-bar.ui");
  gtk_widget_class_bind_template_child (widget_class, WeftFilterBar, box);
  gtk_widget_class_bind_template_child (widget_class, WeftFilterBar, level_list);
  gtk_widget_class_bind_template_child (widget_class, WeftFilterBar, level_names);
  gtk_widget_class_bind_template_callback (widget_class, changed_cb);
}

static void
weft_filter_bar_init (WeftFilterBar *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
}
