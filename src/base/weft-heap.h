/* SPDX-License-Identifier: MIT */

/* A binary heap that yields the earliest entry, and of equal times the lowest rank. It starts
 * zeroed, does not own the entries' data, and is for one thread at a time. */

#pragma once

#include <glib.h>

typedef struct
{
  gint64 time;
  guint64 rank;
  gpointer data;
} WeftHeapEntry;

typedef struct
{
  WeftHeapEntry *entries; /* the first is the earliest */
  gsize length;
  gsize capacity;
} WeftHeap;

void weft_heap_clear (WeftHeap *self);
void weft_heap_push (WeftHeap *self, WeftHeapEntry entry);
gpointer weft_heap_pop (WeftHeap *self);

static inline gboolean
weft_heap_entry_precedes (const WeftHeapEntry *a, const WeftHeapEntry *b)
{
  /* Branch-free, because the outcome cannot be predicted. */
  return (a->time < b->time) | ((a->time == b->time) & (a->rank < b->rank));
}

/* Changes the time of the first entry and sifts it down: cheaper than a pop and a push. */
static inline void
weft_heap_retime_first (WeftHeap *self, gint64 time)
{
  WeftHeapEntry moved = { time, self->entries[0].rank, self->entries[0].data };
  gsize hole = 0;

  for (gsize child = 1; child < self->length; child = hole * 2 + 1)
    {
      if (child + 1 < self->length)
        child += weft_heap_entry_precedes (&self->entries[child + 1], &self->entries[child]);
      if (!weft_heap_entry_precedes (&self->entries[child], &moved))
        break;
      self->entries[hole] = self->entries[child];
      hole = child;
    }
  self->entries[hole] = moved;
}
