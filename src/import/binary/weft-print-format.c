/* SPDX-License-Identifier: MIT */

#include "import/binary/weft-print-format.h"

#define MAX_WIDTH 256
#define MAX_FLAGS 5

static WeftText
take_while (WeftText *rest, const char *characters)
{
  WeftText taken = { rest->data, 0 };

  while (taken.length < rest->length && rest->data[taken.length] != '\0'
         && strchr (characters, rest->data[taken.length]) != NULL)
    taken.length++;
  *rest = weft_text_after (*rest, taken.length);
  return taken;
}

static gint64
take_amount (WeftText *rest, gint64 if_absent)
{
  WeftText digits;
  gint64 amount;

  if (weft_text_take (rest, "*"))
    return WEFT_FROM_ARGUMENT;
  digits = take_while (rest, G_CSET_DIGITS);
  amount = weft_text_to_number (digits);
  return digits.length == 0 ? if_absent : amount < 0 ? G_MAXINT64 : amount;
}

WeftConversion
weft_conversion_take (WeftText *rest)
{
  WeftConversion self = { .flags = take_while (rest, "-+ #0") };

  self.width = take_amount (rest, -1);
  self.precision = weft_text_take (rest, ".") ? take_amount (rest, 0) : -1;
  self.length = take_while (rest, "hlLzZt");
  if (rest->length > 0)
    {
      self.type = rest->data[0];
      *rest = weft_text_after (*rest, 1);
    }
  self.suffix = take_while (rest, self.type == 'p' ? G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS : "");
  return self;
}

guint
weft_conversion_get_size (const WeftConversion *self, guint long_size)
{
  if (self->type == 'c' || weft_text_is (self->length, "hh"))
    return 1;
  if (weft_text_is (self->length, "h"))
    return 2;
  if (weft_text_is (self->length, "ll") || weft_text_is (self->length, "L"))
    return 8;
  return self->type == 'p' || self->length.length > 0 ? long_size : 4;
}

static int
get_width (const WeftConversion *self)
{
  return self->width == -1 ? 0 : (int) CLAMP (self->width, -MAX_WIDTH, MAX_WIDTH);
}

gboolean
weft_conversion_append_integer (const WeftConversion *self, guint64 number, guint long_size,
                                GString *out)
{
  guint unused_bits = 64 - weft_conversion_get_size (self, long_size) * 8;
  char format[sizeof "%*.*llx" + MAX_FLAGS], digits[2 * MAX_WIDTH];

  if (self->type == 'c')
    weft_conversion_append_string (
        self, (WeftText){ &(char){ (char) number }, (char) number != '\0' }, out);
  if (self->type == '\0' || strchr ("diuxXo", self->type) == NULL)
    return self->type == 'c';

  number <<= unused_bits;
  number = self->type == 'd' || self->type == 'i' ? (guint64) ((gint64) number >> unused_bits)
                                                  : number >> unused_bits;
  /* Unlike C's, the kernel's "%#x" prints 0x0. */
  if (number == 0 && self->type == 'x' && weft_text_is (self->flags, "#"))
    weft_conversion_append_string (&(WeftConversion){ .width = self->width, .precision = -1 },
                                   weft_text_of ("0x0"), out);
  else
    {
      /* Only the flags and the letter are the file's, and both are from fixed sets. */
      g_snprintf (format, sizeof format, "%%%.*s*.*ll%c", (int) MIN (self->flags.length, MAX_FLAGS),
                  self->flags.data, self->type);
      g_snprintf (digits, sizeof digits, format, get_width (self),
                  (int) CLAMP (self->precision, -1, MAX_WIDTH), (unsigned long long) number);
      g_string_append (out, digits);
    }
  return TRUE;
}

void
weft_conversion_append_string (const WeftConversion *self, WeftText text, GString *out)
{
  gboolean pads_right = get_width (self) < 0 || weft_text_find (self->flags, "-") != NULL;
  gsize length = self->precision >= 0 ? MIN (text.length, (gsize) self->precision) : text.length;
  gsize start = out->len;

  g_string_append_len (out, text.data, (gssize) length);
  for (gsize width = (gsize) ABS (get_width (self)); length < width; length++)
    g_string_insert_c (out, pads_right ? -1 : (gssize) start, ' ');
}

WeftText
weft_take_c_string (WeftText *rest)
{
  WeftText text = weft_text_trim (*rest);

  if (!weft_text_take (&text, "\""))
    return (WeftText){ 0 };
  for (gsize i = 0; i < text.length; i += text.data[i] == '\\' ? 2 : 1)
    if (text.data[i] == '"')
      {
        *rest = weft_text_after (text, i + 1);
        return (WeftText){ text.data, i };
      }
  return (WeftText){ 0 };
}

char *
weft_dup_c_strings (WeftText *rest)
{
  GString *plain = NULL;

  for (WeftText text; (text = weft_take_c_string (rest)).data != NULL;)
    {
      plain = plain != NULL ? plain : g_string_new (NULL);
      for (const char *p = text.data; p < weft_text_end (text); p++)
        if (*p != '\\')
          g_string_append_c (plain, *p);
        else
          {
            p++;
            g_string_append_c (plain, *p == 'n' ? '\n' : *p == 't' ? '\t' : *p);
          }
    }
  return plain != NULL ? g_string_free (plain, FALSE) : NULL;
}

WeftText
weft_take_c_argument (WeftText *rest)
{
  const char *start = rest->data;
  int depth = 0;

  while (rest->length > 0)
    {
      char c = rest->data[0];

      if (c == '"' && weft_take_c_string (rest).data != NULL)
        continue;
      *rest = weft_text_after (*rest, 1);
      if (c == ',' && depth == 0)
        return weft_text_trim (weft_text_between (start, rest->data - 1));
      depth += (c == '(' || c == '{' || c == '[') - (c == ')' || c == '}' || c == ']');
    }
  return weft_text_trim (weft_text_between (start, rest->data));
}

static gboolean
pair_up (WeftText format, WeftText *expressions, GArray *arguments)
{
  for (const char *percent; (percent = weft_text_find (format, "%")) != NULL;)
    {
      WeftPrintArgument argument;

      format = weft_text_between (percent + 1, weft_text_end (format));
      if (weft_text_take (&format, "%"))
        continue;

      argument.conversion = weft_conversion_take (&format);
      if (argument.conversion.width == WEFT_FROM_ARGUMENT)
        weft_take_c_argument (expressions);
      if (argument.conversion.precision == WEFT_FROM_ARGUMENT)
        weft_take_c_argument (expressions);
      argument.expression = weft_take_c_argument (expressions);
      if (argument.expression.length == 0)
        return FALSE;
      g_array_append_val (arguments, argument);
    }
  return TRUE;
}

GArray *
weft_print_format_split (const char *print_format)
{
  g_autoptr (GArray) arguments = g_array_new (FALSE, FALSE, sizeof (WeftPrintArgument));
  WeftText expressions = weft_text_of (print_format);
  WeftText strings = weft_take_c_argument (&expressions);

  /* The format may be several strings, side by side. */
  do
    {
      WeftText format = weft_take_c_string (&strings);

      if (format.data == NULL || !pair_up (format, &expressions, arguments))
        return NULL;
    }
  while (strings.length > 0);

  return expressions.length == 0 && !g_str_has_suffix (print_format, ",")
             ? g_steal_pointer (&arguments)
             : NULL;
}
