/* SPDX-License-Identifier: MIT */

#include "import/binary/weft-tracepoints.h"

#include "import/binary/weft-event-text.h"

#define TEXTS_STEP 4096
#define N_EVENT_IDS (G_MAXUINT16 + 1)

void
weft_tracepoints_init (WeftTracepoints *self, const WeftKernel *kernel)
{
  self->kernel = kernel;
  self->types = weft_event_names_new ();
  self->bindings = g_malloc0_n (N_EVENT_IDS, sizeof *self->bindings);
  pthread_mutex_init (&self->lock, NULL);
}

void
weft_tracepoints_clear (WeftTracepoints *self)
{
  for (guint id = 0; id < N_EVENT_IDS; id++)
    if (self->bindings[id] != NULL)
      weft_binding_free (self->bindings[id]);
  g_free ((gpointer) self->bindings);
  weft_event_names_free (self->types);
  pthread_mutex_destroy (&self->lock);
}

void
weft_payload_texts_reset (WeftPayloadTexts *self)
{
  if (self->messages.texts != NULL)
    g_string_chunk_clear (self->messages.texts);
}

void
weft_payload_texts_clear (WeftPayloadTexts *self)
{
  weft_state_cache_clear (&self->states);
  g_clear_pointer (&self->messages.texts, g_string_chunk_free);
}

static WeftText
keep_text (WeftMessages *messages, const GString *text)
{
  if (messages->texts == NULL)
    messages->texts = g_string_chunk_new (TEXTS_STEP);
  return (WeftText){ g_string_chunk_insert_len (messages->texts, text->str, (gssize) text->len),
                     text->len };
}

static WeftText
get_message (const WeftBinding *binding, WeftKernel *kernel, WeftText payload,
             WeftMessages *messages)
{
  g_autoptr (GString) formatted = NULL;

  if (binding->message != NULL)
    {
      WeftText text = weft_kernel_field_get_string (binding->message, payload, kernel->big_endian);

      text.length -= weft_text_has_suffix (text, "\n");
      return text.data != NULL ? text : weft_text_of ("");
    }

  formatted = g_string_new (NULL);
  weft_event_printer_append (binding->printer, kernel, payload, formatted);
  return keep_text (messages, formatted);
}

WeftNamedType *
weft_tracepoints_unwrap (WeftTracepoints *self, const WeftBinding *binding, WeftKernel *kernel,
                         WeftText *payload, WeftMessages *messages)
{
  gint64 caller = weft_bound_number_get (&binding->caller, *payload, kernel->big_endian);

  if (caller != messages->last_caller && binding->type->wrapper == WEFT_WRAPPER_PRINT)
    {
      const char *symbol = weft_kernel_find_symbol (kernel, (guint64) caller, NULL);

      messages->last_caller = caller;
      messages->last_was_marker = symbol != NULL && weft_is_marker_name (weft_text_of (symbol));
    }
  *payload = get_message (binding, kernel, *payload, messages);
  return weft_event_names_classify (self->types, &messages->names, binding->type,
                                    caller == messages->last_caller && messages->last_was_marker,
                                    payload);
}

static void
fill_message (WeftTracepoints *self, const WeftBinding *binding, WeftKernel *kernel,
              WeftText payload, WeftMessages *messages, WeftRecord *record)
{
  WeftNamedType *type = weft_tracepoints_unwrap (self, binding, kernel, &payload, messages);

  weft_named_type_fill_unwrapped (type, payload, record);
}

static void
fill_frames (const WeftBinding *binding, WeftKernel *kernel, WeftText payload,
             WeftMessages *messages, WeftRecord *record)
{
  g_autoptr (GString) frames = g_string_new (NULL);

  weft_event_list_frames (binding->format, kernel, payload, frames);
  record->frames = keep_text (messages, frames);
  record->has_frames = TRUE;
}

void
weft_tracepoints_fill (WeftTracepoints *self, const WeftBinding *binding, WeftKernel *kernel,
                       WeftText payload, WeftPayloadTexts *texts, WeftBatch *batch,
                       WeftRecord *record)
{
  if (record->kind == WEFT_RECORD_STACK)
    fill_frames (binding, kernel, payload, &texts->messages, record);
  else if (binding->type->wrapper != WEFT_WRAPPER_NONE)
    fill_message (self, binding, kernel, payload, &texts->messages, record);
  else
    weft_binding_fill (binding, kernel, payload, &texts->states, record);

  if (binding->problem != NULL)
    weft_batch_add_problem (batch, (WeftProblem){ WEFT_PROBLEM_MISSING_FIELD, WEFT_WHERE_TIME,
                                                  record->time, .detail = binding->problem });
}
