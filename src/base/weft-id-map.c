/* SPDX-License-Identifier: MIT */

#include "base/weft-id-map.h"

#include <string.h>

#define FIRST_SIZE 256

static WeftIdMap
make (gsize value_size, gsize n_slots)
{
  gsize slot_words = 1 + (value_size + sizeof (guint64) - 1) / sizeof (guint64);

  return (WeftIdMap){ g_new0 (guint64, n_slots * slot_words), slot_words, value_size, n_slots - 1 };
}

WeftIdMap
weft_id_map_new (gsize value_size)
{
  return make (value_size, FIRST_SIZE);
}

gpointer
weft_id_map_next (const WeftIdMap *self, gsize *position)
{
  while (*position <= self->mask)
    {
      guint64 *slot = self->slots + (*position)++ * self->slot_words;

      if (*slot != 0)
        return slot + 1;
    }
  return NULL;
}

void
weft_id_map_clear (WeftIdMap *self, GDestroyNotify destroy)
{
  gsize position = 0;

  for (gpointer *value; destroy != NULL && (value = weft_id_map_next (self, &position)) != NULL;)
    destroy (*value);
  g_clear_pointer (&self->slots, g_free);
}

static gpointer
put (WeftIdMap *self, guint64 id, gconstpointer value)
{
  guint64 *slot = weft_id_map_find_slot (self, id);

  self->n_used++;
  *slot = id;
  return memcpy (slot + 1, value, self->value_size);
}

static void
grow (WeftIdMap *self)
{
  WeftIdMap larger = make (self->value_size, 2 * (self->mask + 1));
  gsize position = 0;

  for (const guint64 *value; (value = weft_id_map_next (self, &position)) != NULL;)
    put (&larger, value[-1], value);
  g_free (self->slots);
  *self = larger;
}

gpointer
weft_id_map_add (WeftIdMap *self, guint64 id, gconstpointer value)
{
  if (self->n_used > self->mask / 2)
    grow (self);
  return put (self, id, value);
}
