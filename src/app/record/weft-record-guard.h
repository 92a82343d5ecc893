/* SPDX-License-Identifier: MIT */

/* Keeps Weft alive until a recording is saved: past its last window, a logout, and a signal that
 * would end it.
 *
 * Main thread only. Arguments are borrowed. */

#pragma once

#include "record/weft-recorder.h"

#include <gtk/gtk.h>

typedef struct _WeftRecordGuard WeftRecordGuard;

/* A signal stops the recorder, and takes its course when the guard is freed. */
WeftRecordGuard *weft_record_guard_new (GtkWindow *window, WeftRecorder *recorder);
void weft_record_guard_free (WeftRecordGuard *self);
