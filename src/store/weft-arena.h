/* SPDX-License-Identifier: MIT */

/* A bump allocator over one reserved range of address space. Data in it refers to other data by
 * offset, so it stays valid when mapped at another address. Any thread may allocate or read.
 *
 * The arena owns all that is allocated in it, until weft_arena_clear(). One thread at a time may
 * call weft_arena_make_room(). */

#pragma once

#include <glib.h>
#include <pthread.h>
#include <stdatomic.h>

#define WEFT_CACHE_LINE 64

#define WEFT_N_FREE_LISTS 16

typedef guint64 WeftOffset;

typedef struct _WeftImage WeftImage;

typedef struct
{
  char *base;
  gsize reserved;
  /* Avoids false sharing between `base`, which every read uses, and the counters below. */
  char padding[WEFT_CACHE_LINE];
  _Atomic gsize used;
  _Atomic gsize writable;
  gboolean has_many_writers; /* so its pages may not be moved */
  pthread_mutex_t lock;      /* for growing, and for the lists */
  WeftOffset free_lists[WEFT_N_FREE_LISTS];
  _Atomic gsize soon_used;
  _Atomic gsize prefaulted;

  /* Past the memory allowance the arena spills to a file: all but the first `in_memory` bytes are
   * mapped from the same offsets of `spill`. */
  gsize in_memory;
  _Atomic gboolean has_spilled;
  int spill;
  gsize let_go; /* where the pages of the file that are kept mapped begin */

  WeftImage *image; /* only if it is mapped from one */
  void (*free_image) (WeftImage *image);
} WeftArena;

gboolean weft_arena_init (WeftArena *self, GError **error);
void weft_arena_clear (WeftArena *self);

/* Reserves the memory that one batch of appends can need. Running out is then reported between
 * batches, and single appends cannot fail. */
gboolean weft_arena_make_room (WeftArena *self, GError **error);

/* Likewise, for one allocation of any size. */
gboolean weft_arena_make_room_for (WeftArena *self, gsize size, GError **error);

/* Prefaults the pages that the writer needs next. Any thread may call it, which saves the writer a
 * fifth of its work. */
void weft_arena_prefault (WeftArena *self);

/* Zeroed bytes that never move. */
WeftOffset weft_arena_alloc (WeftArena *self, gsize size);

/* Allocates from a free list, for short-lived data. All items of one list have the same size.
 * Reused bytes are not zeroed, and must be written atomically because a reader may still see
 * them. */
WeftOffset weft_arena_alloc_from (WeftArena *self, guint list, gsize size);
void weft_arena_recycle (WeftArena *self, guint list, WeftOffset offset);

/* Whether it has spilled, and weft_arena_make_room() would still move pages out of memory. */
gboolean weft_arena_is_moving_out (const WeftArena *self);

static inline void *
weft_arena_at (const WeftArena *self, WeftOffset offset)
{
  return self->base + offset;
}
