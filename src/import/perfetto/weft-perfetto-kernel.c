/* SPDX-License-Identifier: MIT */

/* A kernel event's body as a record for the decoders, and as the text that ftrace would print. */

#include "import/common/weft-printed-fields.h"
#include "import/common/weft-printed-frames.h"
#include "import/perfetto/weft-perfetto-private.h"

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

/* Without a kernel version, infer it from the preemption bit, which otherwise never appears
 * alone. */
void
weft_perfetto_choose_states (WeftPerfettoReader *self)
{
  for (gsize i = 0; self->kernel_version == 0 && self->cpu_starts->len > 0
                    && weft_staging_has_event_at (&self->staging, i);
       i++)
    {
      const WeftKernelBody *body = weft_staging_get_body (&self->staging, &self->staging.events[i]);
      Fields fields;

      if (body->parent.type > WEFT_BODY_COMPACT || body->number != PB_EVENT_SWITCH)
        continue;
      get_fields (self->listed[PB_EVENT_SWITCH], body, fields);
      self->kernel_version = weft_prev_state_tells_version (fields[PB_SWITCH_PREV_STATE].value);
    }

  self->states = weft_prev_states_parse ("", self->kernel_version);
  for (guint state = 0; state < G_N_ELEMENTS (self->common_states); state++)
    {
      g_autofree char *letters = weft_prev_states_format (&self->states, state);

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

/* No text for a number. It may borrow `buffer`. */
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
      letters = weft_prev_states_format (&self->states, field->value);
      g_string_assign (buffer, letters);
    }
  else if (type == WEFT_PERFETTO_BYTES)
    {
      g_string_truncate (buffer, 0);
      for (gsize i = 0; i < field->bytes.length; i++)
        g_string_append_printf (buffer, "%s%02x", i > 0 ? ":" : "", (guchar) field->bytes.data[i]);
    }

  else if (type == WEFT_PERFETTO_DEVICE)
    g_string_printf (buffer, "%u,%u", major (field->value), minor (field->value));
  else if (type == WEFT_PERFETTO_SYMBOL)
    g_string_printf (buffer, "0x%" G_GINT64_MODIFIER "x", field->value);
  else
    return (WeftText){ 0 };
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

/* The destination of an event's fields. */
typedef struct
{
  const WeftFieldVisitor *visitor;
  GString *text; /* without a visitor, they are printed here */
} Receiver;

static void
emit_field (Receiver receiver, WeftField field)
{
  GString *text = receiver.text;
  WeftLabel buffer;
  WeftText value;

  if (receiver.visitor != NULL)
    {
      receiver.visitor->field (&field, receiver.visitor->data);
      return;
    }

  g_string_append (text, text->len == 0                           ? ""
                         : weft_text_is (field.name, "next_comm") ? " ==> "
                                                                  : " ");
  /* "string" is the name given to text outside any field. */
  if (!weft_text_is (field.name, "string"))
    g_string_append_c (g_string_append_len (text, field.name.data, (gssize) field.name.length),
                       '=');
  value = weft_field_get_text (&field, &buffer);
  g_string_append_len (text, value.data, (gssize) value.length);
}

/* Without a schema, a string may be a number or an array that its writer had no type for. */
static void
emit_value (Receiver receiver, WeftText name, const WeftProtoField *field, gboolean is_signed)
{
  if (field->wire != WEFT_WIRE_BYTES)
    emit_field (receiver,
                weft_field_of_integer (name, field->value,
                                       is_signed ? WEFT_NOTATION_SIGNED : WEFT_NOTATION_UNSIGNED));
  else if (receiver.visitor != NULL)
    weft_field_visitor_give_printed (name, field->bytes, (gpointer) receiver.visitor);
  else
    emit_field (receiver, (WeftField){ name, field->bytes });
}

static void
emit_numbered (Receiver receiver, WeftText descriptor, const WeftProtoField *field)
{
  WeftProtoField entry, about[DESCRIPTOR_FIELD_TYPE + 1];
  char name[24];

  while (weft_proto_take (&descriptor, &entry))
    if (entry.number == DESCRIPTOR_FIELD
        && weft_proto_index (entry.bytes, about, G_N_ELEMENTS (about))
        && about[DESCRIPTOR_FIELD_NUMBER].value == field->number)
      {
        emit_value (receiver, about[DESCRIPTOR_NAME].bytes, field,
                    about[DESCRIPTOR_FIELD_TYPE].value == DESCRIPTOR_TYPE_SIGNED);
        return;
      }

  emit_value (receiver,
              (WeftText){ name, (gsize) g_snprintf (name, sizeof name, "field%u", field->number) },
              field, TRUE);
}

static void
emit_array (Receiver receiver, WeftText name, WeftProtoNumbers numbers, GString *buffer)
{
  guint length = 0;

  g_string_assign (buffer, "{");
  for (guint64 number; weft_proto_numbers_next (&numbers, &number); length++)
    if (receiver.visitor != NULL)
      weft_field_visitor_give_element (
          receiver.visitor, weft_field_of_integer (name, number, WEFT_NOTATION_UNSIGNED), length);
    else
      g_string_append_printf (buffer, "%s%" G_GUINT64_FORMAT, length > 0 ? " " : "", number);

  if (receiver.visitor != NULL)
    weft_field_visitor_end_array (receiver.visitor, name, length);
  else
    emit_field (receiver,
                (WeftField){ name, weft_text_of_string (g_string_append_c (buffer, '}')) });
}

static void
emit_listed (const WeftPerfettoReader *self, const WeftKernelBody *body, Receiver receiver)
{
  const WeftListedType *listed = self->listed[body->number];
  g_autoptr (GString) buffer = g_string_new (NULL);
  WeftText rest = weft_kernel_body_get_bytes (body), text;
  WeftProtoField field;
  Fields fields;

  get_fields (listed, body, fields);
  for (guint i = 0; i < listed->schema.n_fields; i++)
    {
      WeftText name = listed->schema.fields[i].name;
      WeftPerfettoType type = listed->schema.fields[i].type;

      if (fields[i].number == 0 || name.data == NULL)
        continue;
      if (type == WEFT_PERFETTO_REPEATED)
        emit_array (receiver, name, (WeftProtoNumbers){ rest, fields[i].number }, buffer);
      else if (type == WEFT_PERFETTO_FLOAT)
        emit_field (receiver, (WeftField){ name, .number = weft_number_of_real (
                                                     weft_proto_get_float (&fields[i])) });
      else if ((text = get_text (self, body, type, &fields[i], buffer)).data != NULL)
        emit_field (receiver, (WeftField){ name, text });
      else
        emit_field (receiver,
                    weft_field_of_integer (name, (guint64) get_number (type, &fields[i]),
                                           type == WEFT_PERFETTO_UINT  ? WEFT_NOTATION_UNSIGNED
                                           : type == WEFT_PERFETTO_HEX ? WEFT_NOTATION_HEXADECIMAL
                                                                       : WEFT_NOTATION_SIGNED));
    }

  /* A newer recorder may have added fields. */
  while (body->parent.type == WEFT_BODY_LISTED && weft_proto_take (&rest, &field))
    if (field.number >= listed->schema.n_fields)
      emit_numbered (receiver, (WeftText){ 0 }, &field);
}

static void
emit_fields (const WeftPerfettoReader *self, const WeftKernelBody *body, Receiver receiver)
{
  WeftText rest = weft_kernel_body_get_bytes (body);
  WeftProtoField field, parts[PB_FIELD_N_FIELDS];

  if (body->parent.type <= WEFT_BODY_COMPACT)
    {
      emit_listed (self, body, receiver);
      return;
    }

  while (weft_proto_take (&rest, &field))
    if (body->parent.type != WEFT_BODY_GENERIC)
      emit_numbered (receiver, get_descriptor (self, body), &field);
    else if (field.number == PB_GENERIC_FIELD
             && weft_proto_index (field.bytes, parts, PB_FIELD_N_FIELDS))
      emit_value (receiver, parts[PB_FIELD_NAME].bytes,
                  &parts[parts[PB_FIELD_STRING].number != 0 ? PB_FIELD_STRING
                         : parts[PB_FIELD_INT].number != 0  ? PB_FIELD_INT
                                                            : PB_FIELD_UINT],
                  parts[PB_FIELD_INT].number != 0);
}

/* For the last record of a batch. A stack is in one text, as ftrace printed it. */
static void
bind_field_cb (const WeftField *field, gpointer data)
{
  WeftBatch *batch = data;
  WeftRecord *record = &batch->records[batch->n_records - 1];
  WeftStagedPart *part = batch->scratch;

  weft_record_bind_field (record, field, part->texts);
  for (WeftText rest = field->text; record->kind == WEFT_RECORD_STACK && rest.length > 0;)
    {
      WeftText line = weft_text_trim (weft_text_split (&rest, '\n'));

      if (weft_text_has_prefix (line, "=>"))
        weft_list_printed_frame (part->buffer, line, record);
    }
}

static void
fill_by_names (const WeftPerfettoReader *self, const WeftKernelBody *body, WeftBatch *batch)
{
  WeftRecord *record = &batch->records[batch->n_records - 1];
  WeftStagedPart *part = batch->scratch;
  GString *frames = g_string_truncate (part->buffer, 0);

  weft_record_clear_fields (record);
  emit_fields (self, body, (Receiver){ &(WeftFieldVisitor){ bind_field_cb, .data = batch } });
  if (!weft_record_is_complete (record))
    record->kind = WEFT_RECORD_OTHER;
  if ((record->has_frames = frames->len > 0))
    record->frames =
        (WeftText){ g_string_chunk_insert_len (part->texts, frames->str, (gssize) frames->len),
                    frames->len };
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
  else if ((record->kind = type->kind) != WEFT_RECORD_OTHER)
    fill_by_names (self, body, batch);
}

void
weft_perfetto_describe_kernel_event (WeftPerfettoReader *self, const WeftKernelBody *body,
                                     const WeftEventRequest *request)
{
  WeftText mark = weft_kernel_body_get_bytes (body);
  const WeftNamedType *type =
      body->parent.type == WEFT_BODY_MARK ? classify_mark (self, NULL, &mark) : NULL;
  g_autoptr (GString) text = g_string_new (NULL);

  if (request->flags != NULL && body->context != WEFT_CONTEXT_UNKNOWN)
    *request->flags =
        weft_event_flags_of_bits (body->flags & ~WEFT_FLAG_SOFTIRQS_OFF, WEFT_UNKNOWN);
  if (request->fields != NULL && type != NULL)
    weft_visit_printed_fields (type, mark, request->fields);
  else if (request->fields != NULL)
    emit_fields (self, body, (Receiver){ request->fields });

  if (request->text != NULL && type == NULL)
    emit_fields (self, body, (Receiver){ .text = text });
  if (request->text != NULL)
    g_string_append_len (request->text, type != NULL ? mark.data : text->str,
                         (gssize) (type != NULL ? mark.length : text->len));
}
