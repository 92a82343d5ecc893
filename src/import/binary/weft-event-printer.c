/* SPDX-License-Identifier: MIT */

#include "import/binary/weft-event-printer.h"

#include "import/binary/weft-event-text.h"
#include "import/binary/weft-expression.h"
#include "import/binary/weft-print-format.h"

#include <arpa/inet.h>
#include <inttypes.h>

struct _WeftEventPrinter
{
  const WeftEventFormat *format;
  char *text;           /* NULL if the print format is not understood */
  GPtrArray *arguments; /* of WeftExpression */
};

typedef struct
{
  WeftKernel *kernel;
  WeftText payload;
} Record;

WeftEventPrinter *
weft_event_printer_new (const WeftEventFormat *format, guint long_size)
{
  WeftEventPrinter *self = g_new (WeftEventPrinter, 1);
  WeftText rest = weft_text_of (format->print_format), strings = weft_take_c_argument (&rest);

  *self =
      (WeftEventPrinter){ format, weft_dup_c_strings (&strings),
                          g_ptr_array_new_with_free_func ((GDestroyNotify) weft_expression_free) };
  while (self->text != NULL && rest.length > 0)
    {
      WeftExpression *argument =
          weft_expression_parse (weft_take_c_argument (&rest), format, long_size);

      if (argument != NULL)
        g_ptr_array_add (self->arguments, argument);
      else
        g_clear_pointer (&self->text, g_free);
    }
  return self;
}

void
weft_event_printer_free (WeftEventPrinter *self)
{
  g_free (self->text);
  g_ptr_array_unref (self->arguments);
  g_free (self);
}

static gboolean
get_number (const Record *record, const WeftExpression *expression, guint64 *value)
{
  return weft_expression_evaluate (expression, record->payload, record->kernel->big_endian, value);
}

/* No text if the expression is no array. */
static WeftText
get_bytes (const Record *record, const WeftExpression *expression)
{
  return expression->field != NULL && expression->type.bits == 0 ? weft_kernel_field_get_bytes (
             expression->field, record->payload, record->kernel->big_endian)
                                                                 : (WeftText){ 0 };
}

/* An entry whose key is unresolved is passed over, so its value prints as a number. */
static gboolean
append_table (const Record *record, const WeftExpression *call, GString *out)
{
  gboolean is_flags = call->kind == WEFT_EXPRESSION_FLAGS;
  const char *separator = is_flags ? weft_expression_get_operand (call, 1)->string : "";
  gsize start = out->len;
  guint64 value, key;

  if (separator == NULL || !get_number (record, weft_expression_get_operand (call, 0), &value))
    return FALSE;

  for (guint i = is_flags ? 2 : 1; i + 1 < call->operands->len && (!is_flags || value != 0); i += 2)
    {
      const char *name = weft_expression_get_operand (call, i + 1)->string;

      if (name == NULL)
        break;
      if (!get_number (record, weft_expression_get_operand (call, i), &key)
          || (is_flags ? value & key : value) != key)
        continue;
      g_string_append (g_string_append (out, out->len > start ? separator : ""), name);
      if (!is_flags)
        return TRUE;
      value &= ~key;
    }
  if (!is_flags || value != 0)
    g_string_append_printf (out, "%s0x%" PRIx64, out->len > start ? separator : "", value);
  return TRUE;
}

static gboolean
append_elements (const Record *record, const WeftExpression *call, GString *out)
{
  gboolean is_array = call->kind == WEFT_EXPRESSION_ARRAY;
  WeftText bytes = get_bytes (record, weft_expression_get_operand (call, 0));
  guint64 count, size = 1;

  if (bytes.data == NULL || !get_number (record, weft_expression_get_operand (call, 1), &count)
      || (is_array && !get_number (record, weft_expression_get_operand (call, 2), &size))
      || (size != 1 && size != 2 && size != 4 && size != 8) || count > bytes.length / size)
    return FALSE;

  g_string_append (out, is_array ? "{" : "");
  for (guint64 i = 0; i < count; i++)
    g_string_append_printf (
        out, is_array ? "%s0x%" PRIx64 : "%s%02" PRIx64,
        i == 0 || call->kind == WEFT_EXPRESSION_HEX_STRING ? ""
        : is_array                                         ? ","
                                                           : " ",
        weft_get_unsigned (bytes.data + i * size, (guint) size, record->kernel->big_endian));
  g_string_append (out, is_array ? "}" : "");
  return TRUE;
}

/* Longs from the lowest, printed as groups of 32 bits from the highest. */
static gboolean
append_bitmask (const Record *record, WeftText bytes, GString *out)
{
  guint long_size = record->kernel->long_size;

  for (gsize i = bytes.length / long_size * long_size; i > 0; i -= 4)
    {
      gsize offset = i - 4, within = offset % long_size;

      g_string_append_printf (out, "%08x%s",
                              (guint32) (weft_get_unsigned (bytes.data + offset - within, long_size,
                                                            record->kernel->big_endian)
                                         >> within * 8),
                              offset > 0 ? "," : "");
    }
  return bytes.data != NULL;
}

static gboolean
append_string (const Record *record, const WeftExpression *expression, GString *out)
{
  WeftText bytes = get_bytes (record, expression);
  const char *string = expression->string;
  guint64 value;

  switch (expression->kind)
    {
    case WEFT_EXPRESSION_CHOICE:
      return get_number (record, weft_expression_get_operand (expression, 0), &value)
             && append_string (record, weft_expression_get_operand (expression, value != 0 ? 1 : 2),
                               out);
    case WEFT_EXPRESSION_SYMBOLIC:
    case WEFT_EXPRESSION_FLAGS:
      return append_table (record, expression, out);
    case WEFT_EXPRESSION_HEX:
    case WEFT_EXPRESSION_HEX_STRING:
    case WEFT_EXPRESSION_ARRAY:
      return append_elements (record, expression, out);
    case WEFT_EXPRESSION_BITMASK:
      return append_bitmask (record, bytes, out);
    default:
      break;
    }

  if (get_number (record, expression, &value))
    string = value != 0 ? weft_kernel_find_string (record->kernel, value) : "(null)";
  if (string != NULL)
    bytes = weft_text_of (string);
  if (bytes.data != NULL)
    g_string_append_len (out, bytes.data, (gssize) strnlen (bytes.data, bytes.length));
  return bytes.data != NULL;
}

/* The forms of "%p" that print what it points to. */
static gboolean
append_address (WeftText suffix, WeftText bytes, GString *out)
{
  static const struct
  {
    const char *suffix;
    const char *layout; /* each "x" is a byte */
  } forms[] = { { "M", "x:x:x:x:x:x" },
                { "I6", "xx:xx:xx:xx:xx:xx:xx:xx" },
                { "U", "xxxx-xx-xx-xx-xxxxxx" },
                { "Ub", "xxxx-xx-xx-xx-xxxxxx" } };
  char text[INET6_ADDRSTRLEN];

  if ((weft_text_is (suffix, "I4") && bytes.length >= 4)
      || (weft_text_is (suffix, "I6c") && bytes.length >= 16))
    {
      g_string_append (out, inet_ntop (suffix.data[1] == '4' ? AF_INET : AF_INET6, bytes.data, text,
                                       sizeof text));
      return TRUE;
    }

  for (gsize i = 0; i < G_N_ELEMENTS (forms); i++)
    if (weft_text_is (suffix, forms[i].suffix))
      {
        const char *p = forms[i].layout;

        for (gsize used = 0; *p != '\0' && used < bytes.length; p++)
          if (*p == 'x')
            g_string_append_printf (out, "%02x", (guchar) bytes.data[used++]);
          else
            g_string_append_c (out, *p);
        return *p == '\0';
      }
  return FALSE;
}

static gboolean
append_pointer (const Record *record, const WeftConversion *conversion,
                const WeftExpression *expression, GString *out)
{
  guint64 address;

  if (!get_number (record, expression, &address))
    return append_address (conversion->suffix, get_bytes (record, expression), out);

  address &= G_MAXUINT64 >> (64 - 8 * record->kernel->long_size);
  if (weft_conversion_is_symbol (conversion))
    weft_kernel_append_symbol_at (record->kernel, address,
                                  g_ascii_isupper (conversion->suffix.data[0]), out);
  else if (conversion->suffix.length == 0 || weft_text_is (conversion->suffix, "x")
           || weft_text_is (conversion->suffix, "K"))
    g_string_append_printf (out, "0x%" PRIx64, address);
  else
    return FALSE;
  return TRUE;
}

static gboolean
append_argument (const Record *record, const WeftConversion *conversion,
                 const WeftExpression *expression, GString *out)
{
  g_autoptr (GString) padded = NULL;
  guint64 value;

  if (conversion->type == 'p')
    return append_pointer (record, conversion, expression, out);
  if (conversion->type != 's')
    return get_number (record, expression, &value)
           && weft_conversion_append_integer (conversion, value, record->kernel->long_size, out);
  if (conversion->width == -1 && conversion->precision == -1)
    return append_string (record, expression, out);

  if (!append_string (record, expression, padded = g_string_new (NULL)))
    return FALSE;
  weft_conversion_append_string (conversion, weft_text_of_string (padded), out);
  return TRUE;
}

/* Fills in a width or a precision that is the argument `*next`. */
static gboolean
take_amount (const WeftEventPrinter *self, const Record *record, guint *next, gint64 *amount)
{
  guint64 value;

  if (*amount != WEFT_FROM_ARGUMENT)
    return TRUE;
  if (*next == self->arguments->len
      || !get_number (record, self->arguments->pdata[(*next)++], &value))
    return FALSE;
  *amount = (gint32) value;
  return TRUE;
}

static gboolean
print (const WeftEventPrinter *self, const Record *record, GString *out)
{
  guint next = 0;

  for (WeftText rest = weft_text_of (self->text); rest.length > 0;)
    {
      WeftText literal = weft_text_split (&rest, '%');
      WeftConversion conversion;

      g_string_append_len (out, literal.data, (gssize) literal.length);
      if (rest.length == 0)
        break;

      conversion = weft_conversion_take (&rest);
      if (conversion.type == '%')
        g_string_append_c (out, '%');
      else if (!take_amount (self, record, &next, &conversion.width)
               || !take_amount (self, record, &next, &conversion.precision)
               || next == self->arguments->len
               || !append_argument (record, &conversion, self->arguments->pdata[next++], out))
        return FALSE;
    }
  return next == self->arguments->len;
}

void
weft_event_printer_append (const WeftEventPrinter *self, WeftKernel *kernel, WeftText payload,
                           GString *out)
{
  gsize start = out->len;

  if (weft_event_append_message (self->format, kernel, payload, out)
      || weft_event_append_stack (self->format, kernel, payload, out)
      || (self->text != NULL && print (self, &(Record){ kernel, payload }, out)))
    return;
  weft_event_append_fields (self->format, kernel, payload, g_string_truncate (out, start));
}
