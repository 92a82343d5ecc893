/* SPDX-License-Identifier: MIT */

#include "timeline/weft-row-sum.h"

#include "model/weft-time-display.h"

#include <glib/gi18n.h>
#include <math.h>

/* A block that lasts less than this many parts is spread evenly over them. */
#define RESOLUTION_PARTS 4
#define ROUNDING_ERROR 1e-9

/* A part's mean is its `own`, plus all `steps` up to it. So a long state costs no more to add than
 * a short one. */
typedef struct
{
  double own[WEFT_SUM_PARTS + 1];
  double steps[WEFT_SUM_PARTS + 1];
} Means;

static void
add_stretch (Means *self, double start, double end, double weight)
{
  int first = (int) start, last = (int) end;

  self->own[first] -= weight * (start - first);
  self->steps[first] += weight;
  self->own[last] += weight * (end - last);
  self->steps[last] -= weight;
}

static void
add_thread (Means *means, const WeftTrackView *view, WeftRange range)
{
  double scale = WEFT_SUM_PARTS / (double) weft_range_length (range);
  WeftRangeIter iter = weft_range_iter (view, range, (gint64) (RESOLUTION_PARTS / scale));
  WeftPiece piece;

  while (weft_range_iter_next (&iter, &piece))
    {
      const WeftStateSummary *summary = piece.summary;
      WeftState state = (WeftStateValue){ piece.value }.state;
      double start = CLAMP ((double) (piece.range.start - range.start) * scale, 0, WEFT_SUM_PARTS);
      double end = CLAMP ((double) (piece.range.end - range.start) * scale, 0, WEFT_SUM_PARTS);
      double length = (double) MAX (weft_range_length (piece.range), 1);

      if (summary != NULL)
        {
          add_stretch (&means[WEFT_SUM_RUNNING], start, end,
                       (double) summary->time[WEFT_STATE_RUNNING] / length);
          add_stretch (
              &means[WEFT_SUM_WAITING], start, end,
              (double) (summary->time[WEFT_STATE_WOKEN] + summary->time[WEFT_STATE_PREEMPTED])
                  / length);
        }
      else if (state == WEFT_STATE_RUNNING || weft_state_is_waiting (state))
        add_stretch (&means[state == WEFT_STATE_RUNNING ? WEFT_SUM_RUNNING : WEFT_SUM_WAITING],
                     start, end, 1);
    }
}

/* Returns the peak. Blocks that are spread evenly overlap, and so can add up to more than `most`.
 */
static guint
find_levels (Means *self, double most, guint8 *levels)
{
  double steps = 0, peak = 0;

  for (int i = 0; i < WEFT_SUM_PARTS; i++)
    {
      steps += self->steps[i];
      self->own[i] = MIN (self->own[i] + steps - ROUNDING_ERROR, most);
      peak = MAX (peak, self->own[i]);
    }
  peak = ceil (peak);
  for (int i = 0; i < WEFT_SUM_PARTS; i++)
    if (self->own[i] > 0)
      levels[i] = (guint8) ceil (self->own[i] / peak * G_MAXUINT8);
  return (guint) peak;
}

WeftRowSum *
weft_row_sum_new (const WeftTrace *trace, GArray *threads, WeftRange range)
{
  g_autofree Means *means = g_new0 (Means, WEFT_N_SUM_SIDES);
  WeftRowSum *self = g_new0 (WeftRowSum, 1);

  self->threads = g_array_copy (threads);
  self->range = (WeftRange){ range.start, MAX (range.end, range.start + 1) };

  for (guint i = 0; i < threads->len; i++)
    {
      WeftTrackView view = weft_trace_view_thread (trace, g_array_index (threads, WeftThreadId, i));

      add_thread (means, &view, self->range);
    }
  for (WeftSumSide side = 0; side < WEFT_N_SUM_SIDES; side++)
    self->peaks[side] = find_levels (
        &means[side], side == WEFT_SUM_RUNNING ? weft_trace_count_cpus (trace) : threads->len,
        self->levels[side]);
  return self;
}

void
weft_row_sum_free (WeftRowSum *self)
{
  g_array_unref (self->threads);
  g_free (self);
}

char *
weft_row_sum_dup_moment (const WeftRowSum *self, const WeftTrace *trace, gint64 time)
{
  guint n_running = 0, n_waiting = 0, n_unknown = 0;
  WeftSpan span;

  for (guint i = 0; i < self->threads->len; i++)
    if (weft_span_find (
            trace,
            (WeftTrackId){ WEFT_TRACK_THREAD, g_array_index (self->threads, WeftThreadId, i) },
            time, &span))
      {
        n_running += span.state == WEFT_STATE_RUNNING;
        n_waiting += weft_state_is_waiting (span.state);
        n_unknown += span.state == WEFT_STATE_UNKNOWN;
      }
  return g_strdup_printf (n_unknown > 0 ? _ ("At %s: %s running, %s waiting for a CPU, %s unknown")
                                        : _ ("At %s: %s running, %s waiting for a CPU"),
                          weft_trace_format_time (trace, time).text,
                          weft_format_count (n_running).text, weft_format_count (n_waiting).text,
                          weft_format_count (n_unknown).text);
}
