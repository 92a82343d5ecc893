/* SPDX-License-Identifier: MIT */

/* How a trace rereads an event from its file. The trace keeps only each event's "place", a number
 * such as a file offset, and owns a source from the format that interprets it. Any thread may read,
 * also during loading. */

#pragma once

#include "model/weft-event-flags.h"
#include "model/weft-field.h"
#include "model/weft-record.h"
#include "model/weft-state.h"

#define WEFT_PLACE_BITS 40
#define WEFT_MAX_EVENT_TYPES G_MAXUINT16

typedef struct
{
  gint64 time;
  guint64 place;
  WeftThreadId thread;
  guint type;
  guint cpu;
  WeftContext context;
} WeftEvent;

/* What is wanted of an event. Each may be NULL. */
typedef struct
{
  GString
      *text; /* receives what the kernel prints after the event's name, less a mark's wrappers */
  const WeftFieldVisitor *fields;
  WeftEventFlags *flags; /* left as they are if the format has none */
} WeftEventRequest;

typedef struct _WeftEventSource WeftEventSource;

struct _WeftEventSource
{
  gboolean (*read) (WeftEventSource *self, const WeftEvent *event, const WeftEventRequest *request,
                    GError **error);
  void (*free) (WeftEventSource *self);
};
