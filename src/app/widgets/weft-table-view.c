/* SPDX-License-Identifier: MIT */

#include "app/widgets/weft-table-view.h"

#include "document/weft-refresher.h"

typedef struct
{
  const WeftTable *table;
  WeftSubset *subset;
  GArray *cell_filters;
  guint sort_column;
  gboolean descending;
  WeftTableModel *model;
} Job;

struct _WeftTableView
{
  AdwBin parent_instance;

  WeftTableModelView *rows;
  WeftRefresher refresher;
  const WeftTable *table;
  const char *first_sort;
  gboolean has_columns; /* making them waits for the view to be shown */
  WeftSubset *subset;
  GArray *cell_filters; /* may be NULL */
  gboolean stale;
};

G_DEFINE_FINAL_TYPE (WeftTableView, weft_table_view, ADW_TYPE_BIN)

static guint model_changed_signal;

static gpointer
prepare (gpointer owner)
{
  WeftTableView *self = owner;
  Job job = { self->table, self->subset };

  if (!self->stale || self->subset == NULL || !gtk_widget_get_mapped (GTK_WIDGET (self)))
    return NULL;

  self->stale = FALSE;
  weft_subset_ref (job.subset);
  job.cell_filters = self->cell_filters != NULL ? g_array_ref (self->cell_filters) : NULL;
  job.sort_column = self->first_sort != NULL
                        ? weft_table_model_view_get_sort (self->rows, &job.descending)
                        : WEFT_UNSORTED;
  return g_memdup2 (&job, sizeof job);
}

static void
work (gpointer data, GCancellable *cancellable)
{
  Job *job = data;

  g_auto (WeftFilter) filter = weft_subset_dup_filter (job->subset);

  job->model =
      weft_table_model_collect_matching (job->table, job->subset->trace, &filter, job->cell_filters,
                                         job->sort_column, job->descending, cancellable);
}

static void
set_model (WeftTableView *self, WeftTableModel *model)
{
  weft_table_model_view_set_model (self->rows, model);
  g_signal_emit (self, model_changed_signal, 0);
}

static void
apply (gpointer owner, gpointer data, gboolean outdated)
{
  set_model (owner, ((Job *) data)->model);
  if (!WEFT_TABLE_VIEW (owner)->stale)
    gtk_widget_remove_css_class (owner, "weft-stale");
}

static void
job_free (gpointer data)
{
  Job *job = data;

  g_clear_pointer (&job->model, weft_table_model_unref);

  g_clear_pointer (&job->cell_filters, g_array_unref);
  weft_subset_unref (job->subset);
  g_free (job);
}

static void
invalidate (WeftTableView *self)
{
  self->stale = TRUE;
  gtk_widget_add_css_class (GTK_WIDGET (self), "weft-stale");
  weft_refresher_queue (&self->refresher);
}

void
weft_table_view_show (WeftTableView *self, WeftSubset *subset)
{
  g_return_if_fail (WEFT_IS_TABLE_VIEW (self));

  /* Some tables take seconds, and the new subset should not wait for the old one's. */
  weft_refresher_stop (&self->refresher);
  /* The old rows name threads by their indices in the old trace. */
  if (self->subset != NULL && subset->trace != self->subset->trace)
    set_model (self, NULL);
  weft_set_subset (&self->subset, subset);
  invalidate (self);
}

void
weft_table_view_set_cell_filters (WeftTableView *self, GArray *filters)
{
  g_return_if_fail (WEFT_IS_TABLE_VIEW (self));
  g_return_if_fail (filters != NULL);

  g_array_ref (filters);
  g_clear_pointer (&self->cell_filters, g_array_unref);
  self->cell_filters = filters;
  invalidate (self);
}

void
weft_table_view_set_table (WeftTableView *self, const WeftTable *table, const char *sort_column)
{
  g_return_if_fail (WEFT_IS_TABLE_VIEW (self));
  g_return_if_fail (table != NULL);

  self->table = table;
  self->first_sort = sort_column;
}

static void
map_cb (WeftTableView *self)
{
  if (!self->has_columns)
    weft_table_model_view_set_columns (self->rows, self->table, self->first_sort);
  self->has_columns = TRUE;
  weft_refresher_queue (&self->refresher);
}

WeftTableModelView *
weft_table_view_get_rows (WeftTableView *self)
{
  g_return_val_if_fail (WEFT_IS_TABLE_VIEW (self), NULL);

  return self->rows;
}

static void
weft_table_view_dispose (GObject *object)
{
  WeftTableView *self = WEFT_TABLE_VIEW (object);

  weft_refresher_stop (&self->refresher);
  weft_set_subset (&self->subset, NULL);
  g_clear_pointer (&self->cell_filters, g_array_unref);

  G_OBJECT_CLASS (weft_table_view_parent_class)->dispose (object);
}

static void
weft_table_view_class_init (WeftTableViewClass *klass)
{
  G_OBJECT_CLASS (klass)->dispose = weft_table_view_dispose;

  model_changed_signal = g_signal_new ("model-changed", G_TYPE_FROM_CLASS (klass),
                                       G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL, G_TYPE_NONE, 0);
}

static void
weft_table_view_init (WeftTableView *self)
{
  static const WeftRefresherFuncs funcs = { prepare, work, apply, job_free };

  weft_refresher_init (&self->refresher, &funcs, self);
  self->rows = g_object_new (WEFT_TYPE_TABLE_MODEL_VIEW, NULL);
  adw_bin_set_child (ADW_BIN (self), GTK_WIDGET (self->rows));
  g_signal_connect_swapped (self->rows, "sort-changed", G_CALLBACK (invalidate), self);
  g_signal_connect (self, "map", G_CALLBACK (map_cb), NULL);
}
