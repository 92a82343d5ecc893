/* SPDX-License-Identifier: MIT */

/* A counter's row: for each column, the greatest value in it. */

#include "analysis/weft-facts.h"
#include "timeline/weft-painter-private.h"

#include <math.h>

#define N_STRIPS (WEFT_COUNTER_HEIGHT / WEFT_BAR_HEIGHT)
#define N_LINES (N_STRIPS * WEFT_BAR_HEIGHT)
#define RESOLUTION_COLUMNS 4
#define LEAST_LABELLED_WIDTH 40

/* `heights` are lines from the bottom; 0 where nothing is known. The scale starts at 0, or below.
 */
static void
measure (WeftBar *bar, const WeftTrackView *view, WeftCounterSummary extremes, int least_wide,
         guint8 *heights)
{
  double scale = bar->strip.length / (double) weft_range_length (bar->range);
  double bottom = MIN (extremes.least, 0), span = MAX (extremes.most, 0) / 2 - bottom / 2;
  int steps = N_LINES - 1;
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
paint_values (WeftPainter *self, WeftLaneId id, int y)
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
        weft_canvas_draw_text (self->canvas, label, WEFT_FONT_SMALL, self->theme.text,
                               self->plot_x + item->start / scale + 4, y + N_LINES - 9, G_MAXINT);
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

/* The visible CPU counters of one group share a scale, so that they can be compared. */
static WeftCounterSummary
choose_scale (WeftPainter *self, const WeftRow *row)
{
  const GArray *rows = self->view.rows->rows;
  const WeftRow *end = &g_array_index (rows, WeftRow, rows->len);

  WeftLane lane = weft_trace_get_lane (self->view.trace, row->track.index);
  gint64 top = lane.owner_type == WEFT_OWNER_CPU && g_str_equal (lane.name, WEFT_COUNTER_FREQUENCY)
                   ? find_top_speed (self->view.trace)
                   : 0;

  if (top > 0)
    return (WeftCounterSummary){ .most = (double) top };
  if (row->group != WEFT_GROUP_RUN_QUEUES && row->group != WEFT_GROUP_FREQUENCIES
      && row->group != WEFT_GROUP_IDLE_STATES)
    return find_extremes (self, row);
  if (self->last_scaled != NULL && row <= self->last_scaled)
    return self->shared_scale;

  self->shared_scale = find_extremes (self, row);
  for (const WeftRow *other = row + 1;
       other < end && other->group == row->group && other->y - row->y < self->view.height; other++)
    {
      WeftCounterSummary extremes = find_extremes (self, self->last_scaled = other);

      self->shared_scale.least = MIN (self->shared_scale.least, extremes.least);
      self->shared_scale.most = MAX (self->shared_scale.most, extremes.most);
    }
  return self->shared_scale;
}

void
weft_painter_paint_counter (WeftPainter *self, const WeftRow *row, int y)
{
  WeftLaneId lane = row->track.index;
  WeftTrackView view = weft_trace_view_lane (self->view.trace, lane);
  WeftStrip *strip = &self->bar.strip;
  g_autofree guint8 *heights = g_new0 (guint8, strip->length);

  measure (&self->bar, &view, choose_scale (self, row),
           LEAST_LABELLED_WIDTH * weft_canvas_get_scale (self->canvas), heights);

  for (int part = 0; part < N_STRIPS; part++)
    {
      for (int x = 0; x < strip->length; x++)
        {
          int blank_lines = N_LINES - heights[x] - part * WEFT_BAR_HEIGHT;

          strip->colors[x] = self->theme.activity;
          strip->shapes[x] =
              WEFT_SHAPE_LINES << CLAMP (blank_lines, 0, WEFT_BAR_HEIGHT) & WEFT_SHAPE_LINES;
        }
      weft_canvas_draw_strip (self->canvas, self->plot_x, y + part * WEFT_BAR_HEIGHT,
                              WEFT_BAR_HEIGHT, strip);
    }
  paint_values (self, lane, y);
}
