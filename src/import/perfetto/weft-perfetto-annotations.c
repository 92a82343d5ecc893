/* SPDX-License-Identifier: MIT */

/* A track event's debug annotations, as the JSON that a slice's arguments are. */

#include "base/weft-json.h"
#include "import/perfetto/weft-perfetto-private.h"

#define MAX_DEPTH 32

static void append_value (GString *out, const WeftSequence *sequence, WeftText annotation,
                          const WeftProtoField *fields, guint depth);

static WeftText
look_up (const WeftSequence *sequence, guint table, guint64 id)
{
  const char *text = weft_sequence_look_up (sequence, table, id);

  return weft_text_of (text != NULL ? text : "");
}

static void
append_entry (GString *out, const WeftSequence *sequence, WeftText annotation, gboolean has_name,
              guint depth)
{
  WeftProtoField fields[PB_ANNOTATION_N_FIELDS];

  weft_proto_index (annotation, fields, G_N_ELEMENTS (fields));
  if (has_name)
    weft_json_append_key (out, fields[PB_ANNOTATION_NAME].number != 0
                                   ? fields[PB_ANNOTATION_NAME].bytes
                                   : look_up (sequence, PB_INTERNED_ANNOTATION_NAMES,
                                              fields[PB_ANNOTATION_NAME_IID].value));
  else if (out->str[out->len - 1] != '[')
    g_string_append_c (out, ',');
  append_value (out, sequence, annotation, fields, depth);
}

static void
append_children (GString *out, const WeftSequence *sequence, WeftText annotation, guint32 number,
                 guint depth)
{
  WeftProtoField field;

  g_string_append_c (out, number == PB_ANNOTATION_DICT ? '{' : '[');
  while (depth < MAX_DEPTH && weft_proto_take (&annotation, &field))
    if (field.number == number)
      append_entry (out, sequence, field.bytes, number == PB_ANNOTATION_DICT, depth + 1);
  g_string_append_c (out, number == PB_ANNOTATION_DICT ? '}' : ']');
}

static void
append_value (GString *out, const WeftSequence *sequence, WeftText annotation,
              const WeftProtoField *fields, guint depth)
{
  WeftNumber real = weft_number_of_real (weft_proto_get_double (&fields[PB_ANNOTATION_DOUBLE]));

  if (fields[PB_ANNOTATION_STRING].number != 0)
    weft_json_append_string (out, fields[PB_ANNOTATION_STRING].bytes);
  else if (fields[PB_ANNOTATION_STRING_IID].number != 0)
    weft_json_append_string (
        out, look_up (sequence, PB_INTERNED_STRINGS, fields[PB_ANNOTATION_STRING_IID].value));
  else if (fields[PB_ANNOTATION_INT].number != 0)
    g_string_append (out,
                     weft_number_format ((WeftNumber){ WEFT_NUMBER_WHOLE,
                                                       (gint64) fields[PB_ANNOTATION_INT].value })
                         .text);
  else if (fields[PB_ANNOTATION_UINT].number != 0)
    g_string_append_printf (out, "%" G_GUINT64_FORMAT, fields[PB_ANNOTATION_UINT].value);
  else if (fields[PB_ANNOTATION_POINTER].number != 0)
    g_string_append_printf (out, "\"0x%" G_GINT64_MODIFIER "x\"",
                            fields[PB_ANNOTATION_POINTER].value);
  else if (fields[PB_ANNOTATION_BOOL].number != 0)
    g_string_append (out, fields[PB_ANNOTATION_BOOL].value != 0 ? "true" : "false");
  else if (fields[PB_ANNOTATION_DOUBLE].number != 0 && real.type != WEFT_NUMBER_NONE)
    g_string_append (out, weft_number_format (real).text);
  else if (fields[PB_ANNOTATION_JSON].bytes.length > 0)
    weft_json_append_valid (out, weft_text_trim (fields[PB_ANNOTATION_JSON].bytes));
  else if (fields[PB_ANNOTATION_DICT].number != 0 || fields[PB_ANNOTATION_ARRAY].number != 0)
    append_children (
        out, sequence, annotation,
        fields[PB_ANNOTATION_DICT].number != 0 ? PB_ANNOTATION_DICT : PB_ANNOTATION_ARRAY, depth);
  else
    g_string_append (out, "null");
}

void
weft_perfetto_append_annotation (GString *out, const WeftSequence *sequence, WeftText annotation)
{
  append_entry (out, sequence, annotation, TRUE, 0);
}
