/* SPDX-License-Identifier: MIT */

/* The helper's records of perf, as call chains on the trace's clock. It follows each process's
 * maps, so that a user's frame is a binary and an offset. For one thread at a time. */

#pragma once

#include "record/tracefs/weft-binary-table.h"
#include "record/tracefs/weft-chain-pages.h"

typedef struct _WeftPerfStream WeftPerfStream;

/* Called in order of time. */
typedef void (*WeftChainFunc) (const WeftChain *chain, gpointer data);

/* It borrows `kernel` and `binaries`. */
WeftPerfStream *weft_perf_stream_new (const WeftKernel *kernel, WeftBinaryTable *binaries);
void weft_perf_stream_free (WeftPerfStream *self);

/* Each takes the reply of that name. */
void weft_perf_stream_add_maps (WeftPerfStream *self, gint32 pid, WeftText maps);
void weft_perf_stream_add_pages (WeftPerfStream *self, guint stream, guint cpu, WeftText pages);
/* Gives the chains up to that moment. */
void weft_perf_stream_add_clocks (WeftPerfStream *self, gint64 perf_time, gint64 trace_time,
                                  WeftChainFunc func, gpointer data);

guint64 weft_perf_stream_count_lost (const WeftPerfStream *self);
