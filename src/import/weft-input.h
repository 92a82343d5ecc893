/* SPDX-License-Identifier: MIT */

/* Finds the trace inside a file, by content alone, through any layers of compression and archives.
 * These block. An input starts zeroed, is for one thread at a time, and must be cleared even if
 * opening fails. */

#pragma once

#include "import/weft-format.h"

gboolean weft_input_open (WeftInput *self, GFile *file, const WeftReadOptions *options,
                          GCancellable *cancellable, GError **error);
/* Says which of an archive's files was read, and which other traces were not. NULL if there are
 * none. It reads the rest of the archive. */
char *weft_input_dup_skipped_files (const WeftInput *self);
void weft_input_clear (WeftInput *self);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (WeftInput, weft_input_clear)
