/* SPDX-License-Identifier: MIT */

/* An event's format, with the fields that the decoders need looked up by name, once. */

#pragma once

#include "formats/binary/weft-kernel.h"
#include "formats/binary/weft-task-states.h"
#include "formats/common/weft-event-names.h"

/* An integer field as the hot loop reads it: eight bytes and two shifts, with no branch on its
 * size or sign. That is why pages are followed by WEFT_PAGE_SLACK bytes. */
typedef struct
{
  guint offset;
  guint end; /* G_MAXUINT if the field is missing */
  guint unused_bits;
  guint record_offset;
  guint64 mask;
} WeftBoundNumber;

/* `field` may be NULL. */
WeftBoundNumber weft_bound_number_for (const WeftKernelField *field, guint record_offset);

static inline gint64
weft_bound_number_get (const WeftBoundNumber *self, WeftText payload, gboolean big_endian)
{
  guint64 word;

  if (G_UNLIKELY (self->end > payload.length))
    return WEFT_UNKNOWN;
  memcpy (&word, payload.data + self->offset, sizeof word);
  word = big_endian ? GUINT64_FROM_BE (word) : GUINT64_FROM_LE (word) << self->unused_bits;
  return (gint64) ((guint64) ((gint64) word >> self->unused_bits) & self->mask);
}

typedef enum
{
  WEFT_BIND_COMM, /* a string of exactly 16 bytes */
  WEFT_BIND_STRING,
  WEFT_BIND_STRING_POINTER,
  WEFT_BIND_SYMBOL,
  WEFT_BIND_TASK_STATE,
  WEFT_BIND_MISSING,
} WeftBindOperation;

typedef struct
{
  WeftBindOperation operation;
  guint record_offset;
  WeftKernelField field;
  WeftBoundNumber number;
} WeftBoundText;

typedef struct
{
  WeftEventFormat *format; /* NULL if the file has none for this id */
  WeftNamedType *type;
  char *problem; /* what is missing, or NULL */
  WeftTaskStates *states;
  WeftBoundNumber caller;         /* of a message */
  const WeftKernelField *message; /* where it is plain text; else NULL */
  guint n_numbers;
  guint n_texts;
  WeftBoundNumber numbers[WEFT_MAX_RECORD_FIELDS];
  WeftBoundText texts[WEFT_MAX_RECORD_FIELDS];
} WeftBinding;

/* One parser's own memory of how states are spelt. The texts live as long as it does. */
typedef struct
{
  WeftText small[512];
  GHashTable *all;
} WeftStateCache;

WeftBinding *weft_binding_new (const WeftKernel *kernel, guint id, WeftEventNames *types);
void weft_binding_free (WeftBinding *self);

void weft_state_cache_clear (WeftStateCache *self);

static inline WeftText
weft_comm_at (const char *comm)
{
  const guint64 ones = G_MAXUINT64 / 255;
  guint64 low = weft_get_unsigned (comm, 8, FALSE), high = weft_get_unsigned (comm + 8, 8, FALSE);

  /* The top bit of the first zero byte is the lowest that is left set. */
  low = (low - ones) & ~low & ones << 7;
  high = (high - ones) & ~high & ones << 7;
  return (WeftText){ comm, (gsize) (low != 0    ? __builtin_ctzll (low) / 8
                                    : high != 0 ? 8 + __builtin_ctzll (high) / 8
                                                : 16) };
}

WeftText weft_binding_get_text (const WeftBinding *self, const WeftBoundText *text,
                                WeftKernel *kernel, WeftText payload, WeftStateCache *states);

static inline void
weft_binding_fill (const WeftBinding *self, WeftKernel *kernel, WeftText payload,
                   WeftStateCache *states, WeftRecord *record)
{
  for (const WeftBoundNumber *number = self->numbers; number < self->numbers + self->n_numbers;
       number++)
    *weft_record_number (record, number->record_offset) =
        weft_bound_number_get (number, payload, kernel->big_endian);

  for (const WeftBoundText *text = self->texts; text < self->texts + self->n_texts; text++)
    *weft_record_text (record, text->record_offset) =
        text->operation == WEFT_BIND_COMM && weft_kernel_field_fits (&text->field, payload)
            ? weft_comm_at (payload.data + text->field.offset)
            : weft_binding_get_text (self, text, kernel, payload, states);
}
