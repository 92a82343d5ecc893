/* SPDX-License-Identifier: MIT */

/* A DTrace log names processes, but its switches give only tids. This joins the two, and keeps the
 * names that each process had.
 *
 * It is for one thread at a time. */

#pragma once

#include "import/weft-batch.h"

typedef struct _WeftDtraceNames WeftDtraceNames;

WeftDtraceNames *weft_dtrace_names_new (void);
void weft_dtrace_names_free (WeftDtraceNames *self);

/* Sees each record, in the order of their times, and gives the idle threads tid 0. */
void weft_dtrace_names_learn (WeftDtraceNames *self, WeftRecord *record);

/* Lists every thread and process in the batch, whose texts then live as long as `self`. */
void weft_dtrace_names_list (WeftDtraceNames *self, WeftBatch *batch);
