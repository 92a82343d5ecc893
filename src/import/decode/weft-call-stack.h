/* SPDX-License-Identifier: MIT */

/* The stack of nested slices in progress on one thread or task. A slice is either open, or was
 * recorded with its end.
 *
 * Only the thread that is decoding may call these. */

#pragma once

#include "import/decode/weft-lanes.h"

static inline guint
weft_call_stack_get_depth (const WeftLiveThread *thread)
{
  return thread->call_depth;
}

/* `range` ends at G_MAXINT64 for a slice that is to stay open. */
WeftSlicePoint weft_call_stack_push (WeftLiveThread *thread, WeftScope *scope, WeftRange range,
                                     WeftSliceLabel label);

/* Ends the innermost open slice. There may be none, if it began before the trace did. */
WeftSlicePoint weft_call_stack_pop (WeftLiveThread *thread, WeftTrace *trace, gint64 time,
                                    gboolean exact);

/* Takes off those that end by `time`. One that is still open ends, as not exact, with the slice
 * that it lies in. */
void weft_call_stack_drop_ended (WeftLiveThread *thread, WeftTrace *trace, gint64 time);

/* Ends, as not exact, all but the outermost `depth`. */
void weft_call_stack_cut (WeftLiveThread *thread, WeftTrace *trace, gint64 time, guint depth);

/* The innermost open slice, or NULL. `depth` is where the search starts, and gets its depth. */
WeftItem *weft_call_stack_find_open (const WeftLiveThread *thread, guint *depth);

/* The innermost slice that `time` lies in or ends. */
WeftSlicePoint weft_call_stack_find_enclosing (const WeftLiveThread *thread, gint64 time);
