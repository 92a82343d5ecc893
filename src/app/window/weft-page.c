/* SPDX-License-Identifier: MIT */

#include "app/window/weft-page.h"

#include "analysis/weft-facts.h"
#include "app/dialogs/weft-export-dialog.h"
#include "app/graph/weft-row-tools.h"
#include "app/panes/weft-panes.h"
#include "app/sidebar/weft-note-actions.h"
#include "app/sidebar/weft-sidebar.h"
#include "app/weft-compat.h"
#include "app/weft-settings.h"
#include "app/widgets/weft-split-view.h"
#include "app/window/weft-find-bar.h"
#include "app/window/weft-share-actions.h"
#include "app/window/weft-shortcuts.h"
#include "config.h"
#include "document/weft-actions.h"
#include "model/weft-sample.h"

#include <glib/gi18n.h>

#define NOTICE_SECONDS 3
#define OFFER_SECONDS 8
#define TOOLS_MARGIN 5
#define CHART_PANE_HEIGHT 270

struct _WeftPage
{
  AdwBin parent_instance;

  /* Template */
  AdwToastOverlay *toasts;
  WeftSplitView *split;
  GtkWidget *graph_place;
  WeftRowTools *row_tools;
  GtkWidget *loading_box;
  GtkProgressBar *progress;
  WeftExportBar *export_bar;
  GtkPopover *time_popover;
  GtkEditable *time_entry;
  GtkLabel *time_error;
  WeftGraph *graph;
  GtkScrollbar *scrollbar;
  AdwBin *find_place;
  WeftPanes *panes;

  WeftSidebar *sidebar;

  GSimpleActionGroup *actions;
  GActionGroup *note_actions;
  WeftFindBar *find_bar; /* made when first shown, to start sooner */
  WeftDocument *document;
  AdwToast *toast; /* weak */
};

G_DEFINE_FINAL_TYPE (WeftPage, weft_page, ADW_TYPE_BIN)

WeftDocument *
weft_page_get_document (WeftPage *self)
{
  g_return_val_if_fail (WEFT_IS_PAGE (self), NULL);

  return self->document;
}

WeftGraph *
weft_page_get_graph (WeftPage *self)
{
  g_return_val_if_fail (WEFT_IS_PAGE (self), NULL);

  return self->graph;
}

void
weft_page_focus_graph (WeftPage *self)
{
  g_return_if_fail (WEFT_IS_PAGE (self));

  weft_split_view_dismiss (self->split);
  gtk_widget_set_visible (self->graph_place, TRUE);
  gtk_widget_grab_focus (GTK_WIDGET (self->graph));
}

const char *const weft_page_action_prefixes[] = { "page",  "graph",     "markers", "notes",
                                                  "panes", "incidents", NULL };

GActionGroup *
weft_page_get_actions (WeftPage *self, const char *prefix)
{
  GActionGroup *groups[] = { G_ACTION_GROUP (self->actions),
                             weft_document_get_view_actions (self->document),
                             weft_document_get_marker_actions (self->document),
                             self->note_actions,
                             weft_panes_get_actions (self->panes),
                             weft_document_get_incident_actions (self->document) };

  g_return_val_if_fail (prefix != NULL, NULL);

  for (gsize i = 0; i < G_N_ELEMENTS (groups); i++)
    if (g_str_equal (weft_page_action_prefixes[i], prefix))
      return groups[i];
  return NULL;
}

void
weft_page_offer_actions (WeftPage *self, GtkWidget *ancestor)
{
  g_return_if_fail (self == NULL || WEFT_IS_PAGE (self));
  g_return_if_fail (GTK_IS_WIDGET (ancestor));

  for (const char *const *prefix = weft_page_action_prefixes; *prefix != NULL; prefix++)
    gtk_widget_insert_action_group (ancestor, *prefix,
                                    self != NULL ? weft_page_get_actions (self, *prefix) : NULL);
}

static void
toast_dismissed_cb (WeftPage *self)
{
  g_clear_weak_pointer (&self->toast);
}

/* Reuses the visible toast, with the new text and a restarted timeout. Libadwaita 1.2 frees a
 * toast twice if it is dismissed while another is still fading. */
static void
show_toast (WeftPage *self, AdwToast *toast)
{
  if (self->toast == NULL)
    {
      g_set_weak_pointer (&self->toast, toast);
      g_signal_connect_object (toast, "dismissed", G_CALLBACK (toast_dismissed_cb), self,
                               G_CONNECT_SWAPPED);
    }
  else
    {
      /* Clear the action first, so that it is never paired with another action's target. */
      adw_toast_set_action_name (self->toast, NULL);
      adw_toast_set_action_target_value (self->toast, adw_toast_get_action_target_value (toast));
      g_object_set (self->toast, "title", adw_toast_get_title (toast), "button-label",
                    adw_toast_get_button_label (toast), "action-name",
                    adw_toast_get_action_name (toast), "timeout", adw_toast_get_timeout (toast),
                    NULL);
    }
  adw_toast_overlay_add_toast (self->toasts, g_object_ref (self->toast));
}

static void
notice_cb (WeftPage *self, const WeftNotice *notice)
{
  g_autofree char *title = g_markup_escape_text (notice->text, -1);
  g_autoptr (AdwToast) toast = adw_toast_new (title);

  if (notice->error != NULL)
    {
      g_autofree char *details = g_utf8_make_valid (notice->error->message, -1);

      g_object_set (toast, "button-label", _ ("_Details"), "action-name", "page.show-error", NULL);
      adw_toast_set_action_target (toast, "(ss)", notice->text, details);
    }
  else if (notice->offers_undo)
    g_object_set (toast, "button-label", _ ("_Undo"), "action-name", "markers.undo", NULL);
  adw_toast_set_timeout (toast, adw_toast_get_button_label (toast) != NULL ? OFFER_SECONDS
                                                                           : NOTICE_SECONDS);
  show_toast (self, toast);
}

static void
update_export_cb (WeftPage *self)
{
  weft_enable_action (self->actions, "export",
                      weft_document_get_loaded_trace (self->document) != NULL
                          && !gtk_widget_get_visible (GTK_WIDGET (self->export_bar)));
}

/* The answer is the incidents, which a narrow window would hide, or a profile's flame graph. */
static void
offer_answer_cb (WeftPage *self)
{
  const WeftScopedIncidents *incidents = weft_document_get_incidents (self->document);

  if (incidents == NULL || weft_document_get_markers (self->document) == NULL)
    return;
  g_signal_handlers_disconnect_by_func (self->document, offer_answer_cb, self);
  if (weft_document_get_view (self->document)->selection.kind != WEFT_SELECTION_NONE)
    return;
  if (incidents->entries->len > 0)
    weft_split_view_offer (self->split);
  else if (weft_trace_has_only_samples (weft_document_get_trace (self->document)))
    weft_panes_suggest (self->panes, "flame");
}

/* The keys must keep working when the widget that has the focus goes. */
static void
sidebar_toggled_cb (WeftPage *self)
{
  GtkRoot *root = gtk_widget_get_root (GTK_WIDGET (self));
  GtkWidget *focus = root != NULL ? gtk_root_get_focus (root) : NULL;
  gboolean is_shown;

  g_object_get (self->split, "show-sidebar", &is_shown, NULL);
  if (!is_shown && focus != NULL && gtk_widget_is_ancestor (focus, GTK_WIDGET (self->sidebar)))
    gtk_widget_grab_focus (GTK_WIDGET (self->graph));
}

/* The panes' size request has set the handle's first position. Drop it, so that the user can
 * shrink them. */
static void
panes_placed_cb (WeftPage *self, GParamSpec *pspec, GtkPaned *paned)
{
  g_autoptr (GVariant) chosen = g_settings_get_user_value (weft_get_settings (), "panes-height");
  int position = gtk_paned_get_position (paned);

  /* On a small screen the default would leave the graph only a few rows. */
  if (chosen == NULL)
    position = MAX (position, gtk_widget_get_height (GTK_WIDGET (paned)) * 2 / 3);
  g_signal_handlers_disconnect_by_func (paned, panes_placed_cb, self);
  gtk_paned_set_position (paned, position);
  gtk_widget_set_size_request (GTK_WIDGET (self->panes), -1, -1);
}

/* On a small screen the panes are too low for a chart. */
static void
pane_shown_cb (WeftPage *self)
{
  GtkWidget *panes = GTK_WIDGET (self->panes), *paned = gtk_widget_get_parent (panes);
  int height = gtk_widget_get_height (panes),
      wanted = MIN (CHART_PANE_HEIGHT, gtk_widget_get_height (paned) / 2);

  if (weft_panes_has_chart (self->panes) && height > 0 && height < wanted)
    gtk_paned_set_position (GTK_PANED (paned), gtk_widget_get_height (paned) - wanted);
}

static void
update_actions (WeftPage *self)
{
  gboolean has_trace = weft_document_get_trace (self->document) != NULL;

  weft_enable_action (self->actions, "cancel", weft_document_is_loading (self->document));
  weft_enable_action (self->actions, "ask-time", has_trace);
  weft_enable_action (self->actions, "find", has_trace);
  weft_enable_action (self->actions, "why", has_trace);
  weft_enable_action (self->actions, "save-image", has_trace);
  weft_enable_action (self->actions, "focus-filter", has_trace);
  update_export_cb (self);
}

static void
load_changed_cb (WeftPage *self)
{
  gboolean loading = weft_document_is_loading (self->document);
  double progress = weft_document_get_progress (self->document);

  update_actions (self);

  if (progress >= 0)
    gtk_progress_bar_set_fraction (self->progress, progress);
  else if (loading)
    gtk_progress_bar_pulse (self->progress);
  if (!loading && self->find_bar != NULL && weft_document_get_trace (self->document) != NULL)
    weft_find_bar_restart (self->find_bar);
}

/* Matches physical keys, not their letters: on AZERTY, WASD is ZQSD. */
static gboolean
key_pressed_cb (WeftPage *self, guint keyval, guint keycode, GdkModifierType state)
{
  static const struct
  {
    guint keycode; /* evdev's plus 8, on both X11 and Wayland */
    const char *action;
  } keys[] = {
    { 25, "graph.zoom-in" },
    { 38, "graph.pan-left" },
    { 39, "graph.zoom-out" },
    { 40, "graph.pan-right" },
  };

  if (state & (GDK_CONTROL_MASK | GDK_ALT_MASK | GDK_SUPER_MASK))
    return GDK_EVENT_PROPAGATE;
  for (gsize i = 0; i < G_N_ELEMENTS (keys); i++)
    if (keys[i].keycode == keycode)
      return gtk_widget_activate_action (GTK_WIDGET (self), keys[i].action, NULL);
  return GDK_EVENT_PROPAGATE;
}

static gboolean
place_row_tools_cb (WeftPage *self, GtkWidget *child, GdkRectangle *place)
{
  int width, height;

  if (child != GTK_WIDGET (self->row_tools))
    return FALSE;
  gtk_widget_measure (child, GTK_ORIENTATION_HORIZONTAL, -1, &width, NULL, NULL, NULL);
  gtk_widget_measure (child, GTK_ORIENTATION_VERTICAL, -1, &height, NULL, NULL, NULL);
  *place = (GdkRectangle){
    TOOLS_MARGIN, TOOLS_MARGIN,
    MAX (width, weft_view_get_plot_x (weft_document_get_view (self->document)) - 2 * TOOLS_MARGIN),
    height
  };
  return TRUE;
}

static void
go_to_time_cb (WeftPage *self)
{
  g_autoptr (GError) error = NULL;
  gboolean went =
      weft_document_go_to_time (self->document, gtk_editable_get_text (self->time_entry), &error);

  gtk_label_set_text (self->time_error, went ? "" : error->message);
  gtk_widget_set_visible (GTK_WIDGET (self->time_error), !went);
  if (went)
    {
      gtk_popover_popdown (self->time_popover);
      gtk_widget_grab_focus (GTK_WIDGET (self->graph));
    }
}

static void
cancel_cb (GSimpleAction *action, GVariant *parameter, gpointer self)
{
  weft_document_cancel (WEFT_PAGE (self)->document);
}

static void
ask_time_cb (GSimpleAction *action, GVariant *parameter, gpointer self)
{
  WeftPage *page = self;

  weft_page_focus_graph (page);
  gtk_popover_set_pointing_to (
      page->time_popover,
      &(GdkRectangle){ 0, 0, gtk_widget_get_width (GTK_WIDGET (page->graph)), WEFT_MARKERS_TOP });
  gtk_popover_popup (page->time_popover);
}

static void
find_cb (GSimpleAction *action, GVariant *parameter, gpointer data)
{
  WeftPage *self = data;

  if (self->find_bar == NULL)
    self->find_bar = weft_find_bar_new (self->document);
  adw_bin_set_child (self->find_place, GTK_WIDGET (self->find_bar));
  weft_find_bar_open (self->find_bar);
}

static void
why_cb (GSimpleAction *action, GVariant *parameter, gpointer self)
{
  weft_split_view_dismiss (WEFT_PAGE (self)->split);
  weft_panes_explain (WEFT_PAGE (self)->panes);
}

static void
show_list_cb (GSimpleAction *action, GVariant *name, gpointer data)
{
  WeftPage *self = data;

  g_object_set (self->split, "show-sidebar", TRUE, NULL);
  weft_sidebar_focus_list (self->sidebar, g_variant_get_string (name, NULL));
}

static void
enlarge_panes_cb (GSimpleAction *action, GVariant *state, gpointer data)
{
  WeftPage *self = data;

  if (!g_variant_get_boolean (state))
    {
      gtk_widget_set_visible (self->graph_place, TRUE);
      return;
    }
  if (gtk_widget_get_state_flags (self->graph_place) & GTK_STATE_FLAG_FOCUS_WITHIN)
    gtk_widget_child_focus (GTK_WIDGET (self->panes), GTK_DIR_TAB_FORWARD);
  gtk_widget_set_visible (self->graph_place, FALSE);
}

static void
graph_shown_cb (WeftPage *self)
{
  g_simple_action_set_state (
      G_SIMPLE_ACTION (g_action_map_lookup_action (G_ACTION_MAP (self->actions), "enlarge-panes")),
      g_variant_new_boolean (!gtk_widget_get_visible (self->graph_place)));
}

/* A pane that leads to a place in the graph means to show it. */
static void
range_changed_cb (WeftPage *self)
{
  if (!weft_document_is_loading (self->document))
    gtk_widget_set_visible (self->graph_place, TRUE);
}

static void
focus_graph_cb (GSimpleAction *action, GVariant *parameter, gpointer self)
{
  weft_page_focus_graph (self);
}

static void
save_image_cb (GSimpleAction *action, GVariant *name, gpointer self)
{
  WeftPictureType type;

  if (weft_picture_type_from_name (g_variant_get_string (name, NULL), &type))
    weft_graph_ask_save_image (WEFT_PAGE (self)->graph, type);
}

static void
export_cb (GSimpleAction *action, GVariant *parameter, gpointer data)
{
  WeftPage *self = data;

  weft_ask_export (self->document, self->export_bar);
}

static void
time_display_changed_cb (WeftPage *self)
{
  gtk_widget_queue_allocate (GTK_WIDGET (self->graph));
  weft_panes_update (self->panes);
}

static void
row_height_changed_cb (WeftPage *self)
{
  static const int bar_heights[] = { 12, WEFT_BAR_HEIGHT, 24 };

  g_object_set (self->document, "bar-height",
                bar_heights[g_settings_get_enum (weft_get_settings (), "row-height")], NULL);
}

static void
bind_document (WeftPage *self)
{
  WeftDocument *document = self->document;
  g_autoptr (GPropertyAction) hide_slices =
      g_property_action_new ("hide-slices", document, "hide-slices");
  g_autoptr (GAction) list = NULL;
  g_autoptr (GPropertyAction) sidebar =
      g_property_action_new ("sidebar", self->split, "show-sidebar");

  weft_graph_set_document (self->graph, document);
  weft_row_tools_set_document (self->row_tools, document);
  weft_panes_set_document (self->panes, document);
  g_signal_connect_object (weft_panes_get_actions (self->panes), "action-state-changed::show",
                           G_CALLBACK (pane_shown_cb), self, G_CONNECT_SWAPPED);
  /* It moves the focus to a pane, which a floating sidebar would cover. */
  g_signal_connect_object (
      g_action_map_lookup_action (G_ACTION_MAP (weft_panes_get_actions (self->panes)), "go-to"),
      "activate", G_CALLBACK (weft_split_view_dismiss), self->split, G_CONNECT_SWAPPED);
  self->sidebar = g_object_ref_sink (weft_sidebar_new (document));
  g_object_set (self->split, "sidebar", self->sidebar, NULL);
  g_signal_connect_object (self->split, "notify::show-sidebar", G_CALLBACK (sidebar_toggled_cb),
                           self, G_CONNECT_SWAPPED);
  g_action_map_add_action (G_ACTION_MAP (self->actions), G_ACTION (sidebar));
  list = weft_sidebar_dup_list_action (self->sidebar, "list");
  g_action_map_add_action (G_ACTION_MAP (self->actions), list);
  self->note_actions = weft_note_actions_new (GTK_WIDGET (self), document);
  weft_add_share_actions (G_ACTION_MAP (self->actions), GTK_WIDGET (self), document);
  g_action_map_add_action (G_ACTION_MAP (self->actions), G_ACTION (hide_slices));

  g_object_bind_property (document, "loading", self->loading_box, "visible", G_BINDING_SYNC_CREATE);
  g_settings_bind (weft_get_settings (), "wait-budget-ns", document, "default-budget",
                   G_SETTINGS_BIND_GET);
  g_settings_bind (weft_get_settings (), "incident-scope", document, "common-terms",
                   G_SETTINGS_BIND_DEFAULT);
  g_signal_connect_object (weft_get_settings (), "changed::row-height",
                           G_CALLBACK (row_height_changed_cb), self, G_CONNECT_SWAPPED);
  row_height_changed_cb (self);

  g_signal_connect_swapped (document, "load-changed", G_CALLBACK (load_changed_cb), self);
  g_signal_connect_swapped (document, "markers-changed", G_CALLBACK (update_export_cb), self);
  g_signal_connect_swapped (document, "markers-changed", G_CALLBACK (offer_answer_cb), self);
  g_signal_connect_swapped (document, "range-changed", G_CALLBACK (range_changed_cb), self);
  g_signal_connect_swapped (document, "notice", G_CALLBACK (notice_cb), self);
}

void
weft_page_store_layout (WeftPage *self)
{
  int width;

  g_return_if_fail (WEFT_IS_PAGE (self));

  if (gtk_widget_get_height (GTK_WIDGET (self->panes)) == 0)
    return;
  g_object_get (self->split, "sidebar-width", &width, NULL);
  g_settings_set_int (weft_get_settings (), "sidebar-width", width);
  if (gtk_widget_get_visible (self->graph_place))
    g_settings_set_int (weft_get_settings (), "panes-height",
                        gtk_widget_get_height (GTK_WIDGET (self->panes)));
}

static void
weft_page_unmap (GtkWidget *widget)
{
  weft_page_store_layout (WEFT_PAGE (widget));

  GTK_WIDGET_CLASS (weft_page_parent_class)->unmap (widget);
}

static void
show_error_cb (GSimpleAction *action, GVariant *parameter, gpointer self)
{
  const char *heading, *details;

  g_variant_get (parameter, "(&s&s)", &heading, &details);
  weft_show_message (self, heading, details, (const char *[]){ "close", _ ("_Close"), NULL });
}

static void
focus_filter_cb (GSimpleAction *action, GVariant *parameter, gpointer self)
{
  weft_page_focus_graph (self);
  weft_row_tools_focus_filter (WEFT_PAGE (self)->row_tools);
}

static void
weft_page_dispose (GObject *object)
{
  WeftPage *self = WEFT_PAGE (object);

  g_clear_weak_pointer (&self->toast);
  if (self->actions != NULL)
    {
      g_signal_handlers_disconnect_by_data (self->document, self);
      g_signal_handlers_disconnect_by_data (self->export_bar, self);
      g_signal_handlers_disconnect_by_data (self->graph_place, self);
      weft_document_close (self->document);
      /* They hold widgets. */
      g_action_map_remove_action (G_ACTION_MAP (self->actions), "list");
      g_action_map_remove_action (G_ACTION_MAP (self->actions), "sidebar");
    }
  g_clear_object (&self->sidebar);
  g_clear_object (&self->note_actions);
  g_clear_object (&self->actions);

  G_OBJECT_CLASS (weft_page_parent_class)->dispose (object);
}

/* Only now, for the page's widgets use the document as they are destroyed. */
static void
weft_page_finalize (GObject *object)
{
  g_object_unref (WEFT_PAGE (object)->document);

  G_OBJECT_CLASS (weft_page_parent_class)->finalize (object);
}

static void
weft_page_class_init (WeftPageClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->dispose = weft_page_dispose;
  G_OBJECT_CLASS (klass)->finalize = weft_page_finalize;

  widget_class->unmap = weft_page_unmap;

  weft_bind_widget_keys (widget_class, WEFT_KEYS_OF_PAGE);
  g_type_ensure (WEFT_TYPE_EXPORT_BAR);
  g_type_ensure (WEFT_TYPE_GRAPH);
  g_type_ensure (WEFT_TYPE_PANES);
  g_type_ensure (WEFT_TYPE_ROW_TOOLS);
  g_type_ensure (WEFT_TYPE_SPLIT_VIEW);
  gtk_widget_class_set_template_from_resource (widget_class, WEFT_RESOURCE_PATH "/weft-page.ui");
  gtk_widget_class_bind_template_child (widget_class, WeftPage, toasts);
  gtk_widget_class_bind_template_child (widget_class, WeftPage, split);
  gtk_widget_class_bind_template_child (widget_class, WeftPage, graph_place);
  gtk_widget_class_bind_template_child (widget_class, WeftPage, row_tools);
  gtk_widget_class_bind_template_child (widget_class, WeftPage, loading_box);
  gtk_widget_class_bind_template_child (widget_class, WeftPage, progress);
  gtk_widget_class_bind_template_child (widget_class, WeftPage, export_bar);
  gtk_widget_class_bind_template_child (widget_class, WeftPage, time_popover);
  gtk_widget_class_bind_template_child (widget_class, WeftPage, time_entry);
  gtk_widget_class_bind_template_child (widget_class, WeftPage, time_error);
  gtk_widget_class_bind_template_child (widget_class, WeftPage, graph);
  gtk_widget_class_bind_template_child (widget_class, WeftPage, scrollbar);
  gtk_widget_class_bind_template_child (widget_class, WeftPage, find_place);
  gtk_widget_class_bind_template_child (widget_class, WeftPage, panes);
  gtk_widget_class_bind_template_callback (widget_class, place_row_tools_cb);
  gtk_widget_class_bind_template_callback (widget_class, go_to_time_cb);
  gtk_widget_class_bind_template_callback (widget_class, key_pressed_cb);

  gtk_widget_class_bind_template_callback (widget_class, panes_placed_cb);
}

static void
weft_page_init (WeftPage *self)
{
  static const GActionEntry actions[] = {
    { "cancel", cancel_cb },
    { "ask-time", ask_time_cb },
    { "find", find_cb },
    { "focus-filter", focus_filter_cb },
    { "focus-graph", focus_graph_cb },
    { "save-image", save_image_cb, "s" },
    { "export", export_cb },
    { "why", why_cb },
    { "show-list", show_list_cb, "s" },
    { "enlarge-panes", .state = "false", .change_state = enlarge_panes_cb },
    { "show-error", show_error_cb, "(ss)" },
  };

  self->actions = g_simple_action_group_new ();
  g_action_map_add_action_entries (G_ACTION_MAP (self->actions), actions, G_N_ELEMENTS (actions),
                                   self);

  gtk_widget_init_template (GTK_WIDGET (self));
  self->document = weft_document_new ();
  bind_document (self);
  g_signal_connect_swapped (self->export_bar, "notify::visible", G_CALLBACK (update_export_cb),
                            self);

  gtk_scrollbar_set_adjustment (self->scrollbar, weft_graph_get_adjustment (self->graph));
  update_actions (self);

  g_signal_connect_swapped (self->graph_place, "notify::visible", G_CALLBACK (graph_shown_cb),
                            self);
  g_object_set (self->split, "sidebar-width",
                g_settings_get_int (weft_get_settings (), "sidebar-width"), NULL);
  gtk_widget_set_size_request (GTK_WIDGET (self->panes), -1,
                               g_settings_get_int (weft_get_settings (), "panes-height"));
  g_settings_bind (weft_get_settings (), "sidebar-visible", self->split, "pinned",
                   G_SETTINGS_BIND_SET | G_SETTINGS_BIND_GET | G_SETTINGS_BIND_GET_NO_CHANGES);
  g_signal_connect_object (weft_get_settings (), "changed::time-display",
                           G_CALLBACK (time_display_changed_cb), self,
                           G_CONNECT_SWAPPED | G_CONNECT_AFTER);
}
