/* SPDX-License-Identifier: MIT */

#include "export/weft-edges.h"

#include "base/weft-heap.h"

#define MAX_FLOWS_OF_SLICE 4096

typedef struct
{
  WeftLaneId id;
  WeftLane lane;
  WeftSpan span; /* the one that is open, or else the next */
  gboolean has_span;
} Level;

/* Lanes that nest, and how far they have been walked. */
typedef struct
{
  WeftSliceEdge next;
  guint n_open;
  guint n_levels;
  Level levels[];
} Stack;

struct _WeftEdges
{
  const WeftOutput *out;
  WeftHeap stacks;
};

static void
find_span (const WeftOutput *out, Level *level, guint64 index)
{
  do
    level->has_span = weft_span_get (out->trace, (WeftTrackId){ WEFT_TRACK_LANE, level->id },
                                     index++, &level->span)
                      && level->span.range.start <= out->range.end;
  while (level->has_span
         && (weft_span_is_space (&level->span)
             || !weft_range_overlaps (level->span.range, out->range)));
}

static gboolean
starts_within (const Level *inner, const Level *outer)
{
  return inner->has_span
         && (inner->span.range.start < outer->span.range.end
             || inner->span.range.end <= outer->span.range.end);
}

/* FALSE once the stack has no more. */
static gboolean
step (const WeftOutput *out, Stack *self)
{
  Level *inner = self->n_open < self->n_levels ? &self->levels[self->n_open] : NULL;
  gboolean starts = self->n_open == 0 ? self->levels[0].has_span
                                      : inner != NULL && starts_within (inner, inner - 1);
  gint64 earlier = self->next.time;
  Level *level;

  if (!starts && self->n_open == 0)
    return FALSE;

  level = &self->levels[starts ? self->n_open++ : --self->n_open];
  self->next =
      (WeftSliceEdge){ level->lane.kind == WEFT_LANE_COUNTER ? WEFT_COUNTER_CHANGES
                       : starts                              ? WEFT_SLICE_STARTS
                                                             : WEFT_SLICE_ENDS,
                       .span = level->span, .lane = level->lane, .stack = self->levels[0].id };
  self->next.span.range = weft_range_intersect (level->span.range, out->range);
  self->next.never_ends =
      level->span.index + 1 == weft_trace_view_lane (out->trace, level->id).length
      && level->span.range.end <= out->range.end;
  self->next.time = MAX (earlier, starts ? self->next.span.range.start : self->next.span.range.end);

  if (level->lane.kind == WEFT_LANE_COUNTER)
    self->n_open = 0;
  if (level->lane.kind == WEFT_LANE_COUNTER || !starts)
    find_span (out, level, level->span.index + 1);
  return TRUE;
}

static gboolean
is_wanted (const WeftSliceEdge *edge)
{
  return edge->type == WEFT_COUNTER_CHANGES ? edge->span.exact
                                            : edge->type == WEFT_SLICE_STARTS || !edge->never_ends;
}

static gboolean
advance (const WeftOutput *out, Stack *stack)
{
  while (step (out, stack))
    if (is_wanted (&stack->next))
      return TRUE;
  return FALSE;
}

static void
add_stack (WeftEdges *self, WeftLaneId id, gboolean *is_inner)
{
  const WeftTrace *trace = self->out->trace;
  guint n_levels = 0;
  Stack *stack;

  for (WeftLaneId lane = id; lane != WEFT_NO_LANE; lane = weft_trace_get_lane (trace, lane).deeper)
    n_levels++;
  stack = g_malloc0 (sizeof *stack + n_levels * sizeof (Level));

  for (WeftLaneId lane = id; lane != WEFT_NO_LANE; lane = weft_trace_get_lane (trace, lane).deeper)
    {
      Level *level = &stack->levels[stack->n_levels++];
      WeftTrackView view = weft_trace_view_lane (trace, lane);

      *level = (Level){ lane, weft_trace_get_lane (trace, lane) };
      find_span (self->out, level,
                 weft_range_iter (&view, self->out->range, WEFT_RESOLUTION_ITEMS).index);
      is_inner[lane] = TRUE;
    }

  /* A domain lists its kinds in the order of a job's stages, so at one time a flow's source is
   * first. */
  if (advance (self->out, stack))
    weft_heap_push (&self->stacks,
                    (WeftHeapEntry){ stack->next.time,
                                     (guint64) stack->levels[0].lane.kind << 32 | id, stack });
  else
    g_free (stack);
}

static gboolean
has_lane (const WeftOutput *out, WeftLaneId id, WeftLaneFunc wants)
{
  WeftLane lane = weft_trace_get_lane (out->trace, id);
  WeftFilter filter = *out->filter;

  /* CPUs and threads are each picked among their own lanes. */
  if (lane.owner_type != WEFT_OWNER_CPU)
    filter.cpus = NULL;
  else if (filter.cpus != NULL)
    filter = (WeftFilter){ filter.range, .cpus = filter.cpus };
  return (weft_filter_has_lane (&filter, out->trace, &lane)
          || (out->conversion->lanes != NULL
              && g_hash_table_contains (out->conversion->lanes, GUINT_TO_POINTER (id))))
         && !weft_lane_kind_has_flag (lane.kind, WEFT_SLICES_ARE_DERIVED)
         && wants (out->trace, &lane);
}

WeftEdges *
weft_edges_new (const WeftOutput *out, WeftLaneFunc wants)
{
  g_autofree gboolean *is_inner = NULL;
  WeftEdges *self;

  g_return_val_if_fail (out != NULL, NULL);
  g_return_val_if_fail (wants != NULL, NULL);

  is_inner = g_new0 (gboolean, weft_trace_count_lanes (out->trace));
  self = g_new0 (WeftEdges, 1);

  self->out = out;
  for (WeftLaneId id = 0; id < weft_trace_count_lanes (out->trace); id++)
    if (!is_inner[id] && has_lane (out, id, wants))
      add_stack (self, id, is_inner);
  return self;
}

void
weft_edges_free (WeftEdges *self)
{
  for (gsize i = 0; i < self->stacks.length; i++)
    g_free (self->stacks.entries[i].data);
  weft_heap_clear (&self->stacks);
  g_free (self);
}

gboolean
weft_edges_next (WeftEdges *self, WeftSliceEdge *edge)
{
  Stack *stack = self->stacks.length > 0 ? self->stacks.entries[0].data : NULL;

  if (stack == NULL)
    return FALSE;

  *edge = stack->next;
  if (advance (self->out, stack))
    weft_heap_retime_first (&self->stacks, stack->next.time);
  else
    g_free (weft_heap_pop (&self->stacks));
  return TRUE;
}

static gboolean
has_point (const WeftOutput *out, WeftSlicePoint point, WeftLaneFunc wants, WeftSpan *slice)
{
  return point.time >= out->range.start && point.time <= out->range.end
         && has_lane (out, point.lane, wants)
         && weft_span_get (out->trace, (WeftTrackId){ WEFT_TRACK_LANE, point.lane }, point.index,
                           slice)
         && weft_range_overlaps (slice->range, out->range);
}

GArray *
weft_edge_list_flows (const WeftSliceEdge *self, const WeftOutput *out, WeftLaneFunc wants,
                      gboolean only_forward)
{
  GArray *ends = weft_slice_list_flow_ends (out->trace, &self->span, MAX_FLOWS_OF_SLICE);

  if (ends->len == MAX_FLOWS_OF_SLICE)
    out->conversion->omissions |= WEFT_OMITS_MANY_FLOWS;

  for (guint i = ends->len; i-- > 0;)
    {
      const WeftFlowEnd *end = &g_array_index (ends, WeftFlowEnd, i);
      WeftSpan other;

      if (!has_point (out, end->there, wants, &other))
        g_array_remove_index (ends, i);
      else if (only_forward
               && WEFT_COMPARE (self->span.range.start, MAX (other.range.start, out->range.start))
                      == (end->is_source ? 1 : -1))
        {
          out->conversion->omissions |= WEFT_OMITS_BACKWARD_FLOWS;
          g_array_remove_index (ends, i);
        }
    }
  return ends;
}
