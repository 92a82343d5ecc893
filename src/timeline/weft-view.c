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

/* How far what is in sight has moved in `rows`: the selected row, or else the first that stays. */
static int
measure_shift (const WeftView *self, const WeftRows *rows)
{
  int top = weft_view_get_rows_top (self) + weft_view_get_fixed_height (self);
  gboolean found = FALSE;
  int shift = 0;

  for (const WeftRow *row = weft_view_find_row (self, top);
       row != NULL && weft_view_get_row_y (self, row) < weft_view_get_rows_bottom (self);
       row = weft_rows_step (self->rows, row, 1))
    {
      const WeftRow *same = row->is_heading ? weft_rows_find_heading (rows, row->group)
                                            : weft_rows_find_track (rows, row->track);

      if (same == NULL || same->group != row->group)
        continue;
      if (!found || (!row->is_heading && weft_track_id_equal (row->track, self->selection.track)))
        shift = same->y - row->y;
      found = TRUE;
    }
  return shift;
}

void
weft_view_set_rows (WeftView *self, WeftRows *rows)
{
  g_return_if_fail (rows != NULL);

  if (self->scroll > 0 && (rows->hides_empty || self->rows->hides_empty))
    self->scroll += measure_shift (self, rows);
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
weft_view_get_rows_top (const WeftView *self)
{
  gboolean has_bookmarks =
      self->markers != NULL && weft_markers_get_options (self->markers)->bookmarks->len > 0;

  return WEFT_BOOKMARKS_TOP + (has_bookmarks ? WEFT_MARKERS_HEIGHT : 0);
}

int
weft_view_get_rows_bottom (const WeftView *self)
{
  return MAX (self->height - WEFT_LEGEND_HEIGHT, weft_view_get_rows_top (self));
}

static int
get_room (const WeftView *self)
{
  return weft_view_get_rows_bottom (self) - weft_view_get_rows_top (self);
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
  return weft_view_get_rows_top (self) + row->y
         - (row->y < weft_view_get_fixed_height (self) ? 0 : self->scroll);
}

const WeftRow *
weft_view_find_row (const WeftView *self, double y)
{
  int below_top = (int) floor (y) - weft_view_get_rows_top (self);

  if (below_top < 0 || below_top >= get_room (self))
    return NULL;
  return weft_rows_find_at (
      self->rows, below_top + (below_top < weft_view_get_fixed_height (self) ? 0 : self->scroll));
}

/* At least that far, but so that no row is left cut at the top. */
static void
scroll_to_whole_row (WeftView *self, int least)
{
  int fixed = weft_view_get_fixed_height (self);
  const WeftRow *cut = weft_rows_find_at (self->rows, least + fixed - 1);

  weft_view_set_scroll (self, least > 0 && cut != NULL ? cut->y + cut->height - fixed : least);
}

void
weft_view_reveal_chain (WeftView *self)
{
  const WeftRow *heading = weft_rows_find_heading (self->rows, WEFT_GROUP_CHAIN);

  scroll_to_whole_row (self, heading != NULL ? MIN (self->rows->chain_end - get_room (self),
                                                    heading->y - weft_view_get_fixed_height (self))
                                             : 0);
}

void
weft_view_reveal_row (WeftView *self, const WeftRow *row)
{
  int fixed = weft_view_get_fixed_height (self);
  int least = row->y + row->height + WEFT_ROW_HEIGHT - get_room (self);

  if (row->y >= fixed && (self->scroll < least || self->scroll > row->y - fixed))
    scroll_to_whole_row (self, MIN (MAX (self->scroll, least), row->y - fixed));
}
