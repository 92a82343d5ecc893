/* SPDX-License-Identifier: MIT */

/* The window records the kernel that it runs on. That disturbs a real machine, so it skips unless
 * WEFT_IN_GUEST is 1. It needs a display, and the rights to use tracefs. */

#include "app/weft-settings.h"
#include "weft-driver.h"

#include <glib/gstdio.h>

/* An emulated machine takes longer than weft_wait_until() allows. */
#define wait_long_until(condition)                                                                 \
  for (gint64 deadline = g_get_monotonic_time () + 3 * G_TIME_SPAN_MINUTE; !(condition);)          \
  weft_test_spin (deadline, G_STRLOC ": " #condition)

/* A failure's message is worth more than a timeout. */
static gboolean
shows (WeftDriver *driver, const char *glob)
{
  GtkWidget *heading = find_label (driver, "Cannot Record");

  if (heading != NULL || (heading = find_label (driver, "The Recording Ended Early")) != NULL)
    g_error ("%s", gtk_label_get_text (GTK_LABEL (gtk_widget_get_next_sibling (heading))));
  return find_label (driver, glob) != NULL;
}

static void
press_record (WeftDriver *driver)
{
  GtkWindow *dialog;

  weft_driver_press (driver, "Record…");
  wait_long_until (shows (driver, "This Machine"));
  dialog = GTK_WINDOW (gtk_widget_get_root (find_label (driver, "This Machine")));
  weft_driver_focus (dialog);
  weft_driver_click (driver, gtk_window_get_default_widget (dialog));
}

static void
assert_shows_a_recording (WeftDriver *driver)
{
  WeftDocument *document;
  g_autofree char *runs = NULL;
  GStatBuf file;

  wait_long_until (shows (driver, "*") && weft_window_get_page (driver->window) != NULL);
  weft_driver_follow_tab (driver);
  document = weft_page_get_document (driver->page);
  wait_long_until (!weft_document_is_loading (document));
  g_assert_no_error (weft_document_get_error (document));
  wait_long_until (weft_driver_has_markers (driver)
                   && weft_document_get_incidents (document) != NULL
                   && find_label (driver, "Checked: *") != NULL);

  runs = weft_test_dup_rows (driver->view->trace, "runs", getpid (), "cpu");
  g_assert_cmpstr (runs, !=, "");
  g_assert_no_errno (g_stat (g_file_peek_path (weft_document_get_file (document)), &file));
  g_assert_cmpint (file.st_mode & ACCESSPERMS, ==, S_IRUSR | S_IWUSR);
}

static void
test_record_and_stop (WeftDriver *driver, gconstpointer data)
{
  press_record (driver);
  wait_long_until (shows (driver, "*B · no events lost") && !shows (driver, "0:00 *"));
  weft_driver_press (driver, "Stop");
  assert_shows_a_recording (driver);
}

/* Any thread waits 10 µs now and then, and this one wakes a thousand times a second. */
static void
test_a_catch_opens (WeftDriver *driver, gconstpointer data)
{
  g_autofree char *name = NULL;

  g_assert_true (g_file_get_contents ("/proc/self/comm", &name, NULL, NULL));
  g_settings_set_boolean (weft_get_settings (), "record-ring", TRUE);
  g_settings_set_boolean (weft_get_settings (), "record-watch", TRUE);
  g_settings_set_boolean (weft_get_settings (), "record-keep-watching", TRUE);
  g_settings_set_string (weft_get_settings (), "record-late-thread", g_strchomp (name));
  g_settings_set_double (weft_get_settings (), "record-late-limit-ms", 0.01);
  press_record (driver);
  wait_long_until (shows (driver, "*test-record-but*wait*"));
  weft_driver_press (driver, "*test-record-but*wait*");
  assert_shows_a_recording (driver);

  g_assert_true (shows (driver, "Watching “test-record-but”"));
  weft_driver_press (driver, "Stop");
  wait_long_until (shows (driver, "Recorded"));
}

/* The guest gives a program no environment, and only /tmp to write in. */
static void
set_environment (void)
{
  g_autofree char *home = g_dir_make_tmp ("weft-XXXXXX", NULL);
  const char *const variables[][2] = {
    { "XDG_CACHE_HOME", home },     { "XDG_CONFIG_HOME", home },
    { "XDG_DATA_HOME", home },      { "LC_ALL", "C.UTF-8" },
    { "GIO_USE_VFS", "local" },     { "GSETTINGS_BACKEND", "memory" },
    { "GDK_BACKEND", "x11" },       { "GDK_DEBUG", "gl-disable" },
    { "GDK_DISABLE", "gl,vulkan" }, { "GSK_RENDERER", "cairo" },
    { "GTK_A11Y", "none" },         { "DBUS_SESSION_BUS_ADDRESS", "disabled:" },
  };

  g_assert_nonnull (home);
  for (gsize i = 0; i < G_N_ELEMENTS (variables); i++)
    g_setenv (variables[i][0], variables[i][1], TRUE);
}

int
main (int argc, char **argv)
{
  GtkApplication *application;
  int status;

  if (g_strcmp0 (g_getenv ("WEFT_IN_GUEST"), "1") != 0)
    {
      puts ("1..0 # SKIP It traces the kernel, so it runs only with WEFT_IN_GUEST=1");
      return EXIT_SUCCESS;
    }

  set_environment ();
  g_test_init (&argc, &argv, NULL);
  application = weft_driver_make_application ();
  weft_driver_add_test ("/record-button/record-and-stop", test_record_and_stop);
  weft_driver_add_test ("/record-button/a-catch-opens", test_a_catch_opens);
  status = g_test_run ();
  g_object_unref (application);
  return status;
}
