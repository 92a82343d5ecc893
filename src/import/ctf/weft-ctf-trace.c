/* SPDX-License-Identifier: MIT */

#include "import/ctf/weft-ctf-trace.h"

#include "base/weft-error.h"

#include <glib/gi18n.h>

/* An id is small if the table by id stays within this many places for each event in it. */
#define PLACES_FOR_AN_EVENT 64

static const struct
{
  WeftCtfFact fact;
  const char *field;
  const char *event; /* NULL for any */
} fact_fields[] = {
  { WEFT_CTF_WRITER_TID, "context_tid" },
  { WEFT_CTF_WRITER_TID, "common_pid" },
  { WEFT_CTF_WRITER_TID, "perf_tid" },
  { WEFT_CTF_WRITER_TID, "pid", "sched_process_fork" },
  { WEFT_CTF_WRITER_TID, "pid", "sched_process_exec" },
  { WEFT_CTF_WRITER_TID, "prev_pid", "sched_switch" },
  { WEFT_CTF_WRITER_PID, "context_pid" },
  { WEFT_CTF_WRITER_PID, "perf_pid" },
  { WEFT_CTF_WRITER_PID, "parent_tgid", "sched_process_fork" },
  { WEFT_CTF_WRITER_NAME, "context_procname" },
  { WEFT_CTF_WRITER_FLAGS, "common_flags" },
  { WEFT_CTF_WRITER_CPU, "perf_cpu" },
  { WEFT_CTF_WRITER_CPU, "context_cpu_id" },
  { WEFT_CTF_WRITER_ADDRESS, "perf_ip" },
  { WEFT_CTF_VIRTUAL_TID, "context_vtid" },
  { WEFT_CTF_VIRTUAL_PID, "context_vpid" },
  { WEFT_CTF_LISTED_TID, "tid", "lttng_statedump_process_state" },
  { WEFT_CTF_LISTED_PID, "pid", "lttng_statedump_process_state" },
  { WEFT_CTF_LISTED_NAME, "name", "lttng_statedump_process_state" },
  { WEFT_CTF_LISTED_TID, "tid", "perf_comm" },
  { WEFT_CTF_LISTED_PID, "pid", "perf_comm" },
  { WEFT_CTF_LISTED_NAME, "comm", "perf_comm" },
  { WEFT_CTF_LISTED_DEVICE, "dev", "lttng_statedump_block_device" },
  { WEFT_CTF_LISTED_NAME, "diskname", "lttng_statedump_block_device" },
};

/* What compiling the events of one class of streams needs. */
typedef struct
{
  WeftCtfStreamClass *class;
  WeftCtfLayout layout;
  const WeftCtfType *common_context;
} OpenStream;

static void
stream_class_free (gpointer data)
{
  WeftCtfStreamClass *self = data;

  g_ptr_array_unref (self->events);
  g_hash_table_unref (self->all_events);
  g_free (self);
}

static void
open_stream_free (gpointer data)
{
  weft_ctf_layout_clear (&((OpenStream *) data)->layout);
  g_free (data);
}

void
weft_ctf_trace_free (WeftCtfTrace *self)
{
  g_clear_pointer (&self->metadata, weft_ctf_metadata_free);
  g_hash_table_unref (self->streams);
  g_free (self->folder);
  g_free (self->damage);
  g_free (self);
}

const WeftCtfStreamClass *
weft_ctf_trace_find_stream (const WeftCtfTrace *self, const guint64 *id)
{
  return g_hash_table_lookup (
      self->streams,
      id != NULL ? id : &g_array_index (self->metadata->streams, WeftCtfDeclaration, 0).id);
}

static const WeftCtfOperation *
find_field (const WeftCtfOperation *field, const char *name, gboolean is_text)
{
  for (; field->code != WEFT_CTF_END; field++)
    if (field->is_plain && g_str_equal (field->name, name)
        && (is_text
                ? (field->type->kind == WEFT_CTF_STRING
                   || field->type->kind == WEFT_CTF_SIZED_STRING)
                      && field->bits == 8
                : field->type->kind == WEFT_CTF_INTEGER || field->type->kind == WEFT_CTF_VARINT))
      return field;
  return NULL;
}

static void
bind_facts (WeftCtfEventClass *self)
{
  for (gsize i = 0; i < G_N_ELEMENTS (fact_fields); i++)
    {
      WeftCtfFact fact = fact_fields[i].fact;

      if (self->facts[fact] == NULL
          && (fact_fields[i].event == NULL
              || weft_text_is (self->type->name, fact_fields[i].event)))
        self->facts[fact] =
            find_field (self->program, fact_fields[i].field,
                        fact == WEFT_CTF_WRITER_NAME || fact == WEFT_CTF_LISTED_NAME);
    }
}

static void
bind_fields (WeftCtfEventClass *self, WeftCtfMetadata *metadata)
{
  const WeftRecordField *wanted = weft_record_kind_get_fields (self->kind);
  g_autoptr (GString) missing = g_string_new (NULL);

  for (guint i = 0; wanted[i].name != NULL; i++)
    {
      const char *name = self->kind == WEFT_RECORD_SAMPLE ? "perf_period" : wanted[i].name;

      if (wanted[i].type != WEFT_FIELD_NUMBER)
        self->fields[i] = find_field (self->program, name, TRUE);
      /* A state is spelled, and a function is known only by its address. */
      if (self->fields[i] == NULL && wanted[i].type != WEFT_FIELD_COMM)
        self->fields[i] = find_field (self->program, name, FALSE);
      if (self->fields[i] == NULL && !wanted[i].optional)
        g_string_append_printf (missing, "%s%s.%s", missing->len > 0 ? ", " : "",
                                self->type->parent.name, name);
    }
  if (missing->len == 0)
    return;
  self->missing = g_string_chunk_insert (metadata->texts, missing->str);
  if (self->kind == WEFT_RECORD_MARK)
    self->kind = WEFT_RECORD_OTHER;
}

static WeftCtfEventClass *
event_class_new (WeftCtfTrace *trace, const WeftCtfDeclaration *declaration,
                 WeftCtfOperation *program, WeftEventNames *names)
{
  g_autofree char *numbered = g_strdup_printf ("unknown_%" G_GUINT64_FORMAT, declaration->id);
  const char *name =
      weft_ctf_dialect_translate (&trace->dialect, trace->metadata,
                                  declaration->name != NULL ? declaration->name : "", program);
  WeftCtfEventClass *self = g_new0 (WeftCtfEventClass, 1);

  self->program = program;
  self->type =
      weft_event_names_look_up (names, NULL, NULL, weft_text_of (*name != '\0' ? name : numbered));
  /* Channels may have events of one name, with different contexts. */
  if (self->type->has_format_file)
    self->type->parent.is_mixed = TRUE;
  self->type->has_format_file = TRUE;
  bind_facts (self);

  if (g_str_equal (name, WEFT_CTF_MARK))
    self->kind = WEFT_RECORD_MARK;
  else if (self->facts[WEFT_CTF_WRITER_ADDRESS] != NULL
           && self->facts[WEFT_CTF_WRITER_FLAGS] == NULL)
    self->kind = WEFT_RECORD_SAMPLE;
  else if (trace->dialect.tracer != WEFT_CTF_FROM_PROGRAM && self->type->kind != WEFT_RECORD_STACK)
    self->kind = self->type->kind;
  bind_fields (self, trace->metadata);

  self->is_flat = TRUE;
  self->has_frames = self->kind == WEFT_RECORD_SAMPLE;
  for (; program->code != WEFT_CTF_END; program++)
    {
      self->is_flat &= program->code <= WEFT_CTF_ALIGN;
      self->has_frames |= program->meaning >= WEFT_CTF_KERNEL_FRAME;
    }
  return self;
}

static gboolean
add_event (WeftCtfTrace *self, OpenStream *stream, WeftCtfDeclaration declaration,
           WeftEventNames *names, GError **error)
{
  g_auto (WeftCtfLayout) layout = weft_ctf_layout_extend (&stream->layout);
  GPtrArray *by_id = stream->class->events;
  WeftCtfOperation *program;
  WeftCtfEventClass *event;

  /* A regenerated or appended metadata repeats its events. */
  if (g_hash_table_contains (stream->class->all_events, &declaration.id))
    return TRUE;
  declaration.scopes[WEFT_CTF_COMMON_CONTEXT] = stream->common_context;
  program = weft_ctf_compile (&layout, declaration.scopes, WEFT_CTF_COMMON_CONTEXT,
                              WEFT_CTF_PAYLOAD, error);
  if (program == NULL)
    return FALSE;

  event = event_class_new (self, &declaration, program, names);
  g_hash_table_insert (stream->class->all_events,
                       g_memdup2 (&declaration.id, sizeof declaration.id), event);
  while (by_id->len <= declaration.id
         && declaration.id / PLACES_FOR_AN_EVENT < g_hash_table_size (stream->class->all_events))
    g_ptr_array_add (by_id,
                     g_hash_table_lookup (stream->class->all_events, &(guint64){ by_id->len }));
  if (declaration.id < by_id->len)
    by_id->pdata[declaration.id] = event;
  self->kinds |= stream->class->kinds |= G_GUINT64_CONSTANT (1) << event->kind;
  self->n_slots = MAX (self->n_slots, layout.n_slots);
  return TRUE;
}

/* A timestamp that names no clock is on the only one, or else counts nanoseconds. */
static WeftCtfClock
find_clock (const WeftCtfMetadata *metadata, const char *name)
{
  for (guint i = 0; i < metadata->clocks->len; i++)
    if (name == NULL || g_str_equal (g_array_index (metadata->clocks, WeftCtfClock, i).name, name))
      return g_array_index (metadata->clocks, WeftCtfClock, i);
  return (WeftCtfClock){ "", .frequency = 1000000000 };
}

static guint
get_bits (const WeftCtfStreamClass *stream, WeftCtfRole role)
{
  const WeftCtfOperation *field = weft_ctf_program_find_role (stream->packet_context, role);

  return field != NULL ? field->bits : 0;
}

static gboolean
add_stream (WeftCtfTrace *self, OpenStream *stream, const WeftCtfDeclaration *declaration,
            GError **error)
{
  WeftCtfStreamClass class = { declaration->id };

  if ((class.packet_context =
           weft_ctf_compile (&stream->layout, declaration->scopes, WEFT_CTF_PACKET_CONTEXT,
                             WEFT_CTF_PACKET_CONTEXT, error))
          == NULL
      || (class.event_header =
              weft_ctf_compile (&stream->layout, declaration->scopes, WEFT_CTF_EVENT_HEADER,
                                WEFT_CTF_EVENT_HEADER, error))
             == NULL)
    return FALSE;

  class.clock = find_clock (self->metadata,
                            declaration->name != NULL ? declaration->name : stream->layout.clock);
  class.discarded_bits = get_bits (&class, WEFT_CTF_ROLE_DISCARDED);
  class.sequence_bits = get_bits (&class, WEFT_CTF_ROLE_SEQUENCE);
  class.end_time_bits = get_bits (&class, WEFT_CTF_ROLE_END_TIME);
  class.events = g_ptr_array_new ();
  class.all_events = g_hash_table_new_full (weft_id_hash, g_int64_equal, g_free, g_free);
  stream->class = g_memdup2 (&class, sizeof class);
  stream->common_context = declaration->scopes[WEFT_CTF_COMMON_CONTEXT];
  if (g_hash_table_size (self->streams) == 0)
    self->clock = class.clock;
  g_hash_table_insert (self->streams, &stream->class->id, stream->class);
  self->n_slots = MAX (self->n_slots, stream->layout.n_slots);
  return TRUE;
}

/* A damaged class is left out, and only a limit ends the whole. Takes `failure`, if there is one.
 */
static gboolean
tolerate (WeftCtfTrace *self, const char *name, GError *failure, GError **error)
{
  g_autofree char *printable = NULL;

  if (!g_error_matches (failure, WEFT_ERROR, WEFT_ERROR_DAMAGED))
    return weft_propagate_if_error (failure, error);
  printable = weft_dup_printable_name (name);
  if (self->damage == NULL)
    self->damage = g_strdup_printf (_ ("in “%s”, %s"), printable, failure->message);
  g_error_free (failure);
  return TRUE;
}

static gboolean
compile_classes (WeftCtfTrace *self, const WeftCtfLayout *header, WeftEventNames *names,
                 GError **error)
{
  g_autoptr (GHashTable) open =
      g_hash_table_new_full (weft_id_hash, g_int64_equal, NULL, open_stream_free);
  const WeftCtfMetadata *metadata = self->metadata;

  for (guint i = 0; i < metadata->streams->len; i++)
    {
      WeftCtfDeclaration *declaration = &g_array_index (metadata->streams, WeftCtfDeclaration, i);
      GError *failure = NULL;
      OpenStream *stream;

      if (g_hash_table_contains (open, &declaration->id))
        continue;
      stream = g_new0 (OpenStream, 1);
      stream->layout = weft_ctf_layout_extend (header);
      g_hash_table_insert (open, &declaration->id, stream);
      if (!add_stream (self, stream, declaration, &failure)
          && !tolerate (self, "stream", failure, error))
        return FALSE;
    }

  for (guint i = 0; i < metadata->events->len && metadata->streams->len > 0; i++)
    {
      const WeftCtfDeclaration *event = &g_array_index (metadata->events, WeftCtfDeclaration, i);
      OpenStream *stream = g_hash_table_lookup (
          open, event->has_stream_id
                    ? &event->stream_id
                    : &g_array_index (metadata->streams, WeftCtfDeclaration, 0).id);
      GError *failure = NULL;

      if (stream != NULL && stream->class != NULL
          && !add_event (self, stream, *event, names, &failure)
          && !tolerate (self, event->name != NULL ? event->name : "event", failure, error))
        return FALSE;
    }
  return g_hash_table_size (self->streams) > 0
         || weft_fail (error, WEFT_ERROR_UNUSABLE, "%s",
                       self->damage != NULL ? self->damage : _ ("it declares no stream"));
}

WeftCtfTrace *
weft_ctf_trace_new (const char *folder, WeftText metadata, WeftEventNames *names, GError **error)
{
  g_autoptr (WeftCtfTrace) self = g_new0 (WeftCtfTrace, 1);
  guint n_operations = 0;
  g_auto (WeftCtfLayout) header = { .n_operations = &n_operations };

  self->folder = g_strdup (folder);
  self->streams = g_hash_table_new_full (weft_id_hash, g_int64_equal, NULL, stream_class_free);
  if ((header.metadata = self->metadata = weft_ctf_metadata_parse (metadata, error)) == NULL)
    return NULL;
  if (self->metadata->damage != NULL)
    self->damage = g_strdup (self->metadata->damage->message);
  self->dialect = weft_ctf_dialect_of (self->metadata);
  self->packet_header = weft_ctf_compile (&header, &self->metadata->packet_header,
                                          WEFT_CTF_PACKET_HEADER, WEFT_CTF_PACKET_HEADER, error);
  return self->packet_header != NULL && compile_classes (self, &header, names, error)
             ? g_steal_pointer (&self)
             : NULL;
}
