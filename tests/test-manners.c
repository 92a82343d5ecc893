/* SPDX-License-Identifier: MIT */

#include "app/weft-settings.h"
#include "app/window/weft-shortcuts.h"
#include "import/loader/weft-cache.h"

#include "weft-driver.h"
#include "weft-test.h"

/* Weft as a desktop application: tabs, reloading, preferences, keys and menus. */

#define SHORT_TRACE                                                                                \
  SWITCH (0, "000", 0, "R", 7) SWITCH (0, "100", 7, "R", 8) SWITCH (0, "300", 8, "S", 7)
#define get_graph(driver) weft_page_get_graph ((driver)->page)
#define activate(driver, ...)                                                                      \
  g_assert_true (gtk_widget_activate_action (GTK_WIDGET ((driver)->window), __VA_ARGS__))

static GtkApplication *application;

static gboolean
has_title (WeftDriver *driver, const char *title)
{
  return g_str_equal (gtk_window_get_title (GTK_WINDOW (driver->window)), title);
}

static void
drop (WeftDriver *driver, GSList *files)
{
  g_autoptr (GListModel) controllers = gtk_widget_observe_controllers (GTK_WIDGET (driver->window));
  g_auto (GValue) value = G_VALUE_INIT;
  gboolean taken = FALSE;

  g_value_set_boxed (g_value_init (&value, GDK_TYPE_FILE_LIST), files);
  for (guint i = 0; i < g_list_model_get_n_items (controllers); i++)
    {
      g_autoptr (GObject) controller = g_list_model_get_item (controllers, i);

      if (GTK_IS_DROP_TARGET (controller))
        g_signal_emit_by_name (controller, "drop", &value, 0.0, 0.0, &taken);
    }
  g_assert_true (taken);
}

static void
test_dropped_files_are_tabs_and_then_recent (WeftDriver *driver, gconstpointer data)
{
  g_autoptr (GFile) first = weft_test_write ("first_one", weft_text_of (SHORT_TRACE));
  g_autoptr (GFile) second = weft_test_find ("forms-v6.dat.zst");
  AdwTabView *tabs;

  drop (driver, &(GSList){ first, &(GSList){ second, &(GSList){ first } } });
  weft_wait_until ((tabs = (AdwTabView *) weft_driver_find (driver, ADW_TYPE_TAB_VIEW, "*")) != NULL
                   && find_label (driver, "1 CPU · *") != NULL);
  g_assert_cmpint (adw_tab_view_get_n_pages (tabs), ==, 2);
  g_assert_true (has_title (driver, "first_one"));

  /* Only a trace that has loaded is recent. */
  weft_driver_follow_tab (driver);
  weft_wait_until (weft_driver_has_markers (driver));

  /* Keys go to the tab on show. */
  weft_driver_send ("key ctrl+w");
  weft_wait_until (has_title (driver, "forms-v6.dat.zst"));
  weft_driver_follow_tab (driver);
  weft_wait_until (weft_driver_has_markers (driver) && driver->view->width > 0);
  weft_driver_send ("key plus");
  weft_wait_until (driver->view->zoomed);

  adw_tab_view_close_page (tabs, adw_tab_view_get_selected_page (tabs));
  weft_wait_until (find_label (driver, "first_one (*)") != NULL);
  weft_driver_click (driver, find_label (driver, "first_one (*)"));
  weft_wait_until (has_title (driver, "first_one"));
}

static void
test_reloading_keeps_the_view_and_the_pins (WeftDriver *driver, gconstpointer data)
{
  g_autoptr (GFile) file = weft_test_write ("trace", weft_text_of (SHORT_TRACE));
  WeftRange range = { WEFT_SECOND + 50 * WEFT_US, WEFT_SECOND + 150 * WEFT_US };

  weft_driver_load (driver, file);
  weft_document_pin (
      weft_page_get_document (driver->page),
      (WeftTrackId){ WEFT_TRACK_THREAD, weft_test_find_thread (driver->view->trace, 8) });
  weft_document_set_place (weft_page_get_document (driver->page), range, 0);
  g_assert_null (find_label (driver, "Reload"));

  g_object_unref (weft_test_write (
      "trace",
      weft_text_of (SWITCH (1, "000", 0, "R", 5) SHORT_TRACE SWITCH (0, "900", 7, "S", 0))));
  weft_wait_until (find_label (driver, "Reload") != NULL);
  weft_driver_click (driver, find_label (driver, "Reload"));
  weft_wait_until (weft_trace_count_events (driver->view->trace) == 5
                   && driver->view->rows->pinned_height > 0);
  g_assert_cmpint (
      weft_trace_get_tid (driver->view->trace, weft_rows_get (driver->view->rows, 1)->track.index),
      ==, 8);
  g_assert_cmpint (weft_view_get_range (driver->view).start, ==, range.start);
  g_assert_cmpint (weft_view_get_range (driver->view).end, ==, range.end);
  g_assert_null (find_label (driver, "Reload"));
}

static void
test_preferences_take_effect (WeftDriver *driver, gconstpointer data)
{
  GSettings *settings = weft_get_settings ();
  int height;

  weft_driver_load_demo (driver);
  weft_driver_show_findings (driver);
  height = driver->view->rows->height;
  g_settings_set_string (settings, "row-height", "tall");
  weft_wait_until (driver->view->rows->height > height);
  g_settings_set_string (settings, "time-display", "offset");
  weft_wait_until (find_label (driver, "+2.732065795 s") != NULL);
  g_settings_set_int64 (settings, "wait-budget-ns", 60 * WEFT_MS);
  weft_wait_until (find_label (driver, "Starvation") == NULL
                   && find_label (driver, "I/O wait") != NULL);
  g_settings_set_string (settings, "color-scheme", "dark");
  g_assert_true (weft_get_style () & WEFT_STYLE_DARK);

  weft_driver_send ("key ctrl+comma");
  weft_wait_until (find_label (driver, "From the First Event") != NULL);
  adw_combo_row_set_selected (
      ADW_COMBO_ROW (gtk_widget_get_ancestor (find_label (driver, "Tall"), ADW_TYPE_COMBO_ROW)), 0);
  weft_wait_until (driver->view->rows->height < height);
}

static void
test_preferences_clear_the_cache (WeftDriver *driver, gconstpointer data)
{
  g_autoptr (GFile) file = weft_test_write ("trace", weft_text_of (SHORT_TRACE));
  g_autoptr (WeftCacheEntry) entry = NULL;

  weft_trace_unref (weft_cache_load (file, &(WeftLoadOptions){ 0 },
                                     (WeftCacheRules){ 0, G_MAXUINT32 }, &entry, NULL, NULL));
  g_assert_true (weft_cache_entry_write (entry, NULL));

  activate (driver, "app.preferences", NULL);
  weft_wait_until (find_label (driver, "*iB of at most *") != NULL);
  gtk_widget_activate_action (find_label (driver, "Cached Traces"), "preferences.clear-cache",
                              NULL);
  weft_wait_until (find_label (driver, "0*bytes of at most *") != NULL);
  g_assert_cmpuint (weft_cache_trim (G_MAXUINT64), ==, 0);
}

static void
test_symbol_preferences_reload_stacks (WeftDriver *driver, gconstpointer data)
{
  g_autoptr (GFile) file = weft_test_write (
      "trace", weft_text_of (SHORT_TRACE EVENT ("900", "<stack trace>") " => schedule\n"));
  g_auto (GStrv) folders = NULL;
  WeftDocument *without;

  weft_driver_load_demo (driver);
  without = weft_page_get_document (driver->page);
  weft_driver_load (driver, file);
  g_settings_set_strv (weft_get_settings (), "symbol-folders", (const char *[]){ "/no/<b>", NULL });
  g_assert_true (weft_document_is_loading (weft_page_get_document (driver->page)));
  g_assert_false (weft_document_is_loading (without));

  activate (driver, "app.preferences", NULL);
  weft_wait_until (find_label (driver, "/no/<b>") != NULL);
  gtk_widget_activate_action (find_label (driver, "/no/<b>"), "preferences.remove-symbol-folder",
                              "s", "/no/<b>");
  folders = g_settings_get_strv (weft_get_settings (), "symbol-folders");
  g_assert_null (*folders);
  g_assert_null (find_label (driver, "/no/<b>"));
}

static void
test_about_and_shortcuts (WeftDriver *driver, gconstpointer data)
{
  g_assert_true (gtk_icon_theme_has_icon (
      gtk_icon_theme_get_for_display (gdk_display_get_default ()), WEFT_APP_ID));
  activate (driver, "app.shortcuts", NULL);
  weft_wait_until (find_label (driver, "Open a trace") != NULL);
  activate (driver, "app.about", NULL);
  weft_wait_until (find_label (driver, WEFT_VERSION) != NULL);
}

static void
assert_fits_a_small_screen (WeftDriver *driver)
{
  int width, height;

  gtk_widget_measure (GTK_WIDGET (driver->window), GTK_ORIENTATION_HORIZONTAL, -1, &width, NULL,
                      NULL, NULL);
  gtk_widget_measure (GTK_WIDGET (driver->window), GTK_ORIENTATION_VERTICAL, -1, &height, NULL,
                      NULL, NULL);
  g_assert_cmpint (width, <=, 800);
  g_assert_cmpint (height, <=, 600);
}

/* A window that has had to grow does not shrink again. */
static void
test_fits_a_small_screen_throughout (WeftDriver *driver, gconstpointer data)
{
  g_autoptr (GFile) demo = g_file_new_for_path (g_getenv ("WEFT_DEMO"));

  weft_driver_open (driver, demo);
  g_assert_true (weft_document_is_loading (weft_page_get_document (driver->page)));
  assert_fits_a_small_screen (driver);

  weft_driver_load_demo (driver);
  activate (driver, "page.find", NULL);
  for (int pane = 2; pane <= 6; pane++)
    {
      weft_driver_send ("key ctrl+%d", pane);
      assert_fits_a_small_screen (driver);
    }
}

static void
test_layout_is_remembered (WeftDriver *driver, gconstpointer data)
{
  int width, height;

  weft_driver_load_demo (driver);
  weft_driver_send ("key F9");
  weft_wait_until (find_label (driver, "Findings") == NULL);
  gtk_window_set_default_size (GTK_WINDOW (driver->window), 800, 600);
  weft_wait_until (driver->view->width < 800);
  width = driver->view->width;
  height = driver->view->height;

  weft_driver_stop (driver);
  weft_driver_start (driver, application);
  weft_driver_load_demo (driver);
  weft_wait_until (driver->view->width == width && driver->view->height == height);
  g_assert_null (find_label (driver, "Findings"));
}

static void
test_keys_select_and_are_spoken (WeftDriver *driver, gconstpointer data)
{
  weft_driver_load_demo (driver);
  g_assert_cmpstr (weft_graph_get_description (get_graph (driver)), ==,
                   "Showing 2.898021517 s to 5.630087312 s. Nothing is selected.");
  weft_driver_send ("key Down Down shift+Right shift+Right");
  weft_wait_until (driver->view->selection.kind == WEFT_SELECTION_RANGE);
  g_assert_cmpint (weft_range_length (driver->view->selection.range), >, 100 * WEFT_MS);
  weft_driver_send ("key Escape period");
  weft_wait_until (g_pattern_match_simple ("Showing 3.4* Selected: *render*",
                                           weft_graph_get_description (get_graph (driver))));
}

static gboolean
starts_with (GFile *file, const char *prefix)
{
  g_autofree char *content = NULL;

  return g_file_load_contents (file, NULL, &content, NULL, NULL, NULL)
         && g_str_has_prefix (content, prefix);
}

static void
test_images_are_saved_but_not_over_the_trace (WeftDriver *driver, gconstpointer data)
{
  static const char *const starts[] = { "\x89PNG", "<?xml", "%PDF" };
  g_autoptr (GFile) trace = weft_test_write ("trace", weft_text_of (SHORT_TRACE));

  weft_driver_load (driver, trace);
  weft_graph_save_image (get_graph (driver), trace, WEFT_PICTURE_PNG, FALSE);
  weft_wait_until (find_label (driver, "The image cannot be saved") != NULL);
  for (WeftPictureType type = 0; type < G_N_ELEMENTS (starts); type++)
    {
      g_autoptr (GFile) file = weft_test_write ("image", weft_text_of (""));

      weft_graph_save_image (get_graph (driver), file, type, FALSE);
      weft_wait_until (starts_with (file, starts[type]));
    }
}

static void
gather_menu (GMenuModel *menu, GHashTable *actions)
{
  for (int i = 0; menu != NULL && i < g_menu_model_get_n_items (menu); i++)
    {
      g_autoptr (GMenuModel) section = g_menu_model_get_item_link (menu, i, G_MENU_LINK_SECTION);
      g_autoptr (GMenuModel) submenu = g_menu_model_get_item_link (menu, i, G_MENU_LINK_SUBMENU);
      char *action;

      if (g_menu_model_get_item_attribute (menu, i, G_MENU_ATTRIBUTE_ACTION, "s", &action))
        g_hash_table_add (actions, action);
      gather_menu (section != NULL ? section : submenu, actions);
    }
}

static void
gather_menus (GtkWidget *widget, GHashTable *actions)
{
  if (GTK_IS_POPOVER_MENU (widget))
    gather_menu (gtk_popover_menu_get_menu_model (GTK_POPOVER_MENU (widget)), actions);
  if (GTK_IS_MENU_BUTTON (widget))
    {
      gtk_menu_button_popup (GTK_MENU_BUTTON (widget));
      gtk_menu_button_popdown (GTK_MENU_BUTTON (widget));
    }
  for (GtkWidget *child = gtk_widget_get_first_child (widget); child != NULL;
       child = gtk_widget_get_next_sibling (child))
    gather_menus (child, actions);
}

static void
assert_reachable (GHashTable *reachable, const char *prefix, gpointer group)
{
  g_auto (GStrv) names = g_action_group_list_actions (group);

  for (char **name = names; *name != NULL; name++)
    {
      g_autofree char *action = g_strjoin (".", prefix, *name, NULL);

      /* One that takes a parameter belongs to a row or a toast, which gives it. */
      if (!g_hash_table_contains (reachable, action)
          && g_action_group_get_action_parameter_type (group, *name) == NULL)
        g_error ("%s has no key and no menu entry", action);
    }
}

static void
test_every_command_has_a_key_or_a_menu_entry (WeftDriver *driver, gconstpointer data)
{
  g_autoptr (GHashTable) reachable = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);

  weft_driver_load_demo (driver);
  gather_menus (GTK_WIDGET (driver->window), reachable);
  for (const WeftShortcut *shortcut = weft_list_shortcuts (); shortcut->title != NULL; shortcut++)
    if (shortcut->action != NULL)
      g_hash_table_add (reachable, g_strdup (shortcut->action));

  assert_reachable (reachable, "app", application);
  assert_reachable (reachable, "win", driver->window);
  for (const char *const *prefix = weft_page_action_prefixes; *prefix != NULL; prefix++)
    assert_reachable (reachable, *prefix, weft_page_get_actions (driver->page, *prefix));
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  application = weft_driver_make_application ();
  weft_driver_add_test ("/manners/dropped-files-are-tabs-and-then-recent",
                        test_dropped_files_are_tabs_and_then_recent);
  weft_driver_add_test ("/manners/reloading-keeps-the-view-and-the-pins",
                        test_reloading_keeps_the_view_and_the_pins);
  weft_driver_add_test ("/manners/preferences-take-effect", test_preferences_take_effect);
  weft_driver_add_test ("/manners/symbol-preferences-reload-stacks",
                        test_symbol_preferences_reload_stacks);
  weft_driver_add_test ("/manners/preferences-clear-the-cache", test_preferences_clear_the_cache);
  weft_driver_add_test ("/manners/about-and-shortcuts", test_about_and_shortcuts);
  weft_driver_add_test ("/manners/fits-a-small-screen-throughout",
                        test_fits_a_small_screen_throughout);
  weft_driver_add_test ("/manners/layout-is-remembered", test_layout_is_remembered);
  weft_driver_add_test ("/manners/keys-select-and-are-spoken", test_keys_select_and_are_spoken);
  weft_driver_add_test ("/manners/images-are-saved-but-not-over-the-trace",
                        test_images_are_saved_but_not_over_the_trace);

  weft_driver_add_test ("/manners/every-command-has-a-key-or-a-menu-entry",
                        test_every_command_has_a_key_or_a_menu_entry);

  return g_test_run ();
}
