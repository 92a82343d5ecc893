/* SPDX-License-Identifier: MIT */

/* Merges a session's streams by time. An event has no length, and its writer depends on the events
 * before it, so all the reading is done as a batch is claimed. */

#include "import/ctf/weft-ctf-format.h"

#include "base/weft-error.h"
#include "base/weft-heap.h"
#include "import/ctf/weft-ctf-records.h"
#include "import/ctf/weft-ctf-rereader.h"

#include <glib/gi18n.h>

#define BATCH_RECORDS 2048
#define TYPICAL_EVENT_SIZE 32
/* How far ahead a stream is read for its first switch. */
#define MOST_EVENTS_BEFORE_SWITCH 65536

typedef struct
{
  WeftCtfStream stream;
  gint64 first_writer; /* WEFT_UNKNOWN if it is not known, and once it is used */
  guint cpu;           /* of its last event */
} Source;

typedef struct
{
  WeftReader parent;
  WeftCtfSession *session;
  WeftCtfRereader *rereader;
  gsize batch_records;

  WeftCtfRecords *records;
  Source *sources; /* NULL before the first batch */
  WeftHeap heap;
  guint n_cpus;
  gboolean has_ended;
  GError *failure; /* reported after the events read so far */
} Reader;

static gboolean
recognize (WeftText head)
{
  return weft_ctf_metadata_recognize (head) || weft_ctf_starts_packet (head);
}

static WeftMemberUse
judge_member (const char *path)
{
  const char *name = strrchr (path, '/') + 1;

  if (name[0] == '.' || (g_str_has_suffix (name, ".idx") && strstr (path, "/index/") != NULL))
    return WEFT_MEMBER_IGNORED;
  return g_str_equal (name, "metadata") ? WEFT_MEMBER_TELLING : WEFT_MEMBER_WANTED;
}

static gboolean
has_switches (const WeftCtfStream *stream)
{
  return stream->packet.class != NULL
         && weft_ctf_kinds_have (stream->packet.class->kinds, WEFT_RECORD_SWITCH);
}

/* The events before a stream's first switch are by the thread that it takes off. */
static gint64
find_first_writer (const WeftCtfSession *session, guint index)
{
  g_auto (WeftCtfStream) stream = { 0 };

  weft_ctf_stream_init (&stream, session, index);
  for (guint n = 0;
       n < MOST_EVENTS_BEFORE_SWITCH && weft_ctf_stream_advance (&stream, NULL)
       && has_switches (&stream) && (n == 0 || stream.lost == 0) && stream.n_discarded == 0;
       n++)
    {
      const WeftCtfOperation *tid = stream.cursor.event->facts[WEFT_CTF_WRITER_TID];

      if (stream.cursor.event->kind == WEFT_RECORD_SWITCH && tid != NULL)
        return (gint64) stream.cursor.machine.slots[tid->slot].number;
      stream.lost = 0;
    }
  return WEFT_UNKNOWN;
}

/* A loss in a channel that has no switches is a problem, but no gap. */
static gboolean
has_gap (const Source *source)
{
  return G_UNLIKELY (source->stream.lost > 0) && has_switches (&source->stream)
         && source->cpu != WEFT_NO_CPU;
}

static gboolean
advance (Reader *self, Source *source, WeftBatch *batch)
{
  WeftCtfStream *stream = &source->stream;
  gboolean has_event = weft_ctf_stream_advance (stream, batch->problems);

  source->cpu = has_event ? weft_ctf_get_cpu_of_event (stream) : weft_ctf_stream_get_cpu (stream);
  if (has_gap (source))
    weft_ctf_records_set_writer (self->records, source->cpu, -1);
  if (has_event)
    return TRUE;

  if (has_gap (source))
    {
      weft_batch_widen_loss (batch, source->cpu, stream->lost_since);
      weft_batch_lose_tail (batch, source->cpu, weft_ctf_get_instance (stream));
    }
  if (self->failure == NULL)
    self->failure = g_steal_pointer (&stream->cursor.error);
  weft_ctf_stream_clear (stream);
  return FALSE;
}

static void
start (Reader *self, WeftBatch *batch)
{
  const WeftCtfSession *session = self->session;

  g_array_append_vals (batch->problems, session->problems->data, session->problems->len);
  batch->description = weft_text_of_string (session->description);
  self->sources = g_new0 (Source, session->streams->len + 1);
  for (guint i = 0; i < session->streams->len; i++)
    {
      Source *source = &self->sources[i];

      source->first_writer = find_first_writer (session, i);
      weft_ctf_stream_init (&source->stream, session, i);
      if (advance (self, source, batch))
        weft_heap_push (&self->heap, (WeftHeapEntry){ source->stream.time,
                                                      (guint64) source->cpu << 32 | i, source });
      if (source->cpu != WEFT_NO_CPU)
        self->n_cpus = MAX (self->n_cpus, source->cpu + 1);
    }
}

static void
take_event (Reader *self, Source *source, WeftBatch *batch)
{
  WeftCtfStream *stream = &source->stream;

  if (G_UNLIKELY (source->first_writer != WEFT_UNKNOWN))
    weft_ctf_records_set_writer (self->records, source->cpu, source->first_writer);
  source->first_writer = WEFT_UNKNOWN;
  weft_ctf_records_add (self->records, stream);
  if (has_gap (source))
    {
      batch->records[batch->n_records - 1].lost = stream->lost;
      weft_batch_widen_loss (batch, source->cpu, stream->lost_since);
    }
  stream->lost = 0;

  if (advance (self, source, batch))
    weft_heap_retime_first (&self->heap, stream->time);
  else
    weft_heap_pop (&self->heap);
}

static double
measure_progress (const Reader *self)
{
  guint64 n_read = 0;

  for (guint i = 0; i < self->session->streams->len; i++)
    n_read += self->sources[i].stream.n_bytes_read;
  return MIN ((double) n_read / (double) MAX (self->session->size, 1), 1);
}

static gboolean
claim (WeftReader *reader, WeftBatch *batch, GError **error)
{
  Reader *self = (Reader *) reader;
  gboolean is_first = self->sources == NULL;

  if (self->failure != NULL)
    return weft_propagate_if_error (g_error_copy (self->failure), error);
  if (self->has_ended)
    return FALSE;

  weft_ctf_records_begin_batch (self->records, batch);
  if (is_first)
    start (self, batch);
  /* The first batch has only the description. */
  while (!is_first && self->heap.length > 0 && batch->n_records < self->batch_records
         && self->failure == NULL)
    take_event (self, self->heap.entries[0].data, batch);
  self->has_ended = self->heap.length == 0;
  weft_ctf_records_end_batch (self->records, self->has_ended);
  batch->n_cpus = self->n_cpus;
  batch->progress = measure_progress (self);
  return TRUE;
}

static void
parse (WeftReader *reader, WeftBatch *batch)
{
}

static void
reader_close (WeftReader *reader)
{
  Reader *self = (Reader *) reader;

  for (guint i = 0; self->sources != NULL && i < self->session->streams->len; i++)
    weft_ctf_stream_clear (&self->sources[i].stream);
  g_clear_pointer (&self->sources, g_free);
}

static void
explain_empty (WeftReader *reader, GError **error)
{
  const WeftCtfSession *session = ((Reader *) reader)->session;
  g_autoptr (GArray) problems = g_array_copy (session->problems);
  g_autofree char *message = NULL;

  for (guint i = 0; i < session->streams->len && problems->len == 0; i++)
    {
      g_auto (WeftCtfStream) stream = { 0 };

      weft_ctf_stream_init (&stream, session, i);
      weft_ctf_stream_advance (&stream, problems);
    }
  if (problems->len == 0)
    weft_fail (error, WEFT_ERROR_UNUSABLE, "%s", _ (WEFT_NO_EVENTS_MESSAGE));
  else
    {
      message = weft_problem_dup_message (&g_array_index (problems, WeftProblem, 0));
      weft_fail (error, WEFT_ERROR_UNUSABLE, _ ("No event was found. %s"), message);
    }
}

static gboolean
read_event (WeftEventSource *source, const WeftEvent *event, const WeftEventRequest *request,
            GError **error)
{
  return weft_ctf_rereader_read (((Reader *) source)->rereader, event, request, error);
}

static void
reader_free (WeftEventSource *source)
{
  Reader *self = (Reader *) source;

  reader_close (&self->parent);
  weft_heap_clear (&self->heap);
  g_clear_error (&self->failure);
  weft_ctf_records_free (self->records);
  weft_ctf_rereader_free (self->rereader);
  weft_ctf_session_free (self->session);
  g_free (self);
}

static WeftReader *
reader_open (const WeftInput *input, const WeftReadOptions *options, GError **error)
{
  WeftCtfSession *session;
  Reader *self;

  if (input->members == NULL)
    {
      weft_fail (error, WEFT_ERROR_UNUSABLE,
                 _ ("This is only one file of a CTF trace. Open the folder that has its metadata "
                    "and its streams, or an archive of that folder"));
      return NULL;
    }
  if ((session = weft_ctf_session_open (input->store, input->members, error)) == NULL)
    return NULL;

  self = g_new0 (Reader, 1);
  self->parent = (WeftReader){ { read_event, reader_free }, &weft_ctf_format };
  self->session = session;
  self->rereader = weft_ctf_rereader_new (session);
  self->records = weft_ctf_records_new (session);
  self->batch_records =
      options->batch_size > 0 ? options->batch_size / TYPICAL_EVENT_SIZE + 1 : BATCH_RECORDS;
  return &self->parent;
}

const WeftFormat weft_ctf_format = {
  .name = "ctf",
  .rereads_at_once = TRUE,
  .recognize = recognize,
  .judge_member = judge_member,
  .open = reader_open,
  .claim = claim,
  .parse = parse,
  .close = reader_close,
  .explain_empty = explain_empty,
};
