/* SPDX-License-Identifier: MIT */

/* Reading one event again, for its text and its fields. */

#include "base/weft-error.h"
#include "formats/binary/weft-binary-reader-private.h"
#include "formats/binary/weft-event-text.h"
#include "formats/binary/weft-ring-page.h"
#include "formats/common/weft-printed-fields.h"

#include <glib/gi18n.h>

/* A copy of the payload of the event at `place`. */
static GBytes *
read_again (WeftBinaryReader *self, guint64 place, GError **error)
{
  const WeftExtent *extent = weft_recording_find_extent (self->recording, place);
  WeftKeptExtent *kept = &self->kept[extent->stream % WEFT_N_KEPT_EXTENTS];
  GBytes *payload = NULL;

  pthread_mutex_lock (&self->kept_lock);
  if (kept->extent != extent || kept->bytes == NULL)
    {
      g_free (kept->bytes);
      *kept = (WeftKeptExtent){ extent,
                                weft_recording_read_extent (self->recording, extent, TRUE, error) };
    }
  if (kept->bytes != NULL)
    {
      WeftRingPage page = { kept->bytes + (place - extent->place), kept->bytes + extent->size,
                            .big_endian = self->recording->kernel.big_endian };

      if (weft_ring_page_step (&page) == WEFT_RING_EVENT)
        payload =
            g_bytes_new_take (g_memdup2 (page.payload.data, page.payload.length + WEFT_PAGE_SLACK),
                              page.payload.length);
      else
        weft_fail (error, WEFT_ERROR_CHANGED, _ ("The file has changed since it was opened"));
    }
  pthread_mutex_unlock (&self->kept_lock);
  return payload;
}

static void
list_fields (WeftKernel *kernel, const WeftBinding *binding, WeftText payload,
             const WeftEventRequest *request)
{
  g_autoptr (GString) value = g_string_new (NULL);

  for (guint i = 0; i < binding->format->fields->len; i++)
    {
      const WeftKernelField *field = &g_array_index (binding->format->fields, WeftKernelField, i);

      if (weft_kernel_field_is_common (field) || !weft_kernel_field_fits (field, payload))
        continue;

      g_string_truncate (value, 0);
      if (binding->states != NULL && field->type == WEFT_KERNEL_INTEGER
          && g_str_equal (field->name, "prev_state"))
        {
          g_autofree char *letters = weft_task_states_format (
              binding->states,
              (guint64) weft_kernel_field_get_number (field, payload, kernel->big_endian));

          g_string_assign (value, letters);
        }
      else
        weft_kernel_field_append (field, kernel, payload, value);
      request->field (weft_text_of (field->name), (WeftText){ value->str, value->len },
                      request->data);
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
  if (request->field != NULL)
    weft_list_printed_fields (type, payload, request->field, request->data);
  g_clear_pointer (&messages.texts, g_string_chunk_free);
}

gboolean
weft_binary_reader_describe (WeftEventSource *source, const WeftEvent *event,
                             const WeftEventRequest *request, GError **error)
{
  WeftBinaryReader *self = (WeftBinaryReader *) source;
  g_autoptr (GBytes) bytes = read_again (self, event->place, error);
  const WeftBinding *binding;
  WeftText payload;
  WeftKernel *kernel;

  if (bytes == NULL)
    return FALSE;

  kernel = weft_recording_get_kernel_at (self->recording, event->place);
  payload = weft_text_of_bytes (bytes);
  binding = weft_binary_reader_get_binding (
      self, (guint16) weft_binary_reader_get_common (self, &self->id_field, payload));
  if (binding->type->wrapper != WEFT_WRAPPER_NONE)
    describe_message (self, binding, kernel, payload, request);
  else if (binding->format != NULL)
    {
      if (request->text != NULL)
        weft_event_printer_append (binding->printer, kernel, payload, request->text);
      if (request->field != NULL)
        list_fields (kernel, binding, payload, request);
    }
  return TRUE;
}
