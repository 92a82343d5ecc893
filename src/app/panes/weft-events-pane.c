/* SPDX-License-Identifier: MIT */

#include "app/panes/weft-events-pane.h"

#include "app/panes/weft-counter-button.h"
#include "app/panes/weft-kind-picker.h"
#include "config.h"
#include "document/weft-refresher.h"
#include "model/weft-events.h"
#include "query/weft-event-list-model.h"
#include "timeline/weft-navigation.h"

#include <glib/gi18n.h>

typedef struct
{
  WeftTrace *trace;
  WeftSubset *subset; /* NULL for all of the trace */
  GArray *types;      /* likewise */
  gint64 cpu;         /* or WEFT_NO_CPU */
  gboolean is_of_cpu; /* all that CPU's events in the subset's range are wanted */
  char *text;
  WeftTableModel *events;
  WeftTableModel *list;
  GError *error;
} Job;

struct _WeftEventsPane
{
  AdwBin parent_instance;

  /* Template */
  WeftKindPicker *kinds;
  GtkDropDown *cpu_list;
  GtkEditable *text_entry;
  GtkCheckButton *only_subset;
  GtkLabel *status;
  WeftCounterButton *counter_button;
  WeftTableModelView *rows;

  WeftRefresher refresher;
  WeftDocument *document;
  WeftSubset *subset;
  WeftTableModel *events; /* those that the rows list */
  gboolean stale;
};

static void pane_init (WeftPaneInterface *iface);

G_DEFINE_FINAL_TYPE_WITH_CODE (WeftEventsPane, weft_events_pane, ADW_TYPE_BIN,
                               G_IMPLEMENT_INTERFACE (WEFT_TYPE_PANE, pane_init))

/* If the subset is of the open incident, and that was held up by what happened on a CPU, that CPU.
 * The victim wrote few of the events that tell of it. */
static guint
find_incident_cpu (WeftEventsPane *self)
{
  const WeftIncident *incident = weft_document_get_chosen_incident (self->document);
  const WeftIncident *selected = weft_document_get_selected_incident (self->document);
  WeftDelayCause cause;

  incident = selected != NULL ? selected : incident;
  if (incident == NULL || self->subset->thread != incident->harm.work.thread
      || self->subset->range.start != incident->harm.work.range.start)
    return WEFT_NO_CPU;
  cause = incident->delay.cause;
  return cause == WEFT_DELAY_CPU_CONTENTION || cause == WEFT_DELAY_INTERRUPTS
                 || cause == WEFT_DELAY_PREEMPTION_OFF || cause == WEFT_DELAY_IDLE_EXIT
             ? incident->delay.cpu
             : WEFT_NO_CPU;
}

static gpointer
prepare (gpointer owner)
{
  WeftEventsPane *self = owner;
  const char *text = gtk_editable_get_text (self->text_entry);
  guint cpu = gtk_drop_down_get_selected (self->cpu_list);
  Job job = { .cpu = cpu > 0 && cpu != GTK_INVALID_LIST_POSITION ? cpu - 1 : WEFT_NO_CPU };

  if (!self->stale || self->subset == NULL || !gtk_widget_get_mapped (GTK_WIDGET (self)))
    return NULL;

  job.trace = weft_trace_ref (self->subset->trace);
  if (gtk_check_button_get_active (self->only_subset) && !weft_subset_is_all (self->subset))
    job.subset = weft_subset_ref (self->subset);
  job.is_of_cpu = job.subset != NULL && find_incident_cpu (self) != WEFT_NO_CPU;
  if (job.is_of_cpu && job.cpu == WEFT_NO_CPU)
    job.cpu = find_incident_cpu (self);
  job.types = weft_kind_picker_dup_types (self->kinds);
  job.text = *text != '\0' ? g_strdup (text) : NULL;
  self->stale = FALSE;
  gtk_label_set_text (self->status, _ ("Looking…"));
  return g_memdup2 (&job, sizeof job);
}

static void
keep_only_cpu (WeftFilter *filter, gint64 cpu)
{
  gboolean had_it = weft_filter_has_cpu (filter, (guint) cpu);

  g_clear_pointer (&filter->cpus, g_array_unref);
  filter->cpus = g_array_append_vals (g_array_new (FALSE, FALSE, sizeof cpu), &cpu, had_it);
}

/* It borrows from the job, which must have a subset. */
static WeftSubset
get_listed (const Job *job)
{
  if (!job->is_of_cpu)
    return *job->subset;
  return (WeftSubset){ job->trace,      job->subset->range, WEFT_NO_THREAD,
                       WEFT_NO_PROCESS, (guint) job->cpu,   .namesake = WEFT_NO_THREAD };
}

static void
work (gpointer data, GCancellable *cancellable)
{
  Job *job = data;
  g_auto (WeftFilter) filter = job->subset != NULL
                                   ? weft_subset_dup_filter ((WeftSubset[]){ get_listed (job) })
                                   : WEFT_FILTER_ALL;
  WeftEventQuery query = { .text = job->text, .with_arrivals = TRUE };

  if (job->cpu != WEFT_NO_CPU)
    keep_only_cpu (&filter, job->cpu);
  if (job->types != NULL && job->types->len == 1)
    query.event = weft_trace_get_event_type_name (job->trace, g_array_index (job->types, guint, 0));
  else
    query.types = job->types;

  job->events = weft_event_model_new (job->trace, &filter, &query, cancellable, &job->error);
  if (job->events != NULL)
    job->list = weft_event_list_model_new (job->events);
}

static void
follow_selection (WeftEventsPane *self)
{
  const WeftTableModel *model = self->events;
  const WeftView *view = weft_document_get_view (self->document);
  WeftRange range;
  gboolean sees_selection;
  guint64 event = view->selection.index;

  if (model == NULL || model->trace != view->trace || !gtk_widget_get_mapped (GTK_WIDGET (self)))
    return;

  sees_selection = weft_view_get_selected_range (view, &range)
                   && range.start <= weft_view_get_range (view).end
                   && range.end >= weft_view_get_range (view).start;
  if (!sees_selection)
    range = weft_view_get_range (view);
  if (!sees_selection || view->selection.kind != WEFT_SELECTION_EVENT)
    event = weft_trace_count_events_before (view->trace, range.start);
  weft_table_model_view_go_to_row (self->rows, weft_event_model_count_before (model, event));
}

static char *
dup_status (const Job *job)
{
  g_autofree char *count = NULL, *caption = NULL;

  if (job->events == NULL)
    return g_strdup (job->error->message);

  count = g_strdup_printf (ngettext ("%s event", "%s events", job->events->n_rows),
                           weft_format_count (job->events->n_rows).text);
  caption =
      job->subset != NULL ? weft_subset_dup_caption ((WeftSubset[]){ get_listed (job) }) : NULL;
  return g_strjoin (" · ", count, caption, NULL);
}

/* Both may be NULL. */
static void
show_events (WeftEventsPane *self, WeftTableModel *events, WeftTableModel *list)
{
  guint type = events != NULL ? weft_event_model_get_type (events) : WEFT_ANY_EVENT_TYPE;

  g_clear_pointer (&self->events, weft_table_model_unref);
  self->events = events != NULL ? weft_table_model_ref (events) : NULL;
  if (list != NULL)
    weft_table_model_view_set_columns (self->rows, &list->table, NULL);
  weft_table_model_view_set_model (self->rows, list);
  weft_counter_button_offer (self->counter_button, self->document,
                             type != WEFT_ANY_EVENT_TYPE ? events : NULL, type);
}

static void
apply (gpointer owner, gpointer data, gboolean outdated)
{
  WeftEventsPane *self = owner;
  const Job *job = data;
  g_autofree char *status = dup_status (job);

  gtk_label_set_text (self->status, status);
  gtk_widget_set_tooltip_text (GTK_WIDGET (self->status), status);
  show_events (self, job->events, job->list);
  follow_selection (self);
}

static void
job_free (gpointer data)
{
  Job *job = data;

  g_clear_pointer (&job->list, weft_table_model_unref);
  g_clear_pointer (&job->events, weft_table_model_unref);
  g_clear_pointer (&job->types, g_array_unref);
  g_clear_pointer (&job->subset, weft_subset_unref);
  g_clear_error (&job->error);
  g_free (job->text);
  weft_trace_unref (job->trace);
  g_free (job);
}

static void
invalidate_cb (WeftEventsPane *self)
{
  self->stale = TRUE;
  weft_refresher_stop (&self->refresher);
  weft_refresher_queue (&self->refresher);
}

static void
offer_cpus (WeftEventsPane *self, guint n_cpus)
{
  GtkStringList *names = GTK_STRING_LIST (gtk_drop_down_get_model (self->cpu_list));
  guint n_listed = g_list_model_get_n_items (G_LIST_MODEL (names)) - 1;

  if (n_listed > n_cpus)
    gtk_string_list_splice (names, n_cpus + 1, n_listed - n_cpus, NULL);
  for (guint cpu = n_listed; cpu < n_cpus; cpu++)
    gtk_string_list_take (names, g_strdup_printf (_ ("CPU %u"), cpu));
}

static void
row_selected_cb (WeftEventsPane *self, const WeftSubject *subject)
{
  weft_document_show (self->document, subject);
}

static void
map_cb (WeftEventsPane *self)
{
  weft_refresher_queue (&self->refresher);
  follow_selection (self);
}

GtkWidget *
weft_events_pane_new (WeftDocument *document)
{
  WeftEventsPane *self;

  g_return_val_if_fail (WEFT_IS_DOCUMENT (document), NULL);

  self = g_object_new (WEFT_TYPE_EVENTS_PANE, NULL);
  self->document = document;
  g_signal_connect_object (document, "selection-changed", G_CALLBACK (follow_selection), self,
                           G_CONNECT_SWAPPED);
  g_signal_connect_object (document, "range-changed", G_CALLBACK (follow_selection), self,
                           G_CONNECT_SWAPPED);
  return GTK_WIDGET (self);
}

static WeftTableModelView *
get_rows (WeftPane *pane)
{
  return WEFT_EVENTS_PANE (pane)->rows;
}

static void
show_subset (WeftPane *pane, WeftSubset *subset)
{
  WeftEventsPane *self = WEFT_EVENTS_PANE (pane);

  if (self->events != NULL && self->events->trace != subset->trace)
    show_events (self, NULL, NULL);
  weft_set_subset (&self->subset, subset);
  weft_kind_picker_set_trace (self->kinds, subset->trace);
  offer_cpus (self, weft_trace_count_cpus (subset->trace));
  gtk_widget_set_visible (GTK_WIDGET (self->only_subset), !weft_subset_is_all (subset));
  invalidate_cb (self);
}

static void
pane_init (WeftPaneInterface *iface)
{
  iface->get_rows = get_rows;
  iface->show_subset = show_subset;
}

static void
weft_events_pane_dispose (GObject *object)
{
  WeftEventsPane *self = WEFT_EVENTS_PANE (object);

  weft_refresher_stop (&self->refresher);
  weft_set_subset (&self->subset, NULL);
  g_clear_pointer (&self->events, weft_table_model_unref);

  G_OBJECT_CLASS (weft_events_pane_parent_class)->dispose (object);
}

static void
weft_events_pane_class_init (WeftEventsPaneClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->dispose = weft_events_pane_dispose;

  g_type_ensure (WEFT_TYPE_COUNTER_BUTTON);
  g_type_ensure (WEFT_TYPE_KIND_PICKER);
  g_type_ensure (WEFT_TYPE_TABLE_MODEL_VIEW);
  gtk_widget_class_set_template_from_resource (widget_class,
                                               WEFT_RESOURCE_PATH "/weft-events-pane.ui");
  gtk_widget_class_bind_template_child (widget_class, WeftEventsPane, kinds);
  gtk_widget_class_bind_template_child (widget_class, WeftEventsPane, cpu_list);
  gtk_widget_class_bind_template_child (widget_class, WeftEventsPane, only_subset);
  gtk_widget_class_bind_template_child (widget_class, WeftEventsPane, text_entry);
  gtk_widget_class_bind_template_child (widget_class, WeftEventsPane, status);
  gtk_widget_class_bind_template_child (widget_class, WeftEventsPane, counter_button);
  gtk_widget_class_bind_template_child (widget_class, WeftEventsPane, rows);
  gtk_widget_class_bind_template_callback (widget_class, invalidate_cb);
  gtk_widget_class_bind_template_callback (widget_class, map_cb);
  gtk_widget_class_bind_template_callback (widget_class, row_selected_cb);
}

static void
weft_events_pane_init (WeftEventsPane *self)
{
  static const WeftRefresherFuncs funcs = { prepare, work, apply, job_free };

  weft_refresher_init (&self->refresher, &funcs, self);
  gtk_widget_init_template (GTK_WIDGET (self));
}
