/* SPDX-License-Identifier: MIT */

/* A recording's notices and catches, the newest first. It is hidden while empty.
 *
 * Main thread only. Arguments are borrowed, and are plain text. */

#pragma once

#include <adwaita.h>

#define WEFT_TYPE_RECORD_LOG (weft_record_log_get_type ())
G_DECLARE_FINAL_TYPE (WeftRecordLog, weft_record_log, WEFT, RECORD_LOG, AdwBin)

void weft_record_log_add_notice (WeftRecordLog *self, const char *text);
/* Its row opens the file. `caught` is NULL if the user asked for it. */
void weft_record_log_add_catch (WeftRecordLog *self, GFile *file, const char *caught);
void weft_record_log_clear (WeftRecordLog *self);
