/* SPDX-License-Identifier: MIT */

#include "app/panes/weft-domain-page.h"

#include "app/widgets/weft-bar-chart.h"
#include "app/widgets/weft-filter-bar.h"
#include "config.h"
#include "timeline/weft-navigation.h"

struct _WeftDomainPage
{
  AdwBin parent_instance;

  /* Template */
  GtkBox *box;
  WeftTableView *table;

  WeftDocument *document;
};

G_DEFINE_FINAL_TYPE (WeftDomainPage, weft_domain_page, ADW_TYPE_BIN)

static WeftTableModelView *
get_rows (WeftDomainPage *self)
{
  return weft_table_view_get_rows (self->table);
}

static void
follow_selection (WeftDomainPage *self)
{
  const WeftTableModel *model = weft_table_model_view_get_model (get_rows (self));
  const WeftView *view = weft_document_get_view (self->document);
  WeftSubject subject = { WEFT_SUBJECT_NONE };
  WeftRange range;
  WeftSpan span;

  if (model == NULL || model->trace != view->trace || !gtk_widget_get_mapped (GTK_WIDGET (self))
      || !weft_view_get_selected_range (view, &range))
    return;

  subject.time = range.start;
  if (weft_view_get_selected_span (view, &span))
    subject = weft_subject_of_span (&span);
  weft_table_model_view_go_to_row (get_rows (self), weft_table_model_find_row (model, &subject));
}

static void
bar_activated_cb (WeftDomainPage *self, guint64 row)
{
  WeftSubject subject =
      weft_table_model_get_row (weft_table_model_view_get_model (get_rows (self)), row, NULL);

  weft_table_model_view_go_to_row (get_rows (self), row);
  weft_document_show (self->document, &subject);
}

static void
fill_chart_cb (WeftTableView *table, WeftBarChart *chart)
{
  weft_bar_chart_set_model (chart,
                            weft_table_model_view_get_model (weft_table_view_get_rows (table)));
}

static void
add_chart (WeftDomainPage *self, const WeftPanePage *page)
{
  WeftBarChart *chart = weft_bar_chart_new (page);

  g_signal_connect_object (self->table, "model-changed", G_CALLBACK (fill_chart_cb), chart, 0);
  g_signal_connect_object (chart, "row-activated", G_CALLBACK (bar_activated_cb), self,
                           G_CONNECT_SWAPPED);
  gtk_box_prepend (self->box, GTK_WIDGET (chart));
}

static void
filters_changed_cb (WeftFilterBar *bar, WeftTableView *table)
{
  g_autoptr (GArray) filters = weft_filter_bar_dup_filters (bar);

  weft_table_view_set_cell_filters (table, filters);
}

static void
add_filter_bar (WeftDomainPage *self, const WeftPanePage *page)
{
  WeftFilterBar *bar = weft_filter_bar_new (page);

  g_signal_connect_object (bar, "changed", G_CALLBACK (filters_changed_cb), self->table, 0);
  gtk_box_prepend (self->box, GTK_WIDGET (bar));
}

/* Rows in the order of time move with the graph's selection, and move it. */
static void
tie_to_selection (WeftDomainPage *self)
{
  g_signal_connect (self, "map", G_CALLBACK (follow_selection), NULL);
  g_signal_connect_object (self->table, "model-changed", G_CALLBACK (follow_selection), self,
                           G_CONNECT_SWAPPED);
  g_signal_connect_object (self->document, "selection-changed", G_CALLBACK (follow_selection), self,
                           G_CONNECT_SWAPPED);
  g_signal_connect_object (get_rows (self), "row-selected", G_CALLBACK (weft_document_show),
                           self->document, G_CONNECT_SWAPPED);
}

WeftDomainPage *
weft_domain_page_new (const WeftPanePage *page, WeftDocument *document)
{
  WeftDomainPage *self;

  g_return_val_if_fail (page != NULL, NULL);
  g_return_val_if_fail (WEFT_IS_DOCUMENT (document), NULL);

  self = g_object_new (WEFT_TYPE_DOMAIN_PAGE, NULL);
  self->document = document;
  weft_table_view_set_table (self->table, page->table, page->sort_column);

  g_signal_connect_object (get_rows (self), "row-activated", G_CALLBACK (weft_document_show),
                           document, G_CONNECT_SWAPPED);
  if (page->bar_column != NULL)
    add_chart (self, page);
  if (page->level_column != NULL || page->search_columns != NULL)
    add_filter_bar (self, page);
  if (page->sort_column == NULL)
    tie_to_selection (self);
  return self;
}

WeftTableView *
weft_domain_page_get_table (WeftDomainPage *self)
{
  g_return_val_if_fail (WEFT_IS_DOMAIN_PAGE (self), NULL);

  return self->table;
}

static void
weft_domain_page_class_init (WeftDomainPageClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  g_type_ensure (WEFT_TYPE_TABLE_VIEW);
  gtk_widget_class_set_template_from_resource (widget_class,
                                               WEFT_RESOURCE_PATH "/weft-domain-page.ui");
  gtk_widget_class_bind_template_child (widget_class, WeftDomainPage, box);
  gtk_widget_class_bind_template_child (widget_class, WeftDomainPage, table);
}

static void
weft_domain_page_init (WeftDomainPage *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
}
