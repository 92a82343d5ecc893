/* SPDX-License-Identifier: MIT */

/* Other viewers need a positive id for every thread, process and track. Those that have none, or
 * share theirs, are given one that nothing in the trace has.
 *
 * For the thread that runs the export. The caller frees what "new" returns, before the output
 * and its trace. */

#pragma once

#include "model/weft-lane.h"

typedef struct _WeftIds WeftIds;

WeftIds *weft_ids_new (const WeftTrace *trace);
void weft_ids_free (WeftIds *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (WeftIds, weft_ids_free)

/* `wanted` if that is positive and unused. */
gint32 weft_ids_take (WeftIds *self, gint32 wanted);

/* 0 for idle and for no thread. */
gint32 weft_ids_get_tid (WeftIds *self, WeftThreadId thread);

/* Also for no process. */
gint32 weft_ids_get_pid (WeftIds *self, WeftProcessId process);

/* A thread whose process is not known is a process of its own. */
gint32 weft_ids_get_thread_pid (WeftIds *self, WeftThreadId thread);
