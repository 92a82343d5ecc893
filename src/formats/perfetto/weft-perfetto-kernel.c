/* SPDX-License-Identifier: MIT */

/* A kernel event's body as a record for the decoders, and as the text that ftrace would print. */

#include "formats/common/weft-printed-fields.h"
#include "formats/perfetto/weft-perfetto-private.h"

#include <sys/sysmacros.h>

/* Kernels lie in the upper half of even 32 bits, so a smaller number is an id with no symbol. */
#define LOWEST_KERNEL_ADDRESS 0x80000000

#define DESCRIPTOR_NAME 1
#define DESCRIPTOR_FIELD 2
#define DESCRIPTOR_FIELD_NUMBER 3
#define DESCRIPTOR_FIELD_TYPE 5
#define DESCRIPTOR_TYPE_SIGNED 3

typedef WeftProtoField Fields[WEFT_PERFETTO_MAX_FIELDS];

static void
set_number (Fields fields, guint32 number, gint64 value)
{
  fields[number] = (WeftProtoField){ number, WEFT_WIRE_VARINT, (guint64) value };
}

static void
set_text (Fields fields, guint32 number, const char *text)
{
  if (text != NULL)
    fields[number] = (WeftProtoField){ number, WEFT_WIRE_BYTES, 0, weft_text_of (text) };
}

static void
get_fields (const WeftListedType *listed, const WeftKernelBody *body, Fields fields)
{
  const WeftCompactEvent *compact = (const WeftCompactEvent *) (body + 1);
  gboolean is_switch = body->number == PB_EVENT_SWITCH;

  if (body->parent.type == WEFT_BODY_LISTED)
    {
      weft_proto_index (weft_kernel_body_get_bytes (body), fields, listed->schema.n_fields);
      if (body->symbol == NULL && fields[listed->symbol_field].value < LOWEST_KERNEL_ADDRESS)
        fields[listed->symbol_field].number = 0;
      /* A writer may leave out what is 0, and a switch means nothing without these. */
      for (guint i = 0; is_switch && i < 3; i++)
        fields[(guint[]){ PB_SWITCH_PREV_PID, PB_SWITCH_PREV_STATE, PB_SWITCH_NEXT_PID }[i]]
            .number = 1;
      return;
    }

  memset (fields, 0, listed->schema.n_fields * sizeof *fields);
  set_text (fields, is_switch ? PB_SWITCH_NEXT_COMM : PB_WAKING_COMM, compact->comm);
  set_number (fields, is_switch ? PB_SWITCH_NEXT_PID : PB_WAKING_PID, compact->pid);
  set_number (fields, is_switch ? PB_SWITCH_NEXT_PRIO : PB_WAKING_PRIO, compact->priority);
  set_number (fields, is_switch ? PB_SWITCH_PREV_STATE : PB_WAKING_TARGET_CPU,
              (gint64) compact->state_or_cpu);
  if (is_switch && body->tid >= 0)
    {
      set_text (fields, PB_SWITCH_PREV_COMM, compact->prev_comm);
      set_number (fields, PB_SWITCH_PREV_PID, body->tid);
      set_number (fields, PB_SWITCH_PREV_PRIO, compact->prev_priority);
    }
}

/* With no version, the bit that stands for a preemption tells it: it never comes alone otherwise.
 */
void
weft_perfetto_choose_states (WeftPerfettoReader *self)
{
  for (gsize i = 0; self->kernel_version == 0 && self->cpu_starts->len > 0
                    && weft_staging_walks_on (&self->staging, i);
       i++)
    {
      const WeftKernelBody *body = weft_staging_get_body (&self->staging, &self->staging.events[i]);
      Fields fields;

      if (body->parent.type > WEFT_BODY_COMPACT || body->number != PB_EVENT_SWITCH)
        continue;
      get_fields (self->listed[PB_EVENT_SWITCH], body, fields);
      self->kernel_version = weft_task_state_tells_version (fields[PB_SWITCH_PREV_STATE].value);
    }

  self->states = weft_task_states_parse ("", self->kernel_version);
  for (guint state = 0; state < G_N_ELEMENTS (self->common_states); state++)
    {
      g_autofree char *letters = weft_task_states_format (&self->states, state);

      self->common_states[state] = weft_perfetto_keep (self, weft_text_of (letters));
    }
}

static gint64
get_number (WeftPerfettoType type, const WeftProtoField *field)
{
  if (type == WEFT_PERFETTO_HERTZ)
    return (gint64) field->value / 1000;
  return type == WEFT_PERFETTO_INT32 ? (gint32) field->value : (gint64) field->value;
}

/* It may borrow `buffer`. */
static WeftText
get_text (const WeftPerfettoReader *self, const WeftKernelBody *body, WeftPerfettoType type,
          const WeftProtoField *field, GString *buffer)
{
  g_autofree char *letters = NULL;

  if (type == WEFT_PERFETTO_STRING)
    return field->bytes;
  if (type == WEFT_PERFETTO_SYMBOL && body->symbol != NULL)
    return weft_text_of (body->symbol);
  if (type == WEFT_PERFETTO_STATE && field->value < G_N_ELEMENTS (self->common_states))
    return weft_text_of (self->common_states[field->value]);

  if (type == WEFT_PERFETTO_STATE)
    {
      letters = weft_task_states_format (&self->states, field->value);
      g_string_assign (buffer, letters);
    }
  else if (type == WEFT_PERFETTO_BYTES)
    {
      g_string_truncate (buffer, 0);
      for (gsize i = 0; i < field->bytes.length; i++)
        g_string_append_printf (buffer, "%s%02x", i > 0 ? ":" : "", (guchar) field->bytes.data[i]);
    }
  else if (type == WEFT_PERFETTO_REPEATED)
    {
      WeftProtoNumbers numbers = { weft_kernel_body_get_bytes (body), field->number };

      g_string_assign (buffer, "{");
      for (guint64 number; weft_proto_numbers_next (&numbers, &number);)
        g_string_append_printf (buffer, "%s%" G_GUINT64_FORMAT, buffer->len > 1 ? " " : "", number);
      g_string_append_c (buffer, '}');
    }
  else if (type == WEFT_PERFETTO_DEVICE)
    g_string_printf (buffer, "%u,%u", major (field->value), minor (field->value));
  else
    g_string_printf (buffer,
                     type == WEFT_PERFETTO_UINT ? "%" G_GUINT64_FORMAT
                     : type == WEFT_PERFETTO_HEX || type == WEFT_PERFETTO_SYMBOL
                         ? "0x%" G_GINT64_MODIFIER "x"
                         : "%" G_GINT64_FORMAT,
                     get_number (type, field));
  return weft_text_of_string (buffer);
}

static void
fill_listed (WeftPerfettoReader *self, const WeftKernelBody *body, WeftRecord *record,
             WeftBatch *batch)
{
  const WeftListedType *listed = self->listed[body->number];
  WeftStagedPart *part = batch->scratch;
  Fields fields;

  record->type = &listed->type->parent;
  record->kind = listed->type->kind;
  if (record->kind == WEFT_RECORD_OTHER)
    return;

  get_fields (listed, body, fields);
  weft_record_clear_fields (record);
  for (guint i = 0; i < listed->schema.n_fields; i++)
    {
      WeftPerfettoType type = listed->schema.fields[i].type;
      WeftText text;

      if (listed->offsets[i] == 0 || fields[i].number == 0)
        continue;
      if (type != WEFT_PERFETTO_STRING && type != WEFT_PERFETTO_SYMBOL
          && type != WEFT_PERFETTO_STATE)
        *weft_record_number (record, listed->offsets[i]) = get_number (type, &fields[i]);
      else if ((text = get_text (self, body, type, &fields[i], part->buffer)).data
               == part->buffer->str)
        *weft_record_text (record, listed->offsets[i]) =
            weft_text_of (g_string_chunk_insert (part->texts, text.data));
      else
        *weft_record_text (record, listed->offsets[i]) = text;
    }
  if (record->kind == WEFT_RECORD_TASK_STATE
      && g_hash_table_contains (self->idle_tids, GSIZE_TO_POINTER (record->task.pid)))
    record->task.pid = 0;
}

/* NULL if nothing describes events of that number. */
static WeftText
get_descriptor (const WeftPerfettoReader *self, const WeftKernelBody *body)
{
  GBytes *descriptor = g_hash_table_lookup (self->descriptors, GUINT_TO_POINTER (body->number));

  return descriptor != NULL ? weft_text_of_bytes (descriptor) : (WeftText){ 0 };
}

static WeftNamedType *
find_named_type (WeftPerfettoReader *self, const WeftKernelBody *body, WeftNameCache *cache)
{
  WeftProtoField fields[DESCRIPTOR_NAME + 1];

  weft_proto_index (body->parent.type == WEFT_BODY_GENERIC ? weft_kernel_body_get_bytes (body)
                                                           : get_descriptor (self, body),
                    fields, G_N_ELEMENTS (fields));
  return fields[DESCRIPTOR_NAME].bytes.length > 0
             ? weft_event_names_look_up (self->names, cache, NULL, fields[DESCRIPTOR_NAME].bytes)
             : weft_event_names_look_up (
                 self->names, cache, "event_",
                 weft_text_of (weft_number_format (weft_number_of (body->number)).text));
}

static void
visit_value (WeftText name, const WeftProtoField *field, gboolean is_signed, WeftFieldFunc func,
             gpointer data)
{
  char number[24];

  func (name,
        field->wire == WEFT_WIRE_BYTES
            ? field->bytes
            : (WeftText){ number, (gsize) g_snprintf (number, sizeof number,
                                                      is_signed ? "%" G_GINT64_FORMAT
                                                                : "%" G_GUINT64_FORMAT,
                                                      field->value) },
        data);
}

static void
visit_numbered (WeftText descriptor, const WeftProtoField *field, WeftFieldFunc func, gpointer data)
{
  WeftProtoField entry, about[DESCRIPTOR_FIELD_TYPE + 1];
  char name[24];

  while (weft_proto_take (&descriptor, &entry))
    if (entry.number == DESCRIPTOR_FIELD
        && weft_proto_index (entry.bytes, about, G_N_ELEMENTS (about))
        && about[DESCRIPTOR_FIELD_NUMBER].value == field->number)
      {
        visit_value (about[DESCRIPTOR_NAME].bytes, field,
                     about[DESCRIPTOR_FIELD_TYPE].value == DESCRIPTOR_TYPE_SIGNED, func, data);
        return;
      }
  visit_value ((WeftText){ name, (gsize) g_snprintf (name, sizeof name, "field%u", field->number) },
               field, TRUE, func, data);
}

static void
visit_fields (const WeftPerfettoReader *self, const WeftKernelBody *body, WeftFieldFunc func,
              gpointer data)
{
  const WeftListedType *listed =
      body->parent.type <= WEFT_BODY_COMPACT ? self->listed[body->number] : NULL;
  WeftText rest = weft_kernel_body_get_bytes (body);
  WeftProtoField field;
  Fields fields;

  if (listed != NULL)
    {
      g_autoptr (GString) buffer = g_string_new (NULL);

      get_fields (listed, body, fields);
      for (guint i = 0; i < listed->schema.n_fields; i++)
        if (fields[i].number != 0 && listed->schema.fields[i].name.data != NULL)
          func (listed->schema.fields[i].name,
                get_text (self, body, listed->schema.fields[i].type, &fields[i], buffer), data);

      /* A newer recorder may have added fields. */
      while (body->parent.type == WEFT_BODY_LISTED && weft_proto_take (&rest, &field))
        if (field.number >= listed->schema.n_fields)
          visit_numbered ((WeftText){ 0 }, &field, func, data);
      return;
    }

  while (weft_proto_take (&rest, &field))
    if (body->parent.type != WEFT_BODY_GENERIC)
      visit_numbered (get_descriptor (self, body), &field, func, data);
    else if (field.number == PB_GENERIC_FIELD
             && weft_proto_index (field.bytes, fields, PB_FIELD_N_FIELDS))
      visit_value (fields[PB_FIELD_NAME].bytes,
                   &fields[fields[PB_FIELD_STRING].number != 0 ? PB_FIELD_STRING
                           : fields[PB_FIELD_INT].number != 0  ? PB_FIELD_INT
                                                               : PB_FIELD_UINT],
                   fields[PB_FIELD_INT].number != 0, func, data);
}

static void
print_field_cb (WeftText name, WeftText value, gpointer data)
{
  GString *text = data;

  g_string_append (text, text->len == 0 ? "" : weft_text_is (name, "next_comm") ? " ==> " : " ");
  /* That is the name of text that is in no field. */
  if (!weft_text_is (name, "string"))
    g_string_append_c (g_string_append_len (text, name.data, (gssize) name.length), '=');
  g_string_append_len (text, value.data, (gssize) value.length);
}

static WeftNamedType *
classify_mark (WeftPerfettoReader *self, WeftNameCache *cache, WeftText *text)
{
  return weft_event_names_classify (
      self->names, cache,
      weft_event_names_look_up (self->names, cache, NULL, weft_text_of ("print")), TRUE, text);
}

void
weft_perfetto_fill_kernel_record (WeftPerfettoReader *self, const WeftKernelBody *body,
                                  WeftNameCache *cache, WeftBatch *batch)
{
  WeftRecord *record = &batch->records[batch->n_records - 1];
  WeftText text = weft_kernel_body_get_bytes (body);
  WeftStagedPart *part = batch->scratch;
  WeftNamedType *type;

  record->tid = body->tid;
  record->cpu = body->cpu;
  record->context = body->context;
  record->lost = body->follows_loss ? WEFT_LOST_UNCOUNTED : 0;
  if (body->parent.type <= WEFT_BODY_COMPACT)
    {
      fill_listed (self, body, record, batch);
      return;
    }

  type = body->parent.type == WEFT_BODY_MARK ? classify_mark (self, cache, &text)
                                             : find_named_type (self, body, cache);
  record->type = &type->parent;
  if (body->parent.type == WEFT_BODY_MARK)
    weft_named_type_fill_unwrapped (
        type, weft_pid_namespaces_translate_mark (self->namespaces, body->tid, text, part->texts),
        record);
  else if (type->kind != WEFT_RECORD_OTHER)
    {
      visit_fields (self, body, print_field_cb, g_string_truncate (part->buffer, 0));
      weft_named_type_fill_unwrapped (
          type, weft_text_of (g_string_chunk_insert (part->texts, part->buffer->str)), record);
    }
}

void
weft_perfetto_describe_kernel_event (WeftPerfettoReader *self, const WeftKernelBody *body,
                                     const WeftEventRequest *request)
{
  WeftText mark = weft_kernel_body_get_bytes (body);
  const WeftNamedType *type =
      body->parent.type == WEFT_BODY_MARK ? classify_mark (self, NULL, &mark) : NULL;
  g_autoptr (GString) text = g_string_new (NULL);

  if (request->field != NULL && type != NULL)
    weft_list_printed_fields (type, mark, request->field, request->data);
  else if (request->field != NULL)
    visit_fields (self, body, request->field, request->data);

  if (request->text != NULL && type == NULL)
    visit_fields (self, body, print_field_cb, text);
  if (request->text != NULL)
    g_string_append_len (request->text, type != NULL ? mark.data : text->str,
                         (gssize) (type != NULL ? mark.length : text->len));
}
