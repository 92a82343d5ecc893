/* SPDX-License-Identifier: MIT */

#include "store/weft-arena.h"

#include "base/weft-error.h"
#include "base/weft-memory.h"
#include "base/weft-scratch.h"

#include <errno.h>
#include <fcntl.h>
#include <glib/gi18n.h>
#include <sys/mman.h>
#include <unistd.h>

#define MIB ((gsize) 1 << 20)
#define LARGEST_RESERVATION                                                                        \
  (G_MAXSIZE / 4 > 256 * 1024 * (guint64) MIB ? 256 * 1024 * MIB : 1024 * MIB)
#define BATCH_ROOM (32 * MIB)
#define GROWTH_STEP (16 * MIB)
#define ALIGNMENT 16
/* A small trace should not pay for clearing a huge page. */
#define HUGE_PAGES_FROM (2 * MIB)
#define PREFAULT_STEP (2 * MIB)
#define MOST_PREFAULTED_AHEAD (4 * MIB)
#define KEPT_MAPPED (256 * MIB)

/* Bytes of anonymous memory in all arenas together. */
static _Atomic gsize total_in_memory;

static gsize
round_up (gsize size, gsize step)
{
  return (size + step - 1) / step * step;
}

gboolean
weft_arena_init (WeftArena *self, GError **error)
{
  g_return_val_if_fail (self != NULL, FALSE);
  g_return_val_if_fail (error == NULL || *error == NULL, FALSE);

  /* Address space is free, except under `ulimit -v`. */
  for (gsize size = LARGEST_RESERVATION; size > BATCH_ROOM; size /= 2)
    {
      char *base = mmap (NULL, size, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);

      if (base != MAP_FAILED)
        {
          *self = (WeftArena){ base, size, .lock = PTHREAD_MUTEX_INITIALIZER };
          madvise (base + HUGE_PAGES_FROM, size - HUGE_PAGES_FROM, MADV_HUGEPAGE);
          return weft_arena_make_room (self, error);
        }
    }
  return weft_fail (error, WEFT_ERROR_LIMIT, _ ("There is not enough memory"));
}

void
weft_arena_clear (WeftArena *self)
{
  if (self->image != NULL)
    self->free_image (self->image);
  if (self->base != NULL)
    munmap (self->base, self->reserved);
  if (self->has_spilled)
    close (self->spill);

  g_assert (self->in_memory <= total_in_memory);
  total_in_memory -= self->in_memory;
  *self = (WeftArena){ 0 };
}

static gboolean
grow_in_memory (WeftArena *self, gsize more)
{
  if (mprotect (self->base + self->writable, more, PROT_READ | PROT_WRITE) != 0)
    return FALSE;
  self->in_memory += more;
  total_in_memory += more;
  return TRUE;
}

/* Allocates the disk space first: writing to a mapped page on a full disk raises SIGBUS. */
static gboolean
map_from_spill_file (WeftArena *self, gsize start, gsize size, GError **error)
{
  return ((errno = posix_fallocate (self->spill, (off_t) start, (off_t) size)) == 0
          && (start >= self->in_memory
              || pwrite (self->spill, self->base + start, size, (off_t) start) == (gssize) size)
          && mmap (self->base + start, size, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_FIXED,
                   self->spill, (off_t) start)
                 != MAP_FAILED)
         || weft_fail_errno (error,
                             _ ("The trace is too large for memory, and cannot go on the disk"));
}

static gboolean
grow_on_disk (WeftArena *self, gsize more, GError **error)
{
  if (!self->has_spilled && (self->spill = weft_open_unnamed_file (error)) < 0)
    return FALSE;
  self->has_spilled = TRUE;
  return map_from_spill_file (self, self->writable, more, error);
}

gboolean
weft_arena_is_moving_out (const WeftArena *self)
{
  return self->has_spilled && !self->has_many_writers && self->in_memory > GROWTH_STEP;
}

/* Moves a spilled arena's remaining memory to its file, to leave room for findings and tables. It
 * moves one step per call, so that cancellation stays quick. */
static gboolean
move_step_to_disk (WeftArena *self, GError **error)
{
  if (!weft_arena_is_moving_out (self))
    return TRUE;
  if (!map_from_spill_file (self, self->in_memory - GROWTH_STEP, GROWTH_STEP, error))
    return FALSE;
  self->in_memory -= GROWTH_STEP;
  total_in_memory -= GROWTH_STEP;
  return TRUE;
}

static gboolean
grow_locked (WeftArena *self, gsize size, GError **error)
{
  gsize more;

  if (size <= self->writable)
    return TRUE;
  size = round_up (size, GROWTH_STEP);
  more = size - self->writable;
  if (size > self->reserved)
    return weft_fail (error, WEFT_ERROR_LIMIT, _ ("There is not enough memory"));
  if ((self->has_spilled || total_in_memory + more > weft_get_memory_allowance ()
       || !grow_in_memory (self, more))
      && !grow_on_disk (self, more, error))
    return FALSE;
  self->writable = size;
  g_assert (self->has_spilled ? self->in_memory < size : self->in_memory == size);
  return TRUE;
}

static gboolean
grow_to (WeftArena *self, gsize size, GError **error)
{
  gboolean has_grown;

  if (G_LIKELY (size <= self->writable))
    return TRUE;
  pthread_mutex_lock (&self->lock);
  has_grown = grow_locked (self, size, error);
  pthread_mutex_unlock (&self->lock);
  return has_grown;
}

gboolean
weft_arena_make_room_for (WeftArena *self, gsize size, GError **error)
{
  return grow_to (self, self->used + size + ALIGNMENT, error);
}

/* Writing back a mapped page costs a TLB shootdown on every core that runs the program.
 * MADV_DONTNEED avoids that; the page stays in the file and faults back in when used. */
static void
unmap_older_pages (WeftArena *self)
{
  for (self->let_go = self->has_spilled ? MAX (self->let_go, self->in_memory) : 0;
       self->has_spilled && self->let_go + KEPT_MAPPED <= self->used; self->let_go += GROWTH_STEP)
    madvise (self->base + self->let_go, GROWTH_STEP, MADV_DONTNEED);
}

gboolean
weft_arena_make_room (WeftArena *self, GError **error)
{
  unmap_older_pages (self);
  /* Every column may start a chunk, and a chunk is at most a quarter of its column. */
  if (!grow_to (self, self->used + self->used / 4 + BATCH_ROOM, error)
      || !move_step_to_disk (self, error))
    return FALSE;

  atomic_store_explicit (&self->soon_used, self->used + MIN (self->used / 4, MOST_PREFAULTED_AHEAD),
                         memory_order_release);
  return TRUE;
}

void
weft_arena_prefault (WeftArena *self)
{
  gsize start = self->prefaulted;

  while (start + PREFAULT_STEP <= self->soon_used)
    if (atomic_compare_exchange_strong (&self->prefaulted, &start, start + PREFAULT_STEP))
      {
        madvise (self->base + start, PREFAULT_STEP, MADV_POPULATE_WRITE);
        start += PREFAULT_STEP;
      }
}

WeftOffset
weft_arena_alloc (WeftArena *self, gsize size)
{
  WeftOffset offset =
      atomic_fetch_add_explicit (&self->used, round_up (size, ALIGNMENT), memory_order_relaxed);

  if (!grow_to (self, (gsize) offset + size, NULL))
    g_error ("A batch outgrew the room that was made for it");
  return offset;
}

WeftOffset
weft_arena_alloc_from (WeftArena *self, guint list, gsize size)
{
  WeftOffset offset;

  pthread_mutex_lock (&self->lock);
  if ((offset = self->free_lists[list]) != 0)
    self->free_lists[list] = *(_Atomic WeftOffset *) weft_arena_at (self, offset);
  pthread_mutex_unlock (&self->lock);
  return offset != 0 ? offset : weft_arena_alloc (self, size);
}

void
weft_arena_recycle (WeftArena *self, guint list, WeftOffset offset)
{
  pthread_mutex_lock (&self->lock);
  atomic_store_explicit ((_Atomic WeftOffset *) weft_arena_at (self, offset),
                         self->free_lists[list], memory_order_release);
  self->free_lists[list] = offset;
  pthread_mutex_unlock (&self->lock);
}
