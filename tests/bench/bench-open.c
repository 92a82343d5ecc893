/* SPDX-License-Identifier: MIT */

/* Starts the real application on a trace, and prints the monotonic time, in microseconds, at which
 * the first frame with rows of the trace in it had been drawn. */

#include "app/weft-application.h"
#include "app/window/weft-window.h"

#include <inttypes.h>
#include <stdio.h>

static void
after_paint_cb (WeftWindow *window)
{
  WeftPage *page = weft_window_get_page (window);
  const WeftView *view =
      page != NULL ? weft_document_get_view (weft_page_get_document (page)) : NULL;

  if (view == NULL || view->trace == NULL || view->width == 0)
    return;

  gdk_display_sync (gdk_display_get_default ());
  printf ("%" PRId64 "\n", g_get_monotonic_time ());
  fflush (stdout);
  _exit (EXIT_SUCCESS);
}

static void
realize_cb (GtkWidget *window)
{
  g_signal_connect_swapped (gtk_widget_get_frame_clock (window), "after-paint",
                            G_CALLBACK (after_paint_cb), window);
}

static void
window_added_cb (GtkApplication *application, GtkWindow *window)
{
  g_signal_connect (window, "realize", G_CALLBACK (realize_cb), NULL);
}

int
main (int argc, char **argv)
{
  g_autoptr (WeftApplication) application = weft_application_new ();

  g_signal_connect (application, "window-added", G_CALLBACK (window_added_cb), NULL);
  return g_application_run (G_APPLICATION (application), argc, argv);
}
