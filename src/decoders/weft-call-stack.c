/* SPDX-License-Identifier: MIT */

#include "decoders/weft-call-stack.h"

#include <glib/gi18n.h>

static WeftLaneWriter *
get_lane (const WeftLiveThread *thread, guint depth)
{
  return &g_array_index (thread->calls, WeftLaneWriter, depth);
}

void
weft_call_stack_push (WeftLiveThread *thread, WeftScope *scope, gint64 time, WeftString name,
                      WeftString args)
{
  /* The depth may pass the limit, so that ends still pair up. */
  guint depth = thread->call_depth++;

  if (depth >= WEFT_MAX_DEPTH)
    {
      weft_scope_report (scope, WEFT_PROBLEM_LIMIT, _ ("slices nested too deeply"));
      return;
    }

  if (thread->calls == NULL)
    thread->calls = g_array_new (FALSE, FALSE, sizeof (WeftLaneWriter));
  if (thread->calls->len == depth)
    {
      WeftLaneWriter lane =
          depth == 0
              ? weft_lane_writer (scope->trace, WEFT_LANE_CALL, WEFT_OWNER_THREAD, thread->id, 0)
              : weft_lane_writer_below (get_lane (thread, depth - 1), scope->trace, TRUE);

      g_array_append_val (thread->calls, lane);
    }
  weft_lane_writer_begin (get_lane (thread, depth), scope->trace, time, name, args);
}

void
weft_call_stack_pop (WeftLiveThread *thread, WeftTrace *trace, gint64 time, gboolean exact)
{
  if (thread->call_depth > 0 && --thread->call_depth < WEFT_MAX_DEPTH)
    weft_lane_writer_end (get_lane (thread, thread->call_depth), trace, time, exact);
}

void
weft_call_stack_cut (WeftLiveThread *thread, WeftTrace *trace, gint64 time, guint depth)
{
  while (thread->call_depth > depth)
    weft_call_stack_pop (thread, trace, time, FALSE);
}
