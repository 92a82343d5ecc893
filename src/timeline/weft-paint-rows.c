/* SPDX-License-Identifier: MIT */

/* The rows: their names, bars and labels. */

#include "analysis/waits/weft-lost-time.h"
#include "analysis/weft-facts.h"
#include "analysis/weft-priority.h"
#include "model/weft-task.h"
#include "timeline/weft-painter-private.h"

#include <glib/gi18n.h>

/* A thread's class is left out if it would cut the name to less than this. */
#define LEAST_NAME_WIDTH 80
/* So that the class and the id do not read as one number */
#define CLASS_GAP 10
#define INDENT 10
#define LABEL_PADDING 4
#define REASON_TINT 64
/* Narrower than this, a name is shown whole or not at all. */
#define LEAST_CUT_LABEL 56
/* Past this, a thread's runs are marked only where they are a pixel's longest. */
#define MAX_FOCUS_ITEMS 50000
/* So many columns are asked for a gap at once. */
#define GAP_COLUMNS 64

static void
paint_pin (WeftPainter *self, int middle, gboolean pinned)
{
  cairo_t *cr =
      weft_canvas_get_cairo (self->canvas, pinned ? self->theme.accent : self->theme.dim_text, 1);
  double x = WEFT_PIN_WIDTH / 2.0 + 1;

  cairo_rectangle (cr, x - 2.5, middle - 6, 5, 6);
  cairo_rectangle (cr, x - 4.5, middle, 9, 2);
  cairo_rectangle (cr, x - 0.5, middle + 2, 1, 4);
  cairo_fill (cr);
}

/* A thread's slices stand under its name, and a track's deeper lanes under its first. */
static char *
dup_row_name (const WeftTrace *trace, const WeftRow *row)
{
  WeftLane lane;

  if (row->track.type == WEFT_TRACK_THREAD)
    return weft_dup_row_name (trace, row->track.index);
  if (row->track.type == WEFT_TRACK_CPU)
    return weft_dup_cpu_title (trace, row->track.index);

  lane = weft_trace_get_lane (trace, row->track.index);
  if (lane.owner_type == WEFT_OWNER_CPU && row->is_nested)
    return weft_dup_printable_name (lane.kind != WEFT_LANE_COUNTER ? lane.name
                                    : g_str_equal (lane.name, WEFT_COUNTER_RUNNABLE)
                                        ? _ ("Threads runnable")
                                        : _ ("Threads waiting"));
  if (row->group != WEFT_GROUP_PINNED && lane.owner_type == WEFT_OWNER_CPU)
    return weft_dup_cpu_title (trace, lane.owner);
  return (lane.owner_type == WEFT_OWNER_THREAD && (lane.name == NULL || row->continues))
                 || (row->continues && row->group != WEFT_GROUP_PINNED)
             ? NULL
             : weft_dup_lane_name (trace, row->track.index);
}

/* A thread's class can change, so it is that of the middle of the view. The default one would only
 * be noise. It ends at `right`, and gives the width that it took. */
static int
paint_class (WeftPainter *self, WeftThreadId thread, int room, int right, int middle)
{
  const WeftTrace *trace = self->view.trace;
  WeftRange range = weft_view_get_range (&self->view);
  WeftLabel label = weft_format_priority (
      trace,
      weft_thread_find_priority (trace, thread, range.start + weft_range_length (range) / 2));
  int width;

  if (*label.text == '\0' || g_str_equal (label.text, "nice 0"))
    return 0;
  width = weft_canvas_measure_text (self->canvas, label.text, WEFT_FONT_SMALL) + CLASS_GAP;
  if (width > room)
    return 0;
  weft_canvas_draw_text (self->canvas, label.text, WEFT_FONT_SMALL, self->theme.accent,
                         right - width, middle, G_MAXINT);
  return width;
}

/* It ends at `right`. */
static void
paint_name (WeftPainter *self, const WeftRow *row, int y, int right)
{
  const WeftTrace *trace = self->view.trace;
  g_autofree char *name = dup_row_name (trace, row);
  int x = WEFT_PIN_WIDTH + (row->stands_alone ? 0 : row->is_nested ? 2 * INDENT : INDENT);
  int middle = y + (row->height - (row->has_band ? WEFT_BAND_HEIGHT : 0)) / 2;

  if (row->stands_alone)
    weft_canvas_fill (self->canvas, 0, y, self->view.width, 1, self->theme.grid);
  if (name == NULL)
    return;
  if (row->group == WEFT_GROUP_PINNED || row == self->hovered_row)
    paint_pin (self, middle, row->group == WEFT_GROUP_PINNED);

  if (row->track.type == WEFT_TRACK_THREAD)
    {
      WeftLabel id = weft_format_thread_id (trace, row->track.index);

      right -= weft_canvas_measure_text (self->canvas, id.text, WEFT_FONT_SMALL);
      weft_canvas_draw_text (self->canvas, id.text, WEFT_FONT_SMALL, self->theme.dim_text, right,
                             middle, G_MAXINT);
      right -=
          paint_class (self, row->track.index,
                       right - x - LABEL_PADDING
                           - MIN (weft_canvas_measure_text (self->canvas, name, WEFT_FONT_BOLD),
                                  LEAST_NAME_WIDTH),
                       right, middle);
    }
  weft_canvas_draw_text (self->canvas, name, row->stands_alone ? WEFT_FONT_BOLD : WEFT_FONT_NORMAL,
                         self->theme.text, x, middle, right - x - LABEL_PADDING);
}

static char *
dup_task_label (const WeftTrace *trace, const WeftWideItem *item)
{
  g_autofree char *reason = NULL;

  if (item->value.state == WEFT_STATE_RUNNING)
    return weft_dup_row_name (trace, item->value.of_task_run.worker);
  if (item->value.state != WEFT_STATE_BLOCKED)
    return NULL;
  reason =
      weft_dup_task_block_reason (weft_trace_get_string (trace, item->value.of_blocked.reason));
  return g_strdup_printf (_ ("waits for %s"), reason);
}

static char *
dup_label (const WeftPainter *self, WeftTrackId track, const WeftWideItem *item)
{
  if (track.type == WEFT_TRACK_THREAD && !weft_trace_is_thread (self->view.trace, track.index))
    return dup_task_label (self->view.trace, item);
  if (item->value.state != WEFT_STATE_RUNNING)
    return NULL;
  if (track.type == WEFT_TRACK_LANE)
    return weft_dup_slice_name (self->view.trace, item->value);
  if (track.type == WEFT_TRACK_THREAD)
    return g_strdup_printf (_ ("CPU %u"), (guint) item->value.of_thread.cpu);
  return weft_dup_row_name (self->view.trace, item->value.of_cpu.thread);
}

/* For a label from column `start` to column `end`. */
static int
get_room (const WeftPainter *self, int start, int end)
{
  return (end - start) / weft_canvas_get_scale (self->canvas) - 2 * LABEL_PADDING;
}

static gboolean
fits (WeftPainter *self, const char *label, int start, int end)
{
  return weft_canvas_measure_text (self->canvas, label, WEFT_FONT_SMALL)
         <= get_room (self, start, end);
}

gboolean
weft_painter_label_bar (WeftPainter *self, const char *label, WeftColor color, int start, int end,
                        int middle)
{
  if (get_room (self, start, end) < LEAST_CUT_LABEL && !fits (self, label, start, end))
    return FALSE;
  weft_painter_draw_label (self, label, color,
                           self->plot_x + start / weft_canvas_get_scale (self->canvas)
                               + LABEL_PADDING,
                           middle, get_room (self, start, end));
  return TRUE;
}

/* Text is unreadable over the stripes of a blocked or inexact bar, so it gets a plain background.
 */
static void
draw_backing (WeftPainter *self, const char *label, const WeftWideItem *item, WeftColor color,
              int middle)
{
  int height = self->view.rows->bar_height - 2, room = get_room (self, item->start, item->end);
  int width = weft_canvas_measure_text (self->canvas, label, WEFT_FONT_SMALL);

  if (room < LEAST_CUT_LABEL && width > room)
    return;
  weft_canvas_fill (self->canvas,
                    self->plot_x + (double) item->start / weft_canvas_get_scale (self->canvas),
                    middle - height / 2, MIN (width, room) + 2 * LABEL_PADDING, height, color);
}

/* Names each task that a worker carries for long enough. FALSE if there is none. */
static gboolean
draw_carried (WeftPainter *self, WeftThreadId worker, const WeftWideItem *item, const char *label,
              WeftColor color, int middle)
{
  const WeftBar *bar = &self->bar;
  double column_time = (double) weft_range_length (bar->range) / bar->strip.length;
  gboolean any = FALSE;

  for (int x = item->start, end; x < item->end; x = MAX (end + 1, x + 1))
    {
      gint64 until;
      WeftThreadId task = weft_trace_find_worker_task (
          self->view.trace, worker, bar->range.start + (gint64) (x * column_time), &until);

      end = (int) MIN ((double) (until - bar->range.start) / column_time, item->end);
      if (task != WEFT_NO_THREAD && end - x >= bar->least_wide)
        {
          g_autofree char *name = weft_dup_row_name (self->view.trace, task);
          g_autofree char *both = g_strjoin (" · ", name, label, NULL);

          any |= weft_painter_label_bar (self, fits (self, both, x, end) ? both : name, color, x,
                                         end, middle);
        }
    }
  return any;
}

static void
paint_labels (WeftPainter *self, WeftTrackId track, int middle)
{
  gboolean has_deadlines =
      track.type == WEFT_TRACK_LANE
      && weft_lane_kind_has_flag (weft_trace_get_lane (self->view.trace, track.index).kind,
                                  WEFT_SLICES_HAVE_DEADLINES);

  for (guint i = 0; i < self->bar.wide_items->len; i++)
    {
      const WeftWideItem *item = &g_array_index (self->bar.wide_items, WeftWideItem, i);
      g_autofree char *label = dup_label (self, track, item);
      WeftThreadId thread = track.type == WEFT_TRACK_CPU      ? item->value.of_cpu.thread
                            : track.type == WEFT_TRACK_THREAD ? track.index
                                                              : WEFT_NO_THREAD;
      gboolean dimmed = track.type == WEFT_TRACK_CPU && self->bar.focus != WEFT_NO_THREAD
                        && self->bar.focus != thread;
      WeftColor color = dimmed ? self->theme.dim_text : self->theme.bar_text;

      if (label == NULL)
        continue;
      /* A late frame has a marker's red, and so needs a marker's text. */
      if (has_deadlines && item->value.of_slice.details != 0)
        color = self->theme.background;
      if (item->value.state == WEFT_STATE_BLOCKED)
        {
          color = self->theme.text;
          draw_backing (self, label, item,
                        weft_color_mix (self->theme.background,
                                        self->theme.states[WEFT_STATE_BLOCKED], REASON_TINT),
                        middle);
        }
      else if (!item->value.exact
               || (track.type == WEFT_TRACK_CPU
                   && self->bar.strip.shapes[item->start] & WEFT_SHAPE_SLASHED))
        draw_backing (self, label, item, self->bar.strip.colors[item->start], middle);
      if (!weft_trace_is_worker (self->view.trace, thread)
          || !draw_carried (self, thread, item, label, color, middle))
        weft_painter_label_bar (self, label, color, item->start, item->end, middle);
    }
}

/* For each CPU on which the focused thread ran, a byte for each column: whether it ran there.
 * A pixel's colour is that of its longest run, which would hide the thread's short ones. */
static GHashTable *
find_focused_runs (const WeftPainter *self)
{
  GHashTable *columns_by_cpu = g_hash_table_new_full (NULL, NULL, NULL, g_free);
  const WeftBar *bar = &self->bar;
  double scale = bar->strip.length / (double) weft_range_length (bar->range);
  WeftTrackView view;
  WeftRangeIter iter;
  WeftPiece piece;

  if (bar->focus == WEFT_NO_THREAD)
    return columns_by_cpu;

  view = weft_trace_view_thread (self->view.trace, bar->focus);
  iter = weft_range_iter (&view, bar->range, WEFT_RESOLUTION_ITEMS);
  if (weft_track_view_count_before (&view, bar->range.end) > iter.index + MAX_FOCUS_ITEMS)
    return columns_by_cpu;

  while (weft_range_iter_next (&iter, &piece))
    {
      WeftStateValue value = { piece.value };
      gpointer cpu = GUINT_TO_POINTER (value.of_thread.cpu);
      int start = (int) (MAX ((double) (piece.range.start - bar->range.start), 0) * scale);
      int last =
          (int) MIN ((double) (piece.range.end - bar->range.start) * scale, bar->strip.length - 1);
      guint8 *columns;

      if (value.state != WEFT_STATE_RUNNING || piece.range.end < bar->range.start || start > last)
        continue;
      if ((columns = g_hash_table_lookup (columns_by_cpu, cpu)) == NULL)
        g_hash_table_insert (columns_by_cpu, cpu, columns = g_new0 (guint8, bar->strip.length));
      memset (columns + start, TRUE, (gsize) last - (gsize) start + 1);
    }
  return columns_by_cpu;
}

static void
highlight (WeftBar *bar, const guint8 *columns)
{
  for (int x = 0; columns != NULL && x < bar->strip.length; x++)
    if (columns[x])
      {
        bar->strip.colors[x] = weft_theme_get_thread_color (bar->theme, bar->focus);
        bar->strip.shapes[x] = WEFT_SHAPE_LINES | (bar->strip.shapes[x] & WEFT_SHAPE_SLASHED);
      }
}

static gboolean
has_gap (const WeftPainter *self, guint cpu, int start, int end)
{
  const WeftBar *bar = &self->bar;
  double column_time = (double) weft_range_length (bar->range) / bar->strip.length;

  return weft_trace_has_gap (self->view.trace, cpu,
                             (WeftRange){ bar->range.start + (gint64) (start * column_time),
                                          bar->range.start + (gint64) (end * column_time) + 1 });
}

/* Where it is not known just when events were lost, the runs are stored as if they were exact. */
static void
slash_gaps (WeftPainter *self, guint cpu)
{
  WeftStrip *strip = &self->bar.strip;

  for (int start = 0; start < strip->length; start += GAP_COLUMNS)
    {
      int end = MIN (start + GAP_COLUMNS, strip->length);

      if (memchr (self->bar.blind + start, TRUE, (gsize) (end - start)) == NULL
          || !has_gap (self, cpu, start, end))
        continue;
      for (int x = start; x < end; x++)
        if ((strip->shapes[x] & (WEFT_SHAPE_HATCHED | WEFT_SHAPE_SLASHED)) == 0
            && has_gap (self, cpu, x, x + 1))
          strip->shapes[x] = WEFT_SHAPE_SLASHED
                             | (strip->shapes[x] != 0 ? strip->shapes[x]
                                                      : weft_state_get_shape (WEFT_STATE_SLEEPING));
    }
}

/* A CPU's markers lie behind its row, and a thread's behind its states and its slices. */
static gboolean
lies_behind (const WeftTint *tint, WeftTrackId owner)
{
  return !tint->has_track || weft_track_id_equal (tint->track, owner);
}

/* Row by row, so that the pixels are still in the cache when the bar is drawn over them. `row` is
 * NULL for the space below the last. */
static void
paint_background (WeftPainter *self, const WeftRow *row, int y, int height)
{
  WeftTrackId owner = row != NULL && !row->is_heading
                          ? weft_track_get_pinnable (self->view.trace, row->track)
                          : (WeftTrackId){ WEFT_N_TRACK_TYPES };

  g_array_set_size (self->stripes, 0);
  g_array_append_vals (self->stripes, self->grid->data, self->grid->len);
  for (guint i = 0; i < self->tints->len; i++)
    if (lies_behind (&g_array_index (self->tints, WeftTint, i), owner))
      g_array_append_val (self->stripes, g_array_index (self->tints, WeftTint, i).stripe);
  weft_canvas_fill_striped (self->canvas, y, height, self->theme.background, self->stripes);
}

static void
paint_row (WeftPainter *self, const WeftRow *row, GHashTable *focused_runs)
{
  int y = weft_view_get_row_y (&self->view, row);

  if (!weft_painter_clip_to_row (self, row, 0))
    return;
  paint_background (self, row, y, row->height);
  if (row->is_heading)
    {
      weft_painter_paint_heading (self, row, y);
      return;
    }

  if (row == self->selected_row)
    weft_canvas_fill (self->canvas, 0, y, self->plot_x - LABEL_PADDING, row->height,
                      weft_color_mix (self->theme.background, self->theme.accent, 40));
  if (row->track.type == WEFT_TRACK_LANE
      && weft_trace_get_lane (self->view.trace, row->track.index).kind == WEFT_LANE_COUNTER)
    {
      paint_name (self, row, y, weft_painter_paint_counter (self, row, y + WEFT_BAR_INSET));
      return;
    }
  paint_name (self, row, y, self->plot_x - WEFT_MARGIN);
  /* With no switches, every thread would be hatched from end to end. */
  if (row->track.type != WEFT_TRACK_LANE && self->view.rows->has_only_samples)
    {
      if (row->track.type == WEFT_TRACK_THREAD)
        weft_painter_paint_samples (self, row->track.index, y + WEFT_BAR_INSET,
                                    self->view.rows->bar_height);
      return;
    }
  if (row->track.type == WEFT_TRACK_THREAD && weft_trace_count_cpus (self->view.trace) == 0)
    return;

  if (row->has_band)
    weft_painter_paint_handlers (self, row, y + weft_rows_get_band_y (self->view.rows));

  y += row->track.type == WEFT_TRACK_LANE ? 1 : WEFT_BAR_INSET;
  weft_bar_lay_out (&self->bar, self->view.trace, row->track);
  if (row->track.type == WEFT_TRACK_CPU && weft_trace_count_losses (self->view.trace) > 0)
    slash_gaps (self, row->track.index);
  if (row->track.type == WEFT_TRACK_CPU)
    highlight (&self->bar, g_hash_table_lookup (focused_runs, GUINT_TO_POINTER (row->track.index)));
  weft_canvas_draw_strip (self->canvas, self->plot_x, y, self->view.rows->bar_height,
                          &self->bar.strip);
  paint_labels (self, row->track, y + self->view.rows->bar_height / 2);
  if (row->track.type == WEFT_TRACK_THREAD)
    weft_painter_paint_samples (self, row->track.index,
                                y - WEFT_BAR_INSET + row->height - WEFT_SAMPLE_HEIGHT,
                                WEFT_SAMPLE_HEIGHT);
}

void
weft_painter_paint_rows (WeftPainter *self)
{
  g_autoptr (GHashTable) focused_runs = find_focused_runs (self);
  const WeftView *view = &self->view;
  int fixed = weft_view_get_fixed_height (view);
  int y = weft_view_get_rows_top (&self->view);
  const WeftRow *row;

  self->shared_name = NULL;
  g_array_set_size (self->labels, 0);
  for (; (row = weft_view_find_row (view, y)) != NULL;
       y = weft_view_get_row_y (view, row) + row->height)
    paint_row (self, row, focused_runs);

  weft_canvas_clip (self->canvas, 0, 0, view->width, view->height);
  paint_background (self, NULL, y, MAX (weft_view_get_rows_bottom (view) - y, 0));
  /* Without it, a row that is scrolled halfway out looks like part of the lane above. */
  weft_canvas_fill (self->canvas, 0, weft_view_get_rows_top (view) - 1, view->width, 1,
                    self->theme.border);
  if (fixed > 0)
    weft_canvas_fill (self->canvas, 0, weft_view_get_rows_top (&self->view) + fixed - 1,
                      view->width, 1, self->theme.dim_text);
}
