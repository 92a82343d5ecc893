/* SPDX-License-Identifier: MIT */

#include "formats/binary/weft-print-format.h"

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
