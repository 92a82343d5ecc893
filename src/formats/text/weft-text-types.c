/* SPDX-License-Identifier: MIT */

#include "formats/text/weft-text-types.h"

#include "model/weft-event-source.h"

#include <pthread.h>

struct _WeftTextTypes
{
  pthread_mutex_t lock;
  GHashTable *types;
  GPtrArray *instances;
};

static void
type_free (gpointer data)
{
  g_clear_pointer (&((WeftTextType *) data)->shapes, weft_shapes_free);
  g_free (data);
}

WeftTextTypes *
weft_text_types_new (void)
{
  WeftTextTypes *self = g_new (WeftTextTypes, 1);

  pthread_mutex_init (&self->lock, NULL);
  self->types = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, type_free);
  self->instances = g_ptr_array_new_with_free_func (g_free);
  return self;
}

void
weft_text_types_free (WeftTextTypes *self)
{
  pthread_mutex_destroy (&self->lock);
  g_hash_table_unref (self->types);
  g_ptr_array_unref (self->instances);
  g_free (self);
}

static gboolean
is_mark (const char *name)
{
  static const char *const names[] = { "print", "0", "bprint", "bputs", NULL };

  return g_str_has_prefix (name, "tracing_mark_write") || g_strv_contains (names, name);
}

/* Takes `name`. */
static WeftTextType *
add_type (WeftTextTypes *self, char *name)
{
  WeftTextType *type = g_new (WeftTextType, 1);

  *type = (WeftTextType){ { .name = name },
                          weft_text_of (name),
                          weft_record_kind_for_event (name),
                          weft_shapes_new (name),
                          is_mark (name) };
  g_hash_table_insert (self->types, name, type);
  return type;
}

WeftTextType *
weft_text_types_find (WeftTextTypes *self, const char *name)
{
  WeftTextType *type;

  pthread_mutex_lock (&self->lock);
  type = g_hash_table_lookup (self->types, name);
  if (type == NULL)
    type = add_type (self, g_strdup (name));
  pthread_mutex_unlock (&self->lock);
  return type;
}

static WeftTextType *
look_up_shared (WeftTextTypes *self, const WeftEventLine *line)
{
  g_autofree char *stem = weft_text_dup_utf8 (line->name);
  g_autofree char *name =
      g_strconcat (line->name_prefix.length > 0 ? line->name_prefix.data : "", stem, NULL);

  return weft_text_types_find (self, name);
}

WeftTextType *
weft_text_types_look_up (WeftTextTypes *self, WeftTextTypeCache *cache, const WeftEventLine *line)
{
  gsize prefix = line->name_prefix.length;
  WeftTextType **recent =
      &cache->recent[(weft_text_hash (line->name) + prefix) % G_N_ELEMENTS (cache->recent)];

  if (*recent == NULL || (*recent)->name.length != prefix + line->name.length
      || !weft_text_equal (weft_text_after ((*recent)->name, prefix), line->name)
      || (prefix > 0 && !weft_text_has_prefix ((*recent)->name, line->name_prefix.data)))
    *recent = look_up_shared (self, line);
  return *recent;
}

guint
weft_text_types_number_instance (WeftTextTypes *self, WeftText instance)
{
  guint index = 0;

  pthread_mutex_lock (&self->lock);
  while (index < self->instances->len && !weft_text_is (instance, self->instances->pdata[index]))
    index++;
  if (index == self->instances->len && index < WEFT_MAX_INSTANCES - 2)
    g_ptr_array_add (self->instances, g_strndup (instance.data, instance.length));
  pthread_mutex_unlock (&self->lock);
  return index + 1;
}
