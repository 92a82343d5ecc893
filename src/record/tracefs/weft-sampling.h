/* SPDX-License-Identifier: MIT */

/* A recording's CPU samples and user stacks, which it adds to the capture as two more buffers. For
 * one thread at a time. Where there is an `error`, it may be set already, and then stays. */

#pragma once

#include "record/tracefs/weft-capture.h"

typedef struct _WeftSampling WeftSampling;

/* `capture` must outlive it, and have its formats. `by_ticks` is for "sampling ticks". */
WeftSampling *weft_sampling_new (WeftCapture *capture, gboolean by_ticks);
void weft_sampling_free (WeftSampling *self);

/* Each takes the reply of that name. */
void weft_sampling_add_maps (WeftSampling *self, gint32 pid, WeftText maps);
void weft_sampling_add_pages (WeftSampling *self, guint buffer, guint cpu, WeftText pages,
                              GError **error);
void weft_sampling_add_clocks (WeftSampling *self, gint64 perf_time, gint64 trace_time,
                               GError **error);

/* Gives the capture all that is ready. With `is_synced`, no earlier event is still to come. */
void weft_sampling_flush (WeftSampling *self, gboolean is_synced, GError **error);
guint64 weft_sampling_count_lost (const WeftSampling *self);
/* The text of WEFT_DAT_PROFILE. See weft_binary_table_append(). */
char *weft_sampling_dup_option (WeftSampling *self, gboolean is_local, GCancellable *cancellable);
