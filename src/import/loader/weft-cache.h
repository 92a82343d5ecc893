/* SPDX-License-Identifier: MIT */

/* Traces that were slow to load are kept in the user's cache folder, and mapped back. These block,
 * and may be called on any thread. The caller unrefs the trace and frees the entry. */

#pragma once

#include "import/loader/weft-loader.h"

typedef struct
{
  gint64 slow_load; /* in microseconds; a quicker load is not worth its space */
  guint64 capacity; /* in bytes */
} WeftCacheRules;

#define WEFT_CACHE_RULES ((WeftCacheRules){ 300 * G_TIME_SPAN_MILLISECOND, (guint64) 16 << 30 })

/* A trace that is still to be written. */
typedef struct _WeftCacheEntry WeftCacheEntry;

/* As weft_load(). Sets `entry` if the trace was not in the cache, and should be. */
WeftTrace *weft_cache_load (GFile *file, const WeftLoadOptions *options, WeftCacheRules rules,
                            WeftCacheEntry **entry, GCancellable *cancellable, GError **error);

/* Blocks. The oldest entries make room for it. Others see all of it or nothing. */
gboolean weft_cache_entry_write (WeftCacheEntry *self, GError **error);
void weft_cache_entry_free (WeftCacheEntry *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (WeftCacheEntry, weft_cache_entry_free)

/* Deletes the oldest entries until `size` bytes are left at most, and returns how many are. */
guint64 weft_cache_trim (guint64 size);
