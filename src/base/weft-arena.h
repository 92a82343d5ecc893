/* SPDX-License-Identifier: MIT */

/* One stretch of address space that only grows. What lives in it refers to other parts by offset,
 * so its bytes mean the same wherever they are mapped. One thread writes; any may read. */

#pragma once

#include <glib.h>
#include <stdatomic.h>

#define WEFT_CACHE_LINE 64

typedef guint64 WeftOffset;

typedef struct
{
  char *base;
  gsize used;
  gsize writable;
  gsize reserved;
  _Atomic gsize soon_used;
  _Atomic gsize prefaulted;
} WeftArena;

gboolean weft_arena_init (WeftArena *self, GError **error);
void weft_arena_clear (WeftArena *self);

/* Secures the memory that one batch of appends can need, so that running out is an error
 * between batches and no append has to be checked. */
gboolean weft_arena_make_room (WeftArena *self, GError **error);

/* Has the kernel clear the pages that the writer will need next. Any thread may call it, which
 * takes a fifth of the work off the one that writes. */
void weft_arena_prefault (WeftArena *self);
gboolean weft_arena_wants_prefault (const WeftArena *self);

/* Zeroed bytes that never move. */
WeftOffset weft_arena_alloc (WeftArena *self, gsize size);

static inline void *
weft_arena_at (const WeftArena *self, WeftOffset offset)
{
  return self->base + offset;
}
