/* SPDX-License-Identifier: MIT */

#include "timeline/weft-bar.h"

#include <math.h>

/* A block that lasts less than this many columns is spread evenly over them. */
#define RESOLUTION_COLUMNS 7
/* Out of 256: how strongly the briefest run on a CPU, state of a thread and slice show, and what is
 * left of a dimmed run. */
#define LEAST_CPU_STRENGTH 225
#define LEAST_STRENGTH 165
#define LEAST_SLICE_STRENGTH 130
#define DIMMED_STRENGTH 60
#define DOUBTED_STRENGTH 70
/* A wait stands out when it is this many times the row's usual one, and at least half its worst. */
#define RARE_WAIT_FACTOR 8

#define BIT(state) (1U << (state))
#define BACKGROUND (BIT (WEFT_STATE_SLEEPING) | BIT (WEFT_STATE_UNKNOWN))

/* What one column holds. Times are shares of the column. */
typedef struct
{
  float time[WEFT_N_STATES];
  float inexact;
  guint states; /* also those that take no time */
  gint64 peak;
  WeftStateValue peak_value;
} Column;

typedef struct
{
  WeftBar *bar;
  gboolean is_cpu; /* or a lane of slices, which is laid out like one */
  gboolean is_lane;
  WeftLaneKind lane_kind;
  gint64 rare_wait;
  gint64 column_time;
  int x;
  Column column;
} Layout;

typedef struct
{
  WeftColor color;
  WeftShape shape;
  gboolean off_cpu;
} Look;

static inline guint
get_strength (float share, guint least)
{
  return least + (guint) ((float) (256 - least) * MIN (share, 1));
}

static inline Look
style_background (const Layout *self, const Column *column)
{
  const WeftTheme *theme = self->bar->theme;
  WeftState state = column->time[WEFT_STATE_UNKNOWN] > column->time[WEFT_STATE_SLEEPING]
                        ? WEFT_STATE_UNKNOWN
                        : WEFT_STATE_SLEEPING;
  gboolean blank = column->states == 0 || self->is_lane
                   || (self->is_cpu && state == WEFT_STATE_SLEEPING && column->inexact < 0.5F);

  return (Look){ theme->states[state], blank ? 0 : weft_state_get_shape (state), !self->is_cpu };
}

/* Brief runs keep their colour, so their height tells how busy the CPU was. Each further height
 * would cost another scanline. */
static inline WeftShape
get_load_shape (const Layout *self, const Column *column)
{
  float share = column->time[WEFT_STATE_RUNNING];

  if (share >= 0.5F || column->peak >= self->column_time)
    return WEFT_SHAPE_LINES;
  return share >= 0.15F ? 0xffe0 : 0xfc00;
}

static inline Look
style_cpu (const Layout *self, const Column *column)
{
  const WeftBar *bar = self->bar;
  WeftThreadId thread = column->peak_value.of_cpu.thread;
  guint strength = get_strength (column->time[WEFT_STATE_RUNNING], LEAST_CPU_STRENGTH);

  if (bar->focus != WEFT_NO_THREAD && bar->focus != thread)
    strength = strength * DIMMED_STRENGTH / 256;
  return (Look){ weft_color_mix (bar->theme->background,
                                 weft_theme_get_thread_color (bar->theme, thread), strength),
                 get_load_shape (self, column), FALSE };
}

static inline WeftShape
get_handler_shape (const Layout *self, const Column *column)
{
  WeftShape shape = get_load_shape (self, column);

  return self->bar->is_band && shape != WEFT_SHAPE_LINES
             ? weft_band_get_brief_shape (self->lane_kind == WEFT_LANE_SOFTIRQ)
             : shape;
}

static inline Look
style_lane (const Layout *self, const Column *column)
{
  const WeftTheme *theme = self->bar->theme;
  WeftLaneFlags flags = weft_lane_kind_get_info (self->lane_kind)->flags;
  gboolean is_handler =
      self->lane_kind == WEFT_LANE_INTERRUPT || self->lane_kind == WEFT_LANE_SOFTIRQ;
  WeftColor color = !is_handler
                        ? theme->slices[column->peak_value.of_slice.name % WEFT_N_THREAD_COLORS]
                    : self->lane_kind == WEFT_LANE_SOFTIRQ ? theme->softirq
                                                           : theme->interrupt;

  if (flags & WEFT_SLICES_HAVE_DEADLINES)
    color = column->peak_value.of_slice.details != 0 ? theme->severities[WEFT_SEVERITY_CRITICAL]
                                                     : theme->states[WEFT_STATE_RUNNING];
  if (flags & WEFT_SLICES_HAVE_DEADLINES && column->peak_value.of_slice.details != 0)
    return (Look){ color, WEFT_SHAPE_LINES, FALSE };
  if (flags & WEFT_SLICES_ARE_INSTANTS)
    return (Look){ theme->dim_text, WEFT_SHAPE_LINES, FALSE };
  return (Look){ weft_color_mix (theme->background, color,
                                 get_strength (column->time[WEFT_STATE_RUNNING],
                                               is_handler ? LEAST_STRENGTH : LEAST_SLICE_STRENGTH)),
                 is_handler ? get_handler_shape (self, column) : WEFT_SHAPE_LINES,
                 (flags & WEFT_SLICES_NEED_ALL_CPUS) != 0 };
}

/* The state with the most time gives the shape, and with the runner-up the colour. */
static inline Look
style_thread (const Layout *self, const Column *column)
{
  const WeftTheme *theme = self->bar->theme;
  guint states = column->states & ~BACKGROUND;
  WeftState first = (WeftState) __builtin_ctz (states), second = first;
  float most = column->time[first], next = 0, total = most;
  WeftColor color;

  if (column->peak >= self->rare_wait && !self->bar->doubts_off_cpu)
    return (Look){ theme->states[column->peak_value.state],
                   weft_state_get_shape (column->peak_value.state), TRUE };

  while ((states &= states - 1) != 0)
    {
      WeftState state = (WeftState) __builtin_ctz (states);
      float time = column->time[state];

      total += time;
      second = time > most ? first : time > next ? state : second;
      first = time > most ? state : first;
      next = MAX (next, MIN (time, most));
      most = MAX (most, time);
    }

  color = weft_color_mix (theme->states[first], theme->states[second],
                          next > 0 ? (guint) (256 * next / (most + next)) : 0);
  return (Look){ weft_color_mix (theme->background, color,
                                 self->bar->doubts_off_cpu && first != WEFT_STATE_RUNNING
                                     ? DOUBTED_STRENGTH
                                     : get_strength (total, LEAST_STRENGTH)),
                 weft_state_get_shape (first), first != WEFT_STATE_RUNNING };
}

/* Shows what has been gathered in all columns up to `end`. */
G_ALWAYS_INLINE static inline void
flush (Layout *self, int end)
{
  const Column *column = &self->column;
  const WeftBar *bar = self->bar;
  Look look = (column->states & ~BACKGROUND) == 0 ? style_background (self, column)
              : self->is_lane                     ? style_lane (self, column)
              : self->is_cpu                      ? style_cpu (self, column)
                                                  : style_thread (self, column);
  WeftShape slashed = look.shape == 0 || look.shape & WEFT_SHAPE_HATCHED
                          ? look.shape
                          : look.shape | WEFT_SHAPE_SLASHED;
  WeftShape shape = column->inexact >= 0.5F ? slashed : look.shape;
  WeftShape blind_shape = look.off_cpu ? slashed : shape;
  WeftColor *restrict colors = bar->strip.colors;
  WeftShape *restrict shapes = bar->strip.shapes;
  const guint8 *restrict blind = bar->blind;

  for (int x = self->x; x < end; x++)
    {
      colors[x] = look.color;
      shapes[x] = blind[x] ? blind_shape : shape;
    }
  self->x = end;
  self->column = (Column){ .peak = -1 };
}

/* Adds `share` of the column, filled as the piece is. */
static inline void
gather (Layout *self, const WeftPiece *piece, float share, guint peak_states)
{
  const WeftStateSummary *summary = piece->summary;
  Column *column = &self->column;
  WeftStateValue value = { piece->value };
  gint64 peak = weft_range_length (piece->range);

  if (summary != NULL)
    {
      float scale = share / (float) MAX (peak, 1);

      for (guint state = 0; state < WEFT_N_STATES; state++)
        {
          column->time[state] += (float) summary->time[state] * scale;
          column->states |= (guint) (summary->time[state] > 0) << state;
        }
      column->inexact += (float) summary->inexact_time * scale;
      value.bits = summary->peak_value;
      peak = summary->peak;
    }
  else
    {
      column->time[value.state] += share;
      column->states |= BIT (value.state);
      column->inexact += value.exact ? 0 : share;
    }

  peak = peak_states & BIT (value.state) ? peak : -1;
  column->peak_value = peak > column->peak ? value : column->peak_value;
  column->peak = MAX (column->peak, peak);
}

/* Gathers the next items of the block that end before `limit`, which is where the column does.
 * Most of a crowded row is these, so they have a loop of their own. */
static inline void
gather_short_items (Layout *self, WeftRangeIter *iter, gint64 limit, float scale, guint peak_states)
{
  Column *column = &self->column;
  guint first = iter->index % WEFT_GROUP_ITEMS, row = first, last;
  gint64 start = iter->start, peak = column->peak;
  guint64 peak_bits = column->peak_value.bits;
  guint states = column->states;

  if (!iter->has_items || iter->index >= iter->view.length)
    return;

  last = row + (guint) MIN (WEFT_GROUP_ITEMS - row, iter->view.length - iter->index) - 1;
  for (gint64 end; row < last && (end = (gint64) iter->items[0][row + 1]) < limit; start = end)
    {
      WeftStateValue value = { iter->items[1][row++] };
      gint64 duration = end - start,
             candidate = duration | ((gint64) (peak_states >> value.state & 1) - 1);

      column->time[value.state] += (float) duration * scale;
      states |= BIT (value.state);
      if (G_UNLIKELY (!value.exact))
        column->inexact += (float) duration * scale;
      peak_bits = candidate > peak ? value.bits : peak_bits;
      peak = MAX (peak, candidate);
    }
  column->states = states;
  column->peak = peak;
  column->peak_value.bits = peak_bits;
  iter->index += row - first;

  iter->start = start;
}

static gint64
choose_rare_wait (const WeftTrackView *view, WeftRange range)
{
  WeftStateSummary sum = weft_state_track_sum (view, range);
  gint64 usual =
      (sum.time[WEFT_STATE_WOKEN] + sum.time[WEFT_STATE_PREEMPTED] - sum.peak) / MAX (sum.runs, 1);

  return MAX (MAX (MIN (usual, WEFT_TIME_MAX / RARE_WAIT_FACTOR) * RARE_WAIT_FACTOR, sum.peak / 2),
              1);
}

void
weft_bar_lay_out (WeftBar *bar, const WeftTrace *trace, WeftTrackId track)
{
  WeftTrackView view = weft_trace_view_track (trace, track);
  Layout self = { bar, track.type != WEFT_TRACK_THREAD, track.type == WEFT_TRACK_LANE,
                  .column.peak = -1 };
  guint peak_states = weft_state_track_peak_states (&view);
  int length = bar->strip.length;
  double scale = length / (double) weft_range_length (bar->range);
  double column_time = 1 / scale;
  gint64 resolution = (gint64) (RESOLUTION_COLUMNS * column_time);
  WeftRangeIter iter = weft_range_iter (&view, bar->range, resolution);
  double position = MAX ((double) (iter.start - bar->range.start) * scale, 0);
  WeftPiece piece;

  g_array_set_size (bar->wide_items, 0);
  self.column_time = (gint64) column_time;
  if (self.is_lane)
    self.lane_kind = weft_trace_get_lane (trace, track.index).kind;
  if (!self.is_cpu)
    self.rare_wait = choose_rare_wait (&view, bar->range);
  flush (&self, (int) MIN (position, length));

  while (self.x < length && weft_range_iter_next (&iter, &piece)
         && (WeftStateValue){ piece.value }.state != WEFT_STATE_GONE)
    {
      double end = MIN ((double) (piece.range.end - bar->range.start) * scale, length);

      iter.resolution = resolution;
      if (end < 0)
        continue;
      /* If a rare long wait were averaged over its block, it would look longer than it was. */
      if (piece.summary != NULL && !self.is_cpu
          && ((const WeftStateSummary *) piece.summary)->peak >= self.rare_wait
          && end >= self.x + 1)
        {
          weft_range_iter_retake (&iter, &piece, weft_range_length (piece.range) - 1);
          continue;
        }
      if (end >= self.x + 1)
        {
          if (end - position >= bar->least_wide && piece.summary == NULL)
            g_array_append_vals (
                bar->wide_items,
                &(WeftWideItem){
                    (int) ceil (position), (int) end, piece.range.start, { piece.value } },
                1);

          gather (&self, &piece, (float) (self.x + 1 - position), peak_states);
          flush (&self, self.x + 1);
          if ((int) end > self.x)
            {
              gather (&self, &piece, 1, peak_states);
              flush (&self, (int) end);
            }
          position = self.x;
          if (end == position)
            continue;
        }
      gather (&self, &piece, (float) (end - position), peak_states);
      gather_short_items (&self, &iter, bar->range.start + (gint64) ((self.x + 1) * column_time),
                          (float) scale, peak_states);
      position =
          iter.start > piece.range.end ? (double) (iter.start - bar->range.start) * scale : end;
    }

  if (self.x < length)
    flush (&self, self.x + 1);
  flush (&self, length);
}
