/* SPDX-License-Identifier: MIT */

#include "report/weft-scene-picture.h"

#include "analysis/weft-facts.h"
#include "timeline/weft-picture.h"

#define WIDTH 1000
#define SCALE 2
#define MOST_ROWS_HEIGHT 760
/* Of more CPUs than this, only those of the story are drawn. */
#define MOST_CPUS 8
/* No span that is narrower has a label. */
#define LABEL_WIDTH 8

static void
add_cpu (GArray *cpus, const WeftTrace *trace, gint64 cpu)
{
  for (guint i = 0; i < cpus->len; i++)
    if (g_array_index (cpus, gint64, i) == cpu)
      return;
  if (cpu < weft_trace_count_cpus (trace) && cpus->len < MOST_CPUS)
    g_array_append_val (cpus, cpu);
}

static GArray *
choose_cpus (const WeftScene *scene)
{
  const WeftTrace *trace = scene->view.trace;
  const WeftWhy *why = scene->view.why;
  GArray *cpus = g_array_new (FALSE, FALSE, sizeof (gint64));

  if (scene->incident != NULL)
    {
      add_cpu (cpus, trace, scene->incident->harm.cpu);
      add_cpu (cpus, trace, scene->incident->delay.cpu);
    }
  for (guint i = 0; why != NULL && i < why->shares->len; i++)
    add_cpu (cpus, trace, g_array_index (why->shares, WeftShare, i).reason.cpu);
  if (cpus->len == 0 || weft_trace_count_cpus (trace) <= MOST_CPUS)
    for (guint cpu = 0; cpu < MOST_CPUS; cpu++)
      add_cpu (cpus, trace, cpu);
  return cpus;
}

/* Where the CPUs and the gathered threads end. */
static int
measure_story_rows (const WeftRows *rows)
{
  int end = rows->chain_end;

  for (const WeftRow *row = weft_rows_get (rows, 0); row != NULL;
       row = weft_rows_step (rows, row, 1))
    if (!row->is_heading && row->track.type == WEFT_TRACK_CPU)
      end = MAX (end, row->y + row->height);
  return end > 0 ? end : rows->height;
}

static void
make_story_rows (WeftView *view, const WeftScene *scene)
{
  g_autoptr (WeftRowOptions) options = weft_row_options_copy (scene->rows);
  g_auto (WeftFilter) filter = { WEFT_RANGE_ALL, .cpus = choose_cpus (scene) };

  /* A frame or a start may be on a row of its process. */
  if (view->selection.kind == WEFT_SELECTION_SPAN
      && weft_track_get_pinnable (view->trace, view->selection.track).type == WEFT_TRACK_LANE)
    weft_row_options_toggle_pin (options,
                                 weft_track_get_pinnable (view->trace, view->selection.track));

  view->rows = weft_rows_new (scene->view.trace, options, &filter);
  view->height = weft_view_get_rows_top (view)
                 + MIN (measure_story_rows (view->rows), MOST_ROWS_HEIGHT) + WEFT_LEGEND_HEIGHT;
}

/* The thread filter is meant for the real names. Rows have only ids, and no text. */
static void
make_seen_rows (WeftView *view, const WeftScene *scene)
{
  view->rows = weft_rows_new (scene->view.trace, scene->rows, &WEFT_FILTER_ALL);
  view->height = MIN (scene->view.height,
                      weft_view_get_rows_top (view) + view->rows->height + WEFT_LEGEND_HEIGHT);
  weft_view_set_scroll (view, scene->view.scroll);
}

static void
disclose_track (const WeftView *view, WeftTrackId track, WeftDisclosure *disclosure)
{
  WeftSpan span;

  for (int x = weft_view_get_plot_x (view); x < view->width; x += LABEL_WIDTH)
    {
      if (!weft_span_find (view->trace, track, weft_view_x_to_time (view, x), &span)
          || span.state != WEFT_STATE_RUNNING
          || weft_view_time_to_x (view, span.range.end)
                     - weft_view_time_to_x (view, span.range.start)
                 < LABEL_WIDTH)
        continue;
      if (track.type == WEFT_TRACK_CPU)
        {
          weft_disclosure_scan (
              disclosure, weft_trace_get_thread_name (view->trace, span.thread, span.range.start));
          weft_disclosure_scan (
              disclosure, weft_trace_get_thread_name (view->trace, span.thread, WEFT_TIME_MAX));
        }
      else if (weft_trace_get_lane (view->trace, track.index).kind != WEFT_LANE_COUNTER)
        weft_disclosure_add (disclosure, WEFT_DISCLOSES_SLICES,
                             weft_trace_get_string (view->trace, span.value.of_slice.name));
    }
}

static void
disclose_row (const WeftView *view, const WeftRow *row, WeftDisclosure *disclosure)
{
  g_autofree char *name = NULL;

  if (row->is_heading || row->stands_alone)
    {
      g_autofree char *title = weft_dup_group_title (view->trace, row->group);

      weft_disclosure_scan (disclosure, title);
    }
  if (row->is_heading)
    return;

  if (row->track.type == WEFT_TRACK_THREAD)
    weft_disclosure_scan (
        disclosure, weft_trace_get_thread_name (view->trace, row->track.index, WEFT_TIME_MAX));
  else
    disclose_track (view, row->track, disclosure);
  if (row->track.type == WEFT_TRACK_LANE)
    weft_disclosure_add (disclosure, WEFT_DISCLOSES_SLICES,
                         weft_trace_get_lane (view->trace, row->track.index).name);
  if (row->has_band && row->interrupts != WEFT_NO_LANE)
    disclose_track (view, (WeftTrackId){ WEFT_TRACK_LANE, row->interrupts }, disclosure);
  if (row->has_band && row->softirqs != WEFT_NO_LANE)
    disclose_track (view, (WeftTrackId){ WEFT_TRACK_LANE, row->softirqs }, disclosure);
}

static void
disclose_rows (const WeftView *view, WeftDisclosure *disclosure)
{
  for (const WeftRow *row = weft_rows_get (view->rows, 0); row != NULL;
       row = weft_rows_step (view->rows, row, 1))
    {
      int y = weft_view_get_row_y (view, row);

      if (y + row->height > weft_view_get_rows_top (view) && y < weft_view_get_rows_bottom (view))
        disclose_row (view, row, disclosure);
    }
}

static GBytes *
draw (const WeftView *view, WeftStyle style, GError **error)
{
  g_autoptr (WeftPainter) painter = weft_painter_new (NULL);
  g_autoptr (GBytes) bytes = NULL;
  char *data = NULL;
  size_t size = 0;
  FILE *out = open_memstream (&data, &size);
  gboolean is_drawn;

  weft_painter_set_style (painter, style);
  is_drawn = weft_picture_write (painter, view, NULL, WEFT_PICTURE_PNG, SCALE, out, error);
  fclose (out);
  bytes = g_bytes_new_with_free_func (data, size, free, data);
  return is_drawn ? g_steal_pointer (&bytes) : NULL;
}

gboolean
weft_scene_picture_draw (WeftScenePicture *self, const WeftScene *scene, WeftTrace *renamed,
                         WeftDisclosure *disclosure, GError **error)
{
  /* Markers and incidents have texts of their own, from the trace that was not renamed. */
  g_auto (WeftView) view = { .trace = weft_trace_ref (renamed),
                             .why = scene->view.why != NULL ? weft_why_ref (scene->view.why) : NULL,
                             .width = WIDTH,
                             .range = scene->view.range,
                             .zoomed = scene->view.zoomed,
                             .selection = scene->view.selection };

  view.selection.has_marker = FALSE;
  if (scene->is_as_seen && scene->view.height > weft_view_get_rows_top (&view) + WEFT_LEGEND_HEIGHT)
    make_seen_rows (&view, scene);
  else
    make_story_rows (&view, scene);

  disclose_rows (&view, disclosure);
  *self = (WeftScenePicture){ .width = view.width, .height = view.height };
  return (self->light = draw (&view, 0, error)) != NULL
         && (self->dark = draw (&view, WEFT_STYLE_DARK, error)) != NULL;
}

void
weft_scene_picture_clear (WeftScenePicture *self)
{
  g_clear_pointer (&self->light, g_bytes_unref);
  g_clear_pointer (&self->dark, g_bytes_unref);
}
