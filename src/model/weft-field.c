/* SPDX-License-Identifier: MIT */

#include "model/weft-field.h"

#include <inttypes.h>

WeftText
weft_field_get_text (const WeftField *self, WeftLabel *buffer)
{
  if (self->text.data != NULL)
    return self->text;
  if (self->number.type == WEFT_NUMBER_REAL)
    *buffer = weft_number_format (self->number);
  else
    g_snprintf (buffer->text, sizeof buffer->text,
                self->notation == WEFT_NOTATION_SIGNED     ? "%" PRId64
                : self->notation == WEFT_NOTATION_UNSIGNED ? "%" PRIu64
                                                           : "0x%" PRIx64,
                self->number.whole);
  return weft_text_of (buffer->text);
}

void
weft_field_visitor_give_element (const WeftFieldVisitor *self, WeftField element, guint index)
{
  g_autofree char *name =
      g_strdup_printf ("%.*s%u", (int) element.name.length, element.name.data, index);

  element.name = weft_text_of (name);
  self->field (&element, self->data);
}

void
weft_field_visitor_end_array (const WeftFieldVisitor *self, WeftText name, guint length)
{
  if (self->array_end != NULL)
    self->array_end (name, length, self->data);
}

/* Takes the next element off what is between an array's braces. No text at the end. */
static WeftText
take_element (WeftText *rest)
{
  WeftText element;

  while (weft_text_take (rest, " ") || weft_text_take (rest, ","))
    ;
  element = (WeftText){ rest->data, 0 };
  while (element.length < rest->length && rest->data[element.length] != ' '
         && rest->data[element.length] != ',')
    element.length++;
  *rest = weft_text_after (*rest, element.length);
  return element;
}

/* "{24 19}", but no name or JSON in braces. */
static gboolean
is_array (WeftText value)
{
  if (!weft_text_take (&value, "{") || !weft_text_has_suffix (value, "}"))
    return FALSE;
  value.length--;
  for (WeftText element; (element = take_element (&value)).length > 0;)
    if (weft_number_parse (element).type == WEFT_NUMBER_NONE)
      return FALSE;
  return TRUE;
}

void
weft_field_visitor_give_printed (WeftText name, WeftText value, gpointer visitor)
{
  const WeftFieldVisitor *self = visitor;
  WeftField field = { name, value.data != NULL ? value : weft_text_of ("") };
  guint length = 0;

  if (is_array (field.text) && !weft_text_is (name, "string") && !weft_text_is (name, "func"))
    {
      WeftText rest = { value.data + 1, value.length - 2 };

      while ((field.text = take_element (&rest)).length > 0)
        {
          field.number = weft_number_parse (field.text);
          weft_field_visitor_give_element (self, field, length++);
        }
      weft_field_visitor_end_array (self, name, length);
      return;
    }
  /* A mask of CPUs is hexadecimal, and its zeros matter. */
  if (!weft_text_is (name, "cpus"))
    field.number = weft_number_parse (value);
  self->field (&field, self->data);
}
