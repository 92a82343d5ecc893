/* SPDX-License-Identifier: MIT */

#include "import/common/weft-string-set.h"

#include <pthread.h>

struct _WeftStringSet
{
  pthread_mutex_t lock;
  GStringChunk *strings;
};

WeftStringSet *
weft_string_set_new (void)
{
  return g_memdup2 (&(WeftStringSet){ PTHREAD_MUTEX_INITIALIZER, g_string_chunk_new (4096) },
                    sizeof (WeftStringSet));
}

void
weft_string_set_free (WeftStringSet *self)
{
  g_string_chunk_free (self->strings);
  g_free (self);
}

const char *
weft_string_set_add (WeftStringSet *self, WeftStringCache *cache, WeftText text)
{
  g_autofree char *valid = NULL;
  WeftText *recent;

  if (text.data == NULL)
    return NULL;

  recent = &cache->recent[weft_text_hash (text) % G_N_ELEMENTS (cache->recent)];
  if (recent->data != NULL && weft_text_equal (*recent, text))
    return recent->data;

  valid = weft_text_dup_utf8 (text);
  pthread_mutex_lock (&self->lock);
  *recent = weft_text_of (g_string_chunk_insert_const (self->strings, valid));
  pthread_mutex_unlock (&self->lock);
  return recent->data;
}
