/* SPDX-License-Identifier: MIT */

/* The Flame pane and the samples' ticks in a real window. */

#include "app/widgets/weft-flame-view.h"
#include "weft-driver.h"
#include "weft-profile-script.h"

static void
load_profile (WeftDriver *driver, const char *name, int extra_ms)
{
  g_autofree char *text = weft_dup_profile_script (extra_ms, 0);
  g_autoptr (GFile) file = weft_test_write (name, weft_text_of (text));

  weft_driver_load (driver, file);
  weft_wait_until (weft_driver_has_markers (driver));
}

static void
show_flame (WeftDriver *driver)
{
  gtk_widget_activate_action (GTK_WIDGET (driver->page), "panes.show", "s", "flame");
}

static void
test_the_pane_follows_the_selection (WeftDriver *driver, gconstpointer data)
{
  g_autoptr (GFile) saved = g_file_new_build_filename (weft_test_get_folder (), "f.folded", NULL);
  g_autofree char *folded = NULL;
  GtkWidget *view;

  load_profile (driver, "t.txt", 50);
  show_flame (driver);
  weft_wait_until (find_label (driver, "All threads, in the whole trace · 884 samples*") != NULL);
  weft_document_show_incident (weft_page_get_document (driver->page), 0);
  weft_wait_until (find_label (driver, "painter (7), in the 54.0 ms*108 samples*") != NULL);
  weft_wait_until (find_cell (driver, "rasterize") != NULL);

  weft_driver_press (driver, "painter (7), in the*");
  view = weft_driver_find (driver, WEFT_TYPE_FLAME_VIEW, "*");
  weft_driver_point (driver, view, 30, 27);
  weft_driver_send ("click 1");
  weft_wait_until (weft_flame_view_get_zoomed (WEFT_FLAME_VIEW (view)) != WEFT_ROOT_NODE);
  weft_driver_send ("key Escape");
  weft_wait_until (weft_flame_view_get_zoomed (WEFT_FLAME_VIEW (view)) == WEFT_ROOT_NODE);

  weft_driver_press (driver, "Difference");
  weft_wait_until (find_label (driver, "1 late, against the mean of 9? in time*") != NULL);
  gtk_widget_activate_action (view, "flame.save-folded", NULL);
  weft_driver_choose_file (driver, saved);
  weft_wait_until (g_file_load_contents (saved, NULL, &folded, NULL, NULL, NULL));
  g_assert_nonnull (strstr (folded, ";rasterize 0 50000000\n"));

  weft_driver_press (driver, "Off CPU");
  weft_wait_until (find_cell (driver, "do_nanosleep") != NULL);
}

/* The pane draws a pruned graph first. */
static void
test_a_large_profile_is_saved_whole (WeftDriver *driver, gconstpointer data)
{
  g_autoptr (GRand) rand = weft_test_rand_new ();
  g_autoptr (GHashTable) periods = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  g_autofree char *text = weft_dup_scattered_script (rand, 15000, periods), *folded = NULL;
  g_autoptr (GFile) file = weft_test_write ("t.txt", weft_text_of (text));
  g_autoptr (GFile) saved = g_file_new_build_filename (weft_test_get_folder (), "f.folded", NULL);
  g_auto (GStrv) lines = NULL;

  weft_driver_load (driver, file);
  weft_wait_until (weft_driver_has_markers (driver));
  show_flame (driver);
  weft_wait_until (find_cell (driver, "k?") != NULL);
  gtk_widget_activate_action (weft_driver_find (driver, WEFT_TYPE_FLAME_VIEW, "*"),
                              "flame.save-folded", NULL);
  weft_driver_choose_file (driver, saved);
  weft_wait_until (g_file_load_contents (saved, NULL, &folded, NULL, NULL, NULL));
  lines = g_strsplit (g_strchomp (folded), "\n", -1);
  g_assert_cmpuint (g_strv_length (lines), ==, g_hash_table_size (periods));
}

static void
test_two_traces_are_compared (WeftDriver *driver, gconstpointer data)
{
  int least;

  load_profile (driver, "good.txt", 0);
  load_profile (driver, "bad.txt", 50);
  show_flame (driver);
  gtk_widget_measure (GTK_WIDGET (driver->page), GTK_ORIENTATION_HORIZONTAL, -1, &least, NULL, NULL,
                      NULL);
  g_assert_cmpint (least, <=, 790);
  weft_driver_press (driver, "Difference");
  weft_wait_until (find_label (driver, "Late Against Normal") != NULL);
  gtk_drop_down_set_selected (GTK_DROP_DOWN (gtk_widget_get_ancestor (
                                  find_label (driver, "Late Against Normal"), GTK_TYPE_DROP_DOWN)),
                              1);
  weft_wait_until (find_label (driver, "*442 ms on CPU, against 400 ms") != NULL);
}

static void
test_a_tick_shows_its_stack (WeftDriver *driver, gconstpointer data)
{
  WeftDocument *document;
  const WeftRow *row;

  load_profile (driver, "t.txt", 0);
  document = weft_page_get_document (driver->page);
  weft_document_set_range (document, (WeftRange){ WEFT_SECOND, WEFT_SECOND + 5 * WEFT_MS });
  row = weft_rows_find_track (
      driver->view->rows,
      (WeftTrackId){ WEFT_TRACK_THREAD, weft_test_find_thread (driver->view->trace, 7) });
  weft_driver_point (driver, weft_driver_find (driver, g_type_from_name ("WeftGraph"), "*"),
                     weft_view_time_to_x (driver->view, WEFT_SECOND + 2260 * WEFT_US),
                     weft_view_get_row_y (driver->view, row) + row->height - 2);
  weft_driver_send ("click 1");
  weft_wait_until (find_label (driver, "layout\ndraw\nmain") != NULL);
}

int
main (int argc, char **argv)
{
  GtkApplication *application;
  int status;

  g_test_init (&argc, &argv, NULL);
  application = weft_driver_make_application ();

  weft_driver_add_test ("/flame-window/the-pane-follows-the-selection",
                        test_the_pane_follows_the_selection);
  weft_driver_add_test ("/flame-window/a-large-profile-is-saved-whole",
                        test_a_large_profile_is_saved_whole);
  weft_driver_add_test ("/flame-window/two-traces-are-compared", test_two_traces_are_compared);
  weft_driver_add_test ("/flame-window/a-tick-shows-its-stack", test_a_tick_shows_its_stack);

  status = g_test_run ();
  g_object_unref (application);
  return status;
}
