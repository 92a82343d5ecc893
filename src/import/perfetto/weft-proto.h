/* SPDX-License-Identifier: MIT */

/* Protobuf's wire format, read in place and written to a GString. Fields point into the message.
 * Any thread may call these. */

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

/* Past the number. NULL if it does not end. */
static inline const char *
weft_proto_scan_varint (const char *p, const char *end, guint64 *value)
{
  guint64 sum = 0;

  /* Nearly every tag and length. */
  if (G_LIKELY (p < end && (guchar) *p < 0x80))
    {
      *value = (guchar) *p;
      return p + 1;
    }

  for (guint shift = 0; p < end && shift < 64; shift += 7)
    {
      sum |= (guint64) (*p & 0x7f) << shift;
      if ((guchar) *p++ < 0x80)
        {
          *value = sum;
          return p;
        }
    }
  *value = 0;
  return NULL;
}

static inline gboolean
weft_proto_take_varint (WeftText *rest, guint64 *value)
{
  const char *after = weft_proto_scan_varint (rest->data, weft_text_end (*rest), value);

  if (after != NULL)
    *rest = weft_text_between (after, weft_text_end (*rest));
  return after != NULL;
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
  const char *end = weft_text_end (*rest), *p, *bytes = NULL;
  guint64 tag, value, length = 0;
  WeftWire wire;

  /* Plain variables stay in registers, where texts would be copied through the stack. */
  if ((p = weft_proto_scan_varint (rest->data, end, &tag)) == NULL || tag < 8 || tag > G_MAXUINT32)
    return FALSE;

  wire = tag & 7;
  if (wire == WEFT_WIRE_VARINT)
    p = weft_proto_scan_varint (p, end, &value);
  else if (wire == WEFT_WIRE_BYTES)
    {
      bytes = weft_proto_scan_varint (p, end, &length);
      p = bytes != NULL && length <= (guint64) (end - bytes) ? bytes + length : NULL;
      value = 0;
    }
  else
    {
      WeftText fixed = weft_text_between (p, end);
      guint64 bits;

      if ((wire != WEFT_WIRE_FIXED64 && wire != WEFT_WIRE_FIXED32)
          || !weft_proto_take_fixed (&fixed, wire == WEFT_WIRE_FIXED64 ? 8 : 4, &bits))
        return FALSE;
      p = fixed.data;
      value = bits;
    }
  if (p == NULL)
    return FALSE;

  *field = (WeftProtoField){ (guint32) tag >> 3, wire, value, { bytes, length } };
  *rest = weft_text_between (p, end);
  return TRUE;
}

/* Puts each field whose number is below `n` at that index, and zeroes the others. A later one
 * replaces an earlier one. FALSE if the message is damaged. */
gboolean weft_proto_index (WeftText message, WeftProtoField *fields, guint n);

/* An iterator over a repeated numeric field, packed or not. `wire` is the wire type of one
 * number. */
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

static inline float
weft_proto_get_float (const WeftProtoField *field)
{
  guint32 bits = (guint32) field->value;
  float value;

  memcpy (&value, &bits, sizeof value);
  return value;
}

void weft_proto_put_float (GString *out, guint32 number, float value);
void weft_proto_put_number (GString *out, guint32 number, guint64 value);
void weft_proto_put_fixed64 (GString *out, guint32 number, guint64 value);
void weft_proto_put_double (GString *out, guint32 number, double value);
void weft_proto_put_bytes (GString *out, guint32 number, WeftText bytes);

/* What is written between these two calls becomes a nested message. */
gsize weft_proto_begin (GString *out, guint32 number);
void weft_proto_end (GString *out, gsize begun);
