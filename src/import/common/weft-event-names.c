/* SPDX-License-Identifier: MIT */

#include "import/common/weft-event-names.h"

#include "model/weft-event-source.h"

#include <pthread.h>

#define MARKER "tracing_mark_write"
/* Far above the number of types that a trace keeps, so that thread timing does not decide which are
 * kept. */
#define MOST_NAMES (8 * WEFT_MAX_EVENT_TYPES)

struct _WeftEventNames
{
  pthread_mutex_t lock;
  GHashTable *types;
  GPtrArray *instances;
  _Atomic guint64 files;
};

static void
type_free (gpointer data)
{
  g_clear_pointer (&((WeftNamedType *) data)->shapes, weft_shapes_free);
  g_free (data);
}

WeftEventNames *
weft_event_names_new (void)
{
  WeftEventNames *self = g_new0 (WeftEventNames, 1);

  pthread_mutex_init (&self->lock, NULL);
  self->types = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, type_free);
  self->instances = g_ptr_array_new_with_free_func (g_free);
  return self;
}

void
weft_event_names_free (WeftEventNames *self)
{
  pthread_mutex_destroy (&self->lock);
  g_hash_table_unref (self->types);
  g_ptr_array_unref (self->instances);
  g_free (self);
}

/* Compilers add suffixes such as ".llvm.123" to the function's name. */
gboolean
weft_is_marker_name (WeftText name)
{
  return weft_text_take (&name, MARKER) && (name.length == 0 || name.data[0] == '.');
}

static WeftWrapper
find_wrapper (const char *name)
{
  /* "0" is the marker on a kernel with no symbols. */
  if (weft_is_marker_name (weft_text_of (name)) || g_str_equal (name, "0"))
    return WEFT_WRAPPER_MARKER;
  if (g_str_equal (name, "print"))
    return WEFT_WRAPPER_PRINT;
  return g_str_equal (name, "bprint") || g_str_equal (name, "bputs") ? WEFT_WRAPPER_PRINTK
                                                                     : WEFT_WRAPPER_NONE;
}

static WeftNamedType *
look_up_shared (WeftEventNames *self, const char *prefix, WeftText stem)
{
  g_autofree char *valid = weft_text_dup_utf8 (stem);
  g_autofree char *name = g_strconcat (prefix != NULL ? prefix : "", valid, NULL);
  WeftNamedType *type;

  pthread_mutex_lock (&self->lock);
  type = g_hash_table_lookup (self->types, name);
  if (type == NULL && g_hash_table_size (self->types) >= MOST_NAMES
      && weft_record_kind_for_event (name) == WEFT_RECORD_OTHER
      && find_wrapper (name) == WEFT_WRAPPER_NONE)
    {
      g_free (name);
      type = g_hash_table_lookup (self->types, name = g_strdup ("other"));
    }
  if (type == NULL)
    {
      type = g_new (WeftNamedType, 1);
      *type = (WeftNamedType){ { .name = name },
                               weft_text_of (name),
                               weft_record_kind_for_event (name),
                               weft_shapes_new (name),
                               find_wrapper (name) };
      g_hash_table_insert (self->types, g_steal_pointer (&name), type);
    }
  pthread_mutex_unlock (&self->lock);
  return type;
}

WeftNamedType *
weft_event_names_look_up_slowly (WeftEventNames *self, WeftNameCache *cache, const char *prefix,
                                 WeftText name)
{
  WeftNamedType **recent;
  WeftText known;

  if (cache == NULL)
    return look_up_shared (self, prefix, name);

  recent = &cache->recent[(weft_text_hash (name) + (prefix != NULL ? strlen (prefix) : 0))
                          % G_N_ELEMENTS (cache->recent)];
  known = *recent != NULL ? (*recent)->name : (WeftText){ 0 };
  if (known.data == NULL || (prefix != NULL && !weft_text_take (&known, prefix))
      || !weft_text_equal (known, name))
    *recent = look_up_shared (self, prefix, name);
  if (prefix == NULL && name.length >= sizeof (guint64))
    *weft_name_cache_find_by_end (cache, name) = *recent;
  return *recent;
}

guint
weft_event_names_number_instance (WeftEventNames *self, WeftText instance)
{
  guint index = 0;

  pthread_mutex_lock (&self->lock);
  while (index < self->instances->len && !weft_text_is (instance, self->instances->pdata[index]))
    index++;
  if (index == self->instances->len && index < WEFT_MAX_INSTANCES - 2)
    {
      g_ptr_array_add (self->instances, g_strndup (instance.data, instance.length));
      if (weft_text_has_suffix (instance, ".dat"))
        self->files |= G_GUINT64_CONSTANT (1) << (index + 1);
    }
  pthread_mutex_unlock (&self->lock);
  return index + 1;
}

void
weft_event_names_add_file (WeftEventNames *self, WeftText name)
{
  self->files |= G_GUINT64_CONSTANT (1) << weft_event_names_number_instance (self, name);
}

guint64
weft_event_names_get_files (WeftEventNames *self)
{
  return self->files;
}

const char *
weft_event_names_get_instance (WeftEventNames *self, guint number)
{
  const char *name;

  pthread_mutex_lock (&self->lock);
  name = number - 1 < self->instances->len ? self->instances->pdata[number - 1] : NULL;
  pthread_mutex_unlock (&self->lock);
  return name;
}

/* The "word" of "word: rest", or no text. A symbol may have dots and an offset. */
static inline WeftText
peek_word (WeftText text, gboolean is_symbol, WeftText *rest)
{
  const char *p = text.data, *end = weft_text_end (text);

  while (p < end
         && (g_ascii_isalnum (*p) || *p == '_'
             || (is_symbol && (*p == '.' || *p == '+' || *p == '/'))))
    p++;
  if (p == text.data || p == end || *p != ':' || (p + 1 < end && p[1] != ' '))
    return (WeftText){ 0 };
  *rest = weft_text_between (weft_skip_spaces (p + 1, end), end);
  return weft_text_between (text.data, p);
}

/* With the tracefs option `fields`: "ip=tracing_mark_write+0x8c/0x160 buf=B|410|hem" */
static WeftText
peek_caller_field (WeftText text, WeftText *rest)
{
  const char *message = weft_text_take (&text, "ip=") ? weft_text_find (text, " buf=") : NULL;

  if (message == NULL)
    return (WeftText){ 0 };
  *rest = weft_text_between (message + strlen (" buf="), weft_text_end (text));
  text = weft_text_between (text.data, message);
  return weft_text_split (&text, '+');
}

WeftNamedType *
weft_event_names_unwrap (WeftEventNames *self, WeftNameCache *cache, WeftNamedType *wrapper,
                         WeftText *payload)
{
  WeftText rest = { 0 };
  WeftText field = wrapper->wrapper == WEFT_WRAPPER_PRINT ? peek_caller_field (*payload, &rest)
                                                          : (WeftText){ 0 };
  WeftText caller = field.data == NULL && wrapper->wrapper != WEFT_WRAPPER_MARKER
                        ? peek_word (*payload, TRUE, &rest)
                        : field;
  gboolean by_marker = weft_is_marker_name (caller);

  if (caller.data != NULL
      && (by_marker || field.data != NULL || wrapper->wrapper == WEFT_WRAPPER_PRINTK
          || weft_text_has_prefix (caller, "0x")))
    *payload = rest;

  return weft_event_names_classify (self, cache, wrapper, by_marker, payload);
}

WeftNamedType *
weft_event_names_classify (WeftEventNames *self, WeftNameCache *cache, WeftNamedType *wrapper,
                           gboolean by_marker, WeftText *payload)
{
  WeftText rest = { 0 };
  WeftText word = peek_word (*payload, FALSE, &rest);
  if (word.data != NULL && weft_payload_starts_with_field (rest))
    {
      WeftNamedType *type = weft_event_names_look_up (self, cache, NULL, word);

      if (type->wrapper == WEFT_WRAPPER_NONE)
        {
          if (!type->parent.is_mixed)
            type->parent.is_mixed = TRUE;
          *payload = rest;
          return type;
        }
    }
  return by_marker || wrapper->wrapper == WEFT_WRAPPER_MARKER
             ? weft_event_names_look_up (self, cache, NULL, weft_text_of (MARKER))
             : wrapper;
}

void
weft_named_type_fill_unwrapped (WeftNamedType *self, WeftText payload, WeftRecord *record)
{
  record->type = &self->parent;
  record->kind = self->wrapper != WEFT_WRAPPER_NONE ? WEFT_RECORD_MARK : self->kind;

  if (self->wrapper != WEFT_WRAPPER_NONE)
    record->mark.text = payload;
  else if (!(self->shapes != NULL && weft_shapes_match (self->shapes, payload, record))
           && !weft_payload_bind (payload, record))
    record->kind = WEFT_RECORD_OTHER;
}
