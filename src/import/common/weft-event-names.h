/* SPDX-License-Identifier: MIT */

/* The event names and instances met in one load, shared by the threads that parse it. The table
 * owns the types and names that it returns. Each thread needs its own WeftNameCache. */

#pragma once

#include "import/common/weft-payload.h"

/* How a program's or the kernel's own text is wrapped. */
typedef enum
{
  WEFT_WRAPPER_NONE,
  WEFT_WRAPPER_MARKER, /* the text comes at once */
  WEFT_WRAPPER_PRINT,  /* perhaps after the marker's name or an address */
  WEFT_WRAPPER_PRINTK, /* after its caller */
} WeftWrapper;

typedef struct
{
  WeftRecordType parent;
  WeftText name;
  WeftRecordKind kind;
  WeftShapes *shapes; /* NULL if no decoder needs its fields */
  WeftWrapper wrapper;
  gboolean has_format_file;
} WeftNamedType;

typedef struct _WeftEventNames WeftEventNames;

/* A per-parser lookup cache, which avoids taking the lock. Starts zeroed. */
typedef struct
{
  WeftNamedType *recent[512];
  WeftNamedType *by_end[256]; /* a quicker hash, which many names may share */
} WeftNameCache;

WeftEventNames *weft_event_names_new (void);
void weft_event_names_free (WeftEventNames *self);

WeftNamedType *weft_event_names_look_up_slowly (WeftEventNames *self, WeftNameCache *cache,
                                                const char *prefix, WeftText name);

static inline WeftNamedType **
weft_name_cache_find_by_end (WeftNameCache *self, WeftText name)
{
  guint64 end;

  memcpy (&end, weft_text_end (name) - sizeof end, sizeof end);
  return &self->by_end[(end + name.length) * G_GUINT64_CONSTANT (0x9e3779b97f4a7c15) >> 56];
}

/* The type called `prefix`, which may be NULL, and then `name`. `cache` may be NULL. */
static inline WeftNamedType *
weft_event_names_look_up (WeftEventNames *self, WeftNameCache *cache, const char *prefix,
                          WeftText name)
{
  WeftNamedType *known = cache != NULL && prefix == NULL && name.length >= sizeof (guint64)
                             ? *weft_name_cache_find_by_end (cache, name)
                             : NULL;

  return known != NULL && weft_text_equal (known->name, name)
             ? known
             : weft_event_names_look_up_slowly (self, cache, prefix, name);
}
guint weft_event_names_number_instance (WeftEventNames *self, WeftText instance);
/* trace-cmd prints the name of a file where it prints that of an instance, if it merges several. */
void weft_event_names_add_file (WeftEventNames *self, WeftText name);
/* A bit for each number of an instance that is such a file. */
guint64 weft_event_names_get_files (WeftEventNames *self);
const char *weft_event_names_get_instance (WeftEventNames *self, guint number);

/* Takes the wrappers off `payload`, and gives the one type that the line belongs to. Text of the
 * form "word: key=value" is the event `word`, as if the kernel had sent it. Any other stays with
 * its innermost wrapper. */
WeftNamedType *weft_event_names_unwrap (WeftEventNames *self, WeftNameCache *cache,
                                        WeftNamedType *wrapper, WeftText *payload);
/* The same, for a text that has no caller in front. */
WeftNamedType *weft_event_names_classify (WeftEventNames *self, WeftNameCache *cache,
                                          WeftNamedType *wrapper, gboolean by_marker,
                                          WeftText *payload);
gboolean weft_is_marker_name (WeftText name);
/* Sets the record's type and kind, and fills its fields, from what weft_event_names_unwrap() gave.
 */
void weft_named_type_fill_unwrapped (WeftNamedType *self, WeftText payload, WeftRecord *record);
