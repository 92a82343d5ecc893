/* SPDX-License-Identifier: MIT */

#include "base/weft-heap.h"

void
weft_heap_clear (WeftHeap *self)
{
  g_free (self->entries);
  *self = (WeftHeap){ 0 };
}

void
weft_heap_push (WeftHeap *self, WeftHeapEntry entry)
{
  gsize hole = self->length++;

  if (self->length > self->capacity)
    {
      self->capacity = self->length * 2;
      self->entries = g_renew (WeftHeapEntry, self->entries, self->capacity);
    }
  for (; hole > 0 && weft_heap_entry_precedes (&entry, &self->entries[(hole - 1) / 2]);
       hole = (hole - 1) / 2)
    self->entries[hole] = self->entries[(hole - 1) / 2];
  self->entries[hole] = entry;
}

gpointer
weft_heap_pop (WeftHeap *self)
{
  gpointer first = self->entries[0].data;

  self->entries[0] = self->entries[--self->length];
  weft_heap_retime_first (self, self->entries[0].time);
  return first;
}
