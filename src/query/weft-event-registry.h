/* SPDX-License-Identifier: MIT */

/* Aliases for tables of events. A table's `name` is what the user asks for, and its `word` is
 * the event's name in the trace. An event that is not registered is a table under its own name.
 *
 * Any thread, but only one at a time for each registry. It borrows its tables. The caller frees
 * what "new" and "dup" return. */

#pragma once

#include <glib.h>

typedef struct
{
  const char *name;
  const char *word;
  const char *split; /* the field that its counters are usually split by; may be NULL */
} WeftEventTable;

typedef struct _WeftEventRegistry WeftEventRegistry;

/* With the built-in tables. */
WeftEventRegistry *weft_event_registry_new (void);
void weft_event_registry_free (WeftEventRegistry *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (WeftEventRegistry, weft_event_registry_free)

/* Fails, naming both tables, if another has its name or its word. `table` must outlive the
 * registry. */
gboolean weft_event_registry_add (WeftEventRegistry *self, const WeftEventTable *table,
                                  GError **error);
/* By name or by word, with or without the colon. NULL if it is not registered. */
const WeftEventTable *weft_event_registry_find (const WeftEventRegistry *self, const char *asked);
/* What the trace prints for the table that is asked for, registered or not. */
char *weft_event_registry_dup_word (const WeftEventRegistry *self, const char *asked);
