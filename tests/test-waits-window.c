/* SPDX-License-Identifier: MIT */

/* The Latency, CPUs and Threads panes in a real window. */

#include "app/widgets/weft-residency-chart.h"
#include "app/widgets/weft-table-view.h"
#include "app/widgets/weft-wait-histogram.h"
#include "app/widgets/weft-wait-plot.h"
#include "timeline/weft-navigation.h"
#include "weft-driver.h"

/* t8 waits 30 and 200 µs after its wake-ups, and t7 waits 70 and 50 µs behind it. */
static void
load_story (WeftDriver *driver)
{
  static const char *const lines[] = {
    SWITCH (0, "000", 0, "R", 7),
    EVENT ("000", "cpu_frequency: state=1200000 cpu_id=0"),
    WAKE ("sched_wakeup", 0, "d..3", "100", 7, 8, 0),
    SWITCH (0, "130", 7, "R", 8),
    SWITCH (0, "200", 8, "S", 7),
    WAKE ("sched_wakeup", 0, "d..3", "300", 7, 8, 0),
    SWITCH (0, "500", 7, "R", 8),
    SWITCH (0, "550", 8, "S", 7),
    SWITCH (0, "900", 7, "S", 0),
    NULL,
  };
  g_autofree char *text = g_strjoinv ("", (GStrv) lines);
  g_autoptr (GFile) file = weft_test_write ("story", weft_text_of (text));

  weft_driver_load (driver, file);
  weft_wait_until (weft_driver_has_markers (driver));
}

static void
show_pane (WeftDriver *driver, const char *name)
{
  gtk_widget_activate_action (GTK_WIDGET (driver->page), "panes.show", "s", name);
}

static gboolean
has_selected (WeftDriver *driver, gint64 microseconds)
{
  WeftSpan span;

  return weft_view_get_selected_span (driver->view, &span)
         && weft_range_length (span.range) == microseconds * WEFT_US;
}

/* Nothing tells when a chart has been drawn, so this presses Enter until it answers. */
static void
enter_chart (WeftDriver *driver, GType type, gint64 microseconds)
{
  weft_wait_until (weft_driver_find (driver, type, "*") != NULL);
  gtk_widget_grab_focus (weft_driver_find (driver, type, "*"));
  weft_wait_until (has_selected (driver, microseconds) || (weft_driver_send ("key Return"), FALSE));
}

static void
test_points_and_bars_lead_to_the_graph (WeftDriver *driver, gconstpointer data)
{
  GtkWidget *plot;

  load_story (driver);
  show_pane (driver, "latency");
  enter_chart (driver, WEFT_TYPE_WAIT_PLOT, 200);
  weft_driver_send ("key Down Return");
  weft_wait_until (has_selected (driver, 70));
  weft_driver_send ("key Left Return");
  weft_wait_until (has_selected (driver, 30));

  enter_chart (driver, WEFT_TYPE_WAIT_HISTOGRAM, 200);
  weft_driver_send ("key Home Right Return");
  weft_wait_until (has_selected (driver, 50));

  /* The last bar, which is the longest wait's */
  plot = weft_driver_find (driver, WEFT_TYPE_WAIT_HISTOGRAM, "*");
  weft_driver_point (driver, plot, gtk_widget_get_width (plot) - 12,
                     gtk_widget_get_height (plot) - 24);
  weft_driver_send ("click 1");
  weft_wait_until (has_selected (driver, 200));
  g_assert_nonnull (find_label (driver, "All threads, in the whole trace"));
}

static void
test_a_chart_gets_room (WeftDriver *driver, gconstpointer data)
{
  GtkWidget *panes;

  load_story (driver);
  panes = weft_driver_find (driver, g_type_from_name ("WeftPanes"), "*");
  weft_wait_until (gtk_widget_get_height (panes) > 0);
  gtk_paned_set_position (GTK_PANED (gtk_widget_get_parent (panes)),
                          gtk_widget_get_height (gtk_widget_get_parent (panes)) - 150);
  weft_wait_until (gtk_widget_get_height (panes) <= 150);
  show_pane (driver, "latency");
  weft_wait_until (gtk_widget_get_height (panes) > 240);
}

static void
test_the_worst_cases_are_of_the_chosen_kind (WeftDriver *driver, gconstpointer data)
{
  load_story (driver);
  show_pane (driver, "latency");
  weft_driver_press (driver, "Worst Cases");
  weft_wait_until (find_cell (driver, "t8 (8)") && find_cell (driver, "200*s"));
  gtk_drop_down_set_selected (GTK_DROP_DOWN (gtk_widget_get_ancestor (
                                  find_label (driver, "All Waits"), GTK_TYPE_DROP_DOWN)),
                              2);
  weft_wait_until (find_cell (driver, "70*s") && !find_cell (driver, "200*s"));
  g_assert_false (gtk_widget_has_css_class (
      gtk_widget_get_ancestor (find_cell (driver, "70*s"), WEFT_TYPE_TABLE_VIEW), "weft-stale"));
}

static void
test_a_thread_leads_to_its_intruders (WeftDriver *driver, gconstpointer data)
{
  load_story (driver);
  show_pane (driver, "threads");
  weft_wait_until (find_cell (driver, "t8") != NULL);
  weft_driver_click (driver, find_cell (driver, "t8"));
  weft_driver_send ("key Return");
  weft_wait_until (has_selected (driver, 200)
                   && find_label (driver, "All threads, in the whole trace"));
  g_assert_nonnull (find_cell (driver, "t7"));

  show_pane (driver, "latency");
  weft_driver_press (driver, "Intruders");
  weft_wait_until (find_cell (driver, "t7") && find_cell (driver, "230*s"));
  g_assert_null (find_cell (driver, "t8"));
  g_assert_nonnull (find_label (driver, "t8 (8), in the whole trace"));
}

static void
test_the_cpus_pane_says_what_is_missing (WeftDriver *driver, gconstpointer data)
{
  load_story (driver);
  show_pane (driver, "cpus");
  weft_driver_press (driver, "Idle States");
  weft_wait_until (find_label (driver, "The trace has no idle states*") != NULL);
  weft_driver_press (driver, "Frequencies");
  enter_chart (driver, WEFT_TYPE_RESIDENCY_CHART, 350);
  weft_driver_press (driver, "Lost to Idle");
  weft_wait_until (find_label (driver, "Idle CPUs could have saved 0* of the 350*") != NULL);
}

static gboolean
is_gathered (WeftDriver *driver, guint cpu)
{
  const WeftRow *row =
      weft_rows_find_track (driver->view->rows, (WeftTrackId){ WEFT_TRACK_CPU, cpu });

  return row != NULL && row->group == WEFT_GROUP_CHAIN
         && weft_rows_step (driver->view->rows, row, 1)->is_nested;
}

static void
test_lost_time_leads_to_the_queues (WeftDriver *driver, gconstpointer data)
{
  WeftSpan wait;

  weft_driver_load_demo (driver);
  show_pane (driver, "cpus");
  weft_driver_press (driver, "Lost to Idle");
  weft_wait_until (find_cell (driver, "* (*)") != NULL);
  weft_driver_click (driver, find_cell (driver, "* (*)"));
  weft_driver_send ("key Return");
  weft_wait_until (weft_view_get_selected_span (driver->view, &wait)
                   && is_gathered (driver, wait.cpu));
}

int
main (int argc, char **argv)
{
  GtkApplication *application;
  int status;

  g_test_init (&argc, &argv, NULL);
  application = weft_driver_make_application ();

  weft_driver_add_test ("/waits-window/points-and-bars-lead-to-the-graph",
                        test_points_and_bars_lead_to_the_graph);
  weft_driver_add_test ("/waits-window/a-chart-gets-room", test_a_chart_gets_room);
  weft_driver_add_test ("/waits-window/the-worst-cases-are-of-the-chosen-kind",
                        test_the_worst_cases_are_of_the_chosen_kind);
  weft_driver_add_test ("/waits-window/a-thread-leads-to-its-intruders",
                        test_a_thread_leads_to_its_intruders);
  weft_driver_add_test ("/waits-window/the-cpus-pane-says-what-is-missing",
                        test_the_cpus_pane_says_what_is_missing);

  weft_driver_add_test ("/waits-window/lost-time-leads-to-the-queues",
                        test_lost_time_leads_to_the_queues);

  status = g_test_run ();
  g_object_unref (application);
  return status;
}
