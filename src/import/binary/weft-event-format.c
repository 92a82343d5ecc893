/* SPDX-License-Identifier: MIT */

#include "import/binary/weft-event-format.h"

#include "import/binary/weft-print-format.h"

/* No record is larger than a page, and no page is larger than this. */
#define MAX_FIELD_END (16 << 20)
#define MAX_FIELDS 1024

static gboolean
is_word_character (char c)
{
  return g_ascii_isalnum (c) || c == '_';
}

static gboolean
has_word (WeftText text, const char *word)
{
  while (text.length > 0)
    {
      gsize n = 0;

      while (n < text.length && is_word_character (text.data[n]))
        n++;
      if (weft_text_is ((WeftText){ text.data, n }, word))
        return TRUE;
      text = weft_text_after (text, MAX (n, 1));
    }
  return FALSE;
}

/* 0 if the type's name does not tell. */
static guint
size_of_type (WeftText type, guint long_size)
{
  static const struct
  {
    const char *word;
    guint size;
  } known[] = {
    { "char", 1 },     { "bool", 1 },  { "u8", 1 },    { "s8", 1 },       { "__u8", 1 },
    { "uint8_t", 1 },  { "short", 2 }, { "u16", 2 },   { "s16", 2 },      { "__u16", 2 },
    { "uint16_t", 2 }, { "u64", 8 },   { "s64", 8 },   { "__u64", 8 },    { "uint64_t", 8 },
    { "u32", 4 },      { "s32", 4 },   { "__u32", 4 }, { "uint32_t", 4 }, { "int", 4 },
    { "pid_t", 4 },
  };

  if (weft_text_find (type, "long long") != NULL)
    return 8;
  if (has_word (type, "long") || has_word (type, "cpumask_t") || weft_text_find (type, "*") != NULL)
    return long_size;
  for (gsize i = 0; i < G_N_ELEMENTS (known); i++)
    if (has_word (type, known[i].word))
      return known[i].size;
  return 0;
}

/* `count` is what stood between the brackets, or no text if there were none. */
static void
infer_type (WeftKernelField *field, WeftText type, WeftText count, guint long_size)
{
  gboolean is_pointer = weft_text_find (type, "*") != NULL;
  gboolean is_char = has_word (type, "char") && !has_word (type, "unsigned");
  gboolean located = field->size == 4 || field->size == 2;
  gint64 n_elements = weft_text_to_number (weft_text_trim (count));

  if (located && has_word (type, "__data_loc"))
    field->storage = WEFT_STORED_DATA_LOC;
  else if (located && has_word (type, "__rel_loc"))
    field->storage = WEFT_STORED_REL_LOC;
  else if (field->size == 0)
    field->storage = WEFT_STORED_TO_END;
  else if (count.data == NULL)
    {
      if (weft_is_integer_size (field->size))
        field->type = !is_pointer ? WEFT_KERNEL_INTEGER
                      : is_char   ? WEFT_KERNEL_STRING_POINTER
                                  : WEFT_KERNEL_POINTER;
      field->is_signed = field->is_signed && !is_pointer;
      return;
    }

  field->element_size = size_of_type (type, long_size);
  if (field->storage == WEFT_STORED_IN_PLACE && n_elements > 0)
    field->element_size = field->size % n_elements == 0 ? field->size / (guint) n_elements : 0;
  if (is_char && !is_pointer)
    field->type = WEFT_KERNEL_STRING;
  else if (weft_is_integer_size (field->element_size))
    field->type = WEFT_KERNEL_ARRAY;
}

/* "char comm[16];	offset:8;	size:16;	signed:1;" */
static void
add_field (WeftEventFormat *self, WeftText line, guint long_size)
{
  WeftText type = weft_text_trim (weft_text_split (&line, ';'));
  gint64 offset = weft_text_number_after (line, "offset:"),
         size = weft_text_number_after (line, "size:");
  gint64 is_signed = weft_text_number_after (line, "signed:");
  const char *end = weft_text_end (type);
  WeftText count = { 0 };
  WeftKernelField field;

  if (offset < 0 || size < 0 || offset > MAX_FIELD_END || size > MAX_FIELD_END
      || self->fields->len == MAX_FIELDS)
    return;

  for (const char *bracket; weft_text_has_suffix (type, "]")
                            && (bracket = memrchr (type.data, '[', type.length)) != NULL;
       end = weft_text_end (type))
    {
      /* With several dimensions, only the type can tell the elements' size. */
      count =
          count.data == NULL ? weft_text_between (bracket + 1, end - 1) : (WeftText){ bracket, 0 };
      type = weft_text_trim (weft_text_between (type.data, bracket));
    }
  while (type.length > 0 && is_word_character (type.data[type.length - 1]))
    type.length--;
  if (weft_text_end (type) == end)
    return;

  field = (WeftKernelField){ g_strndup (weft_text_end (type), (gsize) (end - weft_text_end (type))),
                             .offset = (guint) offset, .size = (guint) size };
  /* Very old kernels do not say. */
  field.is_signed = is_signed != WEFT_UNKNOWN
                        ? is_signed != 0
                        : !has_word (type, "unsigned") && type.length > 0 && type.data[0] != 'u';
  infer_type (&field, type, count, long_size);
  g_array_append_val (self->fields, field);
}

static void
find_symbols (WeftEventFormat *self)
{
  g_autoptr (GArray) arguments = weft_print_format_split (self->print_format);

  for (guint i = 0; arguments != NULL && i < arguments->len; i++)
    {
      const WeftPrintArgument *argument = &g_array_index (arguments, WeftPrintArgument, i);
      const char *member = weft_text_find (argument->expression, "REC->");
      WeftKernelField *field;
      WeftText name;

      if (member == NULL || !weft_conversion_is_symbol (&argument->conversion))
        continue;

      name = (WeftText){ member + strlen ("REC->"), 0 };
      while (is_word_character (*weft_text_end (name)))
        name.length++;
      field = (WeftKernelField *) weft_event_format_find (self, name);
      if (field != NULL && weft_kernel_field_is_number (field))
        {
          field->type = WEFT_KERNEL_SYMBOL;
          field->is_signed = FALSE;
        }
    }
}

static void
clear_field (gpointer field)
{
  g_free (((WeftKernelField *) field)->name);
}

WeftEventFormat *
weft_event_format_parse (WeftText text, guint long_size)
{
  WeftEventFormat *self = g_new0 (WeftEventFormat, 1);

  self->id = WEFT_UNKNOWN;
  self->fields = g_array_new (FALSE, FALSE, sizeof (WeftKernelField));
  g_array_set_clear_func (self->fields, clear_field);

  /* The print format is last, and may hold line ends. */
  while (text.length > 0 && !weft_text_take (&text, "print fmt:"))
    {
      WeftText line = weft_text_trim (weft_text_split (&text, '\n'));

      if (weft_text_take (&line, "field:") || weft_text_take (&line, "field special:"))
        add_field (self, line, long_size);
      else if (self->name == NULL && weft_text_take (&line, "name:"))
        self->name = weft_text_dup_utf8 (weft_text_trim (line));
      else if (self->id == WEFT_UNKNOWN && weft_text_take (&line, "ID:"))
        self->id = weft_text_to_number (weft_text_trim (line));
    }

  self->print_format = weft_text_dup_utf8 (weft_text_trim (text));
  find_symbols (self);
  return self;
}

void
weft_event_format_free (WeftEventFormat *self)
{
  g_free (self->name);
  g_array_unref (self->fields);
  g_free (self->print_format);
  g_free (self);
}

const WeftKernelField *
weft_event_format_find (const WeftEventFormat *self, WeftText name)
{
  for (guint i = 0; i < self->fields->len; i++)
    if (weft_text_is (name, g_array_index (self->fields, WeftKernelField, i).name))
      return &g_array_index (self->fields, WeftKernelField, i);
  return NULL;
}
