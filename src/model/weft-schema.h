/* SPDX-License-Identifier: MIT */

/* The fields of events. Each type of event has a schema, in every format: the names and types of
 * its fields. A binary format declares it. For text it is inferred, once, from all events of the
 * type.
 *
 * The values stay in the file, so these functions may block. Any thread may call them. */

#pragma once

#include "model/weft-trace.h"

#include <gio/gio.h>

#define WEFT_MAX_SCHEMA_FIELDS 1020

typedef struct
{
  WeftText name;
  gboolean is_number; /* in every event that has it; else it is text */
  guint index;
} WeftSchemaField;

typedef struct
{
  GPtrArray *fields;   /* of WeftSchemaField, in the order in which they first come */
  GHashTable *by_name; /* private */
} WeftSchema;

/* A new reference. While the trace is loading, it is that of the events so far. A type that the
 * trace lacks has no fields. */
WeftSchema *weft_trace_ref_schema (WeftTrace *self, guint type, GCancellable *cancellable,
                                   GError **error);
void weft_schema_unref (WeftSchema *self);
/* NULL if it has none of that name. */
const WeftSchemaField *weft_schema_find (const WeftSchema *self, WeftText name);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (WeftSchema, weft_schema_unref)

gboolean weft_event_visit_fields (const WeftTrace *trace, const WeftEvent *event,
                                  const WeftFieldVisitor *visitor, GError **error);
