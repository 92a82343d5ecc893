/* SPDX-License-Identifier: MIT */

/* The sidebar's incidents in a real window. */

#include "app/weft-settings.h"
#include "timeline/weft-navigation.h"
#include "weft-driver.h"

#define INVERSION "A frame of player took 60.8 ms*"
#define DISK "A frame of player took 80.9 ms*"

static WeftDocument *
get_document (WeftDriver *driver)
{
  return weft_page_get_document (driver->page);
}

static void
click_label (WeftDriver *driver, const char *glob)
{
  weft_wait_until (find_label (driver, glob) != NULL);
  weft_driver_click (driver, find_label (driver, glob));
}

static void
choose_from_menu (WeftDriver *driver, const char *glob)
{
  GtkWidget *button;

  weft_wait_until (find_label (driver, "Focus, Mute or Correct") != NULL);
  button =
      gtk_widget_get_ancestor (find_label (driver, "Focus, Mute or Correct"), GTK_TYPE_MENU_BUTTON);
  gtk_menu_button_popup (GTK_MENU_BUTTON (button));
  weft_wait_until (find_label (driver, glob) != NULL);
  g_signal_emit_by_name (
      gtk_widget_get_ancestor (find_label (driver, glob), g_type_from_name ("GtkModelButton")),
      "clicked");
}

static void
test_the_events_are_those_of_the_contended_cpu (WeftDriver *driver, gconstpointer data)
{
  const GPtrArray *entries;
  g_autofree char *status = NULL;

  weft_driver_load_demo (driver);
  entries = weft_document_get_incidents (get_document (driver))->entries;
  for (guint i = 0; status == NULL && i < entries->len; i++)
    {
      const WeftIncident *incident = entries->pdata[i];

      if (incident->delay.cause != WEFT_DELAY_CPU_CONTENTION)
        continue;
      weft_document_show_incident (get_document (driver), i);
      status = g_strdup_printf ("* events · CPU %u, in the *", incident->delay.cpu);
    }
  g_assert_nonnull (status);
  weft_driver_show_pane (driver, "Lists", "Events");
  weft_wait_until (find_label (driver, status) != NULL);
}

static void
test_an_incident_is_explained (WeftDriver *driver, gconstpointer data)
{
  weft_driver_load_demo (driver);
  g_assert_nonnull (find_label (driver, "Checked: *frames*"));
  g_assert_nonnull (find_label (driver, "player (120)"));
  g_assert_null (find_label (driver, "Slow wake-up"));

  click_label (driver, INVERSION);
  weft_wait_until (find_label (driver, "indexer, as the events show") != NULL);
  weft_wait_until (find_cell (driver, "*was ready while indexer (player) held CPU 1") != NULL);
  g_assert_nonnull (driver->view->why);

  click_label (driver, "Compare With a Normal Frame*");
  weft_wait_until (weft_range_length (driver->view->selection.late) > 60 * WEFT_MS);
  click_label (driver, "cache[trim] (player) was ready while*");
  weft_wait_until (weft_view_get_selected_thread (driver->view)
                   == weft_test_find_thread (driver->view->trace, 128));

  weft_driver_show_findings (driver);
  g_assert_nonnull (find_label (driver, "Slow wake-up"));
  weft_driver_send ("key n");
  weft_wait_until (find_label (driver, "What to Try") != NULL);
  g_assert_null (find_label (driver, "indexer, as the events show"));
}

static void
test_mute_and_undo (WeftDriver *driver, gconstpointer data)
{
  g_auto (GStrv) common = NULL;

  weft_driver_load_demo (driver);
  click_label (driver, DISK);
  choose_from_menu (driver, "Mute the Cause*");
  weft_wait_until (find_label (driver, "This hides 1 incident") != NULL);
  g_assert_null (find_label (driver, "I/O · *"));
  click_label (driver, "Undo");
  weft_wait_until (find_label (driver, "I/O · *") != NULL);

  weft_driver_send ("key ctrl+shift+z");
  weft_wait_until (find_label (driver, "Muted cause: I/O") != NULL);
  weft_driver_click (driver, gtk_widget_get_next_sibling (gtk_widget_get_next_sibling (
                                 find_label (driver, "Muted cause: I/O"))));
  weft_wait_until (weft_document_is_common_term (get_document (driver), "mute-cause:io"));
  common = g_settings_get_strv (weft_get_settings (), "incident-scope");
  g_assert_cmpstrv (common, WEFT_LIST (char, "mute-cause:io"));
}

static void
test_correct_a_deadline (WeftDriver *driver, gconstpointer data)
{
  weft_driver_load_demo (driver);
  click_label (driver, INVERSION);
  choose_from_menu (driver, "Correct the Deadline…");
  weft_driver_fill_form (driver, "70ms");
  weft_wait_until (find_label (driver, "“frame” may take 70.0 ms") != NULL);
  weft_wait_until (find_label (driver, DISK "70.0 ms*") != NULL);
  weft_wait_until (find_label (driver, INVERSION) == NULL);
}

static void
test_names_stay_text (WeftDriver *driver, gconstpointer data)
{
  g_autoptr (GFile) file = weft_test_write (
      "trace", weft_text_of (LINE ("<b>a_&-7", 0, "....", "000", "tracing_mark_write: B|7|<i>_x")
                                 LINE ("<b>a_&-7", 0, "....", "500", "tracing_mark_write: E|7")));

  weft_driver_load (driver, file);
  g_assert_nonnull (find_label (driver, "The trace has nothing that Weft could check"));
  g_assert_null (find_label (driver, "Nothing that was checked was late"));

  gtk_widget_activate_action (GTK_WIDGET (driver->page), "notes.edit-deadline", "(sx)",
                              "deadline-slice:<i>_x", (gint64) 0);
  weft_driver_fill_form (driver, "100us");
  click_label (driver, "“<i>_x” of *took 500 µs*");
  choose_from_menu (driver, "Mute the Thread “<b>a_&”");
  weft_wait_until (find_label (driver, "“<b>a_&” is muted") != NULL);
  g_assert_nonnull (find_label (driver, "Muted thread: <b>a_&"));
  g_assert_nonnull (find_label (driver, "All incidents are hidden"));
}

int
main (int argc, char **argv)
{
  GtkApplication *application;
  int status;

  g_test_init (&argc, &argv, NULL);
  application = weft_driver_make_application ();

  weft_driver_add_test ("/incident-window/an-incident-is-explained", test_an_incident_is_explained);
  weft_driver_add_test ("/incident-window/mute-and-undo", test_mute_and_undo);
  weft_driver_add_test ("/incident-window/correct-a-deadline", test_correct_a_deadline);
  weft_driver_add_test ("/incident-window/names-stay-text", test_names_stay_text);

  weft_driver_add_test ("/incident-window/the-events-are-those-of-the-contended-cpu",
                        test_the_events_are_those_of_the_contended_cpu);

  status = g_test_run ();
  g_object_unref (application);
  return status;
}
