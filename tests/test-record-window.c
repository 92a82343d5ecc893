/* SPDX-License-Identifier: MIT */

/* Recording from a real window. The target is tests/replay/ssh, so no kernel is traced. */

#include "app/record/weft-record-choices.h"
#include "app/record/weft-record-dialog.h"
#include "app/record/weft-record-failure.h"
#include "app/record/weft-recordings.h"
#include "app/weft-settings.h"
#include "app/window/weft-recent.h"
#include "record/weft-record-error.h"
#include "weft-driver.h"

#include <glib/gstdio.h>

#define wait_for_label(driver, glob) weft_wait_until (find_label (driver, glob) != NULL)

/* A link to the test's copy of tracefs, since the environment must not change under threads. */
static char *replay;

static void
choose_host (const char *host)
{
  g_autoptr (GSettings) choices = weft_record_choices_new ();
  g_autoptr (GFile) unpacked = weft_test_unpack ("forms-tracefs.tar.gz");
  g_autoptr (GFile) tracefs = g_file_get_child (unpacked, "forms-tracefs");

  g_unlink (replay);
  g_assert_no_errno (symlink (g_file_peek_path (tracefs), replay));
  g_settings_set_enum (choices, "record-target", WEFT_TARGET_SSH);
  weft_record_choices_set_address (choices, host);
  g_settings_apply (choices);
}

static gboolean
target_saw (const char *glob)
{
  g_autofree char *path = g_build_filename (replay, "log", NULL), *log = NULL;

  return g_file_get_contents (path, &log, NULL, NULL) && g_pattern_match_simple (glob, log);
}

static GtkWidget *
find_dialog (WeftDriver *driver)
{
  return weft_driver_find (driver, WEFT_TYPE_RECORD_DIALOG, "*");
}

static void
open_dialog (WeftDriver *driver)
{
  weft_driver_focus (driver->window);
  weft_driver_send ("key ctrl+shift+r");
  weft_wait_until (find_dialog (driver) != NULL);
  weft_driver_focus (find_dialog (driver));
}

static void
press_record (WeftDriver *driver)
{
  g_assert_null (find_label (driver, "You may be asked for your password"));
  weft_driver_click (driver, gtk_window_get_default_widget (GTK_WINDOW (find_dialog (driver))));
}

static void
start (WeftDriver *driver, const char *host)
{
  choose_host (host);
  open_dialog (driver);
  press_record (driver);
  weft_wait_until (find_dialog (driver) == NULL);
}

static GFile *
wait_for_trace (WeftDriver *driver)
{
  wait_for_label (driver, "4 CPUs · 532 ms · 10*662 events");
  wait_for_label (driver, "Checked: *");
  weft_driver_follow_tab (driver);
  return weft_document_get_file (weft_page_get_document (driver->page));
}

static guint
get_mode (GFile *file)
{
  GStatBuf status;

  return g_stat (g_file_peek_path (file), &status) == 0 ? status.st_mode & ACCESSPERMS : 0;
}

static void
test_record_stop_and_copy (WeftDriver *driver, gconstpointer data)
{
  g_autoptr (GFile) copy = weft_test_write ("copy.dat", weft_text_of (""));
  g_autoptr (GFile) folder = NULL;
  g_autoptr (WeftTrace) copied = NULL;
  GFile *file;

  choose_host ("");
  weft_driver_press (driver, "Record…");
  weft_driver_press (driver, "Host, Such as*");
  weft_driver_send ("type busy");
  weft_driver_send ("key Return");
  wait_for_label (driver, "0:0? · *kB · 7 events lost");
  g_assert_nonnull (find_label (driver, "The kernel lacks*timer:hrtimer_expire_exit"));
  g_assert_null (find_label (driver, "Save Now"));
  g_assert_false (gtk_widget_is_sensitive (find_label (driver, "Record")));

  weft_driver_press (driver, "Try the Demo");
  wait_for_label (driver, "4 CPUs · 2.73 s*");
  g_assert_false (g_action_group_get_action_enabled (G_ACTION_GROUP (driver->window), "save-copy"));
  weft_driver_press (driver, "Stop");
  file = wait_for_trace (driver);
  folder = g_file_get_parent (file);
  g_assert_true (
      g_pattern_match_simple ("*/weft/traces/2*-*-*-*-ssh.dat", g_file_peek_path (file)));
  g_assert_cmpuint (get_mode (file), ==, 0600);
  g_assert_cmpuint (get_mode (folder), ==, 0700);

  weft_driver_press (driver, "Save a Copy…");
  weft_driver_choose_file (driver, copy);
  wait_for_label (driver, "The copy was saved");
  g_assert_cmpuint (get_mode (copy), ==, 0600);
  copied = weft_test_load_file (copy);
  weft_assert_same_history (copied, driver->view->trace);
}

static void
test_a_time_or_a_command_ends_it (WeftDriver *driver, gconstpointer data)
{
  g_autoptr (GFile) first = NULL;

  g_settings_set_string (weft_get_settings (), "record-end", "time");
  g_settings_set_int (weft_get_settings (), "record-seconds", 1);
  start (driver, "target");
  first = g_object_ref (wait_for_trace (driver));

  g_settings_set_string (weft_get_settings (), "record-end", "command");
  g_settings_set_string (weft_get_settings (), "record-command", "sh -c 'exit 3'");
  start (driver, "target");
  wait_for_label (driver, "The command exited with status 3");
  weft_wait_until (!g_file_equal (wait_for_trace (driver), first));
}

static void
test_catches_are_listed (WeftDriver *driver, gconstpointer data)
{
  choose_host ("target");
  g_settings_set_string (weft_get_settings (), "record-late-thread", "kworker/1:0H");
  g_settings_set_double (weft_get_settings (), "record-late-limit-ms", 0.5);
  g_settings_set_boolean (weft_get_settings (), "record-watch", TRUE);
  g_settings_set_boolean (weft_get_settings (), "record-keep-watching", TRUE);
  open_dialog (driver);
  weft_driver_press (driver, "Flight Recorder");
  wait_for_label (driver, "Go On Watching");
  press_record (driver);

  weft_driver_press (driver, "kworker/1:0H waited 789 µs*");
  g_assert_true (g_str_has_suffix (g_file_peek_path (wait_for_trace (driver)), "-ssh-1.dat"));
  g_assert_nonnull (find_label (driver, "Watching “kworker/1:0H”"));
  weft_driver_press (driver, "Save Now");
  weft_driver_press (driver, "Saved by you");
  weft_wait_until (g_str_has_suffix (g_file_peek_path (wait_for_trace (driver)), "-ssh-2.dat"));
  weft_driver_send ("key ctrl+period");
  weft_wait_until (g_str_has_suffix (g_file_peek_path (wait_for_trace (driver)), "-ssh.dat"));
}

static void
test_events_are_picked_and_remembered (WeftDriver *driver, gconstpointer data)
{
  choose_host ("target");
  g_settings_set_string (weft_get_settings (), "record-preset", "");
  open_dialog (driver);
  press_record (driver);
  wait_for_label (driver, "Choose a preset, or at least one event");

  weft_driver_press (driver, "Events");
  wait_for_label (driver, "filler:event_1");
  weft_driver_send ("type SWITCH");
  weft_driver_press (driver, "sched:sched_switch");
  weft_driver_send ("key Escape");
  wait_for_label (driver, "Only the events that you pick");
  press_record (driver);
  weft_wait_until (target_saw ("*host target\nevent sched:sched_switch\nstart\n"));
  /* A click could still go to the dialog, which is closing. */
  weft_wait_until (find_label (driver, "Stop") != NULL
                   && gtk_widget_is_sensitive (find_label (driver, "Stop")));
  gtk_widget_activate_action (find_label (driver, "Stop"), "record.stop", NULL);
  weft_wait_until (gtk_widget_is_sensitive (find_label (driver, "Record")));

  open_dialog (driver);
  g_assert_nonnull (find_label (driver, "sched:sched_switch"));
}

static void
test_bad_input_is_said (WeftDriver *driver, gconstpointer data)
{
  static const char *const cases[][3] = {
    { "", "true", "Name the machine, such as*" },
    { "-oProxyCommand=<b>", "true", "“-oProxyCommand=<b>” is no name*" },
    { "target", " ", "Give the command to run" },
    { "target", "echo 'a", "*matching quote*" },
    { "target", "no-such-program", "There is no program “no-such-program”" },
    { "target", "true", "Name a thread to watch" },
  };

  g_settings_set_string (weft_get_settings (), "record-end", "command");
  g_settings_set_boolean (weft_get_settings (), "record-ring", TRUE);
  g_settings_set_boolean (weft_get_settings (), "record-watch", TRUE);
  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      choose_host (cases[i][0]);
      g_settings_set_string (weft_get_settings (), "record-command", cases[i][1]);
      open_dialog (driver);
      press_record (driver);
      wait_for_label (driver, cases[i][2]);
      weft_driver_send ("key Escape");
      weft_wait_until (find_dialog (driver) == NULL);
    }
  g_assert_false (target_saw ("*"));
}

static void
test_a_phone_cannot_be_watched (WeftDriver *driver, gconstpointer data)
{
  GtkWidget *target;

  choose_host ("target");
  g_settings_set_boolean (weft_get_settings (), "record-ring", TRUE);
  open_dialog (driver);
  g_assert_true (gtk_widget_is_sensitive (find_label (driver, "Watch a Thread")));
  target = gtk_widget_get_ancestor (find_label (driver, "Target"), ADW_TYPE_COMBO_ROW);
  adw_combo_row_set_selected (ADW_COMBO_ROW (target), WEFT_TARGET_ADB);
  g_assert_false (gtk_widget_is_sensitive (find_label (driver, "Watch a Thread")));
  g_assert_cmpstr (
      gtk_editable_get_text (GTK_EDITABLE (weft_driver_find (driver, ADW_TYPE_ENTRY_ROW, "*"))), ==,
      "");

  weft_driver_press (driver, "Cancel");
  weft_wait_until (find_dialog (driver) == NULL);
  g_assert_cmpint (g_settings_get_enum (weft_get_settings (), "record-target"), ==,
                   WEFT_TARGET_SSH);
}

static void
test_failures_are_said (WeftDriver *driver, gconstpointer data)
{
  start (driver, "unknown");
  wait_for_label (driver, "ssh could not connect*<b>unknown&");
  g_assert_null (find_label (driver, "Nothing Was Recorded"));
  weft_driver_press (driver, "Close");

  open_dialog (driver);
  gtk_widget_activate_action (find_dialog (driver), "dialog.pick-events", NULL);
  wait_for_label (driver, "Cannot List the Events");
  weft_driver_press (driver, "Close");
  weft_driver_press (driver, "Cancel");

  start (driver, "dropped");
  wait_for_label (driver, "The connection was lost*");
  wait_for_trace (driver);
}

static void
test_a_stop_before_the_start_is_no_failure (WeftDriver *driver, gconstpointer data)
{
  start (driver, "silent");
  wait_for_label (driver, "Starting…");
  weft_wait_until (target_saw ("host silent*"));
  weft_driver_press (driver, "Stop");
  weft_wait_until (gtk_widget_is_sensitive (find_label (driver, "Record")));
  g_assert_null (find_label (driver, "Cannot Record"));
  g_assert_true (target_saw ("*ended\n"));
}

static void
test_the_grant_is_copied (WeftDriver *driver, gconstpointer data)
{
  g_autoptr (GError) error = g_error_new_literal (
      WEFT_RECORD_ERROR, WEFT_RECORD_ERROR_SANDBOX,
      "Grant it:\nflatpak override --user --talk-name=org.freedesktop.Flatpak <a>");
  g_auto (GValue) copied = G_VALUE_INIT;
  GtkWidget *command;

  weft_show_record_failure (GTK_WIDGET (driver->window), "Cannot Record", error);
  weft_wait_until ((command = find_label (
                        driver, "flatpak override --user --talk-name=org.freedesktop.Flatpak <a>"))
                   != NULL);
  g_assert_nonnull (find_label (driver, "Grant it:"));
  g_assert_true (gtk_label_get_selectable (GTK_LABEL (command)));
  weft_driver_focus (command);
  weft_driver_click (driver, gtk_widget_get_next_sibling (command));
  g_assert_true (gdk_content_provider_get_value (
      gdk_clipboard_get_content (gtk_widget_get_clipboard (command)),
      g_value_init (&copied, G_TYPE_STRING), NULL));
  g_assert_cmpstr (g_value_get_string (&copied), ==,
                   "flatpak override --user --talk-name=org.freedesktop.Flatpak <a>");
}

/* It is the only recent trace. */
static gboolean
recording_is_kept (void)
{
  g_autoptr (GMenuModel) recent = weft_recent_menu_new ();
  g_autofree char *uri = NULL;
  g_autoptr (GFile) file = NULL;

  if (g_menu_model_get_n_items (recent) != 1)
    return FALSE;
  g_menu_model_get_item_attribute (recent, 0, G_MENU_ATTRIBUTE_TARGET, "s", &uri);
  file = g_file_new_for_uri (uri);
  return weft_recordings_contain (file) && get_mode (file) == 0600 && target_saw ("*stop\nended\n");
}

static void
test_quitting_asks_and_saves (WeftDriver *driver, gconstpointer data)
{
  start (driver, "target");
  wait_for_label (driver, "*no events lost");
  gtk_window_close (GTK_WINDOW (driver->window));
  weft_driver_press (driver, "Cancel");
  weft_wait_until (find_label (driver, "Stop Recording?") == NULL);
  g_assert_nonnull (find_label (driver, "Recording"));

  g_action_group_activate_action (G_ACTION_GROUP (g_application_get_default ()), "quit", NULL);
  weft_driver_press (driver, "Stop and Close");
  weft_wait_until (driver->window == NULL);
  g_assert_true (recording_is_kept ());
}

static void
test_a_destroyed_window_saves (WeftDriver *driver, gconstpointer data)
{
  start (driver, "target");
  wait_for_label (driver, "*no events lost");
  weft_driver_stop (driver);
  weft_wait_until (recording_is_kept ());
}

/* Even a test that goes wrong must not trace this machine, or call another. */
static void
use_stand_ins (void)
{
  g_autofree char *folder = g_test_build_filename (G_TEST_DIST, "replay", NULL);
  g_autofree char *path = g_strconcat (folder, ":", g_getenv ("PATH"), NULL);
  g_autofree char *ssh = NULL;

  replay = g_test_build_filename (G_TEST_BUILT, "replayed-tracefs", NULL);
  g_setenv ("PATH", path, TRUE);
  g_setenv ("WEFT_REPLAY", replay, TRUE);
  g_setenv ("WEFT_RECORD_HELPER", "/bin/false", TRUE);
  ssh = g_find_program_in_path ("ssh");
  g_assert_true (ssh != NULL && g_str_has_suffix (ssh, "/replay/ssh"));
}

int
main (int argc, char **argv)
{
  GtkApplication *application;
  int status;

  g_test_init (&argc, &argv, NULL);
  use_stand_ins ();
  application = weft_driver_make_application ();

  weft_driver_add_test ("/record-window/record-stop-and-copy", test_record_stop_and_copy);
  weft_driver_add_test ("/record-window/a-time-or-a-command-ends-it",
                        test_a_time_or_a_command_ends_it);
  weft_driver_add_test ("/record-window/catches-are-listed", test_catches_are_listed);
  weft_driver_add_test ("/record-window/events-are-picked-and-remembered",
                        test_events_are_picked_and_remembered);
  weft_driver_add_test ("/record-window/bad-input-is-said", test_bad_input_is_said);
  weft_driver_add_test ("/record-window/a-phone-cannot-be-watched", test_a_phone_cannot_be_watched);
  weft_driver_add_test ("/record-window/failures-are-said", test_failures_are_said);
  weft_driver_add_test ("/record-window/a-stop-before-the-start-is-no-failure",
                        test_a_stop_before_the_start_is_no_failure);
  weft_driver_add_test ("/record-window/the-grant-is-copied", test_the_grant_is_copied);
  weft_driver_add_test ("/record-window/quitting-asks-and-saves", test_quitting_asks_and_saves);
  weft_driver_add_test ("/record-window/a-destroyed-window-saves", test_a_destroyed_window_saves);

  status = g_test_run ();
  g_object_unref (application);
  return status;
}
