/* SPDX-License-Identifier: MIT */

/* Numbers and blobs in a file's own byte order, read from bytes that are not trusted. */

#pragma once

#include "base/weft-text.h"

/* `size` is 1, 2, 4 or 8. */
static inline guint64
weft_get_unsigned (const char *p, guint size, gboolean big_endian)
{
  guint16 u16;
  guint32 u32;
  guint64 u64;

  if (size == 4)
    {
      memcpy (&u32, p, sizeof u32);
      return big_endian ? GUINT32_FROM_BE (u32) : GUINT32_FROM_LE (u32);
    }
  if (size == 8)
    {
      memcpy (&u64, p, sizeof u64);
      return big_endian ? GUINT64_FROM_BE (u64) : GUINT64_FROM_LE (u64);
    }
  if (size == 2)
    {
      memcpy (&u16, p, sizeof u16);
      return big_endian ? GUINT16_FROM_BE (u16) : GUINT16_FROM_LE (u16);
    }
  return (guchar) *p;
}

static inline void
weft_set_unsigned (char *p, guint64 value, guint size, gboolean big_endian)
{
  for (guint i = 0; i < size; i++)
    p[big_endian ? size - 1 - i : i] = (char) (value >> 8 * i);
}

static inline gint64
weft_get_integer (const char *p, guint size, gboolean is_signed, gboolean big_endian)
{
  guint64 value = weft_get_unsigned (p, size, big_endian);
  guint unused_bits = (64 - size * 8) % 64;

  return is_signed ? (gint64) (value << unused_bits) >> unused_bits : (gint64) value;
}

static inline gboolean
weft_is_integer_size (guint64 size)
{
  return size == 1 || size == 2 || size == 4 || size == 8;
}

/* Reading past the end gives zeros and sets `overrun`, so it can be checked once afterwards. */
typedef struct
{
  WeftText rest;
  gboolean big_endian;
  gboolean overrun;
} WeftBytes;

static inline WeftText
weft_bytes_take (WeftBytes *self, guint64 untrusted_size)
{
  WeftText taken = { self->rest.data, untrusted_size };

  self->overrun |= untrusted_size > self->rest.length;
  if (self->overrun)
    return self->rest = (WeftText){ "", 0 };
  self->rest = weft_text_after (self->rest, taken.length);
  return taken;
}

static inline guint64
weft_bytes_take_number (WeftBytes *self, guint size)
{
  WeftText bytes = weft_bytes_take (self, size);

  return self->overrun ? 0 : weft_get_unsigned (bytes.data, size, self->big_endian);
}

/* Up to a NUL, which is skipped, or to the end. */
static inline WeftText
weft_bytes_take_string (WeftBytes *self)
{
  return weft_text_split (&self->rest, '\0');
}
