/* SPDX-License-Identifier: MIT */

/* From a tracepoint's payload to a record, a text or fields, whichever file the payload came in.
 * Any thread may call these, each with a WeftPayloadTexts or a state cache of its own. */

#pragma once

#include "import/binary/weft-binding.h"
#include "import/weft-batch.h"
#include "model/weft-event-source.h"

#include <pthread.h>

/* For turning messages into records. Starts zeroed. */
typedef struct
{
  WeftNameCache names;
  gint64 last_caller;
  gboolean last_was_marker;
  GStringChunk *texts; /* those that had to be formatted; may be NULL */
} WeftMessages;

/* The texts of one batch's records that are not in their payloads. Starts zeroed. */
typedef struct
{
  WeftMessages messages;
  WeftStateCache states;
} WeftPayloadTexts;

void weft_payload_texts_reset (WeftPayloadTexts *self);
void weft_payload_texts_clear (WeftPayloadTexts *self);

typedef struct
{
  const WeftKernel *kernel;
  WeftEventNames *types;
  WeftBinding *_Atomic *bindings; /* by id, made when first asked for */
  pthread_mutex_t lock;
} WeftTracepoints;

/* `kernel` must outlive it. */
void weft_tracepoints_init (WeftTracepoints *self, const WeftKernel *kernel);
void weft_tracepoints_clear (WeftTracepoints *self);

static inline const WeftBinding *
weft_tracepoints_get_binding (WeftTracepoints *self, guint16 id)
{
  WeftBinding *binding = atomic_load_explicit (&self->bindings[id], memory_order_acquire);

  if (G_LIKELY (binding != NULL))
    return binding;

  pthread_mutex_lock (&self->lock);
  if (self->bindings[id] == NULL)
    self->bindings[id] = weft_binding_new (self->kernel, id, self->types);
  pthread_mutex_unlock (&self->lock);
  return self->bindings[id];
}

/* Fills the fields of a record that has its time and its binding's kind. Unlike
 * weft_binding_fill_usual(), it takes stacks, messages, and events whose format lacks a field. */
void weft_tracepoints_fill (WeftTracepoints *self, const WeftBinding *binding, WeftKernel *kernel,
                            WeftText payload, WeftPayloadTexts *texts, WeftBatch *batch,
                            WeftRecord *record);

/* Like weft_event_names_unwrap(), for a binary event. `*payload` is set to the message. */
WeftNamedType *weft_tracepoints_unwrap (WeftTracepoints *self, const WeftBinding *binding,
                                        WeftKernel *kernel, WeftText *payload,
                                        WeftMessages *messages);

void weft_tracepoints_describe (WeftTracepoints *self, const WeftBinding *binding,
                                WeftKernel *kernel, WeftText payload, WeftStateCache *states,
                                const WeftEventRequest *request);
