/* SPDX-License-Identifier: MIT */

#include "app/widgets/weft-table-view.h"

#include "analysis/weft-search.h"
#include "document/weft-refresher.h"

typedef struct
{
  const WeftTable *table;
  WeftTrace *trace;
  WeftFilter filter;
  char *search;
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
  const char *first_sort; /* until the columns are made, which waits for the view to be shown */
  WeftTrace *trace;
  WeftRange range;
  char *search;
  gboolean stale;
};

G_DEFINE_FINAL_TYPE (WeftTableView, weft_table_view, ADW_TYPE_BIN)

static gpointer
prepare (gpointer owner)
{
  WeftTableView *self = owner;
  Job job = { self->table, self->trace, { .range = self->range } };

  if (!self->stale || self->trace == NULL || !gtk_widget_get_mapped (GTK_WIDGET (self)))
    return NULL;

  self->stale = FALSE;
  weft_trace_ref (job.trace);
  job.search = g_strdup (self->search);
  job.sort_column = weft_table_model_view_get_sort (self->rows, &job.descending);
  return g_memdup2 (&job, sizeof job);
}

static void
work (gpointer data, GCancellable *cancellable)
{
  Job *job = data;

  if (job->search != NULL && *job->search != '\0')
    {
      job->filter.threads = g_hash_table_new (NULL, NULL);
      for (WeftThreadId thread = 0; thread < weft_trace_count_threads (job->trace); thread++)
        if (weft_thread_matches (job->trace, thread, job->search))
          g_hash_table_add (job->filter.threads, GUINT_TO_POINTER (thread));
    }
  job->model = weft_table_model_collect (job->table, job->trace, &job->filter, job->sort_column,
                                         job->descending, cancellable);
}

static void
apply (gpointer owner, gpointer data, gboolean outdated)
{
  weft_table_model_view_set_model (WEFT_TABLE_VIEW (owner)->rows, ((Job *) data)->model);
}

static void
job_free (gpointer data)
{
  Job *job = data;

  g_clear_pointer (&job->model, weft_table_model_unref);
  weft_filter_clear (&job->filter);
  g_free (job->search);
  weft_trace_unref (job->trace);
  g_free (job);
}

static void
invalidate (WeftTableView *self)
{
  self->stale = TRUE;
  weft_refresher_queue (&self->refresher);
}

void
weft_table_view_show (WeftTableView *self, WeftTrace *trace, WeftRange range)
{
  g_return_if_fail (WEFT_IS_TABLE_VIEW (self));

  /* The old rows name threads by their indices in the old trace. */
  if (trace != self->trace)
    {
      weft_refresher_stop (&self->refresher);
      weft_table_model_view_set_model (self->rows, NULL);
    }
  weft_set_trace (&self->trace, trace);
  self->range = range;
  invalidate (self);
}

void
weft_table_view_set_search (WeftTableView *self, const char *search)
{
  g_return_if_fail (WEFT_IS_TABLE_VIEW (self));

  g_free (self->search);
  self->search = g_strdup (search);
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
  if (self->first_sort != NULL)
    weft_table_model_view_set_columns (self->rows, self->table,
                                       g_steal_pointer (&self->first_sort));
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
  weft_set_trace (&self->trace, NULL);
  g_clear_pointer (&self->search, g_free);

  G_OBJECT_CLASS (weft_table_view_parent_class)->dispose (object);
}

static void
weft_table_view_class_init (WeftTableViewClass *klass)
{
  G_OBJECT_CLASS (klass)->dispose = weft_table_view_dispose;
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
