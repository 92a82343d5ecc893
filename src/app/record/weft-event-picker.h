/* SPDX-License-Identifier: MIT */

/* A page that lists a target's events, with a search and a check for each.
 *
 * "changed" is emitted when the user picks or drops one, and "failed" (const GError *) when the
 * target gives no list.
 *
 * Main thread only. Arguments are borrowed. */

#pragma once

#include "record/weft-record-options.h"

#include <adwaita.h>

#define WEFT_TYPE_EVENT_PICKER (weft_event_picker_get_type ())
G_DECLARE_FINAL_TYPE (WeftEventPicker, weft_event_picker, WEFT, EVENT_PICKER, AdwBin)

/* Asks the target, and stops asking when the page is hidden. */
void weft_event_picker_load (WeftEventPicker *self, const WeftRecordOptions *target,
                             const char *const *picked);
/* Sorted. The caller frees it. */
GStrv weft_event_picker_dup_picked (WeftEventPicker *self);
