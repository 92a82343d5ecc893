/* SPDX-License-Identifier: MIT */

#include "import/binary/weft-bprint.h"

#include "import/binary/weft-print-format.h"

#include <inttypes.h>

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

static void
append_pointer (Arguments *self, const WeftConversion *conversion, GString *out)
{
  WeftText suffix = conversion->suffix;
  gboolean follows = suffix.length > 0 && !weft_conversion_is_symbol (conversion)
                     && strchr ("xKe", suffix.data[0]) == NULL;
  guint64 address;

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
  weft_kernel_append_symbol_at (self->kernel, address, g_ascii_isupper (suffix.data[0]), out);
}

static void
append_conversion (Arguments *self, WeftConversion *conversion, GString *out)
{
  guint long_size = self->kernel->long_size;
  guint64 number;

  if (conversion->width == WEFT_FROM_ARGUMENT)
    conversion->width = (gint32) take_number (self, 4);
  if (conversion->precision == WEFT_FROM_ARGUMENT)
    conversion->precision = (gint32) take_number (self, 4);

  if (conversion->type == 's')
    {
      self->bytes.overrun |= self->bytes.rest.length == 0;
      weft_conversion_append_string (conversion, weft_bytes_take_string (&self->bytes), out);
    }
  else if (conversion->type == 'p')
    append_pointer (self, conversion, out);
  else
    {
      number = take_number (self, weft_conversion_get_size (conversion, long_size));
      self->bytes.overrun = self->bytes.overrun
                            || !weft_conversion_append_integer (conversion, number, long_size, out);
    }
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
