/* SPDX-License-Identifier: MIT */

/* The text and the fields of a tracepoint that is read again. */

#include "import/binary/weft-event-text.h"
#include "import/binary/weft-tracepoints.h"
#include "import/common/weft-printed-fields.h"

static WeftField
type_integer (WeftText name, guint64 bits, const WeftKernelField *field)
{
  return weft_field_of_integer (name, bits,
                                field->is_signed ? WEFT_NOTATION_SIGNED : WEFT_NOTATION_UNSIGNED);
}

static WeftField
type_address (const WeftOwnField *own, WeftKernel *kernel, guint64 address)
{
  const char *name =
      own->field->type == WEFT_KERNEL_SYMBOL ? weft_kernel_find_symbol (kernel, address, NULL)
      : own->field->type == WEFT_KERNEL_STRING_POINTER ? weft_kernel_find_string (kernel, address)
                                                       : NULL;

  return name != NULL ? (WeftField){ own->name, weft_text_of (name) }
                      : weft_field_of_integer (own->name, address, WEFT_NOTATION_HEXADECIMAL);
}

static void
visit_array (const WeftOwnField *own, const WeftKernel *kernel, WeftText payload,
             const WeftFieldVisitor *visitor)
{
  const WeftKernelField *field = own->field;
  WeftText bytes = weft_kernel_field_get_bytes (field, payload, kernel->big_endian);
  guint length = (guint) (bytes.length / field->element_size);

  for (guint i = 0; i < length; i++)
    weft_field_visitor_give_element (
        visitor,
        type_integer (own->name,
                      (guint64) weft_get_integer (bytes.data + (gsize) i * field->element_size,
                                                  field->element_size, field->is_signed,
                                                  kernel->big_endian),
                      field),
        i);
  weft_field_visitor_end_array (visitor, own->name, length);
}

static void
visit_field (WeftStateCache *states, const WeftBinding *binding, const WeftOwnField *own,
             WeftKernel *kernel, WeftText payload, const WeftFieldVisitor *visitor)
{
  const WeftKernelField *field = own->field;
  gint64 number = weft_kernel_field_is_number (field)
                      ? weft_kernel_field_get_number (field, payload, kernel->big_endian)
                      : 0;
  g_autoptr (GString) bytes = NULL;
  WeftField typed = { own->name };

  if (own->is_task_state)
    typed.text = weft_state_cache_spell (states, binding->states, number);
  else if (field->type == WEFT_KERNEL_INTEGER)
    typed = type_integer (own->name, (guint64) number, field);
  else if (weft_kernel_field_is_number (field))
    typed = type_address (own, kernel, (guint64) number);
  else if (field->type == WEFT_KERNEL_STRING)
    typed.text = weft_kernel_field_get_string (field, payload, kernel->big_endian);
  else
    {
      weft_kernel_field_append (field, kernel, payload, bytes = g_string_new (NULL));
      typed.text = weft_text_of_string (bytes);
    }

  if (typed.text.data == NULL && !weft_kernel_field_is_number (field))
    typed.text = weft_text_of ("");
  /* An address may have a name or not, and an unsigned long may be too large for a number. */
  typed.is_declared = payload.length >= binding->full_size
                      && (own->is_task_state || !weft_kernel_field_is_number (field)
                          || (field->type == WEFT_KERNEL_INTEGER
                              && (field->is_signed || field->size < sizeof (guint64))));
  visitor->field (&typed, visitor->data);
}

static void
visit_fields (WeftStateCache *states, const WeftBinding *binding, WeftKernel *kernel,
              WeftText payload, const WeftFieldVisitor *visitor)
{
  for (guint i = 0; i < binding->own_fields->len; i++)
    {
      const WeftOwnField *own = &g_array_index (binding->own_fields, WeftOwnField, i);

      if (!weft_kernel_field_fits (own->field, payload))
        continue;
      if (own->field->type == WEFT_KERNEL_ARRAY)
        visit_array (own, kernel, payload, visitor);
      else if (visitor->only.data == NULL || weft_text_equal (visitor->only, own->name))
        visit_field (states, binding, own, kernel, payload, visitor);
    }
}

static void
describe_message (WeftTracepoints *self, const WeftBinding *binding, WeftKernel *kernel,
                  WeftText payload, const WeftEventRequest *request)
{
  WeftMessages messages = { 0 };
  const WeftNamedType *type = weft_tracepoints_unwrap (self, binding, kernel, &payload, &messages);

  if (request->text != NULL)
    g_string_append_len (request->text, payload.data, (gssize) payload.length);
  if (request->fields != NULL)
    weft_visit_printed_fields (type, payload, request->fields);
  g_clear_pointer (&messages.texts, g_string_chunk_free);
}

static gint64
get_common (const WeftBinding *binding, const WeftKernel *kernel, WeftText payload,
            const char *name)
{
  WeftBoundNumber field =
      weft_bound_number_for (weft_event_format_find (binding->format, weft_text_of (name)), 0);

  return weft_bound_number_get (&field, payload, kernel->big_endian);
}

static WeftEventFlags
get_flags (const WeftBinding *binding, const WeftKernel *kernel, WeftText payload)
{
  gint64 bits = get_common (binding, kernel, payload, "common_flags");

  if (bits != WEFT_UNKNOWN && kernel->version < WEFT_KERNEL_VERSION (5, 17))
    bits &= ~WEFT_FLAG_SOFTIRQS_OFF;
  return weft_event_flags_of_bits (bits,
                                   get_common (binding, kernel, payload, "common_preempt_count"));
}

void
weft_tracepoints_describe (WeftTracepoints *self, const WeftBinding *binding, WeftKernel *kernel,
                           WeftText payload, WeftStateCache *states,
                           const WeftEventRequest *request)
{
  if (request->flags != NULL && binding->format != NULL)
    *request->flags = get_flags (binding, kernel, payload);
  if (binding->type->wrapper != WEFT_WRAPPER_NONE)
    describe_message (self, binding, kernel, payload, request);
  else if (binding->format != NULL)
    {
      if (request->text != NULL)
        weft_event_printer_append (binding->printer, kernel, payload, request->text);
      if (request->fields != NULL)
        visit_fields (states, binding, kernel, payload, request->fields);
    }
}
