/* SPDX-License-Identifier: MIT */

#include "import/decode/weft-call-stack.h"

#include <glib/gi18n.h>

#define OPEN G_MAXINT64

static WeftCall *
get_call (const WeftLiveThread *thread, guint depth)
{
  return &g_array_index (thread->calls, WeftCall, depth);
}

void
weft_call_stack_drop_ended (WeftLiveThread *thread, WeftTrace *trace, gint64 time)
{
  for (; thread->call_depth > 0 && thread->call_depth <= WEFT_MAX_DEPTH; thread->call_depth--)
    {
      WeftCall *call = get_call (thread, thread->call_depth - 1);

      if (MIN (call->end, call->limit) > time)
        break;
      if (call->end == OPEN)
        weft_lane_writer_end (&call->lane, trace, call->end = call->limit, FALSE);
    }
}

static WeftCall *
add_level (WeftLiveThread *thread, WeftTrace *trace)
{
  guint depth = thread->call_depth++;

  if (thread->calls == NULL)
    thread->calls = g_array_new (FALSE, FALSE, sizeof (WeftCall));
  if (thread->calls->len == depth)
    g_array_append_vals (
        thread->calls,
        &(WeftCall){ depth == 0 ? weft_lane_writer_for_stack (trace, thread->id)
                                : weft_lane_writer_below (&get_call (thread, depth - 1)->lane,
                                                          trace, TRUE) },
        1);
  return get_call (thread, depth);
}

WeftSlicePoint
weft_call_stack_push (WeftLiveThread *thread, WeftScope *scope, WeftRange range,
                      WeftSliceLabel label)
{
  WeftCall *call;
  gint64 limit;

  weft_call_stack_drop_ended (thread, scope->trace, range.start);
  if (thread->call_depth >= WEFT_MAX_DEPTH)
    {
      /* The depth passes the limit, so that ends still pair up. */
      thread->call_depth += range.end == OPEN;
      weft_scope_report (scope, WEFT_PROBLEM_LIMIT, _ ("slices nested too deeply"));
      return WEFT_NO_SLICE;
    }

  /* One that outlasts the slice that it starts in cannot nest, and is set aside. */
  if (range.end != OPEN && thread->call_depth > 0
      && range.end > MIN (get_call (thread, thread->call_depth - 1)->end,
                          get_call (thread, thread->call_depth - 1)->limit))
    return weft_lane_set_add (
        weft_lane_set_get (scope, WEFT_LANE_CALL, WEFT_OWNER_THREAD, thread->id, 0), scope, range,
        label);

  limit = thread->call_depth > 0 ? get_call (thread, thread->call_depth - 1)->limit : OPEN;
  call = add_level (thread, scope->trace);
  call->limit = MIN (limit, range.end);
  weft_lane_writer_begin (&call->lane, scope->trace, range.start, label.name, label.details);
  call->start = weft_lane_writer_get_open (&call->lane);
  call->end = range.end;
  if (range.end != OPEN)
    {
      weft_lane_writer_end (&call->lane, scope->trace, range.end, TRUE);
      weft_trace_extend (scope->trace, range.end);
    }
  return call->start;
}

WeftItem *
weft_call_stack_find_open (const WeftLiveThread *thread, guint *depth)
{
  for (*depth = MIN (*depth, MIN (thread->call_depth, WEFT_MAX_DEPTH)); *depth > 0;)
    if (get_call (thread, --*depth)->end == OPEN)
      return get_call (thread, *depth)->lane.open;
  return NULL;
}

WeftSlicePoint
weft_call_stack_pop (WeftLiveThread *thread, WeftTrace *trace, gint64 time, gboolean exact)
{
  guint depth = thread->call_depth;
  WeftCall *call;

  if (depth > WEFT_MAX_DEPTH)
    {
      thread->call_depth--;
      return WEFT_NO_SLICE;
    }
  if (weft_call_stack_find_open (thread, &depth) == NULL)
    return WEFT_NO_SLICE;

  call = get_call (thread, depth);
  call->end = time = MAX (time, call->start.time);
  weft_lane_writer_end (&call->lane, trace, time, exact);
  if (depth + 1 == thread->call_depth)
    thread->call_depth--;
  return (WeftSlicePoint){ time, call->start.index, call->start.lane };
}

void
weft_call_stack_cut (WeftLiveThread *thread, WeftTrace *trace, gint64 time, guint depth)
{
  thread->call_depth = MIN (thread->call_depth, MAX (depth, WEFT_MAX_DEPTH));
  for (guint open = G_MAXUINT; weft_call_stack_find_open (thread, &open) != NULL && open >= depth;)
    weft_call_stack_pop (thread, trace, time, FALSE);
}

WeftSlicePoint
weft_call_stack_find_enclosing (const WeftLiveThread *thread, gint64 time)
{
  for (guint depth = MIN (thread->call_depth, WEFT_MAX_DEPTH); depth-- > 0;)
    if (get_call (thread, depth)->end >= time)
      return (WeftSlicePoint){ time, get_call (thread, depth)->start.index,
                               get_call (thread, depth)->start.lane };
  return WEFT_NO_SLICE;
}
