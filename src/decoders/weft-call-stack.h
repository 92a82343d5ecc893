/* SPDX-License-Identifier: MIT */

/* The slices that are open on one thread or task, each inside the one before. */

#pragma once

#include "decoders/weft-decoder.h"

static inline guint
weft_call_stack_get_depth (const WeftLiveThread *thread)
{
  return thread->call_depth;
}

void weft_call_stack_push (WeftLiveThread *thread, WeftScope *scope, gint64 time, WeftString name,
                           WeftString args);

/* With nothing open it does nothing: that slice began before the trace did. */
void weft_call_stack_pop (WeftLiveThread *thread, WeftTrace *trace, gint64 time, gboolean exact);

/* Ends, as not exact, all but the outermost `depth`. */
void weft_call_stack_cut (WeftLiveThread *thread, WeftTrace *trace, gint64 time, guint depth);
