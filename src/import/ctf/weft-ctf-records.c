/* SPDX-License-Identifier: MIT */

#include "import/ctf/weft-ctf-records.h"

#include "import/binary/weft-event-flags.h"
#include "model/weft-stack.h"

#define TEXTS_STEP ((gsize) 64 << 10)
#define MINOR_BITS 20
/* In perf's call chains, these say whose frames follow. */
#define PERF_CONTEXT_KERNEL ((guint64) -128)
#define PERF_CONTEXT_FIRST ((guint64) -4095)

typedef struct
{
  gint32 tid; /* -1 if it is not known */
  guint n_handlers;
  gboolean is_in_vector, is_in_softirq, is_in_timer;
} Cpu;

/* A batch's texts, which would not outlast the cursor's window. */
typedef struct
{
  GStringChunk *texts;
  GString *description;
} Scratch;

struct _WeftCtfRecords
{
  guint64 kinds;            /* that the kernel's trace has */
  gboolean sees_interrupts; /* so an event outside all of them is a thread's own */
  GArray *cpus;
  WeftStateCache states;
  GHashTable *process_names; /* by pid, from the statedump */
  GString *frames;
  WeftStackKind perf_stack;

  WeftBatch *batch;
  Scratch *scratch;
};

static gboolean
has_pair (const WeftCtfRecords *self, WeftRecordKind entry)
{
  return weft_ctf_kinds_have (self->kinds, entry) && weft_ctf_kinds_have (self->kinds, entry + 1);
}

WeftCtfRecords *
weft_ctf_records_new (const WeftCtfSession *session)
{
  WeftCtfRecords *self = g_new0 (WeftCtfRecords, 1);

  for (guint i = 0; i < session->traces->len; i++)
    self->kinds |= ((const WeftCtfTrace *) session->traces->pdata[i])->kinds;
  self->sees_interrupts =
      has_pair (self, WEFT_RECORD_IRQ_ENTRY) && has_pair (self, WEFT_RECORD_SOFTIRQ_ENTRY)
      && (has_pair (self, WEFT_RECORD_TIMER_ENTRY) || has_pair (self, WEFT_RECORD_VECTOR_ENTRY));
  self->cpus = g_array_new (FALSE, FALSE, sizeof (Cpu));
  self->process_names = g_hash_table_new_full (NULL, NULL, NULL, g_free);
  self->frames = g_string_new (NULL);
  return self;
}

void
weft_ctf_records_free (WeftCtfRecords *self)
{
  g_array_unref (self->cpus);
  weft_state_cache_clear (&self->states);
  g_hash_table_unref (self->process_names);
  g_string_free (self->frames, TRUE);
  g_free (self);
}

static void
scratch_free (gpointer data)
{
  Scratch *scratch = data;

  g_string_chunk_free (scratch->texts);
  g_string_free (scratch->description, TRUE);
  g_free (scratch);
}

void
weft_ctf_records_begin_batch (WeftCtfRecords *self, WeftBatch *batch)
{
  if (batch->scratch == NULL)
    {
      batch->scratch = g_memdup2 (
          &(Scratch){ g_string_chunk_new (TEXTS_STEP), g_string_new (NULL) }, sizeof (Scratch));
      batch->scratch_free = scratch_free;
    }
  self->batch = batch;
  self->scratch = batch->scratch;
  g_string_chunk_clear (self->scratch->texts);
  g_string_truncate (self->scratch->description, 0);
}

static WeftText
keep (WeftCtfRecords *self, WeftText text)
{
  return (WeftText){
    g_string_chunk_insert_len (self->scratch->texts, text.data, (gssize) text.length), text.length
  };
}

void
weft_ctf_records_end_batch (WeftCtfRecords *self, gboolean is_last)
{
  GHashTableIter iter;
  gpointer pid, name;

  if (self->scratch->description->len > 0)
    self->batch->description = weft_text_of_string (self->scratch->description);
  g_hash_table_iter_init (&iter, self->process_names);
  while (is_last && g_hash_table_iter_next (&iter, &pid, &name))
    g_array_append_vals (self->batch->tasks,
                         &(WeftListedThread){ GPOINTER_TO_INT (pid), GPOINTER_TO_INT (pid),
                                              keep (self, weft_text_of (name)), TRUE },
                         1);
}

static inline gint32
to_tid (gint64 number)
{
  return number >= 0 && number <= G_MAXINT32 ? (gint32) number : -1;
}

static inline Cpu *
get_cpu (WeftCtfRecords *self, guint cpu)
{
  while (G_UNLIKELY (cpu >= self->cpus->len))
    g_array_append_vals (self->cpus, &(Cpu){ -1 }, 1);
  return &g_array_index (self->cpus, Cpu, cpu);
}

void
weft_ctf_records_set_writer (WeftCtfRecords *self, guint cpu, gint64 tid)
{
  if (cpu != WEFT_NO_CPU)
    *get_cpu (self, cpu) = (Cpu){ to_tid (tid) };
}

static inline gint64
get_number (const WeftCtfCursor *cursor, const WeftCtfOperation *field)
{
  return field != NULL
             ? (gint64) weft_ctf_translate_number (field, cursor->machine.slots[field->slot].number)
             : WEFT_UNKNOWN;
}

static inline gint64
get_fact (const WeftCtfCursor *cursor, WeftCtfFact fact)
{
  return get_number (cursor, cursor->event->facts[fact]);
}

static inline WeftText
get_text (WeftCtfRecords *self, const WeftCtfCursor *cursor, const WeftCtfOperation *field)
{
  WeftLabel label;
  WeftText text;

  if (field == NULL)
    return (WeftText){ 0 };
  if (field->code >= WEFT_CTF_READ_STRING)
    {
      text = weft_ctf_value_get_text (cursor->machine.slots[field->slot]);
      text.length -= field->meaning == WEFT_CTF_MESSAGE && weft_text_has_suffix (text, "\n");
      return keep (self, text);
    }
  if (field->meaning == WEFT_CTF_TASK_STATE
      && (text = weft_ctf_dialect_spell_state (&cursor->packet.file->trace->dialect, &self->states,
                                               (guint64) get_number (cursor, field)))
                 .data
             != NULL)
    return text;
  g_snprintf (label.text, sizeof label.text,
              field->meaning == WEFT_CTF_ADDRESS ? "0x%" G_GINT64_MODIFIER "x"
                                                 : "%" G_GINT64_FORMAT,
              get_number (cursor, field));
  return keep (self, weft_text_of (label.text));
}

guint
weft_ctf_get_cpu_of_event (const WeftCtfStream *stream)
{
  guint64 cpu = (guint64) get_fact (&stream->cursor, WEFT_CTF_WRITER_CPU);

  return cpu < WEFT_MAX_CPUS ? (guint) cpu : weft_ctf_stream_get_cpu (stream);
}

guint
weft_ctf_get_instance (const WeftCtfStream *stream)
{
  return stream->packet.file->trace->dialect.tracer == WEFT_CTF_FROM_PROGRAM
             ? WEFT_MAX_INSTANCES - 2
             : (guint) MIN (stream->packet.class->id, WEFT_MAX_INSTANCES - 3);
}

static void
add_frame_cb (const WeftCtfOperation *field, WeftCtfValue value, const WeftCtfLoop *loops,
              guint n_loops, gpointer data)
{
  WeftCtfRecords *self = data;
  WeftStackKind kind = field->meaning == WEFT_CTF_PERF_FRAME   ? self->perf_stack
                       : field->meaning == WEFT_CTF_USER_FRAME ? WEFT_STACK_USER
                                                               : WEFT_STACK_KERNEL;

  if (field->meaning < WEFT_CTF_KERNEL_FRAME || field->code != WEFT_CTF_READ_NUMBER)
    return;
  /* LTTng ends a stack that it cut short with all ones. */
  if (value.number >= PERF_CONTEXT_FIRST || value.number == G_MAXUINT64 >> (64 - field->bits))
    self->perf_stack = value.number == PERF_CONTEXT_KERNEL ? WEFT_STACK_KERNEL : WEFT_STACK_USER;
  else if (value.number != 0)
    weft_frame_list_add_address (self->frames, kind, value.number, (WeftText){ 0 });
}

G_NO_INLINE static void
fill_frames (WeftCtfRecords *self, const WeftCtfCursor *cursor, WeftRecord *record)
{
  gint64 address = get_fact (cursor, WEFT_CTF_WRITER_ADDRESS);

  g_string_truncate (self->frames, 0);
  self->perf_stack = WEFT_STACK_KERNEL;
  weft_ctf_cursor_visit (cursor, add_frame_cb, self);
  if (self->frames->len == 0 && record->kind == WEFT_RECORD_SAMPLE)
    weft_frame_list_add_address (self->frames, address < 0 ? WEFT_STACK_KERNEL : WEFT_STACK_USER,
                                 (guint64) address, (WeftText){ 0 });
  record->frames = keep (self, weft_text_of_string (self->frames));
  record->has_frames = self->frames->len > 0;
}

/* A statedump's line about a thread or a disk. */
G_NO_INLINE static void
take_listing (WeftCtfRecords *self, const WeftCtfCursor *cursor)
{
  WeftListedThread thread = { to_tid (get_fact (cursor, WEFT_CTF_LISTED_TID)),
                              to_tid (get_fact (cursor, WEFT_CTF_LISTED_PID)),
                              get_text (self, cursor, cursor->event->facts[WEFT_CTF_LISTED_NAME]) };
  gint64 device = get_fact (cursor, WEFT_CTF_LISTED_DEVICE);
  g_autofree char *name = weft_text_dup_utf8 (thread.name);

  if (device >= 0 && strchr (name, '\n') == NULL)
    g_string_append_printf (self->scratch->description, "device %u:%u %s\n",
                            (guint) device >> MINOR_BITS, (guint) device & ((1U << MINOR_BITS) - 1),
                            name);
  if (thread.tid <= 0 || thread.pid <= 0)
    return;
  g_array_append_val (self->batch->tasks, thread);
  if (thread.tid == thread.pid)
    g_hash_table_insert (self->process_names, GINT_TO_POINTER (thread.pid),
                         g_steal_pointer (&name));
}

static inline WeftContext
get_context (const WeftCtfRecords *self, const Cpu *cpu, const WeftRecord *record)
{
  if (cpu->n_handlers > 0 || cpu->is_in_vector)
    return WEFT_CONTEXT_IRQ;
  if (cpu->is_in_softirq)
    return WEFT_CONTEXT_SOFTIRQ;
  if (cpu->is_in_timer)
    return WEFT_CONTEXT_IRQ;
  if (record->kind == WEFT_RECORD_SWITCH)
    return WEFT_CONTEXT_TASK;
  /* Another CPU's wake-up is completed in an interrupt that only x86's vectors show. */
  if (record->kind == WEFT_RECORD_WAKEUP && record->task.cpu == record->cpu
      && !has_pair (self, WEFT_RECORD_VECTOR_ENTRY))
    return WEFT_CONTEXT_UNKNOWN;
  return self->sees_interrupts && record->tid > 0 ? WEFT_CONTEXT_TASK : WEFT_CONTEXT_UNKNOWN;
}

/* An interrupt's entry and exit are both inside it. One whose exits are not recorded is ignored. */
static inline WeftContext
follow_cpu (WeftCtfRecords *self, Cpu *cpu, const WeftRecord *record)
{
  WeftContext context;

  if (record->kind == WEFT_RECORD_SWITCH)
    *cpu = (Cpu){ to_tid (record->sched_switch.next_pid) };
  else if (record->kind == WEFT_RECORD_EXEC && cpu->tid > 0)
    cpu->tid = record->tid;
  else if (record->kind == WEFT_RECORD_SOFTIRQ_ENTRY)
    *cpu = (Cpu){ cpu->tid, .is_in_softirq = has_pair (self, record->kind) };
  else if (record->kind == WEFT_RECORD_IRQ_ENTRY)
    cpu->n_handlers += has_pair (self, record->kind);
  else if (record->kind == WEFT_RECORD_VECTOR_ENTRY)
    cpu->is_in_vector = has_pair (self, record->kind);
  else if (record->kind == WEFT_RECORD_TIMER_ENTRY)
    cpu->is_in_timer = has_pair (self, record->kind);

  context = get_context (self, cpu, record);
  cpu->n_handlers -= record->kind == WEFT_RECORD_IRQ_EXIT && cpu->n_handlers > 0;
  cpu->is_in_vector &= record->kind != WEFT_RECORD_VECTOR_EXIT;
  cpu->is_in_softirq &= record->kind != WEFT_RECORD_SOFTIRQ_EXIT;
  cpu->is_in_timer &= record->kind != WEFT_RECORD_TIMER_EXIT;
  return context;
}

static guint
find_cpu_of_thread (const WeftCtfRecords *self, gint32 tid)
{
  for (guint i = 0; tid > 0 && i < self->cpus->len; i++)
    if (g_array_index (self->cpus, Cpu, i).tid == tid)
      return i;
  return WEFT_NO_CPU;
}

/* A virtual tid is not the kernel's if its thread is in a container, so the switches outrank it. */
static inline void
fill_writer (WeftCtfRecords *self, const WeftCtfCursor *cursor, WeftRecord *record)
{
  gint32 virtual_tid = to_tid (get_fact (cursor, WEFT_CTF_VIRTUAL_TID));

  record->tid = to_tid (get_fact (cursor, WEFT_CTF_WRITER_TID));
  record->pid = to_tid (get_fact (cursor, WEFT_CTF_WRITER_PID));
  if (G_UNLIKELY (record->cpu == WEFT_NO_CPU))
    record->cpu = (guint16) find_cpu_of_thread (self, virtual_tid);
  if (record->tid < 0 && record->cpu != WEFT_NO_CPU)
    record->tid = get_cpu (self, record->cpu)->tid;
  if (record->tid < 0 && !weft_ctf_kinds_have (self->kinds, WEFT_RECORD_SWITCH))
    record->tid = virtual_tid;

  if (record->pid < 0 && record->tid == virtual_tid)
    record->pid = to_tid (get_fact (cursor, WEFT_CTF_VIRTUAL_PID));
  record->comm = get_text (self, cursor, cursor->event->facts[WEFT_CTF_WRITER_NAME]);
}

void
weft_ctf_records_add (WeftCtfRecords *self, const WeftCtfStream *stream)
{
  const WeftCtfCursor *cursor = &stream->cursor;
  const WeftCtfEventClass *event = cursor->event;
  const WeftRecordField *wanted = weft_record_kind_get_fields (event->kind);
  gboolean is_programs = cursor->packet.file->trace->dialect.tracer == WEFT_CTF_FROM_PROGRAM;
  WeftRecord *record = weft_batch_prepare (self->batch);

  *record =
      (WeftRecord){ stream->time,         weft_ctf_cursor_get_place (cursor),
                    &event->type->parent, .cpu = (guint16) weft_ctf_get_cpu_of_event (stream),
                    .kind = event->kind,  .instance = (guint8) weft_ctf_get_instance (stream) };
  self->batch->n_records++;
  for (guint i = 0; wanted[i].name != NULL; i++)
    if (wanted[i].type == WEFT_FIELD_NUMBER)
      *weft_record_number (record, wanted[i].offset) = get_number (cursor, event->fields[i]);
    else
      *weft_record_text (record, wanted[i].offset) = get_text (self, cursor, event->fields[i]);
  fill_writer (self, cursor, record);

  if (record->cpu != WEFT_NO_CPU && !is_programs)
    record->context = follow_cpu (self, get_cpu (self, record->cpu), record);
  else if (is_programs)
    record->context = WEFT_CONTEXT_TASK;
  if (event->facts[WEFT_CTF_WRITER_FLAGS] != NULL)
    record->context = weft_context_of_flags (get_fact (cursor, WEFT_CTF_WRITER_FLAGS));

  if (record->kind == WEFT_RECORD_EXEC || record->kind == WEFT_RECORD_FORK)
    g_hash_table_remove (self->process_names, GINT_TO_POINTER (to_tid (record->task.pid)));
  if (G_UNLIKELY (event->has_frames))
    fill_frames (self, cursor, record);
  if (G_UNLIKELY (event->facts[WEFT_CTF_LISTED_NAME] != NULL))
    take_listing (self, cursor);
  if (G_UNLIKELY (event->missing != NULL))
    weft_batch_add_problem (self->batch, (WeftProblem){ WEFT_PROBLEM_MISSING_FIELD, WEFT_WHERE_TIME,
                                                        record->time, .detail = event->missing });
  if (G_UNLIKELY (record->cpu == WEFT_NO_CPU) && record->kind != WEFT_RECORD_OTHER
      && record->kind != WEFT_RECORD_SAMPLE)
    {
      record->kind = WEFT_RECORD_OTHER;
      weft_batch_add_problem (self->batch,
                              (WeftProblem){ WEFT_PROBLEM_UNREADABLE_FIELDS, WEFT_WHERE_TIME,
                                             record->time, .detail = "cpu_id" });
    }
}
