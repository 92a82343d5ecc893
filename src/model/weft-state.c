/* SPDX-License-Identifier: MIT */

#include "model/weft-state.h"

#include <glib/gi18n.h>

#define WAITS (1 << WEFT_STATE_WOKEN | 1 << WEFT_STATE_PREEMPTED)
#define RUNS (1 << WEFT_STATE_RUNNING)

static const struct
{
  const char *name;
  const char *title;
} states[] = {
  [WEFT_STATE_UNKNOWN] = { "unknown", N_ ("Unknown") },
  [WEFT_STATE_RUNNING] = { "running", N_ ("Running") },
  [WEFT_STATE_WOKEN] = { "woken", N_ ("Woken") },
  [WEFT_STATE_PREEMPTED] = { "preempted", N_ ("Preempted") },
  [WEFT_STATE_SLEEPING] = { "sleeping", N_ ("Sleeping") },
  [WEFT_STATE_BLOCKED] = { "blocked", N_ ("Blocked") },
  [WEFT_STATE_STOPPED] = { "stopped", N_ ("Stopped") },
  [WEFT_STATE_GONE] = { "gone", N_ ("Exited") },
};

const char *
weft_state_get_name (WeftState state)
{
  return states[state].name;
}

const char *
weft_state_get_title (WeftState state)
{
  return _ (states[state].title);
}

static inline void
add_peak (WeftStateSummary *self, gint64 peak, guint64 value)
{
  if (peak > self->peak || self->peak_value == 0)
    {
      self->peak = peak;
      self->peak_value = value;
    }
}

static inline void
add_item (WeftStateSummary *self, guint64 bits, gint64 duration, guint peak_states)
{
  WeftStateValue value = { bits };

  self->time[value.state] += duration;
  self->inexact_time += value.exact ? 0 : duration;
  self->runs += value.state == WEFT_STATE_RUNNING;
  self->migrations += value.migrated;
  if (peak_states >> value.state & 1)
    add_peak (self, duration, bits);
}

static inline void
add_group (WeftStateSummary *self, const WeftItem *items, gint64 end, guint peak_states)
{
  for (guint i = 0; i < WEFT_GROUP_ITEMS; i++)
    add_item (self, weft_item_value (&items[i]),
              (i + 1 < WEFT_GROUP_ITEMS ? items[i + 1].start : end) - items[i].start, peak_states);
}

static void
add_thread_group (gpointer summary, const WeftItem *items, gint64 end)
{
  add_group (summary, items, end, WAITS);
}

static void
add_cpu_group (gpointer summary, const WeftItem *items, gint64 end)
{
  add_group (summary, items, end, RUNS);
}

static void
merge (gpointer summary, gconstpointer data)
{
  WeftStateSummary *self = summary;
  const WeftStateSummary *other = data;

  for (guint state = 0; state < WEFT_N_STATES; state++)
    self->time[state] += other->time[state];
  self->inexact_time += other->inexact_time;
  self->runs += other->runs;
  self->migrations += other->migrations;
  add_peak (self, other->peak, other->peak_value);
}

const WeftStateTrackKind weft_thread_track_kind = { { { WEFT_ITEM_WORDS,
                                                        { 0, 1 << WEFT_STATE_FLAG_BITS } },
                                                      sizeof (WeftStateSummary),
                                                      add_thread_group,
                                                      merge },
                                                    WAITS };
const WeftStateTrackKind weft_cpu_track_kind = {
  { { WEFT_ITEM_WORDS, { 0, WEFT_THREAD_BIAS << WEFT_STATE_FLAG_BITS } },
    sizeof (WeftStateSummary),
    add_cpu_group,
    merge },
  RUNS
};

/* Negative if the item is not in the range at all. */
static gint64
time_within (const WeftPiece *item, WeftRange range)
{
  if ((WeftStateValue){ item->value }.state == WEFT_STATE_GONE
      || !weft_range_overlaps (item->range, range))
    return -1;
  return MIN (item->range.end, range.end) - MAX (item->range.start, range.start);
}

WeftStateSummary
weft_state_track_sum (const WeftTrackView *view, WeftRange range)
{
  WeftRangeIter iter = weft_range_iter (view, range, WEFT_RESOLUTION_COARSEST);
  WeftStateSummary sum = { .end = range.end };
  WeftPiece piece;

  while (weft_range_iter_next (&iter, &piece))
    if (piece.summary != NULL)
      merge (&sum, piece.summary);
    else if (time_within (&piece, range) >= 0)
      add_item (&sum, piece.value, time_within (&piece, range),
                weft_state_track_peak_states (view));
  return sum;
}

gboolean
weft_state_track_find_peak (const WeftTrackView *view, WeftRange range, gint64 peak, guint64 *index)
{
  WeftRangeIter iter = weft_range_iter (view, range, WEFT_RESOLUTION_COARSEST);

  WeftPiece piece;

  while (weft_range_iter_next (&iter, &piece))
    {
      const WeftStateSummary *summary = piece.summary;

      if (summary != NULL && summary->peak_value != 0 && summary->peak == peak)
        weft_range_iter_retake (&iter, &piece, weft_range_length (piece.range) - 1);
      else if (summary == NULL && time_within (&piece, range) == peak
               && weft_state_track_peak_states (view) >> (WeftStateValue){ piece.value }.state & 1)
        {
          *index = piece.index;
          return TRUE;
        }
    }
  return FALSE;
}
