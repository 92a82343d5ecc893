/* SPDX-License-Identifier: MIT */

#include "app/panes/weft-counter-button.h"

#include "analysis/weft-field-counters.h"
#include "config.h"
#include "document/weft-refresher.h"
#include "query/weft-event-registry.h"

#include <glib/gi18n.h>

typedef struct
{
  WeftTrace *trace;
  guint type;
  char *field;
  char *split;
  GArray *lanes;
  GError *error;
} Job;

struct _WeftCounterButton
{
  AdwBin parent_instance;

  GtkMenuButton *button;
  GtkDropDown *field;
  GtkDropDown *split;

  WeftRefresher refresher;
  WeftDocument *document;
  guint type;
};

G_DEFINE_FINAL_TYPE (WeftCounterButton, weft_counter_button, ADW_TYPE_BIN)

static char *
dup_choice (GtkDropDown *list)
{
  return g_strdup (gtk_string_object_get_string (gtk_drop_down_get_selected_item (list)));
}

static gpointer
prepare (gpointer owner)
{
  WeftCounterButton *self = owner;
  Job job = { weft_document_get_view (self->document)->trace, self->type };

  if (gtk_drop_down_get_selected_item (self->field) == NULL)
    return NULL;
  weft_trace_ref (job.trace);
  job.field = dup_choice (self->field);
  job.split = gtk_drop_down_get_selected (self->split) > 0 ? dup_choice (self->split) : NULL;
  return g_memdup2 (&job, sizeof job);
}

static void
work (gpointer data, GCancellable *cancellable)
{
  Job *job = data;

  job->lanes = weft_derive_field_counters (job->trace, job->type, job->field, job->split,
                                           cancellable, &job->error);
}

static void
apply (gpointer owner, gpointer data, gboolean outdated)
{
  WeftCounterButton *self = owner;
  const Job *job = data;

  if (job->lanes == NULL)
    weft_document_notice (self->document, job->error->message);
  else if (job->trace == weft_document_get_view (self->document)->trace)
    for (guint i = 0; i < job->lanes->len; i++)
      weft_document_pin (
          self->document,
          (WeftTrackId){ WEFT_TRACK_LANE, g_array_index (job->lanes, WeftLaneId, i) });
}

static void
job_free (gpointer data)
{
  Job *job = data;

  g_clear_pointer (&job->lanes, g_array_unref);
  g_clear_error (&job->error);
  g_free (job->field);
  g_free (job->split);
  weft_trace_unref (job->trace);
  g_free (job);
}

static void
add_cb (WeftCounterButton *self)
{
  gtk_menu_button_popdown (self->button);
  weft_refresher_queue (&self->refresher);
}

void
weft_counter_button_offer (WeftCounterButton *self, WeftDocument *document,
                           const WeftTableModel *model, guint type)
{
  g_autoptr (WeftEventRegistry) registry = weft_event_registry_new ();
  g_autoptr (GtkStringList) numbers = gtk_string_list_new (NULL);
  g_autoptr (GtkStringList) splits = gtk_string_list_new ((const char *[]){ _ ("Nothing"), NULL });
  const WeftEventTable *known =
      model != NULL
          ? weft_event_registry_find (registry, weft_trace_get_event_type_name (model->trace, type))
          : NULL;
  guint usual_split = 0;

  g_return_if_fail (WEFT_IS_COUNTER_BUTTON (self));

  for (guint i = WEFT_N_EVENT_COLUMNS; model != NULL && i < model->table.n_columns; i++)
    {
      const WeftTableColumn *column = &model->table.columns[i];

      gtk_string_list_append (splits, column->name);
      if (column->type == WEFT_CELL_VALUE)
        gtk_string_list_append (numbers, column->name);
      if (known != NULL && g_strcmp0 (known->split, column->name) == 0)
        usual_split = i - WEFT_N_EVENT_COLUMNS + 1;
    }

  self->document = document;
  self->type = type;
  gtk_drop_down_set_model (self->field, G_LIST_MODEL (numbers));
  gtk_drop_down_set_model (self->split, G_LIST_MODEL (splits));
  gtk_drop_down_set_selected (self->split, usual_split);
  gtk_widget_set_sensitive (GTK_WIDGET (self),
                            g_list_model_get_n_items (G_LIST_MODEL (numbers)) > 0);
}

static void
weft_counter_button_dispose (GObject *object)
{
  weft_refresher_stop (&WEFT_COUNTER_BUTTON (object)->refresher);

  G_OBJECT_CLASS (weft_counter_button_parent_class)->dispose (object);
}

static void
weft_counter_button_class_init (WeftCounterButtonClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->dispose = weft_counter_button_dispose;

  gtk_widget_class_set_template_from_resource (widget_class,
                                               WEFT_RESOURCE_PATH "/weft-counter-button.ui");
  gtk_widget_class_bind_template_child (widget_class, WeftCounterButton, button);
  gtk_widget_class_bind_template_child (widget_class, WeftCounterButton, field);
  gtk_widget_class_bind_template_child (widget_class, WeftCounterButton, split);
  gtk_widget_class_bind_template_callback (widget_class, add_cb);
}

static void
weft_counter_button_init (WeftCounterButton *self)
{
  static const WeftRefresherFuncs funcs = { prepare, work, apply, job_free };

  weft_refresher_init (&self->refresher, &funcs, self);
  gtk_widget_init_template (GTK_WIDGET (self));
}
