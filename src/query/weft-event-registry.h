/* SPDX-License-Identifier: MIT */

/* The event tables that are known by name. A table has a name, by which people ask for it, and a
 * word, which the trace prints. Any other word is a table of its own name. */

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
