/* SPDX-License-Identifier: MIT */

/* An event's format, with the fields that the decoders need looked up by name, once. */

#pragma once

#include "formats/binary/weft-event-printer.h"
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

/* The payload must reach the field's end. */
static inline gint64
weft_bound_number_read (const WeftBoundNumber *self, const char *payload, gboolean big_endian)
{
  guint64 word = weft_get_unsigned (payload + self->offset, sizeof word, big_endian);

  word = big_endian ? word : word << self->unused_bits;
  return (gint64) ((guint64) ((gint64) word >> self->unused_bits) & self->mask);
}

static inline gint64
weft_bound_number_get (const WeftBoundNumber *self, WeftText payload, gboolean big_endian)
{
  return G_LIKELY (self->end <= payload.length)
             ? weft_bound_number_read (self, payload.data, big_endian)
             : WEFT_UNKNOWN;
}

/* A thread's name that is stored in place. */
typedef struct
{
  guint offset;
  guint size;
  guint record_offset;
} WeftBoundComm;

typedef enum
{
  WEFT_BIND_COMM,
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
  WeftEventFormat *format;   /* NULL if the file has none for this id */
  WeftEventPrinter *printer; /* likewise */
  WeftNamedType *type;
  char *problem; /* what is missing, or NULL */
  WeftTaskStates *states;
  WeftBoundNumber caller;         /* of a message */
  const WeftKernelField *message; /* where it is plain text; else NULL */
  guint usual_size;               /* a payload this long has all the numbers and names */
  guint n_numbers;
  guint n_comms;
  guint n_texts;
  WeftBoundNumber numbers[WEFT_MAX_RECORD_FIELDS];
  WeftBoundComm comms[WEFT_MAX_RECORD_FIELDS];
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

void weft_binding_fill_short (const WeftBinding *self, WeftText payload, gboolean big_endian,
                              WeftRecord *record);

WeftText weft_binding_get_text (const WeftBinding *self, const WeftBoundText *text,
                                WeftKernel *kernel, WeftText payload, WeftStateCache *states);

static inline WeftText
weft_binding_get_cached_text (const WeftBinding *self, const WeftBoundText *text,
                              WeftKernel *kernel, gboolean big_endian, WeftText payload,
                              WeftStateCache *states)
{
  guint64 state = (guint64) weft_bound_number_get (&text->number, payload, big_endian);

  return text->operation == WEFT_BIND_TASK_STATE && state < G_N_ELEMENTS (states->small)
                 && states->small[state].data != NULL
             ? states->small[state]
             : weft_binding_get_text (self, text, kernel, payload, states);
}

/* `big_endian` is the kernel's, given apart so that it can be a constant. */
static inline void
weft_binding_fill (const WeftBinding *self, WeftKernel *kernel, gboolean big_endian,
                   WeftText payload, WeftStateCache *states, WeftRecord *record)
{
  if (G_UNLIKELY (payload.length < self->usual_size))
    weft_binding_fill_short (self, payload, big_endian, record);
  else
    {
      const WeftBoundNumber *number = self->numbers;
      const WeftBoundComm *comm = self->comms;

      for (guint n = self->n_numbers; n > 0; n--, number++)
        *weft_record_number (record, number->record_offset) =
            weft_bound_number_read (number, payload.data, big_endian);
      for (guint n = self->n_comms; n > 0; n--, comm++)
        *weft_record_text (record, comm->record_offset) =
            (WeftText){ payload.data + comm->offset, comm->size };
    }
  for (guint i = 0; i < self->n_texts; i++)
    *weft_record_text (record, self->texts[i].record_offset) =
        weft_binding_get_cached_text (self, &self->texts[i], kernel, big_endian, payload, states);
}
