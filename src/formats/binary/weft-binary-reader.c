/* SPDX-License-Identifier: MIT */

#include "formats/binary/weft-binary-reader.h"

#include "base/weft-error.h"
#include "formats/binary/weft-binding.h"
#include "formats/binary/weft-event-printer.h"
#include "formats/binary/weft-merge.h"
#include "formats/binary/weft-ring-page.h"

#include <glib/gi18n.h>

#define BATCH_EVENTS 2048
#define TYPICAL_EVENT_SIZE 40
#define N_EVENT_IDS (G_MAXUINT16 + 1)
#define N_KEPT_EXTENTS 64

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
  WeftStateCache states;
  Task tasks[512];
} Scratch;

typedef struct
{
  const WeftExtent *extent;
  char *bytes;
} KeptExtent;

typedef struct
{
  WeftReader parent;
  WeftRecording *recording;
  WeftBoundNumber id_field, tid_field, flags_field;
  WeftTextTypes *types;
  WeftBinding *_Atomic *bindings; /* by id */
  pthread_mutex_t binding_lock;

  /* For claiming */
  WeftMerge *merge;
  gsize batch_events;
  gboolean has_started;

  /* For reading events again: the last extent of each stream, as far as they fit */
  pthread_mutex_t kept_lock;
  KeptExtent kept[N_KEPT_EXTENTS];
  WeftEventPrinter *printer;
} BinaryReader;

static void
scratch_free (gpointer data)
{
  Scratch *scratch = data;

  g_free (scratch->merged.events);
  g_ptr_array_unref (scratch->merged.segments);
  g_ptr_array_unref (scratch->merged.wanted);
  weft_state_cache_clear (&scratch->states);
  g_free (scratch);
}

gboolean
weft_binary_reader_claim (WeftReader *reader, WeftBatch *batch, GError **error)
{
  BinaryReader *self = (BinaryReader *) reader;
  Scratch *scratch = batch->scratch;

  if (scratch == NULL)
    {
      batch->scratch = scratch = g_new0 (Scratch, 1);
      batch->scratch_free = scratch_free;
      scratch->merged =
          (WeftMerged){ g_new (WeftRawEvent, self->batch_events), 0, self->batch_events,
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

static inline gint64
get_common (const BinaryReader *self, const WeftBoundNumber *field, WeftText payload)
{
  return weft_bound_number_get (field, payload, self->recording->kernel.big_endian);
}

static inline const WeftBinding *
get_binding (BinaryReader *self, WeftText payload)
{
  guint id = (guint16) get_common (self, &self->id_field, payload);
  WeftBinding *binding = atomic_load_explicit (&self->bindings[id], memory_order_acquire);

  if (G_LIKELY (binding != NULL))
    return binding;

  pthread_mutex_lock (&self->binding_lock);
  if (self->bindings[id] == NULL)
    self->bindings[id] = weft_binding_new (&self->recording->kernel, id, self->types);
  pthread_mutex_unlock (&self->binding_lock);
  return self->bindings[id];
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
  static const WeftContext contexts[2][2] = { { WEFT_CONTEXT_TASK, WEFT_CONTEXT_SOFTIRQ },
                                              { WEFT_CONTEXT_IRQ, WEFT_CONTEXT_IRQ } };

  return flags == WEFT_UNKNOWN
             ? WEFT_CONTEXT_UNKNOWN
             : contexts[(flags & (FLAG_HARDIRQ | FLAG_NMI)) != 0][(flags & FLAG_SOFTIRQ) != 0];
}

void
weft_binary_reader_parse (WeftReader *reader, WeftBatch *batch)
{
  BinaryReader *self = (BinaryReader *) reader;
  const WeftKernel *kernel = &self->recording->kernel;
  Scratch *scratch = batch->scratch;
  const WeftMerged *merged = &scratch->merged;

  for (guint i = 0; i < merged->wanted->len; i++)
    weft_segment_prefetch (merged->wanted->pdata[i]);

  for (const WeftRawEvent *event = merged->events; event < merged->events + merged->n_events;
       event++)
    {
      WeftText payload = { event->payload, event->size };
      const WeftBinding *binding = get_binding (self, payload);
      const Task *task = get_task (kernel, scratch, get_common (self, &self->tid_field, payload));
      WeftRecord *record = weft_batch_prepare (batch);

      record->time = event->time;
      record->place = event->place;
      record->type = &binding->type->parent;
      record->comm = task->comm;
      record->tid = task->tid;
      record->pid = task->pid;
      record->lost = event->lost;
      record->cpu = (guint16) event->stream->cpu;
      record->kind = binding->type->kind;
      record->context = get_context (get_common (self, &self->flags_field, payload));
      record->instance = event->stream->instance;
      weft_binding_fill (binding, kernel, payload, &scratch->states, record);
      batch->n_records++;

      if (G_UNLIKELY (binding->problem != NULL))
        weft_batch_add_problem (batch, (WeftProblem){ WEFT_PROBLEM_MISSING_FIELD, WEFT_WHERE_TIME,
                                                      event->time, .detail = binding->problem });
    }
}

void
weft_binary_reader_explain_empty (WeftReader *reader, GError **error)
{
  const WeftRecording *recording = ((BinaryReader *) reader)->recording;
  g_autofree char *problem =
      recording->problems->len > 0
          ? weft_problem_dup_message (&g_array_index (recording->problems, WeftProblem, 0))
          : NULL;

  if (problem != NULL)
    weft_fail (error, WEFT_ERROR_UNUSABLE, _ ("No event was found. %s"), problem);
  else if (recording->extents->len > 0)
    weft_fail (error, WEFT_ERROR_UNUSABLE, _ ("Its pages hold no event that can be read"));
  else
    weft_fail (
        error, WEFT_ERROR_UNUSABLE,
        _ ("The trace has a header but no events. Was tracing on, and were events enabled?"));
}

/* A copy of the payload of the event at `place`. */
static GBytes *
read_again (BinaryReader *self, guint64 place, GError **error)
{
  const WeftExtent *extent = weft_recording_find_extent (self->recording, place);
  KeptExtent *kept = &self->kept[extent->stream % N_KEPT_EXTENTS];
  GBytes *payload = NULL;

  pthread_mutex_lock (&self->kept_lock);
  if (kept->extent != extent || kept->bytes == NULL)
    {
      g_free (kept->bytes);
      *kept =
          (KeptExtent){ extent, weft_recording_read_extent (self->recording, extent, TRUE, error) };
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

static char *
dup_text (WeftEventSource *source, const WeftEvent *event, GError **error)
{
  BinaryReader *self = (BinaryReader *) source;
  g_autoptr (GBytes) bytes = read_again (self, event->place, error);
  g_autoptr (GString) text = g_string_new (NULL);
  const WeftBinding *binding;

  if (bytes == NULL)
    return NULL;

  binding = get_binding (self, weft_text_of_bytes (bytes));
  if (binding->format != NULL)
    weft_event_printer_append (self->printer, binding->format, weft_text_of_bytes (bytes), text);
  return weft_text_dup_utf8 (weft_text_trim ((WeftText){ text->str, text->len }));
}

static void
reader_free (WeftEventSource *source)
{
  BinaryReader *self = (BinaryReader *) source;

  weft_event_printer_free (self->printer);
  weft_merge_free (self->merge);
  for (guint id = 0; id < N_EVENT_IDS; id++)
    if (self->bindings[id] != NULL)
      weft_binding_free (self->bindings[id]);
  for (guint i = 0; i < N_KEPT_EXTENTS; i++)
    g_free (self->kept[i].bytes);
  g_free ((gpointer) self->bindings);
  weft_text_types_free (self->types);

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
  BinaryReader *self;

  if (common == NULL)
    {
      weft_recording_free (recording);
      weft_fail (error, WEFT_ERROR_UNUSABLE,
                 _ ("The recording has no format files, so its events cannot be read"));
      return NULL;
    }

  self = g_new0 (BinaryReader, 1);
  self->parent = (WeftReader){ { dup_text, reader_free }, format };
  self->recording = recording;

  self->id_field = find_common (common, "common_type");
  self->tid_field = find_common (common, "common_pid");
  self->flags_field = find_common (common, "common_flags");
  self->types = weft_text_types_new ();
  self->bindings = g_malloc0_n (N_EVENT_IDS, sizeof *self->bindings);
  self->merge = weft_merge_new (recording);
  self->batch_events =
      options->batch_size > 0 ? options->batch_size / TYPICAL_EVENT_SIZE + 1 : BATCH_EVENTS;
  self->printer = weft_event_printer_new (&recording->kernel);
  pthread_mutex_init (&self->binding_lock, NULL);
  pthread_mutex_init (&self->kept_lock, NULL);
  return &self->parent;
}
