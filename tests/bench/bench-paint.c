/* SPDX-License-Identifier: MIT */

/* Times the painter on traces side by side, and prints a line for each: the median, the 99th
 * percentile and the worst frame, in milliseconds. It zooms, or after --scroll goes down the rows.
 * With no trace it scrolls 10,000 simulated threads. */

#include "../weft-simulator.h"
#include "import/loader/weft-loader.h"
#include "timeline/weft-navigation.h"
#include "timeline/weft-painter.h"

#include <glib/gstdio.h>
#include <math.h>
#include <stdio.h>

#define WIDTH 1920
#define HEIGHT 1080
#define N_FRAMES 1500

typedef struct
{
  WeftView view;
  WeftPainter *painter;
  double times[N_FRAMES];
} Subject;

static void
subject_open (Subject *self, const char *path)
{
  g_autoptr (GFile) file = g_file_new_for_path (path);
  g_autoptr (WeftRowOptions) options = weft_row_options_new ();
  g_autoptr (GError) error = NULL;
  g_autoptr (WeftTrace) trace = weft_load (file, &(WeftLoadOptions){ 0 }, NULL, &error);

  g_assert_no_error (error);
  self->view = (WeftView){ .width = WIDTH, .height = HEIGHT };
  self->painter = weft_painter_new (NULL);
  weft_view_reset (&self->view, trace, weft_rows_new (trace, options, &WEFT_FILTER_ALL));
  self->view.markers = weft_markers_find (trace, weft_marker_options_new (), NULL, NULL);
}

static void
subject_simulate (Subject *self, GRand *rand)
{
  g_autofree char *text = weft_simulate (rand, (WeftSimulation){ 16, 10000, 2000000 });
  g_autofree char *path = NULL;

  close (g_file_open_tmp (NULL, &path, NULL));
  g_file_set_contents (path, text, -1, NULL);
  subject_open (self, path);
  g_unlink (path);
}

/* `depth` runs from the whole trace at 0 to a microsecond at 1, in equal ratios. */
static void
zoom (WeftView *view, double depth, double position)
{
  WeftRange whole = weft_view_get_bounds (view);
  double length = (double) weft_range_length (whole)
                  * pow (WEFT_US / (double) weft_range_length (whole), depth);
  gint64 start = whole.start + (gint64) (position * ((double) weft_range_length (whole) - length));

  weft_view_set_range (view, (WeftRange){ start, start + (gint64) length });
}

static int
compare_times (const void *a, const void *b)
{
  return (*(const double *) a > *(const double *) b) - (*(const double *) a < *(const double *) b);
}

int
main (int argc, char **argv)
{
  gboolean scrolls = argc == 1 || g_str_equal (argv[1], "--scroll");
  char **paths = argv + 1 + (scrolls && argc > 1);
  int n_subjects = MAX ((int) g_strv_length (paths), 1);
  g_autofree Subject *subjects = g_new0 (Subject, n_subjects);
  g_autoptr (GRand) rand = g_rand_new_with_seed (1);
  cairo_surface_t *surface = cairo_image_surface_create (CAIRO_FORMAT_ARGB32, WIDTH, HEIGHT);

  for (int i = 0; i < n_subjects; i++)
    if (paths[0] != NULL)
      subject_open (&subjects[i], paths[i]);
    else
      subject_simulate (&subjects[i], rand);

  /* The traces take turns, so that a slow moment of the machine falls on all alike. */
  for (int frame = 0; frame < N_FRAMES; frame++)
    {
      double depth = g_rand_double (rand), position = g_rand_double (rand);

      for (Subject *subject = subjects; subject < subjects + n_subjects; subject++)
        {
          gint64 start;

          if (!scrolls)
            zoom (&subject->view, depth, position);
          else
            weft_view_set_scroll (&subject->view, subject->view.rows->height / N_FRAMES * frame);

          /* Every other frame highlights a thread, as selecting one of its runs does. */
          weft_view_select_row (
              &subject->view,
              weft_view_find_row (&subject->view, frame % 2 == 0
                                                      ? weft_view_get_rows_top (&subject->view)
                                                      : HEIGHT / 3));

          start = g_get_monotonic_time ();
          weft_painter_paint (subject->painter, &subject->view, surface);
          subject->times[frame] =
              (double) (g_get_monotonic_time () - start) / G_TIME_SPAN_MILLISECOND;
        }
    }

  for (Subject *subject = subjects; subject < subjects + n_subjects; subject++)
    {
      qsort (subject->times, N_FRAMES, sizeof (double), compare_times);
      printf ("%.2f %.2f %.2f\n", subject->times[N_FRAMES / 2], subject->times[N_FRAMES * 99 / 100],
              subject->times[N_FRAMES - 1]);
      weft_painter_free (subject->painter);
      weft_view_clear (&subject->view);
    }
  cairo_surface_destroy (surface);
  return 0;
}
