/* SPDX-License-Identifier: MIT */

/* A window's recording: how it goes, its notices and its catches. It is hidden until there is one.
 *
 * It opens files with the action "win.open-recent".
 *
 * Main thread only. Getters return what the widget owns. */

#pragma once

#include <adwaita.h>

#define WEFT_TYPE_RECORD_BAR (weft_record_bar_get_type ())
G_DECLARE_FINAL_TYPE (WeftRecordBar, weft_record_bar, WEFT, RECORD_BAR, AdwBin)

/* For the window to offer as "record". */
GActionGroup *weft_record_bar_get_actions (WeftRecordBar *self);
/* While it records, asks the user and returns TRUE. If they agree, it closes the window once the
 * recording is saved. */
gboolean weft_record_bar_blocks_close (WeftRecordBar *self);
