/* SPDX-License-Identifier: MIT */

/* An event's fields as columns: what tables, counters and Details are made from. */

#pragma once

#include "model/weft-lane.h"

#include <gio/gio.h>

typedef struct
{
  WeftText name; /* an array's elements are "load0", "load1" and so on */
  WeftText text;
  WeftNumber number; /* none if the value is only text */
} WeftField;

typedef struct
{
  void (*field) (const WeftField *field, gpointer data);
  /* After an array's elements, with its name and length. May be NULL. */
  void (*array_end) (WeftText name, guint length, gpointer data);
  gpointer data;
} WeftFieldVisitor;

/* Reads the file, so it may block. */
gboolean weft_event_visit_fields (const WeftTrace *trace, const WeftEvent *event,
                                  const WeftFieldVisitor *visitor, GError **error);

/* WEFT_MAX_EVENT_TYPES, which no event has, if the trace never prints `word`. */
guint weft_find_event_type (const WeftTrace *trace, const char *word);

#define WEFT_MAX_SERIES 256

/* Makes a counter of `field` in the events of `type`, or one for each value of `split` if that is
 * not NULL. Gives their WeftLaneId, in the order of those values. A lane's origin is the event, the
 * field and any split, a line each. */
GArray *weft_derive_field_counters (WeftTrace *trace, guint type, const char *field,
                                    const char *split, GCancellable *cancellable, GError **error);
