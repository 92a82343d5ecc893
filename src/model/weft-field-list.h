/* SPDX-License-Identifier: MIT */

/* The typed fields of one event, as a list that owns them. For one thread at a time. */

#pragma once

#include "model/weft-trace.h"

typedef struct
{
  GArray *fields;      /* of WeftField */
  GStringChunk *texts; /* holds the fields' texts, as valid UTF-8 */
} WeftFieldList;

WeftFieldList *weft_field_list_new (void);
void weft_field_list_free (WeftFieldList *self);
WeftFieldList *weft_field_list_empty (WeftFieldList *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (WeftFieldList, weft_field_list_free)

/* Replaces the fields with those of an event. Reads the file. */
gboolean weft_field_list_read (WeftFieldList *self, const WeftTrace *trace, const WeftEvent *event,
                               GError **error);

/* A WeftFieldVisitor's function. It copies the field. */
void weft_field_list_add (const WeftField *field, gpointer self);
/* The field's name is `prefix` and `name` together. It is added if there is none. */
void weft_field_list_set_text (WeftFieldList *self, const char *prefix, const char *name,
                               const char *text);
void weft_field_list_set_number (WeftFieldList *self, const char *prefix, const char *name,
                                 gint64 number);

/* These look for `prefix` and `name` together, as "prev_" and "pid". NULL if there is none. */
const WeftField *weft_field_list_find (const WeftFieldList *self, const char *prefix,
                                       const char *name);
/* WEFT_UNKNOWN if there is none. */
gint64 weft_field_list_get_number (const WeftFieldList *self, const char *prefix, const char *name);

/* As the kernel prints the scheduler's events: "comm=a pid=7 target_cpu=002". */
WeftText weft_field_list_print (const WeftFieldList *self, GString *buffer);
