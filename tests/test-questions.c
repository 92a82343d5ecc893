/* SPDX-License-Identifier: MIT */

/* The Query tab, the wait histogram and the Compare window. */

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

static void
test_the_histogram_follows_the_selected_thread (void)
{
  WeftDriver driver;

  start (&driver, RUN ("200"));
  weft_driver_send ("key ctrl+4");
  weft_wait_until (find_label (&driver, "All threads: 1 exact wait for a CPU")
                   && find_cell (&driver, "t7"));
  weft_driver_click (&driver, find_cell (&driver, "t7"));
  weft_wait_until (find_label (&driver, "t7: 0 exact waits for a CPU"));
  g_object_set (weft_page_get_document (driver.page), "search", "t8", NULL);
  weft_wait_until (find_cell (&driver, "t8") && !find_cell (&driver, "t7"));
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
  weft_wait_until (find_cell (&beside, "6.0 times as much")
                   && find_label (&beside, "t8: exact waits*"));
  weft_driver_send ("search --name Compare.Traces windowraise");
  weft_driver_click (&beside, find_cell (&beside, "6.0 times as much"));
  weft_wait_until (find_label (&driver, "t8 (8) · Woken · 600 µs") && find_label (&beside, "bad"));

  gtk_widget_activate_action (GTK_WIDGET (beside.window), "compare.copy", NULL);
  weft_wait_until (find_label (&driver, "The table was copied"));

  gtk_widget_activate_action (GTK_WIDGET (beside.window), "compare.swap", NULL);
  weft_wait_until (find_cell (&beside, "83.3*less"));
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
  g_test_add_func ("/questions/the-histogram-follows-the-selected-thread",
                   test_the_histogram_follows_the_selected_thread);
  g_test_add_func ("/questions/a-comparison-leads-to-the-worst-case",
                   test_a_comparison_leads_to_the_worst_case);

  return g_test_run ();
}
