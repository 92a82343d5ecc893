/* SPDX-License-Identifier: MIT */

/* The event names and instances met in one text, shared by the threads that parse it. */

#pragma once

#include "formats/text/weft-line.h"
#include "formats/text/weft-payload.h"

typedef struct
{
  WeftRecordType parent;
  WeftText name;
  WeftRecordKind kind;
  WeftShapes *shapes; /* NULL if no decoder needs its fields */
  gboolean is_mark;   /* free text, which may go on over further lines */
} WeftTextType;

typedef struct _WeftTextTypes WeftTextTypes;

/* One parser's own memory of the answers, which spares it the lock. Starts zeroed. */
typedef struct
{
  WeftTextType *recent[512];
} WeftTextTypeCache;

WeftTextTypes *weft_text_types_new (void);
void weft_text_types_free (WeftTextTypes *self);

WeftTextType *weft_text_types_find (WeftTextTypes *self, const char *name);
WeftTextType *weft_text_types_look_up (WeftTextTypes *self, WeftTextTypeCache *cache,
                                       const WeftEventLine *line);
guint weft_text_types_number_instance (WeftTextTypes *self, WeftText instance);
