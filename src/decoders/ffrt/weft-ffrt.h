/* SPDX-License-Identifier: MIT */

/* Recovers FFRT tasks from the marks of their runtime. docs/tasks.md has the rules. */

#pragma once

#include "decoders/weft-decoder.h"
#include "model/weft-task-mark.h"

typedef struct _WeftFfrt WeftFfrt;

WeftFfrt *weft_ffrt_new (WeftScope *scope);
void weft_ffrt_free (WeftFfrt *self);

/* Sees each mark of `scope->writer`. TRUE if the mark is a task's, and so not the thread's. */
gboolean weft_ffrt_take_mark (WeftFfrt *self, WeftScope *scope, const WeftMark *mark,
                              gboolean is_exact);

/* The task that the thread carries, or else the thread. */
WeftLiveThread *weft_ffrt_get_actor (WeftFfrt *self, WeftLiveThread *thread);

void weft_ffrt_finish (WeftFfrt *self, WeftScope *scope);
