/* SPDX-License-Identifier: MIT */

#include "app/sidebar/weft-incident-list.h"

#include "app/sidebar/weft-incident-details.h"
#include "app/sidebar/weft-incident-row.h"
#include "app/sidebar/weft-scope-list.h"
#include "config.h"

#include <glib/gi18n.h>

/* Each row is a widget, so they are made this many at a time. */
#define ROWS_AT_ONCE 25

struct _WeftIncidentList
{
  AdwBin parent_instance;

  /* Template */
  GtkAdjustment *adjustment;
  GtkWidget *content;
  GtkLabel *status;
  GtkLabel *checked;
  GtkExpander *gaps;
  GtkLabel *gaps_title;
  GtkLabel *gaps_text;
  WeftScopeList *scope;
  GtkLabel *hidden;
  GtkListBox *rows;
  GtkButton *more;

  WeftDocument *document;
  WeftScopedIncidents *list;
  guint n_rows;
  const WeftIncident *chosen;
  WeftIncidentRow *open_row;
  guint n_frames_to_reveal;
};

G_DEFINE_FINAL_TYPE (WeftIncidentList, weft_incident_list, ADW_TYPE_BIN)

static void
set_label (GtkLabel *label, const char *text)
{
  gtk_label_set_text (label, text != NULL ? text : "");
  gtk_widget_set_visible (GTK_WIDGET (label), text != NULL);
}

/* An empty list must not pass for a healthy trace where Weft could not look. */
static const char *
get_status (WeftIncidentList *self)
{
  const WeftScopedIncidents *list = self->list;

  if (weft_document_search_was_stopped (self->document))
    return _ ("The search was stopped");
  if (list == NULL)
    return _ ("Looking for incidents…");
  if (weft_markers_are_early (list->incidents->markers))
    return _ ("Only the start of the trace has been checked so far");
  if (list->entries->len > 0)
    return NULL;
  if (list->n_hidden > 0)
    return _ ("All incidents are hidden");
  return list->incidents->empty_verdict;
}

static void
show_summary (WeftIncidentList *self)
{
  const WeftScopedIncidents *list = self->list;
  guint n_gaps = list != NULL ? list->incidents->gaps->len : 0;
  guint n_hidden = list != NULL ? list->n_hidden : 0;
  g_autoptr (GString) gaps = g_string_new (NULL);
  g_autofree char *title = g_strdup_printf (
      ngettext ("%u thing could not be checked", "%u things could not be checked", n_gaps), n_gaps);
  g_autofree char *hidden = g_strdup_printf (
      ngettext ("This hides %u incident", "This hides %u incidents", n_hidden), n_hidden);

  for (guint i = 0; i < n_gaps; i++)
    g_string_append_printf (gaps, "%s%s", i > 0 ? "\n\n" : "",
                            (const char *) list->incidents->gaps->pdata[i]);
  set_label (self->checked, list != NULL ? list->incidents->checked : NULL);
  set_label (self->hidden, n_hidden > 0 ? hidden : NULL);
  gtk_label_set_text (self->gaps_title, title);
  gtk_label_set_text (self->gaps_text, gaps->str);
  gtk_widget_set_visible (GTK_WIDGET (self->gaps), n_gaps > 0);
  if (list != NULL && (list->incidents->entries->len == 0 || list->incidents->has_unused_deadline)
      && !weft_markers_are_early (list->incidents->markers))
    gtk_expander_set_expanded (self->gaps, TRUE);
}

static const WeftIncident *
get_entry (WeftIncidentList *self, guint index)
{
  return self->list->entries->pdata[index];
}

/* NULL if the trace tells no processes apart. */
static char *
dup_heading (WeftIncidentList *self, guint index)
{
  const WeftTrace *trace = weft_markers_get_trace (self->list->incidents->markers);
  WeftProcessId process = get_entry (self, index)->harm.process;
  const char *name = weft_trace_get_process_name (trace, process);
  g_autofree char *printable = weft_dup_printable_name (name != NULL ? name : _ ("Process"));

  if (process != WEFT_NO_PROCESS)
    return g_strdup_printf ("%s (%" G_GINT64_FORMAT ")", printable,
                            weft_trace_get_pid (trace, process));
  return index > 0 ? g_strdup (_ ("Elsewhere")) : NULL;
}

static void
update_heading_cb (GtkListBoxRow *row, GtkListBoxRow *before, gpointer data)
{
  WeftIncidentList *self = data;
  guint index = (guint) gtk_list_box_row_get_index (row);
  g_autofree char *heading = NULL;

  if (self->list == NULL || gtk_list_box_row_get_header (row) != NULL
      || (index > 0
          && get_entry (self, index)->harm.process == get_entry (self, index - 1)->harm.process)
      || (heading = dup_heading (self, index)) == NULL)
    return;
  gtk_list_box_row_set_header (
      row, g_object_new (GTK_TYPE_LABEL, "label", heading, "tooltip-text", heading, "xalign", 0.0,
                         "ellipsize", PANGO_ELLIPSIZE_MIDDLE, "css-classes",
                         (const char *[]){ "caption-heading", "weft-process", NULL }, NULL));
}

static void
add_rows (WeftIncidentList *self, guint n_wanted)
{
  guint n = self->list != NULL ? self->list->entries->len : 0;
  g_autofree char *label = NULL;

  for (; self->n_rows < MIN (n_wanted, n); self->n_rows++)
    gtk_list_box_append (self->rows, GTK_WIDGET (weft_incident_row_new (
                                         get_entry (self, self->n_rows),
                                         weft_markers_get_trace (self->list->incidents->markers))));
  n -= self->n_rows;
  label = g_strdup_printf (ngettext ("%u More", "%u More", n), n);
  gtk_button_set_label (self->more, label);
  gtk_widget_set_visible (GTK_WIDGET (self->more), n > 0);
}

static void
more_cb (GtkWidget *widget, const char *action, GVariant *parameter)
{
  add_rows (WEFT_INCIDENT_LIST (widget), WEFT_INCIDENT_LIST (widget)->n_rows + ROWS_AT_ONCE);
}

static void
show_list (WeftIncidentList *self, WeftScopedIncidents *list)
{
  GtkListBoxRow *row;

  /* The page's keys work only while something in it has the focus. */
  if (gtk_widget_get_focus_child (GTK_WIDGET (self->rows)) != NULL)
    gtk_widget_activate_action (GTK_WIDGET (self), "page.focus-graph", NULL);
  g_clear_pointer (&self->list, weft_scoped_incidents_unref);
  while ((row = gtk_list_box_get_row_at_index (self->rows, 0)) != NULL)
    gtk_list_box_remove (self->rows, GTK_WIDGET (row));
  self->n_rows = 0;
  self->chosen = NULL;
  self->open_row = NULL;

  self->list = list != NULL ? weft_scoped_incidents_ref (list) : NULL;
  add_rows (self, ROWS_AT_ONCE);
  show_summary (self);
}

/* The row has its new size only in the frame after it was opened. */
static gboolean
reveal_cb (GtkWidget *widget, GdkFrameClock *clock, gpointer unused)
{
  WeftIncidentList *self = WEFT_INCIDENT_LIST (widget);
  graphene_rect_t bounds;

  if (--self->n_frames_to_reveal > 0)
    return G_SOURCE_CONTINUE;
  if (self->open_row != NULL
      && gtk_widget_compute_bounds (GTK_WIDGET (self->open_row), self->content, &bounds))
    gtk_adjustment_clamp_page (self->adjustment, bounds.origin.y,
                               bounds.origin.y + bounds.size.height);
  return G_SOURCE_REMOVE;
}

static void
open_entry (WeftIncidentList *self, const WeftIncident *chosen)
{
  guint index;

  if (self->open_row != NULL)
    weft_incident_row_set_details (g_steal_pointer (&self->open_row), NULL);
  self->chosen = chosen;
  if (chosen == NULL || !g_ptr_array_find (self->list->entries, chosen, &index))
    return;

  add_rows (self, index + 1);
  self->open_row = WEFT_INCIDENT_ROW (gtk_list_box_get_row_at_index (self->rows, (int) index));
  weft_incident_row_set_details (self->open_row, weft_incident_details_new (self->document));
  if (self->n_frames_to_reveal == 0)
    gtk_widget_add_tick_callback (GTK_WIDGET (self), reveal_cb, NULL, NULL);
  self->n_frames_to_reveal = 2;
}

static void
follow_cb (WeftIncidentList *self)
{
  if (weft_document_get_incidents (self->document) != self->list)
    show_list (self, weft_document_get_incidents (self->document));
  if (weft_document_get_chosen_incident (self->document) != self->chosen)
    open_entry (self, weft_document_get_chosen_incident (self->document));
}

static void
markers_changed_cb (WeftIncidentList *self)
{
  follow_cb (self);
  set_label (self->status, get_status (self));
  weft_scope_list_update (self->scope, self->document);
}

static void
activated_cb (WeftIncidentList *self, GtkListBoxRow *row)
{
  weft_document_show_incident (self->document, (guint) gtk_list_box_row_get_index (row));
}

void
weft_incident_list_set_document (WeftIncidentList *self, WeftDocument *document)
{
  g_return_if_fail (WEFT_IS_INCIDENT_LIST (self));
  g_return_if_fail (WEFT_IS_DOCUMENT (document));
  g_return_if_fail (self->document == NULL);

  self->document = document;
  g_signal_connect_object (document, "markers-changed", G_CALLBACK (markers_changed_cb), self,
                           G_CONNECT_SWAPPED);
  g_signal_connect_object (document, "selection-changed", G_CALLBACK (follow_cb), self,
                           G_CONNECT_SWAPPED);
  show_list (self, NULL);
  markers_changed_cb (self);
}

static void
weft_incident_list_dispose (GObject *object)
{
  g_clear_pointer (&WEFT_INCIDENT_LIST (object)->list, weft_scoped_incidents_unref);

  G_OBJECT_CLASS (weft_incident_list_parent_class)->dispose (object);
}

static void
weft_incident_list_class_init (WeftIncidentListClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->dispose = weft_incident_list_dispose;
  gtk_widget_class_install_action (widget_class, "incident-list.more", NULL, more_cb);
  g_type_ensure (WEFT_TYPE_SCOPE_LIST);

  gtk_widget_class_set_template_from_resource (widget_class,
                                               WEFT_RESOURCE_PATH "/weft-incident-list.ui");
  gtk_widget_class_bind_template_child (widget_class, WeftIncidentList, adjustment);
  gtk_widget_class_bind_template_child (widget_class, WeftIncidentList, content);
  gtk_widget_class_bind_template_child (widget_class, WeftIncidentList, status);
  gtk_widget_class_bind_template_child (widget_class, WeftIncidentList, checked);
  gtk_widget_class_bind_template_child (widget_class, WeftIncidentList, gaps);
  gtk_widget_class_bind_template_child (widget_class, WeftIncidentList, gaps_title);
  gtk_widget_class_bind_template_child (widget_class, WeftIncidentList, gaps_text);
  gtk_widget_class_bind_template_child (widget_class, WeftIncidentList, scope);
  gtk_widget_class_bind_template_child (widget_class, WeftIncidentList, hidden);
  gtk_widget_class_bind_template_child (widget_class, WeftIncidentList, rows);
  gtk_widget_class_bind_template_child (widget_class, WeftIncidentList, more);
  gtk_widget_class_bind_template_callback (widget_class, activated_cb);
}

static void
weft_incident_list_init (WeftIncidentList *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
  gtk_list_box_set_header_func (self->rows, update_heading_cb, self, NULL);
}
