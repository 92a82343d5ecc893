/* SPDX-License-Identifier: MIT */

#include "base/weft-error.h"
#include "import/binary/weft-binary-reader-private.h"

#include "import/binary/weft-event-flags.h"

#include <glib/gi18n.h>

/* This many records fit in the L1 cache until they are decoded. */
#define RUN_RECORDS 96
#define PREFETCH_DISTANCE 320

/* The start of every event, on nearly every kernel. */
typedef struct
{
  guint16 id;
  guint8 flags;
  guint8 preempt_count;
  gint32 tid;
} CommonHeader;

typedef struct
{
  WeftText comm;
  gint32 tid;
  gint32 pid;
  gint64 padding; /* to a size that is quick to multiply by */
} Task;

/* Scratch data of one batch. */
typedef struct
{
  GPtrArray *spent; /* the bytes of extents */
  WeftPayloadTexts texts;
  Task tasks[512];
} Scratch;

/* A CPU has a stream in each buffer. */
typedef struct
{
  _Alignas(WEFT_CACHE_LINE) WeftCpuReader parent;
  WeftBinaryReader *reader;
  WeftStreamCursor *earliest;
  guint n_cursors;
  WeftStreamCursor cursors[];
} CpuReader;

static void
scratch_free (gpointer data)
{
  Scratch *scratch = data;

  g_ptr_array_unref (scratch->spent);
  weft_payload_texts_clear (&scratch->texts);
  g_free (scratch);
}

static void
scratch_reset (gpointer data)
{
  Scratch *scratch = data;

  g_ptr_array_set_size (scratch->spent, 0);
  weft_payload_texts_reset (&scratch->texts);
}

static inline Scratch *
get_scratch (WeftBatch *batch)
{
  if (G_UNLIKELY (batch->scratch == NULL))
    {
      batch->scratch = g_new0 (Scratch, 1);
      batch->scratch_free = scratch_free;
      batch->scratch_reset = scratch_reset;
      ((Scratch *) batch->scratch)->spent = g_ptr_array_new_with_free_func (g_free);
    }
  return batch->scratch;
}

gboolean
weft_binary_reader_claim (WeftReader *reader, WeftBatch *batch, GError **error)
{
  WeftBinaryReader *self = (WeftBinaryReader *) reader;

  if (self->progress.error != NULL)
    return weft_propagate_if_error (g_error_copy (self->progress.error), error);

  if (!self->has_started)
    {
      g_array_append_vals (batch->problems, self->recording->problems->data,
                           self->recording->problems->len);
      g_array_append_vals (batch->tasks, self->recording->threads->data,
                           self->recording->threads->len);
      batch->description = weft_text_of_string (self->recording->description);
    }
  self->has_started = TRUE;
  batch->n_cpus = self->recording->n_cpus;
  batch->clock = weft_recording_get_clock (self->recording);
  batch->progress =
      (double) self->progress.size_read / (double) MAX (self->recording->total_size, 1);
  return TRUE;
}

static inline const Task *
get_task (const WeftKernel *kernel, Scratch *scratch, gint64 number)
{
  Task *task = &scratch->tasks[(guint64) number % G_N_ELEMENTS (scratch->tasks)];

  if (G_UNLIKELY (task->tid != number))
    {
      gint32 tid = number >= 0 && number <= G_MAXINT32 ? (gint32) number : -1;
      const char *comm = g_hash_table_lookup (kernel->comms, GINT_TO_POINTER (tid));

      *task =
          (Task){ comm != NULL ? weft_text_of (comm) : (WeftText){ 0 }, tid,
                  GPOINTER_TO_INT (g_hash_table_lookup (kernel->tgids, GINT_TO_POINTER (tid))) };
    }
  return task;
}

/* `is_usual` is a constant. */
G_ALWAYS_INLINE static inline void
fill_record (WeftBinaryReader *self, WeftText payload, gboolean is_usual, WeftBatch *batch,
             Scratch *scratch, WeftRecord *record)
{
  const WeftBinding *binding;
  const Task *task;
  CommonHeader header;

  if (is_usual && G_LIKELY (payload.length >= sizeof header))
    {
      memcpy (&header, payload.data, sizeof header);
      record->context = self->contexts[header.flags];
      task = get_task (&self->recording->kernel, scratch, header.tid);
    }
  else
    {
      header.id = (guint16) weft_binary_reader_get_common (self, &self->id_field, payload);
      record->context =
          weft_context_of_flags (weft_binary_reader_get_common (self, &self->flags_field, payload));
      task = get_task (&self->recording->kernel, scratch,
                       weft_binary_reader_get_common (self, &self->tid_field, payload));
    }

  binding = weft_tracepoints_get_binding (&self->tracepoints, header.id);
  record->comm = task->comm;
  record->tid = task->tid;
  record->pid = task->pid;
  record->type = &binding->type->parent;
  record->kind = binding->kind;
  record->has_frames = FALSE;

  if (is_usual && G_LIKELY (payload.length >= binding->plain_size))
    weft_binding_fill_usual (binding, self->recording->kernels, payload, &scratch->texts.states,
                             record);
  else if (binding->is_profiled && self->recording->profile != NULL)
    weft_dat_profile_fill (self->recording->profile, &self->recording->kernel, payload, batch,
                           record);
  else
    weft_tracepoints_fill (&self->tracepoints, binding, self->recording->kernels[record->instance],
                           payload, &scratch->texts, batch, record);
  if (!is_usual && self->recording->kernel.is_hongmeng)
    weft_record_correct_hongmeng (
        record, weft_binary_reader_get_common (self, &self->flags_field, payload));
}

/* Ties go to the buffer that comes first in the file. */
static void
choose_cursor (CpuReader *self)
{
  self->earliest = self->cursors;
  self->parent.horizon = WEFT_TIME_MAX;
  for (WeftStreamCursor *cursor = self->cursors; cursor < self->cursors + self->n_cursors; cursor++)
    {
      if (cursor->time < self->earliest->time)
        self->earliest = cursor;
      self->parent.horizon = MIN (self->parent.horizon, MAX (cursor->horizon, cursor->time));
    }
  self->parent.next_time = self->earliest->time;
}

void
weft_binary_reader_start_cpu (WeftCpuReader *cpu, WeftBatch *batch)
{
  CpuReader *self = (CpuReader *) cpu;

  for (guint i = 0; i < self->n_cursors; i++)
    weft_stream_cursor_start (&self->cursors[i],
                              (WeftStreamSink){ batch, get_scratch (batch)->spent });
  choose_cursor (self);
}

/* Takes a cursor's events for as long as they lie in one page, in order, up to `until`. */
G_ALWAYS_INLINE static inline void
read_run (CpuReader *self, gint64 until, gboolean is_usual, WeftBatch *batch)
{
  WeftStreamCursor *cursor = self->earliest;
  WeftRecord *first = batch->records + batch->n_records, *record = first;
  guint64 origin = cursor->current.extent->place - (guint64) (gsize) cursor->current.bytes;
  guint16 cpu = (guint16) self->parent.cpu;
  guint8 instance = (guint8) cursor->stream->instance;
  WeftBinaryReader *reader = self->reader;
  Scratch *scratch = batch->scratch;
  WeftRingPage page = cursor->page;
  gint64 time = cursor->time;
  WeftRingStep step;

  do
    {
      __builtin_prefetch (page.next + PREFETCH_DISTANCE);
      record->time = time;
      record->place = origin + (guint64) (gsize) page.record;
      record->lost = 0;
      record->cpu = cpu;
      record->instance = instance;
      fill_record (reader, page.payload, is_usual, batch, scratch, record);
      step = is_usual ? weft_ring_page_step_as (&page, FALSE) : weft_ring_page_step (&page);
    }
  while (++record < first + RUN_RECORDS && step == WEFT_RING_EVENT && (gint64) page.time >= time
         && (time = (gint64) page.time) <= until);

  batch->n_records += (gsize) (record - first);
  first->lost = cursor->lost;
  cursor->lost = 0;
  cursor->page = page;
  weft_stream_cursor_settle (cursor, step, (WeftStreamSink){ batch, scratch->spent });
}

void
weft_binary_reader_read_cpu (WeftCpuReader *cpu, gint64 until, WeftBatch *batch)
{
  CpuReader *self = (CpuReader *) cpu;

  for (WeftStreamCursor *other = self->cursors; other < self->cursors + self->n_cursors; other++)
    if (other != self->earliest)
      until = MIN (until, other->time - 1);
  /* The page's raw times must be shifted before they can be compared. */
  if (self->reader->recording->time_shift.is_needed)
    until = -1;

  get_scratch (batch);
  while (batch->capacity < batch->n_records + RUN_RECORDS)
    weft_batch_grow (batch);
  if (self->reader->is_usual)
    read_run (self, until, TRUE, batch);
  else
    read_run (self, until, FALSE, batch);
  choose_cursor (self);
}

static void
cpu_reader_free (gpointer data)
{
  CpuReader *self = data;

  for (guint i = 0; i < self->n_cursors; i++)
    weft_stream_cursor_clear (&self->cursors[i]);
  g_aligned_free (self);
}

static GPtrArray *
list_cpus (WeftBinaryReader *self)
{
  const GArray *streams = self->recording->streams;
  g_autofree guint *n_streams = g_new0 (guint, self->recording->n_cpus);
  g_autofree CpuReader **by_number = g_new0 (CpuReader *, self->recording->n_cpus);
  GPtrArray *cpus = g_ptr_array_new_with_free_func (cpu_reader_free);

  for (guint i = 0; i < streams->len; i++)
    n_streams[g_array_index (streams, WeftStream, i).cpu]++;

  for (guint cpu = 0; cpu < self->recording->n_cpus; cpu++)
    if (n_streams[cpu] > 0)
      {
        by_number[cpu] = g_aligned_alloc0 (
            1, sizeof (CpuReader) + n_streams[cpu] * sizeof (WeftStreamCursor), WEFT_CACHE_LINE);
        by_number[cpu]->parent.cpu = cpu;
        by_number[cpu]->reader = self;
        g_ptr_array_add (cpus, by_number[cpu]);
      }

  for (guint i = 0; i < streams->len; i++)
    {
      const WeftStream *stream = &g_array_index (streams, WeftStream, i);
      CpuReader *cpu = by_number[stream->cpu];

      cpu->cursors[cpu->n_cursors++] = (WeftStreamCursor){ stream, &self->progress };
    }
  return cpus;
}

void
weft_binary_reader_close (WeftReader *reader)
{
  g_clear_pointer (&reader->cpus, g_ptr_array_unref);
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

  weft_binary_reader_close (&self->parent);
  if (self->progress.error != NULL)
    g_error_free (self->progress.error);
  weft_state_cache_clear (&self->states);
  for (guint i = 0; i < WEFT_N_KEPT_EXTENTS; i++)
    g_free (self->kept[i].bytes);
  weft_tracepoints_clear (&self->tracepoints);

  weft_recording_free (self->recording);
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
  g_autoptr (WeftEventFormat) common = NULL;
  WeftBinaryReader *self;

  g_return_val_if_fail (format != NULL, NULL);
  g_return_val_if_fail (recording != NULL, NULL);
  g_return_val_if_fail (options != NULL, NULL);
  g_return_val_if_fail (error == NULL || *error == NULL, NULL);

  common = weft_kernel_parse_any_format (&recording->kernel);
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
  self->is_usual = G_BYTE_ORDER == G_LITTLE_ENDIAN && !recording->kernel.big_endian
                   && !recording->kernel.is_hongmeng && self->id_field.offset == 0
                   && self->id_field.end == 2 && self->flags_field.offset == 2
                   && self->flags_field.end == 3 && self->tid_field.offset == 4
                   && self->tid_field.end == 8;
  for (guint flags = 0; flags < G_N_ELEMENTS (self->contexts); flags++)
    self->contexts[flags] = weft_context_of_flags (flags);
  weft_tracepoints_init (&self->tracepoints, &recording->kernel);
  self->progress.recording = recording;
  self->parent.cpus = list_cpus (self);

  pthread_mutex_init (&self->kept_lock, NULL);
  return &self->parent;
}
