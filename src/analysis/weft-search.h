/* SPDX-License-Identifier: MIT */

/* Finding threads, slices and events by their text. Case does not matter.
 *
 * Any thread. Arguments are borrowed. */

#pragma once

#include "model/weft-span.h"

#include <gio/gio.h>

gboolean weft_text_matches (const char *utf8, const char *sought);

/* With `sign` in place of each run of digits, so that "worker-1" and "worker-12" are alike. The
 * caller frees it. */
char *weft_dup_with_numbers_as (const char *name, const char *sign);

/* Whether the event's name or text has `sought`. Reads the file; FALSE also on failure. */
gboolean weft_event_matches (const WeftTrace *trace, const WeftEvent *event, const char *sought,
                             GError **error);

/* The search stops at this many. */
#define WEFT_MAX_FOUND 1000000

/* Both add WeftSubject to `found`, which they keep in order: threads, and then the rest by time.
 * The event that begins a slice that was found is not found again. */
void weft_find_names (const WeftTrace *trace, const char *sought, GArray *found,
                      GCancellable *cancellable);
/* Looks from the time `from` to the end and then from the start, until `found` has `most`. */
gboolean weft_find_events (const WeftTrace *trace, const char *sought, gint64 from, guint most,
                           GArray *found, GCancellable *cancellable, GError **error);
