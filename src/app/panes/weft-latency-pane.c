/* SPDX-License-Identifier: MIT */

#include "app/panes/weft-latency-pane.h"

#include "analysis/waits/weft-intruders.h"
#include "app/panes/weft-summary-page.h"
#include "app/widgets/weft-page-list.h"
#include "app/widgets/weft-wait-histogram.h"
#include "app/widgets/weft-wait-plot.h"
#include "config.h"
#include "document/weft-refresher.h"

#include <glib/gi18n.h>

#define ALL_KINDS ((1U << WEFT_N_CPU_WAIT_KINDS) - 1)

typedef struct
{
  WeftSubset *subset;
  guint kinds;
  WeftWaitClusters *clusters;
} Job;

struct _WeftLatencyPane
{
  AdwBin parent_instance;

  /* Template */
  GtkStack *stack;
  GtkDropDown *kind; /* all, and then each WeftCpuWaitKind */
  GtkWidget *charts;
  WeftTableView *figures;
  WeftWaitPlot *plot;
  WeftWaitHistogram *histogram;

  WeftSummaryPage *worst;
  WeftSummaryPage *intruders;
  WeftRefresher refresher;
  WeftSubset *subset;
  gboolean stale;
};

static void pane_init (WeftPaneInterface *iface);

G_DEFINE_FINAL_TYPE_WITH_CODE (WeftLatencyPane, weft_latency_pane, ADW_TYPE_BIN,
                               G_IMPLEMENT_INTERFACE (WEFT_TYPE_PANE, pane_init))

static guint
get_kinds (WeftLatencyPane *self)
{
  guint choice = gtk_drop_down_get_selected (self->kind);

  return choice > 0 && choice <= WEFT_N_CPU_WAIT_KINDS ? 1U << (choice - 1) : ALL_KINDS;
}

static gpointer
prepare (gpointer owner)
{
  WeftLatencyPane *self = owner;

  if (!self->stale || self->subset == NULL || !gtk_widget_get_mapped (self->charts))
    return NULL;
  self->stale = FALSE;
  return g_memdup2 (&(Job){ weft_subset_ref (self->subset), get_kinds (self) }, sizeof (Job));
}

static void
work (gpointer data, GCancellable *cancellable)
{
  Job *job = data;
  g_auto (WeftFilter) filter = weft_subset_dup_filter (job->subset);

  job->clusters = weft_wait_clusters_new (job->subset->trace, &filter, job->kinds, cancellable);
}

static void
show_clusters (WeftLatencyPane *self, WeftWaitClusters *clusters)
{
  weft_wait_plot_show (self->plot, clusters);
  weft_wait_histogram_show (self->histogram, clusters);
}

static void
apply (gpointer owner, gpointer job, gboolean outdated)
{
  show_clusters (owner, ((Job *) job)->clusters);
  gtk_widget_remove_css_class (WEFT_LATENCY_PANE (owner)->charts, "weft-stale");
}

static void
job_free (gpointer data)
{
  Job *job = data;

  g_clear_pointer (&job->clusters, weft_wait_clusters_unref);
  weft_subset_unref (job->subset);
  g_free (job);
}

static void
map_cb (WeftLatencyPane *self)
{
  weft_refresher_queue (&self->refresher);
}

static void
invalidate (WeftLatencyPane *self)
{
  self->stale = TRUE;
  gtk_widget_add_css_class (self->charts, "weft-stale");
  weft_refresher_stop (&self->refresher);
  weft_refresher_queue (&self->refresher);
}

static void
kind_changed_cb (WeftLatencyPane *self)
{
  static const char *const names[][2] = { { WEFT_WAKEUP_NAME }, { WEFT_PREEMPTION_NAME } };
  g_autoptr (GArray) filters = weft_cell_filters_new ();
  guint column = weft_table_find_column (&weft_worst_waits_table, "kind");

  for (guint kind = 0; kind < WEFT_N_CPU_WAIT_KINDS; kind++)
    if (get_kinds (self) == 1U << kind)
      g_array_append_vals (filters, &(WeftCellFilter){ column, names[kind] }, 1);
  weft_table_view_set_cell_filters (weft_summary_page_get_table (self->worst), filters);
  invalidate (self);
}

/* An intruder delays waits of both kinds at once. */
static void
page_changed_cb (WeftLatencyPane *self)
{
  gtk_widget_set_visible (GTK_WIDGET (self->kind), gtk_stack_get_visible_child (self->stack)
                                                       != GTK_WIDGET (self->intruders));
}

static gint64
sum_kind (const WeftTableModel *model, const char *name)
{
  g_autofree WeftCell *cells = g_new0 (WeftCell, model->table.n_columns);
  guint kind = weft_table_find_column (&model->table, "kind");
  guint total = weft_table_find_column (&model->table, "total_ns");
  gint64 sum = 0;

  for (guint64 row = 0; row < model->n_rows; row++)
    {
      weft_table_model_get_row (model, row, cells);
      if (g_str_equal (cells[kind].text, name))
        sum = weft_add_times (sum, cells[total].number);
    }
  return sum;
}

static char *
dup_intruders_headline (const WeftTableModel *model)
{
  WeftClock clock = weft_trace_get_clock (model->trace);
  gint64 waking = sum_kind (model, WEFT_WAKER_NAME);
  gint64 idle = sum_kind (model, weft_occupant_kind_get_name (WEFT_OCCUPANT_IDLE));
  WeftLabel in_waker = weft_format_duration (waking, clock);
  WeftLabel in_idle = weft_format_duration (idle, clock);

  if (waking > 0 && idle > 0)
    return g_strdup_printf (_ ("Listed last: %s of waiting in the interrupt that woke the thread, "
                               "and %s for a CPU to leave idle"),
                            in_waker.text, in_idle.text);
  if (waking > 0)
    return g_strdup_printf (_ ("Listed last: %s of waiting in the interrupt that woke the thread"),
                            in_waker.text);
  return idle > 0 ? g_strdup_printf (_ ("Listed last: %s of waiting for a CPU to leave idle"),
                                     in_idle.text)
                  : NULL;
}

GtkWidget *
weft_latency_pane_new (WeftDocument *document)
{
  static const char no_waits[] =
      N_ ("The selection has no exact or unfinished wait. Overview counts the others");
  static const WeftSummaryPageInfo worst = { &weft_worst_waits_table, N_ ("Worst Cases"), "wait_ns",
                                             .if_empty = no_waits };
  static const WeftSummaryPageInfo intruders = { &weft_intruders_table, N_ ("Intruders"),
                                                 WEFT_NO_SORT_AT_FIRST, dup_intruders_headline,
                                                 .if_empty = no_waits };
  WeftLatencyPane *self;

  g_return_val_if_fail (WEFT_IS_DOCUMENT (document), NULL);

  self = g_object_new (WEFT_TYPE_LATENCY_PANE, NULL);
  self->worst = weft_summary_page_add (self->stack, &worst, document);
  self->intruders = weft_summary_page_add (self->stack, &intruders, document);
  g_signal_connect_object (self->stack, "notify::visible-child", G_CALLBACK (page_changed_cb), self,
                           G_CONNECT_SWAPPED);
  g_signal_connect_object (self->kind, "notify::selected", G_CALLBACK (kind_changed_cb), self,
                           G_CONNECT_SWAPPED);
  g_signal_connect_object (weft_table_view_get_rows (self->figures), "row-activated",
                           G_CALLBACK (weft_document_show), document, G_CONNECT_SWAPPED);
  g_signal_connect_object (self->plot, "activated", G_CALLBACK (weft_document_show), document,
                           G_CONNECT_SWAPPED);
  g_signal_connect_object (self->histogram, "activated", G_CALLBACK (weft_document_show), document,
                           G_CONNECT_SWAPPED);
  return GTK_WIDGET (self);
}

static WeftTableModelView *
get_rows (WeftPane *pane)
{
  WeftLatencyPane *self = WEFT_LATENCY_PANE (pane);
  GtkWidget *page = gtk_stack_get_visible_child (self->stack);

  return weft_table_view_get_rows (WEFT_IS_SUMMARY_PAGE (page)
                                       ? weft_summary_page_get_table (WEFT_SUMMARY_PAGE (page))
                                       : self->figures);
}

static void
show_subset (WeftPane *pane, WeftSubset *subset)
{
  WeftLatencyPane *self = WEFT_LATENCY_PANE (pane);

  /* The old points name threads by their indices in the old trace. */
  if (self->subset != NULL && self->subset->trace != subset->trace)
    show_clusters (self, NULL);
  weft_set_subset (&self->subset, subset);
  weft_table_view_show (self->figures, subset);
  weft_summary_page_show (self->worst, subset);
  weft_summary_page_show (self->intruders, subset);
  invalidate (self);
}

static void
pane_init (WeftPaneInterface *iface)
{
  iface->get_rows = get_rows;
  iface->show_subset = show_subset;
}

static void
weft_latency_pane_dispose (GObject *object)
{
  WeftLatencyPane *self = WEFT_LATENCY_PANE (object);

  weft_refresher_stop (&self->refresher);
  weft_set_subset (&self->subset, NULL);

  G_OBJECT_CLASS (weft_latency_pane_parent_class)->dispose (object);
}

static void
weft_latency_pane_class_init (WeftLatencyPaneClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->dispose = weft_latency_pane_dispose;

  g_type_ensure (WEFT_TYPE_PAGE_LIST);
  g_type_ensure (WEFT_TYPE_TABLE_VIEW);
  g_type_ensure (WEFT_TYPE_WAIT_HISTOGRAM);
  g_type_ensure (WEFT_TYPE_WAIT_PLOT);
  gtk_widget_class_set_template_from_resource (widget_class,
                                               WEFT_RESOURCE_PATH "/weft-latency-pane.ui");
  gtk_widget_class_bind_template_child (widget_class, WeftLatencyPane, stack);
  gtk_widget_class_bind_template_child (widget_class, WeftLatencyPane, kind);
  gtk_widget_class_bind_template_child (widget_class, WeftLatencyPane, charts);
  gtk_widget_class_bind_template_child (widget_class, WeftLatencyPane, figures);
  gtk_widget_class_bind_template_child (widget_class, WeftLatencyPane, plot);
  gtk_widget_class_bind_template_child (widget_class, WeftLatencyPane, histogram);
  gtk_widget_class_bind_template_callback (widget_class, map_cb);
}

static void
weft_latency_pane_init (WeftLatencyPane *self)
{
  static const WeftRefresherFuncs funcs = { prepare, work, apply, job_free };

  weft_refresher_init (&self->refresher, &funcs, self);
  gtk_widget_init_template (GTK_WIDGET (self));
  weft_table_view_set_table (self->figures, &weft_latency_table, NULL);
}
