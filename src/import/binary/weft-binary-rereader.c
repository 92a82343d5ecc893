/* SPDX-License-Identifier: MIT */

/* Reading one event again, for its text and its fields. */

#include "base/weft-error.h"
#include "import/binary/weft-binary-reader-private.h"
#include "import/binary/weft-event-text.h"
#include "import/binary/weft-ring-page.h"
#include "import/common/weft-printed-fields.h"

#include <glib/gi18n.h>

static gboolean
holds (const WeftLoadedExtent *kept, guint64 place)
{
  return kept->bytes != NULL && place - kept->extent->place < kept->extent->size;
}

/* With the lock held. Events are mostly read in order, so a CPU's last extent is tried first. */
static const WeftLoadedExtent *
load_extent_of (WeftBinaryReader *self, const WeftEvent *event, GError **error)
{
  guint *last_stream = &self->last_streams[event->cpu % WEFT_N_KEPT_EXTENTS];
  WeftLoadedExtent *kept = &self->kept[*last_stream];
  const WeftExtent *extent;

  if (holds (kept, event->place))
    return kept;

  extent = weft_recording_find_extent (self->recording, event->place);
  kept = &self->kept[ *last_stream = extent->stream % WEFT_N_KEPT_EXTENTS];
  if (!holds (kept, event->place))
    {
      g_free (kept->bytes);
      *kept = (WeftLoadedExtent){ extent, weft_recording_read_extent (self->recording, extent, TRUE,
                                                                      error) };
    }
  return kept->bytes != NULL ? kept : NULL;
}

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
visit_field (WeftBinaryReader *self, const WeftBinding *binding, const WeftOwnField *own,
             WeftKernel *kernel, WeftText payload, const WeftFieldVisitor *visitor)
{
  const WeftKernelField *field = own->field;
  gint64 number = weft_kernel_field_is_number (field)
                      ? weft_kernel_field_get_number (field, payload, kernel->big_endian)
                      : 0;
  g_autoptr (GString) bytes = NULL;
  WeftField typed = { own->name };

  if (own->is_task_state)
    typed.text = weft_state_cache_spell (&self->states, binding->states, number);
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
visit_fields (WeftBinaryReader *self, const WeftBinding *binding, WeftKernel *kernel,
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
        visit_field (self, binding, own, kernel, payload, visitor);
    }
}

static void
describe_message (WeftBinaryReader *self, const WeftBinding *binding, WeftKernel *kernel,
                  WeftText payload, const WeftEventRequest *request)
{
  WeftMessages messages = { 0 };
  const WeftNamedType *type =
      weft_binary_reader_unwrap (self, binding, kernel, &payload, &messages);

  if (request->text != NULL)
    g_string_append_len (request->text, payload.data, (gssize) payload.length);
  if (request->fields != NULL)
    weft_visit_printed_fields (type, payload, request->fields);
  g_clear_pointer (&messages.texts, g_string_chunk_free);
}

static gboolean
describe_locked (WeftBinaryReader *self, const WeftEvent *event, const WeftEventRequest *request,
                 GError **error)
{
  const WeftRecording *recording = self->recording;
  const WeftLoadedExtent *kept = load_extent_of (self, event, error);
  const WeftBinding *binding;
  WeftKernel *kernel;
  WeftRingPage page;

  if (kept == NULL)
    return FALSE;

  page = weft_ring_page_of (&recording->kernel,
                            weft_text_after ((WeftText){ kept->bytes, kept->extent->size },
                                             event->place - kept->extent->place),
                            0);
  if (weft_ring_page_step (&page) != WEFT_RING_EVENT)
    return weft_fail (error, WEFT_ERROR_CHANGED, _ ("The file has changed since it was opened"));

  kernel =
      recording
          ->kernels[g_array_index (recording->streams, WeftStream, kept->extent->stream).instance];
  binding = weft_binary_reader_get_binding (
      self, (guint16) weft_binary_reader_get_common (self, &self->id_field, page.payload));

  if (binding->type->wrapper != WEFT_WRAPPER_NONE)
    describe_message (self, binding, kernel, page.payload, request);
  else if (binding->format != NULL)
    {
      if (request->text != NULL)
        weft_event_printer_append (binding->printer, kernel, page.payload, request->text);
      if (request->fields != NULL)
        visit_fields (self, binding, kernel, page.payload, request->fields);
    }
  return TRUE;
}

gboolean
weft_binary_reader_describe (WeftEventSource *source, const WeftEvent *event,
                             const WeftEventRequest *request, GError **error)
{
  WeftBinaryReader *self = (WeftBinaryReader *) source;
  gboolean is_read;

  pthread_mutex_lock (&self->kept_lock);
  is_read = describe_locked (self, event, request, error);
  pthread_mutex_unlock (&self->kept_lock);
  return is_read;
}
