/* SPDX-License-Identifier: MIT */

/* A kernel's `format` file: where an event's fields are, and what they are. The caller frees a
 * parsed format, which owns its fields. Any thread may read it. */

#pragma once

#include "import/binary/weft-bytes.h"

typedef enum
{
  WEFT_KERNEL_BYTES, /* nothing better could be inferred */
  WEFT_KERNEL_INTEGER,
  WEFT_KERNEL_POINTER,
  WEFT_KERNEL_SYMBOL,         /* an address that the kernel prints by name */
  WEFT_KERNEL_STRING_POINTER, /* the address of one of the printk formats */
  WEFT_KERNEL_STRING,
  WEFT_KERNEL_ARRAY,
} WeftKernelType;

typedef enum
{
  WEFT_STORED_IN_PLACE,
  WEFT_STORED_TO_END,
  WEFT_STORED_DATA_LOC,
  WEFT_STORED_REL_LOC,
} WeftKernelStorage;

typedef struct
{
  char *name;
  WeftKernelType type;
  WeftKernelStorage storage;
  guint offset;
  guint size;
  guint element_size; /* of an array */
  gboolean is_signed;
} WeftKernelField;

typedef struct
{
  char *name; /* NULL for `header_page`, which has only fields */
  gint64 id;
  GArray *fields; /* of WeftKernelField, the common ones too */
  char *print_format;
} WeftEventFormat;

/* What cannot be understood is left out. `long_size` is the kernel's. */
WeftEventFormat *weft_event_format_parse (WeftText text, guint long_size);
void weft_event_format_free (WeftEventFormat *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (WeftEventFormat, weft_event_format_free)

const WeftKernelField *weft_event_format_find (const WeftEventFormat *self, WeftText name);

static inline gboolean
weft_kernel_field_is_number (const WeftKernelField *self)
{
  return self->type >= WEFT_KERNEL_INTEGER && self->type <= WEFT_KERNEL_STRING_POINTER;
}

static inline gboolean
weft_kernel_field_is_common (const WeftKernelField *self)
{
  return g_str_has_prefix (self->name, "common_");
}

static inline gboolean
weft_kernel_field_fits (const WeftKernelField *self, WeftText payload)
{
  return self->offset + self->size <= payload.length;
}

/* Of a number. WEFT_UNKNOWN if the payload is too short for it. */
static inline gint64
weft_kernel_field_get_number (const WeftKernelField *self, WeftText payload, gboolean big_endian)
{
  return weft_kernel_field_fits (self, payload) ? weft_get_integer (
             payload.data + self->offset, self->size, self->is_signed, big_endian)
                                                : WEFT_UNKNOWN;
}

/* No text if they lie outside the payload. */
static inline WeftText
weft_kernel_field_get_bytes (const WeftKernelField *self, WeftText payload, gboolean big_endian)
{
  gsize start, length;
  guint64 location;

  if (!weft_kernel_field_fits (self, payload))
    return (WeftText){ 0 };
  if (self->storage == WEFT_STORED_IN_PLACE)
    return (WeftText){ payload.data + self->offset, self->size };
  if (self->storage == WEFT_STORED_TO_END)
    return weft_text_after (payload, self->offset);

  location = weft_get_unsigned (payload.data + self->offset, self->size, big_endian);
  start =
      (location & 0xffff) + (self->storage == WEFT_STORED_REL_LOC ? self->offset + self->size : 0);
  /* The first kernels to have these gave only the offset. */
  length = self->size == 2 ? payload.length - MIN (start, payload.length) : location >> 16;
  return start + length <= payload.length ? (WeftText){ payload.data + start, length }
                                          : (WeftText){ 0 };
}

static inline WeftText
weft_kernel_field_get_string (const WeftKernelField *self, WeftText payload, gboolean big_endian)
{
  WeftText bytes = weft_kernel_field_get_bytes (self, payload, big_endian);

  if (bytes.data != NULL)
    bytes.length = strnlen (bytes.data, bytes.length);
  return bytes;
}
