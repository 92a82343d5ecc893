/* SPDX-License-Identifier: MIT */

/* Notes that go to somebody else: in a file of their own, or inside an excerpt of the trace.
 *
 * Any thread, but only one at a time for each WeftNotes. The caller frees what is returned. */

#pragma once

#include "notes/weft-notes.h"

/* The key of the line that has them, in an excerpt's description. */
#define WEFT_DESCRIBED_NOTES "notes"

/* Those that the trace's own file holds. NULL with no error if it holds none. */
WeftNotes *weft_trace_dup_included_notes (const WeftTrace *trace, GError **error);

/* A cut of a trace has another fingerprint. So this notes the times of a few events, by which any
 * part of the same recording is known. */
void weft_notes_add_landmarks (WeftNotes *self, const WeftTrace *trace);
/* Whether they were made on this trace, or on another part of its recording. */
gboolean weft_notes_belong_to (const WeftNotes *self, const WeftTrace *trace);
