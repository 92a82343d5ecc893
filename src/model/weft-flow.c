/* SPDX-License-Identifier: MIT */

#include "model/weft-flow.h"

#include "model/weft-trace-private.h"

/* This answers a click, so its search is bounded. */
#define MAX_ENDS_SEARCHED 100000

guint64
weft_trace_count_flow_ends (const WeftTrace *self)
{
  return weft_column_length (&self->root->flow_ends);
}

guint64
weft_trace_count_flow_ends_before (const WeftTrace *self, gint64 time)
{
  return weft_column_count_below (&self->arena, &self->root->flow_ends,
                                  weft_trace_count_flow_ends (self), sizeof (WeftFlowEnd), time);
}

const WeftFlowEnd *
weft_trace_get_flow_end (const WeftTrace *self, guint64 index)
{
  return weft_trace_row (self, flow_ends, WeftFlowEnd, index);
}

GArray *
weft_slice_list_flow_ends (const WeftTrace *trace, const WeftSpan *slice, guint most)
{
  GArray *ends = g_array_new (FALSE, FALSE, sizeof (WeftFlowEnd));
  guint64 first = weft_trace_count_flow_ends_before (trace, slice->range.start);
  guint64 after = MIN (weft_trace_count_flow_ends_before (trace, slice->range.end + 1),
                       first + MAX_ENDS_SEARCHED);

  for (guint64 i = first; i < after && ends->len < most && slice->track.type == WEFT_TRACK_LANE;
       i++)
    {
      const WeftFlowEnd *end = weft_trace_get_flow_end (trace, i);

      if (end->here.lane == slice->track.index && end->here.index == slice->index)
        g_array_append_vals (ends, end, 1);
    }
  return ends;
}
