/* SPDX-License-Identifier: MIT */

#include "base/weft-error.h"
#include "formats/binary/weft-binary-reader-private.h"

#include <glib/gi18n.h>

#define BATCH_EVENTS 2048
#define TYPICAL_EVENT_SIZE 40
#define N_EVENT_IDS (G_MAXUINT16 + 1)
#define FLAG_HARDIRQ 0x08
#define FLAG_SOFTIRQ 0x10
#define FLAG_NMI 0x40

typedef struct
{
  gint32 tid;
  gint32 pid;
  WeftText comm;
} Task;

typedef struct
{
  WeftMerged merged;
  WeftMessages messages;
  WeftStateCache states;
  Task tasks[512];
} Scratch;

static void
scratch_free (gpointer data)
{
  Scratch *scratch = data;

  g_free (scratch->merged.payloads);
  g_ptr_array_unref (scratch->merged.segments);
  g_ptr_array_unref (scratch->merged.wanted);
  weft_state_cache_clear (&scratch->states);
  g_clear_pointer (&scratch->messages.texts, g_string_chunk_free);
  g_free (scratch);
}

gboolean
weft_binary_reader_claim (WeftReader *reader, WeftBatch *batch, GError **error)
{
  WeftBinaryReader *self = (WeftBinaryReader *) reader;
  Scratch *scratch = batch->scratch;

  if (scratch == NULL)
    {
      batch->scratch = scratch = g_new0 (Scratch, 1);
      batch->scratch_free = scratch_free;
      scratch->merged = (WeftMerged){ g_new (WeftText, self->batch_events), self->batch_events,
                                      g_ptr_array_new_with_free_func (weft_segment_unref),
                                      g_ptr_array_new_with_free_func (weft_segment_unref) };
    }

  if (!self->has_started)
    g_array_append_vals (batch->problems, self->recording->problems->data,
                         self->recording->problems->len);
  self->has_started = TRUE;
  batch->n_cpus = self->recording->n_cpus;
  batch->clock = weft_recording_get_clock (self->recording);
  return weft_merge_next (self->merge, &scratch->merged, batch, error);
}

static inline const Task *
get_task (const WeftKernel *kernel, Scratch *scratch, gint64 number)
{
  gint32 tid = number >= 0 && number <= G_MAXINT32 ? (gint32) number : -1;
  Task *task = &scratch->tasks[(guint32) tid % G_N_ELEMENTS (scratch->tasks)];

  if (G_UNLIKELY (task->tid != tid))
    {
      const char *comm = g_hash_table_lookup (kernel->comms, GINT_TO_POINTER (tid));

      *task =
          (Task){ tid, GPOINTER_TO_INT (g_hash_table_lookup (kernel->tgids, GINT_TO_POINTER (tid))),
                  comm != NULL ? weft_text_of (comm) : (WeftText){ 0 } };
    }
  return task;
}

static inline WeftContext
get_context (gint64 flags)
{
  WeftContext outside = flags & FLAG_SOFTIRQ ? WEFT_CONTEXT_SOFTIRQ : WEFT_CONTEXT_TASK;

  if (G_UNLIKELY (flags == WEFT_UNKNOWN))
    return WEFT_CONTEXT_UNKNOWN;
  return flags & (FLAG_HARDIRQ | FLAG_NMI) ? WEFT_CONTEXT_IRQ : outside;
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
  if (messages->texts == NULL)
    messages->texts = g_string_chunk_new (BATCH_EVENTS);
  return (WeftText){ g_string_chunk_insert_len (messages->texts, formatted->str,
                                                (gssize) formatted->len),
                     formatted->len };
}

WeftNamedType *
weft_binary_reader_unwrap (WeftBinaryReader *self, const WeftBinding *binding, WeftKernel *kernel,
                           WeftText *payload, WeftMessages *messages)
{
  gint64 caller = weft_binary_reader_get_common (self, &binding->caller, *payload);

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

G_NO_INLINE static void
fill_message (WeftBinaryReader *self, const WeftBinding *binding, WeftText payload,
              WeftMessages *messages, WeftRecord *record)
{
  WeftNamedType *type = weft_binary_reader_unwrap (
      self, binding, self->recording->kernels[record->instance], &payload, messages);

  weft_named_type_fill_unwrapped (type, payload, record);
}

G_ALWAYS_INLINE static inline void
fill_records (WeftBinaryReader *self, WeftBatch *batch, gboolean big_endian)
{
  WeftKernel *kernel = &self->recording->kernel;
  Scratch *scratch = batch->scratch;
  const WeftText *next_payload = scratch->merged.payloads;
  const WeftRecord *end = batch->records + batch->n_records;

  for (WeftRecord *record = batch->records; record < end; record++)
    {
      WeftText payload = *next_payload++;
      const WeftBinding *binding = weft_binary_reader_get_binding (
          self, (guint16) weft_bound_number_get (&self->id_field, payload, big_endian));
      const Task *task =
          get_task (kernel, scratch, weft_bound_number_get (&self->tid_field, payload, big_endian));

      record->type = &binding->type->parent;
      record->comm = task->comm;
      record->tid = task->tid;
      record->pid = task->pid;
      record->kind = binding->type->kind;
      record->has_frames = FALSE;
      record->context =
          get_context (weft_bound_number_get (&self->flags_field, payload, big_endian));
      if (binding->type->wrapper == WEFT_WRAPPER_NONE)
        weft_binding_fill (binding, self->recording->kernels[record->instance], big_endian, payload,
                           &scratch->states, record);
      else
        fill_message (self, binding, payload, &scratch->messages, record);
      if (G_UNLIKELY (binding->problem != NULL))
        weft_batch_add_problem (batch, (WeftProblem){ WEFT_PROBLEM_MISSING_FIELD, WEFT_WHERE_TIME,
                                                      record->time, .detail = binding->problem });
    }
}

void
weft_binary_reader_parse (WeftReader *reader, WeftBatch *batch)
{
  WeftBinaryReader *self = (WeftBinaryReader *) reader;
  Scratch *scratch = batch->scratch;

  if (scratch->messages.texts != NULL)
    g_string_chunk_clear (scratch->messages.texts);
  if (self->recording->kernel.big_endian)
    fill_records (self, batch, TRUE);
  else
    fill_records (self, batch, FALSE);
  for (guint i = 0; i < scratch->merged.wanted->len; i++)
    weft_segment_prefetch (scratch->merged.wanted->pdata[i]);
}

void
weft_binary_reader_explain_empty (WeftReader *reader, GError **error)
{
  const WeftRecording *recording = ((WeftBinaryReader *) reader)->recording;
  g_autofree char *problem =
      recording->problems->len > 0
          ? weft_problem_dup_message (&g_array_index (recording->problems, WeftProblem, 0))
          : NULL;

  if (problem != NULL)
    weft_fail (error, WEFT_ERROR_UNUSABLE, _ ("No event was found. %s"), problem);
  else if (recording->extents->len > 0)
    weft_fail (error, WEFT_ERROR_UNUSABLE, _ ("Its pages hold no event that can be read"));
  else
    weft_fail (error, WEFT_ERROR_UNUSABLE, "%s", _ (WEFT_NO_EVENTS_MESSAGE));
}

static void
reader_free (WeftEventSource *source)
{
  WeftBinaryReader *self = (WeftBinaryReader *) source;

  weft_merge_free (self->merge);
  for (guint id = 0; id < N_EVENT_IDS; id++)
    if (self->bindings[id] != NULL)
      weft_binding_free (self->bindings[id]);
  for (guint i = 0; i < WEFT_N_KEPT_EXTENTS; i++)
    g_free (self->kept[i].bytes);
  g_free ((gpointer) self->bindings);
  weft_event_names_free (self->types);

  weft_recording_free (self->recording);
  pthread_mutex_destroy (&self->binding_lock);
  pthread_mutex_destroy (&self->kept_lock);
  g_free (self);
}

static WeftBoundNumber
find_common (const WeftEventFormat *format, const char *name)
{
  return weft_bound_number_for (weft_event_format_find (format, weft_text_of (name)), 0);
}

WeftReader *
weft_binary_reader_new (const WeftFormat *format, WeftRecording *recording,
                        const WeftReadOptions *options, GError **error)
{
  g_autoptr (WeftEventFormat) common = weft_kernel_parse_any_format (&recording->kernel);
  WeftBinaryReader *self;

  if (common == NULL)
    {
      weft_recording_free (recording);
      weft_fail (error, WEFT_ERROR_UNUSABLE,
                 _ ("The recording has no format files, so its events cannot be read"));
      return NULL;
    }

  self = g_new0 (WeftBinaryReader, 1);
  self->parent = (WeftReader){ { weft_binary_reader_describe, reader_free }, format };
  self->recording = recording;

  self->id_field = find_common (common, "common_type");
  self->tid_field = find_common (common, "common_pid");
  self->flags_field = find_common (common, "common_flags");
  self->types = weft_event_names_new ();
  self->bindings = g_malloc0_n (N_EVENT_IDS, sizeof *self->bindings);
  self->merge = weft_merge_new (recording);
  self->batch_events =
      options->batch_size > 0 ? options->batch_size / TYPICAL_EVENT_SIZE + 1 : BATCH_EVENTS;

  pthread_mutex_init (&self->binding_lock, NULL);
  pthread_mutex_init (&self->kept_lock, NULL);
  return &self->parent;
}
