/* SPDX-License-Identifier: MIT */

#include "app/panes/weft-query-pane.h"

#include "app/dialogs/weft-note-dialog.h"
#include "app/panes/weft-query-history.h"
#include "config.h"
#include "document/weft-actions.h"
#include "document/weft-refresher.h"
#include "query/sql/weft-database.h"
#include "query/sql/weft-kept-queries.h"
#include "query/weft-sorted-model.h"

#include <glib/gi18n.h>

typedef struct
{
  WeftTrace *trace;
  WeftMarkers *markers; /* may be NULL */
  char *sql;
  gboolean makes_counter;
  WeftSubset *subset; /* NULL for all of the trace */

  WeftTableModel *result;
  WeftLaneId lane;
  WeftRange place;
  gint64 took;
  GError *error;
} Job;

typedef struct
{
  WeftTableModel *result;
  guint column;
  gboolean descending;
  WeftTableModel *sorted;
} Sorting;

struct _WeftQueryPane
{
  AdwBin parent_instance;

  /* Template */
  GtkTextView *editor;
  GtkMenuButton *queries_button;
  GtkLabel *schema;
  GtkLabel *status;
  GtkWidget *run_button;
  GtkWidget *cancel_button;
  GtkCheckButton *only_subset;
  WeftTableModelView *rows;

  WeftDocument *document;
  GSimpleActionGroup *actions;
  WeftRefresher refresher;
  WeftRefresher sorter;
  WeftTrace *trace;
  WeftSubset *subset;
  WeftTableModel *result; /* in the query's own order */
  char *sql;              /* of the result, or of the query that is running */
  gboolean makes_counter;
};

static void pane_init (WeftPaneInterface *iface);

G_DEFINE_FINAL_TYPE_WITH_CODE (WeftQueryPane, weft_query_pane, ADW_TYPE_BIN,
                               G_IMPLEMENT_INTERFACE (WEFT_TYPE_PANE, pane_init))

static void
update_actions (WeftQueryPane *self)
{
  gboolean is_running = self->refresher.running != NULL;
  const WeftTableModel *result =
      is_running || weft_document_get_notebook (self->document) == NULL ? NULL : self->result;

  weft_enable_action (self->actions, "run", self->trace != NULL);
  weft_enable_action (self->actions, "use", self->trace != NULL);
  weft_enable_action (self->actions, "cancel", is_running);
  weft_enable_action (self->actions, "keep-rule",
                      result != NULL && weft_result_can_be_markers (result));
  weft_enable_action (self->actions, "keep-counter",
                      result != NULL && weft_result_can_be_counter (result));
  gtk_widget_set_visible (self->run_button, !is_running);
  gtk_widget_set_visible (self->cancel_button, is_running);
}

static void
show_status (WeftQueryPane *self, const char *text, gboolean is_error)
{
  gtk_label_set_text (self->status, text);
  gtk_widget_set_css_classes (GTK_WIDGET (self->status),
                              (const char *[]){ is_error ? "error" : "dim-label", NULL });
  update_actions (self);
}

static char *
dup_text (WeftQueryPane *self)
{
  char *text;

  g_object_get (gtk_text_view_get_buffer (self->editor), "text", &text, NULL);
  return text;
}

static gpointer
prepare (gpointer owner)
{
  WeftQueryPane *self = owner;
  WeftMarkers *markers = weft_document_get_markers (self->document);
  gboolean is_confined = gtk_check_button_get_active (self->only_subset) && self->subset != NULL
                         && self->subset->trace == self->trace
                         && !weft_subset_is_all (self->subset);

  return g_memdup2 (&(Job){ weft_trace_ref (self->trace),
                            markers != NULL ? weft_markers_ref (markers) : NULL,
                            g_strdup (self->sql), self->makes_counter,
                            is_confined ? weft_subset_ref (self->subset) : NULL },
                    sizeof (Job));
}

static void
work (gpointer data, GCancellable *cancellable)
{
  Job *job = data;
  g_auto (WeftFilter) filter =
      job->subset != NULL ? weft_subset_dup_filter (job->subset) : WEFT_FILTER_ALL;
  g_autoptr (WeftDatabase) database = weft_database_new (
      job->trace,
      &(WeftDatabaseExtras){ job->markers, .within = job->subset != NULL ? &filter : NULL });
  gint64 start = g_get_monotonic_time ();
  WeftQuery query = { job->sql };

  if (job->makes_counter)
    weft_query_counter (job->trace, job->sql, &job->lane, cancellable, &job->error);
  else
    job->result = weft_database_run (database, &query, cancellable, &job->error);
  job->place = query.place;
  job->took = (g_get_monotonic_time () - start) * WEFT_US;
}

static void
point_at_place (WeftQueryPane *self, const Job *job)
{
  GtkTextBuffer *buffer = gtk_text_view_get_buffer (self->editor);
  g_autofree char *text = dup_text (self);
  GtkTextIter start, end;

  if (weft_range_length (job->place) == 0 || !g_str_equal (text, job->sql))
    return;
  gtk_text_buffer_get_iter_at_offset (buffer, &start, (int) g_utf8_strlen (text, job->place.start));
  gtk_text_buffer_get_iter_at_offset (buffer, &end, (int) g_utf8_strlen (text, job->place.end));
  gtk_text_buffer_select_range (buffer, &start, &end);
  gtk_text_view_scroll_mark_onscreen (self->editor, gtk_text_buffer_get_insert (buffer));
  gtk_widget_grab_focus (GTK_WIDGET (self->editor));
}

static void
show_result (WeftQueryPane *self, const Job *job)
{
  g_autofree char *caption = job->subset != NULL ? weft_subset_dup_caption (job->subset) : NULL;
  g_autofree char *count =
      g_strdup_printf (ngettext ("%s row in %s", "%s rows in %s", job->result->n_rows),
                       weft_format_count (job->result->n_rows).text,
                       weft_format_duration (job->took, WEFT_CLOCK_NANOSECONDS).text);
  g_autofree char *status = g_strjoin (" · ", count, caption, NULL);

  weft_table_model_view_set_columns (self->rows, &job->result->table, WEFT_NO_SORT_AT_FIRST);
  weft_table_model_view_set_model (self->rows, job->result);
  self->result = weft_table_model_ref (job->result);
  gtk_widget_set_visible (GTK_WIDGET (self->rows), TRUE);
  show_status (self, status, FALSE);
}

static void
apply (gpointer owner, gpointer data, gboolean outdated)
{
  WeftQueryPane *self = owner;
  const Job *job = data;

  if (job->error != NULL)
    {
      show_status (self, job->error->message, TRUE);
      point_at_place (self, job);
    }
  else if (job->makes_counter)
    {
      weft_document_pin (self->document, (WeftTrackId){ WEFT_TRACK_LANE, job->lane });
      show_status (self, _ ("The counter is pinned above the rows. Unpin it to drop it"), FALSE);
    }
  else
    show_result (self, job);
}

static void
job_free (gpointer data)
{
  Job *job = data;

  g_clear_error (&job->error);
  g_clear_pointer (&job->result, weft_table_model_unref);
  g_clear_pointer (&job->markers, weft_markers_unref);
  weft_trace_unref (job->trace);
  g_clear_pointer (&job->subset, weft_subset_unref);
  g_free (job->sql);
  g_free (job);
}

static gpointer
prepare_sorting (gpointer owner)
{
  WeftQueryPane *self = owner;
  Sorting sorting = { self->result };

  if (self->result == NULL
      || (sorting.column = weft_table_model_view_get_sort (self->rows, &sorting.descending))
             == WEFT_UNSORTED)
    return NULL;
  weft_table_model_ref (sorting.result);
  return g_memdup2 (&sorting, sizeof sorting);
}

static void
sort (gpointer data, GCancellable *cancellable)
{
  Sorting *sorting = data;

  sorting->sorted =
      weft_sorted_model_new (sorting->result, sorting->column, sorting->descending, cancellable);
}

static void
apply_sorting (gpointer owner, gpointer sorting, gboolean outdated)
{
  weft_table_model_view_set_model (WEFT_QUERY_PANE (owner)->rows, ((Sorting *) sorting)->sorted);
}

static void
sorting_free (gpointer data)
{
  Sorting *sorting = data;

  g_clear_pointer (&sorting->sorted, weft_table_model_unref);
  weft_table_model_unref (sorting->result);
  g_free (sorting);
}

static void
sort_changed_cb (WeftQueryPane *self)
{
  weft_refresher_stop (&self->sorter);
  weft_refresher_queue (&self->sorter);
}

static void
start (WeftQueryPane *self, gboolean makes_counter)
{
  self->makes_counter = makes_counter;
  weft_refresher_stop (&self->refresher);
  weft_refresher_queue (&self->refresher);
  show_status (self, _ ("Running…"), FALSE);
}

static void
forget_result (WeftQueryPane *self)
{
  weft_refresher_stop (&self->sorter);
  g_clear_pointer (&self->result, weft_table_model_unref);
  weft_table_model_view_set_model (self->rows, NULL);
  gtk_widget_set_visible (GTK_WIDGET (self->rows), FALSE);
}

/* A query that failed or was cancelled is left as it is. */
static void
run_again (WeftQueryPane *self)
{
  if (self->refresher.running != NULL ? self->makes_counter : self->result == NULL)
    return;
  forget_result (self);
  start (self, FALSE);
}

static void
run_cb (GSimpleAction *action, GVariant *sql, gpointer data)
{
  WeftQueryPane *self = data;

  if (sql != NULL)
    gtk_text_buffer_set_text (gtk_text_view_get_buffer (self->editor),
                              g_variant_get_string (sql, NULL), -1);
  g_free (self->sql);
  self->sql = dup_text (self);
  if (weft_text_trim (weft_text_of (self->sql)).length > 0)
    weft_query_history_add (self->sql);
  forget_result (self);
  start (self, FALSE);
}

static void
cancel_cb (GSimpleAction *action, GVariant *parameter, gpointer self)
{
  weft_refresher_stop (&WEFT_QUERY_PANE (self)->refresher);
  show_status (self, _ ("The query was cancelled"), FALSE);
}

static void
keep_rule_cb (GSimpleAction *action, GVariant *parameter, gpointer data)
{
  WeftQueryPane *self = data;
  g_autofree char *match = g_strconcat ("sql ", self->sql, NULL);

  weft_ask_rule (GTK_WIDGET (self), self->document, &(WeftRuleNote){ .match = match });
}

static void
keep_counter_cb (GSimpleAction *action, GVariant *parameter, gpointer self)
{
  start (self, TRUE);
}

/* Runs before the editor's own handler, which would insert a new line for Enter. */
static gboolean
key_pressed_cb (WeftQueryPane *self, guint keyval, guint keycode, GdkModifierType state)
{
  if (keyval == GDK_KEY_Escape && self->refresher.running != NULL)
    return gtk_widget_activate_action (GTK_WIDGET (self), "query.cancel", NULL);
  return (keyval == GDK_KEY_Return || keyval == GDK_KEY_KP_Enter) && (state & GDK_CONTROL_MASK)
         && gtk_widget_activate_action (GTK_WIDGET (self), "query.run", NULL);
}

static void
list_queries_cb (GtkMenuButton *button, gpointer unused)
{
  g_autoptr (GMenuModel) menu = weft_query_menu_new ("query.use");

  gtk_menu_button_set_menu_model (button, menu);
}

static void
show_schema_cb (WeftQueryPane *self)
{
  g_autofree char *schema = self->trace != NULL ? weft_dup_schema (self->trace) : g_strdup ("");
  g_autoptr (GString) markup = g_string_new (NULL);

  for (WeftText rest = weft_text_of (schema); rest.length > 0;)
    {
      WeftText columns = weft_text_split (&rest, '\n'), table = weft_text_split (&columns, ':');
      g_autofree char *name = weft_text_dup_utf8 (table),
                      *names = weft_text_dup_utf8 (weft_text_trim (columns));
      g_autofree char *entry = g_markup_printf_escaped ("<b>%s</b>\n%s\n\n", name, names);

      g_string_append (markup, entry);
    }
  gtk_label_set_markup (self->schema, g_strchomp (markup->str));
}

static void
follow_trace (WeftQueryPane *self)
{
  weft_refresher_stop (&self->refresher);
  weft_set_trace (&self->trace, weft_document_get_loaded_trace (self->document));
  forget_result (self);
  show_status (self,
               self->trace != NULL ? _ ("Write a SELECT and press Ctrl+Enter, or pick an example")
                                   : _ ("Queries can run once the trace is loaded"),
               FALSE);
}

static void
markers_changed_cb (WeftQueryPane *self)
{
  if (self->trace != weft_document_get_loaded_trace (self->document))
    follow_trace (self);
  update_actions (self);
}

GtkWidget *
weft_query_pane_new (WeftDocument *document)
{
  WeftQueryPane *self;

  g_return_val_if_fail (WEFT_IS_DOCUMENT (document), NULL);

  self = g_object_new (WEFT_TYPE_QUERY_PANE, NULL);
  self->document = g_object_ref (document);
  g_signal_connect_swapped (document, "markers-changed", G_CALLBACK (markers_changed_cb), self);
  g_signal_connect_object (self->rows, "row-activated", G_CALLBACK (weft_document_show), document,
                           G_CONNECT_SWAPPED);
  follow_trace (self);
  return GTK_WIDGET (self);
}

static WeftTableModelView *
get_rows (WeftPane *pane)
{
  return WEFT_QUERY_PANE (pane)->rows;
}

static void
show_subset (WeftPane *pane, WeftSubset *subset)
{
  WeftQueryPane *self = WEFT_QUERY_PANE (pane);
  gboolean is_new = self->subset == NULL || !weft_subset_equal (subset, self->subset);

  weft_set_subset (&self->subset, subset);
  gtk_widget_set_sensitive (GTK_WIDGET (self->only_subset), !weft_subset_is_all (subset));
  if (is_new && subset->trace == self->trace && gtk_check_button_get_active (self->only_subset))
    run_again (self);
}

static void
pane_init (WeftPaneInterface *iface)
{
  iface->show_subset = show_subset;
  iface->get_rows = get_rows;
}

static void
weft_query_pane_dispose (GObject *object)
{
  WeftQueryPane *self = WEFT_QUERY_PANE (object);

  weft_refresher_stop (&self->refresher);
  weft_refresher_stop (&self->sorter);
  g_clear_pointer (&self->result, weft_table_model_unref);
  weft_set_subset (&self->subset, NULL);
  if (self->document != NULL)
    g_signal_handlers_disconnect_by_data (self->document, self);
  g_clear_object (&self->document);
  g_clear_object (&self->actions);
  g_clear_pointer (&self->sql, g_free);
  weft_set_trace (&self->trace, NULL);

  G_OBJECT_CLASS (weft_query_pane_parent_class)->dispose (object);
}

static void
weft_query_pane_class_init (WeftQueryPaneClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->dispose = weft_query_pane_dispose;

  g_type_ensure (WEFT_TYPE_TABLE_MODEL_VIEW);
  gtk_widget_class_set_template_from_resource (widget_class,
                                               WEFT_RESOURCE_PATH "/weft-query-pane.ui");
  gtk_widget_class_bind_template_child (widget_class, WeftQueryPane, editor);
  gtk_widget_class_bind_template_child (widget_class, WeftQueryPane, queries_button);
  gtk_widget_class_bind_template_child (widget_class, WeftQueryPane, schema);
  gtk_widget_class_bind_template_child (widget_class, WeftQueryPane, status);
  gtk_widget_class_bind_template_child (widget_class, WeftQueryPane, run_button);
  gtk_widget_class_bind_template_child (widget_class, WeftQueryPane, cancel_button);
  gtk_widget_class_bind_template_child (widget_class, WeftQueryPane, rows);
  gtk_widget_class_bind_template_child (widget_class, WeftQueryPane, only_subset);
  gtk_widget_class_bind_template_callback (widget_class, key_pressed_cb);
  gtk_widget_class_bind_template_callback (widget_class, run_again);
  gtk_widget_class_bind_template_callback (widget_class, sort_changed_cb);
  gtk_widget_class_bind_template_callback (widget_class, show_schema_cb);
}

static void
weft_query_pane_init (WeftQueryPane *self)
{
  static const WeftRefresherFuncs funcs = { prepare, work, apply, job_free };
  static const WeftRefresherFuncs sorting = { prepare_sorting, sort, apply_sorting, sorting_free };
  static const GActionEntry actions[] = {
    { "run", run_cb },
    { "use", run_cb, "s" },
    { "cancel", cancel_cb },
    { "keep-rule", keep_rule_cb },
    { "keep-counter", keep_counter_cb },
  };

  weft_refresher_init (&self->refresher, &funcs, self);
  weft_refresher_init (&self->sorter, &sorting, self);
  self->actions = g_simple_action_group_new ();
  g_action_map_add_action_entries (G_ACTION_MAP (self->actions), actions, G_N_ELEMENTS (actions),
                                   self);
  gtk_widget_insert_action_group (GTK_WIDGET (self), "query", G_ACTION_GROUP (self->actions));
  gtk_widget_init_template (GTK_WIDGET (self));
  gtk_menu_button_set_create_popup_func (self->queries_button, list_queries_cb, NULL, NULL);
}
