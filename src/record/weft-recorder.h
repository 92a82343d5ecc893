/* SPDX-License-Identifier: MIT */

/* Makes one recording, in the background. It is used on the main thread, where it emits:
 *
 *   changed                         the state or a figure has changed; at least twice a second
 *   notice (const char *text)       something that did not end it, such as a missing event
 *   saved (GFile *, const char *)   a file is complete; the text is what was caught, or NULL
 */

#pragma once

#include "record/weft-record-error.h"
#include "record/weft-record-options.h"

typedef enum
{
  WEFT_RECORDER_CONNECTING,
  WEFT_RECORDER_RECORDING,
  WEFT_RECORDER_FINISHING,
  WEFT_RECORDER_DONE,
} WeftRecorderState;

#define WEFT_TYPE_RECORDER (weft_recorder_get_type ())
G_DECLARE_FINAL_TYPE (WeftRecorder, weft_recorder, WEFT, RECORDER, GObject)

/* Copies the options, which must have an output. */
WeftRecorder *weft_recorder_new (const WeftRecordOptions *options);

/* Once only. All signals come before `callback`. A failure may follow a "saved", as when the
 * connection is lost. A stop before the start gives G_IO_ERROR_CANCELLED. */
void weft_recorder_run_async (WeftRecorder *self, GAsyncReadyCallback callback, gpointer data);
gboolean weft_recorder_run_finish (WeftRecorder *self, GAsyncResult *result, GError **error);

/* A second one, some seconds later, does not wait for the rest of the events. */
void weft_recorder_stop (WeftRecorder *self);
/* Saves what a flight recorder holds to a numbered file, and goes on. */
void weft_recorder_save (WeftRecorder *self);

WeftRecorderState weft_recorder_get_state (WeftRecorder *self);
/* In nanoseconds. */
gint64 weft_recorder_get_elapsed (WeftRecorder *self);
/* Each is -1 if the target does not tell. */
gint64 weft_recorder_get_size (WeftRecorder *self);
gint64 weft_recorder_get_lost_events (WeftRecorder *self);
/* "0:12 · 3.4 MB · no events lost". The caller frees it. */
char *weft_recorder_dup_status (WeftRecorder *self);

/* What the options' target offers as events, sorted. It blocks, so call it on another thread. */
GStrv weft_list_target_events (const WeftRecordOptions *options, GCancellable *cancellable,
                               GError **error);
