/* SPDX-License-Identifier: MIT */

#include "app/panes/weft-cpus-pane.h"

#include "analysis/cpus/weft-cpu-usage.h"
#include "analysis/weft-facts.h"
#include "app/panes/weft-summary-page.h"
#include "app/widgets/weft-page-list.h"
#include "config.h"
#include "document/weft-document-queues.h"

#include <glib/gi18n.h>

struct _WeftCpusPane
{
  AdwBin parent_instance;

  /* Template */
  GtkStack *stack;
};

static void pane_init (WeftPaneInterface *iface);

G_DEFINE_FINAL_TYPE_WITH_CODE (WeftCpusPane, weft_cpus_pane, ADW_TYPE_BIN,
                               G_IMPLEMENT_INTERFACE (WEFT_TYPE_PANE, pane_init))

static char *
dup_frequency_label (gint64 khz)
{
  return weft_dup_counter_label (
      &(WeftLane){ .owner_type = WEFT_OWNER_CPU, .name = WEFT_COUNTER_FREQUENCY },
      weft_number_of (khz));
}

static char *
dup_idle_state_label (gint64 state)
{
  return g_strdup_printf (_ ("State %d"), (int) state);
}

/* WEFT_UNKNOWN if all its cells are. */
static gint64
sum_column (const WeftTableModel *model, const char *column_name)
{
  g_autofree WeftCell *cells = g_new0 (WeftCell, model->table.n_columns);
  guint column = weft_table_find_column (&model->table, column_name);
  gint64 sum = WEFT_UNKNOWN;

  for (guint64 row = 0; row < model->n_rows; row++)
    {
      weft_table_model_get_row (model, row, cells);
      if (cells[column].number != WEFT_UNKNOWN)
        sum = weft_add_times (sum != WEFT_UNKNOWN ? sum : 0, cells[column].number);
    }
  return sum;
}

static char *
dup_lost_time_headline (const WeftTableModel *model)
{
  WeftClock clock = weft_trace_get_clock (model->trace);
  gint64 queued = sum_column (model, "queued_ns");

  if (queued == WEFT_UNKNOWN)
    return g_strdup (_ ("The time lost is unknown, since the selection has no exact wait"));
  if (queued == 0)
    return g_strdup (_ ("No thread is known to have queued on a busy CPU"));
  return g_strdup_printf (_ ("Idle CPUs could have saved %s of the %s that threads queued on busy "
                             "ones, unless affinity forbade it"),
                          weft_format_duration (sum_column (model, "lost_ns"), clock).text,
                          weft_format_duration (queued, clock).text);
}

static const WeftResidencyColumns frequencies = { "khz", "running_ns", N_ ("Running time"),
                                                  dup_frequency_label };
static const WeftResidencyColumns idle_states = { "state", "total_ns", N_ ("Idle time"),
                                                  dup_idle_state_label };

static const WeftSummaryPageInfo pages[] = {
  { &weft_cpu_time_table, N_ ("Time"), WEFT_NO_SORT_AT_FIRST },
  { &weft_frequencies_table, N_ ("Frequencies"), "running_ns", .chart = &frequencies },
  { &weft_idle_states_table, N_ ("Idle States"), WEFT_NO_SORT_AT_FIRST, .chart = &idle_states,
    .for_threads = N_ ("Of the CPUs on which these threads ran") },
  { &weft_interrupts_table, N_ ("Interrupts"), "total_ns",
    .for_threads = N_ (
        "Only those that landed on these threads as they ran. Select a CPU for all of its own") },
  { &weft_lost_time_table, N_ ("Lost to Idle"), "lost_ns", dup_lost_time_headline,
    .show = weft_document_show_queue },
};

static gboolean
adds_pages (const WeftDomain *domain)
{
  return domain->pane != NULL && g_str_equal (domain->pane->name, WEFT_CPUS_PANE_NAME);
}

gboolean
weft_cpus_pane_applies_to (const WeftTrace *trace)
{
  WEFT_FOREACH (domain, weft_domains)
    if (adds_pages (domain) && domain->pane->applies_to (trace))
      return TRUE;
  return weft_trace_has_runs (trace) || weft_trace_has_cpu_counter (trace, WEFT_COUNTER_FREQUENCY)
         || weft_trace_has_cpu_counter (trace, WEFT_COUNTER_IDLE)
         || weft_interrupts_table.get_caveat (trace) == NULL;
}

GtkWidget *
weft_cpus_pane_new (WeftDocument *document)
{
  WeftCpusPane *self;

  g_return_val_if_fail (WEFT_IS_DOCUMENT (document), NULL);

  self = g_object_new (WEFT_TYPE_CPUS_PANE, NULL);
  for (gsize i = 0; i < G_N_ELEMENTS (pages); i++)
    weft_summary_page_add (self->stack, &pages[i], document);
  WEFT_FOREACH (domain, weft_domains)
    if (adds_pages (domain))
      WEFT_FOREACH (page, domain->pane->pages)
        weft_summary_page_add (
            self->stack, &(WeftSummaryPageInfo){ page->table, page->title, page->sort_column },
            document);
  return GTK_WIDGET (self);
}

static WeftTableModelView *
get_rows (WeftPane *pane)
{
  return weft_table_view_get_rows (weft_summary_page_get_table (
      WEFT_SUMMARY_PAGE (gtk_stack_get_visible_child (WEFT_CPUS_PANE (pane)->stack))));
}

static void
show_page (WeftCpusPane *self, const WeftTable *table, WeftSubset *subset, gboolean is_visible)
{
  GtkWidget *page = gtk_stack_get_child_by_name (self->stack, table->name);

  gtk_widget_set_visible (page, is_visible);
  weft_summary_page_show (WEFT_SUMMARY_PAGE (page), subset);
}

/* The pane's own pages stay, to say which events to record for them. */
static void
show_subset (WeftPane *pane, WeftSubset *subset)
{
  WeftCpusPane *self = WEFT_CPUS_PANE (pane);

  for (gsize i = 0; i < G_N_ELEMENTS (pages); i++)
    show_page (self, pages[i].table, subset, TRUE);
  WEFT_FOREACH (domain, weft_domains)
    if (adds_pages (domain))
      WEFT_FOREACH (page, domain->pane->pages)
        show_page (self, page->table, subset, domain->pane->applies_to (subset->trace));
}

static void
pane_init (WeftPaneInterface *iface)
{
  iface->get_rows = get_rows;
  iface->show_subset = show_subset;
}

static void
weft_cpus_pane_class_init (WeftCpusPaneClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  g_type_ensure (WEFT_TYPE_PAGE_LIST);
  gtk_widget_class_set_template_from_resource (widget_class,
                                               WEFT_RESOURCE_PATH "/weft-cpus-pane.ui");
  gtk_widget_class_bind_template_child (widget_class, WeftCpusPane, stack);
}

static void
weft_cpus_pane_init (WeftCpusPane *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
}
