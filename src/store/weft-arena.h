/* SPDX-License-Identifier: MIT */

/* One stretch of address space that only grows. What lives in it refers to other parts by offset,
 * so its bytes mean the same wherever they are mapped. Any thread may allocate, and any may read.
 */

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
  /* Every read takes `base`, and should not lose its cache line to each allocation. */
  char padding[WEFT_CACHE_LINE];
  _Atomic gsize used;
  _Atomic gsize writable;
  gboolean has_many_writers; /* so its pages may not be moved */
  pthread_mutex_t lock;      /* for growing, and for the lists */
  WeftOffset free_lists[WEFT_N_FREE_LISTS];
  _Atomic gsize soon_used;
  _Atomic gsize prefaulted;

  /* Past the program's allowance of memory, all but the start lies at the same offsets of a file.
   */
  gsize in_memory;
  _Atomic gboolean has_spilled;
  int spill;
  gsize let_go; /* where the pages of the file that are kept mapped begin */

  WeftImage *image; /* only if it is mapped from one */
  void (*free_image) (WeftImage *image);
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

/* Zeroed bytes that never move. */
WeftOffset weft_arena_alloc (WeftArena *self, gsize size);

/* For what is needed only for a while. All that is on one list has one size. Bytes that are used
 * again are not zeroed, and are only ever written atomically, since they may still be read. */
WeftOffset weft_arena_alloc_from (WeftArena *self, guint list, gsize size);
void weft_arena_recycle (WeftArena *self, guint list, WeftOffset offset);

/* Whether it has spilled, and weft_arena_make_room() would still move pages out of memory. */
gboolean weft_arena_is_moving_out (const WeftArena *self);

static inline void *
weft_arena_at (const WeftArena *self, WeftOffset offset)
{
  return self->base + offset;
}
