/* SPDX-License-Identifier: MIT */

/* An event's format, with the fields that the decoders need looked up by name, once. A binding
 * never changes, so any thread may read it. A state cache is for one thread at a time. */

#pragma once

#include "import/binary/weft-event-printer.h"
#include "import/binary/weft-prev-state.h"
#include "import/common/weft-event-names.h"

/* An integer field as the hot loop reads it: eight bytes and a mask, with no branch on its
 * size or sign. That is why pages are followed by WEFT_PAGE_SLACK bytes. */
typedef struct
{
  guint offset;
  guint end; /* G_MAXUINT if the field is missing */
  guint unused_bits;
  guint record_offset;
  guint64 mask;
  guint64 sign; /* its bit, or 0 if it is unsigned */
} WeftBoundNumber;

/* `field` may be NULL. */
WeftBoundNumber weft_bound_number_for (const WeftKernelField *field, guint record_offset);

/* The payload must reach the field's end. */
static inline gint64
weft_bound_number_read (const WeftBoundNumber *self, const char *payload, gboolean big_endian)
{
  guint64 word = weft_get_unsigned (payload + self->offset, sizeof word, big_endian);

  word = big_endian ? word >> self->unused_bits : word & self->mask;
  return (gint64) ((word ^ self->sign) - self->sign);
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

/* One of an event's own fields, as visitors are given it. */
typedef struct
{
  WeftText name;
  const WeftKernelField *field;
  gboolean is_task_state;
} WeftOwnField;

typedef struct
{
  WeftEventFormat *format;   /* NULL if the file has none for this id */
  WeftEventPrinter *printer; /* likewise */
  WeftNamedType *type;
  char *problem; /* what is missing, or NULL */
  WeftPrevStates *states;
  GArray *own_fields;             /* of WeftOwnField */
  guint full_size;                /* a payload this long has them all */
  WeftBoundNumber caller;         /* of a message */
  const WeftKernelField *message; /* where it is plain text; else NULL */
  guint usual_size;               /* a payload this long has all the numbers and names */
  guint plain_size; /* the same, but G_MAXUINT if the event needs more than its fields bound */
  WeftRecordKind kind;
  gboolean is_profiled; /* see weft-dat-profile.h */
  guint n_numbers;
  guint n_comms;
  guint n_texts;
  WeftBoundNumber numbers[WEFT_MAX_RECORD_NUMBERS];
  WeftBoundComm comms[WEFT_MAX_RECORD_COMMS];
  WeftBoundText texts[WEFT_MAX_RECORD_FIELDS];
} WeftBinding;

/* A per-parser cache of prev_state strings. It owns the texts. */
typedef struct
{
  WeftText small[512];
  GHashTable *all;
} WeftStateCache;

WeftBinding *weft_binding_new (const WeftKernel *kernel, guint id, WeftEventNames *types);
void weft_binding_free (WeftBinding *self);

void weft_state_cache_clear (WeftStateCache *self);
/* No text for WEFT_UNKNOWN. */
WeftText weft_state_cache_spell (WeftStateCache *self, const WeftPrevStates *states, gint64 state);

void weft_binding_fill (const WeftBinding *self, WeftKernel *kernel, WeftText payload,
                        WeftStateCache *states, WeftRecord *record);

WeftText weft_binding_get_text (const WeftBinding *self, const WeftBoundText *text,
                                WeftKernel *kernel, WeftText payload, WeftStateCache *states);

/* Fast path of weft_binding_fill(), for a little-endian payload of at least `usual_size`. `kernels`
 * is indexed by instance. */
static inline void
weft_binding_fill_usual (const WeftBinding *self, WeftKernel *const *kernels, WeftText payload,
                         WeftStateCache *states, WeftRecord *record)
{
  /* With constant bounds the compiler unrolls these loops, leaving only the tests of the count. */
#pragma GCC unroll 5
  for (guint i = 0; i < WEFT_MAX_RECORD_NUMBERS; i++)
    {
      if (i == self->n_numbers)
        break;
      *weft_record_number (record, self->numbers[i].record_offset) =
          weft_bound_number_read (&self->numbers[i], payload.data, FALSE);
    }

#pragma GCC unroll 2
  for (guint i = 0; i < WEFT_MAX_RECORD_COMMS; i++)
    {
      if (i == self->n_comms)
        break;
      *weft_record_text (record, self->comms[i].record_offset) =
          (WeftText){ payload.data + self->comms[i].offset, self->comms[i].size };
    }

  for (guint i = 0; i < self->n_texts; i++)
    {
      const WeftBoundText *text = &self->texts[i];
      guint64 state = (guint64) weft_bound_number_get (&text->number, payload, FALSE);

      *weft_record_text (record, text->record_offset) =
          text->operation == WEFT_BIND_TASK_STATE && state < G_N_ELEMENTS (states->small)
                  && states->small[state].data != NULL
              ? states->small[state]
              : weft_binding_get_text (self, text, kernels[record->instance], payload, states);
    }
}
