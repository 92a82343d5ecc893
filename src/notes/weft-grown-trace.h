/* SPDX-License-Identifier: MIT */

/* Notes on a recording that has grown since. Its fingerprint is then another, so Weft also keeps an
 * index from the first events of a trace to its notes. All of these may block. */

#pragma once

#include "model/weft-trace.h"

/* The trace's own fingerprint if it has notes. Else that of the longest start of it that has. */
char *weft_dup_fingerprint_with_notes (const WeftTrace *trace);

/* If the trace has notes, lets them be found when it has grown. If only a start of it has, makes
 * those its own. Notes that cannot be written are reported where they are used. */
void weft_keep_notes_with_trace (const WeftTrace *trace);
