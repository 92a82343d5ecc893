/* SPDX-License-Identifier: MIT */

/* The window under held keys, random keys, huge texts and notes that cannot be saved. Any warning
 * from GTK fails a test. */

#include "notes/weft-note-entries.h"
#include "notes/weft-notes-file.h"
#include "weft-driver.h"
#include "weft-test.h"

#define KEYS_AT_ONCE 10

static void
test_a_held_key_shows_one_toast (WeftDriver *driver, gconstpointer data)
{
  weft_driver_load_demo (driver);
  weft_driver_send ("key --repeat 60 --delay 10 comma");
  weft_wait_until (find_label (driver, "There is no earlier marker") != NULL);
  weft_driver_send ("key --repeat 60 --delay 10 period");
  weft_wait_until (find_label (driver, "There is no later marker") != NULL);
  g_assert_null (find_label (driver, "There is no earlier marker"));
}

static void
close_dialogs (WeftDriver *driver)
{
  g_autoptr (GList) windows = gtk_window_list_toplevels ();

  for (const GList *link = windows; link != NULL; link = link->next)
    if (gtk_window_get_transient_for (link->data) == GTK_WINDOW (driver->window))
      gtk_window_close (link->data);
}

/* All but those that quit, or open another window or a file chooser. */
static void
test_random_keys (WeftDriver *driver, gconstpointer data)
{
  static const char *const keys[] = {
    "w",      "a",         "s",          "d",           "f",           "p",
    "y",      "m",         "comma",      "period",      "bracketleft", "bracketright",
    "plus",   "minus",     "slash",      "space",       "Left",        "Right",
    "Up",     "Down",      "shift+Left", "shift+Right", "alt+Left",    "Home",
    "End",    "Prior",     "Next",       "Escape",      "Delete",      "Tab",
    "Tab",    "shift+Tab", "F9",         "ctrl+0",      "ctrl+1",      "ctrl+1",
    "ctrl+1", "ctrl+2",    "ctrl+3",     "ctrl+4",      "ctrl+5",      "ctrl+6",
    "ctrl+7", "ctrl+f",    "ctrl+l",     "ctrl+r",      "ctrl+z",      "ctrl+shift+z",
  };
  g_autoptr (GRand) rand = weft_test_rand_new ();

  weft_driver_load_demo (driver);
  for (guint round = 0; round < (g_test_thorough () ? 400 : 30); round++)
    {
      g_autoptr (GString) words = g_string_new (NULL);

      for (guint i = 0; i < KEYS_AT_ONCE; i++)
        g_string_append_printf (words, " %s",
                                keys[g_rand_int_range (rand, 0, G_N_ELEMENTS (keys))]);
      g_test_message ("%s", words->str);
      weft_driver_send ("key --delay 8%s", words->str);
      close_dialogs (driver);
    }

  /* It still answers. */
  weft_wait_until (weft_driver_has_markers (driver));
  gtk_widget_activate_action (GTK_WIDGET (driver->window), "graph.zoom-all", NULL);
  g_assert_cmpint (weft_view_get_range (driver->view).end, ==,
                   weft_trace_get_range (driver->view->trace).end);
}

static void
test_a_long_argument_is_cut (WeftDriver *driver, gconstpointer data)
{
  g_autoptr (GString) json = g_string_new (
      "[{\"name\":\"a\",\"ph\":\"X\",\"ts\":1,\"dur\":9,\"pid\":1,\"tid\":1,\"args\":{\"v\":\"");
  g_autoptr (GFile) file = NULL;
  GtkWidget *shown;

  for (guint i = 0; i < 250000; i++)
    g_string_append (json, "x y ");
  file = weft_test_write ("long.json", weft_text_of_string (g_string_append (json, "\"}}]")));
  weft_driver_load (driver, file);

  weft_document_show (weft_page_get_document (driver->page),
                      &(WeftSubject){ WEFT_SUBJECT_SPAN, { WEFT_TRACK_LANE, 0 } });
  weft_wait_until ((shown = find_label (driver, "*x y x y*…")) != NULL);
  g_assert_cmpint (g_utf8_strlen (gtk_label_get_text (GTK_LABEL (shown)), -1), ==,
                   WEFT_LONGEST_PARAGRAPH + 1);

  weft_driver_send ("key ctrl+6");
  weft_wait_until ((shown = find_cell (driver, "*x y x y*…")) != NULL);
  g_assert_cmpint (g_utf8_strlen (gtk_inscription_get_text (GTK_INSCRIPTION (shown)), -1), ==,
                   WEFT_LONGEST_LINE + 1);
}

/* Gives the notes' file, which cannot be read. */
static GFile *
hold_a_rule_in_memory (WeftDriver *driver)
{
  GFile *notes;

  weft_driver_load_demo (driver);
  weft_notebooks_flush ();
  notes = weft_notes_locate (weft_trace_get_fingerprint (driver->view->trace));
  g_assert_true (g_file_replace_contents (notes, "{broken", 7, NULL, FALSE, 0, NULL, NULL, NULL));
  weft_notebook_put (weft_document_get_notebook (weft_page_get_document (driver->page)),
                     WEFT_SECTION_RULES, "rule",
                     weft_rule_note_to_entry (&(WeftRuleNote){ .match = (char *) "slice a" }));
  weft_wait_until (find_label (driver, "The notes cannot be saved") != NULL);
  return notes;
}

static void
press (WeftDriver *driver, const char *button)
{
  weft_wait_until (find_label (driver, button) != NULL);
  gtk_widget_activate (gtk_widget_get_ancestor (find_label (driver, button), GTK_TYPE_BUTTON));
}

static void
test_unsaved_notes_hold_the_window (WeftDriver *driver, gconstpointer data)
{
  g_object_unref (hold_a_rule_in_memory (driver));
  weft_driver_send ("key ctrl+q");
  press (driver, "Close Anyway");
  weft_wait_until (driver->window == NULL);
}

static void
test_unsaved_notes_hold_a_reload (WeftDriver *driver, gconstpointer data)
{
  WeftDocument *document;
  g_autoptr (WeftTrace) before = NULL;

  g_object_unref (hold_a_rule_in_memory (driver));
  document = weft_page_get_document (driver->page);
  before = weft_trace_ref (weft_document_get_trace (document));
  weft_driver_send ("key ctrl+r");
  weft_wait_until (find_label (driver, "The Notes Are Not Saved") != NULL);
  g_assert_true (weft_document_get_trace (document) == before);
  press (driver, "Reload Anyway");
  weft_wait_until (weft_document_get_trace (document) != before);
}

static void
test_closing_tries_to_save_again (WeftDriver *driver, gconstpointer data)
{
  g_autoptr (GFile) file = hold_a_rule_in_memory (driver);
  g_autoptr (WeftNotes) saved = NULL;

  /* The main loop does not run between, so the notebook has not seen the change. */
  weft_notebooks_flush ();
  g_assert_true (g_file_delete (file, NULL, NULL));
  gtk_window_close (GTK_WINDOW (driver->window));
  weft_wait_until (driver->window == NULL);
  saved = weft_notes_load (file, NULL);
  g_assert_true (
      json_object_has_member (weft_notes_get_section (saved, WEFT_SECTION_RULES), "rule"));
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  weft_driver_make_application ();
  /* Some faults show only while something fades. */
  g_object_set (gtk_settings_get_default (), "gtk-enable-animations", TRUE, NULL);

  weft_driver_add_test ("/rough-use/a-held-key-shows-one-toast", test_a_held_key_shows_one_toast);
  weft_driver_add_test ("/rough-use/random-keys", test_random_keys);
  weft_driver_add_test ("/rough-use/a-long-argument-is-cut", test_a_long_argument_is_cut);
  weft_driver_add_test ("/rough-use/unsaved-notes-hold-the-window",
                        test_unsaved_notes_hold_the_window);
  weft_driver_add_test ("/rough-use/unsaved-notes-hold-a-reload", test_unsaved_notes_hold_a_reload);
  weft_driver_add_test ("/rough-use/closing-tries-to-save-again", test_closing_tries_to_save_again);

  return g_test_run ();
}
