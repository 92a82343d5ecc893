/* SPDX-License-Identifier: MIT */

/* Progress on a terminal, and a clean stop on Ctrl+C.
 *
 * Main thread only. A meter borrows its label and its counter until it is stopped. */

#pragma once

#include <gio/gio.h>

#define WEFT_PROGRESS_DELAY (300 * G_TIME_SPAN_MILLISECOND)
#define WEFT_PROGRESS_INTERVAL (100 * G_TIME_SPAN_MILLISECOND)
#define WEFT_CLEAR_LINE "\r\033[K"

typedef struct _WeftMeter WeftMeter;

/* Shows the number on standard error until it is stopped. NULL if that is no terminal. */
WeftMeter *weft_meter_start (const char *label, const _Atomic int *permille);
void weft_meter_stop (WeftMeter *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (WeftMeter, weft_meter_stop)

/* As SIGHUP is under nohup. It should then stay so. */
gboolean weft_signal_is_ignored (int number);
/* From now on SIGINT and SIGTERM cancel the work, so that it can remove what it began. */
void weft_cancel_on_signals (GCancellable *cancellable);
