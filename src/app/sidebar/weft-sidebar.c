/* SPDX-License-Identifier: MIT */

#include "app/sidebar/weft-sidebar.h"

#include "analysis/weft-rhythm.h"
#include "app/sidebar/weft-findings-list.h"
#include "app/sidebar/weft-incident-list.h"
#include "app/sidebar/weft-note-row.h"
#include "config.h"
#include "model/weft-time-display.h"
#include "notes/weft-note-entries.h"

#include <glib/gi18n.h>

/* Each row is a widget, so their number is limited. The rest can be reached from the marker lane
 * and by key. */
#define MOST_NOTE_ROWS 500

struct _WeftSidebar
{
  AdwBin parent_instance;

  /* Template */
  GtkMenuButton *options;
  GtkWidget *searching;
  GtkWidget *search_again;
  GtkStack *lists;
  WeftIncidentList *incidents;
  GtkLabel *status;
  GtkButton *suggestion;
  GtkLabel *suggestion_label;
  WeftFindingsList *findings;
  GtkLabel *notes_error;
  GtkListBox *notes;

  WeftDocument *document;
  WeftMarkerOptions *listed; /* the notes that have rows */
};

G_DEFINE_FINAL_TYPE (WeftSidebar, weft_sidebar, ADW_TYPE_BIN)

static void
set_label (GtkLabel *label, const char *text)
{
  gtk_label_set_text (label, text != NULL ? text : "");
  gtk_widget_set_visible (GTK_WIDGET (label), text != NULL);
}

static char *
dup_status (WeftSidebar *self, const WeftFindings *findings)
{
  WeftClock clock = weft_trace_get_clock (weft_markers_get_trace (findings->markers));
  gint64 budget =
      weft_marker_options_get_budget (weft_markers_get_options (findings->markers), clock);
  g_autofree char *caveats = weft_markers_dup_caveats (findings->markers);
  g_autofree char *line = NULL;

  if (weft_markers_are_early (findings->markers))
    return g_steal_pointer (&caveats);
  if (weft_document_get_view (self->document)->hidden_kinds != NULL)
    line = g_strdup (_ ("Some kinds are hidden"));
  else if (findings->entries->len == 0 && !weft_markers_could_judge (findings->markers))
    line = g_strdup (_ ("Weft could not look for waits"));
  else if (findings->entries->len == 0 && budget > 0)
    line = g_strdup_printf (_ ("Nothing was found. A wait counts from %s"),
                            weft_format_exact (budget, budget, clock).text);
  return line != NULL ? g_strjoin ("\n", line, caveats, NULL) : g_steal_pointer (&caveats);
}

static void
update_suggestion (WeftSidebar *self, const WeftFindings *findings)
{
  const GArray *rhythms = weft_document_get_rhythms (self->document);
  const WeftRhythm *rhythm = findings != NULL && rhythms != NULL && rhythms->len > 0
                                     && weft_markers_get_options (findings->markers)->frames == NULL
                                 ? &g_array_index (rhythms, WeftRhythm, 0)
                                 : NULL;
  g_autofree char *name = NULL, *label = NULL;

  gtk_widget_set_visible (GTK_WIDGET (self->suggestion), rhythm != NULL);
  if (rhythm == NULL)
    return;
  name = weft_dup_printable_name (rhythm->name);
  label = g_strdup_printf (
      _ ("“%s” repeats every %s. Find the late ones"), name,
      weft_format_duration (rhythm->period,
                            weft_trace_get_clock (weft_markers_get_trace (findings->markers)))
          .text);
  gtk_label_set_text (self->suggestion_label, label);
}

static void
add_note (WeftSidebar *self, const char *id, const char *title, const char *subtitle, WeftHue hue)
{
  gtk_list_box_append (self->notes, weft_note_row_new (id, title, subtitle, hue));
}

static void
add_bookmark (WeftSidebar *self, const WeftBookmark *bookmark)
{
  const WeftTrace *trace = weft_document_get_loaded_trace (self->document);
  WeftClock clock = weft_trace_get_clock (trace);
  gint64 length = weft_range_length (bookmark->range);
  g_autofree char *place =
      g_strjoin (" · ", weft_trace_format_time (trace, bookmark->range.start).text,
                 length > 0 ? weft_format_duration (length, clock).text : NULL, NULL);

  add_note (self, bookmark->id, *bookmark->note != '\0' ? bookmark->note : _ ("Bookmark"), place,
            bookmark->hue);
}

static void
update_notes (WeftSidebar *self, WeftNotebook *notebook)
{
  g_autoptr (WeftMarkerOptions) before = self->listed;
  const WeftMarkerOptions *now = self->listed =
      notebook != NULL ? weft_document_dup_marker_options (self->document)
                       : weft_marker_options_new ();
  const GError *error = notebook != NULL ? weft_notebook_get_error (notebook) : NULL;
  g_autofree char *warning =
      error != NULL ? g_strdup_printf (
          _ ("Notes are not being saved, so export any that you make. %s"), error->message)
                    : NULL;
  GtkListBoxRow *row;

  set_label (self->notes_error, warning);
  if (!(weft_marker_options_diff (before, now) & WEFT_MARKERS_FROM_NOTES))
    return;

  while ((row = gtk_list_box_get_row_at_index (self->notes, 0)) != NULL)
    gtk_list_box_remove (self->notes, GTK_WIDGET (row));
  for (guint i = 0; i < MIN (now->rules->len, MOST_NOTE_ROWS); i++)
    {
      const WeftRuleNote *rule = &g_array_index (now->rules, WeftRuleNote, i);

      add_note (self, rule->id, *rule->title != '\0' ? rule->title : _ ("Rule"), rule->match,
                rule->hue);
    }
  for (guint i = 0; i < MIN (now->bookmarks->len, MOST_NOTE_ROWS); i++)
    add_bookmark (self, &g_array_index (now->bookmarks, WeftBookmark, i));
}

static void
markers_changed_cb (WeftSidebar *self)
{
  WeftNotebook *notebook = weft_document_get_notebook (self->document);
  WeftFindings *findings = weft_document_get_findings (self->document);
  gboolean is_searching = weft_document_is_searching (self->document);
  g_autofree char *status = findings != NULL ? dup_status (self, findings) : NULL;

  set_label (self->status, status);
  gtk_widget_set_visible (self->searching, is_searching);
  gtk_widget_set_visible (self->search_again, weft_document_search_was_stopped (self->document));
  update_suggestion (self, findings);
  weft_findings_list_show (self->findings, findings);
  update_notes (self, notebook);
}

typedef struct
{
  const char *id;
  WeftMarker marker;
  gboolean found;
} Wanted;

static void
pick_cb (const WeftMarker *marker, gpointer data)
{
  Wanted *wanted = data;

  if (!wanted->found && (wanted->found = g_str_equal (marker->note_id, wanted->id)))
    wanted->marker = *marker;
}

/* Goes to the bookmark, or to the rule's first match. */
static void
note_activated_cb (WeftSidebar *self, GtkListBoxRow *row)
{
  WeftDocument *document = self->document;
  WeftMarkers *markers = weft_document_get_view (document)->markers;
  guint index = (guint) gtk_list_box_row_get_index (row),
        n_rules = MIN (self->listed->rules->len, MOST_NOTE_ROWS);
  Wanted wanted = {
    index < n_rules ? g_array_index (self->listed->rules, WeftRuleNote, index).id
                    : g_array_index (self->listed->bookmarks, WeftBookmark, index - n_rules).id
  };

  if (markers != NULL)
    weft_markers_query (markers,
                        (WeftMarkerKinds){ .with_any = index < n_rules
                                                           ? WEFT_MARKERS_USE_RULES
                                                           : WEFT_MARKERS_USE_BOOKMARKS },
                        WEFT_RANGE_ALL, WEFT_EVERY_MARKER, pick_cb, &wanted);
  if (wanted.found)
    weft_document_show_marker (document, &wanted.marker);
  else
    weft_document_notice (document, _ ("Nothing in this trace matches"));
}

void
weft_sidebar_focus_list (WeftSidebar *self, const char *name)
{
  GtkWidget *list = GTK_WIDGET (self->notes);

  g_return_if_fail (WEFT_IS_SIDEBAR (self));

  if (gtk_stack_get_child_by_name (self->lists, name) != NULL)
    {
      gtk_stack_set_visible_child_name (self->lists, name);
      list = g_str_equal (name, "findings") ? GTK_WIDGET (self->findings)
                                            : GTK_WIDGET (self->incidents);
    }
  if (!(gtk_widget_get_state_flags (list) & GTK_STATE_FLAG_FOCUS_WITHIN))
    gtk_widget_child_focus (list, GTK_DIR_TAB_FORWARD);
}

/* A key can choose an incident while the findings are on show. */
static void
selection_changed_cb (WeftSidebar *self)
{
  if (weft_document_get_selected_incident (self->document) != NULL)
    gtk_stack_set_visible_child (self->lists, GTK_WIDGET (self->incidents));
}

WeftSidebar *
weft_sidebar_new (WeftDocument *document)
{
  WeftSidebar *self;

  g_return_val_if_fail (WEFT_IS_DOCUMENT (document), NULL);

  self = g_object_new (WEFT_TYPE_SIDEBAR, NULL);
  self->document = document;
  weft_incident_list_set_document (self->incidents, document);
  weft_findings_list_set_document (self->findings, document);
  g_signal_connect_object (document, "selection-changed", G_CALLBACK (selection_changed_cb), self,
                           G_CONNECT_SWAPPED);
  g_signal_connect_object (document, "markers-changed", G_CALLBACK (markers_changed_cb), self,
                           G_CONNECT_SWAPPED);
  markers_changed_cb (self);
  return self;
}

static void
make_menu_cb (GtkMenuButton *button, gpointer unused)
{
  g_autoptr (GMenu) menu = g_menu_new ();
  g_autoptr (GMenuModel) kinds = NULL;

  if (gtk_menu_button_get_menu_model (button) != NULL)
    return;
  g_menu_append (menu, _ ("_Add a Deadline…"), "notes.add-deadline");
  g_menu_append (menu, _ ("Budget and _Deadline…"), "notes.limits");
  kinds = weft_marker_kinds_menu_new ();
  g_menu_append_submenu (menu, _ ("_Kinds of Finding"), kinds);
  gtk_menu_button_set_menu_model (button, G_MENU_MODEL (menu));
}

GAction *
weft_sidebar_dup_list_action (WeftSidebar *self, const char *name)
{
  g_return_val_if_fail (WEFT_IS_SIDEBAR (self), NULL);

  return G_ACTION (g_property_action_new (name, self->lists, "visible-child-name"));
}

static void
weft_sidebar_finalize (GObject *object)
{
  weft_marker_options_free (WEFT_SIDEBAR (object)->listed);

  G_OBJECT_CLASS (weft_sidebar_parent_class)->finalize (object);
}

static void
weft_sidebar_class_init (WeftSidebarClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->finalize = weft_sidebar_finalize;
  g_type_ensure (WEFT_TYPE_FINDINGS_LIST);
  g_type_ensure (WEFT_TYPE_INCIDENT_LIST);

  gtk_widget_class_set_template_from_resource (widget_class, WEFT_RESOURCE_PATH "/weft-sidebar.ui");
  gtk_widget_class_bind_template_child (widget_class, WeftSidebar, options);
  gtk_widget_class_bind_template_child (widget_class, WeftSidebar, searching);
  gtk_widget_class_bind_template_child (widget_class, WeftSidebar, search_again);
  gtk_widget_class_bind_template_child (widget_class, WeftSidebar, lists);
  gtk_widget_class_bind_template_child (widget_class, WeftSidebar, incidents);
  gtk_widget_class_bind_template_child (widget_class, WeftSidebar, status);
  gtk_widget_class_bind_template_child (widget_class, WeftSidebar, suggestion);
  gtk_widget_class_bind_template_child (widget_class, WeftSidebar, suggestion_label);
  gtk_widget_class_bind_template_child (widget_class, WeftSidebar, findings);
  gtk_widget_class_bind_template_child (widget_class, WeftSidebar, notes_error);
  gtk_widget_class_bind_template_child (widget_class, WeftSidebar, notes);
  gtk_widget_class_bind_template_callback (widget_class, note_activated_cb);
}

static void
weft_sidebar_init (WeftSidebar *self)
{

  self->listed = weft_marker_options_new ();
  gtk_widget_init_template (GTK_WIDGET (self));
  gtk_menu_button_set_create_popup_func (self->options, make_menu_cb, NULL, NULL);
}
