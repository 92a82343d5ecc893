/* SPDX-License-Identifier: MIT */

#include "model/weft-field-list.h"

#include "model/weft-schema.h"

WeftFieldList *
weft_field_list_new (void)
{
  return g_memdup2 (
      &(WeftFieldList){ g_array_new (FALSE, FALSE, sizeof (WeftField)), g_string_chunk_new (512) },
      sizeof (WeftFieldList));
}

void
weft_field_list_free (WeftFieldList *self)
{
  g_array_unref (self->fields);
  g_string_chunk_free (self->texts);
  g_free (self);
}

WeftFieldList *
weft_field_list_empty (WeftFieldList *self)
{
  g_array_set_size (self->fields, 0);
  g_string_chunk_clear (self->texts);
  return self;
}

static WeftText
copy_text (WeftFieldList *self, WeftText text)
{
  g_autofree char *valid = NULL;

  if (text.data == NULL)
    return text;
  if (!g_utf8_validate_len (text.data, text.length, NULL))
    {
      valid = g_utf8_make_valid (text.data, (gssize) text.length);
      text = weft_text_of (valid);
    }
  return (WeftText){ g_string_chunk_insert_len (self->texts, text.data, (gssize) text.length),
                     text.length };
}

void
weft_field_list_add (const WeftField *field, gpointer self)
{
  WeftField copy = *field;

  copy.name = copy_text (self, field->name);
  copy.text = copy_text (self, field->text);
  g_array_append_val (((WeftFieldList *) self)->fields, copy);
}

gboolean
weft_field_list_read (WeftFieldList *self, const WeftTrace *trace, const WeftEvent *event,
                      GError **error)
{
  return weft_event_visit_fields (
      trace, event,
      &(WeftFieldVisitor){ weft_field_list_add, .data = weft_field_list_empty (self) }, error);
}

static WeftField *
find (const WeftFieldList *self, const char *prefix, const char *name)
{
  for (guint i = 0; i < self->fields->len; i++)
    {
      WeftField *field = &g_array_index (self->fields, WeftField, i);
      WeftText rest = field->name;

      if (weft_text_take (&rest, prefix) && weft_text_is (rest, name))
        return field;
    }
  return NULL;
}

const WeftField *
weft_field_list_find (const WeftFieldList *self, const char *prefix, const char *name)
{
  return find (self, prefix, name);
}

static void
set (WeftFieldList *self, const char *prefix, const char *name, WeftField value)
{
  WeftField *field = find (self, prefix, name);
  WeftLabel joined;

  if (field != NULL)
    {
      *field = (WeftField){ field->name, copy_text (self, value.text), value.number };
      return;
    }
  g_strlcpy (joined.text, prefix, sizeof joined.text);
  g_strlcat (joined.text, name, sizeof joined.text);
  value.name = weft_text_of (joined.text);
  weft_field_list_add (&value, self);
}

void
weft_field_list_set_text (WeftFieldList *self, const char *prefix, const char *name,
                          const char *text)
{
  set (self, prefix, name, (WeftField){ .text = weft_text_of (text) });
}

void
weft_field_list_set_number (WeftFieldList *self, const char *prefix, const char *name,
                            gint64 number)
{
  set (self, prefix, name, (WeftField){ .number = weft_number_of (number) });
}

gint64
weft_field_list_get_number (const WeftFieldList *self, const char *prefix, const char *name)
{
  const WeftField *field = find (self, prefix, name);

  return field != NULL && field->number.type == WEFT_NUMBER_WHOLE ? field->number.whole
                                                                  : WEFT_UNKNOWN;
}

WeftText
weft_field_list_print (const WeftFieldList *self, GString *buffer)
{
  g_string_truncate (buffer, 0);
  for (guint i = 0; i < self->fields->len; i++)
    {
      const WeftField *field = &g_array_index (self->fields, WeftField, i);
      WeftLabel label;
      WeftText value = weft_field_get_text (field, &label);

      if (i > 0)
        g_string_append (buffer, weft_text_is (field->name, "next_comm") ? " ==> " : " ");
      g_string_append_c (
          g_string_append_len (buffer, field->name.data, (gssize) field->name.length), '=');
      if (value.length < 3 && weft_text_is (field->name, "target_cpu"))
        g_string_append_len (buffer, "000", (gssize) (3 - value.length));
      g_string_append_len (buffer, value.data, (gssize) value.length);
    }
  return weft_text_of_string (buffer);
}
