/* SPDX-License-Identifier: MIT */

#include "analysis/cpus/weft-occupant.h"

/* Beyond this, a search is quicker than walking on. */
#define MOST_STEPS 128

static WeftTrackReader
read_view (WeftTrackView view)
{
  return (WeftTrackReader){ weft_range_iter (&view, WEFT_RANGE_ALL, WEFT_RESOLUTION_ITEMS) };
}

WeftTrackReader
weft_lane_reader (const WeftTrace *trace, WeftLaneId lane)
{
  return lane != WEFT_NO_LANE ? read_view (weft_trace_view_lane (trace, lane))
                              : (WeftTrackReader){ 0 };
}

WeftTrackReader
weft_run_reader (const WeftTrace *trace, guint cpu)
{
  return cpu < weft_trace_count_cpus (trace) ? read_view (weft_trace_view_cpu (trace, cpu))
                                             : (WeftTrackReader){ 0 };
}

static void
seek (WeftTrackReader *self, gint64 time)
{
  WeftTrackView view = self->iter.view;

  self->iter = weft_range_iter (&view, (WeftRange){ time, WEFT_TIME_MAX }, WEFT_RESOLUTION_ITEMS);
}

const WeftPiece *
weft_track_reader_read (WeftTrackReader *self, WeftRange *range)
{
  for (guint steps = 0; self->item.range.end <= range->start; steps++)
    {
      if (steps == MOST_STEPS)
        seek (self, range->start);
      if (!weft_range_iter_next (&self->iter, &self->item))
        return NULL;
    }

  if (self->item.range.start > range->start)
    {
      range->end = MIN (range->end, self->item.range.start);
      return NULL;
    }
  range->end = MIN (range->end, self->item.range.end);
  return &self->item;
}

const char *
weft_occupant_kind_get_name (WeftOccupantKind kind)
{
  static const char *const names[] = { "interrupt", "softirq", "thread", "idle", "unknown" };

  return names[kind];
}

const char *
weft_occupant_get_name (const WeftOccupant *self, const WeftTrace *trace)
{
  if (self->kind == WEFT_OCCUPANT_IDLE)
    return "<idle>";
  if (self->kind == WEFT_OCCUPANT_THREAD)
    return weft_trace_get_thread_name (trace, self->id, WEFT_TIME_MAX);
  return weft_occupant_kind_is_handler (self->kind) ? weft_trace_get_string (trace, self->id)
                                                    : NULL;
}

WeftOccupantReader
weft_occupant_reader (const WeftTrace *trace, guint cpu)
{
  WeftOccupantReader self = { cpu, .runs = weft_run_reader (trace, cpu) };

  for (guint kind = 0; kind < G_N_ELEMENTS (self.lanes); kind++)
    {
      self.lanes[kind] =
          cpu < weft_trace_count_cpus (trace)
              ? weft_trace_get_cpu_handlers (trace, cpu, kind == WEFT_OCCUPANT_SOFTIRQ)
              : WEFT_NO_LANE;
      self.handlers[kind] = weft_lane_reader (trace, self.lanes[kind]);
    }
  return self;
}

WeftOccupant
weft_occupant_reader_read_run (WeftOccupantReader *self, WeftRange *range)
{
  const WeftPiece *item = weft_track_reader_read (&self->runs, range);
  WeftOccupant run = { WEFT_OCCUPANT_UNKNOWN, 0, { WEFT_TRACK_CPU, self->cpu } };
  WeftStateValue value;

  if (item == NULL)
    return run;

  run.item = *item;
  value.bits = item->value;
  if (value.state == WEFT_STATE_SLEEPING)
    run.kind = WEFT_OCCUPANT_IDLE;
  else if (value.state == WEFT_STATE_RUNNING && weft_thread_id_is_real (value.of_cpu.thread))
    {
      run.kind = WEFT_OCCUPANT_THREAD;
      run.id = value.of_cpu.thread;
    }
  return run;
}

WeftOccupant
weft_occupant_reader_read (WeftOccupantReader *self, WeftRange *range)
{
  for (guint kind = 0; kind < G_N_ELEMENTS (self->lanes); kind++)
    {
      const WeftPiece *item = weft_track_reader_read (&self->handlers[kind], range);
      WeftStateValue value = { item != NULL ? item->value : 0 };

      if (item != NULL && value.state == WEFT_STATE_RUNNING)
        return (WeftOccupant){
          kind, value.of_slice.name, { WEFT_TRACK_LANE, self->lanes[kind] }, *item
        };
    }
  return weft_occupant_reader_read_run (self, range);
}
