/* SPDX-License-Identifier: MIT */

/* The Query tab and the Compare window. */

#include "app/dialogs/weft-compare-window.h"
#include "app/weft-settings.h"
#include "app/widgets/weft-table-model-view.h"
#include "weft-driver.h"
#include "weft-test.h"

#define RUN(time)                                                                                  \
  SWITCH (0, "000", 0, "R", 7)                                                                     \
  WAKE ("sched_waking", 0, "d..3", "100", 7, 8, 0)                                                 \
  SWITCH (0, time, 7, "S", 8) SWITCH (0, "900", 8, "S", 0)

static GtkApplication *application;

static void
start (WeftDriver *driver, const char *text)
{
  g_autoptr (GFile) file = weft_test_write ("good", weft_text_of (text));

  weft_driver_forget ();
  weft_driver_start (driver, application);
  weft_driver_load (driver, file);
}

static void
stop (WeftDriver *driver)
{
  weft_driver_stop (driver);
  weft_notebooks_flush ();
}

static GtkTextBuffer *
run_query (WeftDriver *driver, const char *sql)
{
  GtkWidget *editor;

  weft_driver_send ("key ctrl+7");
  weft_wait_until ((editor = weft_driver_find (driver, GTK_TYPE_TEXT_VIEW, "*")) != NULL
                   && gtk_widget_is_focus (editor));
  gtk_text_buffer_set_text (gtk_text_view_get_buffer (GTK_TEXT_VIEW (editor)), sql, -1);
  weft_driver_send ("key ctrl+Return");
  return gtk_text_view_get_buffer (GTK_TEXT_VIEW (editor));
}

static void
press (WeftDriver *driver, const char *label)
{
  GtkWidget *button;

  weft_wait_until ((button = find_label (driver, label)) != NULL
                   && gtk_widget_is_sensitive (button));
  gtk_widget_activate (gtk_widget_get_ancestor (button, GTK_TYPE_BUTTON));
}

static void
test_a_query_answers_fails_and_is_cancelled (void)
{
  g_auto (GStrv) history = NULL;
  GtkTextIter from, to;
  GtkTextBuffer *buffer;
  WeftDriver driver;

  start (&driver, RUN ("200"));
  run_query (&driver, "SELECT '<b>' || name FROM threads");
  weft_wait_until (find_cell (&driver, "<b>t8") && find_label (&driver, "2 rows in *"));

  buffer = run_query (&driver, "SELECT 'é', tdi FROM runs");
  weft_wait_until (find_label (&driver, "no such column*"));
  g_assert_null (find_cell (&driver, "<b>t8"));
  gtk_text_buffer_get_selection_bounds (buffer, &from, &to);
  weft_assert_text (gtk_text_iter_get_text (&from, &to), "tdi");

  run_query (&driver,
             "WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i FROM n) SELECT max(i) FROM n");
  press (&driver, "Cancel");
  weft_wait_until (find_label (&driver, "The query was cancelled"));
  history = g_settings_get_strv (weft_get_settings (), "query-history");
  g_assert_cmpuint (g_strv_length (history), ==, 3);
  stop (&driver);
}

static void
test_a_result_is_kept_and_comes_back (void)
{
  g_autoptr (GFile) file = weft_test_write ("again", weft_text_of (RUN ("200")));
  WeftDriver driver;

  start (&driver, RUN ("200"));
  run_query (&driver, "SELECT start_ns, end_ns, start_ns AS time_ns, tid AS value\nFROM runs");
  press (&driver, "Keep as Counter");
  weft_wait_until (weft_document_get_row_options (weft_page_get_document (driver.page))->pinned->len
                   == 1);
  press (&driver, "Keep as Rule");
  weft_driver_fill_form (&driver, "sql SELECT * FROM runs LIMIT 1");
  weft_driver_show_findings (&driver);
  weft_wait_until (find_label (&driver, "t7 · *"));
  stop (&driver);

  weft_driver_start (&driver, application);
  weft_driver_load (&driver, file);
  weft_driver_show_findings (&driver);
  weft_wait_until (weft_document_get_row_options (weft_page_get_document (driver.page))->pinned->len
                       == 1
                   && find_label (&driver, "t7 · *"));
  stop (&driver);
}

static gboolean
fits (GtkWidget *cell)
{
  g_autoptr (PangoLayout) layout =
      gtk_widget_create_pango_layout (cell, gtk_inscription_get_text (GTK_INSCRIPTION (cell)));
  int width;

  pango_layout_get_pixel_size (layout, &width, NULL);
  return gtk_widget_get_width (cell) >= width;
}

static void
test_a_result_fits_sorts_and_follows_the_filter (void)
{
  WeftDriver driver;

  start (&driver, RUN ("200"));
  run_query (&driver, "SELECT tid * 1000000000001 AS n FROM threads ORDER BY n");
  weft_wait_until (find_cell (&driver, "7*007") && fits (find_cell (&driver, "7*007")));
  g_assert_null (find_cell (&driver, "7000000000007"));
  g_assert_true (find_cell (&driver, "*") == find_cell (&driver, "7*007"));

  weft_driver_click (&driver, find_label (&driver, "n"));
  weft_wait_until (find_cell (&driver, "8*008")
                   && find_cell (&driver, "*") == find_cell (&driver, "8*008"));

  g_object_set (weft_page_get_document (driver.page), "search", "t7", NULL);
  weft_wait_until (find_label (&driver, "1 row in *“t7”*"));
  weft_driver_click (&driver, find_label (&driver, "Selection Only"));
  weft_wait_until (find_label (&driver, "2 rows in *s"));
  stop (&driver);
}

static void
test_find_takes_enter_at_once_and_starts_at_the_view (void)
{
  WeftDriver driver;

  start (&driver, RUN ("200") EVENT ("910", "heddle: lift=1") EVENT ("950", "heddle: lift=2")
                      EVENT ("990", "shuttle: end=1"));
  weft_document_set_range (weft_page_get_document (driver.page),
                           (WeftRange){ 1000930000, 1000990000 });
  weft_driver_send ("key ctrl+f");
  weft_wait_until (GTK_IS_TEXT (gtk_window_get_focus (GTK_WINDOW (driver.window))));
  weft_driver_send ("key --delay 0 l i f t Return");
  weft_wait_until (find_label (&driver, "2 of 2"));
  g_assert_cmpint (driver.view->selection.time, ==, 1000950000);
  weft_driver_send ("key Return");
  weft_wait_until (driver.view->selection.time == 1000910000);
  stop (&driver);
}

static void
clipboard_read_cb (GObject *clipboard, GAsyncResult *result, gpointer text)
{
  *(char **) text = gdk_clipboard_read_text_finish (GDK_CLIPBOARD (clipboard), result, NULL);
}

static void
test_a_copy_of_why_has_its_headline (void)
{
  g_autofree char *copied = NULL;
  PangoAttrList *unbroken;
  WeftDriver driver;

  start (&driver, RUN ("700"));
  weft_document_show (
      weft_page_get_document (driver.page),
      &(WeftSubject){ WEFT_SUBJECT_TRACK,
                      { WEFT_TRACK_THREAD, weft_test_find_thread (driver.view->trace, 8) } });
  weft_driver_send ("key ctrl+3");
  weft_wait_until (find_cell (&driver, "600 µs") && find_cell (&driver, "nice 0"));
  unbroken = gtk_label_get_attributes (GTK_LABEL (find_label (&driver, "*t8*µs*")));
  g_assert_nonnull (unbroken);

  gtk_widget_activate_action (find_cell (&driver, "600 µs"), "panes.copy-table", NULL);
  weft_wait_until (find_label (&driver, "The table was copied"));
  gdk_clipboard_read_text_async (gtk_widget_get_clipboard (GTK_WIDGET (driver.page)), NULL,
                                 clipboard_read_cb, &copied);
  weft_wait_until (copied != NULL);
  g_assert_true (g_pattern_match_simple ("*t8*µs*\n\npercent,time_ns,*", copied));
  stop (&driver);
}

static gpointer
find_compare_window (void)
{
  g_autoptr (GList) windows = gtk_window_list_toplevels ();

  for (const GList *link = windows; link != NULL; link = link->next)
    if (WEFT_IS_COMPARE_WINDOW (link->data))
      return link->data;
  return NULL;
}

static void
test_a_comparison_leads_to_the_worst_case (void)
{
  g_autoptr (GFile) bad = weft_test_write ("bad", weft_text_of (RUN ("700")));
  WeftDriver driver, beside = { NULL };

  start (&driver, RUN ("200"));
  gtk_widget_activate_action (GTK_WIDGET (driver.window), "win.compare", NULL);
  beside.window = find_compare_window ();
  weft_wait_until (find_label (&beside, "Open Another Trace"));

  weft_driver_load (&driver, bad);
  weft_wait_until (find_cell (&beside, "× 6.0") && find_cell (&beside, "▲ Worse")
                   && find_label (&beside, "t8: exact waits*"));
  weft_driver_send ("search --name Compare.Traces windowraise");
  weft_driver_click (&beside, find_cell (&beside, "× 6.0"));
  weft_wait_until (find_label (&driver, "t8 (8) · Woken · 600 µs") && find_label (&beside, "bad"));

  gtk_widget_activate_action (GTK_WIDGET (beside.window), "compare.copy", NULL);
  weft_wait_until (find_label (&driver, "The table was copied"));

  gtk_widget_activate_action (GTK_WIDGET (beside.window), "compare.swap", NULL);
  weft_wait_until (find_label (&beside, "Better*"));
  weft_driver_click (&beside, find_label (&beside, "Better*"));
  weft_wait_until (find_cell (&beside, "−83.3*"));
  g_assert_true (gtk_widget_has_css_class (find_cell (&beside, "−83.3*"), "success"));
  weft_driver_click (&beside, find_label (&beside, "Range"));
  weft_wait_until (find_label (&beside, "*\nBefore: from 1.000* to 1.000*"));
  gtk_widget_activate_action (GTK_WIDGET (beside.window), "compare.swap", NULL);
  weft_wait_until (find_label (&beside, "*\nAfter: from 1.000* to 1.000*"));
  gtk_widget_activate_action (GTK_WIDGET (driver.window), "win.close-tab", NULL);
  weft_wait_until (find_label (&beside, "Open Another Trace"));
  weft_driver_follow_tab (&driver);
  stop (&driver);
  g_assert_null (find_compare_window ());
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  application = weft_driver_make_application ();
  g_test_add_func ("/questions/a-query-answers-fails-and-is-cancelled",
                   test_a_query_answers_fails_and_is_cancelled);
  g_test_add_func ("/questions/a-result-is-kept-and-comes-back",
                   test_a_result_is_kept_and_comes_back);
  g_test_add_func ("/questions/a-comparison-leads-to-the-worst-case",
                   test_a_comparison_leads_to_the_worst_case);

  g_test_add_func ("/questions/a-result-fits-sorts-and-follows-the-filter",
                   test_a_result_fits_sorts_and_follows_the_filter);
  g_test_add_func ("/questions/find-takes-enter-at-once-and-starts-at-the-view",
                   test_find_takes_enter_at_once_and_starts_at_the_view);
  g_test_add_func ("/questions/a-copy-of-why-has-its-headline",
                   test_a_copy_of_why_has_its_headline);

  return g_test_run ();
}
