/* SPDX-License-Identifier: MIT */

#include "app/panes/weft-function-list.h"

#include "analysis/flame/weft-function-totals.h"
#include "config.h"
#include "document/weft-refresher.h"
#include "query/weft-function-model.h"

#include <glib/gi18n.h>

typedef struct
{
  WeftFlame *flame;
  char *search;
  guint sort_column; /* WEFT_UNSORTED if the columns are not set yet */
  gboolean descending;

  guint8 *found;
  double share;
  WeftTableModel *sorted;
} Job;

struct _WeftFunctionList
{
  AdwBin parent_instance;

  /* Template */
  GtkLabel *matches;
  WeftTableModelView *rows;

  WeftFlameView *view;
  GtkEditable *search;
  WeftRefresher refresher;
  WeftFlame *flame;

  gboolean is_time, has_baseline; /* what the columns are for */
  gboolean has_new_columns;
};

G_DEFINE_FINAL_TYPE (WeftFunctionList, weft_function_list, ADW_TYPE_BIN)

static gpointer
prepare (gpointer owner)
{
  WeftFunctionList *self = owner;
  Job job = { .sort_column = WEFT_UNSORTED };

  if (self->flame == NULL)
    return NULL;
  job.flame = weft_flame_ref (self->flame);
  job.search = g_strstrip (g_strdup (gtk_editable_get_text (self->search)));
  if (!self->has_new_columns)
    job.sort_column = weft_table_model_view_get_sort (self->rows, &job.descending);
  return g_memdup2 (&job, sizeof job);
}

static void
work (gpointer data, GCancellable *cancellable)
{
  Job *job = data;
  g_autoptr (WeftTableModel) all = NULL;

  if (*job->search != '\0')
    job->found = weft_call_tree_search (job->flame->tree, job->search, &job->share);
  all = weft_function_model_new (job->flame, job->found);
  job->sorted = weft_table_model_collect (&all->table, job->flame->trace, &WEFT_FILTER_ALL,
                                          job->sort_column, job->descending, cancellable);
}

static void
apply (gpointer owner, gpointer data, gboolean outdated)
{
  WeftFunctionList *self = owner;
  Job *job = data;
  g_autofree char *matches =
      g_strdup_printf (_ ("The matches have %.1f %% of all"), 100 * job->share);

  if (self->has_new_columns)
    weft_table_model_view_set_columns (
        self->rows, &job->sorted->table,
        weft_call_tree_has_baseline (job->flame->tree) ? "self_change" : "self");
  self->has_new_columns = FALSE;
  weft_table_model_view_set_model (self->rows, job->sorted);
  gtk_label_set_text (self->matches, matches);
  gtk_widget_set_visible (GTK_WIDGET (self->matches), job->found != NULL);
  weft_flame_view_highlight (self->view, g_steal_pointer (&job->found));
}

static void
job_free (gpointer data)
{
  Job *job = data;

  g_clear_pointer (&job->sorted, weft_table_model_unref);

  g_free (job->found);
  g_free (job->search);
  weft_flame_unref (job->flame);
  g_free (job);
}

static void
update_cb (WeftFunctionList *self)
{
  weft_refresher_stop (&self->refresher);
  weft_refresher_queue (&self->refresher);
}

static void
row_selected_cb (WeftFunctionList *self, const WeftSubject *subject)
{
  guint8 *found = g_new0 (guint8, weft_call_tree_count_functions (self->flame->tree));

  found[subject->index] = TRUE;
  weft_flame_view_highlight (self->view, found);
}

static void
row_activated_cb (WeftFunctionList *self, const WeftSubject *subject)
{
  const WeftCallTree *tree = self->flame->tree;
  guint32 heaviest = WEFT_ROOT_NODE;
  double most = 0;

  for (guint32 i = 1; i < weft_call_tree_count_nodes (tree); i++)
    if (weft_call_tree_get_node (tree, i)->function == subject->index
        && weft_call_tree_get_node (tree, i)->weight.total > most)
      most = weft_call_tree_get_node (tree, heaviest = i)->weight.total;
  weft_flame_view_highlight (self->view, NULL);
  weft_flame_view_zoom (self->view, heaviest);
}

void
weft_function_list_connect (WeftFunctionList *self, WeftFlameView *view, GtkEditable *search)
{
  g_return_if_fail (WEFT_IS_FUNCTION_LIST (self));

  self->view = view;
  self->search = search;
  g_signal_connect_object (search, "search-changed", G_CALLBACK (update_cb), self,
                           G_CONNECT_SWAPPED);
}

void
weft_function_list_set_flame (WeftFunctionList *self, WeftFlame *flame)
{
  g_return_if_fail (WEFT_IS_FUNCTION_LIST (self));

  if (flame != NULL)
    {
      gboolean has_baseline = weft_call_tree_has_baseline (flame->tree);

      self->has_new_columns |=
          flame->is_time != self->is_time || has_baseline != self->has_baseline;
      self->is_time = flame->is_time;
      self->has_baseline = has_baseline;
    }
  else
    gtk_widget_set_visible (GTK_WIDGET (self->matches), FALSE);
  /* The old rows have the numbers of the old functions. */
  weft_table_model_view_set_model (self->rows, NULL);
  g_clear_pointer (&self->flame, weft_flame_unref);
  self->flame = flame != NULL ? weft_flame_ref (flame) : NULL;
  update_cb (self);
}

WeftTableModelView *
weft_function_list_get_rows (WeftFunctionList *self)
{
  g_return_val_if_fail (WEFT_IS_FUNCTION_LIST (self), NULL);

  return self->rows;
}

static void
weft_function_list_dispose (GObject *object)
{
  WeftFunctionList *self = WEFT_FUNCTION_LIST (object);

  weft_refresher_stop (&self->refresher);
  g_clear_pointer (&self->flame, weft_flame_unref);

  G_OBJECT_CLASS (weft_function_list_parent_class)->dispose (object);
}

static void
weft_function_list_class_init (WeftFunctionListClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->dispose = weft_function_list_dispose;

  g_type_ensure (WEFT_TYPE_TABLE_MODEL_VIEW);
  gtk_widget_class_set_template_from_resource (widget_class,
                                               WEFT_RESOURCE_PATH "/weft-function-list.ui");
  gtk_widget_class_bind_template_child (widget_class, WeftFunctionList, matches);
  gtk_widget_class_bind_template_child (widget_class, WeftFunctionList, rows);
  gtk_widget_class_bind_template_callback (widget_class, row_activated_cb);
  gtk_widget_class_bind_template_callback (widget_class, row_selected_cb);
  gtk_widget_class_bind_template_callback (widget_class, update_cb);
}

static void
weft_function_list_init (WeftFunctionList *self)
{
  static const WeftRefresherFuncs funcs = { prepare, work, apply, job_free };

  self->has_new_columns = TRUE;
  weft_refresher_init (&self->refresher, &funcs, self);
  gtk_widget_init_template (GTK_WIDGET (self));
}
