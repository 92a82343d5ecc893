/* SPDX-License-Identifier: MIT */

#include "timeline/weft-view.h"

#include <math.h>

#define SHORTEST_RANGE 10
#define NAMES_WIDTH 230
#define FIT_MARGIN_SHARE 8

void
weft_view_clear (WeftView *self)
{
  g_clear_pointer (&self->rows, weft_rows_free);
  g_clear_pointer (&self->markers, weft_markers_unref);
  g_clear_pointer (&self->incidents, weft_scoped_incidents_unref);
  g_clear_pointer (&self->why, weft_why_unref);
  g_clear_pointer (&self->trace, weft_trace_unref);
}

WeftView
weft_view_copy_without_rows (const WeftView *self)
{
  WeftView copy = *self;

  copy.rows = NULL;
  weft_trace_ref (copy.trace);
  if (copy.markers != NULL)
    weft_markers_ref (copy.markers);
  if (copy.incidents != NULL)
    weft_scoped_incidents_ref (copy.incidents);
  if (copy.why != NULL)
    weft_why_ref (copy.why);
  return copy;
}

void
weft_view_reset (WeftView *self, WeftTrace *trace, WeftRows *rows)
{
  WeftView fresh;

  g_return_if_fail (trace != NULL);
  g_return_if_fail (rows != NULL);

  fresh = (WeftView){ weft_trace_ref (trace), rows, .width = self->width, .height = self->height };
  weft_view_clear (self);
  *self = fresh;
}

void
weft_view_set_rows (WeftView *self, WeftRows *rows)
{
  g_return_if_fail (rows != NULL);

  weft_rows_free (self->rows);
  self->rows = rows;
  weft_view_set_scroll (self, self->scroll);
}

WeftRange
weft_view_get_bounds (const WeftView *self)
{
  WeftRange bounds = weft_trace_get_range (self->trace);

  bounds.end = MAX (bounds.end, bounds.start + SHORTEST_RANGE);
  return bounds;
}

WeftRange
weft_view_get_range (const WeftView *self)
{
  return self->zoomed ? self->range : weft_view_get_bounds (self);
}

void
weft_view_set_range (WeftView *self, WeftRange range)
{
  WeftRange bounds = weft_view_get_bounds (self);
  gint64 length = CLAMP (weft_range_length (range), SHORTEST_RANGE, weft_range_length (bounds));
  gint64 start = CLAMP (range.start, bounds.start, bounds.end - length);

  self->range = (WeftRange){ start, start + length };
  self->zoomed = length < weft_range_length (bounds);
}

/* A share of a length, kept small enough to be added to any time. */
static gint64
scale_length (gint64 length, double share)
{
  const double limit = (double) (WEFT_TIME_MAX >> 1);

  return llround (CLAMP ((double) length * share, -limit, limit));
}

static double
get_plot_share (const WeftView *self, double x)
{
  return (x - weft_view_get_plot_x (self)) / weft_view_get_plot_width (self);
}

void
weft_view_zoom (WeftView *self, double factor, double x)
{
  WeftRange range = weft_view_get_range (self);
  double share = CLAMP (get_plot_share (self, x), 0, 1);
  gint64 length = MAX (scale_length (weft_range_length (range), 1 / factor), SHORTEST_RANGE);
  gint64 start = range.start + scale_length (weft_range_length (range) - length, share);

  weft_view_set_range (self, (WeftRange){ start, start + length });
}

void
weft_view_pan (WeftView *self, double pixels)
{
  WeftRange range = weft_view_get_range (self);
  gint64 shift = scale_length (weft_range_length (range), pixels / weft_view_get_plot_width (self));

  weft_view_set_range (self, (WeftRange){ range.start + shift, range.end + shift });
}

void
weft_view_fit (WeftView *self, WeftRange range)
{
  gint64 margin = MAX (weft_range_length (range) / FIT_MARGIN_SHARE, SHORTEST_RANGE / 2);

  weft_view_set_range (self, (WeftRange){ range.start - margin, range.end + margin });
}

void
weft_view_reveal_range (WeftView *self, WeftRange range)
{
  WeftRange shown = weft_view_get_range (self);
  gint64 length = weft_range_length (shown);
  gint64 start = (range.start >= shown.end ? range.start : range.end) - length / 2;

  if (!weft_range_overlaps (shown, range))
    weft_view_set_range (self, (WeftRange){ start, start + length });
}

static gboolean
was_shown_last (const WeftView *self)
{
  WeftRange range = weft_view_get_range (self);

  return self->n_history > 0
         && memcmp (&self->history[self->n_history - 1], &range, sizeof range) == 0;
}

void
weft_view_push_history (WeftView *self)
{
  if (was_shown_last (self))
    return;
  if (self->n_history == WEFT_VIEW_HISTORY)
    memmove (self->history, self->history + 1, --self->n_history * sizeof (WeftRange));
  self->history[self->n_history++] = weft_view_get_range (self);
}

gboolean
weft_view_go_back (WeftView *self)
{
  self->n_history -= was_shown_last (self);
  if (self->n_history == 0)
    return FALSE;
  weft_view_set_range (self, self->history[--self->n_history]);
  return TRUE;
}

int
weft_view_get_plot_x (const WeftView *self)
{
  return MIN (NAMES_WIDTH, self->width / 3);
}

int
weft_view_get_plot_width (const WeftView *self)
{
  return MAX (self->width - weft_view_get_plot_x (self) - WEFT_MARGIN, 1);
}

static double
get_share (WeftRange range, gint64 time)
{
  return (double) (time - range.start) / (double) weft_range_length (range);
}

static gint64
get_time (WeftRange range, double share)
{
  return range.start + scale_length (weft_range_length (range), share);
}

double
weft_view_time_to_x (const WeftView *self, gint64 time)
{
  return weft_view_get_plot_x (self)
         + get_share (weft_view_get_range (self), time) * weft_view_get_plot_width (self);
}

gint64
weft_view_x_to_time (const WeftView *self, double x)
{
  return get_time (weft_view_get_range (self), CLAMP (get_plot_share (self, x), 0, 1));
}

double
weft_view_time_to_overview_x (const WeftView *self, gint64 time)
{
  return weft_view_get_plot_x (self)
         + get_share (weft_view_get_bounds (self), time) * weft_view_get_plot_width (self);
}

gint64
weft_view_overview_x_to_time (const WeftView *self, double x)
{
  double share = get_plot_share (self, x);

  return get_time (weft_view_get_bounds (self), CLAMP (share, 0, 1));
}

int
weft_view_get_rows_bottom (const WeftView *self)
{
  return MAX (self->height - WEFT_LEGEND_HEIGHT, WEFT_ROWS_TOP);
}

static int
get_room (const WeftView *self)
{
  return weft_view_get_rows_bottom (self) - WEFT_ROWS_TOP;
}

int
weft_view_get_fixed_height (const WeftView *self)
{
  return self->rows->pinned_height * 2 <= get_room (self) ? self->rows->pinned_height : 0;
}

void
weft_view_set_scroll (WeftView *self, int scroll)
{
  self->scroll = MAX (MIN (scroll, self->rows->height - get_room (self)), 0);
}

int
weft_view_get_row_y (const WeftView *self, const WeftRow *row)
{
  return WEFT_ROWS_TOP + row->y - (row->y < weft_view_get_fixed_height (self) ? 0 : self->scroll);
}

const WeftRow *
weft_view_find_row (const WeftView *self, double y)
{
  int below_top = (int) floor (y) - WEFT_ROWS_TOP;

  if (below_top < 0 || below_top >= get_room (self))
    return NULL;
  return weft_rows_find_at (
      self->rows, below_top + (below_top < weft_view_get_fixed_height (self) ? 0 : self->scroll));
}

void
weft_view_reveal_chain (WeftView *self)
{
  const WeftRow *heading = weft_rows_find_heading (self->rows, WEFT_GROUP_CHAIN);

  weft_view_set_scroll (self, heading != NULL ? MIN (self->rows->chain_end - get_room (self),
                                                     heading->y - weft_view_get_fixed_height (self))
                                              : 0);
}

void
weft_view_reveal_row (WeftView *self, const WeftRow *row)
{
  int fixed = weft_view_get_fixed_height (self);

  if (row->y >= fixed)
    weft_view_set_scroll (
        self, MIN (MAX (self->scroll, row->y + row->height + WEFT_ROW_HEIGHT - get_room (self)),
                   row->y - fixed));
}
