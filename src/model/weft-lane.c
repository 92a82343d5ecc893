/* SPDX-License-Identifier: MIT */

#include "model/weft-lane.h"

#include "model/weft-trace-private.h"

#include <math.h>

#define EMPTY_SUMMARY ((WeftCounterSummary){ 0, INFINITY, -INFINITY })

/* A comparison with NaN is false, so what is unknown changes nothing. */
static inline void
include (WeftCounterSummary *self, double least, double most)
{
  self->least = least < self->least ? least : self->least;
  self->most = most > self->most ? most : self->most;
}

static void
add_group (gpointer summary, const WeftItem *items, gint64 end)
{
  WeftCounterSummary sum = EMPTY_SUMMARY;

  for (guint i = 0; i < WEFT_GROUP_ITEMS; i++)
    include (&sum, weft_counter_value (weft_item_value (&items[i])),
             weft_counter_value (weft_item_value (&items[i])));
  *(WeftCounterSummary *) summary = sum;
}

/* `end` is 0 until the first merge; the track stores the real end afterwards. */
static void
merge (gpointer summary, gconstpointer data)
{
  const WeftCounterSummary *other = data;
  WeftCounterSummary *self = summary;

  if (self->end == 0)
    *self = EMPTY_SUMMARY;
  include (self, other->least, other->most);
  self->end = 1;
}

/* The bias adds 1 to the exponent, so that those of 0, 1, 2 and 4 differ in few bits. */
const WeftTrackKind weft_counter_track_kind = { { WEFT_ITEM_WORDS,
                                                  { 0, (guint64) 1 << (DBL_MANT_DIG - 1) } },
                                                sizeof (WeftCounterSummary),
                                                add_group,
                                                merge };

WeftCounterSummary
weft_counter_track_sum (const WeftTrackView *view, WeftRange range)
{
  WeftRangeIter iter = weft_range_iter (view, range, WEFT_RESOLUTION_COARSEST);
  WeftCounterSummary sum = EMPTY_SUMMARY;
  WeftPiece piece;

  while (weft_range_iter_next (&iter, &piece))
    if (piece.summary != NULL)
      include (&sum, ((const WeftCounterSummary *) piece.summary)->least,
               ((const WeftCounterSummary *) piece.summary)->most);
    else if (weft_range_overlaps (piece.range, range))
      include (&sum, weft_counter_value (piece.value), weft_counter_value (piece.value));
  return sum;
}

/* Returns the trace that stores the lane, and changes `*lane` to its index there. */
static const WeftTrace *
find_owning_trace (const WeftTrace *self, WeftLaneId *lane)
{
  if (*lane < WEFT_FIRST_DERIVED_LANE)
    return self;
  *lane -= WEFT_FIRST_DERIVED_LANE;
  return self->derived;
}

static const WeftStoredLane *
get_stored (const WeftTrace *home, WeftLaneId lane)
{
  return weft_arena_at (&home->arena, *weft_trace_row (home, lanes, WeftOffset, lane));
}

guint
weft_trace_count_lanes (const WeftTrace *self)
{
  return (guint) weft_column_length (&self->root->lanes);
}

WeftLane
weft_trace_get_lane (const WeftTrace *self, WeftLaneId lane)
{
  const WeftTrace *home = find_owning_trace (self, &lane);
  const WeftStoredLane *stored = get_stored (home, lane);

  return (WeftLane){ stored->kind,
                     stored->owner_type,
                     stored->owner,
                     stored->depth,
                     weft_trace_get_string (home, stored->name),
                     stored->deeper,
                     weft_trace_get_string (home, stored->origin),
                     stored->is_given,
                     stored->is_stacked,
                     stored->task_counter };
}

WeftTrackView
weft_trace_view_lane (const WeftTrace *self, WeftLaneId lane)
{
  const WeftTrace *home = find_owning_trace (self, &lane);
  const WeftStoredLane *stored = get_stored (home, lane);

  return weft_track_view (&home->arena, &stored->track,
                          stored->kind == WEFT_LANE_COUNTER ? &weft_counter_track_kind
                                                            : &weft_cpu_track_kind.parent,
                          weft_trace_get_range (self).end);
}

WeftLaneId
weft_trace_get_thread_calls (const WeftTrace *self, WeftThreadId thread)
{
  return weft_thread_id_is_real (thread) ? weft_trace_row (self, threads, WeftThread, thread)->calls
                                         : WEFT_NO_LANE;
}

WeftThreadId
weft_lane_get_thread (const WeftLane *self)
{
  return self->owner_type == WEFT_OWNER_THREAD ? self->owner : WEFT_NO_THREAD;
}

WeftProcessId
weft_lane_get_process (const WeftLane *self, const WeftTrace *trace)
{
  return self->owner_type == WEFT_OWNER_PROCESS
             ? self->owner
             : weft_trace_get_thread_process (trace, weft_lane_get_thread (self));
}

guint
weft_count_lane_kinds (void)
{
  return WEFT_N_COMMON_LANE_KINDS + weft_list_length (weft_registry.lane_kinds);
}

const WeftLaneKindInfo *
weft_lane_kind_get_info (WeftLaneKind kind)
{
  static const WeftLaneKindInfo common[WEFT_N_COMMON_LANE_KINDS] = {
    [WEFT_LANE_CALL] = { "call", WEFT_SLICES_ARE_MARKED | WEFT_SLICES_NEED_ALL_CPUS },
    [WEFT_LANE_ASYNC] = { "async", WEFT_SLICES_ARE_ASYNC | WEFT_SLICES_ARE_MARKED
                                       | WEFT_SLICES_NEED_ALL_CPUS },
    [WEFT_LANE_INSTANT] = { "instant", WEFT_SLICES_ARE_INSTANTS },
    [WEFT_LANE_INTERRUPT] = { "interrupt" },
    [WEFT_LANE_SOFTIRQ] = { "softirq" },
    [WEFT_LANE_FILE] = { "file", WEFT_SLICES_ARE_ASYNC },
    [WEFT_LANE_FRAME] = { "frame", WEFT_SLICES_ARE_MARKED },
    [WEFT_LANE_COUNTER] = { "counter" },
  };

  return kind < WEFT_N_COMMON_LANE_KINDS
             ? &common[kind]
             : weft_registry.lane_kinds[kind - WEFT_N_COMMON_LANE_KINDS];
}

WeftLaneKind
weft_lane_kind_of (const WeftLaneKindInfo *info)
{
  return WEFT_N_COMMON_LANE_KINDS + weft_list_find (weft_registry.lane_kinds, info);
}

const char *
weft_lane_kind_get_name (WeftLaneKind kind)
{
  return weft_lane_kind_get_info (kind)->name;
}

WeftNumber
weft_trace_get_counter_value (const WeftTrace *self, WeftLaneId lane, guint64 index)
{
  WeftTrackView view = weft_trace_view_lane (self, lane);
  const WeftTrace *home = find_owning_trace (self, &lane);
  const WeftStoredLane *stored = get_stored (home, lane);
  guint64 n_large = weft_column_length (&stored->large_values);
  guint64 found = weft_column_count_below (&home->arena, &stored->large_values, n_large,
                                           sizeof (WeftLargeValue), (gint64) index);
  const WeftLargeValue *large =
      found < n_large ? weft_column_get (&home->arena, &stored->large_values, WeftLargeValue, found)
                      : NULL;

  if (large != NULL && large->index == (gint64) index)
    return weft_number_of (large->value);
  return weft_number_of_real (weft_counter_value (weft_track_view_item (&view, index).value));
}

WeftSliceDetails
weft_trace_get_slice_details (const WeftTrace *self, WeftStateValue slice)
{
  guint number = slice.of_slice.details;

  return number > 0 && number <= weft_column_length (&self->root->slice_details)
             ? *weft_trace_row (self, slice_details, WeftSliceDetails, number - 1)
             : (WeftSliceDetails){ 0 };
}

const char *
weft_slice_get_args (const WeftTrace *trace, WeftStateValue slice)
{
  return weft_trace_get_string (trace, weft_trace_get_slice_details (trace, slice).args);
}

const char *
weft_slice_get_category (const WeftTrace *trace, WeftStateValue slice)
{
  return weft_trace_get_string (trace, weft_trace_get_slice_details (trace, slice).category);
}

WeftText
weft_slice_name_get_stem (WeftText name)
{
  WeftText stem = name;

  while (stem.length > 0
         && (weft_is_digit (stem.data[stem.length - 1]) || stem.data[stem.length - 1] == ' '))
    stem.length--;
  return stem.length > 0 ? stem : name;
}
