/* SPDX-License-Identifier: MIT */

#include "import/perfetto/weft-proto.h"

gboolean
weft_proto_index (WeftText message, WeftProtoField *fields, guint n)
{
  WeftProtoField field;

  memset (fields, 0, n * sizeof *fields);
  while (weft_proto_take (&message, &field))
    if (field.number < n)
      fields[field.number] = field;
  return message.length == 0;
}

gboolean
weft_proto_numbers_next (WeftProtoNumbers *self, guint64 *value)
{
  WeftProtoField field;

  while (!(self->wire == WEFT_WIRE_VARINT
               ? weft_proto_take_varint (&self->packed, value)
               : weft_proto_take_fixed (&self->packed, sizeof *value, value)))
    {
      do
        if (!weft_proto_take (&self->message, &field))
          return FALSE;
      while (field.number != self->number);

      self->packed = field.bytes;
      *value = field.value;
      if (field.wire != WEFT_WIRE_BYTES)
        break;
    }
  return TRUE;
}

static gsize
encode_varint (char *bytes, guint64 value)
{
  gsize n = 0;

  for (; value >= 0x80; value >>= 7)
    bytes[n++] = (char) (value | 0x80);
  bytes[n] = (char) value;
  return n + 1;
}

static void
put_varint (GString *out, guint64 value)
{
  char bytes[10];

  g_string_append_len (out, bytes, (gssize) encode_varint (bytes, value));
}

void
weft_proto_put_number (GString *out, guint32 number, guint64 value)
{
  put_varint (out, (guint64) number << 3 | WEFT_WIRE_VARINT);
  put_varint (out, value);
}

void
weft_proto_put_fixed64 (GString *out, guint32 number, guint64 value)
{
  put_varint (out, (guint64) number << 3 | WEFT_WIRE_FIXED64);
  g_string_append_len (out, (const char *) &(guint64){ GUINT64_TO_LE (value) }, sizeof value);
}

void
weft_proto_put_double (GString *out, guint32 number, double value)
{
  guint64 bits;

  memcpy (&bits, &value, sizeof bits);
  weft_proto_put_fixed64 (out, number, bits);
}

void
weft_proto_put_float (GString *out, guint32 number, float value)
{
  guint32 bits;

  memcpy (&bits, &value, sizeof bits);
  put_varint (out, (guint64) number << 3 | WEFT_WIRE_FIXED32);
  g_string_append_len (out, (const char *) &(guint32){ GUINT32_TO_LE (bits) }, sizeof bits);
}

void
weft_proto_put_bytes (GString *out, guint32 number, WeftText bytes)
{
  weft_proto_begin (out, number);
  put_varint (out, bytes.length);
  g_string_append_len (out, bytes.data, (gssize) bytes.length);
}

gsize
weft_proto_begin (GString *out, guint32 number)
{
  put_varint (out, (guint64) number << 3 | WEFT_WIRE_BYTES);
  return out->len;
}

void
weft_proto_end (GString *out, gsize begun)
{
  char bytes[10];

  g_string_insert_len (out, (gssize) begun, bytes,
                       (gssize) encode_varint (bytes, out->len - begun));
}
