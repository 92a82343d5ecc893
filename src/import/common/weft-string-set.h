/* SPDX-License-Identifier: MIT */

/* One copy of each text, valid UTF-8 and terminated, for a reader's names and categories. The set
 * owns the copies. */

#pragma once

#include "base/weft-text.h"

typedef struct _WeftStringSet WeftStringSet;

/* A per-thread lookup cache, which avoids taking the lock. Starts zeroed. */
typedef struct
{
  WeftText recent[256];
} WeftStringCache;

WeftStringSet *weft_string_set_new (void);
void weft_string_set_free (WeftStringSet *self);

/* From any thread. NULL for no text. */
const char *weft_string_set_add (WeftStringSet *self, WeftStringCache *cache, WeftText text);
