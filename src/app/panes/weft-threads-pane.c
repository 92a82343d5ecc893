/* SPDX-License-Identifier: MIT */

#include "app/panes/weft-threads-pane.h"

#include "app/widgets/weft-table-view.h"
#include "config.h"

struct _WeftThreadsPane
{
  AdwBin parent_instance;

  /* Template */
  WeftTableView *table;

  WeftDocument *document;
  WeftThreadId thread; /* the subset's, until its row is selected. A new order starts at the top */
  gboolean is_choosing;
};

static void pane_init (WeftPaneInterface *iface);

G_DEFINE_FINAL_TYPE_WITH_CODE (WeftThreadsPane, weft_threads_pane, ADW_TYPE_BIN,
                               G_IMPLEMENT_INTERFACE (WEFT_TYPE_PANE, pane_init))

static WeftTableModelView *
get_rows (WeftPane *pane)
{
  return weft_table_view_get_rows (WEFT_THREADS_PANE (pane)->table);
}

static void
model_changed_cb (WeftThreadsPane *self)
{
  WeftTableModelView *rows = get_rows (WEFT_PANE (self));
  const WeftTableModel *model = weft_table_model_view_get_model (rows);

  for (guint64 row = 0; self->thread != WEFT_NO_THREAD && model != NULL && row < model->n_rows;
       row++)
    if (weft_table_model_get_row (model, row, NULL).track.index == self->thread)
      {
        self->thread = WEFT_NO_THREAD;
        weft_table_model_view_go_to_row (rows, row);
      }
}

static void
row_activated_cb (WeftThreadsPane *self, const WeftSubject *subject)
{
  WeftThreadId thread = subject->track.index;

  weft_document_show (self->document, subject);
  /* The rows stay as they are, unless they were those of one CPU. */
  self->is_choosing = weft_document_get_subset (self->document)->cpu == WEFT_NO_CPU;
  weft_document_choose_thread (self->document, thread);
  self->is_choosing = FALSE;
}

GtkWidget *
weft_threads_pane_new (WeftDocument *document)
{
  WeftThreadsPane *self;

  g_return_val_if_fail (WEFT_IS_DOCUMENT (document), NULL);

  self = g_object_new (WEFT_TYPE_THREADS_PANE, NULL);
  self->document = document;
  return GTK_WIDGET (self);
}

static void
show_subset (WeftPane *pane, WeftSubset *subset)
{
  WeftThreadsPane *self = WEFT_THREADS_PANE (pane);
  g_autoptr (WeftSubset) others = weft_subset_with_thread (subset, WEFT_NO_THREAD);

  self->thread = self->is_choosing ? WEFT_NO_THREAD : subset->thread;
  if (!self->is_choosing)
    weft_table_view_show (self->table, others);
}

static void
pane_init (WeftPaneInterface *iface)
{
  iface->get_rows = get_rows;
  iface->show_subset = show_subset;
}

static void
weft_threads_pane_class_init (WeftThreadsPaneClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  g_type_ensure (WEFT_TYPE_TABLE_VIEW);
  gtk_widget_class_set_template_from_resource (widget_class,
                                               WEFT_RESOURCE_PATH "/weft-threads-pane.ui");
  gtk_widget_class_bind_template_child (widget_class, WeftThreadsPane, table);
  gtk_widget_class_bind_template_callback (widget_class, model_changed_cb);
}

static void
weft_threads_pane_init (WeftThreadsPane *self)
{
  self->thread = WEFT_NO_THREAD;
  gtk_widget_init_template (GTK_WIDGET (self));
  weft_table_view_set_table (self->table, &weft_threads_table, "running_ns");
  g_signal_connect_swapped (get_rows (WEFT_PANE (self)), "row-activated",
                            G_CALLBACK (row_activated_cb), self);
}
