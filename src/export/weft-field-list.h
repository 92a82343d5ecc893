/* SPDX-License-Identifier: MIT */

/* The typed fields of an event that is being written. */

#pragma once

#include "model/weft-field.h"

typedef struct
{
  GArray *fields;      /* of WeftField */
  GStringChunk *texts; /* theirs, as valid UTF-8 */
} WeftFieldList;

WeftFieldList *weft_field_list_new (void);
void weft_field_list_free (WeftFieldList *self);
WeftFieldList *weft_field_list_empty (WeftFieldList *self);

/* A WeftFieldVisitor's function. It copies the field. */
void weft_field_list_add (const WeftField *field, gpointer self);
/* The field's name is `prefix` and `name` together. It is added if there is none. */
void weft_field_list_set_text (WeftFieldList *self, const char *prefix, const char *name,
                               const char *text);
void weft_field_list_set_number (WeftFieldList *self, const char *prefix, const char *name,
                                 gint64 number);

/* NULL if there is none. */
const WeftField *weft_field_list_find (const WeftFieldList *self, const char *prefix,
                                       const char *name);
/* WEFT_UNKNOWN if there is none. */
gint64 weft_field_list_get_number (const WeftFieldList *self, const char *prefix, const char *name);

/* As the kernel prints the scheduler's events: "comm=a pid=7 target_cpu=002". */
WeftText weft_field_list_print (const WeftFieldList *self, GString *buffer);
