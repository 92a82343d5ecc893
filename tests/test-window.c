/* SPDX-License-Identifier: MIT */

#include "app/panes/weft-events-pane.h"
#include "app/sidebar/weft-notes-exchange.h"
#include "app/weft-application.h"
#include "notes/weft-notes-file.h"
#include "timeline/weft-navigation.h"
#include "weft-driver.h"
#include "weft-phone-lines.h"
#include "weft-simulator.h"
#include "weft-test.h"

#include <fcntl.h>
#include <sys/stat.h>

/* In the demo, ui wakes render, which then waits 23 ms. */
#define UI 123
#define RENDER 124
#define IN_LONG_WAIT 3480000000

#define get_length(driver) weft_range_length (weft_view_get_range ((driver)->view))
#define get_start(driver) weft_view_get_range ((driver)->view).start

#define LOOMS EVENT ("100", "heddle: lift=3 yarn=<b>=x") EVENT ("200", "heddle: lift=5 yarn=@sum")

static GtkApplication *application;

static void
point (WeftDriver *driver, double x, double y)
{
  weft_driver_point (driver, weft_page_get_graph (driver->page), x, y);
}

static const WeftRow *
find_row (WeftDriver *driver, gint64 tid)
{
  return weft_rows_find_track (
      driver->view->rows,
      (WeftTrackId){ WEFT_TRACK_THREAD, weft_test_find_thread (driver->view->trace, tid) });
}

static void
point_at (WeftDriver *driver, gint64 tid, gint64 time)
{
  point (driver, weft_view_time_to_x (driver->view, time),
         weft_view_get_row_y (driver->view, find_row (driver, tid)) + WEFT_ROW_HEIGHT / 2.0);
}

static void
drag (int button, int dx)
{
  weft_driver_send ("mousedown %d", button);
  weft_driver_send ("mousemove_relative -- %d 0", dx);
  weft_driver_send ("mouseup %d", button);
}

static void
test_welcome_offers_the_demo (WeftDriver *driver, gconstpointer data)
{
  g_assert_nonnull (find_label (driver, "Record…"));
  weft_driver_click (driver, find_label (driver, "Try the Demo"));
  weft_wait_until (find_label (driver, "4 CPUs · 2.73 s · 56*882 events") != NULL);
}

static void
test_help_has_the_jobs (WeftDriver *driver, gconstpointer data)
{
  weft_driver_send ("key F1");
  weft_driver_press (driver, "Who is stealing my CPU?");
  weft_wait_until (find_label (driver, "*its Intruders*") != NULL);
  weft_driver_send ("key Escape");
  weft_wait_until (find_label (driver, "Who is stealing my CPU?") == NULL);
}

static void
test_zoom_and_pan (WeftDriver *driver, gconstpointer data)
{
  gint64 whole, length, start;
  double x;

  weft_driver_load_demo (driver);
  whole = get_length (driver);
  point_at (driver, RENDER, IN_LONG_WAIT);
  x = weft_view_time_to_x (driver->view, IN_LONG_WAIT);
  weft_driver_send ("key w plus keydown ctrl click 4 keyup ctrl");
  weft_wait_until (get_length (driver) < whole / 2.9);
  g_assert_cmpfloat_with_epsilon (weft_view_time_to_x (driver->view, IN_LONG_WAIT), x, 4);

  length = get_length (driver);
  start = get_start (driver);
  weft_driver_send ("key d");
  weft_wait_until (get_start (driver) > start);
  weft_driver_send ("key a keydown shift click 4 keyup shift");
  weft_wait_until (get_start (driver) < start);
  drag (GDK_BUTTON_MIDDLE, -300);
  weft_wait_until (get_start (driver) > start);
  g_assert_cmpint (get_length (driver), ==, length);

  weft_driver_send ("click 5");
  weft_wait_until (driver->view->scroll > 0);
  weft_driver_send ("key ctrl+0");
  weft_wait_until (get_length (driver) == whole);
  weft_driver_send ("key alt+Left");
  weft_wait_until (get_length (driver) == length);
}

static void
test_overview_viewport (WeftDriver *driver, gconstpointer data)
{
  gint64 whole, start;

  weft_driver_load_demo (driver);
  whole = get_length (driver);
  point (driver, 300, 20);
  drag (GDK_BUTTON_PRIMARY, 100);
  weft_wait_until (get_length (driver) < whole / 5);

  start = get_start (driver);
  point (driver, 350, 20);
  drag (GDK_BUTTON_PRIMARY, 400);
  weft_wait_until (get_start (driver) > start + whole / 4);
}

static void
test_select_and_follow (WeftDriver *driver, gconstpointer data)
{
  weft_driver_load_demo (driver);
  point_at (driver, RENDER, IN_LONG_WAIT);
  weft_driver_send ("click 1");
  weft_wait_until (find_label (driver, "render (124, player) · Woken · 23.0 ms") != NULL);
  g_assert_nonnull (find_label (driver, "ui (123, player) on CPU 3"));

  weft_driver_send ("key f");
  weft_wait_until (get_length (driver) < 30 * WEFT_MS);
  weft_driver_send ("key bracketleft");
  weft_wait_until (find_label (driver, "ui (123, player) · Running*") != NULL);
  weft_driver_send ("key bracketright Right");
  weft_wait_until (find_label (driver, "render (124, player) · Running*") != NULL);
  weft_driver_send ("key Up Up Up Up Up");
  weft_wait_until (find_label (driver, "ui (123, player) · *") != NULL);
  weft_driver_send ("key Escape");
  weft_wait_until (driver->view->selection.kind == WEFT_SELECTION_NONE);
}

static void
test_threads_of_a_range (WeftDriver *driver, gconstpointer data)
{
  GtkWidget *first;

  weft_driver_load_demo (driver);
  point_at (driver, UI, 3400 * WEFT_MS);
  drag (GDK_BUTTON_PRIMARY, 60);
  weft_wait_until (driver->view->selection.kind == WEFT_SELECTION_RANGE);

  weft_driver_show_pane (driver, "Summary", "Threads");
  weft_wait_until (weft_driver_find (driver, GTK_TYPE_INSCRIPTION, "*") != NULL);
  weft_driver_click (driver, find_label (driver, "Worst Wait"));
  /* Over the whole trace, another thread waited longer. */
  weft_wait_until ((first = weft_driver_find (driver, GTK_TYPE_INSCRIPTION, "*")) != NULL
                   && first
                          == weft_driver_find (driver, GTK_TYPE_INSCRIPTION, G_STRINGIFY (RENDER)));
  g_assert_nonnull (weft_driver_find (driver, GTK_TYPE_INSCRIPTION, "23.0 ms"));

  weft_driver_click (driver, weft_driver_find (driver, GTK_TYPE_INSCRIPTION, "render"));
  weft_driver_send ("key Return");
  weft_wait_until (driver->view->selection.kind == WEFT_SELECTION_SPAN);
  g_assert_true (weft_range_overlaps (weft_view_get_range (driver->view),
                                      (WeftRange){ IN_LONG_WAIT, IN_LONG_WAIT }));
}

static guint
get_selected_position (GtkWidget *cell)
{
  GtkWidget *list = gtk_widget_get_ancestor (cell, GTK_TYPE_COLUMN_VIEW);

  return gtk_single_selection_get_selected (
      GTK_SINGLE_SELECTION (gtk_column_view_get_model (GTK_COLUMN_VIEW (list))));
}

static void
test_events_follow_the_graph_both_ways (WeftDriver *driver, gconstpointer data)
{
  guint64 event;

  weft_driver_load_demo (driver);
  weft_driver_show_pane (driver, "Lists", "Events");
  weft_wait_until (find_cell (driver, "task_newtask") != NULL);

  point_at (driver, RENDER, IN_LONG_WAIT);
  weft_driver_send ("click 1");
  weft_wait_until (find_label (driver, "* events · render (124*") != NULL
                   && find_cell (driver, "3.466289919 s") != NULL);
  g_assert_null (find_cell (driver, "3.466294413 s"));
  weft_driver_click (driver, find_label (driver, "Selection Only"));
  weft_wait_until (find_cell (driver, "3.466294413 s") != NULL
                   && gtk_widget_get_width (find_cell (driver, "3.466294413 s")) > 0);
  weft_driver_click (driver, find_cell (driver, "3.466294413 s"));
  weft_wait_until (driver->view->selection.kind == WEFT_SELECTION_EVENT);
  g_assert_cmpint (driver->view->selection.time, ==, 3466294413);

  /* The list stays at the event that was chosen in it. */
  event = driver->view->selection.index;
  weft_driver_send ("key Down");
  weft_wait_until (driver->view->selection.index != event);
  g_assert_cmpuint (driver->view->selection.index, ==, event + 1);
  g_assert_cmpuint (get_selected_position (find_cell (driver, "3.466294413 s")), ==, event + 1);
}

static gboolean
next_numbered_row (WeftCursor *cursor, WeftCell *row)
{
  cursor->subject = (WeftSubject){ WEFT_SUBJECT_EVENT, .index = cursor->position };
  row[0].text =
      weft_cursor_keep (cursor, g_strdup_printf ("row %" G_GUINT64_FORMAT, cursor->position));
  return TRUE;
}

static void
clear_nothing (WeftTableModel *model)
{
}

static void
keep_row_cb (guint64 *row, const WeftSubject *subject)
{
  *row = subject->index;
}

static void
test_pages_reach_the_last_row (WeftDriver *driver, gconstpointer data)
{
  static const WeftTableColumn column = { "row", "Row", WEFT_CELL_TEXT };
  g_autoptr (WeftTableModel) model = NULL;
  WeftTableModelView *view;
  guint64 chosen = G_MAXUINT64;

  weft_driver_load_demo (driver);
  weft_driver_show_pane (driver, "Lists", "Events");
  weft_wait_until (find_cell (driver, "task_newtask") != NULL);
  view = WEFT_TABLE_MODEL_VIEW (
      gtk_widget_get_ancestor (find_cell (driver, "task_newtask"), WEFT_TYPE_TABLE_MODEL_VIEW));
  g_signal_handlers_disconnect_by_data (
      view, gtk_widget_get_ancestor (GTK_WIDGET (view), WEFT_TYPE_EVENTS_PANE));
  g_signal_connect_swapped (view, "row-selected", G_CALLBACK (keep_row_cb), &chosen);

  model = weft_table_model_new (sizeof *model, driver->view->trace, clear_nothing);
  model->table = (WeftTable){ .columns = &column, .n_columns = 1, .next = next_numbered_row };
  model->n_rows = 5000000001;
  weft_table_model_view_set_columns (view, &model->table, NULL);
  weft_table_model_view_set_model (view, model);
  weft_wait_until (find_cell (driver, "row 1") != NULL);
  weft_driver_click (driver, find_cell (driver, "row 1"));
  weft_wait_until (chosen == 1);

  weft_driver_send ("key End");
  weft_wait_until (chosen == 5000000000 && find_cell (driver, "row 5000000000") != NULL);
  gtk_widget_activate_action (GTK_WIDGET (view), "model.earlier", NULL);
  weft_wait_until (chosen == 4999999999 && find_cell (driver, "row 4999999998") != NULL);
  weft_driver_send ("key Up");
  weft_wait_until (chosen == 4999999998);
  weft_driver_send ("key Home");
  weft_wait_until (chosen == 0);
  g_signal_handlers_disconnect_by_data (view, &chosen);
}

static void
clipboard_read_cb (GObject *clipboard, GAsyncResult *result, gpointer text)
{
  *(char **) text = gdk_clipboard_read_text_finish (GDK_CLIPBOARD (clipboard), result, NULL);
}

static void
test_field_becomes_a_counter_and_csv (WeftDriver *driver, gconstpointer data)
{
  g_autoptr (GFile) file = weft_test_write ("trace", weft_text_of (LOOMS));
  g_autofree char *copied = NULL;

  weft_driver_load (driver, file);
  weft_driver_show_pane (driver, "Lists", "Events");
  weft_wait_until (find_cell (driver, "heddle") != NULL);
  weft_driver_click (driver, find_label (driver, "All Events"));
  weft_wait_until (find_label (driver, "heddle") != NULL);
  gtk_widget_activate (
      gtk_widget_get_ancestor (find_label (driver, "heddle"), GTK_TYPE_CHECK_BUTTON));
  gtk_popover_popdown (GTK_POPOVER (weft_driver_find (driver, GTK_TYPE_POPOVER, "*")));
  weft_wait_until (find_cell (driver, "<b>=x") != NULL);

  gtk_widget_activate_action (find_label (driver, "Events"), "panes.copy-table", NULL);
  weft_wait_until (find_label (driver, "The table was copied") != NULL);
  gdk_clipboard_read_text_async (gtk_widget_get_clipboard (GTK_WIDGET (driver->page)), NULL,
                                 clipboard_read_cb, &copied);
  weft_wait_until (copied != NULL);
  g_assert_cmpstr (copied, ==,
                   "time_ns,event_cpu,event_tid,event_comm,lift,yarn,since_previous_ns,event_"
                   "context,event_flags\n"
                   "1000100000,0,7,t7,3,<b>=x,,thread,....\n"
                   "1000200000,0,7,t7,5,\"'@sum\",100000,thread,....\n");

  gtk_menu_button_popup (GTK_MENU_BUTTON (
      gtk_widget_get_ancestor (find_label (driver, "Add Counter"), GTK_TYPE_MENU_BUTTON)));
  weft_wait_until (find_label (driver, "Add") != NULL);
  gtk_widget_activate (gtk_widget_get_parent (find_label (driver, "Add")));
  weft_wait_until (driver->view->rows->pinned_height > 0);
  g_assert_cmpint (weft_rows_get (driver->view->rows, 1)->track.type, ==, WEFT_TRACK_LANE);
}

static void
test_find_and_slice_totals (WeftDriver *driver, gconstpointer data)
{
  weft_driver_load_demo (driver);
  weft_driver_send ("key slash");
  weft_wait_until (weft_driver_find (driver, GTK_TYPE_SEARCH_BAR, "*") != NULL
                   && GTK_IS_TEXT (gtk_window_get_focus (GTK_WINDOW (driver->window))));
  weft_driver_send ("type rebuild");

  weft_wait_until (find_label (driver, "1 match") != NULL);
  weft_driver_send ("key Return");
  weft_wait_until (find_label (driver, "rebuild filters*") != NULL);
  weft_driver_send ("key shift+Return");
  weft_wait_until (find_label (driver, "1 of 1") != NULL);
  g_assert_cmpint (driver->view->selection.kind, ==, WEFT_SELECTION_SPAN);

  weft_driver_show_pane (driver, "Summary", "Slices");
  weft_wait_until (find_cell (driver, "decode picture") != NULL);
}

static void
test_choice_of_encoding (WeftDriver *driver, gconstpointer data)
{
  g_autoptr (GFile) file = weft_test_write (
      "trace", weft_text_of (LINE ("caf\xe9-7", 0, "....", "100", "heddle: lift=3")));

  weft_driver_load (driver, file);
  gtk_widget_activate_action (GTK_WIDGET (driver->window), "win.encoding", "s", "WINDOWS-1252");
  weft_driver_show_pane (driver, "Lists", "Events");
  weft_wait_until (find_cell (driver, "café") != NULL);
}

static void
test_pin_fold_and_filter (WeftDriver *driver, gconstpointer data)
{
  weft_driver_load_demo (driver);
  point (driver, 10, weft_view_get_row_y (driver->view, find_row (driver, RENDER)) + 8);
  weft_driver_send ("click 1");
  weft_wait_until (find_row (driver, RENDER)->group == WEFT_GROUP_PINNED);

  point (driver, 60, weft_view_get_row_y (driver->view, find_row (driver, UI)) - 10);
  weft_driver_send ("click 1");
  weft_wait_until (find_row (driver, UI) == NULL);

  weft_driver_send ("key ctrl+l type kswapd");
  weft_wait_until (find_row (driver, 1) == NULL);
  g_assert_false (driver->view->zoomed);

  /* The waker's row is both folded away and filtered out. */
  point_at (driver, RENDER, IN_LONG_WAIT);
  weft_driver_send ("click 1 key bracketleft");
  weft_wait_until (find_row (driver, UI) != NULL);
}

static void
test_the_filter_says_its_mistake (WeftDriver *driver, gconstpointer data)
{
  weft_driver_load_demo (driver);
  weft_driver_send ("key ctrl+l type class:r");
  weft_wait_until (find_label (driver, "The classes are *") != NULL);
  g_assert_nonnull (find_row (driver, UI));

  weft_driver_send ("type t");
  weft_wait_until (find_label (driver, "The classes are *") == NULL
                   && find_row (driver, UI) == NULL);
}

static void
test_go_to_time (WeftDriver *driver, gconstpointer data)
{
  weft_driver_load_demo (driver);
  weft_driver_send ("key ctrl+g");
  weft_wait_until (weft_driver_find (driver, GTK_TYPE_ENTRY, "*") != NULL);
  weft_driver_send ("type 99s");
  weft_driver_send ("key Return");
  weft_wait_until (find_label (driver, "*not in the trace*") != NULL);

  weft_driver_send ("key ctrl+a type 3.48s");
  weft_driver_send ("key Return");
  weft_wait_until (driver->view->selection.range.start == IN_LONG_WAIT);
}

static void
test_problems_and_failures (WeftDriver *driver, gconstpointer data)
{
  g_autoptr (GFile) letter = weft_test_find ("not-a-trace.txt");
  g_autoptr (GFile) lossy = weft_test_find ("lost-pipe.txt.zst");

  weft_driver_open (driver, letter);
  weft_wait_until (find_label (driver, "This is not a trace*") != NULL);

  weft_driver_load (driver, lossy);
  weft_driver_click (driver, find_label (driver, "1 Problem"));
  weft_wait_until (find_label (driver, "42 times, at lines 1, 13, *") != NULL);
  weft_driver_send ("key Escape");
}

static void
test_a_narrow_window (WeftDriver *driver, gconstpointer data)
{
  g_autoptr (GFile) lossy = weft_test_find ("lost-pipe.txt.zst");
  GtkWidget *window = GTK_WIDGET (driver->window), *sidebar;
  int least;

  gtk_window_set_default_size (GTK_WINDOW (window), 800, 600);
  weft_wait_until (gtk_widget_get_width (window) <= 800);
  weft_driver_load_demo (driver);
  /* Until the page has learnt its width, the sidebar is still beside the graph. */
  weft_wait_until (
      (sidebar = weft_driver_find (driver, g_type_from_name ("WeftSidebar"), "*")) != NULL
      && gtk_widget_has_css_class (gtk_widget_get_parent (sidebar), "weft-floating-sidebar"));
  weft_driver_send ("key ctrl+i Escape");
  weft_wait_until (find_label (driver, "Findings") == NULL);
  g_assert_true (gtk_window_get_focus (GTK_WINDOW (window))
                 == GTK_WIDGET (weft_page_get_graph (driver->page)));
  weft_driver_send ("key F9");
  weft_wait_until (find_label (driver, "Findings") != NULL);
  gtk_widget_grab_focus (GTK_WIDGET (weft_page_get_graph (driver->page)));
  weft_driver_send ("key ctrl+shift+l");
  weft_wait_until (find_label (driver, "Findings") == NULL);

  weft_driver_load (driver, lossy);
  gtk_widget_measure (window, GTK_ORIENTATION_HORIZONTAL, -1, &least, NULL, NULL, NULL);
  g_assert_cmpint (least, <=, 800);
}

static void
test_open_a_folder (WeftDriver *driver, gconstpointer data)
{
  g_autoptr (GFile) folder = weft_test_unpack ("forms-tracefs.tar.gz");

  weft_driver_load (driver, folder);
  weft_wait_until (find_label (driver, "ftrace-pages") != NULL);
}

/* Opens a pipe that stays open, so that the load cannot finish by itself. */
static int
open_endless_trace (WeftDriver *driver)
{
  g_autoptr (GRand) rand = weft_test_rand_new ();
  g_autofree char *text = weft_simulate (rand, (WeftSimulation){ 4, 30, 8000 });
  g_autoptr (GFile) file = weft_test_write ("pipe", weft_text_of (""));
  int fd;

  g_assert_no_errno (unlink (g_file_peek_path (file)));
  g_assert_no_errno (mkfifo (g_file_peek_path (file), 0600));
  weft_driver_open (driver, file);
  fd = open (g_file_peek_path (file), O_WRONLY | O_CLOEXEC);
  g_assert_cmpint (write (fd, text, strlen (text)), ==, (gssize) strlen (text));
  weft_wait_until (driver->view->trace != NULL && driver->view->width > 0);
  return fd;
}

static void
test_use_while_loading_then_cancel (WeftDriver *driver, gconstpointer data)
{
  int fd = open_endless_trace (driver);

  weft_driver_send ("key w");
  weft_wait_until (driver->view->zoomed);
  g_assert_true (weft_document_is_loading (weft_page_get_document (driver->page)));
  g_assert_nonnull (weft_driver_find (driver, GTK_TYPE_PROGRESS_BAR, "*"));
  weft_wait_until (find_label (driver, "Only the start of the trace has been checked*") != NULL);
  weft_driver_show_findings (driver);
  weft_wait_until (find_label (driver, "Only the part that was loaded*") != NULL);

  weft_driver_click (driver, find_label (driver, "Cancel"));
  weft_wait_until (find_label (driver, "The trace could be read only in part*") != NULL);
  weft_wait_until (find_label (driver, "Cancel") == NULL);
  weft_assert_problems (driver->view->trace, "cancelled*1");
  g_assert_cmpuint (weft_trace_count_events (driver->view->trace), ==, 8000);
  close (fd);
}

static void
test_close_while_loading (WeftDriver *driver, gconstpointer data)
{
  GPollFD writer = { open_endless_trace (driver), G_IO_ERR, 0 };

  weft_driver_send ("key ctrl+w");
  weft_wait_until (driver->window == NULL);
  /* The loader has let go of the pipe. */
  weft_wait_until (g_poll (&writer, 1, 0) == 1);
  close (writer.fd);
}

static void
test_a_finding_is_explained (WeftDriver *driver, gconstpointer data)
{
  weft_driver_load_demo (driver);
  weft_driver_show_findings (driver);
  weft_driver_click (driver, find_label (driver, "Priority inversion"));
  weft_wait_until (
      find_cell (driver, "cache[trim] (player) was ready while indexer (player) held CPU 1")
      != NULL);
  g_assert_cmpint (get_length (driver), <, 100 * WEFT_MS);
  g_assert_cmpint (weft_trace_get_tid (driver->view->trace, driver->view->selection.track.index),
                   ==, 125);
  weft_wait_until (find_row (driver, 129)->group == WEFT_GROUP_CHAIN);

  weft_driver_send ("key ctrl+6");
  weft_wait_until (find_cell (driver, "4.5352*") != NULL);
  weft_driver_send ("key ctrl+1 period");
  weft_wait_until (driver->view->selection.marker.kind == weft_marker_kind_find ("io-wait"));
  gtk_widget_activate_action (GTK_WIDGET (driver->page), "markers.show-io-wait", NULL);
  weft_wait_until (find_label (driver, "I/O wait") == NULL && !driver->view->selection.has_marker);

  weft_driver_click (driver, find_label (driver, "*repeats every 16.7 ms*"));
  weft_wait_until (find_label (driver, "frame took 80.9 ms*device 254,16*") != NULL);
}

static void
test_repeats_expand (WeftDriver *driver, gconstpointer data)
{
  g_autoptr (GFile) file = weft_test_write (
      "trace", weft_text_of (SWITCH (0, "000", 0, "R", 7) SWITCH (0, "100", 7, "R", 8) SWITCH (
                   0, "300", 8, "S", 7) SWITCH (0, "400", 7, "R", 9) SWITCH (0, "900", 9, "S", 7)));

  weft_driver_load (driver, file);
  weft_driver_show_findings (driver);
  gtk_widget_activate_action (GTK_WIDGET (driver->page), "notes.limits", NULL);
  weft_driver_fill_form (driver, "50us");
  weft_wait_until (find_label (driver, "The worst of 2") != NULL);
  weft_driver_click (driver, find_label (driver, "The worst of 2"));
  weft_wait_until (find_label (driver, "t7 was preempted for 200 µs*") != NULL);
  weft_driver_click (driver, find_label (driver, "t7 was preempted for 200 µs*"));
  weft_wait_until (driver->view->selection.marker.cost == 200 * WEFT_US);
}

static void
test_notes_outlast_the_window (WeftDriver *driver, gconstpointer data)
{
  g_autoptr (GFile) exported =
      g_file_new_build_filename (weft_test_get_folder (), "notes.json", NULL);
  gint64 length;

  weft_driver_load_demo (driver);
  point_at (driver, RENDER, IN_LONG_WAIT);
  weft_driver_send ("click 1 key f key p key m");
  weft_driver_fill_form (driver, "late<b>");
  weft_wait_until (find_label (driver, "late<b>") != NULL);
  length = get_length (driver);

  weft_driver_stop (driver);
  weft_notebooks_flush ();
  weft_driver_start (driver, application);
  weft_driver_load_demo (driver);
  weft_wait_until (find_label (driver, "late<b>") != NULL
                   && find_row (driver, RENDER)->group == WEFT_GROUP_PINNED);
  g_assert_cmpint (get_length (driver), ==, length);
  weft_export_notes (weft_page_get_document (driver->page), exported);
  weft_wait_until (find_label (driver, "The notes were exported") != NULL);

  weft_driver_click (driver, find_label (driver, "late<b>"));
  weft_driver_send ("key Delete");
  weft_wait_until (find_label (driver, "late<b>") == NULL);
  weft_driver_click (driver, weft_page_get_graph (driver->page));
  weft_driver_send ("key ctrl+z");
  weft_wait_until (find_label (driver, "late<b>") != NULL);
  weft_driver_send ("key ctrl+shift+z");
  weft_wait_until (find_label (driver, "late<b>") == NULL);
  weft_import_notes (weft_page_get_document (driver->page), exported);
  weft_wait_until (find_label (driver, "late<b>") != NULL);
}

static gboolean
is_selected_at (WeftDriver *driver, gint64 microseconds)
{
  WeftSpan span;

  return weft_view_get_selected_span (driver->view, &span)
         && span.range.start == WEFT_SECOND + microseconds * WEFT_US;
}

static void
load_phone (WeftDriver *driver)
{
  g_autofree char *text = g_strconcat (IN_APP ("000000", "008000", "performTraversals"),
                                       IN_APP ("020000", "060000", "performTraversals"),
                                       IN_SYSTEM ("080000", "084000", "performTraversals"),
                                       ON (APP, "090000", "console: <6>loom: Threaded"),
                                       ON (APP, "091000", "console: <3>loom: <b>snapped"),
                                       ON (APP, "092000", "console: <4>reed: slack"), NULL);
  g_autoptr (GFile) file = weft_test_write ("trace", weft_text_of (text));

  weft_driver_load (driver, file);
  weft_wait_until (weft_driver_has_markers (driver));
}

static void
test_frames_pane (WeftDriver *driver, gconstpointer data)
{
  GtkWidget *summary;

  load_phone (driver);
  weft_driver_send ("key ctrl+6 alt+Next");
  weft_wait_until ((summary = find_label (driver, "Frames: 3 · Late: 1 (33.3 %) · P50: 8.00 ms · "
                                                  "P90: 40.0 ms · P99: 40.0 ms"))
                   != NULL);

  /* Where the bars begin depends on the font. */
  for (int x = 0; !is_selected_at (driver, 20000); x += 8)
    {
      g_assert_cmpint (x, <, 200);
      weft_driver_point (driver, gtk_widget_get_next_sibling (summary), x, 30);
      weft_driver_send ("click 1 sleep 0.05");
    }

  g_object_set (weft_page_get_document (driver->page), "search", "system", NULL);
  weft_wait_until (find_label (driver, "Frames: 1 · Late: 0 (0.0 %) · P50: 4.00 ms*") != NULL);
  weft_driver_show_findings (driver);
  weft_driver_click (driver, find_label (driver, "Late frame"));
  weft_wait_until (find_label (driver, "Frames: 1 · Late: 1 *") != NULL);
}

static void
test_logs_pane (WeftDriver *driver, gconstpointer data)
{
  load_phone (driver);
  weft_driver_send ("key ctrl+7 alt+Prior");
  weft_wait_until (find_cell (driver, "loom: Threaded") != NULL);
  weft_driver_click (driver, find_cell (driver, "loom: <b>snapped"));
  weft_wait_until (is_selected_at (driver, 91000));

  g_assert_true (weft_document_go_to_time (weft_page_get_document (driver->page), "1.0915s", NULL));
  g_assert_cmpuint (
      gtk_single_selection_get_selected (GTK_SINGLE_SELECTION (gtk_column_view_get_model (
          GTK_COLUMN_VIEW (weft_driver_find (driver, GTK_TYPE_COLUMN_VIEW, "*"))))),
      ==, 2);

  gtk_drop_down_set_selected (GTK_DROP_DOWN (gtk_widget_get_ancestor (
                                  find_label (driver, "All Levels"), GTK_TYPE_DROP_DOWN)),
                              3);
  weft_wait_until (find_cell (driver, "loom: Threaded") == NULL
                   && find_cell (driver, "reed: slack") != NULL);
  weft_driver_click (
      driver, gtk_widget_get_ancestor (find_label (driver, "Message"), GTK_TYPE_SEARCH_ENTRY));
  weft_driver_send ("type LOOM");
  weft_wait_until (find_cell (driver, "reed: slack") == NULL
                   && find_cell (driver, "loom: <b>snapped") != NULL);
}

int
main (int argc, char **argv)
{
  int status;

  g_test_init (&argc, &argv, NULL);
  application = weft_driver_make_application ();

  weft_driver_add_test ("/window/welcome-offers-the-demo", test_welcome_offers_the_demo);
  weft_driver_add_test ("/window/help-has-the-jobs", test_help_has_the_jobs);
  weft_driver_add_test ("/window/zoom-and-pan", test_zoom_and_pan);
  weft_driver_add_test ("/window/overview-viewport", test_overview_viewport);
  weft_driver_add_test ("/window/select-and-follow", test_select_and_follow);
  weft_driver_add_test ("/window/threads-of-a-range", test_threads_of_a_range);
  weft_driver_add_test ("/window/pin-fold-and-filter", test_pin_fold_and_filter);
  weft_driver_add_test ("/window/go-to-time", test_go_to_time);
  weft_driver_add_test ("/window/problems-and-failures", test_problems_and_failures);
  weft_driver_add_test ("/window/use-while-loading-then-cancel",
                        test_use_while_loading_then_cancel);
  weft_driver_add_test ("/window/close-while-loading", test_close_while_loading);
  weft_driver_add_test ("/window/a-narrow-window", test_a_narrow_window);
  weft_driver_add_test ("/window/open-a-folder", test_open_a_folder);
  weft_driver_add_test ("/window/events-follow-the-graph-both-ways",
                        test_events_follow_the_graph_both_ways);
  weft_driver_add_test ("/window/pages-reach-the-last-row", test_pages_reach_the_last_row);
  weft_driver_add_test ("/window/field-becomes-a-counter-and-csv",
                        test_field_becomes_a_counter_and_csv);
  weft_driver_add_test ("/window/find-and-slice-totals", test_find_and_slice_totals);
  weft_driver_add_test ("/window/the-filter-says-its-mistake", test_the_filter_says_its_mistake);
  weft_driver_add_test ("/window/choice-of-encoding", test_choice_of_encoding);
  weft_driver_add_test ("/window/a-finding-is-explained", test_a_finding_is_explained);
  weft_driver_add_test ("/window/repeats-expand", test_repeats_expand);
  weft_driver_add_test ("/window/notes-outlast-the-window", test_notes_outlast_the_window);
  weft_driver_add_test ("/window/frames-pane", test_frames_pane);
  weft_driver_add_test ("/window/logs-pane", test_logs_pane);
  status = g_test_run ();
  g_object_unref (application);
  return status;
}
