/* SPDX-License-Identifier: MIT */

/* What the recorder said of the machine: lines of a key and its values, as docs/user/formats.md
 * lists them. They are untrusted. Any thread may ask, and the texts belong to the trace. */

#pragma once

#include "model/weft-trace.h"

/* In bytes, of an excerpt's. */
#define WEFT_LONGEST_DESCRIPTION ((gsize) 1 << 20)

/* The values of the next line with this key. `position` starts at 0. FALSE after the last. */
gboolean weft_trace_next_described (const WeftTrace *self, const char *key, guint *position,
                                    WeftText *values);

typedef struct
{
  char key[32]; /* such as "kernel": only small letters, digits, "-" and "_" */
  const char *value;
} WeftSystemFact;

/* Of WeftSystemFact: the first of each key. The caller frees the array. */
GArray *weft_trace_list_system_facts (const WeftTrace *self);
/* Translated if the key is a known one, and else the key. */
const char *weft_system_fact_get_title (const WeftSystemFact *self);

/* For the loader. `text` is UTF-8. */
void weft_trace_add_description (WeftTrace *self, WeftText text);
