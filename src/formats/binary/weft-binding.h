/* SPDX-License-Identifier: MIT */

/* An event's format, with the fields that the decoders need looked up by name, once. */

#pragma once

#include "formats/binary/weft-kernel.h"
#include "formats/binary/weft-task-states.h"
#include "formats/text/weft-text-types.h"

typedef enum
{
  WEFT_BIND_NUMBER,
  WEFT_BIND_STRING,
  WEFT_BIND_STRING_POINTER,
  WEFT_BIND_TASK_STATE,
  WEFT_BIND_MISSING_NUMBER,
  WEFT_BIND_MISSING_TEXT,
} WeftBindOperation;

typedef struct
{
  WeftBindOperation operation;
  guint record_offset;
  WeftKernelField field;
} WeftBindStep;

typedef struct
{
  WeftEventFormat *format; /* NULL if the file has none for this id */
  WeftTextType *type;
  char *problem; /* what is missing, or NULL */
  WeftTaskStates *states;
  guint n_steps;
  WeftBindStep steps[];
} WeftBinding;

/* One parser's own memory of how states are spelt. The texts live as long as it does. */
typedef struct
{
  WeftText small[512];
  GHashTable *all;
} WeftStateCache;

WeftBinding *weft_binding_new (const WeftKernel *kernel, guint id, WeftTextTypes *types);
void weft_binding_free (WeftBinding *self);

WeftText weft_state_cache_look_up (WeftStateCache *self, const WeftTaskStates *states,
                                   gint64 state);
void weft_state_cache_clear (WeftStateCache *self);

static inline WeftText
weft_binding_get_string (const WeftKernel *kernel, gint64 address)
{
  const char *string = weft_kernel_find_string (kernel, (guint64) address);

  return string != NULL ? weft_text_of (string) : (WeftText){ 0 };
}

static inline void
weft_binding_fill (const WeftBinding *self, const WeftKernel *kernel, WeftText payload,
                   WeftStateCache *states, WeftRecord *record)
{
  gboolean big_endian = kernel->big_endian;

  for (const WeftBindStep *step = self->steps; step < self->steps + self->n_steps; step++)
    {
      WeftText *text = weft_record_text (record, step->record_offset);
      gint64 *number = weft_record_number (record, step->record_offset);

      if (step->operation == WEFT_BIND_NUMBER)
        *number = weft_kernel_field_get_number (&step->field, payload, big_endian);
      else if (step->operation == WEFT_BIND_STRING)
        *text = weft_kernel_field_get_string (&step->field, payload, big_endian);
      else if (step->operation == WEFT_BIND_TASK_STATE)
        *text = weft_state_cache_look_up (
            states, self->states, weft_kernel_field_get_number (&step->field, payload, big_endian));
      else if (step->operation == WEFT_BIND_STRING_POINTER)
        *text = weft_binding_get_string (
            kernel, weft_kernel_field_get_number (&step->field, payload, big_endian));
      else if (step->operation == WEFT_BIND_MISSING_NUMBER)
        *number = WEFT_UNKNOWN;
      else
        *text = (WeftText){ 0 };
    }
}
