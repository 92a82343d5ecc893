/* SPDX-License-Identifier: MIT */

#pragma once

#include "import/binary/weft-binary-reader.h"
#include "import/binary/weft-binding.h"

#include "import/binary/weft-stream-cursor.h"
#include <pthread.h>

#define WEFT_N_KEPT_EXTENTS 1024

/* For turning messages into records. Starts zeroed. */
typedef struct
{
  WeftNameCache names;
  gint64 last_caller;
  gboolean last_was_marker;
  GStringChunk *texts; /* those that had to be formatted; may be NULL */
} WeftMessages;

typedef struct
{
  WeftReader parent;
  WeftRecording *recording;
  WeftBoundNumber id_field, tid_field, flags_field;
  gboolean is_usual; /* little-endian Linux, with those three where it has long had them */
  guint8 contexts[G_MAXUINT8 + 1]; /* by an event's flags */
  WeftEventNames *types;
  WeftBinding *_Atomic *bindings; /* by id */
  pthread_mutex_t binding_lock;

  /* For loading */
  WeftStreamProgress progress;
  gboolean has_started;

  /* For reading events again: the last extent of each stream, as far as they fit */
  pthread_mutex_t kept_lock;
  WeftLoadedExtent kept[WEFT_N_KEPT_EXTENTS];
  guint last_streams[WEFT_N_KEPT_EXTENTS]; /* by CPU */
  WeftStateCache states;

} WeftBinaryReader;

static inline gint64
weft_binary_reader_get_common (const WeftBinaryReader *self, const WeftBoundNumber *field,
                               WeftText payload)
{
  return weft_bound_number_get (field, payload, self->recording->kernel.big_endian);
}

static inline const WeftBinding *
weft_binary_reader_get_binding (WeftBinaryReader *self, guint16 id)
{
  WeftBinding *binding = atomic_load_explicit (&self->bindings[id], memory_order_acquire);

  if (G_LIKELY (binding != NULL))
    return binding;

  pthread_mutex_lock (&self->binding_lock);
  if (self->bindings[id] == NULL)
    self->bindings[id] = weft_binding_new (&self->recording->kernel, id, self->types);
  pthread_mutex_unlock (&self->binding_lock);
  return self->bindings[id];
}

/* Like weft_event_names_unwrap(), for a binary event. `*payload` is set to the message. */
WeftNamedType *weft_binary_reader_unwrap (WeftBinaryReader *self, const WeftBinding *binding,
                                          WeftKernel *kernel, WeftText *payload,
                                          WeftMessages *messages);

gboolean weft_binary_reader_describe (WeftEventSource *source, const WeftEvent *event,
                                      const WeftEventRequest *request, GError **error);
