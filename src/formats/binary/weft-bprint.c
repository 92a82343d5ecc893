/* SPDX-License-Identifier: MIT */

#include "formats/binary/weft-bprint.h"

#include "formats/binary/weft-print-format.h"

#include <inttypes.h>

#define MAX_WIDTH 256

typedef struct
{
  WeftKernel *kernel;
  const char *start;
  WeftBytes bytes;
} Arguments;

static guint64
take_number (Arguments *self, guint size)
{
  guint alignment = MIN (size, 4);

  if (!self->bytes.overrun)
    weft_bytes_take (&self->bytes,
                     (alignment - (gsize) (self->bytes.rest.data - self->start) % alignment)
                         % alignment);
  return weft_bytes_take_number (&self->bytes, size);
}

static guint
get_size (const WeftConversion *conversion, guint long_size)
{
  WeftText length = conversion->length;

  if (conversion->type == 'c' || weft_text_is (length, "hh"))
    return 1;
  if (weft_text_is (length, "h"))
    return 2;
  if (weft_text_is (length, "ll") || weft_text_is (length, "L"))
    return 8;
  return conversion->type == 'p' || length.length > 0 ? long_size : 4;
}

static int
get_amount (Arguments *self, gint64 stated)
{
  gint64 amount = stated == WEFT_FROM_ARGUMENT ? (gint32) take_number (self, 4) : stated;

  return (int) CLAMP (amount, -MAX_WIDTH, MAX_WIDTH);
}

static void
append_integer (Arguments *self, const WeftConversion *conversion, int width, int precision,
                GString *out)
{
  guint size = get_size (conversion, self->kernel->long_size), unused_bits = 64 - size * 8;
  guint64 number = take_number (self, size);
  /* Only the flags and the letter are the file's, and both are from fixed sets. */
  g_autofree char *format =
      g_strdup_printf ("%%%.*s*.*ll%c", (int) MIN (conversion->flags.length, 5),
                       conversion->flags.data, conversion->type);

  if (conversion->type == 'd' || conversion->type == 'i')
    number = (guint64) ((gint64) (number << unused_bits) >> unused_bits);
  if (!self->bytes.overrun)
    g_string_append_printf (out, format, width, precision, (unsigned long long) number);
}

static void
append_pointer (Arguments *self, const WeftConversion *conversion, GString *out)
{
  WeftText suffix = conversion->suffix;
  gboolean follows = suffix.length > 0 && !weft_conversion_is_symbol (conversion)
                     && strchr ("xKe", suffix.data[0]) == NULL;
  guint64 address, start;

  /* Newer kernels store what such a pointer leads to as finished text. */
  if (follows && self->bytes.rest.length > 0 && g_ascii_isprint (self->bytes.rest.data[0]))
    {
      WeftText text = weft_bytes_take_string (&self->bytes);

      g_string_append_len (out, text.data, (gssize) text.length);
      return;
    }

  address = take_number (self, self->kernel->long_size);
  if (self->bytes.overrun)
    return;
  if (!weft_conversion_is_symbol (conversion))
    {
      g_string_append_printf (out, "%0*" PRIx64, (int) self->kernel->long_size * 2, address);
      return;
    }
  weft_kernel_append_symbol (self->kernel, address, out);
  if (g_ascii_isupper (suffix.data[0])
      && weft_kernel_find_symbol (self->kernel, address, &start) != NULL)
    g_string_append_printf (out, "+0x%" PRIx64, address - start);
}

static void
append_conversion (Arguments *self, const WeftConversion *conversion, GString *out)
{
  int width = conversion->width == -1 ? 0 : get_amount (self, conversion->width);
  int precision = get_amount (self, conversion->precision);

  if (conversion->type == 's')
    {
      WeftText text;

      self->bytes.overrun |= self->bytes.rest.length == 0;
      text = weft_bytes_take_string (&self->bytes);
      g_string_append_printf (
          out, "%*.*s", weft_text_find (conversion->flags, "-") != NULL ? -ABS (width) : width,
          (int) MIN (text.length, precision >= 0 ? (gsize) precision : G_MAXINT), text.data);
    }
  else if (conversion->type == 'c')
    g_string_append_printf (out, "%.1s", (const char[]){ (char) take_number (self, 1), '\0' });
  else if (conversion->type == 'p')
    append_pointer (self, conversion, out);
  else if (conversion->type != '\0' && strchr ("diuxXo", conversion->type) != NULL)
    append_integer (self, conversion, width, precision, out);
  else
    self->bytes.overrun = TRUE;
}

void
weft_bprint_append (WeftKernel *kernel, const char *format, WeftText packed, GString *out)
{
  Arguments arguments = { kernel, packed.data, { packed, kernel->big_endian } };
  WeftText rest = weft_text_of (format);

  while (rest.length > 0 && !arguments.bytes.overrun)
    {
      WeftText literal = weft_text_split (&rest, '%');
      WeftConversion conversion;

      g_string_append_len (out, literal.data, (gssize) literal.length);
      if (rest.length == 0)
        break;

      conversion = weft_conversion_take (&rest);
      if (conversion.type == '%')
        g_string_append_c (out, '%');
      else
        append_conversion (&arguments, &conversion, out);
    }
  if (arguments.bytes.overrun)
    g_string_append (out, "…");
}
