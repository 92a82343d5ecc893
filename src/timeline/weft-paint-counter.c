/* SPDX-License-Identifier: MIT */

/* A counter's row: for each column, the greatest value in it. */

#include "analysis/weft-facts.h"
#include "timeline/weft-painter-private.h"

#include <math.h>

#define RESOLUTION_COLUMNS 4
#define LEAST_LABELLED_WIDTH 40
#define LEAST_SHORTENED 100000
#define SCALE_INSET 7
/* Of 256. Values are written on it. */
#define QUEUE_STRENGTH 160

/* `heights` are lines from the bottom; 0 where nothing is known. The scale starts at 0, or below.
 */
static void
measure (WeftBar *bar, const WeftTrackView *view, WeftCounterSummary extremes, int least_wide,
         int n_lines, guint8 *heights)
{
  double scale = bar->strip.length / (double) weft_range_length (bar->range);
  double bottom = MIN (extremes.least, 0), span = MAX (extremes.most, 0) / 2 - bottom / 2;
  int steps = n_lines - 1;
  double per_unit = span > 0 && isfinite (steps / span) ? steps / span : 0;
  WeftRangeIter iter = weft_range_iter (view, bar->range, (gint64) (RESOLUTION_COLUMNS / scale));
  WeftPiece piece;

  g_array_set_size (bar->wide_items, 0);
  while (weft_range_iter_next (&iter, &piece))
    {
      double value = piece.summary != NULL ? ((const WeftCounterSummary *) piece.summary)->most
                                           : weft_counter_value (piece.value);
      double start = MAX ((double) (piece.range.start - bar->range.start) * scale, 0);
      double end = MIN ((double) (piece.range.end - bar->range.start) * scale, bar->strip.length);
      int last = MIN (MAX ((int) ceil (MAX (end, 0)) - 1, (int) start), bar->strip.length - 1);
      guint8 height;

      if (!isfinite (value) || piece.range.end <= bar->range.start)
        continue;

      height = (guint8) (1.5 + CLAMP ((value / 2 - bottom / 2) * per_unit, 0, steps));
      for (int x = (int) start; x <= last; x++)
        heights[x] = MAX (heights[x], height);
      if (piece.summary == NULL && end - start >= least_wide)
        g_array_append_vals (
            bar->wide_items,
            &(WeftWideItem){ (int) start, (int) end, piece.range.start, { piece.index } }, 1);
    }
}

static void
paint_values (WeftPainter *self, WeftLaneId id, int middle)
{
  WeftLane lane = weft_trace_get_lane (self->view.trace, id);
  int scale = weft_canvas_get_scale (self->canvas);

  for (guint i = 0; i < self->bar.wide_items->len; i++)
    {
      const WeftWideItem *item = &g_array_index (self->bar.wide_items, WeftWideItem, i);
      g_autofree char *label = weft_dup_counter_label (
          &lane, weft_trace_get_counter_value (self->view.trace, id, item->value.bits));

      if (weft_canvas_measure_text (self->canvas, label, WEFT_FONT_SMALL) + 8
          <= (item->end - item->start) / scale)
        weft_painter_draw_label (self, label, self->theme.text,
                                 self->plot_x + item->start / scale + 4, middle, G_MAXINT);
    }
}

/* Of any CPU, or 0 while the trace is loading. */
static gint64
find_top_speed (const WeftTrace *trace)
{
  gint64 top = 0;

  for (guint cpu = 0; cpu < weft_trace_count_cpus (trace); cpu++)
    top = MAX (top, weft_trace_get_cpu_info (trace, cpu).max_khz);
  return top;
}

static WeftCounterSummary
find_extremes (const WeftPainter *self, const WeftRow *row)
{
  WeftTrackView view = weft_trace_view_lane (self->view.trace, row->track.index);

  return weft_counter_track_sum (&view, self->bar.range);
}

/* NULL unless the row is a CPU's counter. */
static const char *
get_cpu_counter (const WeftPainter *self, const WeftRow *row)
{
  WeftLane lane;

  if (row->is_heading || row->track.type != WEFT_TRACK_LANE)
    return NULL;
  lane = weft_trace_get_lane (self->view.trace, row->track.index);
  return lane.owner_type == WEFT_OWNER_CPU && lane.kind == WEFT_LANE_COUNTER ? lane.name : NULL;
}

/* The CPUs' counters of one name that are in sight share a scale, so that they can be compared. */
static WeftCounterSummary
choose_scale (WeftPainter *self, const WeftRow *row)
{
  const WeftView *view = &self->view;
  const char *name = get_cpu_counter (self, row);
  gint64 top = g_strcmp0 (name, WEFT_COUNTER_FREQUENCY) == 0 ? find_top_speed (view->trace) : 0;

  if (top > 0)
    return (WeftCounterSummary){ .most = (double) top };
  if (name == NULL)
    return find_extremes (self, row);
  if (g_strcmp0 (name, self->shared_name) == 0)
    return self->shared_scale;

  self->shared_name = name;
  self->shared_scale = (WeftCounterSummary){ .least = INFINITY, .most = -INFINITY };
  for (int y = weft_view_get_rows_top (view); (row = weft_view_find_row (view, y)) != NULL;
       y = weft_view_get_row_y (view, row) + row->height)
    if (g_strcmp0 (get_cpu_counter (self, row), name) == 0)
      {
        WeftCounterSummary extremes = find_extremes (self, row);

        self->shared_scale.least = MIN (self->shared_scale.least, extremes.least);
        self->shared_scale.most = MAX (self->shared_scale.most, extremes.most);
      }
  return self->shared_scale;
}

/* "1.25 G" for what would leave the name no room. */
static char *
dup_scale_label (const WeftLane *lane, double value)
{
  static const char *const prefixes[] = { "k", "M", "G", "T", "P", "E" };
  gsize prefix = 0;

  if (lane->owner_type == WEFT_OWNER_CPU
      || (fabs (value) < LEAST_SHORTENED && value == round (value)))
    return weft_dup_counter_label (lane, weft_number_of_real (value));
  if (fabs (value) < LEAST_SHORTENED)
    return g_strdup_printf ("%.5g", value);
  while (fabs (value /= 1000) >= 1000 && prefix + 1 < G_N_ELEMENTS (prefixes))
    prefix++;
  return g_strdup_printf ("%.4g %s", value, prefixes[prefix]);
}

/* The values at the top and at the foot of the row. */
static int
paint_scale (WeftPainter *self, WeftLaneId id, WeftCounterSummary scale, int y, int n_lines)
{
  WeftLane lane = weft_trace_get_lane (self->view.trace, id);
  g_autofree char *top = NULL, *foot = NULL;
  int top_x = self->plot_x - WEFT_MARGIN, foot_x;

  if (scale.least > scale.most)
    return top_x;

  top = dup_scale_label (&lane, MAX (scale.most, 0));
  foot = dup_scale_label (&lane, MIN (scale.least, 0));
  if (n_lines <= WEFT_BAR_HEIGHT)
    {
      g_autofree char *both = g_strjoin ("–", foot, top, NULL);

      return weft_painter_paint_scale_label (self, both, y + n_lines / 2);
    }
  if (!g_str_equal (top, foot))
    top_x = weft_painter_paint_scale_label (self, top, y + SCALE_INSET);
  foot_x = weft_painter_paint_scale_label (self, foot, y + n_lines - SCALE_INSET);
  return MIN (top_x, foot_x);
}

int
weft_painter_paint_counter (WeftPainter *self, const WeftRow *row, int y)
{
  WeftLaneId lane = row->track.index;
  WeftTrackView view = weft_trace_view_lane (self->view.trace, lane);
  WeftStrip *strip = &self->bar.strip;
  int n_lines = row->height - 2 * WEFT_BAR_INSET;
  gboolean is_queue = weft_group_of_track (self->view.trace, row->track) == WEFT_GROUP_RUN_QUEUES;
  /* A queue is counted from the threads' states, and is no more exact than they are. */
  WeftShape doubt = is_queue ? WEFT_SHAPE_SLASHED : 0;
  WeftColor color = is_queue
                        ? weft_color_mix (self->theme.background,
                                          self->theme.states[WEFT_STATE_PREEMPTED], QUEUE_STRENGTH)
                        : self->theme.activity;
  WeftCounterSummary scale = choose_scale (self, row);
  g_autofree guint8 *heights = g_new0 (guint8, strip->length);

  measure (&self->bar, &view, scale, LEAST_LABELLED_WIDTH * weft_canvas_get_scale (self->canvas),
           n_lines, heights);

  for (int part = 0; part < n_lines / WEFT_BAR_HEIGHT; part++)
    {
      for (int x = 0; x < strip->length; x++)
        {
          int blank_lines = n_lines - heights[x] - part * WEFT_BAR_HEIGHT;

          strip->colors[x] = color;
          strip->shapes[x] =
              (WEFT_SHAPE_LINES << CLAMP (blank_lines, 0, WEFT_BAR_HEIGHT) & WEFT_SHAPE_LINES)
              | (self->bar.blind[x] ? doubt : 0);
        }
      weft_canvas_draw_strip (self->canvas, self->plot_x, y + part * WEFT_BAR_HEIGHT,
                              WEFT_BAR_HEIGHT, strip);
    }
  weft_canvas_fill (self->canvas, self->plot_x, y - 1, self->plot_width, 1, self->theme.grid);
  paint_values (self, lane, y + n_lines - WEFT_BAR_HEIGHT / 2 - 1);
  return paint_scale (self, lane, scale, y, n_lines);
}
