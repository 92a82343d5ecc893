/* SPDX-License-Identifier: MIT */

/* Each distinct string once, in an arena, as valid UTF-8. The arena owns the strings, and any
 * thread may read them. A pool borrows its arena and its column, and is for one thread at a
 * time. */

#pragma once

#include "base/weft-text.h"
#include "store/weft-column.h"

/* Counts from 1; 0 is no string. */
typedef guint32 WeftString;

/* The writer's index over a column of strings. It is not needed for reading. */
typedef struct _WeftStringPool WeftStringPool;

WeftStringPool *weft_string_pool_new (WeftArena *arena, WeftColumn *strings);
void weft_string_pool_free (WeftStringPool *self);
WeftString weft_string_pool_intern (WeftStringPool *self, WeftText text);

/* How many of the texts that it was given were not UTF-8. */
guint64 weft_string_pool_count_repairs (const WeftStringPool *self);

/* NULL for no string. */
const char *weft_string_get (const WeftArena *arena, const WeftColumn *strings, WeftString string);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (WeftStringPool, weft_string_pool_free)
