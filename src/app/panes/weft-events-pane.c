/* SPDX-License-Identifier: MIT */

#include "app/panes/weft-events-pane.h"

#include "app/panes/weft-counter-button.h"
#include "config.h"
#include "document/weft-refresher.h"
#include "timeline/weft-navigation.h"

#include <glib/gi18n.h>

#define ANY G_MAXUINT

typedef struct
{
  WeftTrace *trace;
  guint type;
  WeftFilter filter;
  char *thread;
  char *text;
  WeftTableModel *model;
  GError *error;
} Job;

struct _WeftEventsPane
{
  AdwBin parent_instance;

  /* Template */
  GtkDropDown *type_list;
  GtkDropDown *cpu_list;
  GtkEditable *thread_entry;
  GtkEditable *text_entry;
  GtkLabel *status;
  WeftCounterButton *counter_button;
  WeftTableModelView *rows;

  WeftRefresher refresher;
  WeftDocument *document;
  WeftTrace *trace;
  GArray *types; /* of guint: what each choice in the list stands for */
  GArray *cpus;  /* likewise */
  gboolean stale;
};

G_DEFINE_FINAL_TYPE (WeftEventsPane, weft_events_pane, ADW_TYPE_BIN)

static guint
get_choice (GtkDropDown *list, const GArray *values)
{
  guint selected = gtk_drop_down_get_selected (list);

  return selected < values->len ? g_array_index (values, guint, selected) : ANY;
}

static char *
dup_words (GtkEditable *entry)
{
  return *gtk_editable_get_text (entry) != '\0' ? g_strdup (gtk_editable_get_text (entry)) : NULL;
}

static gpointer
prepare (gpointer owner)
{
  WeftEventsPane *self = owner;
  gint64 cpu = get_choice (self->cpu_list, self->cpus);
  Job job = { self->trace, get_choice (self->type_list, self->types), WEFT_FILTER_ALL };

  if (!self->stale || self->trace == NULL || !gtk_widget_get_mapped (GTK_WIDGET (self)))
    return NULL;

  weft_trace_ref (job.trace);
  if (cpu != ANY)
    job.filter.cpus = g_array_append_vals (g_array_new (FALSE, FALSE, sizeof cpu), &cpu, 1);
  job.thread = dup_words (self->thread_entry);
  job.text = dup_words (self->text_entry);
  self->stale = FALSE;
  gtk_label_set_text (self->status, _ ("Looking…"));
  return g_memdup2 (&job, sizeof job);
}

static void
work (gpointer data, GCancellable *cancellable)
{
  Job *job = data;
  WeftEventQuery query = { job->type != ANY ? weft_trace_get_event_type_name (job->trace, job->type)
                                            : NULL,
                           job->thread, job->text };

  job->model = weft_event_model_new (job->trace, &job->filter, &query, cancellable, &job->error);
}

static void
follow_selection (WeftEventsPane *self)
{
  const WeftTableModel *model = weft_table_model_view_get_model (self->rows);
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
  guint64 count;

  if (job->model == NULL)
    return g_strdup (job->error->message);
  count = job->model->n_rows;

  return g_strdup_printf (ngettext ("%s event", "%s events", count),
                          weft_format_count (count).text);
}

static void
apply (gpointer owner, gpointer data, gboolean outdated)
{
  WeftEventsPane *self = owner;
  const Job *job = data;
  g_autofree char *status = dup_status (job);

  gtk_label_set_text (self->status, status);
  if (job->model != NULL)
    weft_table_model_view_set_columns (self->rows, &job->model->table, NULL);
  weft_table_model_view_set_model (self->rows, job->model);
  weft_counter_button_offer (self->counter_button, self->document,
                             job->type != ANY ? job->model : NULL, job->type);
  follow_selection (self);
}

static void
job_free (gpointer data)
{
  Job *job = data;

  g_clear_pointer (&job->model, weft_table_model_unref);
  g_clear_pointer (&job->filter.cpus, g_array_unref);
  g_clear_error (&job->error);
  g_free (job->thread);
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

static int
compare_type_names (gconstpointer a, gconstpointer b, gpointer trace)
{
  return strcmp (weft_trace_get_event_type_name (trace, *(const guint *) a),
                 weft_trace_get_event_type_name (trace, *(const guint *) b));
}

static char *
dup_type_name (const WeftTrace *trace, guint type)
{
  return type == ANY ? g_strdup (_ ("All Events"))
                     : weft_dup_printable_name (weft_trace_get_event_type_name (trace, type));
}

static char *
dup_cpu_name (const WeftTrace *trace, guint cpu)
{
  return cpu == ANY ? g_strdup (_ ("All CPUs")) : g_strdup_printf (_ ("CPU %u"), cpu);
}

static void
offer (WeftEventsPane *self, GtkDropDown *list, GArray *values, guint chosen,
       char *(*dup_name) (const WeftTrace *, guint))
{
  g_autoptr (GtkStringList) names = gtk_string_list_new (NULL);
  guint selected = 0;

  g_array_prepend_vals (values, &(guint){ ANY }, 1);
  for (guint i = 0; i < values->len; i++)
    {
      gtk_string_list_take (names, dup_name (self->trace, g_array_index (values, guint, i)));
      if (g_array_index (values, guint, i) == chosen)
        selected = i;
    }
  g_signal_handlers_block_by_func (list, invalidate_cb, self);
  gtk_drop_down_set_model (list, G_LIST_MODEL (names));
  gtk_drop_down_set_selected (list, selected);
  g_signal_handlers_unblock_by_func (list, invalidate_cb, self);
}

void
weft_events_pane_reload (WeftEventsPane *self)
{
  WeftTrace *trace;
  guint type;
  guint cpu;

  g_return_if_fail (WEFT_IS_EVENTS_PANE (self));

  trace = weft_document_get_view (self->document)->trace;
  type = trace == self->trace ? get_choice (self->type_list, self->types) : ANY;
  cpu = get_choice (self->cpu_list, self->cpus);

  if (trace != self->trace)
    {
      weft_table_model_view_set_model (self->rows, NULL);
      weft_counter_button_offer (self->counter_button, self->document, NULL, ANY);
    }
  weft_set_trace (&self->trace, trace);

  g_array_set_size (self->types, 0);
  for (guint i = 0; i < weft_trace_count_event_types (trace); i++)
    if (weft_trace_count_events_of_type (trace, i) > 0)
      g_array_append_val (self->types, i);
  g_array_sort_with_data (self->types, compare_type_names, trace);
  offer (self, self->type_list, self->types, type, dup_type_name);

  g_array_set_size (self->cpus, 0);
  for (guint i = 0; i < weft_trace_count_cpus (trace); i++)
    g_array_append_val (self->cpus, i);
  offer (self, self->cpu_list, self->cpus, cpu, dup_cpu_name);
  invalidate_cb (self);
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

WeftEventsPane *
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
  return self;
}

WeftTableModelView *
weft_events_pane_get_rows (WeftEventsPane *self)
{
  g_return_val_if_fail (WEFT_IS_EVENTS_PANE (self), NULL);

  return self->rows;
}

static void
weft_events_pane_dispose (GObject *object)
{
  WeftEventsPane *self = WEFT_EVENTS_PANE (object);

  if (self->types != NULL)
    {
      g_signal_handlers_disconnect_by_data (self->type_list, self);
      g_signal_handlers_disconnect_by_data (self->cpu_list, self);
    }
  weft_refresher_stop (&self->refresher);
  weft_set_trace (&self->trace, NULL);
  g_clear_pointer (&self->types, g_array_unref);
  g_clear_pointer (&self->cpus, g_array_unref);

  G_OBJECT_CLASS (weft_events_pane_parent_class)->dispose (object);
}

static void
weft_events_pane_class_init (WeftEventsPaneClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->dispose = weft_events_pane_dispose;

  g_type_ensure (WEFT_TYPE_COUNTER_BUTTON);
  g_type_ensure (WEFT_TYPE_TABLE_MODEL_VIEW);
  gtk_widget_class_set_template_from_resource (widget_class,
                                               WEFT_RESOURCE_PATH "/weft-events-pane.ui");
  gtk_widget_class_bind_template_child (widget_class, WeftEventsPane, type_list);
  gtk_widget_class_bind_template_child (widget_class, WeftEventsPane, cpu_list);
  gtk_widget_class_bind_template_child (widget_class, WeftEventsPane, thread_entry);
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
  self->types = g_array_new (FALSE, FALSE, sizeof (guint));
  self->cpus = g_array_new (FALSE, FALSE, sizeof (guint));
  gtk_widget_init_template (GTK_WIDGET (self));
}
