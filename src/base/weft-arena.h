/* SPDX-License-Identifier: MIT */

/* One stretch of address space that only grows. What lives in it refers to other parts by offset,
 * so its bytes mean the same wherever they are mapped. One thread writes; any may read. */

#pragma once

#include <glib.h>
#include <stdatomic.h>

#define WEFT_CACHE_LINE 64

typedef guint64 WeftOffset;

/* What is checked as one in a mapped image. It is whole pages on every kind of machine. */
#define WEFT_ARENA_BLOCK ((gsize) 64 << 10)

typedef struct _WeftImage WeftImage;

typedef struct
{
  char *base;
  gsize used;
  gsize writable;
  gsize reserved;
  _Atomic gsize soon_used;
  _Atomic gsize prefaulted;

  /* Past the program's allowance of memory, all but the start lies at the same offsets of a file.
   */
  gsize in_memory;
  gboolean has_spilled;
  int spill;
  gsize let_go; /* where the pages of the file that are kept mapped begin */

  /* Only if it is mapped from an image. */
  WeftImage *image;
  _Atomic guint8 *is_usable; /* for each block: it and the next have been checked */
} WeftArena;

gboolean weft_arena_init (WeftArena *self, GError **error);
void weft_arena_clear (WeftArena *self);

/* Secures the memory that one batch of appends can need, so that running out is an error
 * between batches and no append has to be checked. */
gboolean weft_arena_make_room (WeftArena *self, GError **error);

/* Likewise, for one allocation of any size. */
gboolean weft_arena_make_room_for (WeftArena *self, gsize size, GError **error);

/* Has the kernel clear the pages that the writer will need next. Any thread may call it, which
 * takes a fifth of the work off the one that writes. */
void weft_arena_prefault (WeftArena *self);
gboolean weft_arena_wants_prefault (const WeftArena *self);

/* Zeroed bytes that never move. */
WeftOffset weft_arena_alloc (WeftArena *self, gsize size);

void *weft_arena_check (const WeftArena *self, WeftOffset offset);

/* As many bytes as a block has may be read from there. */
static inline void *
weft_arena_at (const WeftArena *self, WeftOffset offset)
{
  if (G_UNLIKELY (self->is_usable != NULL)
      && (offset >= self->used || !self->is_usable[offset / WEFT_ARENA_BLOCK]))
    return weft_arena_check (self, offset);
  return self->base + offset;
}

/* For the writer, whose arena is never an image. */
static inline void *
weft_arena_own (const WeftArena *self, WeftOffset offset)
{
  return self->base + offset;
}
