/* SPDX-License-Identifier: MIT */

#include "app/panes/weft-summary-page.h"

#include "config.h"

#include <glib/gi18n.h>

struct _WeftSummaryPage
{
  AdwBin parent_instance;

  /* Template */
  GtkLabel *headline;
  WeftResidencyChart *chart;
  WeftTableView *table;

  WeftSummaryPageInfo info;
  gboolean is_for_threads;
};

G_DEFINE_FINAL_TYPE (WeftSummaryPage, weft_summary_page, ADW_TYPE_BIN)

static char *
dup_headline (WeftSummaryPage *self, const WeftTableModel *model)
{
  const char *caveat =
      model->table.get_caveat != NULL ? model->table.get_caveat (model->trace) : NULL;
  g_autofree char *own =
      model->n_rows > 0 && self->info.dup_headline != NULL ? self->info.dup_headline (model) : NULL;

  if (caveat == NULL && self->is_for_threads && self->info.for_threads != NULL)
    return g_strdup (_ (self->info.for_threads));
  if (caveat != NULL)
    return g_strjoin (". ", caveat, own, NULL);
  if (model->n_rows > 0)
    return g_steal_pointer (&own);
  return g_strdup (self->info.if_empty != NULL
                       ? _ (self->info.if_empty)
                       : _ ("There is nothing of this kind in the selection"));
}

static void
model_changed_cb (WeftSummaryPage *self)
{
  const WeftTableModel *model =
      weft_table_model_view_get_model (weft_table_view_get_rows (self->table));
  g_autofree char *headline = model != NULL ? dup_headline (self, model) : NULL;

  gtk_label_set_text (self->headline, headline != NULL ? headline : "");
  gtk_widget_set_tooltip_text (GTK_WIDGET (self->headline), headline);
  gtk_widget_set_visible (GTK_WIDGET (self->headline), headline != NULL);
  if (self->info.chart == NULL)
    return;
  weft_residency_chart_show (self->chart, self->info.chart, model);
  gtk_widget_set_visible (GTK_WIDGET (self->chart), model != NULL && model->n_rows > 0);
}

WeftSummaryPage *
weft_summary_page_add (GtkStack *stack, const WeftSummaryPageInfo *info, WeftDocument *document)
{
  WeftSummaryPage *self;

  g_return_val_if_fail (GTK_IS_STACK (stack), NULL);
  g_return_val_if_fail (WEFT_IS_DOCUMENT (document), NULL);

  self = g_object_new (WEFT_TYPE_SUMMARY_PAGE, NULL);
  self->info = *info;
  weft_table_view_set_table (self->table, info->table, info->sort_column);
  g_signal_connect_object (weft_table_view_get_rows (self->table), "row-activated",
                           G_CALLBACK (info->show != NULL ? info->show : weft_document_show),
                           document, G_CONNECT_SWAPPED);
  g_signal_connect_object (self->chart, "activated", G_CALLBACK (weft_document_show), document,
                           G_CONNECT_SWAPPED);
  gtk_stack_add_titled (stack, GTK_WIDGET (self), info->table->name, _ (info->title));
  return self;
}

void
weft_summary_page_show (WeftSummaryPage *self, WeftSubset *subset)
{
  g_return_if_fail (WEFT_IS_SUMMARY_PAGE (self));

  self->is_for_threads = subset->thread != WEFT_NO_THREAD || subset->process != WEFT_NO_PROCESS
                         || subset->search != NULL;
  weft_table_view_show (self->table, subset);
}

WeftTableView *
weft_summary_page_get_table (WeftSummaryPage *self)
{
  g_return_val_if_fail (WEFT_IS_SUMMARY_PAGE (self), NULL);

  return self->table;
}

static void
weft_summary_page_class_init (WeftSummaryPageClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  g_type_ensure (WEFT_TYPE_RESIDENCY_CHART);
  g_type_ensure (WEFT_TYPE_TABLE_VIEW);
  gtk_widget_class_set_template_from_resource (widget_class,
                                               WEFT_RESOURCE_PATH "/weft-summary-page.ui");
  gtk_widget_class_bind_template_child (widget_class, WeftSummaryPage, headline);
  gtk_widget_class_bind_template_child (widget_class, WeftSummaryPage, chart);
  gtk_widget_class_bind_template_child (widget_class, WeftSummaryPage, table);
  gtk_widget_class_bind_template_callback (widget_class, model_changed_cb);
}

static void
weft_summary_page_init (WeftSummaryPage *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
}
