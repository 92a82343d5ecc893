/* SPDX-License-Identifier: MIT */

/* Sharing from the window, through its dialog and the real file chooser. */

#include "app/dialogs/weft-form.h"
#include "app/weft-settings.h"
#include "export/weft-conversion.h"
#include "weft-driver.h"

#define NOTE "The indexer holds the core for so long that this note needs more than one line"

/* GTK's file chooser leaks, in frames that a suppression cannot tell from Weft's own. */
#ifdef __SANITIZE_ADDRESS__
#include <sanitizer/lsan_interface.h>

__attribute__ ((visibility ("default"))) int
__lsan_is_turned_off (void)
{
  return 1;
}
#endif

static WeftDocument *
get_document (WeftDriver *driver)
{
  return weft_page_get_document (driver->page);
}

static void
annotate_worst_incident (WeftDriver *driver)
{
  weft_driver_load_demo (driver);
  weft_driver_send ("key n");
  weft_wait_until (weft_document_get_selected_incident (get_document (driver)) != NULL);
  weft_driver_send ("key m");
  weft_driver_fill_form (driver, NOTE);
  weft_wait_until (find_label (driver, NOTE) != NULL
                   && weft_driver_find (driver, WEFT_TYPE_FORM, "*") == NULL);
  weft_driver_focus (driver->window);
}

static GFile *
save_as (WeftDriver *driver, const char *name)
{
  GFile *file = g_file_new_build_filename (weft_test_get_folder (), name, NULL);

  weft_wait_until (find_label (driver, "Names of processes and threads (*)") != NULL);
  g_assert_nonnull (find_label (driver, "Your own words"));
  weft_form_submit (WEFT_FORM (weft_driver_find (driver, WEFT_TYPE_FORM, "*")));
  weft_driver_choose_file (driver, file);
  weft_wait_until (find_label (driver, "The * was saved") != NULL);
  return file;
}

static void
test_a_report_of_the_open_incident (WeftDriver *driver, gconstpointer data)
{
  g_autoptr (GFile) file = NULL;
  g_autofree char *page = NULL;

  annotate_worst_incident (driver);
  g_assert_cmpint (
      pango_layout_get_line_count (gtk_label_get_layout (GTK_LABEL (find_label (driver, NOTE)))), >,
      1);
  g_settings_set_boolean (weft_get_settings (), "share-replaces-names", TRUE);
  weft_driver_send ("key ctrl+shift+h");
  file = save_as (driver, "report.html");

  g_assert_true (g_file_load_contents (file, NULL, &page, NULL, NULL, NULL));
  g_assert_nonnull (strstr (page, "<blockquote>" NOTE));
  g_assert_nonnull (strstr (page, "This report tells of 1"));
  g_assert_null (strstr (page, "Web Content"));
}

static void
test_an_excerpt_opens_on_the_incident (WeftDriver *driver, gconstpointer data)
{
  g_autoptr (GFile) file = NULL;
  WeftRange shown;

  annotate_worst_incident (driver);
  shown = weft_view_get_range (driver->view);
  weft_driver_send ("key ctrl+shift+x");
  file = save_as (driver, "late.weft");

  weft_driver_load (driver, file);
  weft_wait_until (weft_document_get_selected_incident (get_document (driver)) != NULL);
  g_assert_cmpstr (weft_trace_get_format (driver->view->trace), ==, "perfetto");
  g_assert_cmpint (weft_view_get_range (driver->view).start, ==, shown.start);
  weft_wait_until (find_label (driver, NOTE) != NULL);
}

static void
pasted_cb (GObject *clipboard, GAsyncResult *result, gpointer text)
{
  *(char **) text = gdk_clipboard_read_text_finish (GDK_CLIPBOARD (clipboard), result, NULL);
}

static void
test_an_incident_is_copied (WeftDriver *driver, gconstpointer data)
{
  g_autofree char *text = NULL;

  annotate_worst_incident (driver);
  weft_driver_send ("key ctrl+shift+m");
  weft_wait_until (find_label (driver, "Copied as Markdown, with real names and the system*")
                   != NULL);
  gdk_clipboard_read_text_async (gtk_widget_get_clipboard (GTK_WIDGET (driver->window)), NULL,
                                 pasted_cb, &text);
  weft_wait_until (text != NULL);
  g_assert_true (g_str_has_prefix (text, "### A frame of player took"));
  g_assert_nonnull (strstr (text, "\n> " NOTE "\n"));
}

static GBytes *
save_image (WeftDriver *driver, const char *answer, const char *name)
{
  g_autoptr (GFile) file = g_file_new_build_filename (weft_test_get_folder (), name, NULL);

  weft_driver_focus (driver->window);
  weft_driver_send ("key ctrl+shift+s");
  weft_driver_press (driver, answer);
  weft_driver_choose_file (driver, file);
  weft_wait_until (g_file_query_exists (file, NULL));
  return g_file_load_bytes (file, NULL, NULL, NULL);
}

static void
load_bystander (WeftDriver *driver, const char *name)
{
  g_autofree char *text =
      g_strdup_printf ("<idle>-0 [000] d..2 1.000: sched_switch: prev_comm=swapper/0 prev_pid=0 "
                       "prev_prio=120 prev_state=R ==> next_comm=%s next_pid=7 next_prio=120\n"
                       "%s-7 [000] .... 1.001: tracing_mark_write: B|7|open %s\n"
                       "%s-7 [000] .... 1.002: tracing_mark_write: E|7\n"
                       "%s-7 [000] d..2 1.003: sched_switch: prev_comm=%s prev_pid=7 prev_prio=120 "
                       "prev_state=S ==> next_comm=swapper/0 next_pid=0 next_prio=120\n",
                       name, name, name, name, name, name);
  g_autoptr (GFile) file = weft_test_write (name, weft_text_of (text));

  weft_driver_load (driver, file);
  weft_wait_until (weft_driver_has_markers (driver));
}

static void
test_an_image_has_other_names (WeftDriver *driver, gconstpointer data)
{
  g_autoptr (GBytes) plain = NULL, first = NULL, second = NULL;

  /* So that the tab bar takes its room before the first image. */
  load_bystander (driver, "other");
  load_bystander (driver, "bank-client");
  plain = save_image (driver, "Keep Names", "plain.png");
  first = save_image (driver, "Replace Other Names", "first.png");
  load_bystander (driver, "chess-engine");
  second = save_image (driver, "Replace Other Names", "second.png");
  g_assert_false (g_bytes_equal (first, plain));
  g_assert_true (g_bytes_equal (first, second));
}

static void
test_an_export_has_other_names (WeftDriver *driver, gconstpointer data)
{
  load_bystander (driver, "bank-client");
  for (guint format = 0; format < WEFT_N_COMMON_EXPORT_FORMATS; format++)
    {
      g_autofree char *name = g_strdup_printf ("export-%u", format);
      g_autoptr (GFile) file = g_file_new_build_filename (weft_test_get_folder (), name, NULL);

      weft_wait_until (g_action_group_get_action_enabled (
          weft_page_get_actions (driver->page, "page"), "export"));
      weft_driver_focus (driver->window);
      weft_driver_send ("key ctrl+e");
      weft_driver_press (driver, "Replace Other Names");
      weft_wait_until (!gtk_widget_is_sensitive (find_label (driver, "Include My Notes")));
      adw_combo_row_set_selected (
          ADW_COMBO_ROW (weft_driver_find (driver, ADW_TYPE_COMBO_ROW, "*")), format);
      weft_form_submit (WEFT_FORM (weft_driver_find (driver, WEFT_TYPE_FORM, "*")));
      weft_driver_choose_file (driver, file);
      weft_wait_until (g_file_query_exists (file, NULL));
    }
  weft_assert_command ("grep -l 'open process-' export-? | wc -l; grep -l bank export-? | wc -l", 0,
                       "3\n0\n", "");
}

int
main (int argc, char **argv)
{
  GtkApplication *application;
  int status;

  g_test_init (&argc, &argv, NULL);
  application = weft_driver_make_application ();
  weft_driver_add_test ("/share-window/a-report-of-the-open-incident",
                        test_a_report_of_the_open_incident);
  weft_driver_add_test ("/share-window/an-excerpt-opens-on-the-incident",
                        test_an_excerpt_opens_on_the_incident);
  weft_driver_add_test ("/share-window/an-incident-is-copied", test_an_incident_is_copied);
  weft_driver_add_test ("/share-window/an-image-has-other-names", test_an_image_has_other_names);
  weft_driver_add_test ("/share-window/an-export-has-other-names", test_an_export_has_other_names);
  status = g_test_run ();
  g_object_unref (application);
  return status;
}
