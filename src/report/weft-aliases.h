/* SPDX-License-Identifier: MIT */

/* The names of a trace's threads and processes, and what each is called in a shared file.
 *
 * It never changes, so threads may share it. The caller frees what "dup" returns. */

#pragma once

#include "model/weft-trace.h"

typedef struct _WeftAliases WeftAliases;

/* Replaces every name but those of the processes of `involved`, which is a set of WeftThreadId,
 * those in `kept`, and the kernel's own. If `involved` is NULL, it replaces none. `kept` may be. */
WeftAliases *weft_aliases_new (const WeftTrace *trace, GHashTable *involved,
                               const char *const *kept);
/* It knows no name, and so costs nothing to make. */
WeftAliases *weft_aliases_new_empty (void);
WeftAliases *weft_aliases_ref (WeftAliases *self);
void weft_aliases_unref (WeftAliases *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (WeftAliases, weft_aliases_unref)

/* How many names it replaces. */
guint weft_aliases_count (const WeftAliases *self);
/* Whether the field has the name of a thread that the trace does not know. */
gboolean weft_aliases_miss_name (const WeftAliases *self, const WeftField *field);

/* Appends `text` with its names replaced. Returns whether any was. */
gboolean weft_aliases_append (const WeftAliases *self, WeftText text, GString *out);
/* NULL for NULL. */
char *weft_aliases_dup_text (const WeftAliases *self, const char *text);

/* Calls `func` with each name in `text` that is not replaced. */
void weft_aliases_find_kept (const WeftAliases *self, WeftText text,
                             void (*func) (const char *name, gpointer data), gpointer data);
