/* SPDX-License-Identifier: MIT */

/* Protobuf's wire format, read in place and written to a GString. */

#pragma once

#include "base/weft-text.h"

typedef enum
{
  WEFT_WIRE_VARINT = 0,
  WEFT_WIRE_FIXED64 = 1,
  WEFT_WIRE_BYTES = 2,
  WEFT_WIRE_FIXED32 = 5,
} WeftWire;

typedef struct
{
  guint32 number;
  WeftWire wire;
  guint64 value;  /* 0 for bytes */
  WeftText bytes; /* no text for a number */
} WeftProtoField;

static inline gboolean
weft_proto_take_varint (WeftText *rest, guint64 *value)
{
  const guchar *bytes = (const guchar *) rest->data;

  guint64 sum = 0;

  /* Nearly every tag and length. */
  if (G_LIKELY (rest->length > 0 && bytes[0] < 0x80))
    {
      *value = bytes[0];
      *rest = (WeftText){ rest->data + 1, rest->length - 1 };
      return TRUE;
    }

  *value = 0;
  for (gsize i = 0; i < rest->length && i < 10; i++)
    {
      sum |= (guint64) (bytes[i] & 0x7f) << 7 * i;
      if (bytes[i] < 0x80)
        {
          *value = sum;
          *rest = weft_text_after (*rest, i + 1);
          return TRUE;
        }
    }
  return FALSE;
}

static inline gboolean
weft_proto_take_fixed (WeftText *rest, gsize size, guint64 *value)
{
  *value = 0;
  if (rest->length < size)
    return FALSE;
  weft_text_copy_out (rest, (char *) value, size);
  *value = GUINT64_FROM_LE (*value);
  return TRUE;
}

/* FALSE at the end of the message, or at damage: then `rest` keeps what could not be read. */
static inline gboolean
weft_proto_take (WeftText *rest, WeftProtoField *field)
{
  WeftText after = *rest;
  guint64 tag;

  if (!weft_proto_take_varint (&after, &tag) || tag < 8 || tag > G_MAXUINT32)
    return FALSE;

  *field = (WeftProtoField){ (guint32) tag >> 3, tag & 7 };
  if (field->wire == WEFT_WIRE_VARINT || field->wire == WEFT_WIRE_BYTES
          ? !weft_proto_take_varint (&after, &field->value)
          : (field->wire != WEFT_WIRE_FIXED64 && field->wire != WEFT_WIRE_FIXED32)
                || !weft_proto_take_fixed (&after, field->wire == WEFT_WIRE_FIXED64 ? 8 : 4,
                                           &field->value))
    return FALSE;

  if (field->wire == WEFT_WIRE_BYTES)
    {
      if (field->value > after.length)
        return FALSE;
      field->bytes = (WeftText){ after.data, field->value };
      after = weft_text_after (after, field->value);
      field->value = 0;
    }
  *rest = after;
  return TRUE;
}

/* Puts each field whose number is below `n` at that index, and zeroes the others. A later one
 * replaces an earlier one. FALSE if the message is damaged. */
gboolean weft_proto_index (WeftText message, WeftProtoField *fields, guint n);

/* Of a field that repeats, packed or not, the next number. `wire` is that of one number. */
typedef struct
{
  WeftText message;
  guint32 number;
  WeftWire wire;
  WeftText packed;
} WeftProtoNumbers;

gboolean weft_proto_numbers_next (WeftProtoNumbers *self, guint64 *value);

static inline double
weft_proto_get_double (const WeftProtoField *field)
{
  double value;

  memcpy (&value, &field->value, sizeof value);
  return value;
}

void weft_proto_put_number (GString *out, guint32 number, guint64 value);
void weft_proto_put_fixed64 (GString *out, guint32 number, guint64 value);
void weft_proto_put_double (GString *out, guint32 number, double value);
void weft_proto_put_bytes (GString *out, guint32 number, WeftText bytes);

/* What is put between the two is a message within the field. */
gsize weft_proto_begin (GString *out, guint32 number);
void weft_proto_end (GString *out, gsize begun);
