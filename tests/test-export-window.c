/* SPDX-License-Identifier: MIT */

/* Exporting from the window, through its dialog and the real file chooser. */

#include "app/dialogs/weft-form.h"
#include "notes/weft-notebook.h"
#include "weft-driver.h"
#include "weft-test.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#define ALL WEFT_UNKNOWN
#define AT(time) (WEFT_SECOND + WEFT_US * (time))

static GtkApplication *application;
static char *runtime_folder;

/* GTK's file chooser leaks, in frames that a suppression cannot tell from Weft's own. */
#ifdef __SANITIZE_ADDRESS__
#include <sanitizer/lsan_interface.h>

__attribute__ ((visibility ("default"))) int
__lsan_is_turned_off (void)
{
  return 1;
}
#endif

static GFile *
name_file (const char *name)
{
  return g_file_new_build_filename (weft_test_get_folder (), name, NULL);
}

static WeftTrace *
read_back (const char *name)
{
  g_autoptr (GFile) file = name_file (name);

  return weft_test_load_file (file);
}

static gboolean
exists (const char *name)
{
  g_autoptr (GFile) file = name_file (name);

  return g_file_query_exists (file, NULL);
}

static void
load_two_threads (WeftDriver *driver)
{
  g_autoptr (GFile) file = weft_test_write (
      "two.txt", weft_text_of (SWITCH (0, "100", 0, "R", 7) SWITCH (0, "200", 7, "R", 8)
                                   SWITCH (0, "300", 8, "S", 7) SWITCH (0, "400", 7, "S", 0)));

  weft_driver_load (driver, file);
}

static void
open_dialog (WeftDriver *driver)
{
  weft_driver_send ("key ctrl+e");
  weft_wait_until (find_label (driver, "Format") != NULL);
}

static AdwComboRow *
find_row (WeftDriver *driver, const char *title)
{
  GtkWidget *row = weft_driver_find (driver, ADW_TYPE_COMBO_ROW, "*");

  while (g_strcmp0 (adw_preferences_row_get_title (ADW_PREFERENCES_ROW (row)), title) != 0)
    row = gtk_widget_get_next_sibling (row);
  return ADW_COMBO_ROW (row);
}

static guint
count_choices (WeftDriver *driver, const char *title)
{
  return g_list_model_get_n_items (adw_combo_row_get_model (find_row (driver, title)));
}

static void
choose (WeftDriver *driver, const char *title, const char *choice)
{
  AdwComboRow *row = find_row (driver, title);
  GtkStringList *choices = GTK_STRING_LIST (adw_combo_row_get_model (row));
  guint i = 0;

  while (g_strcmp0 (gtk_string_list_get_string (choices, i), choice) != 0)
    g_assert_cmpuint (++i, <, count_choices (driver, title));
  adw_combo_row_set_selected (row, i);
}

static void
limit_to_a_mebibyte (WeftDriver *driver)
{
  gtk_editable_set_text (GTK_EDITABLE (weft_driver_find (driver, GTK_TYPE_SPIN_BUTTON, "*")), "1");
}

static void
save_as (WeftDriver *driver, const char *name)
{
  g_autoptr (GFile) file = name_file (name);

  weft_form_submit (WEFT_FORM (weft_driver_find (driver, WEFT_TYPE_FORM, "*")));
  weft_driver_choose_file (driver, file);
}

static void
test_the_whole_trace (WeftDriver *driver, gconstpointer data)
{
  g_autoptr (WeftTrace) copy = NULL;

  load_two_threads (driver);
  open_dialog (driver);
  g_assert_cmpuint (count_choices (driver, "Format"), ==, 3);
  g_assert_cmpuint (count_choices (driver, "Rows"), ==, 2);
  choose (driver, "Format", "Perfetto");
  save_as (driver, "out");
  weft_wait_until (find_label (driver, "Exported as “out”") != NULL);

  copy = read_back ("out");
  g_assert_cmpstr (weft_trace_get_format (copy), ==, "perfetto");
  weft_assert_rows (copy, "runs", ALL, "tid start_ns end_ns", "7 100 200; 8 200 300; 7 300 400");
}

static void
test_a_range_of_the_rows_shown (WeftDriver *driver, gconstpointer data)
{
  g_autoptr (WeftTrace) copy = NULL;
  WeftTrackId hidden;

  load_two_threads (driver);
  hidden = (WeftTrackId){ WEFT_TRACK_THREAD, weft_test_find_thread (driver->view->trace, 8) };
  g_object_set (weft_page_get_document (driver->page), "search", "t7", NULL);
  weft_wait_until (weft_rows_find_track (driver->view->rows, hidden) == NULL);
  weft_document_set_place (weft_page_get_document (driver->page), (WeftRange){ AT (150), AT (350) },
                           0);

  open_dialog (driver);
  choose (driver, "Time", "The Range in View");
  choose (driver, "Rows", "The Rows Shown");
  save_as (driver, "out.json");
  weft_wait_until (find_label (driver, "Exported as*") != NULL);

  copy = read_back ("out.json");
  weft_assert_rows (copy, "runs", ALL, "tid start_ns end_ns", "7 150 200; 7 300 350");
}

static void
test_the_selection (WeftDriver *driver, gconstpointer data)
{
  g_autoptr (WeftTrace) copy = NULL;
  const WeftRow *row;

  load_two_threads (driver);
  row = weft_rows_find_track (
      driver->view->rows,
      (WeftTrackId){ WEFT_TRACK_THREAD, weft_test_find_thread (driver->view->trace, 7) });
  weft_driver_point (driver, weft_page_get_graph (driver->page),
                     weft_view_time_to_x (driver->view, AT (350)),
                     weft_view_get_row_y (driver->view, row) + row->height / 2.0);
  weft_driver_send ("click 1");
  weft_wait_until (driver->view->selection.kind == WEFT_SELECTION_SPAN);

  open_dialog (driver);
  choose (driver, "Time", "The Selected Range");
  choose (driver, "Rows", "The Selected Row");
  save_as (driver, "out.json");
  weft_wait_until (find_label (driver, "Exported as*") != NULL);

  copy = read_back ("out.json");
  weft_assert_rows (copy, "runs", ALL, "tid start_ns end_ns", "7 300 400");
}

static void
test_a_split_is_told (WeftDriver *driver, gconstpointer data)
{
  weft_driver_load_demo (driver);
  open_dialog (driver);
  limit_to_a_mebibyte (driver);
  save_as (driver, "out.json");
  weft_wait_until (find_label (driver, "*split by time into * files: out-0.json to*") != NULL);
  g_assert_true (exists ("out-1.json"));
  g_assert_false (exists ("out.json"));
}

static void
test_the_portal_gets_one_file (WeftDriver *driver, gconstpointer data)
{
  g_autofree char *portal = g_build_filename (runtime_folder, "doc", NULL);
  g_autoptr (GFile) file = g_file_new_build_filename (portal, "out.json", NULL);

  g_assert_no_errno (symlink (weft_test_get_folder (), portal));
  weft_driver_load_demo (driver);
  open_dialog (driver);
  limit_to_a_mebibyte (driver);
  weft_form_submit (WEFT_FORM (weft_driver_find (driver, WEFT_TYPE_FORM, "*")));
  weft_driver_choose_file (driver, file);
  weft_wait_until (find_label (driver, "*It was not split*") != NULL);
  g_assert_true (exists ("out.json"));
  g_assert_false (exists ("out-0.json"));
  g_assert_no_errno (unlink (portal));
}

static void
test_the_input_is_kept (WeftDriver *driver, gconstpointer data)
{
  g_autoptr (WeftTrace) input = NULL;

  load_two_threads (driver);
  open_dialog (driver);
  save_as (driver, "two.txt");
  weft_wait_until (find_label (driver, "The trace cannot be exported") != NULL);
  input = read_back ("two.txt");
  weft_assert_same_history (input, driver->view->trace);
}

/* A pipe that nobody empties keeps the export under way. */
static void
test_progress_and_cancel (WeftDriver *driver, gconstpointer data)
{
  g_autoptr (GFile) fifo = name_file ("fifo");
  GActionGroup *actions;
  GtkWidget *progress;
  char bytes[4096];
  int fd;

  g_assert_no_errno (mkfifo (g_file_peek_path (fifo), 0600));
  g_assert_no_errno (fd = open (g_file_peek_path (fifo), O_RDWR | O_NONBLOCK | O_CLOEXEC));
  weft_driver_load_demo (driver);
  actions = weft_page_get_actions (driver->page, "page");
  open_dialog (driver);
  save_as (driver, "fifo");

  weft_wait_until ((progress = weft_driver_find (driver, GTK_TYPE_PROGRESS_BAR, "*")) != NULL);
  weft_wait_until (gtk_progress_bar_get_fraction (GTK_PROGRESS_BAR (progress)) > 0);
  g_assert_false (g_action_group_get_action_enabled (actions, "export"));

  weft_driver_click (driver, find_label (driver, "Cancel"));
  weft_wait_until (read (fd, bytes, sizeof bytes) < 0
                   && find_label (driver, "The export was cancelled") != NULL);
  g_assert_false (gtk_widget_get_mapped (progress));
  g_assert_true (g_action_group_get_action_enabled (actions, "export"));
  close (fd);
}

static void
test_it_outlives_its_window (WeftDriver *driver, gconstpointer data)
{
  g_autoptr (GFile) fifo = name_file ("fifo");
  g_autoptr (GString) text = g_string_new (NULL);
  char bytes[65536];
  gssize n;
  int fd;

  g_assert_no_errno (mkfifo (g_file_peek_path (fifo), 0600));
  g_assert_no_errno (fd = open (g_file_peek_path (fifo), O_RDONLY | O_NONBLOCK | O_CLOEXEC));
  weft_driver_load_demo (driver);
  open_dialog (driver);
  save_as (driver, "fifo");
  weft_wait_until (read (fd, bytes, 1) == 1);
  weft_driver_stop (driver);

  do
    {
      weft_wait_until ((n = read (fd, bytes, sizeof bytes)) >= 0);
      g_string_append_len (text, bytes, n);
    }
  while (n > 0);
  g_assert_true (g_str_has_suffix (text->str, "\"displayTimeUnit\":\"ns\"}\n"));
  close (fd);
}

static void
add (const char *path, void (*test) (WeftDriver *, gconstpointer))
{
  weft_driver_add_test (path, test);
}

int
main (int argc, char **argv)
{
  int status;

  runtime_folder = g_build_filename (g_getenv ("G_TEST_BUILDDIR"), "runtime", NULL);
  g_mkdir_with_parents (runtime_folder, 0700);
  g_setenv ("XDG_RUNTIME_DIR", runtime_folder, TRUE);
  g_test_init (&argc, &argv, NULL);
  application = weft_driver_make_application ();

  add ("/export-window/the-whole-trace", test_the_whole_trace);
  add ("/export-window/a-range-of-the-rows-shown", test_a_range_of_the_rows_shown);
  add ("/export-window/the-selection", test_the_selection);
  add ("/export-window/a-split-is-told", test_a_split_is_told);
  add ("/export-window/the-portal-gets-one-file", test_the_portal_gets_one_file);
  add ("/export-window/the-input-is-kept", test_the_input_is_kept);
  add ("/export-window/it-outlives-its-window", test_it_outlives_its_window);
  add ("/export-window/progress-and-cancel", test_progress_and_cancel);
  status = g_test_run ();
  g_object_unref (application);
  g_free (runtime_folder);
  return status;
}
