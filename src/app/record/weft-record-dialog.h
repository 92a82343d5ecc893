/* SPDX-License-Identifier: MIT */

/* Asks what to record, and remembers the answer.
 *
 * "chosen" (const WeftRecordOptions *) is emitted as it closes, with options that are sound and
 * have an output.
 *
 * Main thread only. */

#pragma once

#include <adwaita.h>

#define WEFT_TYPE_RECORD_DIALOG (weft_record_dialog_get_type ())
G_DECLARE_FINAL_TYPE (WeftRecordDialog, weft_record_dialog, WEFT, RECORD_DIALOG, AdwWindow)

WeftRecordDialog *weft_record_dialog_new (GtkWindow *parent);
