/* SPDX-License-Identifier: MIT */

/* Finding threads, slices and events by their text. Case does not matter.
 *
 * Any thread. Arguments are borrowed. */

#pragma once

#include "model/weft-span.h"

#include <gio/gio.h>

gboolean weft_text_matches (const char *utf8, const char *sought);

/* `search` is words separated by commas, of which the thread, or the process, must match one: part
 * of a name, or an id. With no word, all match. */
gboolean weft_thread_matches (const WeftTrace *trace, WeftThreadId thread, const char *search);
gboolean weft_named_thread_matches (const WeftTrace *trace, WeftThreadId thread, const char *name,
                                    const char *search);
gboolean weft_process_matches (const WeftTrace *trace, WeftProcessId process,
                               const char *also_named, const char *search);

/* Whether the event's name or text has `sought`. Reads the file; FALSE also on failure. */
gboolean weft_event_matches (const WeftTrace *trace, const WeftEvent *event, const char *sought,
                             GError **error);

/* The search stops at this many. */
#define WEFT_MAX_FOUND 1000000

/* Both add WeftSubject to `found`, which they keep in order: threads, and then the rest by time.
 * The event that begins a slice that was found is not found again. */
void weft_find_names (const WeftTrace *trace, const char *sought, GArray *found,
                      GCancellable *cancellable);
gboolean weft_find_events (const WeftTrace *trace, const char *sought, GArray *found,
                           GCancellable *cancellable, GError **error);
