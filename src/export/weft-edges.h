/* SPDX-License-Identifier: MIT */

/* The starts and ends of all slices, and all samples, in the order of their times. At one time,
 * the slices of a stack still come in the order in which they nest.
 *
 * For the thread that runs the export. The caller frees what "new" returns, before the output
 * and its trace. */

#pragma once

#include "export/weft-conversion-private.h"
#include "model/weft-flow.h"

typedef enum
{
  WEFT_SLICE_STARTS,
  WEFT_SLICE_ENDS, /* does not come for a slice whose end is not in the trace */
  WEFT_COUNTER_CHANGES,
} WeftEdgeType;

typedef struct
{
  WeftEdgeType type;
  gint64 time;
  WeftSpan span; /* cut to the output's range */
  gboolean never_ends;
  WeftLane lane;
  WeftLaneId stack; /* the outermost of the lanes that nest with it */
} WeftSliceEdge;

typedef gboolean (*WeftLaneFunc) (const WeftTrace *trace, const WeftLane *lane);

typedef struct _WeftEdges WeftEdges;

/* Of the lanes that the filter has and `wants` takes, the slices in the output's range. */
WeftEdges *weft_edges_new (const WeftOutput *out, WeftLaneFunc wants);
void weft_edges_free (WeftEdges *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (WeftEdges, weft_edges_free)

gboolean weft_edges_next (WeftEdges *self, WeftSliceEdge *edge);

/* Of WeftFlowEnd: the slice's flows whose other slice is in the output too. With `only_forward`,
 * not those to a slice that starts before their source. */
GArray *weft_edge_list_flows (const WeftSliceEdge *self, const WeftOutput *out, WeftLaneFunc wants,
                              gboolean only_forward);
