/* SPDX-License-Identifier: MIT */

/* Main thread only. The caller owns what "new" returns. */

#pragma once

#include <gio/gio.h>

/* Notices that a file is no longer the one that was there when the watch began, and emits
 * "changed" once for each new state of it. */

#define WEFT_TYPE_FILE_WATCH (weft_file_watch_get_type ())

G_DECLARE_FINAL_TYPE (WeftFileWatch, weft_file_watch, WEFT, FILE_WATCH, GObject)

WeftFileWatch *weft_file_watch_new (GFile *file);
/* Checks now, in the background. File monitors get no events through the document portal. */
void weft_file_watch_check (WeftFileWatch *self);
