/* SPDX-License-Identifier: MIT */

/* A table by 64-bit hashes, for what is looked up for every sample. The values are in the table
 * itself, so a lookup misses the processor's cache once, where GHashTable's would three times.
 *
 * For one thread at a time. A pointer to a value is valid until the next is added. */

#pragma once

#include <glib.h>

typedef struct
{
  guint64 *slots; /* each an id, which is 0 if the slot is free, and then a value */
  gsize slot_words, value_size;
  gsize mask, n_used;
} WeftIdMap;

/* Hashes one more number. Each step is cheaper than weft_id_add(), so there is a last one. */
static inline guint64
weft_id_mix (guint64 id, guint64 number)
{
  id = (id ^ number) * G_GUINT64_CONSTANT (0xd6e8feb86659fd93);
  return id ^ id >> 32;
}

static inline guint64
weft_id_finish (guint64 id)
{
  return weft_id_mix (id, 1) | (guint64) 1 << 63;
}

static inline guint64
weft_id_of_pair (guint32 first, guint32 second)
{
  return weft_id_finish (weft_id_mix (1, (guint64) first << 32 | second));
}

WeftIdMap weft_id_map_new (gsize value_size);
/* `destroy` is for values that are pointers, and may be NULL. */
void weft_id_map_clear (WeftIdMap *self, GDestroyNotify destroy);
/* Copies the value, and gives the copy. The id must be new to it. */
gpointer weft_id_map_add (WeftIdMap *self, guint64 id, gconstpointer value);
/* Each value in turn, and then NULL. `position` starts at 0. */
gpointer weft_id_map_next (const WeftIdMap *self, gsize *position);

static inline guint64 *
weft_id_map_find_slot (const WeftIdMap *self, guint64 id)
{
  for (gsize i = id & self->mask;; i = (i + 1) & self->mask)
    {
      guint64 *slot = self->slots + i * self->slot_words;

      if (*slot == id || *slot == 0)
        return slot;
    }
}

static inline void
weft_id_map_prefetch (const WeftIdMap *self, guint64 id)
{
  const guint64 *slot = self->slots + (id & self->mask) * self->slot_words;

  __builtin_prefetch (slot);
  __builtin_prefetch (slot + self->slot_words);
}

/* NULL if it has none. */
static inline gpointer
weft_id_map_find (const WeftIdMap *self, guint64 id)
{
  guint64 *slot = weft_id_map_find_slot (self, id);

  return *slot != 0 ? slot + 1 : NULL;
}

/* For values that are pointers: the pointer itself. */
static inline gpointer
weft_id_map_get (const WeftIdMap *self, guint64 id)
{
  const gpointer *value = weft_id_map_find (self, id);

  return value != NULL ? *value : NULL;
}
