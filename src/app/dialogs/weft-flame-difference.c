/* SPDX-License-Identifier: MIT */

#include "app/dialogs/weft-flame-difference.h"

#include "analysis/flame/weft-flame-words.h"
#include "app/panes/weft-function-list.h"
#include "config.h"
#include "document/weft-refresher.h"
#include "model/weft-sample.h"

#include <glib/gi18n.h>

typedef struct
{
  WeftComparison *comparison;
  WeftFlame *flame;
  GError *error;
} Job;

struct _WeftFlameDifference
{
  AdwBin parent_instance;

  /* Template */
  WeftFlameView *view;
  WeftFunctionList *functions;
  GtkLabel *caption;

  WeftRefresher refresher;
  WeftComparison *waiting; /* for the widget to be shown */
};

G_DEFINE_FINAL_TYPE (WeftFlameDifference, weft_flame_difference, ADW_TYPE_BIN)

static WeftTrace *
get_trace (const WeftComparison *comparison, WeftSide side)
{
  return weft_markers_get_trace (comparison->markers[side]);
}

gboolean
weft_comparison_has_samples (const WeftComparison *comparison)
{
  return weft_trace_count_samples (get_trace (comparison, WEFT_BEFORE)) > 0
         && weft_trace_count_samples (get_trace (comparison, WEFT_AFTER)) > 0;
}

static gpointer
prepare (gpointer owner)
{
  WeftFlameDifference *self = owner;

  if (self->waiting == NULL || !gtk_widget_get_mapped (GTK_WIDGET (self)))
    return NULL;
  return g_memdup2 (&(Job){ g_steal_pointer (&self->waiting) }, sizeof (Job));
}

static void
work (gpointer data, GCancellable *cancellable)
{
  Job *job = data;
  const WeftComparison *comparison = job->comparison;
  WeftFilter before = { comparison->ranges[WEFT_BEFORE] },
             after = { comparison->ranges[WEFT_AFTER] };

  job->flame = weft_flame_new (&(WeftFlameSource){ get_trace (comparison, WEFT_AFTER), &after },
                               &(WeftFlameSource){ get_trace (comparison, WEFT_BEFORE), &before },
                               WEFT_FLAME_ON_CPU, NULL, cancellable, &job->error);
}

static void
show (WeftFlameDifference *self, WeftFlame *flame, const char *caption)
{
  gtk_label_set_text (self->caption, caption);
  weft_flame_view_set_flame (self->view, flame);
  weft_function_list_set_flame (self->functions, flame);
}

static void
apply (gpointer owner, gpointer data, gboolean outdated)
{
  const Job *job = data;
  g_autofree char *outline = NULL;

  if (job->flame == NULL)
    show (owner, NULL, job->error->message);
  else if (weft_call_tree_get_node (job->flame->tree, WEFT_ROOT_NODE)->weight.total == 0)
    show (owner, NULL, _ ("No sample was taken here"));
  else
    {
      outline = weft_flame_dup_outline (job->flame);
      show (owner, job->flame, outline);
    }
}

static void
job_free (gpointer data)
{
  Job *job = data;

  g_clear_error (&job->error);
  g_clear_pointer (&job->flame, weft_flame_unref);
  weft_comparison_unref (job->comparison);
  g_free (job);
}

static void
map_cb (WeftFlameDifference *self)
{
  weft_refresher_queue (&self->refresher);
}

void
weft_flame_difference_set_search (WeftFlameDifference *self, GtkEditable *search)
{
  g_return_if_fail (WEFT_IS_FLAME_DIFFERENCE (self));

  weft_function_list_connect (self->functions, self->view, search);
}

void
weft_flame_difference_set_comparison (WeftFlameDifference *self, WeftComparison *comparison)
{
  g_return_if_fail (WEFT_IS_FLAME_DIFFERENCE (self));

  weft_refresher_stop (&self->refresher);
  g_clear_pointer (&self->waiting, weft_comparison_unref);
  self->waiting = comparison != NULL ? weft_comparison_ref (comparison) : NULL;
  show (self, NULL, _ ("Comparing…"));
  weft_refresher_queue (&self->refresher);
}

WeftTableModel *
weft_flame_difference_get_table (WeftFlameDifference *self)
{
  g_return_val_if_fail (WEFT_IS_FLAME_DIFFERENCE (self), NULL);

  return weft_table_model_view_get_model (weft_function_list_get_rows (self->functions));
}

static void
weft_flame_difference_dispose (GObject *object)
{
  WeftFlameDifference *self = WEFT_FLAME_DIFFERENCE (object);

  weft_refresher_stop (&self->refresher);
  g_clear_pointer (&self->waiting, weft_comparison_unref);

  G_OBJECT_CLASS (weft_flame_difference_parent_class)->dispose (object);
}

static void
weft_flame_difference_class_init (WeftFlameDifferenceClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->dispose = weft_flame_difference_dispose;

  g_type_ensure (WEFT_TYPE_FLAME_VIEW);
  g_type_ensure (WEFT_TYPE_FUNCTION_LIST);
  gtk_widget_class_set_template_from_resource (widget_class,
                                               WEFT_RESOURCE_PATH "/weft-flame-difference.ui");
  gtk_widget_class_bind_template_child (widget_class, WeftFlameDifference, view);
  gtk_widget_class_bind_template_child (widget_class, WeftFlameDifference, functions);
  gtk_widget_class_bind_template_child (widget_class, WeftFlameDifference, caption);
  gtk_widget_class_bind_template_callback (widget_class, map_cb);
}

static void
weft_flame_difference_init (WeftFlameDifference *self)
{
  static const WeftRefresherFuncs funcs = { prepare, work, apply, job_free };

  weft_refresher_init (&self->refresher, &funcs, self);
  gtk_widget_init_template (GTK_WIDGET (self));
}
