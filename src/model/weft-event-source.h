/* SPDX-License-Identifier: MIT */

/* How a trace reads an event again. It keeps only each event's place; the format that loaded it
 * supplies this. The functions may be called from any thread, also while loading goes on. */

#pragma once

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

typedef struct _WeftEventSource WeftEventSource;

struct _WeftEventSource
{
  /* What follows the event's name when the kernel prints it, as UTF-8. */
  char *(*dup_text) (WeftEventSource *self, const WeftEvent *event, GError **error);
  void (*free) (WeftEventSource *self);
};
