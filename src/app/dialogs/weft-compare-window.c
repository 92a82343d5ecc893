/* SPDX-License-Identifier: MIT */

#include "app/dialogs/weft-compare-window.h"

#include "app/dialogs/weft-comparison-view.h"
#include "app/weft-compat.h"
#include "app/weft-export.h"
#include "app/weft-settings.h"
#include "app/widgets/weft-widget-image.h"
#include "app/window/weft-tab.h"
#include "config.h"
#include "document/weft-refresher.h"

#include <glib/gi18n.h>

typedef struct
{
  WeftTrace *traces[WEFT_N_SIDES];
  WeftRange ranges[WEFT_N_SIDES];
  gint64 budget;
  WeftComparison *comparison;
  GError *error;
} Job;

struct _WeftCompareWindow
{
  AdwWindow parent_instance;

  /* Template */
  GtkDropDown *before;
  GtkDropDown *after;
  GtkToggleButton *before_range;
  GtkToggleButton *after_range;
  GtkStack *stack;
  AdwStatusPage *status;
  GtkWidget *open_button;
  GtkWidget *page; /* all below the header bar */
  WeftComparisonView *results;

  AdwTabView *tabs;    /* weak */
  GListStore *choices; /* the tabs' pages; their own model changes only after the signals */
  WeftRefresher refresher;
  WeftTrace *traces[WEFT_N_SIDES];
  WeftRange ranges[WEFT_N_SIDES]; /* each applies while its toggle button is active */
};

G_DEFINE_FINAL_TYPE (WeftCompareWindow, weft_compare_window, ADW_TYPE_WINDOW)

static AdwTabPage *
get_choice (WeftCompareWindow *self, WeftSide side)
{
  return gtk_drop_down_get_selected_item (side == WEFT_BEFORE ? self->before : self->after);
}

static GtkToggleButton *
get_range_button (WeftCompareWindow *self, WeftSide side)
{
  return side == WEFT_BEFORE ? self->before_range : self->after_range;
}

static WeftRange
get_range (WeftCompareWindow *self, WeftSide side)
{
  return gtk_toggle_button_get_active (get_range_button (self, side)) ? self->ranges[side]
                                                                      : WEFT_RANGE_ALL;
}

static WeftPage *
get_page (AdwTabPage *choice)
{
  return weft_tab_get_page (WEFT_TAB (adw_tab_page_get_child (choice)));
}

static void
offer_table (WeftCompareWindow *self, gboolean is_there)
{
  gtk_widget_action_set_enabled (GTK_WIDGET (self), "compare.copy", is_there);
  gtk_widget_action_set_enabled (GTK_WIDGET (self), "compare.save", is_there);
  gtk_widget_action_set_enabled (GTK_WIDGET (self), "compare.save-image", is_there);
}

static void
show_status (WeftCompareWindow *self, const char *title, const char *text)
{
  g_autofree char *markup = g_markup_escape_text (text, -1);

  offer_table (self, FALSE);
  g_object_set (self->status, "title", title, "description", markup, NULL);
  gtk_stack_set_visible_child (self->stack, GTK_WIDGET (self->status));
}

static gpointer
prepare (gpointer owner)
{
  WeftCompareWindow *self = owner;

  return g_memdup2 (&(Job){ { weft_trace_ref (self->traces[WEFT_BEFORE]),
                              weft_trace_ref (self->traces[WEFT_AFTER]) },
                            { get_range (self, WEFT_BEFORE), get_range (self, WEFT_AFTER) },
                            g_settings_get_int64 (weft_get_settings (), "wait-budget-ns") },
                    sizeof (Job));
}

/* The pages' own markers are not reused, since their notes may set different budgets. */
static WeftMarkers *
find_markers (const Job *job, WeftSide side, GCancellable *cancellable)
{
  WeftMarkerOptions *options = weft_marker_options_new ();

  options->default_budget = job->budget;
  return weft_markers_find (job->traces[side], options, NULL, cancellable);
}

static void
work (gpointer data, GCancellable *cancellable)
{
  Job *job = data;
  g_autoptr (WeftMarkers) before = find_markers (job, WEFT_BEFORE, cancellable);
  g_autoptr (WeftMarkers) after = find_markers (job, WEFT_AFTER, cancellable);

  if (before != NULL && after != NULL)
    job->comparison = weft_comparison_new (before, after, job->ranges, cancellable, &job->error);
}

static void
apply (gpointer owner, gpointer data, gboolean outdated)
{
  WeftCompareWindow *self = owner;
  const Job *job = data;

  if (job->error != NULL || job->comparison->differences->len == 0)
    {
      show_status (self, _ ("Cannot Compare"),
                   job->error != NULL ? job->error->message
                                      : _ ("The traces have no threads, slices or findings"));
      return;
    }
  weft_comparison_view_set_comparison (self->results, job->comparison);
  offer_table (self, TRUE);
  gtk_stack_set_visible_child (self->stack, GTK_WIDGET (self->results));
}

static void
job_free (gpointer data)
{
  Job *job = data;

  g_clear_error (&job->error);
  g_clear_pointer (&job->comparison, weft_comparison_unref);
  weft_trace_unref (job->traces[WEFT_BEFORE]);
  weft_trace_unref (job->traces[WEFT_AFTER]);
  g_free (job);
}

static void
show_worst_case_cb (WeftCompareWindow *self, const WeftDifference *difference, gboolean raises)
{
  WeftSubject worst;
  WeftSide side = weft_difference_find_worst (difference, &worst);
  WeftDocument *document = weft_page_get_document (get_page (get_choice (self, side)));

  adw_tab_view_set_selected_page (self->tabs, get_choice (self, side));
  if (difference->entities[side]->topic == WEFT_TOPIC_FINDING)
    weft_document_show_marker (document, &difference->entities[side]->worst_finding);
  else if (worst.kind != WEFT_SUBJECT_NONE)
    weft_document_show (document, &worst);
  else if (weft_range_length (difference->entities[side]->worst_range) > 0)
    weft_document_set_range (document, difference->entities[side]->worst_range);
  if (raises)
    gtk_window_present (GTK_WINDOW (gtk_widget_get_root (GTK_WIDGET (self->tabs))));
}

static void
release_traces (WeftCompareWindow *self)
{
  weft_refresher_stop (&self->refresher);
  for (WeftSide side = 0; side < WEFT_N_SIDES; side++)
    weft_set_trace (&self->traces[side], NULL);
}

static void
compare_again (WeftCompareWindow *self)
{
  weft_comparison_view_set_comparison (self->results, NULL);
  weft_refresher_stop (&self->refresher);
  show_status (self, _ ("Comparing…"), "");
  weft_refresher_queue (&self->refresher);
}

static void
range_toggled_cb (WeftCompareWindow *self, GtkToggleButton *button)
{
  WeftSide side = button == self->before_range ? WEFT_BEFORE : WEFT_AFTER;
  const WeftView *view;

  if (self->traces[side] == NULL)
    return;
  view = weft_document_get_view (weft_page_get_document (get_page (get_choice (self, side))));
  self->ranges[side] =
      view->selection.kind == WEFT_SELECTION_RANGE && weft_range_length (view->selection.range) > 0
          ? view->selection.range
          : weft_view_get_range (view);
  compare_again (self);
}

static void
choice_changed_cb (WeftCompareWindow *self)
{
  WeftTrace *traces[WEFT_N_SIDES] = { NULL };
  gboolean has_two, keeps_range[WEFT_N_SIDES];

  if (self->tabs == NULL)
    return;

  has_two = g_list_model_get_n_items (G_LIST_MODEL (self->choices)) > 1;
  for (WeftSide side = 0; has_two && side < WEFT_N_SIDES; side++)
    if (get_choice (self, side) != NULL)
      traces[side] = weft_document_get_loaded_trace (
          weft_page_get_document (get_page (get_choice (self, side))));
  if (traces[WEFT_BEFORE] != NULL && traces[WEFT_AFTER] != NULL
      && memcmp (traces, self->traces, sizeof traces) == 0)
    return;

  for (WeftSide side = 0; side < WEFT_N_SIDES; side++)
    keeps_range[side] = traces[side] != NULL && traces[side] == self->traces[side];
  weft_comparison_view_set_comparison (self->results, NULL);
  release_traces (self);
  for (WeftSide side = 0; side < WEFT_N_SIDES; side++)
    {
      if (!keeps_range[side])
        gtk_toggle_button_set_active (get_range_button (self, side), FALSE);
      gtk_widget_set_sensitive (GTK_WIDGET (get_range_button (self, side)),
                                traces[WEFT_BEFORE] != NULL && traces[WEFT_AFTER] != NULL);
    }
  gtk_widget_set_visible (self->open_button, !has_two);
  if (!has_two)
    show_status (self, _ ("Open Another Trace"),
                 _ ("A comparison takes two: a good run and a bad one"));
  else if (traces[WEFT_BEFORE] == NULL || traces[WEFT_AFTER] == NULL)
    show_status (self, _ ("Waiting for the Traces"), _ ("Both must be loaded"));
  else
    {
      for (WeftSide side = 0; side < WEFT_N_SIDES; side++)
        weft_set_trace (&self->traces[side], traces[side]);
      compare_again (self);
    }
}

static void
add_choice (WeftCompareWindow *self, AdwTabPage *choice)
{
  g_list_store_append (self->choices, choice);
  g_signal_connect_object (weft_page_get_document (get_page (choice)), "markers-changed",
                           G_CALLBACK (choice_changed_cb), self, G_CONNECT_SWAPPED);
}

static void
tab_detached_cb (WeftCompareWindow *self, AdwTabPage *choice)
{
  AdwTabView *tabs = g_steal_pointer (&self->tabs);
  guint position;

  /* The two drop-downs are updated one after the other. Do not compare in between. */
  if (tabs != NULL && g_list_store_find (self->choices, choice, &position))
    g_list_store_remove (self->choices, position);
  self->tabs = tabs;
  choice_changed_cb (self);
}

static void
tab_attached_cb (WeftCompareWindow *self, AdwTabPage *choice)
{
  if (self->tabs == NULL)
    return;
  add_choice (self, choice);
  if (get_choice (self, WEFT_BEFORE) == get_choice (self, WEFT_AFTER))
    gtk_drop_down_set_selected (self->after,
                                g_list_model_get_n_items (G_LIST_MODEL (self->choices)) - 1);
  choice_changed_cb (self);
}

static void
swap_cb (GtkWidget *widget, const char *action, GVariant *parameter)
{
  WeftCompareWindow *self = WEFT_COMPARE_WINDOW (widget);
  guint before = gtk_drop_down_get_selected (self->before);
  WeftRange ranges[WEFT_N_SIDES] = { get_range (self, WEFT_AFTER), get_range (self, WEFT_BEFORE) };

  gtk_drop_down_set_selected (self->before, gtk_drop_down_get_selected (self->after));
  gtk_drop_down_set_selected (self->after, before);
  for (WeftSide side = 0; side < WEFT_N_SIDES && self->traces[side] != NULL; side++)
    {
      gtk_toggle_button_set_active (get_range_button (self, side),
                                    ranges[side].end != WEFT_RANGE_ALL.end);
      self->ranges[side] = ranges[side];
      compare_again (self);
    }
}

/* The one whose notices tell how an export went. NULL if there is nothing to export, or if `file`
 * is the other trace. */
static WeftDocument *
get_exporter (WeftCompareWindow *self, GFile *file)
{
  g_autoptr (GError) error = NULL;
  WeftDocument *documents[WEFT_N_SIDES];

  if (gtk_stack_get_visible_child (self->stack) != GTK_WIDGET (self->results))
    return NULL;
  for (WeftSide side = 0; side < WEFT_N_SIDES; side++)
    documents[side] = weft_page_get_document (get_page (get_choice (self, side)));
  if (file == NULL
      || weft_check_not_input (file, weft_document_get_file (documents[WEFT_BEFORE]), &error))
    return documents[WEFT_AFTER];
  weft_document_report (documents[WEFT_AFTER], _ ("The comparison cannot be saved"), error);
  return NULL;
}

static void
export_table (gpointer self, GFile *file)
{
  WeftDocument *document = get_exporter (self, file);
  g_autoptr (WeftTableModel) model =
      weft_comparison_view_dup_table (WEFT_COMPARE_WINDOW (self)->results);

  if (document != NULL && model != NULL)
    weft_export_table (model, file, document);
}

static void
export_image (gpointer self, GFile *file)
{
  WeftDocument *document = get_exporter (self, file);

  if (document != NULL)
    weft_widget_save_image (WEFT_COMPARE_WINDOW (self)->page, file, document);
}

static void
save_image_cb (GtkWidget *widget, const char *action, GVariant *parameter)
{
  weft_choose_file_to_save (widget, _ ("Save as Image"), "comparison.png", export_image, widget);
}

static void
find_cb (GtkWidget *widget, const char *action, GVariant *parameter)
{
  weft_comparison_view_focus_search (WEFT_COMPARE_WINDOW (widget)->results);
}

static void
copy_cb (GtkWidget *widget, const char *action, GVariant *parameter)
{
  export_table (widget, NULL);
}

static void
save_cb (GtkWidget *widget, const char *action, GVariant *parameter)
{
  weft_choose_file_to_save (widget, _ ("Save the Table"), "comparison.csv", export_table, widget);
}

static void
open_cb (GtkWidget *widget, const char *action, GVariant *parameter)
{
  gtk_widget_activate_action (GTK_WIDGET (WEFT_COMPARE_WINDOW (widget)->tabs), "win.open", NULL);
}

WeftCompareWindow *
weft_compare_window_new (AdwTabView *tabs)
{
  WeftCompareWindow *self;

  g_return_val_if_fail (ADW_IS_TAB_VIEW (tabs), NULL);

  self = g_object_new (WEFT_TYPE_COMPARE_WINDOW, NULL);
  AdwTabPage *shown = adw_tab_view_get_selected_page (tabs);
  guint after = shown != NULL ? (guint) MAX (adw_tab_view_get_page_position (tabs, shown), 1) : 0;

  for (int i = 0; i < adw_tab_view_get_n_pages (tabs); i++)
    add_choice (self, adw_tab_view_get_nth_page (tabs, i));
  if (adw_tab_view_get_n_pages (tabs) > 1)
    {
      gtk_drop_down_set_selected (self->before, after - 1);
      gtk_drop_down_set_selected (self->after, after);
    }

  g_set_weak_pointer (&self->tabs, tabs);

  g_signal_connect_object (tabs, "page-attached", G_CALLBACK (tab_attached_cb), self,
                           G_CONNECT_SWAPPED | G_CONNECT_AFTER);
  g_signal_connect_object (tabs, "page-detached", G_CALLBACK (tab_detached_cb), self,
                           G_CONNECT_SWAPPED | G_CONNECT_AFTER);
  g_signal_connect_object (gtk_widget_get_root (GTK_WIDGET (tabs)), "unrealize",
                           G_CALLBACK (gtk_window_destroy), self, G_CONNECT_SWAPPED);
  choice_changed_cb (self);
  return self;
}

/* A new tab has no title yet. */
static char *
dup_title_cb (AdwTabPage *choice)
{
  return weft_document_dup_title (weft_page_get_document (get_page (choice)));
}

static void
weft_compare_window_dispose (GObject *object)
{
  WeftCompareWindow *self = WEFT_COMPARE_WINDOW (object);

  g_clear_weak_pointer (&self->tabs);
  g_clear_object (&self->choices);
  release_traces (self);

  G_OBJECT_CLASS (weft_compare_window_parent_class)->dispose (object);
}

static void
weft_compare_window_class_init (WeftCompareWindowClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->dispose = weft_compare_window_dispose;

  g_type_ensure (WEFT_TYPE_COMPARISON_VIEW);
  gtk_widget_class_install_action (widget_class, "compare.swap", NULL, swap_cb);
  gtk_widget_class_install_action (widget_class, "compare.open", NULL, open_cb);
  gtk_widget_class_install_action (widget_class, "compare.copy", NULL, copy_cb);
  gtk_widget_class_install_action (widget_class, "compare.save", NULL, save_cb);
  gtk_widget_class_install_action (widget_class, "compare.save-image", NULL, save_image_cb);
  gtk_widget_class_install_action (widget_class, "compare.find", NULL, find_cb);
  gtk_widget_class_add_binding_action (widget_class, GDK_KEY_f, GDK_CONTROL_MASK, "compare.find",
                                       NULL);
  gtk_widget_class_add_binding_action (widget_class, GDK_KEY_s, GDK_CONTROL_MASK | GDK_SHIFT_MASK,
                                       "compare.save-image", NULL);
  gtk_widget_class_add_binding_action (widget_class, GDK_KEY_c, GDK_CONTROL_MASK, "compare.copy",
                                       NULL);
  gtk_widget_class_add_binding_action (widget_class, GDK_KEY_s, GDK_CONTROL_MASK, "compare.save",
                                       NULL);
  gtk_widget_class_add_binding_action (widget_class, GDK_KEY_w, GDK_CONTROL_MASK, "window.close",
                                       NULL);
  gtk_widget_class_add_binding_action (widget_class, GDK_KEY_Escape, 0, "window.close", NULL);
  gtk_widget_class_set_template_from_resource (widget_class,
                                               WEFT_RESOURCE_PATH "/weft-compare-window.ui");
  gtk_widget_class_bind_template_child (widget_class, WeftCompareWindow, before);
  gtk_widget_class_bind_template_child (widget_class, WeftCompareWindow, after);
  gtk_widget_class_bind_template_child (widget_class, WeftCompareWindow, before_range);
  gtk_widget_class_bind_template_child (widget_class, WeftCompareWindow, after_range);
  gtk_widget_class_bind_template_child (widget_class, WeftCompareWindow, stack);
  gtk_widget_class_bind_template_child (widget_class, WeftCompareWindow, status);
  gtk_widget_class_bind_template_child (widget_class, WeftCompareWindow, open_button);
  gtk_widget_class_bind_template_child (widget_class, WeftCompareWindow, results);
  gtk_widget_class_bind_template_child (widget_class, WeftCompareWindow, page);
  gtk_widget_class_bind_template_callback (widget_class, choice_changed_cb);
  gtk_widget_class_bind_template_callback (widget_class, range_toggled_cb);
  gtk_widget_class_bind_template_callback (widget_class, show_worst_case_cb);
}

static void
weft_compare_window_init (WeftCompareWindow *self)
{
  static const WeftRefresherFuncs funcs = { prepare, work, apply, job_free };
  g_autoptr (GtkExpression) title = gtk_cclosure_expression_new (
      G_TYPE_STRING, NULL, 0, NULL, G_CALLBACK (dup_title_cb), NULL, NULL);

  weft_refresher_init (&self->refresher, &funcs, self);
  gtk_widget_init_template (GTK_WIDGET (self));
  gtk_drop_down_set_expression (self->before, title);
  gtk_drop_down_set_expression (self->after, title);
  self->choices = g_list_store_new (ADW_TYPE_TAB_PAGE);
  gtk_drop_down_set_model (self->before, G_LIST_MODEL (self->choices));
  gtk_drop_down_set_model (self->after, G_LIST_MODEL (self->choices));
}
