/* SPDX-License-Identifier: MIT */

/* How busy the CPUs were, and with whom. Any thread may call these. */

#pragma once

#include "model/weft-trace.h"

typedef struct
{
  double busy; /* the share of all the CPUs' time in which threads ran */
  /* The pool that ran most, by its busiest thread. WEFT_NO_THREAD if none ran. */
  WeftThreadId top;
  guint n_peers;    /* how many of its threads ran */
  double top_share; /* of the busy time */
} WeftLoad;

/* It visits every thread. */
WeftLoad weft_trace_measure_load (const WeftTrace *trace, WeftRange range);

/* Whether they are one thread, or threads of a pool: their names differ only in their numbers. */
gboolean weft_threads_are_peers (const WeftTrace *trace, WeftThreadId a, WeftThreadId b);
