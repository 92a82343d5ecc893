/* SPDX-License-Identifier: MIT */

/* The lines of kallsyms that a recording needs. The whole list would add megabytes, and disclose
 * more of the kernel. For one thread at a time. */

#pragma once

#include "base/weft-text.h"

typedef struct _WeftUsedSymbols WeftUsedSymbols;

/* NULL if the kernel hides its addresses. */
WeftUsedSymbols *weft_used_symbols_new (WeftText kallsyms);
void weft_used_symbols_free (WeftUsedSymbols *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (WeftUsedSymbols, weft_used_symbols_free)

/* The name of the function that it points into; empty if it points into none. */
WeftText weft_used_symbols_find (const WeftUsedSymbols *self, guint64 address);
/* Takes every word that points into the kernel's code for an address. */
void weft_used_symbols_scan (WeftUsedSymbols *self, WeftText pages, guint long_size,
                             gboolean big_endian);
void weft_used_symbols_append (const WeftUsedSymbols *self, GString *out);
