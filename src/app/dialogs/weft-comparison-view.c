/* SPDX-License-Identifier: MIT */

#include "app/dialogs/weft-comparison-view.h"

#include "app/dialogs/weft-flame-difference.h"
#include "app/widgets/weft-histogram-view.h"
#include "app/widgets/weft-table-model-view.h"
#include "config.h"
#include "document/weft-refresher.h"
#include "model/weft-time-display.h"

#include <glib/gi18n.h>

typedef struct
{
  WeftComparison *comparison;
  WeftComparisonQuery query;
  char *search;
  WeftTableModel *models[WEFT_N_SHOWN]; /* all are made, for the counts on the buttons */
} Job;

struct _WeftComparisonView
{
  AdwBin parent_instance;

  /* Template */
  GtkToggleButton *worse, *better, *system, *all, *functions;
  GtkEditable *search;
  GtkStack *stack;
  GtkWidget *table;
  WeftTableModelView *rows;
  WeftHistogramView *histogram;
  AdwStatusPage *empty;
  WeftFlameDifference *flame;
  GtkLabel *caption;

  WeftRefresher refresher;
  WeftComparison *comparison;
  gboolean has_columns;
};

G_DEFINE_FINAL_TYPE (WeftComparisonView, weft_comparison_view, ADW_TYPE_BIN)

static guint difference_chosen_signal;

static GtkToggleButton *
get_button (WeftComparisonView *self, WeftShownDifferences shown)
{
  return ((GtkToggleButton *[]){ self->all, self->worse, self->better, self->system })[shown];
}

static WeftComparisonQuery
get_query (WeftComparisonView *self)
{
  WeftComparisonQuery query = { .search = gtk_editable_get_text (self->search) };

  for (WeftShownDifferences shown = 0; shown < WEFT_N_SHOWN; shown++)
    if (gtk_toggle_button_get_active (get_button (self, shown)))
      query.shown = shown;
  query.sort_column = weft_table_model_view_get_sort (self->rows, &query.descending);
  query.is_sorted = query.sort_column != WEFT_UNSORTED;
  return query;
}

static gpointer
prepare (gpointer owner)
{
  WeftComparisonView *self = owner;
  Job job = { self->comparison };

  if (self->comparison == NULL)
    return NULL;
  weft_comparison_ref (job.comparison);
  job.query = get_query (self);
  job.query.search = job.search = g_strdup (job.query.search);
  return g_memdup2 (&job, sizeof job);
}

static void
work (gpointer data, GCancellable *cancellable)
{
  Job *job = data;
  WeftComparisonQuery query = job->query;

  for (query.shown = 0; query.shown < WEFT_N_SHOWN; query.shown++)
    job->models[query.shown] =
        weft_comparison_model_new (job->comparison, WEFT_COMPARISON_FOR_WINDOW, &query);
}

static const char *
get_distribution_format (WeftMetric metric, const WeftEntity *entity)
{
  const WeftDistribution *durations = weft_metric_get_distribution (metric, entity);

  if (durations == &entity->blocks)
    return _ ("%s: blocked stretches");
  if (durations == &entity->wakeups)
    return _ ("%s: wake-up latencies");
  if (durations == &entity->preemptions)
    return _ ("%s: waits after a preemption");
  return entity->topic == WEFT_TOPIC_THREAD || entity->topic == WEFT_TOPIC_SYSTEM
             ? _ ("%s: exact waits for a CPU")
             : _ ("%s: durations");
}

static void
show_distributions (WeftComparisonView *self, const WeftDifference *difference)
{
  const WeftEntity *entity = weft_difference_get_entity (difference);
  gboolean has_any = weft_metric_has_distribution (difference->metric);
  g_autofree char *name = weft_dup_printable_name (weft_entity_get_title (entity));
  g_autofree char *title =
      has_any ? g_strdup_printf (get_distribution_format (difference->metric, entity), name)
              : g_strdup_printf (_ ("%s has no distribution"),
                                 weft_metric_get_title (difference->metric));
  WeftHistogram histograms[WEFT_N_SIDES] = { 0 };

  for (WeftSide side = 0; side < WEFT_N_SIDES; side++)
    if (difference->entities[side] != NULL)
      histograms[side] =
          weft_metric_get_distribution (difference->metric, difference->entities[side])->histogram;
  weft_histogram_view_show (
      self->histogram, title, histograms, has_any ? WEFT_N_SIDES : 0,
      weft_trace_get_clock (weft_markers_get_trace (self->comparison->markers[WEFT_AFTER])));
}

static const WeftDifference *
get_difference (WeftComparisonView *self, const WeftSubject *row)
{
  return &g_array_index (self->comparison->differences, WeftDifference, row->index);
}

static void
show_first_distributions (WeftComparisonView *self, const WeftTableModel *model)
{
  g_auto (WeftCursor) cursor = { &model->table, model->trace };
  g_autofree WeftCell *row = g_new0 (WeftCell, model->table.n_columns);

  if (weft_cursor_next (&cursor, row))
    show_distributions (self, get_difference (self, &cursor.subject));
}

static void
set_count (GtkToggleButton *button, const char *title, const WeftTableModel *model)
{
  g_autofree char *label =
      g_strdup_printf ("%s (%s)", title, weft_format_count (model->n_rows).text);

  gtk_button_set_label (GTK_BUTTON (button), label);
}

static void
apply (gpointer owner, gpointer data, gboolean outdated)
{
  static const char *const nothing[WEFT_N_SHOWN] = {
    [WEFT_SHOW_ALL] = N_ ("No Rows"),
    [WEFT_SHOW_WORSE] = N_ ("Nothing Got Clearly Worse"),
    [WEFT_SHOW_BETTER] = N_ ("Nothing Got Clearly Better"),
    [WEFT_SHOW_SYSTEM] = N_ ("The Traces Do Not Say What Ran"),
  };
  WeftComparisonView *self = owner;
  const Job *job = data;
  WeftTableModel *model = job->models[job->query.shown];

  set_count (self->worse, _ ("_Worse"), job->models[WEFT_SHOW_WORSE]);
  set_count (self->better, _ ("_Better"), job->models[WEFT_SHOW_BETTER]);
  set_count (self->all, _ ("_All"), job->models[WEFT_SHOW_ALL]);
  if (!self->has_columns)
    weft_table_model_view_set_columns (self->rows, &model->table, WEFT_NO_SORT_AT_FIRST);
  self->has_columns = TRUE;
  weft_table_model_view_set_model (self->rows, model);
  show_first_distributions (self, model);

  adw_status_page_set_title (self->empty, *job->search != '\0' ? _ ("No Row Matches")
                                                               : _ (nothing[job->query.shown]));
  gtk_stack_set_visible_child (self->stack, gtk_toggle_button_get_active (self->functions)
                                                ? GTK_WIDGET (self->flame)
                                            : model->n_rows > 0 ? self->table
                                                                : GTK_WIDGET (self->empty));
}

static void
job_free (gpointer data)
{
  Job *job = data;

  for (WeftShownDifferences shown = 0; shown < WEFT_N_SHOWN; shown++)
    g_clear_pointer (&job->models[shown], weft_table_model_unref);
  weft_comparison_unref (job->comparison);
  g_free (job->search);
  g_free (job);
}

static void
update_cb (WeftComparisonView *self)
{
  weft_refresher_stop (&self->refresher);
  weft_refresher_queue (&self->refresher);
}

static void
row_selected_cb (WeftComparisonView *self, const WeftSubject *row)
{
  show_distributions (self, get_difference (self, row));
  g_signal_emit (self, difference_chosen_signal, 0, get_difference (self, row), FALSE);
}

static void
row_activated_cb (WeftComparisonView *self, const WeftSubject *row)
{
  g_signal_emit (self, difference_chosen_signal, 0, get_difference (self, row), TRUE);
}

static void
stop_search_cb (WeftComparisonView *self)
{
  if (*gtk_editable_get_text (self->search) != '\0')
    gtk_editable_set_text (self->search, "");
  else
    gtk_widget_activate_action (GTK_WIDGET (self), "window.close", NULL);
}

static char *
dup_caption (const WeftComparison *comparison)
{
  g_autofree char *caveats = weft_comparison_dup_caveats (comparison);
  GString *caption = g_string_new (
      comparison->uses_rates ? _ ("The two differ in length, so sums are given for each second")
                             : _ ("The two are of the same length"));

  for (WeftSide side = 0; side < WEFT_N_SIDES; side++)
    {
      const WeftTrace *trace = weft_markers_get_trace (comparison->markers[side]);
      WeftRange range = comparison->ranges[side];

      if (range.end != WEFT_TIME_MAX)
        g_string_append_printf (g_string_append_c (caption, '\n'),
                                side == WEFT_BEFORE ? _ ("Before: from %s to %s")
                                                    : _ ("After: from %s to %s"),
                                weft_trace_format_time (trace, range.start).text,
                                weft_trace_format_time (trace, range.end).text);
    }
  if (caveats != NULL)
    g_string_append_printf (caption, "\n%s", caveats);
  return g_string_free (caption, FALSE);
}

void
weft_comparison_view_set_comparison (WeftComparisonView *self, WeftComparison *comparison)
{
  g_autofree char *caption = NULL;

  g_return_if_fail (WEFT_IS_COMPARISON_VIEW (self));

  weft_refresher_stop (&self->refresher);
  weft_table_model_view_set_model (self->rows, NULL);
  weft_flame_difference_set_comparison (self->flame, comparison);
  g_clear_pointer (&self->comparison, weft_comparison_unref);
  if (comparison == NULL)
    return;

  self->comparison = weft_comparison_ref (comparison);
  caption = dup_caption (comparison);
  gtk_label_set_text (self->caption, caption);
  gtk_widget_set_visible (GTK_WIDGET (self->functions), weft_comparison_has_samples (comparison));
  if (!weft_comparison_has_samples (comparison) && gtk_toggle_button_get_active (self->functions))
    gtk_toggle_button_set_active (self->worse, TRUE);
  update_cb (self);
}

WeftTableModel *
weft_comparison_view_dup_table (WeftComparisonView *self)
{
  WeftTableModel *functions;
  WeftComparisonQuery query;

  g_return_val_if_fail (WEFT_IS_COMPARISON_VIEW (self), NULL);

  functions = weft_flame_difference_get_table (self->flame);
  if (gtk_toggle_button_get_active (self->functions))
    return functions != NULL ? weft_table_model_ref (functions) : NULL;
  query = get_query (self);
  return self->comparison != NULL
             ? weft_comparison_model_new (self->comparison, WEFT_COMPARISON_FOR_SCRIPTS, &query)
             : NULL;
}

void
weft_comparison_view_focus_search (WeftComparisonView *self)
{
  g_return_if_fail (WEFT_IS_COMPARISON_VIEW (self));

  gtk_widget_grab_focus (GTK_WIDGET (self->search));
}

static void
weft_comparison_view_dispose (GObject *object)
{
  WeftComparisonView *self = WEFT_COMPARISON_VIEW (object);

  weft_refresher_stop (&self->refresher);
  g_clear_pointer (&self->comparison, weft_comparison_unref);

  G_OBJECT_CLASS (weft_comparison_view_parent_class)->dispose (object);
}

static void
weft_comparison_view_class_init (WeftComparisonViewClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->dispose = weft_comparison_view_dispose;

  difference_chosen_signal =
      g_signal_new ("difference-chosen", G_TYPE_FROM_CLASS (klass), G_SIGNAL_RUN_LAST, 0, NULL,
                    NULL, NULL, G_TYPE_NONE, 2, G_TYPE_POINTER, G_TYPE_BOOLEAN);

  g_type_ensure (WEFT_TYPE_FLAME_DIFFERENCE);
  g_type_ensure (WEFT_TYPE_HISTOGRAM_VIEW);
  g_type_ensure (WEFT_TYPE_TABLE_MODEL_VIEW);
  gtk_widget_class_set_template_from_resource (widget_class,
                                               WEFT_RESOURCE_PATH "/weft-comparison-view.ui");
  gtk_widget_class_bind_template_child (widget_class, WeftComparisonView, worse);
  gtk_widget_class_bind_template_child (widget_class, WeftComparisonView, better);
  gtk_widget_class_bind_template_child (widget_class, WeftComparisonView, system);
  gtk_widget_class_bind_template_child (widget_class, WeftComparisonView, all);
  gtk_widget_class_bind_template_child (widget_class, WeftComparisonView, functions);
  gtk_widget_class_bind_template_child (widget_class, WeftComparisonView, search);
  gtk_widget_class_bind_template_child (widget_class, WeftComparisonView, stack);
  gtk_widget_class_bind_template_child (widget_class, WeftComparisonView, table);
  gtk_widget_class_bind_template_child (widget_class, WeftComparisonView, rows);
  gtk_widget_class_bind_template_child (widget_class, WeftComparisonView, histogram);
  gtk_widget_class_bind_template_child (widget_class, WeftComparisonView, empty);
  gtk_widget_class_bind_template_child (widget_class, WeftComparisonView, flame);
  gtk_widget_class_bind_template_child (widget_class, WeftComparisonView, caption);
  gtk_widget_class_bind_template_callback (widget_class, row_activated_cb);
  gtk_widget_class_bind_template_callback (widget_class, row_selected_cb);
  gtk_widget_class_bind_template_callback (widget_class, stop_search_cb);
  gtk_widget_class_bind_template_callback (widget_class, update_cb);
}

static void
weft_comparison_view_init (WeftComparisonView *self)
{
  static const WeftRefresherFuncs funcs = { prepare, work, apply, job_free };

  weft_refresher_init (&self->refresher, &funcs, self);
  gtk_widget_init_template (GTK_WIDGET (self));
  weft_flame_difference_set_search (self->flame, self->search);
}
