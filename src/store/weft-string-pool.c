/* SPDX-License-Identifier: MIT */

#include "store/weft-string-pool.h"

#define FIRST_CAPACITY 256

typedef struct
{
  const char *text;
  guint32 hash;
  WeftString string;
} Slot;

/* An open-addressed table: GHashTable would need a terminated copy of every key it is asked for. */
struct _WeftStringPool
{
  WeftArena *arena;
  WeftColumn *strings;
  Slot *slots;
  gsize capacity;
  guint64 n_repairs;
};

WeftStringPool *
weft_string_pool_new (WeftArena *arena, WeftColumn *strings)
{
  WeftStringPool *self;

  g_return_val_if_fail (arena != NULL, NULL);
  g_return_val_if_fail (strings != NULL, NULL);

  self = g_new (WeftStringPool, 1);
  *self = (WeftStringPool){ arena, strings, g_new0 (Slot, FIRST_CAPACITY), FIRST_CAPACITY };
  return self;
}

void
weft_string_pool_free (WeftStringPool *self)
{
  g_free (self->slots);
  g_free (self);
}

static Slot *
find_slot (const WeftStringPool *self, WeftText text, guint32 hash)
{
  for (gsize i = hash;; i++)
    {
      Slot *slot = &self->slots[i & (self->capacity - 1)];

      if (slot->text == NULL || (slot->hash == hash && weft_text_is (text, slot->text)))
        return slot;
    }
}

static void
grow (WeftStringPool *self)
{
  g_autofree Slot *old = self->slots;
  gsize old_capacity = self->capacity;

  self->capacity *= 2;
  self->slots = g_new0 (Slot, self->capacity);
  for (gsize i = 0; i < old_capacity; i++)
    if (old[i].text != NULL)
      {
        /* The entries are distinct, so their texts need not be compared. */
        gsize place = old[i].hash;

        while (self->slots[place & (self->capacity - 1)].text != NULL)
          place++;
        self->slots[place & (self->capacity - 1)] = old[i];
      }
}

static WeftString
add (WeftStringPool *self, Slot *slot, WeftText text)
{
  WeftOffset offset = weft_arena_alloc (self->arena, text.length + 1);
  char *copy = memcpy (weft_arena_at (self->arena, offset), text.data, text.length);
  WeftString string = (WeftString) weft_column_length (self->strings) + 1;

  weft_column_append (self->arena, self->strings, WeftOffset, offset);
  *slot = (Slot){ copy, weft_text_hash (text), string };
  if ((gsize) string * 2 > self->capacity)
    grow (self);
  return string;
}

WeftString
weft_string_pool_intern (WeftStringPool *self, WeftText text)
{
  g_autofree char *valid = NULL;
  Slot *slot;

  if (text.data == NULL)
    return 0;

  slot = find_slot (self, text, weft_text_hash (text));
  if (slot->text == NULL && !g_utf8_validate_len (text.data, text.length, NULL))
    {
      self->n_repairs++;
      valid = weft_text_dup_utf8 (text);
      text = weft_text_of (valid);
      slot = find_slot (self, text, weft_text_hash (text));
    }
  return slot->text != NULL ? slot->string : add (self, slot, text);
}

guint64
weft_string_pool_count_repairs (const WeftStringPool *self)
{
  return self->n_repairs;
}

const char *
weft_string_get (const WeftArena *arena, const WeftColumn *strings, WeftString string)
{
  if (string == 0 || string > weft_column_length (strings))
    return NULL;
  return weft_arena_at (arena, *weft_column_get (arena, strings, WeftOffset, string - 1));
}
