/* SPDX-License-Identifier: MIT */

#include "app/window/weft-help-window.h"

#include "config.h"

#include <glib/gi18n.h>

struct _WeftHelpWindow
{
  AdwWindow parent_instance;

  /* Template */
  AdwPreferencesGroup *jobs;
};

G_DEFINE_FINAL_TYPE (WeftHelpWindow, weft_help_window, ADW_TYPE_WINDOW)

typedef struct
{
  const char *question;
  const char *steps[5]; /* ends with NULL */
} Job;

/* docs/user/jobs.md has the same jobs at more length. */
static const Job jobs[] = {
  { N_ ("Why was this frame late?"),
    { N_ ("Press N. The worst incident opens with its threads, its cause and what to try."),
      N_ ("If it ran for too long and the trace has stacks, open Flame (Ctrl+Shift+G) and choose "
          "Difference."),
      N_ ("Press M to write a note, C to see a normal frame, and Ctrl+Shift+H to share a report."),
      N_ ("If the frames were not found, select one of their slices and choose Add a Deadline in "
          "the sidebar’s menu.") } },
  { N_ ("Why did the audio drop out?"),
    { N_ ("Press N. Weft finds the period itself, and opens the cycle that missed it."),
      N_ ("Why says which was late: the interrupt, the wait for a CPU, or the work."),
      N_ ("Select the thread’s wait, and press [ and ] to follow the wake-ups. Each thread’s "
          "priority is beside its name.") } },
  { N_ ("What caused a latency spike?"),
    { N_ ("With a trace of timerlat, osnoise or hwlat, press N."),
      N_ ("With any other, filter to the thread (Ctrl+L), open Latency (Ctrl+Shift+L), click the "
          "highest point and press Y."),
      N_ ("Double-click the largest share in Why, and press Ctrl+6 for its events.") } },
  { N_ ("Why did a thread stall?"),
    { N_ ("Open Latency (Ctrl+Shift+L) and its Worst Cases, which include the waits that never "
          "ended."),
      N_ ("Double-click one. Details (Ctrl+2) has its CPU, its migrations and the CPUs that were "
          "idle."),
      N_ ("Press Ctrl+6 for the scheduler’s own events, and Ctrl+Shift+X to send an excerpt.") } },
  { N_ ("Why are cores idle while work waits?"),
    { N_ ("Open CPUs (Ctrl+Shift+P). Lost to Idle totals the time, and a double click goes to the "
          "worst queue."),
      N_ ("Select a wait. Details says who woke it, where it was queued, and on which CPUs the "
          "thread ever ran."),
      N_ ("Choose A Queue Below Each CPU in the menu beside the filter.") } },
  { N_ ("Who held the lock?"),
    { N_ ("Select the sleep and press Y, or press N if it is an incident."),
      N_ ("Why follows the wakers, and gives each one’s priority. A weak one that sat preempted is "
          "an inversion."),
      N_ ("Details (Ctrl+2) has the lock and the stack, if they were recorded.") } },
  { N_ ("Who is stealing my CPU?"),
    { N_ ("Filter to your threads (Ctrl+L), or click one."),
      N_ ("Open Latency (Ctrl+Shift+L) and its Intruders. They are ranked by the waiting that they "
          "caused, with their periods."),
      N_ ("Double-click one to see its worst run.") } },
  { N_ ("Did my change help?"),
    { N_ ("Open both traces, and press Ctrl+D."),
      N_ ("Worse lists what got worse, and System has the percentiles, rates and balance. Click a "
          "row for its worst case."),
      N_ ("Save the table with Ctrl+S. In CI, run “weft-cli compare” with “--fail-if-worse”.") } },
};

static GtkWidget *
make_job_row (const Job *job)
{
  AdwExpanderRow *row = g_object_new (ADW_TYPE_EXPANDER_ROW, "title", _ (job->question), NULL);

  for (const char *const *step = job->steps; *step != NULL; step++)
    adw_expander_row_add_row (
        row, g_object_new (ADW_TYPE_ACTION_ROW, "use-markup", FALSE, "title", _ (*step), NULL));
  return GTK_WIDGET (row);
}

void
weft_present_help (GtkWindow *parent)
{
  static WeftHelpWindow *window;

  g_return_if_fail (GTK_IS_WINDOW (parent));

  if (window == NULL)
    g_set_weak_pointer (&window, g_object_new (WEFT_TYPE_HELP_WINDOW, NULL));
  gtk_window_set_transient_for (GTK_WINDOW (window), parent);
  gtk_window_present (GTK_WINDOW (window));
}

static void
weft_help_window_class_init (WeftHelpWindowClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  gtk_widget_class_set_template_from_resource (widget_class,
                                               WEFT_RESOURCE_PATH "/weft-help-window.ui");
  gtk_widget_class_bind_template_child (widget_class, WeftHelpWindow, jobs);
  gtk_widget_class_add_binding_action (widget_class, GDK_KEY_Escape, 0, "window.close", NULL);
}

static void
weft_help_window_init (WeftHelpWindow *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
  for (gsize i = 0; i < G_N_ELEMENTS (jobs); i++)
    adw_preferences_group_add (self->jobs, make_job_row (&jobs[i]));
}
