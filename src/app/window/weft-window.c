/* SPDX-License-Identifier: MIT */

#include "app/window/weft-window.h"

#include "analysis/weft-facts.h"
#include "app/dialogs/weft-compare-window.h"
#include "app/record/weft-record-bar.h"
#include "app/record/weft-recordings.h"
#include "app/sidebar/weft-notes-exchange.h"
#include "app/weft-compat.h"
#include "app/weft-settings.h"
#include "app/window/weft-problems-button.h"
#include "app/window/weft-recent.h"
#include "app/window/weft-tab.h"
#include "app/window/weft-welcome.h"
#include "config.h"
#include "document/weft-actions.h"

#include <glib/gi18n.h>

/* Below this, the header bar has room for the title only if its buttons give way. */
#define ROOMY_WIDTH 1000

struct _WeftWindow
{
  AdwApplicationWindow parent_instance;

  /* Template */
  AdwWindowTitle *window_title;
  GtkWidget *sidebar_button;
  AdwButtonContent *record_content;
  GtkWidget *tools;
  GtkWidget *zoom_buttons;
  GtkMenuButton *recent;
  WeftProblemsButton *problems;
  WeftRecordBar *record_bar;
  GtkStack *stack;
  AdwBin *welcome_place;
  AdwTabView *tabs;

  gboolean is_roomy;
};

G_DEFINE_FINAL_TYPE (WeftWindow, weft_window, ADW_TYPE_APPLICATION_WINDOW)

WeftWindow *
weft_window_new (GtkApplication *application)
{
  g_return_val_if_fail (GTK_IS_APPLICATION (application), NULL);

  return g_object_new (WEFT_TYPE_WINDOW, "application", application, NULL);
}

static WeftTab *
get_tab (WeftWindow *self)
{
  AdwTabPage *selected = adw_tab_view_get_selected_page (self->tabs);

  return selected != NULL ? WEFT_TAB (adw_tab_page_get_child (selected)) : NULL;
}

WeftPage *
weft_window_get_page (WeftWindow *self)
{
  g_return_val_if_fail (WEFT_IS_WINDOW (self), NULL);

  return get_tab (self) != NULL ? weft_tab_get_page (get_tab (self)) : NULL;
}

static void
update_header (WeftWindow *self)
{
  WeftTab *tab = get_tab (self);
  WeftDocument *document = tab != NULL ? weft_tab_get_document (tab) : NULL;
  WeftTrace *trace = document != NULL ? weft_document_get_trace (document) : NULL;
  g_autofree char *title =
      document != NULL ? weft_document_dup_title (document) : g_strdup (_ ("Weft"));
  g_autofree char *outline =
      trace != NULL
          ? weft_dup_trace_outline (trace)
          : g_strdup (document != NULL && weft_document_is_loading (document) ? _ ("Loading…")
                                                                              : "");

  gtk_window_set_title (GTK_WINDOW (self), title);
  adw_window_title_set_subtitle (self->window_title, outline);
  weft_problems_button_show (self->problems, trace, !self->is_roomy);
  adw_button_content_set_label (self->record_content,
                                self->is_roomy || trace == NULL ? _ ("Record") : "");
  gtk_widget_set_visible (self->zoom_buttons, self->is_roomy);
  gtk_widget_set_visible (self->sidebar_button, trace != NULL);
  gtk_widget_set_visible (self->tools, trace != NULL);
  weft_enable_action (self, "reload", tab != NULL);
  weft_enable_action (self, "compare", tab != NULL);
  weft_enable_action (self, "save-copy",
                      document != NULL
                          && weft_recordings_contain (weft_document_get_file (document)));
  weft_enable_action (self, "encoding", tab != NULL);
  g_simple_action_set_state (
      G_SIMPLE_ACTION (g_action_map_lookup_action (G_ACTION_MAP (self), "encoding")),
      g_variant_new_string (tab != NULL ? weft_tab_get_encoding (tab) : ""));
}

static void
width_changed_cb (WeftWindow *self, GParamSpec *pspec, GdkSurface *surface)
{
  if (self->tabs == NULL || self->is_roomy == (gdk_surface_get_width (surface) >= ROOMY_WIDTH))
    return;
  self->is_roomy = !self->is_roomy;
  update_header (self);
}

static void
realize_cb (WeftWindow *self)
{
  GdkSurface *surface = gtk_native_get_surface (GTK_NATIVE (self));

  g_signal_connect_object (surface, "notify::width", G_CALLBACK (width_changed_cb), self,
                           G_CONNECT_SWAPPED);
  width_changed_cb (self, NULL, surface);
}

/* The welcome is made only when it is seen, to show a trace sooner. */
static void
update_content_cb (WeftWindow *self)
{
  gboolean is_empty = get_tab (self) == NULL;

  adw_bin_set_child (self->welcome_place, is_empty && gtk_widget_get_mapped (GTK_WIDGET (self))
                                              ? g_object_new (WEFT_TYPE_WELCOME, NULL)
                                              : NULL);
  gtk_stack_set_visible_child (self->stack, is_empty ? GTK_WIDGET (self->welcome_place)
                                                     : GTK_WIDGET (self->tabs));
}

static void
check_file_cb (WeftWindow *self)
{
  if (get_tab (self) != NULL && gtk_window_is_active (GTK_WINDOW (self)))
    weft_tab_check_file (get_tab (self));
}

static void
tab_selected_cb (WeftWindow *self)
{
  if (gtk_widget_in_destruction (GTK_WIDGET (self)))
    return;

  weft_page_offer_actions (weft_window_get_page (self), GTK_WIDGET (self));
  update_header (self);
  update_content_cb (self);
  check_file_cb (self);
  if (get_tab (self) != NULL)
    weft_page_focus_graph (weft_window_get_page (self));
}

static void
tab_changed_cb (WeftWindow *self, WeftTab *tab)
{
  AdwTabPage *page = adw_tab_view_get_page (self->tabs, GTK_WIDGET (tab));
  WeftDocument *document = weft_tab_get_document (tab);
  g_autofree char *title = weft_document_dup_title (document);
  g_autofree char *place = g_file_get_parse_name (weft_document_get_file (document));
  g_autofree char *tooltip = g_markup_escape_text (place, -1);

  g_object_set (page, "title", title, "tooltip", tooltip, "loading",
                weft_document_is_loading (document), NULL);
  if (g_error_matches (weft_document_get_error (document), G_IO_ERROR, G_IO_ERROR_CANCELLED))
    adw_tab_view_close_page (self->tabs, page);
  else if (tab == get_tab (self))
    update_header (self);
}

static void
tab_attached_cb (WeftWindow *self, AdwTabPage *page)
{
  g_signal_connect_object (adw_tab_page_get_child (page), "changed", G_CALLBACK (tab_changed_cb),
                           self, G_CONNECT_SWAPPED);
}

static void
tab_detached_cb (WeftWindow *self, AdwTabPage *page)
{
  g_signal_handlers_disconnect_by_data (adw_tab_page_get_child (page), self);
}

/* If closing the tab would lose bookmarks or rules, asks the user and returns TRUE. */
static gboolean
blocks_close (WeftWindow *self, AdwTabPage *page, const char *closing_action)
{
  WeftTab *tab = WEFT_TAB (adw_tab_page_get_child (page));

  if (!weft_ask_about_unsaved_notes (GTK_WIDGET (tab), weft_tab_get_document (tab), closing_action,
                                     _ ("Close _Anyway")))
    return FALSE;
  adw_tab_view_set_selected_page (self->tabs, page);
  return TRUE;
}

static gboolean
close_page_cb (WeftWindow *self, AdwTabPage *page)
{
  adw_tab_view_close_page_finish (self->tabs, page, !blocks_close (self, page, "win.close-tab"));
  return GDK_EVENT_STOP;
}

static gboolean
close_request_cb (WeftWindow *self)
{
  if (weft_record_bar_blocks_close (self->record_bar))
    return GDK_EVENT_STOP;
  for (int i = 0; i < adw_tab_view_get_n_pages (self->tabs); i++)
    if (blocks_close (self, adw_tab_view_get_nth_page (self->tabs, i), "window.close"))
      return GDK_EVENT_STOP;
  return GDK_EVENT_PROPAGATE;
}

static AdwTabView *
create_window_cb (WeftWindow *self)
{
  WeftWindow *other = weft_window_new (gtk_window_get_application (GTK_WINDOW (self)));

  gtk_window_present (GTK_WINDOW (other));
  return other->tabs;
}

static WeftDocument *
get_document (AdwTabPage *page)
{
  return weft_tab_get_document (WEFT_TAB (adw_tab_page_get_child (page)));
}

void
weft_window_open (WeftWindow *self, GFile *file)
{
  AdwTabPage *before;
  WeftTab *tab;

  g_return_if_fail (WEFT_IS_WINDOW (self));
  g_return_if_fail (G_IS_FILE (file));

  before = adw_tab_view_get_selected_page (self->tabs);
  for (int i = 0; i < adw_tab_view_get_n_pages (self->tabs); i++)
    {
      AdwTabPage *page = adw_tab_view_get_nth_page (self->tabs, i);

      if (g_file_equal (weft_document_get_file (get_document (page)), file)
          && weft_document_get_error (get_document (page)) == NULL)
        {
          adw_tab_view_set_selected_page (self->tabs, page);
          weft_tab_check_file (get_tab (self));
          return;
        }
    }

  if (before != NULL)
    weft_page_store_layout (weft_window_get_page (self));
  tab = weft_tab_new (file);
  adw_tab_view_set_selected_page (self->tabs, adw_tab_view_append (self->tabs, GTK_WIDGET (tab)));
  tab_changed_cb (self, tab);
  if (before != NULL && weft_document_get_error (get_document (before)) != NULL)
    adw_tab_view_close_page (self->tabs, before);
}

static void
open_file (gpointer self, GFile *file)
{
  weft_window_open (self, file);
}

static gboolean
drop_cb (WeftWindow *self, const GValue *value)
{
  for (const GSList *link = g_value_get_boxed (value); link != NULL; link = link->next)
    weft_window_open (self, link->data);
  return TRUE;
}

static void
open_cb (GSimpleAction *action, GVariant *parameter, gpointer self)
{
  weft_choose_file_to_open (self, _ ("Open a Trace"), G_FILE_TYPE_REGULAR, open_file, self);
}

static void
open_folder_cb (GSimpleAction *action, GVariant *parameter, gpointer self)
{
  weft_choose_file_to_open (self, _ ("Open a Trace Folder"), G_FILE_TYPE_DIRECTORY, open_file,
                            self);
}

static void
open_uri_cb (GSimpleAction *action, GVariant *uri, gpointer self)
{
  g_autoptr (GFile) file =
      g_file_new_for_uri (uri != NULL ? g_variant_get_string (uri, NULL) : WEFT_DEMO_URI);

  weft_window_open (self, file);
}

static void
reload (WeftWindow *self, const char *encoding)
{
  g_autofree char *action = g_strconcat ("win.encoding::", encoding, NULL);

  if (!weft_ask_about_unsaved_notes (GTK_WIDGET (get_tab (self)),
                                     weft_tab_get_document (get_tab (self)), action,
                                     _ ("Reload _Anyway")))
    weft_tab_reload (get_tab (self), encoding);
}

static void
encoding_cb (GSimpleAction *action, GVariant *encoding, gpointer self)
{
  reload (self, g_variant_get_string (encoding, NULL));
}

static void
reload_cb (GSimpleAction *action, GVariant *parameter, gpointer self)
{
  reload (self, weft_tab_get_encoding (get_tab (self)));
}

static void
compare_cb (GSimpleAction *action, GVariant *parameter, gpointer self)
{
  gtk_window_present (GTK_WINDOW (weft_compare_window_new (WEFT_WINDOW (self)->tabs)));
}

static void
save_copy_cb (GSimpleAction *action, GVariant *parameter, gpointer self)
{
  weft_recordings_save_copy (GTK_WIDGET (get_tab (self)), weft_tab_get_document (get_tab (self)));
}

static void
close_tab_cb (GSimpleAction *action, GVariant *parameter, gpointer data)
{
  WeftWindow *self = data;

  if (adw_tab_view_get_n_pages (self->tabs) > 1)
    adw_tab_view_close_page (self->tabs, adw_tab_view_get_selected_page (self->tabs));
  else
    gtk_window_close (GTK_WINDOW (self));
}

static void
list_recent_cb (GtkMenuButton *button, gpointer unused)
{
  g_autoptr (GMenuModel) menu = weft_recent_menu_new ();

  if (g_menu_model_get_n_items (menu) == 0)
    g_menu_append (G_MENU (menu), _ ("No Recent Traces"), "win.none");
  gtk_menu_button_set_menu_model (button, menu);
}

static void
weft_window_unmap (GtkWidget *widget)
{
  int width, height;

  gtk_window_get_default_size (GTK_WINDOW (widget), &width, &height);
  g_settings_set (weft_get_settings (), "window-size", "(ii)", width, height);
  g_settings_set_boolean (weft_get_settings (), "window-maximized",
                          gtk_window_is_maximized (GTK_WINDOW (widget)));

  GTK_WIDGET_CLASS (weft_window_parent_class)->unmap (widget);
}

static void
weft_window_dispose (GObject *object)
{
  WeftWindow *self = WEFT_WINDOW (object);

  if (self->tabs != NULL)
    g_signal_handlers_disconnect_by_data (self->tabs, self);
  g_signal_handlers_disconnect_by_func (self, check_file_cb, self);
  self->tabs = NULL;

  G_OBJECT_CLASS (weft_window_parent_class)->dispose (object);
}

static void
weft_window_class_init (WeftWindowClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->dispose = weft_window_dispose;
  widget_class->unmap = weft_window_unmap;

  g_type_ensure (WEFT_TYPE_PROBLEMS_BUTTON);
  g_type_ensure (WEFT_TYPE_RECORD_BAR);
  gtk_widget_class_set_template_from_resource (widget_class, WEFT_RESOURCE_PATH "/weft-window.ui");
  gtk_widget_class_bind_template_child (widget_class, WeftWindow, window_title);
  gtk_widget_class_bind_template_child (widget_class, WeftWindow, sidebar_button);
  gtk_widget_class_bind_template_child (widget_class, WeftWindow, record_content);
  gtk_widget_class_bind_template_child (widget_class, WeftWindow, tools);
  gtk_widget_class_bind_template_child (widget_class, WeftWindow, zoom_buttons);
  gtk_widget_class_bind_template_child (widget_class, WeftWindow, recent);
  gtk_widget_class_bind_template_child (widget_class, WeftWindow, problems);
  gtk_widget_class_bind_template_child (widget_class, WeftWindow, record_bar);
  gtk_widget_class_bind_template_child (widget_class, WeftWindow, stack);
  gtk_widget_class_bind_template_child (widget_class, WeftWindow, welcome_place);
  gtk_widget_class_bind_template_child (widget_class, WeftWindow, tabs);
  gtk_widget_class_bind_template_callback (widget_class, check_file_cb);
  gtk_widget_class_bind_template_callback (widget_class, close_page_cb);
  gtk_widget_class_bind_template_callback (widget_class, close_request_cb);
  gtk_widget_class_bind_template_callback (widget_class, create_window_cb);
  gtk_widget_class_bind_template_callback (widget_class, realize_cb);
  gtk_widget_class_bind_template_callback (widget_class, tab_attached_cb);
  gtk_widget_class_bind_template_callback (widget_class, tab_detached_cb);
  gtk_widget_class_bind_template_callback (widget_class, tab_selected_cb);
  gtk_widget_class_bind_template_callback (widget_class, update_content_cb);
}

static void
weft_window_init (WeftWindow *self)
{
  static const GActionEntry actions[] = {
    { "open", open_cb },           { "open-folder", open_folder_cb },
    { "open-demo", open_uri_cb },  { "open-recent", open_uri_cb, "s" },
    { "reload", reload_cb },       { "encoding", NULL, "s", "''", encoding_cb },
    { "close-tab", close_tab_cb }, { "compare", compare_cb },
    { "save-copy", save_copy_cb },
  };
  GtkDropTarget *drop = gtk_drop_target_new (GDK_TYPE_FILE_LIST, GDK_ACTION_COPY);
  int width, height;

  gtk_widget_init_template (GTK_WIDGET (self));
  g_action_map_add_action_entries (G_ACTION_MAP (self), actions, G_N_ELEMENTS (actions), self);
  gtk_widget_insert_action_group (GTK_WIDGET (self), "record",
                                  weft_record_bar_get_actions (self->record_bar));
  gtk_menu_button_set_create_popup_func (self->recent, list_recent_cb, NULL, NULL);
  g_signal_connect_swapped (drop, "drop", G_CALLBACK (drop_cb), self);
  gtk_widget_add_controller (GTK_WIDGET (self), GTK_EVENT_CONTROLLER (drop));
  update_header (self);

  g_settings_get (weft_get_settings (), "window-size", "(ii)", &width, &height);
  gtk_window_set_default_size (GTK_WINDOW (self), MAX (width, -1), MAX (height, -1));
  if (g_settings_get_boolean (weft_get_settings (), "window-maximized"))
    gtk_window_maximize (GTK_WINDOW (self));
}
